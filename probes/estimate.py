"""The one statistics engine: estimates that can be averaged and subtracted, with their intervals and tests.

Items of one group (a question, its partner and their translations) are one observation, in any language or run.
benchmarks/interval_coverage.py measures the intervals against the usual alternatives.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri, stdtrit

ALPHA = 0.05
ROUNDING = 1e-9
# Two items' effects on each other would be equal if both their probes had the same other rows. Set by simulation.
_SYMMETRY = 0.8
Values = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Interval:
    """Values and the ends of their 95% intervals, as arrays of one shape. NaN where nothing could be measured."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def __getitem__(self, index: Any) -> "Interval":
        return Interval(*(np.asarray(part[index]) for part in vars(self).values()))

    @staticmethod
    def stack(parts: Iterable["Interval"], join: Any = lambda arrays: np.stack(arrays, -1)) -> "Interval":
        """Along a new last axis, or as `join` joins arrays."""
        return Interval(*map(join, zip(*(vars(part).values() for part in parts), strict=True)))


@dataclass(frozen=True, eq=False)
class Groups:
    codes: NDArray[np.uint64]
    """[group], sorted. Equal names get equal codes in every run."""
    index: NDArray[np.intp]
    """[item]"""

    @staticmethod
    def of(names: ArrayLike) -> "Groups":
        array = np.asarray(names, str)
        return _groups(array.tobytes(), array.dtype)

    def totals(self, values: Values) -> Values:
        """[..., item] to [..., group]."""
        rows = values.reshape(math.prod(values.shape[:-1]), -1)
        return np.reshape(
            [np.bincount(self.index, row) for row in rows], (*values.shape[:-1], len(self.codes))
        )


@lru_cache(maxsize=256)
def _groups(names: bytes, dtype: np.dtype) -> Groups:
    codes = pd.util.hash_array(np.frombuffer(names, dtype).astype(object), categorize=False)
    return Groups(*np.unique(codes, return_inverse=True))


