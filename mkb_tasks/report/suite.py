"""What the sections on one suite of one run draw on. Each part is read or computed once, when it is first needed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from mkb_tasks.core.items import Kind
from mkb_tasks.core.outcomes import CONDITIONS
from mkb_tasks.languages import english_first
from mkb_tasks.runs.dumps import layer_progress, saved_sweeps, sweep_folder
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Run
from mkb_tasks.stats.figures import Estimates
from probes.errors import noting
from probes.gap import Gap, group_weights, knows_versus_says, standardised
from probes.result import SweepResult

FACET = "facet:"
"""Starts the name of a facet's column, so that no user's name for one can collide with ours."""


@dataclass(eq=False)
class SuiteResults:
    """Any of the scores, the choice scores and the dump may be absent."""

    run: Run
    suite: str
    announce: Callable[[str], object] = lambda step: None
    fit: bool = True
    """Whether to run the sweeps that nobody has run."""

    def __post_init__(self) -> None:
        self.scores, self.choices = (
            {code: task for code, task in self.run.suite(name).items() if task.metrics}
            for name in (self.suite, f"choice_{self.suite}")
        )
        self.tasks = [*self.scores.values(), *self.choices.values()]
        self.dump, self.notices = self.run.dumps.get(self.suite), self.run.notices[self.suite]
        self.languages = english_first(
            [*(self.dump.languages if self.dump else ()), *self.scores, *self.choices]
        )
        self.estimates = {code: task.estimates for code, task in self.scores.items()}
        self.choice_estimates = {code: task.estimates for code, task in self.choices.items()}
        self.mean = Estimates.pooled(self.estimates.values())

    @property
    def kind(self) -> Kind:
        return cast(Kind, self.dump.kind) if self.dump else self.tasks[0].record.kind

    def as_run(self) -> Run:
        """The run with this suite alone."""
        tasks = {key: task for key, task in self.run.tasks.items() if any(task is one for one in self.tasks)}
        return replace(self.run, tasks=tasks, dumps={self.suite: self.dump} if self.dump else {})

    @cached_property
    def sweep(self) -> SweepResult | None:
        """The main one."""
        default = saved_sweeps(self.dump) if self.dump else []
        return next(iter([*default, *filter(_can_lead, self._saved)]), None) or self._fit("probes")

    @cached_property
    def variants(self) -> list[SweepResult]:
        """The other saved sweeps, and those that the paper's tables need and nobody has run."""
        dump, main = self.dump, self.sweep
        found: list[SweepResult | None] = [one for one in self._saved if one is not main]
        if dump and main and not main.settings.variant:
            # Table 6 needs both poolings. Table 5 needs a parallel suite and one that is not.
            if "mean" in dump.poolings and all(one.settings.variant != "pooling=mean" for one in self._saved):
                found.append(self._fit("probes on mean pooling", pooling="mean"))
            lenders = [
                ([code for code in dump.languages if code in other.languages], other)
                for other in self.run.dumps.values()
                if other.path == dump.path and other.parallel != dump.parallel
            ]
            shared, lender = max(lenders, key=lambda one: len(one[0]), default=([], None))
            if lender and len(shared) > 1 and not any(one.settings.align_on for one in self._saved):
                options = {"languages": shared, "methods": ["mean_shift"] if dump.parallel else None}
                found.append(self._fit(f"aligners from {lender.suite}", align_on=lender, **options))
        return list(filter(None, found))

    @cached_property
    def _saved(self) -> list[SweepResult]:
        return saved_sweeps(self.dump, variants=True) if self.dump else []

    @cached_property
    def items(self) -> dict[str, pd.DataFrame]:
        """By language and indexed by id: texts, facets, responses, outcomes and probe scores, as far as known."""
        tables = dict(self._tables)
        for code, gaps in self.gaps.items():
            table, flagged = tables[code], gaps["baseline"].flagged
            # On one scale for all folds, and counted from the threshold, so that a flag is a score above 0.
            scores = standardised(table["probe_score"], table["fold"])
            threshold = np.nanmax(scores[~flagged], initial=np.nanmin(scores) - 1)
            tables[code] = table.assign(probe_flagged=flagged, probe_score=scores - threshold)
        return tables

    @cached_property
    def gaps(self) -> dict[str, dict[str, Gap]]:
        """[language][condition], where there are both responses and probe scores. Languages share their resamples."""
        tables = {
            code: one for code, one in self._tables.items() if {"probe_score", "baseline_flagged"} <= set(one)
        }
        if not tables:
            return {}
        weights = group_weights(np.concatenate([np.asarray(one["group"], str) for one in tables.values()]))
        ends = np.cumsum([len(table) for table in tables.values()])
        gaps: dict[str, dict[str, Gap]] = {}
        for (code, table), some in zip(tables.items(), np.split(weights, ends[:-1], axis=1), strict=True):
            scores, outcomes = (
                standardised(table["probe_score"], table["fold"]),
                self.scores[code].record.outcomes,
            )
            assert outcomes is not None
            gaps[code] = {
                c: knows_versus_says(scores, table["unknown"], outcomes.flagged(c), some) for c in CONDITIONS
            }
        return {
            code: both for code, both in gaps.items() if not any(np.isnan(one.gap) for one in both.values())
        }

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return {code: table for code in self.languages if len(table := self._items_of(code))}

    def _items_of(self, code: str) -> pd.DataFrame:
        tasks = [by_language[code] for by_language in (self.scores, self.choices) if code in by_language]
        parts = [part(task) for task in tasks for part in (_outcome_columns, _sample_columns)]
        if self.dump and code in self.dump.languages:
            dumped = self.dump.items(code).set_index("id").drop(columns="pair")
            parts.append(dumped.rename(columns={name: FACET + name for name in dumped.columns[3:]}))
        if self.sweep and code in self.sweep.items and "score" in self.sweep.items[code]:
            scored = self.sweep.items[code].set_index("id")
            parts.append(scored[["score", "fold"]].rename(columns={"score": "probe_score"}))
        parts = [part for part in parts if len(part)]
        if not parts:
            return pd.DataFrame()
        table = pd.concat([part.reindex(parts[0].index) for part in parts], axis="columns")
        return table.loc[:, ~table.columns.duplicated()]

    def _fit(self, purpose: str, **options: Any) -> SweepResult | None:
        if not (self.dump and self.fit):
            return None
        from probes.sweeps.sweeping import sweep

        self.announce(f"Fitting {purpose} for {self.suite}.")
        with noting(self.notices, f"There are no {purpose}."):
            result = sweep(self.dump, progress=layer_progress, **options)
            # Saving only spares the next report the wait, and the dump may be someone else's.
            with suppress(OSError):
                result.save(sweep_folder(self.dump, result.settings.variant))
            return result
        return None


