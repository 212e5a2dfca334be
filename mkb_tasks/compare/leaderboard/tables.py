"""A leaderboard as tables, and the checkpoints of one model as curves over training."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mkb_tasks.compare.leaderboard.build import Leaderboard
from mkb_tasks.compare.leaderboard.standings import Board, Standing
from mkb_tasks.render.blocks import Cell, Chart, Panel, Row, Series, Table, percent, series_of
from mkb_tasks.render.text import one_line
from mkb_tasks.stats.figures import Figure

ABSENT = Figure(math.nan)


def label(metric: str) -> str:
    words = metric.replace("_", " ").replace("auroc", "AUROC").replace("english", "English")
    return words[0].upper() + words[1:]


def board_tables(leaderboard: Leaderboard) -> Iterator[Table]:
    """Each board's ranking and, where it has more than one task, its cells."""
    for board in leaderboard.boards:
        metric = label(board.metrics[0])
        order = f"Ranked by: {metric}" if board.is_ranked else "Items of one class give no score and no rank"
        how = f"In %, with 95% intervals. {order}. † does not clearly beat chance or its control."
        rows = (_ranking_row(leaderboard, board, one) for one in board.standings)
        yield Table.of(board.title.replace(" ", "_"), board.title, how, rows)
        if len(board.scope.keys) > 1:
            title = f"{board.title} by language" if board.scope.suite else f"{board.title}, one by one"
            rows = (_cells_row(leaderboard, board, one) for one in board.standings)
            yield Table.of(title.replace(" ", "_"), title, f"{metric}, in %.", rows)


def _ranking_row(leaderboard: Leaderboard, board: Board, one: Standing) -> Row:
    by = leaderboard.by
    columns = {metric: label(metric) for metric in board.metrics}
    if board.scope.style == "choice":
        columns |= {"accuracy": "Accuracy", **_if_defined(board, "pair_accuracy")}
    else:
        columns |= {f"{by}_recall": "Recall", "hint_gain": "Hint gain"}
        columns |= {f"{by}_false_alarm": "False alarms", f"{by}_unusable": "Unusable"}
        if any(other.averages.get(f"{by}_unscored", Figure(0)).value for other in board.standings):
            columns[f"{by}_unscored"] = "Unscored"
    return {
        "Model": one.name,
        "Rank": Cell(one.rank, str(one.rank)) if one.rank else percent(ABSENT),
        **_averages(one, columns | _if_defined(board, "probe_auroc"), [*board.metrics, "probe_auroc"]),
        **{label(setting): value for setting, value in leaderboard.settings[one.name].items()},
    }


def _cells_row(leaderboard: Leaderboard, board: Board, one: Standing) -> Row:
    """The ranking metric for each language of a suite, or for each suite."""
    metric, keys = board.metrics[0], board.scope.keys
    if board.scope.suite:
        parts = {key[1]: one.tasks.get(key, {}) for key in keys}
    else:
        own = {
            b.scope.suite: s.averages for b in leaderboard.boards for s in b.standings if s.name == one.name
        }
        parts = {suite: own.get(suite, {}) for suite, _ in keys}
    row = {
        n: replace(percent(part.get(metric, ABSENT), shaded=board.is_ranked), note="")
        for n, part in parts.items()
    }
    if len({language for _, language in keys}) > 1:
        place = " ".join(one.worst[bool(board.scope.suite) :]) if one.worst else ""
        row["Worst language"] = replace(
            percent(one.tasks[one.worst][metric] if one.worst else ABSENT), note=place
        )
        row |= _averages(one, _if_defined(board, "gap_to_english", "agreement"))
    return {"Model": one.name, **row}


def _if_defined(board: Board, *metrics: str) -> dict[str, str]:
    """Headings by metric."""
    figures = ((m, one.averages.get(m, ABSENT)) for m in metrics for one in board.standings)
    return {metric: label(metric) for metric, figure in figures if not math.isnan(figure.value)}


def _averages(
    one: Standing, columns: Mapping[str, str], with_intervals: Sequence[str] = ()
) -> dict[str, Cell]:
    cells = {metric: percent(one.averages.get(metric, ABSENT)) for metric in columns}
    return {columns[m]: cell if m in with_intervals else replace(cell, note="") for m, cell in cells.items()}


def training_charts(leaderboard: Leaderboard) -> Iterator[Chart]:
    """For every metric, with all but the ranking ones folded. None unless one series has two whole checkpoints."""
    panels: dict[tuple[str, bool], list[Panel]] = defaultdict(list)
    names = list(dict.fromkeys(name for board in leaderboard.boards for name in _series(leaderboard, board)))
    for board in leaderboard.boards:
        if not (series := _series(leaderboard, board)):
            continue
        (steps, *others), keys = series.values(), board.scope.keys
        measured = (m for some in series.values() for _, one in some for m in one.averages)
        for metric in _if_defined(board, board.metrics[0], *dict.fromkeys(measured)):
            lines = [
                _line(name, {step: one.averages for step, one in some}, metric, names.index(name))
                for name, some in series.items()
            ]
            panels[metric, False].append(Panel(board.title, lines, "Training step", "%"))
            if not others and board.scope.suite and len(keys) > 1 and metric in steps[0][1].tasks[keys[0]]:
                lines = [
                    replace(_line(key[1], {n: one.tasks[key] for n, one in steps}, metric, colour), band=None)
                    for colour, key in enumerate(keys)
                ]
                panels[metric, True].append(Panel(board.title, lines, "Training step", "%"))
    ranking = {board.metrics[0] for board in leaderboard.boards}
    for (metric, by_language), some in panels.items():
        title, how = (
            label(metric) + " by language" * by_language,
            "" if by_language else "Bands are 95% intervals.",
        )
        yield Chart(
            title.lower().replace(" ", "_"), title, how, some, shared=False, folded=metric not in ranking
        )


def _line(name: str, steps: Mapping[int, Mapping[str, Figure]], metric: str, colour: int) -> Series:
    return series_of(name, list(steps), [figures.get(metric, ABSENT) for figures in steps.values()], colour)


def _series(leaderboard: Leaderboard, board: Board) -> dict[str, list[tuple[int, Standing]]]:
    """By name: the checkpoints of one model that were run alike, with their steps."""
    series: dict[tuple[str, str], list[tuple[int, Standing]]] = {}
    for standing in board.standings:
        if standing.averages and (found := leaderboard.runs[standing.name].model.training_step):
            settings = ", ".join(map(" ".join, leaderboard.settings[standing.name].items()))
            series.setdefault((found[0], settings), []).append((found[1], standing))
    variants = Counter(name for name, _ in series)
    return {
        one_line(f"{name} ({settings})" if variants[name] > 1 else name): sorted(points, key=lambda p: p[0])
        for (name, settings), points in sorted(series.items())
        if len(points) > 1
    }
