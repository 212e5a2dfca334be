"""The scores of a whole sweep: measure any of them, and let each fold choose among them on its inner split."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from probes.estimate import Estimate, Groups, Interval, average, classifier_metric
from probes.result import BestLayer, BestSource, Figures, Margin, Picks
from probes.settings import METRICS, OWN, Method
from probes.sweeps.splits import Plan

Stacked = Mapping[str, Mapping[str, np.ndarray]]
"""By method or control, then by target: [layer, source, item] as in `transfer.Scores`."""


class Scoreboard:
    def __init__(self, plan: Plan, layers: list[int], methods: Sequence[Method], scores: Stacked) -> None:
        self.plan, self.layers, self.methods, self._scores = plan, layers, methods, scores
        self.controls = [name for name in scores if name not in methods]
        self.sources, self.targets = plan.training.languages, plan.scored.languages
        self.rows = {code: np.concatenate([fold.test[code] for fold in plan.folds]) for code in self.targets}
        """By target: where in the dump the folds' test items are, end to end."""
        self.folds = {
            code: np.arange(len(plan.folds)).repeat([len(fold.test[code]) for fold in plan.folds])
            for code in self.targets
        }
        self.curves = {
            curve: method
            for curve, method in [(OWN, methods[0]), *zip(methods, methods, strict=True)]
            if any(self.cells(curve, target) for target in self.targets)
        }
        """The method whose scores each curve reads."""

    def cells(self, curve: str, target: str) -> list[int]:
        """The sources that a curve averages."""
        return [n for n, source in enumerate(self.sources) if (source == target) == (curve == OWN)]

    def scores(self, name: str, target: str) -> np.ndarray:
        """[layer, source, item] for `rows`. A text control has one layer."""
        return self._scores[name][target][..., : len(self.rows[target])]

    def dump_order(self, target: str) -> np.ndarray:
        return self.rows[target].argsort(kind="stable")

    def measure(self, scores: np.ndarray, target: str, metric: str) -> Estimate:
        corpus, rows = self.plan.scored, self.rows[target]
        groups = Groups.of(corpus.groups[target][rows])
        return classifier_metric(metric, scores, corpus.unknown[target][rows], groups, self.folds[target])

    def inner_values(self, metric: str) -> np.ndarray:
        """[method, layer, source, target, fold] on the inner splits, and 0 where there is none."""
        values = np.zeros(
            (len(self.methods), len(self.layers), len(self.sources), len(self.targets), len(self.plan.inner))
        )
        for column, target in enumerate(self.targets):
            start = len(self.rows[target])
            for fold, rows in enumerate(split.test[target] for split in self.plan.inner):
                scores = np.stack(
                    [self._scores[m][target][..., start : start + len(rows)] for m in self.methods]
                )
                unknown, start = self.plan.scored.unknown[target][rows], start + len(rows)
                values[..., column, fold] = classifier_metric(
                    metric, scores, unknown, Groups.of(unknown)
                ).value
        return np.nan_to_num(values)


class LayerChooser:
    def __init__(self, board: Scoreboard) -> None:
        self._board, self._auroc = board, board.inner_values("auroc")
        # AUROC is the steadier of the two, but cannot see a misplaced threshold.
        merits = board.inner_values("balanced_accuracy") + self._auroc
        self._merits = dict(zip(board.methods, merits, strict=True))

    def best_layer(self, curve: str) -> BestLayer:
        board, method = self._board, self._board.curves[curve]
        cells = {target: board.cells(curve, target) for target in board.targets}
        merits = [
            self._merits[method][:, some, n].mean(axis=1) for n, some in enumerate(cells.values()) if some
        ]
        layers = np.mean(merits, axis=0).argmax(axis=0)
        chosen = {
            (target, metric): self._measure(method, target, metric, layers).mean_over(some)
            for target, some in cells.items()
            for metric in METRICS
        }

        def margin(name: str) -> Margin:
            return Margin(
                *self._figures(lambda *at: chosen[at] - self._measure(name, *at, layers, 0 * layers))
            )

        margins = {
            n: margin(n) for n in board.controls if n == f"noise_{curve}" or not n.startswith("noise_")
        }
        return BestLayer([board.layers[n] for n in layers], *self._figures(lambda *at: chosen[at]), margins)

    def best_source(self, method: str, matrix: Figures) -> BestSource:
        board = self._board
        choices = dict(zip(board.targets, zip(*_peaks(self._merits[method], 2), strict=True), strict=True))
        figures, _ = self._figures(
            lambda target, metric: self._measure(method, target, metric, *choices[target])
        )
        layers, sources = _peaks(np.nan_to_num(matrix["balanced_accuracy"].value), 2)
        return BestSource([board.sources[n] for n in sources], [board.layers[n] for n in layers], figures)

    def picks(self, target: str) -> Picks:
        board = self._board
        methods, layers, sources = _peaks(self._auroc[..., board.targets.index(target), :], 3)
        names: list[str] = [board.methods[n] for n in methods]
        scores = np.stack(
            [board.scores(name, target)[at, n] for name, at, n in zip(names, layers, sources, strict=True)]
        )
        return Picks(
            names,
            [board.sources[n] for n in sources],
            [board.layers[n] for n in layers],
            scores[:, board.dump_order(target)],
        )

    def _measure(
        self, name: str, target: str, metric: str, layers: np.ndarray, *sources: np.ndarray
    ) -> Estimate:
        """With each fold at its own layer, for every source; or at its own layer and source."""
        scores, folds = self._board.scores(name, target), self._board.folds[target]
        choices = (choice[folds] for choice in (layers % len(scores), *sources))
        return self._board.measure(
            np.moveaxis(scores, -1, 0)[np.arange(len(folds)), *choices].T, target, metric
        )

    def _figures(self, measure: Callable[[str, str], Estimate]) -> tuple[Figures, Figures]:
        """By target, and their mean. `measure` takes a target and a metric."""
        found = {metric: [measure(target, metric) for target in self._board.targets] for metric in METRICS}
        return (
            {metric: Interval.stack(one.interval() for one in some) for metric, some in found.items()},
            {metric: average(some).interval() for metric, some in found.items()},
        )


def _peaks(values: np.ndarray, axes: int) -> tuple[np.ndarray, ...]:
    """Where along its first `axes` axes `values` is highest, the first place winning a tie."""
    return np.unravel_index(values.reshape(-1, *values.shape[axes:]).argmax(axis=0), values.shape[:axes])
