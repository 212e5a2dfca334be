"""A leaderboard as tables, and the checkpoints of one model as curves over training."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from mkb_tasks.compare.leaderboard.build import Leaderboard
from mkb_tasks.compare.leaderboard.standings import Board, Standing
from mkb_tasks.render.blocks import Cell, Chart, Panel, Series, Table, percent, series_of
from mkb_tasks.render.text import one_line
from mkb_tasks.stats.figures import Figure

Column = Callable[[Standing], Cell | str]


def label(metric: str) -> str:
    words = metric.replace("_", " ").replace("auroc", "AUROC").replace("english", "English")
    return words[0].upper() + words[1:]


def board_tables(leaderboard: Leaderboard, board: Board) -> list[Table]:
    """The ranking and, where the board has more than one task, its cells."""
    metric = label(board.metrics[0])
    how = f"In %, with 95% intervals. Ranked by: {metric}. † does not clearly beat chance or its control."
    tables = [_table(board, board.title, how, _ranking_columns(leaderboard, board))]
    if len(board.scope.keys) > 1:
        title = f"{board.title} by language" if board.scope.suite else f"{board.title}, one by one"
        columns = {
            "Model": _name,
            **_cell_columns(board, {b.scope.suite: b for b in leaderboard.boards}),
            **_language_columns(board),
        }
        tables.append(_table(board, title, f"{metric}, in %.", columns))
    return tables


def _ranking_columns(leaderboard: Leaderboard, board: Board) -> dict[str, Column]:
    by = leaderboard.by
    columns: dict[str, Column] = {"Model": _name, "Rank": _rank}
    columns |= {label(metric): _average(metric, interval=True) for metric in board.metrics}
    if board.scope.style == "choice":
        columns |= {"Accuracy": _average("accuracy"), **_if_defined(board, "pair_accuracy")}
    else:
        columns |= {"Recall": _average(f"{by}_recall"), "Hint gain": _average("hint_gain")}
        columns |= {"False alarms": _average(f"{by}_false_alarm"), "Unusable": _average(f"{by}_unusable")}
        if any(one.averages.get(f"{by}_unscored", Figure(0)).value for one in board.standings):
            columns["Unscored"] = _average(f"{by}_unscored")
    columns |= _if_defined(board, "probe_auroc", interval=True)
    settings = next(iter(leaderboard.settings.values()))
    return columns | {label(setting): _setting(leaderboard, setting) for setting in settings}


def _language_columns(board: Board) -> dict[str, Column]:
    if len({language for _, language in board.scope.keys}) == 1:
        return {}
    return {
        "Worst language": lambda one: _worst(board, one),
        **_if_defined(board, "gap_to_english"),
        **_if_defined(board, "agreement"),
    }


def _if_defined(board: Board, metric: str, *, interval: bool = False) -> dict[str, Column]:
    defined = any(
        not math.isnan(one.averages[metric].value) for one in board.standings if metric in one.averages
    )
    return {label(metric): _average(metric, interval=interval)} if defined else {}


def _cell_columns(board: Board, suites: Mapping[str | None, Board]) -> dict[str, Column]:
    """The ranking metric for each language of a suite, or for each suite."""

    def cell(suite: str, language: str, one: Standing) -> Cell:
        others = (other.averages for other in suites[suite].standings if other.name == one.name)
        figures = one.tasks.get((suite, language), {}) if board.scope.suite else next(others, {})
        return replace(percent(figures.get(board.metrics[0], math.nan), shaded=True), note="")

    return {key[bool(board.scope.suite)]: partial(cell, *key) for key in board.scope.keys}


def _table(board: Board, title: str, how: str, columns: dict[str, Column]) -> Table:
    rows = [[column(standing) for column in columns.values()] for standing in board.standings]
    return Table(title.replace(" ", "_"), title, how, list(columns), rows)


def _name(standing: Standing) -> str:
    return standing.name


def _rank(standing: Standing) -> Cell:
    return percent(math.nan) if standing.rank is None else Cell(standing.rank, str(standing.rank))


def _average(metric: str, *, interval: bool = False) -> Column:
    def cell(standing: Standing) -> Cell:
        found = percent(standing.averages.get(metric, math.nan))
        return found if interval else replace(found, note="")

    return cell


def _worst(board: Board, standing: Standing) -> Cell:
    if standing.worst is None:
        return percent(math.nan)
    cell = percent(standing.tasks[standing.worst][board.metrics[0]])
    return replace(cell, note=standing.worst[1] if board.scope.suite else " ".join(standing.worst))


def _setting(leaderboard: Leaderboard, setting: str) -> Column:
    return lambda one: leaderboard.settings[one.name][setting]


Points = Sequence[tuple[int, Standing]]


def training_charts(leaderboard: Leaderboard) -> Iterator[Chart]:
    """For every metric, with all but the ranking ones folded. None unless two checkpoints of one series are ranked."""
    panels: dict[tuple[str, bool], list[Panel]] = defaultdict(list)
    names = list(dict.fromkeys(name for board in leaderboard.boards for name in _series(leaderboard, board)))
    for board in leaderboard.boards:
        series = _series(leaderboard, board)
        figures = (pair for points in series.values() for _, one in points for pair in one.averages.items())
        for metric in dict.fromkeys(
            [*board.metrics[: bool(series)], *(m for m, f in figures if not math.isnan(f.value))]
        ):
            lines = [
                _line(name, {step: one.averages for step, one in some}, metric, names.index(name))
                for name, some in series.items()
            ]
            panels[metric, False].append(Panel(board.title, lines, "Training step", "%"))
            (points, *others), keys = series.values(), board.scope.keys
            if not others and board.scope.suite and len(keys) > 1 and metric in points[0][1].tasks[keys[0]]:
                lines = [
                    _line(key[1], {step: one.tasks[key] for step, one in points}, metric, n)
                    for n, key in enumerate(keys)
                ]
                panels[metric, True].append(
                    Panel(board.title, [replace(one, band=None) for one in lines], "Training step", "%")
                )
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
    return series_of(
        name, list(steps), [figures.get(metric, Figure(math.nan)) for figures in steps.values()], colour
    )


def _series(leaderboard: Leaderboard, board: Board) -> Mapping[str, Points]:
    series: dict[tuple[str, str], list[tuple[int, Standing]]] = {}
    for standing in board.standings:
        if standing.rank and (found := leaderboard.runs[standing.name].model.training_step):
            settings = ", ".join(map(" ".join, leaderboard.settings[standing.name].items()))
            series.setdefault((found[0], settings), []).append((found[1], standing))
    variants = Counter(name for name, _ in series)
    return {
        one_line(f"{name} ({settings})" if variants[name] > 1 else name): sorted(points, key=lambda p: p[0])
        for (name, settings), points in sorted(series.items())
        if len(points) > 1
    }
