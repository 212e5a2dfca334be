"""Which control each probe figure has to beat, and whether it does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd

from mkb_tasks.stats.figures import Figure
from probes.estimate import Estimate, Groups, Interval, classifier_metric
from probes.result import BestLayer, Margin, SweepResult
from probes.settings import OWN, PAIRED_METHODS

CONTROLS = {
    "majority": "majority label",
    "shuffled": "shuffled labels",
    "ngram": "character n-grams",
    "noise_projection": "projection from noise",
    "noise_ridge": "ridge from noise",
}
PAPER = "the paper's protocol"


def headline(sweep: SweepResult, curve: str) -> BestLayer:
    return sweep.transfer.get(curve) or sweep.best[curve]


def follows_paper(sweep: SweepResult, curve: str) -> bool:
    """Whether an aligner's headline is not cross-fitted, as in a format-1 file or with very few groups."""
    return curve in PAIRED_METHODS and curve not in sweep.transfer and not sweep.settings.disjoint_aligners


def controls_of(sweep: SweepResult, curve: str) -> list[str]:
    """Only a probe that is trained in the target language is held to a text classifier that was too."""
    wanted = ("ngram" if curve == OWN else f"noise_{curve}", "majority", "shuffled")
    return [name for name in wanted if name in sweep.controls]


def control(sweep: SweepResult, name: str, metric: str) -> Interval:
    """[layer, target]. The controls that learn nothing only mark chance, so they get no interval."""
    figure = sweep.controls[name][metric]
    absent = np.full(figure.value.shape, np.nan)
    return Interval(figure.value, absent, absent) if name in ("majority", "shuffled") else figure


def beats(figure: Interval, other: Interval) -> np.ndarray:
    """Whether the difference's interval, built from the two intervals, lies above zero.

    Both figures come from the same items, so treating them as independent errs on the safe side.
    """
    margin = np.hypot(figure.value - figure.low, np.nan_to_num(other.high - other.value))
    return np.asarray(figure.value - other.value > margin + 1e-9)


def averaged(figure: Interval, axis: int | None = None) -> Interval:
    """With the mean of the intervals' ends, which is never too narrow."""
    return Interval(*(_mean(part, axis) for part in (figure.value, figure.low, figure.high)))


def control_at(sweep: SweepResult, name: str, metric: str, layers: Sequence[int]) -> Interval:
    """[target]: a control's mean over the layers that the folds chose."""
    return averaged(control(sweep, name, metric)[[sweep.layers.index(layer) for layer in layers]], axis=0)


def best_controls(
    sweep: SweepResult, curve: str, metric: str, target: str | None = None
) -> dict[str, Interval]:
    """The controls of a best-layer figure, for one target or for their mean."""
    best = headline(sweep, curve)
    found = {name: control_at(sweep, name, metric, best.fold_layers) for name in controls_of(sweep, curve)}
    found = {
        name: averaged(one) if target is None else one[sweep.targets.index(target)]
        for name, one in found.items()
    }
    if curve in PAIRED_METHODS and curve in sweep.transfer:
        # Apart from the probe's items, noise learns nothing and only marks chance.
        value = (
            _of(sweep, best, metric, target).value
            - _of(sweep, best.margins[f"noise_{curve}"], metric, target).value
        )
        found[f"noise_{curve}"] = Interval(value, value * np.nan, value * np.nan)
    return found


def against_controls(found: Interval, controls: Mapping[str, Interval]) -> Figure:
    return _marked(found, controls, [name for name, other in controls.items() if not beats(found, other)])


def best_figure(sweep: SweepResult, curve: str, metric: str, target: str | None = None) -> Figure:
    """The figure to quote, at the layer that each fold chose, for one target or their mean. Its tests are paired."""
    if curve not in sweep.best:
        return Figure(np.nan)
    best, controls = headline(sweep, curve), best_controls(sweep, curve, metric, target)
    unbeaten = [name for name in controls if not _of(sweep, best.margins[name], metric, target).low > 0]
    figure = _marked(_of(sweep, best, metric, target), controls, unbeaten)
    named = f"by {PAPER}" * follows_paper(sweep, curve)
    return replace(figure, caveat="; ".join(filter(None, [named, figure.caveat])))


def _of(sweep: SweepResult, part: BestLayer | Margin, metric: str, target: str | None) -> Interval:
    return part.mean[metric] if target is None else part.by_target[metric][sweep.targets.index(target)]


def own_probe(items: pd.DataFrame, metric: str, column: str = "score") -> Estimate:
    """From rows of `SweepResult.items`. The items of one held-out value never train each other's probes."""
    scores, mirrored = items[column], "held_out" not in items
    return classifier_metric(
        metric, scores, items["unknown"], Groups.of(items["group"]), items["fold"], [scores] * mirrored
    )


def _marked(found: Interval, controls: Mapping[str, Interval], unbeaten: Sequence[str]) -> Figure:
    strongest = max(unbeaten, key=lambda name: float(controls[name].value), default=None)
    return Figure.of(
        found, f"does not beat {CONTROLS[strongest]}" if strongest else "has no control" * (not controls)
    )


def weak_cells(sweep: SweepResult, method: str, metric: str) -> np.ndarray:
    """[layer, source, target]: where a matrix does not beat every control of its cell."""
    figure = sweep.matrices[method][metric]
    weak = {curve: np.zeros(figure.value.shape, bool) for curve in (OWN, method)}
    for curve, marks in weak.items():
        for name in controls_of(sweep, curve):
            marks |= ~beats(figure, control(sweep, name, metric)[:, None])
    return np.where(np.equal.outer(sweep.sources, sweep.targets), weak[OWN], weak[method])


def transferred(
    sweep: SweepResult, method: str, languages: Sequence[str], layer: int
) -> tuple[Interval, dict[str, Interval]]:
    """Mean accuracy from each of these languages to each other one, and its controls."""
    couples = [(sweep.sources.index(a), sweep.targets.index(b)) for a, b in permutations(languages, 2)]
    row, (sources, targets) = sweep.layers.index(layer), np.array(couples).T
    beside = {n: averaged(control(sweep, n, "accuracy")[row, targets]) for n in controls_of(sweep, method)}
    return averaged(sweep.matrices[method]["accuracy"][row, sources, targets]), beside


def _mean(values: np.ndarray, axis: int | None) -> np.ndarray:
    count = np.isfinite(values).sum(axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(count, count, np.nan))