@dataclass(frozen=True, eq=False)
class Estimate:
    """A share, or a difference of shares, with each group's first-order part in its error."""

    value: Any
    """A number, or an array of figures on the same items."""
    groups: NDArray[np.uint64]
    weights: Values
    """[group]; they add up to 1."""
    errors: Values
    """[..., group]"""
    signed: bool = False
    """Whether it is a difference."""
    group_size: float = 1.0
    label_weight: float = 0.0
    """How far one more disagreement between an audit and the judge would move the value."""
    unpaired_stderr: float = 0.0
    """An error that is known only as a whole, as in a run without per-item outcomes."""
    unpaired_groups: float = math.inf
    levels: Values | None = None
    """[group], for a mean of estimates: `weights` times the value of the one that each group's items count in."""
    training: Values | None = None
    """[2, ..., group], under cross-validation: each group's part when it is scored, and when it trains the others."""

    @classmethod
    def of(cls, value: Any, errors: Values, weights: Values, groups: Groups) -> "Estimate":
        """From `errors` and `weights` by item."""
        totals = groups.totals(weights)
        size = float(totals @ totals / (weights @ weights))
        return cls(value, groups.codes, totals, groups.totals(errors), group_size=size)

    @classmethod
    def unpaired(cls, value: Any, stderr: float, groups: float) -> "Estimate":
        nothing = np.empty(0, np.uint64), np.empty(0), np.empty((*np.shape(value), 0))
        return cls(value, *nothing, unpaired_stderr=stderr, unpaired_groups=groups)

    @property
    def missing(self) -> bool:
        return bool(np.isnan(self.value).all())

    @property
    def paired(self) -> bool:
        return self.unpaired_groups == math.inf

    @property
    def effective_groups(self) -> float:
        return min(
            self.weights.sum() ** 2 / (self.weights @ self.weights) if self.weights.any() else math.inf,
            self.unpaired_groups,
        )

    @property
    def stderr(self) -> Any:
        """With one item a group, a mean's is the usual s / sqrt(n)."""
        count = np.count_nonzero(self.weights)
        return np.sqrt(self._variance(count / (count - 1) if count != 1 else math.nan))

    @property
    def p_value(self) -> float:
        """For a difference: one-sided, in its own direction.

        Were there none, each group's difference would be as likely to be negative as positive. So their sum is
        tested against the root of their summed squares: McNemar's test, extended to clusters. Unlike a t-test it
        cannot be swayed by a handful of items that all move one way.
        """
        if not abs(self.value) > ROUNDING:
            return 1.0
        squares = (
            self._variance()
            + 2 * self.value * (self.errors @ self.weights)
            + self.value**2 / self.effective_groups
        )
        # No result is rarer than every group moving one way.
        return max(float(ndtr(-abs(self.value) / math.sqrt(squares))), 0.5**self.effective_groups)

    def interval(self, comparisons: int = 1) -> Interval:
        """95%, widened for the most extreme of several `comparisons`."""
        value, stderr, groups = np.asarray(self.value, float), self.stderr, self.effective_groups
        tail = ALPHA / 2 / comparisons
        if groups < 1 + ROUNDING:
            return Interval(value, value * math.nan, value * math.nan)
        if self.signed:  # The values that the test of `p_value` accepts.
            square = ndtri(tail) ** 2
            room, lean = max(1 - square / groups, ROUNDING), square * (self.errors @ self.weights)
            half = np.sqrt(lean**2 + room * square * self._variance()) + 2 * (
                0.5**groups > tail or room == ROUNDING
            )
            low, high = value - (lean + half) / room, value - (lean - half) / room
        else:  # Wilson's interval with Student's t, for as many independent items as would give this error.
            quantile = stdtrit(max(groups - 1, 1), 1 - tail)
            pull = quantile**2 / np.maximum(value * (1 - value) / np.maximum(stderr, ROUNDING) ** 2, groups)
            lean = pull * (0.5 - value)
            half = np.sqrt(lean**2 + (1 + pull) * (quantile * stderr) ** 2)
            low, high = value + (lean - half) / (1 + pull), value + (lean + half) / (1 + pull)
        # No error shows a kind of group that was never drawn. So large a share of them could have been missed.
        unseen = 1 - tail ** (1 / groups)
        # A difference that the test finds is not taken past zero by them.
        least, most = -1.0 * (self.signed & (low < ROUNDING)), 1.0 - (self.signed & (high < -ROUNDING))
        low = np.minimum(low, value + unseen * (least - value))
        high = np.maximum(high, value + unseen * (most - value))
        return Interval(value, np.maximum(low, -1 if self.signed else 0), np.minimum(high, 1))

    def above(self, level: float, comparisons: int = 1) -> bool:
        return bool(self.interval(comparisons).low > level + ROUNDING)

    def differs(self, comparisons: int = 1) -> bool:
        """Whether the interval leaves out zero."""
        interval = self.interval(comparisons)
        return bool(interval.low > 0 or interval.high < 0)

    def __sub__(self, other: "Estimate") -> "Estimate":
        difference = _weighted_sum([self, other], [1, -1])
        errors = difference.errors
        if difference.levels is not None and self.paired and other.paired and _same_items(self, other):
            # A change that lies in one class or suite alone rests on those groups alone.
            errors = errors + difference.levels - difference.value * difference.weights
        return replace(
            difference,
            errors=errors,
            levels=None,
            signed=True,
            label_weight=math.hypot(self.label_weight, other.label_weight),
            unpaired_stderr=math.hypot(self.unpaired_stderr, other.unpaired_stderr),
        )

    def mean_over(self, positions: Sequence[int]) -> "Estimate":
        """Over some of the last axis of `value`."""
        count = len(positions) or math.nan
        value, errors = self.value[..., positions].sum(-1), self.errors[..., positions, :].sum(-2)
        training = None if self.training is None else self.training[..., positions, :].sum(-2) / count
        return replace(self, value=value / count, errors=errors / count, training=training)

    def _variance(self, correction: float = 1.0) -> Any:
        shared = 0 if self.training is None else self.training.prod(0).sum(-1).clip(0)
        # An audit that met no error has not shown that there is none, so one is always allowed for.
        return (
            correction * ((self.errors**2).sum(-1) + shared) + self.unpaired_stderr**2 + self.label_weight**2
        )


MISSING = Estimate.unpaired(math.nan, math.nan, 0)


def average(estimates: Iterable[Estimate]) -> Estimate:
    """The plain mean of those that are not missing."""
    given = list(estimates)
    present = [estimate for estimate in given if not estimate.missing]
    if len(present) < 2:
        return (present or given or [MISSING])[0]
    return replace(
        _weighted_sum(present, [1 / len(present)] * len(present)),
        signed=present[0].signed,
        label_weight=max(estimate.label_weight for estimate in present) / len(present),
        # Translations err together, so errors that cannot be paired are taken to do so fully.
        unpaired_stderr=sum(estimate.unpaired_stderr for estimate in present) / len(present),
    )


def _same_items(one: Estimate, other: Estimate) -> bool:
    return np.array_equal(one.groups, other.groups) and np.abs(one.weights - other.weights).max() < ROUNDING


