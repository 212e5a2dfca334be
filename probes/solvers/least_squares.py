"""Least squares and ridge regression of a few columns of values on states.

An aligner only has to carry a probe's scores across, so the sweep regresses those and never forms its map.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from probes.solvers.linear import Linear, States
from probes.solvers.matrices import factorise, self_products, submatrix, substitute

# Real Gram matrices are singular. This share of the mean diagonal is added, and its effect is refined away:
# directions with a singular value under about a millionth of a state's length count as zero.
_JITTER = 1e-12
_REFINEMENTS = 2
_MOST_KEPT_SCATTERS = 10


@dataclass(frozen=True, eq=False)
class Regression:
    rows: np.ndarray
    values: Tensor
    """[function, row]."""
    penalties: Tensor | None = None
    """[function] for ridge with an intercept. None for the least-norm solution without one, as in `lstsq`."""


def regress(states: States, problems: Sequence[Regression]) -> list[Linear]:
    """The functions of `states` that best give each problem's values on its rows."""
    few = [problem for problem in problems if states.suits_gram(len(problem.rows), 1)]
    many = [problem for problem in problems if problem not in few]
    weights = dict(zip(few + many, [*_by_items(states, few), *_by_width(states, many)], strict=True))
    centred = [problem.rows for problem in problems if problem.penalties is not None]
    means = iter(states.shares(centred) @ states.centred + states.mean)
    return [
        Linear(some, some.new_zeros(len(some)))
        if problem.penalties is None
        else Linear(some, problem.values.mean(dim=1) - some @ next(means))
        for problem, some in zip(problems, map(weights.__getitem__, problems), strict=True)
    ]


def _by_items(states: States, problems: Sequence[Regression]) -> Sequence[Tensor]:
    """Solve for one coefficient a row, and turn all of them into weights in a single pass over the states."""
    if not problems:
        return []
    along_mean = states.centred @ states.mean + states.mean @ states.mean / 2
    uncentred = (states.gram + along_mean).add_(along_mean[:, None])
    parts = []
    for problem in problems:
        rows = states.tensor(problem.rows)
        if problem.penalties is None:
            solved = _solve(submatrix(uncentred, rows, rows), problem.values, None)
        else:
            gram = centre_gram(submatrix(states.gram, rows, rows))
            solved = _centred(_solve(gram, _centred(problem.values), problem.penalties))
        parts.append(solved.new_zeros(len(solved), states.count).index_copy_(1, rows, solved))
    coefficients = torch.cat(parts)
    weights = (coefficients @ states.centred).addr_(coefficients.sum(dim=1), states.mean)
    return weights.split([len(part) for part in parts])


def _by_width(states: States, problems: Sequence[Regression]) -> Iterator[Tensor]:
    """Solve the normal equations."""
    for problem, matrix in zip(problems, _scatters(states, problems), strict=False):
        count = len(problem.rows)
        mean = states.shares([problem.rows])[0] @ states.centred
        values = problem.values if problem.penalties is None else _centred(problem.values)
        spread = values.new_zeros(len(values), states.count).index_copy_(
            1, states.tensor(problem.rows), values
        )
        right = spread @ states.centred
        matrix.addr_(mean, mean, alpha=-count)
        if problem.penalties is None:
            matrix.addr_(mean + states.mean, mean + states.mean, alpha=count)
            right.addr_(values.sum(dim=1), states.mean)
        yield _solve(matrix, right, problem.penalties)


def _scatters(states: States, problems: Sequence[Regression]) -> Iterator[Tensor]:
    """For each problem, the upper [width, width] products of its rows: those of all, less those left out.

    Folds leave out each row once, so their parts add up to the whole. The next matrix overwrites the last.
    """

    def scatter(rows: np.ndarray) -> Tensor:
        return self_products(states.centred[states.tensor(np.flatnonzero(rows))].T, mirrored=False)

    left_out = [~np.isin(np.arange(states.count), problem.rows) for problem in problems]
    parts, covered = {}, np.zeros(states.count, bool)
    for rows in left_out:
        if not (covered & rows).any() and len(parts) < _MOST_KEPT_SCATTERS:
            parts[rows.tobytes()], covered = scatter(rows), covered | rows
    total = reduce(Tensor.add_, parts.values(), scatter(~covered))
    matrix = torch.empty_like(total)
    for _, same in groupby(left_out, np.ndarray.tobytes):
        rows, *again = same
        part = parts.pop(rows.tobytes()) if rows.tobytes() in parts else scatter(rows)
        yield from (torch.sub(total, part, out=matrix) for _ in (rows, *again))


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


_SKETCH_WIDTH = 32
# The best penalty hardly moves with the number of rows, so a sample of them is enough to find it.
_MOST_FITTED, _MOST_HELD_OUT = 320, 320
_POWERS = np.arange(-3.0, 2.1, 0.5)
"""Of ten: the candidates, as multiples of the mean squared length of the target's centred states."""


def sketch(states: States) -> Tensor:
    """[item, 32] fixed random mixtures of the dimensions, whose errors stand for those of the whole state."""
    return states.centred @ _mixtures(states.width).to(states.centred)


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


@lru_cache(maxsize=2)
def _mixtures(width: int) -> Tensor:
    return torch.from_numpy(np.random.default_rng(0).choice([-1.0, 1.0], (width, _SKETCH_WIDTH)))
