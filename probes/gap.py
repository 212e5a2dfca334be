"""Knows against says: what a probe catches when it is allowed as many false alarms as the model's own answers."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from probes.errors import UserError

RESAMPLES = 400


@dataclass(frozen=True, eq=False)
class Gap:
    """Shares from 0 to 1. They are NaN without both a known and an unknown item."""

    false_alarms: float
    """The model's. The probe raises no more than these."""
    says: float
    """The model's recall."""
    knows: float
    """The probe's recall."""
    flagged: np.ndarray
    """[item]: whether the probe flags it."""
    resampled: np.ndarray
    """[resample, 2]: `says` and `knows` again, with the false-alarm rate and the threshold found anew each time.
    NaN for a resample without unknown items."""

    @property
    def gap(self) -> float:
        return self.knows - self.says


def knows_versus_says(scores: ArrayLike, unknown: ArrayLike, said: ArrayLike, weights: np.ndarray) -> Gap:
    """Compare out-of-fold probe `scores` with `said`: 1 where the response flagged the item, 0 where it did not.

    Items where either is NaN are left out. `weights` is [resample, item], from `group_weights`. The threshold is
    read off the held-out ROC curve, so the figures describe that curve; `mkb guard` sets one to deploy.
    """
    scores, unknown, said = np.asarray(scores, float), np.asarray(unknown, bool), np.asarray(said, float)
    if not scores.shape == unknown.shape == said.shape == weights.shape[1:]:
        raise UserError("Give one score, one label, one response and one column of weights for each item.")
    present = ~np.isnan(scores + said)
    known, past = np.flatnonzero(present & ~unknown), np.flatnonzero(present & unknown)
    if not len(known) or not len(past):
        return Gap(
            math.nan, math.nan, math.nan, np.zeros(len(scores), bool), np.full((len(weights), 2), np.nan)
        )
    known = known[np.argsort(-scores[known], kind="stable")]
    weights = np.vstack([np.ones(len(scores)), weights])
    allowed = weights[:, known] @ said[known]
    # The threshold is the score of the first known item that there is no room to flag. Ties stay unflagged.
    room = (weights[:, known].cumsum(axis=1) <= allowed[:, None]).sum(axis=1)
    thresholds = np.append(scores[known], -np.inf)[room]
    totals = weights[:, past].sum(axis=1, keepdims=True)
    shares = weights[:, past] / np.where(totals > 0, totals, np.nan)
    recalls = np.column_stack(
        [shares @ said[past], (shares * (scores[past] > thresholds[:, None])).sum(axis=1)]
    )
    says, knows = recalls[0].tolist()
    return Gap(float(said[known].mean()), says, knows, scores > thresholds[0], recalls[1:])


def group_weights(groups: ArrayLike, *, resamples: int = RESAMPLES, seed: int = 42) -> np.ndarray:
    """[resample, item]: how often a bootstrap over groups draws each item."""
    names, group_of = np.unique(np.asarray(groups), return_inverse=True)
    draws = np.random.default_rng(seed).multinomial(len(names), [1 / len(names)] * len(names), resamples)
    return draws.astype(np.int8)[:, group_of]


def standardised(scores: ArrayLike, folds: ArrayLike) -> np.ndarray:
    """Scores on one scale, found without labels: each fold has its own probe, and may have its own layer."""
    scores, folds = np.array(scores, float), np.asarray(folds)
    for fold in np.unique(folds[~np.isnan(scores)]):
        some = scores[folds == fold]
        scores[folds == fold] = (some - some.mean()) / (some.std() or 1)
    return scores
