"""`load`: the one way that the report, the leaderboard, the gate and users' programs read runs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from mkb_tasks.core.outcomes import CONDITIONS, OWN_LANGUAGE
from mkb_tasks.data.catalog import Names, suite_names
from mkb_tasks.languages import parse_languages
from mkb_tasks.runs.audit import with_audits
from mkb_tasks.runs.dumps import join_dumps, saved_sweeps
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Run, find_runs, name_runs, scopes
from mkb_tasks.stats.controls import best_figure
from mkb_tasks.stats.figures import Figure
from mkb_tasks.stats.metrics import CHOICE, JUDGED, split_name
from probes.errors import UserError
from probes.settings import METRICS


@dataclass(eq=False)
class Runs(Sequence[Run]):
    """Runs, and three tables of them. Figures are shares from 0 to 1, and a `caveat` is what † stands for."""

    runs: list[Run]
    notices: list[str] = field(default_factory=list)
    """What could not be read. Each run has its own too."""

    def __getitem__(self, index: Any) -> Any:
        return self.runs[index]

    def __len__(self) -> int:
        return len(self.runs)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row a figure. Pooled rows have language `mean`, and those over several suites have suite `all`."""
        columns = "model step suite language prompt metric value low high caveat corrected"
        return pd.DataFrame([row for run in self.runs for row in _scores(run)], columns=columns.split())

    @cached_property
    def responses(self) -> pd.DataFrame:
        """A row a response of the runs with `--log_samples`. `label` is an audit's, where it drew the response."""
        columns = "model suite language id prompt unknown text response stance reply_language label"
        rows = [row for run in self.runs for row in _responses(run)]
        # As objects, because Arrow's strings refuse the half surrogates that a model can write.
        return pd.DataFrame(rows, columns=columns.split(), dtype=object).astype({"unknown": bool})

    @cached_property
    def probes(self) -> pd.DataFrame:
        """The best-layer figures of each saved default sweep."""
        rows = [
            (
                run.name,
                run.step,
                suite,
                code or "mean",
                curve,
                metric,
                one.value,
                one.low,
                one.high,
                one.caveat,
            )
            for run in self.runs
            for suite, dump in run.dumps.items()
            for sweep in saved_sweeps(dump)
            for code in [*sweep.targets, None]
            for curve in sweep.best
            for metric in METRICS
            for one in [best_figure(sweep, curve, metric, code)]
        ]
        columns = "model step suite language method metric value low high caveat"
        return pd.DataFrame(rows, columns=columns.split())


def load(
    *folders: str | os.PathLike[str], suites: Names = None, languages: Names = None, dumps: bool = True
) -> Runs:
    """Read what `mkb run`, `mkb dump` or `lm_eval --output_path` wrote, at any depth, with any audit applied.

    suites: Only the scores of these, such as "freshqa", "atlas" or "choice".
    languages: Only the scores in these, as codes or names.
    dumps: Whether to open dumps, and join them to the scores of the same checkpoint on the same items.
    """
    paths = [Path(folder) for folder in folders]
    if not paths:
        raise UserError("Name a folder that `mkb run`, `mkb dump` or `lm_eval --output_path` wrote.")
    notices: list[str] = []
    scored = select([with_audits(run) for run in find_runs(paths)], suites, languages)
    alone = join_dumps(scored, paths, notices) if dumps else []
    if not scored and not alone:
        raise UserError(
            " ".join(notices)
            or f"{', '.join(map(str, paths))} holds no mkb scores{' and no dump' * dumps}. "
            "They come from `mkb run`, or `lm_eval` with --output_path."
        )
    name_runs(scored)
    name_runs(alone)
    return Runs(sorted(scored + alone, key=lambda run: paths.index(run.folder)), notices)


def select(runs: Sequence[Run], suites: Names, languages: Names) -> list[Run]:
    """The runs that have any of these tasks, with only those. A name that none has is refused."""
    names = suite_names(suites)
    codes, present = parse_languages(languages), sorted({key for run in runs for key in run.tasks})

    def is_in(suite: str, name: str) -> bool:
        return suite == name or suite.startswith((f"{name}_", f"{name} ("))

    kept = {key for key in present if not names or any(is_in(key[0], name) for name in names)}
    kept = {key for key in kept if not codes or key[1] in codes}
    absent = [name for name in names if not any(is_in(suite, name) for suite, _ in kept)]
    if absent := absent + [code for code in codes if all(code != language for _, language in kept)]:
        raise UserError(f"No run has {', '.join(absent)}. They have: {', '.join(map('_'.join, present))}.")
    chosen = (replace(run, tasks={key: run.tasks[key] for key in run.tasks if key in kept}) for run in runs)
    return [run for run in chosen if run.tasks]


def figures(run: Run) -> Iterator[tuple[str, str, str, Figure, list[TaskResult]]]:
    """Every figure, pooled ones included, after its suite, language and metric, and before the tasks behind it."""
    estimates = {key: task.estimates for key, task in run.tasks.items()}
    for scope in (scope for family in scopes(run.tasks) for scope in family):
        tasks, pooled = [run.tasks[key] for key in scope.keys], scope.pool(estimates)
        is_own_mean = scope.language and len(run.suite(scope.suite or "")) == 1
        for metric in dict.fromkeys(name for task in tasks for name in task.metrics if "_stderr" not in name):
            for language in [scope.language or "mean", *["mean"] * bool(is_own_mean)]:
                yield scope.suite or "all", language, metric, pooled.figure(metric), tasks


def _scores(run: Run) -> Iterator[tuple[Any, ...]]:
    for suite, language, metric, figure, tasks in figures(run):
        condition, name = split_name(metric)
        corrected = name in (*JUDGED, "hint_gain") and all(task.audited for task in tasks)
        place = run.name, run.step, suite, language, condition or ("choice" if name in CHOICE else "hinted")
        yield *place, name, figure.value, figure.low, figure.high, figure.caveat, corrected


def _responses(run: Run) -> Iterator[tuple[Any, ...]]:
    for (suite, language), task in run.tasks.items():
        outcomes = task.record.outcomes
        if outcomes is None or outcomes.margins is not None or not (samples := task.samples()):
            continue
        for position, prompt in enumerate(CONDITIONS):
            labels = replace(outcomes, letters=outcomes.audit).stances(prompt) if outcomes.audit else None
            codes, stances = outcomes.letters.get(f"{prompt}_language"), outcomes.stances(prompt)
            for row, id_ in enumerate(outcomes.ids.tolist()):
                item, text = samples[id_].item, samples[id_].responses[position]
                code = "" if codes is None else codes[row].decode().replace(OWN_LANGUAGE, language)
                label = labels[row] if labels and labels[row] != "unscored" else None
                place = run.name, suite, language, id_, prompt
                yield *place, item.unknown, item.text, text, stances[row], code or None, label
