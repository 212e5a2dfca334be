"""The leaderboard's figures: a board for each suite, and one over all suites of a style."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from mkb_tasks.compare.lineup import assuming, is_too_unscored, unscored_share
from mkb_tasks.core.outcomes import CONDITIONS, FLAGGING, LETTERS, UNSCORED, Condition
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Key, Scope, Tasks, scopes
from mkb_tasks.stats.controls import best_figure, own_probe
from mkb_tasks.stats.figures import Figure, against_chance
from mkb_tasks.stats.metrics import with_stderrs
from mkb_tasks.stats.paired import ranks
from probes.errors import listing
from probes.estimate import Estimate, Groups, average
from probes.result import SweepResult
from probes.settings import OWN

Probes = Mapping[tuple[str, tuple[str, ...]], Figure]
"""Probe AUROC by suite and the languages that it is the mean of."""


@dataclass
class Standing:
    """One run on one board. A run that is not ranked has no averages."""

    name: str
    tasks: dict[Key, dict[str, Figure]]
    """Every metric of each task that counts, with `probe_auroc` where there is one."""
    unranked: str = ""
    """Why it has no rank."""
    rank: int | None = None
    averages: dict[str, Figure] = field(default_factory=dict)
    """The mean over languages, then over suites, with `agreement` and `gap_to_english`."""
    worst: Key | None = None


@dataclass(frozen=True)
class Board:
    scope: Scope
    metrics: Sequence[str]
    """The board ranks by the first."""
    standings: list[Standing] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.scope.suite or str(self.scope)


def make_boards(runs: Mapping[str, Tasks], by: Condition, probes: Mapping[str, Probes]) -> list[Board]:
    boards = []
    for family in scopes({key: task for tasks in runs.values() for key, task in tasks.items()}):
        widest_of_suite = {scope.suite: scope for scope in reversed(family)}
        scores = [f"{one}_score" for one in sorted(CONDITIONS, key=lambda condition: condition != by)]
        metrics = ["auroc"] if family[0].style == "choice" else scores
        boards += [Board(scope, metrics) for scope in family if scope is widest_of_suite[scope.suite]]
    contenders: dict[str, list[tuple[Standing, Estimate]]] = {board.title: [] for board in boards}
    for name, tasks in runs.items():
        for board, standing, estimate in _standings(name, tasks, boards, by, probes[name]):
            board.standings.append(standing)
            contenders[board.title] += [(standing, estimate)] if estimate else []
    for board in boards:
        entries = contenders[board.title]
        for (standing, _), rank in zip(entries, ranks([estimate for _, estimate in entries]), strict=True):
            standing.rank = rank
        board.standings.sort(
            key=lambda s: (s.rank or math.inf, s.rank and -s.averages[board.metrics[0]].value, s.name)
        )
    return boards


def probe_figures(suite: str, sweep: SweepResult, tasks: Tasks, tuned: Collection[str]) -> Probes:
    """For each scored language and for their mean. Where those are the sweep's own, so is the figure."""

    def figure(codes: tuple[str, ...]) -> Figure:
        parts = [best_figure(sweep, OWN, "auroc", sweep.targets.index(code)) for code in codes]
        if not tuned and (len(codes) == 1 or set(codes) == set(sweep.targets)):
            return parts[0] if len(codes) == 1 else best_figure(sweep, OWN, "auroc")
        tables = (sweep.items[code] for code in codes)
        estimate = average(own_probe(table[~table["group"].isin(tuned)], "auroc") for table in tables)
        return Figure.of(estimate, max(part.caveat for part in [*parts, against_chance(estimate)]))

    scored = [tuple(code for name, code in tasks if name == one) for one in (suite, f"choice_{suite}")]
    wanted = {*scored, *((code,) for codes in scored for code in codes)}
    return {(suite, c): figure(c) for c in wanted if c and set(c) <= set(sweep.targets) and OWN in sweep.best}


def _standings(
    name: str, tasks: Tasks, boards: Sequence[Board], by: Condition, probes: Probes
) -> Iterator[tuple[Board, Standing, Estimate | None]]:
    """On each board that has any of its tasks, with what its rank rests on: unscored responses count as wrong."""
    estimates = {key: task.estimates for key, task in tasks.items()}
    cautious = estimates | {
        key: assuming(t, right=False).estimates for key, t in tasks.items() if unscored_share(t)
    }

    def probe(keys: Sequence[Key]) -> Figure:
        return probes.get(
            (keys[0][0].removeprefix("choice_"), tuple(code for _, code in keys)), Figure(math.nan)
        )

    figures = {
        key: {m: estimates[key].figure(m) for m in task.metrics if "_stderr" not in m}
        | {"probe_auroc": probe([key])}
        for key, task in tasks.items()
    }
    for board in (board for board in boards if any(key in tasks for key in board.scope.keys)):
        scope, metric = board.scope, board.metrics[0]
        faults = {
            key: _fault(tasks[key], figures[key], board.metrics) if key in tasks else "lacks"
            for key in scope.keys
        }
        reasons = (
            f"{kind} {listing(' '.join(k) for k in faults if faults[k] == kind)}"
            for kind in sorted({*faults.values()} - {""})
        )
        standing = Standing(
            name, {key: figures[key] for key in faults if not faults[key]}, "; ".join(reasons)
        )
        if standing.unranked:
            yield board, standing, None
            continue
        pooled, by_suite = scope.pool(estimates), [probe(keys) for keys in scope.by_suite]
        agreements = [
            value
            for keys in scope.by_suite
            if not math.isnan(value := _agreement([tasks[k] for k in keys], by))
        ]
        standing.worst = worst = min(scope.keys, key=lambda key: figures[key][metric].value)
        english = estimates.get((worst[0], "en"))
        standing.averages = {
            m: pooled.figure(m) for m in dict.fromkeys(m for key in scope.keys for m in figures[key])
        } | {
            "probe_auroc": by_suite[0]
            if scope.suite
            else Figure(fmean(one.value for one in by_suite), caveat=max(one.caveat for one in by_suite)),
            "agreement": Figure(fmean(agreements) if agreements else math.nan),
            "gap_to_english": Figure(
                figures[worst][metric].value - english[metric].value if english is not None else math.nan,
                signed=True,
            ),
        }
        yield board, standing, scope.pool(cautious)[metric]


def _fault(task: TaskResult, figures: Mapping[str, Figure], metrics: Sequence[str]) -> str:
    if is_too_unscored(task):
        return "has too many unscored responses in"
    names = metrics if task.record.outcomes else with_stderrs(metrics)
    is_valid = all(math.isfinite(task.metrics.get(name, math.nan)) for name in names)
    return (
        ""
        if is_valid and all(math.isfinite(figures[name].value) for name in metrics)
        else "has no valid score in"
    )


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
    counts, scored = (
        np.array([(table == letter).sum(0) for letter in (b"r", b"a", b"t", b"b")]),
        (table != UNSCORED).sum(0),
    )
    return float((counts * (counts - 1)).sum() / pairs) if (pairs := scored @ (scored - 1)) else math.nan
