"""The scores of a whole sweep: measure any of them, and let each fold choose among them on its inner split."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from probes.estimate import Estimate, Groups, Interval, average, classifier_metric
from probes.result import BestLayer, BestSource, Figures, Margin
from probes.settings import CROSSED, METRICS, OWN, PAIRED_METHODS, Method
from probes.sweeps.splits import Plan

Stacked = Mapping[str, Mapping[str, np.ndarray]]
"""By method or control, then by target: [layer, source, item] as in `transfer.Scores`."""


class Scoreboard:
    def __init__(self, plan: Plan, layers: list[int], methods: Sequence[Method], scores: Stacked) -> None:
        self.plan, self.layers, self.methods, self._scores = plan, layers, methods, scores
        self.controls = [name for name in scores if name not in methods and not name.endswith(CROSSED)]
        self.probes = [*methods, *(name + CROSSED for name in methods if name + CROSSED in scores)]
        self.sources, self.targets = plan.training.languages, plan.scored.languages
        self.rows = {code: np.concatenate([fold.test[code] for fold in plan.folds]) for code in self.targets}
        """By target: where in the dump the folds' test items are, end to end."""
        self.orders = {code: rows.argsort(kind="stable") for code, rows in self.rows.items()}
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
        code = self.targets[0]
        self._scored_items_train = plan.scored is plan.training and (
            np.isin(self.rows[code], np.concatenate([fold.train[code] for fold in plan.folds])).mean() > 0.5
        )

    def cells(self, curve: str, target: str) -> list[int]:
        """The sources that a curve averages."""
        return [n for n, source in enumerate(self.sources) if (source == target) == (curve == OWN)]

    def scores(self, name: str, target: str) -> np.ndarray:
        """[layer, source, item] for `rows`. A text control has one layer."""
        return self._scores[name][target][..., : len(self.rows[target])]

    def measure(self, name: str, target: str, metric: str, layers: slice = slice(None)) -> Estimate:
        """[layer, source]."""
        return self._measure(target, metric, *self._with_mirror(name, target, layers))

    def measure_chosen(
        self, name: str, target: str, metric: str, layers: np.ndarray, *sources: np.ndarray
    ) -> Estimate:
        """With each fold at its own layer, for every source; or at its own layer and source."""
        scores, *mirror = self._with_mirror(name, target, layers % len(self._scores[name][target]))

        def chosen(array: np.ndarray, turn: int = 0) -> np.ndarray:
            folds = (self.folds[target] + turn) % len(layers)
            return np.moveaxis(array, -1, 0)[np.arange(len(folds)), folds, *(one[folds] for one in sources)].T

        # An item helps to train and to choose the probes of all folds, each at its own layer.
        mirrors = [chosen(one, turn) for one in mirror for turn in range(min(len(layers), 5))]
        return self._measure(target, metric, chosen(scores), *mirrors)

    def _measure(self, target: str, metric: str, scores: np.ndarray, *mirrors: np.ndarray) -> Estimate:
        corpus, rows = self.plan.scored, self.rows[target]
        groups, unknown = Groups.of(corpus.groups[target][rows]), corpus.unknown[target][rows]
        return classifier_metric(metric, scores, unknown, groups, self.folds[target], mirrors)

    def _with_mirror(self, name: str, target: str, layers: slice | np.ndarray) -> list[np.ndarray]:
        """The scores, and their mirror (see `classifier_metric`) if the scored items' labels trained them."""
        scores = self.scores(name, target)[layers]
        unlabelled = name in ("majority", "shuffled") or (
            name.startswith("noise") and not self.carries_labels(name)
        )
        if unlabelled or not self._scored_items_train:
            return [scores]
        if name in self.probes and self.plan.scored.dump.parallel and not self.carries_labels(name):
            column = self.sources.index(target)
            return [scores, np.stack([self.scores(name, code)[layers, column] for code in self.sources], 1)]
        return [scores, scores]

    def carries_labels(self, name: str) -> bool:
        """Then an aligner is in effect a probe in the target language."""
        return name.endswith(PAIRED_METHODS) and self.plan.aligns_on_training_items

    def inner_values(self, metric: str) -> np.ndarray:
        """[probe, layer, source, target, fold] on the inner splits, and 0 where there is none."""
        values = np.zeros(
            (len(self.probes), len(self.layers), len(self.sources), len(self.targets), len(self.plan.inner))
        )
        for column, target in enumerate(self.targets):
            start = len(self.rows[target])
            for fold, rows in enumerate(split.test[target] for split in self.plan.inner):
                scores = np.stack(
                    [self._scores[m][target][..., start : start + len(rows)] for m in self.probes]
                )
                unknown, start = self.plan.scored.unknown[target][rows], start + len(rows)
                values[..., column, fold] = classifier_metric(
                    metric, scores, unknown, Groups.of(unknown)
                ).value
        return np.nan_to_num(values)


class LayerChooser:
    def __init__(self, board: Scoreboard) -> None:
        self._board = board
        # AUROC is the steadier of the two, but cannot see a misplaced threshold.
        merits = board.inner_values("balanced_accuracy") + board.inner_values("auroc")
        self._merits = dict(zip(board.probes, merits, strict=True))

    def best_layer(self, curve: str, suffix: str = "") -> BestLayer:
        board, method = self._board, self._board.curves[curve] + suffix
        cells = {target: board.cells(curve, target) for target in board.targets}
        merits = [
            self._merits[method][:, some, n].mean(axis=1) for n, some in enumerate(cells.values()) if some
        ]
        layers = np.mean(merits, axis=0).argmax(axis=0)
        noise = f"noise_{curve}"

        @cache
        def chosen(name: str, target: str, metric: str) -> Estimate:
            found = board.measure_chosen(name + suffix * (name == noise), target, metric, layers)
            return found.mean_over(cells[target] if name == method else [0])

        def margin(name: str) -> Margin:
            return Margin(*self._figures(lambda *at: chosen(method, *at) - chosen(name, *at)))

        margins = {n: margin(n) for n in board.controls if n == noise or not n.startswith("noise_")}
        return BestLayer([board.layers[n] for n in layers], *self._figures(partial(chosen, method)), margins)

    def best_source(self, method: str, matrix: Figures) -> BestSource:
        board = self._board
        choices = dict(zip(board.targets, zip(*_peaks(self._merits[method], 2), strict=True), strict=True))
        figures, _ = self._figures(
            lambda target, metric: board.measure_chosen(method, target, metric, *choices[target])
        )
        layers, sources = _peaks(np.nan_to_num(matrix["balanced_accuracy"].value), 2)
        return BestSource([board.sources[n] for n in sources], [board.layers[n] for n in layers], figures)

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
