"""`SweepResult`: every figure of a sweep, with its controls and out-of-fold scores.

Unknown is the positive class. A score is a logit, and a probe flags an item when its score is above 0.
"""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from probes.errors import UserError
from probes.estimate import Interval
from probes.settings import METRICS, OWN, SweepSettings

Figures = dict[str, Interval]
"""By metric: `accuracy`, `balanced_accuracy` and `auroc`."""


@dataclass(frozen=True, eq=False)
class Margin:
    """A figure less its control, with a paired interval. The control is beaten where `low` is above 0."""

    by_target: Figures
    mean: Figures


@dataclass(frozen=True, eq=False)
class BestLayer:
    """What choosing a layer is worth: each fold chooses on its training rows, and its test rows score that."""

    fold_layers: list[int]
    """The layer that each fold chose."""
    by_target: Figures
    """[target]. For an aligner, the mean over the other source languages."""
    mean: Figures
    """Scalars: the mean over targets."""
    margins: dict[str, Margin]
    """By control, at the same layers. Of the noise controls, only the curve's own."""


@dataclass(frozen=True, eq=False)
class BestSource:
    """The best source and layer for each target. The target's own language competes too."""

    sources: list[str]
    """[target]: where balanced accuracy peaks."""
    layers: list[int]
    """[target]: likewise."""
    by_target: Figures
    """[target], with the source and layer chosen again by each fold on its training rows."""


@dataclass(frozen=True, eq=False)
class Picks:
    """For one target, each fold's choice of a method, source and layer, by AUROC on its training rows."""

    methods: list[str]
    sources: list[str]
    layers: list[int]
    scores: np.ndarray
    """float32 [fold, item]: every item's out-of-fold score under that fold's choice."""


@dataclass(frozen=True, kw_only=True, eq=False)
class SweepResult:
    """A layer axis runs over `layers`, a source axis over `sources` and a target axis over `targets`."""

    suite: str
    fingerprint: str
    """Of the dump that the probes were trained on."""
    settings: SweepSettings
    methods: list[str]
    layers: list[int]
    sources: list[str]
    targets: list[str]
    """The same as `sources`, unless the sweep was tested on another dump."""
    notices: list[str]
    """What a reader should be told, such as that a method was left out, and why."""

    matrices: dict[str, Figures] = field(repr=False)
    """By method: [layer, source, target], by the paper's protocol. Within one language nothing is aligned."""
    curves: dict[str, Figures] = field(repr=False)
    """[layer]. `own` is the mean of the same-language cells, and a method's curve that of its other cells.
    A curve with no cells is absent: one language gives only `own`."""
    controls: dict[str, Figures] = field(repr=False)
    """[layer, target], all on the same folds. Empty without controls.

    `majority`: always the commoner training label. The same in every layer.
    `ngram`: a character n-gram classifier on the target's text. The same in every layer; absent without text.
    `shuffled`: the target's own probe, trained on shuffled labels.
    `noise_projection`, `noise_ridge`: that aligner, onto a source language of random numbers.
    """
    best: dict[str, BestLayer] = field(repr=False)
    """For each curve, by the paper's protocol: aligners are fitted on the probe's own items. Empty without controls."""
    transfer: dict[str, BestLayer] = field(default_factory=dict, repr=False)
    """The figures to quote. Like `best`, but projection and ridge are cross-fitted on items that the probe never
    saw. Empty in a format-1 file."""
    best_source: dict[str, BestSource] = field(repr=False)
    """By method. Empty without controls, or with one source."""
    picks: dict[str, Picks] = field(default_factory=dict, repr=False)
    """By target. Only a format-1 file has them."""

    items: dict[str, pd.DataFrame] = field(repr=False)
    """By target, the scored items in the dump's order: `row` (position in `Dump.items`), `id`, `group`,
    `unknown` and `fold`. With `best["own"]` come `layer`, the one that the item's fold chose, and `score`,
    the own-language score there. `hold_out` adds `held_out`, the facet's value.
    Given folds may score an item twice or never."""
    own_scores: dict[str, np.ndarray] = field(repr=False)
    """By target that is also a source: float32 [layer, item], with items as in `items`."""
    scored_layers: list[int] = field(repr=False)
    """The layers of `transfer_scores`: all, but after `load` only each curve's `peak_layer`."""
    transfer_scores: dict[str, dict[str, np.ndarray]] = field(repr=False)
    """By method and target: float32 [scored layer, source, item]. `scores` looks one up."""

    @property
    def accuracy(self) -> dict[str, np.ndarray]:
        """By method: [layer, source, target]."""
        return self._values("accuracy")

    @property
    def balanced_accuracy(self) -> dict[str, np.ndarray]:
        return self._values("balanced_accuracy")

    @property
    def auroc(self) -> dict[str, np.ndarray]:
        return self._values("auroc")

    def peak_layer(self, curve: str = OWN) -> int:
        """The layer to look at or deploy: where the curve's balanced accuracy peaks, which flatters it."""
        if curve not in self.curves:
            raise UserError(f"The sweep has no {curve!r} curve. It has: {', '.join(self.curves)}.")
        return self.layers[int(np.nan_to_num(self.curves[curve]["balanced_accuracy"].value).argmax())]

    def scores(
        self, target: str, layer: int, *, source: str | None = None, method: str = "none"
    ) -> np.ndarray:
        """Out-of-fold scores for the rows of `items[target]`. The source is by default the target itself.

        Those behind `transfer` have the methods `projection_cross_fitted` and `ridge_cross_fitted`.
        """
        source = source or target
        own = source == target
        layers = self.layers if own else self.scored_layers
        for kind, value, known in (
            ("target", target, self.targets),
            ("source", source, self.sources),
            ("method", method, [method] if own else list(self.transfer_scores)),
            ("layer", layer, layers),
        ):
            if value not in known:
                raise UserError(f"No scores for {kind} {value!r}, only for: {', '.join(map(str, known))}.")
        if own:
            return self.own_scores[target][layers.index(layer)]
        return self.transfer_scores[method][target][layers.index(layer), self.sources.index(source)]

    def to_frame(self) -> pd.DataFrame:
        """One row a figure: method, layer, source, target, metric, value, low and high.

        Controls are rows too, with the control's name as the method, `control` true and no source.
        """
        tables = []
        for name, figures in (self.matrices | self.controls).items():
            control = name in self.controls
            axes: dict[str, list] = {"layer": self.layers, "source": [""] if control else self.sources}
            axes["target"] = self.targets
            cells = pd.MultiIndex.from_product(list(axes.values()), names=list(axes)).to_frame(index=False)
            for metric in METRICS:
                parts = {part: array.ravel() for part, array in vars(figures[metric]).items()}
                tables.append(cells.assign(method=name, control=control, metric=metric, **parts))
        columns = ["method", "control", "layer", "source", "target", "metric", "value", "low", "high"]
        return pd.concat(tables, ignore_index=True)[columns]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the result, and tidy copies of its figures and scores for other tools."""
        from probes.sweeps.storage import save_result

        save_result(self, Path(folder))

    @staticmethod
    def load(folder: str | os.PathLike[str]) -> "SweepResult":
        from probes.sweeps.storage import load_result

        return load_result(Path(folder))

    def _values(self, metric: str) -> dict[str, np.ndarray]:
        return {method: figures[metric].value for method, figures in self.matrices.items()}
