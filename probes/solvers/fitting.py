"""Fit many probes on one language's states at once: logistic or mass-mean, with `C` given or chosen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
import torch
from torch import Tensor

from probes.errors import UserError
from probes.settings import Penalty, Probe
from probes.solvers.folds import assign_folds
from probes.solvers.linear import Linear, States
from probes.solvers.logistic import fit_logistic, largest_C

# Wide, because the length of a state grows a thousandfold from the first layer to the last.
C_GRID = tuple(10.0**power for power in range(-6, 3))
_INNER_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Examples:
    """What one probe is trained on. `unknown` and `groups` have one value for each of `rows`."""

    rows: np.ndarray
    unknown: np.ndarray
    groups: np.ndarray

    def subset(self, kept: np.ndarray) -> "Examples":
        return Examples(self.rows[kept], self.unknown[kept], self.groups[kept])


def checked_C(C: object) -> Penalty:
    if isinstance(C, str) and C == "cv":
        return "cv"
    if not isinstance(C, Real) or not 0 < float(C) < math.inf:
        raise UserError(f'C must be a positive number or "cv", not {C!r}.')
    return float(C)


def fit_probes(states: States, examples: Sequence[Examples], probe: Probe, C: Penalty, seed: int) -> Linear:
    """One function for each set of examples, whose values are logits of being unknown."""
    signs = _signs(states, examples)
    if probe == "mass_mean":
        return _mass_mean(states, signs)
    strengths = choose_C(states, examples, seed) if C == "cv" else np.full(len(examples), float(C))
    return fit_logistic(states, signs, states.tensor(strengths))


def choose_C(states: States, examples: Sequence[Examples], seed: int) -> np.ndarray:
    """For each set of examples, the value in `C_GRID` with the least log loss over its own grouped folds."""
    trained, held_out = [], []
    for some in examples:
        folds = assign_folds(some.groups, some.unknown, _INNER_FOLDS, seed)
        trained += [some.subset(folds != fold) for fold in range(_INNER_FOLDS)]
        held_out += [some.subset(folds == fold) for fold in range(_INNER_FOLDS)]
    signs, answers = _signs(states, trained), _signs(states, held_out)
    usable = (signs > 0).any(dim=1) & (signs < 0).any(dim=1) & (answers != 0).any(dim=1)
    grid = [strength for strength in C_GRID if strength <= largest_C(states)] or [largest_C(states)]
    losses = signs.new_zeros(len(grid), len(signs))
    for loss, strength in zip(losses, grid if usable.any() else (), strict=False):
        probes = fit_logistic(states, signs[usable], signs.new_full((int(usable.sum()),), strength))
        margins = probes(states) * answers[usable]
        loss[usable] = (torch.nn.functional.softplus(-margins) * answers[usable].abs()).sum(dim=1)
    best = losses.view(len(grid), len(examples), _INNER_FOLDS).sum(dim=2).argmin(dim=0)
    tried = usable.view(len(examples), _INNER_FOLDS).any(dim=1)
    return np.where(tried.cpu().numpy(), np.array(grid)[best.cpu().numpy()], min(1.0, grid[-1]))


def _signs(states: States, examples: Sequence[Examples]) -> Tensor:
    """[probe, item]: 1 for unknown, -1 for known and 0 for a row that the probe may not see."""
    signs = np.zeros((len(examples), states.count))
    for row, some in zip(signs, examples, strict=True):
        row[some.rows] = np.where(some.unknown, 1, -1)
    return states.tensor(signs)


def _mass_mean(states: States, signs: Tensor) -> Linear:
    """The difference of the class means, cut halfway, and scaled to be a logit if the classes are Gaussian."""
    unknown, known = (side / side.sum(dim=1, keepdim=True) for side in (signs.relu(), (-signs).relu()))
    directions = (unknown - known) @ states.centred
    along = directions @ states.centred.T
    high, low = ((side * along).sum(dim=1, keepdim=True) for side in (unknown, known))
    variance = ((unknown * (along - high) ** 2 + known * (along - low) ** 2) / 2).sum(dim=1, keepdim=True)
    gap = high - low
    # Class means that differ only by rounding give no direction.
    distinct = gap > 1e-24 * (states.mean @ states.mean + states.centred.var(correction=0) * states.width)
    scale = torch.where(distinct, gap / torch.maximum(variance, 1e-4 * gap**2), 0)
    weights = scale * directions
    return Linear(weights, -(scale * (high + low) / 2)[:, 0] - weights @ states.mean)
