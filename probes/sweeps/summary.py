"""From the scores of every layer to a `SweepResult`."""

from concurrent.futures import Executor
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from probes.estimate import Interval, average
from probes.result import Figures, SweepResult
from probes.settings import CROSSED, METRICS, OWN
from probes.sweeps.scoreboard import LayerChooser, Scoreboard


def summarise(board: Scoreboard, fingerprint: str, notices: list[str], workers: Executor) -> SweepResult:
    matrices, curves = _matrices_and_curves(board, workers)
    best, transfer, best_source = {}, {}, {}
    if board.plan.inner:
        selection = LayerChooser(board)
        best = {curve: selection.best_layer(curve) for curve in curves}
        for curve in curves:
            if curve + CROSSED in board.probes:
                transfer[curve] = selection.best_layer(curve, CROSSED)
            elif not board.carries_labels(curve):
                transfer[curve] = best[curve]
        if len(board.sources) > 1:
            best_source = {method: selection.best_source(method, matrices[method]) for method in matrices}
    items = {target: _items(board, target) for target in board.targets}
    scores = {
        method: {target: board.scores(method, target)[..., order] for target, order in board.orders.items()}
        for method in board.probes
    }
    own_scores = {
        target: some[:, board.sources.index(target)]
        for target, some in scores[board.methods[0]].items()
        if target in board.sources
    }
    for target, own in own_scores.items() if best else ():
        table = items[target]
        table["layer"] = np.array(best[OWN].fold_layers)[table["fold"]]
        table["score"] = own[np.searchsorted(board.layers, table["layer"]), table.index]
    return SweepResult(
        suite=board.plan.training.dump.suite,
        fingerprint=fingerprint,
        settings=board.plan.settings,
        methods=list(board.methods),
        layers=board.layers,
        sources=board.sources,
        targets=board.targets,
        notices=notices,
        matrices=matrices,
        curves=curves,
        controls={name: _control(board, name) for name in board.controls},
        best=best,
        transfer=transfer,
        best_source=best_source,
        items=items,
        own_scores=own_scores,
        scored_layers=board.layers,
        transfer_scores=scores,
    )


def _matrices_and_curves(
    board: Scoreboard, workers: Executor
) -> tuple[dict[str, Figures], dict[str, Figures]]:
    def measure(method: str, metric: str, layers: slice) -> dict[str, Interval]:
        """The method's matrix under "", and the curves that read it."""
        found = {code: board.measure(method, code, metric, layers) for code in board.targets}
        return {"": Interval.stack(one.interval() for one in found.values())} | {
            curve: average(one.mean_over(board.cells(curve, code)) for code, one in found.items()).interval()
            for curve, read in board.curves.items()
            if read == method
        }

    matrices: dict[str, Figures] = {method: {} for method in board.methods}
    curves: dict[str, Figures] = {curve: {} for curve in board.curves}
    # A few layers at a time, as each cell has an error for every group.
    step = max(1, 512 // (len(board.sources) * len(board.targets)))
    chunks = [slice(start, start + step) for start in range(0, len(board.layers), step)]
    for method, metric in product(board.methods, METRICS):
        parts = list(workers.map(partial(measure, method, metric), chunks))
        for name in parts[0]:
            joined = Interval.stack((part[name] for part in parts), np.concatenate)
            (curves[name] if name else matrices[method])[metric] = joined
    return matrices, curves


def _control(board: Scoreboard, name: str) -> Figures:
    # A control that reads no states has one layer, which stands for all.
    layers = np.arange(len(board.layers)) % len(board.scores(name, board.targets[0]))
    return {
        metric: Interval.stack(
            board.measure(name, code, metric).interval()[layers, 0] for code in board.targets
        )
        for metric in METRICS
    }


def _items(board: Scoreboard, target: str) -> pd.DataFrame:
    plan, order = board.plan, board.orders[target]
    table = plan.scored.items[target][["id", "group", "unknown"]].iloc[board.rows[target][order]]
    table = table.reset_index(names="row")
    table["fold"] = board.folds[target][order]
    if plan.settings.hold_out:
        table["held_out"] = [plan.folds[fold].held_out for fold in table["fold"]]
    return table
