"""From held-out scores to a threshold, a probability, and a verdict on whether the scores mean anything."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from probes.errors import UserError
from probes.estimate import Estimate, Groups, classifier_metric

Bounds = tuple[float, float, float]
"""A value, then the ends of its 95% interval."""

# Equal states give equal scores only up to rounding, which must not carry them over the threshold.
_TIE_MARGIN = 1e-4


def known_needed(false_alarm: float) -> int:
    """The fewest known scores that can place a threshold: a new one tops all n with probability 1/(n+1)."""
    if not isinstance(false_alarm, Real) or not 0 < false_alarm < 1:
        raise UserError(
            f"The false-alarm rate is a share between 0 and 1, such as 0.05, not {false_alarm!r}."
        )
    return max(1, math.ceil(round(1 / max(false_alarm, 1e-15), 9)) - 1)


def threshold_for(scores: np.ndarray, share: float) -> float:
    """What a new score from the same source exceeds with probability `share`, whatever the distribution."""
    return float(np.quantile(scores, 1 - share, method="weibull") + _TIE_MARGIN * max(np.ptp(scores), 1.0))


def bounds(estimate: Estimate) -> Bounds:
    interval = estimate.interval()
    return float(interval.value), float(interval.low), float(interval.high)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Scores of items that had no part in choosing or training what scored them."""

    scores: np.ndarray
    unknown: np.ndarray
    groups: np.ndarray

    @cached_property
    def auroc(self) -> Bounds:
        return bounds(classifier_metric("auroc", self.scores, self.unknown, Groups.of(self.groups)))

    @property
    def beats_chance(self) -> bool:
        return self.auroc[1] > 0.5

    def logit_line(self) -> tuple[float, float]:
        """The slope and intercept that make scores logits. Platt's softened labels keep both finite."""
        positives, negatives = self.unknown.sum(), (~self.unknown).sum()
        labels = np.where(self.unknown, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        centre, spread = self.scores.mean(), self.scores.std() or 1.0
        design = np.column_stack([(self.scores - centre) / spread, np.ones(len(labels))])

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            logits = design @ line
            return (np.logaddexp(0, logits) - labels * logits).sum(), (expit(logits) - labels) @ design

        slope, intercept = minimize(loss, np.zeros(2), jac=True, method="BFGS").x
        return float(slope / spread), float(intercept - slope * centre / spread)
