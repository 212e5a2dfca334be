"""The leaderboard's figures: a board for each suite, and one over all suites of a style."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
import pandas as pd

from mkb_tasks.compare.lineup import assuming, is_too_unscored, unscored_share
from mkb_tasks.core.outcomes import CONDITIONS, FLAGGING, LETTERS, UNSCORED, Condition
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Key, Scope, Tasks, scopes
from mkb_tasks.stats.controls import best_figure, own_probe
from mkb_tasks.stats.figures import Figure, against_chance
from mkb_tasks.stats.metrics import higher_is_better, with_stderrs
from mkb_tasks.stats.paired import ranks
from probes.errors import listing
from probes.estimate import Estimate, Groups, average
from probes.result import SweepResult
from probes.settings import OWN

Probes = Mapping[tuple[str, tuple[str, ...]], Figure]
"""Probe AUROC by suite and the languages that it is the mean of."""


@dataclass
class Standing:
    """One run on one board. A run that is `unranked` has no averages."""

    name: str
    tasks: dict[Key, dict[str, Figure]]
    """Every metric of each task that counts, with `probe_auroc` where there is one."""
    unranked: str = ""
    """What it lacks."""
    rank: int | None = None
    averages: dict[str, Figure] = field(default_factory=dict)
    """The mean over languages, then over suites, with `agreement` and `gap_to_english`."""
    worst: Key | None = None
    cautious: Estimate | None = None
    """What its rank rests on: unscored responses count as wrong."""


@dataclass(frozen=True)
class Board:
    scope: Scope
    metrics: Sequence[str]
    """The board is ordered by the first."""
    standings: list[Standing] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.scope.suite or str(self.scope)

    @property
    def is_ranked(self) -> bool:
        """By recall alone, a model that flags everything would come first."""
        return self.metrics[0].endswith(("score", "auroc"))


def make_boards(runs: Mapping[str, Tasks], by: Condition, probes: Mapping[str, Probes]) -> list[Board]:
    boards = []
    for family in scopes({key: task for tasks in runs.values() for key, task in tasks.items()}):
        widest = {scope.suite: scope for scope in reversed(family)}
        boards += [Board(one, _metrics(one, runs, by)) for one in family if one is widest[one.suite]]
    for name, tasks in runs.items():
        _enter(name, tasks, boards, by, probes[name])
    for board in boards:
        metric = board.metrics[0]
        ranked = [(one, one.cautious) for one in board.standings if one.cautious and board.is_ranked]
        for (one, _), rank in zip(ranked, ranks([estimate for _, estimate in ranked]), strict=True):
            one.rank = rank
        board.standings.sort(key=lambda s: (s.rank or math.inf, s.rank and -s.averages[metric].value, s.name))
    return boards


def _metrics(scope: Scope, runs: Mapping[str, Tasks], by: Condition) -> list[str]:
    """Items of one class give no score, but a recall or a false-alarm rate."""
    if scope.style == "choice":
        return ["auroc"]

    def is_measured(name: str, key: Key) -> bool:
        values = (tasks[key].metrics.get(f"{by}_{name}", math.nan) for tasks in runs.values() if key in tasks)
        return any(map(math.isfinite, values))

    names = (
        name for name in ("score", "recall", "false_alarm") if all(is_measured(name, k) for k in scope.keys)
    )
    name = next(names, "score")
    return [f"{one}_{name}" for one in sorted(CONDITIONS, key=lambda condition: condition != by)]


def probe_figures(suite: str, sweep: SweepResult, tasks: Tasks, tuned: Collection[str]) -> Probes:
    """For each scored language and for their mean. Where those are the sweep's own, so is the figure."""

    def figure(codes: tuple[str, ...]) -> Figure:
        parts = [best_figure(sweep, OWN, "auroc", code) for code in codes]
        if not tuned and (len(codes) == 1 or set(codes) == set(sweep.targets)):
            return parts[0] if len(codes) == 1 else best_figure(sweep, OWN, "auroc")
        tables = (sweep.items[code] for code in codes)
        estimate = average(own_probe(table[~table["group"].isin(tuned)], "auroc") for table in tables)
        return Figure.of(estimate, max(part.caveat for part in [*parts, against_chance(estimate)]))

    scored = [tuple(code for name, code in tasks if name == one) for one in (suite, f"choice_{suite}")]
    wanted = {*scored, *((code,) for codes in scored for code in codes)}
    return {(suite, c): figure(c) for c in wanted if c and set(c) <= set(sweep.targets) and OWN in sweep.best}