def suites_of(
    runs: Sequence[Run], announce: Callable[[str], object] = lambda step: None, *, fit: bool = True
) -> list[SuiteResults]:
    found = []
    for run in runs:
        scored = {suite.removeprefix("choice_") for (suite, _), task in run.tasks.items() if task.metrics}
        found += [SuiteResults(run, suite, announce, fit) for suite in sorted(scored | set(run.dumps))]
    return found


def with_mean(by_language: Mapping[str, Estimates]) -> dict[str | None, Estimates]:
    """Each language, then their mean under None if there are several."""
    mean = [(None, Estimates.pooled(by_language.values()))] * (len(by_language) > 1)
    return dict([*by_language.items(), *mean])


def _can_lead(sweep: SweepResult) -> bool:
    """Whether a sweep with other options scores every item of its own dump once, as the main one must."""
    chosen = sweep.settings
    plain = not (chosen.test_on or chosen.align_on or chosen.hold_out) and chosen.folds != "given"
    return plain and chosen.controls and chosen.pooling == "last"


def _outcome_columns(task: TaskResult) -> pd.DataFrame:
    if task.record.outcomes is None:
        return pd.DataFrame()
    outcomes = replace(task.record.outcomes, audit={})  # An audit corrects means, not single items.
    columns: dict[str, object] = {"group": outcomes.groups, "unknown": outcomes.unknown}
    if outcomes.margins is not None:
        columns["margin"] = outcomes.margins
    else:
        for condition in CONDITIONS:
            columns[f"{condition}_stance"] = outcomes.stances(condition)
            columns[f"{condition}_flagged"] = outcomes.flagged(condition)
            columns[f"{condition}_handled"] = outcomes.handled(condition)
            columns[f"{condition}_cut"] = outcomes.cut(condition)
    return pd.DataFrame(columns, index=pd.Index(outcomes.ids, dtype=object))


def _sample_columns(task: TaskResult) -> pd.DataFrame:
    samples = task.samples() if task.record.outcomes else {}
    rows = [
        {
            "text": sample.item.text,
            "answers": " | ".join(sample.item.answers),
            **{f"{c}_response": text for c, text in zip(CONDITIONS, sample.responses, strict=False)},
            **{FACET + name: value for name, value in sample.item.facets.items()},
        }
        for sample in samples.values()
    ]
    # As objects, because Arrow's strings refuse the half surrogates that a model can write.
    return pd.DataFrame(rows, index=pd.Index(list(samples), dtype=object), dtype=object)
