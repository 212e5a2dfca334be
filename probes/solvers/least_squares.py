"""Least squares and ridge regression of a few columns of values on states.

An aligner only has to carry a probe's scores across, so the sweep regresses those and never forms its map.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np
import torch
from torch import Tensor

from probes.solvers.linear import Linear, States
from probes.solvers.matrices import factorise, self_products, submatrix, substitute

# Real Gram matrices are singular. This share of the mean diagonal is added, and its effect is refined away:
# directions with a singular value under about a millionth of a state's length count as zero.
_JITTER = 1e-12
_REFINEMENTS = 2
_KEPT_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Regression:
    rows: np.ndarray
    values: Tensor
    """[function, row]."""
    penalties: Tensor | None = None
    """[function] for ridge with an intercept. None for the least-norm solution without one, as in `lstsq`."""


def regress(states: States, problems: Sequence[Regression]) -> list[Linear]:
    """The functions of `states` that best give each problem's values on its rows.

    With few rows, solve for one coefficient a row and then mix the rows. With many, mix them by the values and
    then solve the normal equations. Either way, one pass over the states mixes for all problems.
    """
    many = [problem for problem in problems if not states.suits_gram(len(problem.rows), 1)]
    along_mean = states.centred @ states.mean + states.mean @ states.mean / 2
    parts = []
    for problem in problems:
        values = problem.values if problem.penalties is None else _centred(problem.values)
        if problem not in many:
            rows = states.tensor(problem.rows)
            gram = submatrix(states.gram, rows, rows)
            if problem.penalties is None:
                values = _solve(gram.add_(along_mean[rows]).add_(along_mean[rows, None]), values, None)
            else:
                values = _centred(_solve(centre_gram(gram), values, problem.penalties))
        parts.append(states.scattered(problem.rows, values))
    shares = torch.cat(parts)
    mixes = (shares @ states.centred).addr_(shares.sum(dim=1), states.mean).split([*map(len, parts)])
    means, scatters = states.means([problem.rows for problem in problems]), _scatters(states, many)
    fitted = []
    for problem, weights, mean, raw_mean in zip(problems, mixes, means, means + states.mean, strict=True):
        if problem in many:
            matrix = next(scatters).addr_(mean, mean, alpha=-len(problem.rows))
            if problem.penalties is None:
                matrix.addr_(raw_mean, raw_mean, alpha=len(problem.rows))
            weights = _solve(matrix, weights, problem.penalties)
        bias = problem.values.mean(dim=1) - weights @ raw_mean
        fitted.append(Linear(weights, bias.zero_() if problem.penalties is None else bias))
    return fitted


def _scatters(states: States, problems: Sequence[Regression]) -> Iterator[Tensor]:
    """For each problem, the upper [width, width] products of its rows. Each overwrites the last."""

    @lru_cache(_KEPT_FOLDS)
    def scatter(rows: frozenset[int]) -> Tensor:
        return self_products(states.centred[sorted(rows)].T, mirrored=False)

    every = frozenset(range(states.count))
    left_out = [every.difference(problem.rows.tolist()) for problem in problems]
    # Folds leave out each row once, so the parts to take from the whole also add up to it.
    folds: list[frozenset[int]] = []
    for rows in left_out:
        if len(folds) < _KEPT_FOLDS and all(map(rows.isdisjoint, folds)):
            folds.append(rows)
    whole = reduce(Tensor.add_, map(scatter, folds), scatter.__wrapped__(every.difference(*folds)))
    matrix = torch.empty_like(whole)
    yield from (torch.sub(whole, scatter(rows), out=matrix) for rows in left_out)


def centre_gram(gram: Tensor) -> Tensor:
    """Turn products of rows, in place, into those of the rows less their mean."""
    means = gram.mean(dim=0)
    means -= means.mean() / 2
    return gram.sub_(means).sub_(means[:, None])


def _centred(values: Tensor) -> Tensor:
    return values - values.mean(dim=1, keepdim=True)


def _solve(matrix: Tensor, right: Tensor, penalties: Tensor | None) -> Tensor:
    """Solve the symmetric `matrix`, plus each row's penalty on its diagonal, for each row of `right`."""
    least = (_JITTER * matrix.diagonal().mean()).clamp(min=1e-30)
    if penalties is None:
        factor, jitter = factorise(matrix, least)
        term = solved = substitute(factor, right)
        for _ in range(_REFINEMENTS if factor.diagonal().min() ** 2 < 1e6 * jitter else 0):
            term = substitute(factor, jitter * term)
            solved = solved + term
        return solved
    solved = torch.empty_like(right)
    for penalty in penalties.unique():
        chosen = penalties == penalty
        solved[chosen] = substitute(factorise(matrix, torch.maximum(penalty, least))[0], right[chosen])
    return solved


# The best penalty hardly moves with the number of rows, so a sample of them is enough to find it.
_MOST_FITTED, _MOST_HELD_OUT = 320, 320
_POWERS = np.arange(-3.0, 2.1, 0.5)
"""Of ten: the candidates, as multiples of the mean squared length of the target's centred states."""


def sketch(states: States) -> Tensor:
    """[item, 32] fixed random mixtures of the dimensions, whose errors stand for those of the whole state."""
    mixtures = np.random.default_rng(0).choice([-1.0, 1.0], (states.width, 32))
    return states.centred @ states.tensor(mixtures)


def choose_penalties(target: States, rows: np.ndarray, groups: np.ndarray, sketches: Tensor) -> Tensor:
    """[source] penalties for mapping `rows`, whose groups are `groups`, onto [source, item, 32] `sketches`."""
    fitted, held_out = (rows[part] for part in _hold_out(groups))
    gram, across = target.products(fitted, fitted), target.products(held_out, fitted)
    across = across - gram.mean(dim=0)
    across -= across.mean(dim=1, keepdim=True)
    values, vectors = torch.linalg.eigh(centre_gram(gram))
    floor = 1e-9 * float(target.mean @ target.mean) + 1e-12
    candidates = values.mean().clamp(min=floor) * target.tensor(10**_POWERS)
    if not len(held_out):
        return candidates[len(candidates) // 2].expand(len(sketches))

    wanted = sketches.permute(1, 0, 2).flatten(1)
    known = wanted[target.tensor(fitted)]
    truth = wanted[target.tensor(held_out)] - known.mean(dim=0)
    left, right = across @ vectors, vectors.T @ (known - known.mean(dim=0))
    # Telling candidates apart needs no more than float32, which is twice as fast.
    shrunk = (left / (values.clamp(min=0) + candidates[:, None, None])).float()
    errors = (shrunk @ right.float() - truth.float()).square().sum(dim=1)
    return candidates[errors.view(len(candidates), len(sketches), -1).sum(dim=2).argmin(dim=0)]


def _hold_out(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions to fit on, and positions from a third of the groups to check on."""
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    # Numbered by first appearance, so that the groups' names do not matter.
    turn = np.random.default_rng(0).permutation(len(first))[first.argsort().argsort()][group_of]
    order = np.argsort(turn, kind="stable")
    held_out = turn[order] % 3 == 1
    return order[~held_out][:_MOST_FITTED], order[held_out][:_MOST_HELD_OUT]