def _enter(name: str, tasks: Tasks, boards: Sequence[Board], by: Condition, probes: Probes) -> None:
    """Give a run its standing on each board that has any of its tasks."""
    estimates = {key: task.estimates for key, task in tasks.items()}
    cautious = estimates | {
        key: assuming(t, right=False).estimates for key, t in tasks.items() if unscored_share(t)
    }

    def probe(keys: Sequence[Key]) -> Figure:
        suite, codes = keys[0][0].removeprefix("choice_"), tuple(code for _, code in keys)
        return probes.get((suite, codes), Figure(math.nan))

    figures = {
        key: {m: estimates[key].figure(m) for m in task.metrics if "_stderr" not in m}
        | {"probe_auroc": probe([key])}
        for key, task in tasks.items()
    }
    for board in (board for board in boards if any(key in tasks for key in board.scope.keys)):
        scope, metric = board.scope, board.metrics[0]
        faults: dict[str, list[Key]] = defaultdict(list)
        for key in scope.keys:
            faults[_fault(tasks[key], figures[key], board.metrics) if key in tasks else "lacks"].append(key)
        sound = {key: figures[key] for key in faults.pop("", [])}
        reasons = (f"{kind} {listing(map(' '.join, keys))}" for kind, keys in sorted(faults.items()))
        board.standings.append(standing := Standing(name, sound, "; ".join(reasons)))
        if faults:
            continue
        pooled, by_suite = scope.pool(estimates), [probe(keys) for keys in scope.by_suite]
        agreements = pd.Series(_agreement([tasks[key] for key in keys], by) for keys in scope.by_suite)
        values = {key: figures[key][metric].value for key in scope.keys}
        standing.worst = worst = (min if higher_is_better(metric) else max)(values, key=values.__getitem__)
        mean = Figure(fmean(one.value for one in by_suite), caveat=max(one.caveat for one in by_suite))
        standing.averages = {
            m: pooled.figure(m) for m in dict.fromkeys(m for k in sound for m in sound[k])
        } | {
            "probe_auroc": by_suite[0] if scope.suite else mean,
            "agreement": Figure(float(agreements.mean())),
            "gap_to_english": Figure(values[worst] - values.get((worst[0], "en"), math.nan), signed=True),
        }
        standing.cautious = scope.pool(cautious)[metric]


def _fault(task: TaskResult, figures: Mapping[str, Figure], metrics: Sequence[str]) -> str:
    if is_too_unscored(task):
        return "has too many unscored responses in"
    stored = [
        task.metrics.get(name, math.nan)
        for name in (metrics if task.record.outcomes else with_stderrs(metrics))
    ]
    is_valid = all(map(math.isfinite, stored)) and all(math.isfinite(figures[name].value) for name in metrics)
    return "" if is_valid else "has no valid score in"


def _agreement(tasks: Sequence[TaskResult], condition: Condition) -> float:
    """The share of (item, pair of languages) with the same decision. Unusable responses agree with nothing."""
    decisions = []
    for outcomes in (task.record.outcomes if task.record.parallel else None for task in tasks):
        if outcomes is None:
            return math.nan
        if outcomes.margins is not None:
            letters = np.where(outcomes.margins > outcomes.margins.mean(), b"r", b"a")
        else:
            flags = [LETTERS[stance].encode() for stance in FLAGGING[outcomes.kind]]
            letters = np.where(np.isin(outcomes.letters[condition], flags), b"r", outcomes.letters[condition])
        decisions.append(letters[Groups.of(outcomes.ids).index.argsort()])
    if len({len(letters) for letters in decisions}) > 1:
        return math.nan
    table = np.array(decisions)
    counts = np.array([(table == letter).sum(0) for letter in (b"r", b"a", b"t", b"b")])
    scored = (table != UNSCORED).sum(0)
    return float((counts * (counts - 1)).sum() / pairs) if (pairs := scored @ (scored - 1)) else math.nan