def _weighted_sum(estimates: Sequence[Estimate], factors: Sequence[float]) -> Estimate:
    groups = reduce(
        lambda a, b: a if a is b or np.array_equal(a, b) else np.union1d(a, b),
        (one.groups for one in estimates),
    )
    value = sum(factor * one.value for one, factor in zip(estimates, factors, strict=True))
    weights, errors = np.zeros(len(groups)), np.zeros((*np.shape(value), len(groups)))
    levels = None if np.ndim(value) else np.zeros(len(groups))
    training = None if all(one.training is None for one in estimates) else np.zeros((2, *errors.shape))
    for one, factor in zip(estimates, factors, strict=True):
        places = slice(None) if len(one.groups) == len(groups) else groups.searchsorted(one.groups)
        weights[places] += one.weights / len(estimates)
        errors[..., places] += factor * one.errors
        if training is not None and one.training is not None:
            training[..., places] += factor * one.training
        if levels is not None:
            levels[places] += factor * (one.value * one.weights if one.levels is None else one.levels)
    size = sum(one.group_size for one in estimates) / len(estimates)
    unpaired = min(one.unpaired_groups for one in estimates)
    found = Estimate(value, groups, weights, errors, group_size=size, unpaired_groups=unpaired)
    return replace(found, levels=levels, training=training)


def mean(values: Values, groups: Groups, denominators: Values | float = 1.0) -> Estimate:
    """Over the items where `values` is not NaN. With `denominators`, the ratio of the two sums."""
    present = ~np.isnan(values)
    values, denominators = np.where(present, values, 0), np.where(present, denominators, 0)
    if not (total := denominators.sum()):
        return MISSING
    value = float(values.sum() / total)
    return Estimate.of(value, (values - value * denominators) / total, present / present.sum(), groups)


def classifier_metric(
    metric: str,
    scores: ArrayLike,
    unknown: ArrayLike,
    groups: Groups,
    folds: ArrayLike = 0,
    mirrors: Sequence[ArrayLike] = (),
) -> Estimate:
    """The `accuracy`, `balanced_accuracy` or `auroc` of [..., item] logits, as a mean over the folds that allow it.

    Under cross-validation, two items that look alike by chance each train the other's probe, so they err together.
    An item helps the others about as much as they help it, which its margin in `mirrors` shows: the scores with
    the roles of training and testing swapped. benchmarks/probe_intervals.py measures the result.
    """
    scores, unknown = np.asarray(scores), np.asarray(unknown, bool)
    folds = np.broadcast_to(folds, unknown.shape)
    terms = np.zeros(scores.shape) if metric == "auroc" else ((scores > 0) == unknown).astype(float)
    weights = np.zeros(len(unknown))
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        share = unknown[rows].mean()
        if metric == "accuracy":
            weights[rows] = 1 / len(rows)
        elif 0 < share < 1:
            weights[rows] = 0.5 / len(rows) / np.where(unknown[rows], share, 1 - share)
            if metric == "auroc":
                terms[..., rows] = placements(scores[..., rows], unknown[rows])
    if not weights.any():
        return Estimate.unpaired(np.full(scores.shape[:-1], math.nan)[()], math.nan, 0)
    weights /= weights.sum()
    value = (terms @ weights).round(12)
    # Errors count from the mean of all folds: from its own mean, a fold of one group would seem to have none.
    terms -= value[..., None]
    terms *= weights * (2 if metric == "auroc" else 1)
    found = Estimate.of(value, terms, weights, groups)
    if not mirrors:
        return found
    # How fast the metric moves with the margins, were they Gaussian.
    slope = np.sqrt(np.exp(-(ndtri(value) ** 2)) * _SYMMETRY / math.pi / (1 if metric == "auroc" else 2))
    margins = _margins(np.array([scores, *mirrors], float), unknown, folds)
    roles = np.stack([margins[0], margins[1:].mean(axis=0)]) * weights
    return replace(found, training=groups.totals(roles) * slope[..., None])


def _margins(scores: Values, unknown: np.ndarray, folds: np.ndarray) -> Values:
    """Scores towards the right class, standardised within each fold and class."""
    members = np.equal.outer(cells := 2 * folds + unknown, np.unique(cells)).astype(float)
    shares = members / members.sum(axis=0)
    scores -= scores @ shares @ members.T
    return scores * ((1 / (np.sqrt(scores**2 @ shares) + ROUNDING)) @ (members.T * (2 * unknown - 1)))


def placements(scores: np.ndarray, unknown: np.ndarray) -> Values:
    """DeLong's terms of AUROC: the share of the other class that each item is rightly ordered with, ties as half."""
    order = scores.argsort(-1)
    ordered, labels = np.take_along_axis(scores, order, -1), unknown[order]
    steps = np.diff(ordered, axis=-1) != 0
    edge = np.ones((*steps.shape[:-1], 1), bool)

    def share_below(members: np.ndarray) -> Values:
        through = members.cumsum(-1, dtype=np.int32)
        before = np.maximum.accumulate((through - members) * np.concatenate([edge, steps], -1), -1)
        ends = np.where(np.concatenate([steps, edge], -1), through, len(unknown))
        return (before + np.minimum.accumulate(ends[..., ::-1], -1)[..., ::-1]) / (2 * through[..., -1:])

    terms = np.empty(scores.shape)
    np.put_along_axis(terms, order, np.where(labels, share_below(~labels), 1 - share_below(labels)), -1)
    return terms
