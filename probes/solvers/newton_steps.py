"""Two ways to take the Newton step of a logistic probe: on one coefficient an item, or on the weights.

Both solve (I + X' D X) change = X' pull - w, with a free intercept. D is the curvature of each item's loss.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from probes.solvers.linear import States, factorise, submatrix, substitute

# Curvature x squared length up to which a float32 factor still gives a good step.
_FLOAT32_LIMIT = 2e5
_MOST_CONJUGATE_STEPS = 200


@dataclass(frozen=True, eq=False)
class Step:
    change: Tensor
    """[probe, size], of the solution."""
    penalty_gradient: Tensor
    """[probe, size]: its product with a solution is the product of the weights that the two stand for."""
    intercept: Tensor
    logits: Tensor
    """[probe, item]."""


class ItemSteps:
    """Weights are a mix of the training rows, so a step solves (K + 1 / D) change = (pull - solution) / D."""

    def __init__(self, states: States, signs: Tensor) -> None:
        self.size = states.count
        self._states, self._lengths = states, states.gram.diagonal()
        self._rows = [some.nonzero()[:, 0] for some in signs]
        self._blocks = [submatrix(states.gram32, rows, rows) for rows in self._rows]
        self._factors: dict[int, Tensor] = {}
        self._slack = torch.zeros_like(signs)
        self._least_curvature = 1e-9 / (float(self._lengths.mean()) + 1e-9)

    def solve(self, probes: Tensor, solution: Tensor, pull: Tensor, curvature: Tensor, stale: Tensor) -> Step:
        """`stale` marks the probes whose curvature has settled, so that their last factor will do."""
        least = (1e-12 * curvature.amax(dim=1, keepdim=True)).clamp(max=self._least_curvature)
        slack = torch.where(stale[:, None], self._slack[probes], 1 / torch.maximum(curvature, least))
        self._slack[probes] = slack
        stiff = (curvature * self._lengths).amax(dim=1) > _FLOAT32_LIMIT
        right = torch.stack([(pull - solution) * slack, torch.ones_like(slack)], dim=1)
        solved = torch.zeros_like(right)
        flags = zip(probes.tolist(), stale.tolist(), stiff.tolist(), strict=True)
        for position, (probe, reuse, exact) in enumerate(flags):
            rows = self._rows[probe]
            if not reuse:
                block = submatrix(self._states.gram, rows, rows) if exact else self._blocks[probe]
                self._factors[probe] = factorise(block, slack[position, rows])[0]
            factor = self._factors[probe]
            some = substitute(factor, right[position].index_select(1, rows).to(factor.dtype))
            solved[position].index_copy_(1, rows, some.double())
        # The free intercept keeps the coefficients' sum at zero.
        free, constant = solved.unbind(dim=1)
        intercept = free.sum(dim=1) / constant.sum(dim=1)
        change = free - intercept[:, None] * constant
        along = change @ self._states.gram
        return Step(change, along, intercept, along + intercept[:, None])

    def weights(self, solution: Tensor) -> Tensor:
        return solution @ self._states.centred


class WidthSteps:
    """Conjugate gradients on the weights, along principal axes, where a diagonal preconditioner does well."""

    def __init__(self, states: States) -> None:
        self.size = states.width
        self._axes, self._features = states.principal_axes
        self._squares = self._features.square()

    def solve(self, probes: Tensor, solution: Tensor, pull: Tensor, curvature: Tensor, stale: Tensor) -> Step:
        features, curvature, pull = self._features, curvature.float(), pull.float()
        total = curvature.sum(dim=1, keepdim=True)
        # The best intercept for any change of the weights is known, which leaves only the weights to solve for.
        shift = pull.sum(dim=1, keepdim=True) / total
        residual = (pull - curvature * shift) @ features - solution.float()
        diagonal = 1 + curvature @ self._squares
        change, logits = torch.zeros_like(residual), shift.expand_as(pull).clone()
        direction = residual / diagonal
        size = (residual * direction).sum(dim=1, keepdim=True)
        goal = 1e-2 * size
        for _ in range(_MOST_CONJUGATE_STEPS):
            along = direction @ features.T
            offset = (curvature * along).sum(dim=1, keepdim=True) / total
            along -= offset
            product = torch.addmm(direction, curvature * along, features)
            length = torch.where(size > goal, size / (direction * product).sum(dim=1, keepdim=True), 0)
            change.addcmul_(length, direction)
            logits.addcmul_(length, along)
            shift.addcmul_(length, offset, value=-1)
            residual.addcmul_(length, product, value=-1)
            scaled = residual / diagonal
            previous, size = size, (residual * scaled).sum(dim=1, keepdim=True)
            if not (size > goal).any():
                break
            direction = torch.addcmul(scaled, torch.where(size > goal, size / previous, 0), direction)
        return Step(change.double(), change.double(), shift[:, 0].double(), logits.double())

    def weights(self, solution: Tensor) -> Tensor:
        return solution @ self._axes.T
