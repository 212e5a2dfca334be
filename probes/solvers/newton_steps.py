"""Two ways to take the Newton step of a logistic probe: on one coefficient an item, or on the weights.

Both solve (I + X' D X) change = X' pull - w, with a free intercept. D is the curvature of each item's loss.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import pad

from probes.solvers.linear import States
from probes.solvers.matrices import factorise, packed, self_products, submatrix, substitute, times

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
        self._states = states
        self._rows = [some.nonzero()[:, 0] for some in signs]
        self._blocks = [submatrix(states.gram, rows, rows).float() for rows in self._rows]
        self._factors: dict[int, Tensor] = {}
        self._slack = torch.zeros_like(signs)
        self._least_curvature = 1e-9 / (states.spread + 1e-9)

    def solve(self, probes: Tensor, solution: Tensor, pull: Tensor, curvature: Tensor, stale: Tensor) -> Step:
        """`stale` marks the probes whose curvature has settled, so that their last factor will do."""
        least = (1e-12 * curvature.amax(dim=1, keepdim=True)).clamp(max=self._least_curvature)
        slack = torch.where(stale[:, None], self._slack[probes], 1 / torch.maximum(curvature, least))
        self._slack[probes] = slack
        stiff = (curvature * self._states.lengths).amax(dim=1) > _FLOAT32_LIMIT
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
    """Conjugate gradients on the weights in float32, for all probes at once and with one preconditioner.

    That cannot suit each probe's curvature, so the same directions are slow to find at every step. Each probe
    therefore keeps those that it found, and starts the next step from their best mix.
    """

    def __init__(self, states: States, signs: Tensor) -> None:
        self.size, self._states = states.width, states
        # The intercept is one more weight, with no penalty.
        features = pad(states.centred.float(), (0, 1), value=1)
        self._features = features.T.contiguous()
        self._rows, self._columns = (packed(side, len(signs)) for side in (features, self._features))
        self._penalty = pad(features.new_ones(self.size), (0, 1))
        # Few enough that a pass over them costs less than one over the states.
        most = min(2 + self.size // (2 * len(signs)), _MOST_CONJUGATE_STEPS)
        self._kept = features.new_zeros(len(signs), most, sum(features.shape))
        """[probe, direction, its weights and then its logits]. The newest direction replaces the oldest."""
        self._probes, self._found = torch.arange(len(signs), device=signs.device), 0
        self._factor: Tensor | None = None

    def solve(self, probes: Tensor, solution: Tensor, pull: Tensor, curvature: Tensor, stale: Tensor) -> Step:
        if len(probes) < len(self._probes):
            self._kept, self._probes = self._kept[torch.isin(self._probes, probes)], probes
        centred, found = self._states.centred, self._found
        # The gradient and the logits are in float64, so that rounding does not move the optimum.
        gradient = torch.cat([pull @ centred - solution, pull.sum(dim=1, keepdim=True)], dim=1)
        step = self._descend(gradient.float(), curvature.float()).double()
        # A new factor costs about as much as this many directions.
        if self._found - found > self.size / 60:
            self._factor = None
        change, intercept = step[:, : self.size], step[:, self.size]
        return Step(change, change, intercept, torch.addmm(intercept[:, None], change, centred.T))

    def _descend(self, gradient: Tensor, curvature: Tensor) -> Tensor:
        """A step that leaves a tenth of the gradient. Directions are orthonormal under the Hessian."""
        if self._factor is None:
            weighted = self._features * curvature.mean(dim=0).sqrt()
            self._factor = factorise(self_products(weighted, mirrored=False), self._penalty)[0]
        size, metric = self.size + 1, torch.cat([self._penalty.expand_as(gradient), curvature], dim=1)
        kept = self._kept[:, : self._found]
        products = (kept * metric[:, None] @ kept.mT).double()
        products.diagonal(dim1=1, dim2=2).mul_(1 + 1e-4).add_(1e-12)
        kept[:] = torch.linalg.cholesky(products).inverse().float() @ kept
        step = (gradient[:, None] @ kept[..., :size].mT @ kept)[:, 0]
        goal = 1e-2 * (gradient * substitute(self._factor, gradient)).sum(dim=1)
        for _ in range(_MOST_CONJUGATE_STEPS):
            forces = step * metric
            residual = gradient - forces[:, :size] - times(forces[:, size:], self._columns)
            weights = substitute(self._factor, residual)
            going = (residual * weights).sum(dim=1) > goal
            if not going.any():
                break
            direction = torch.cat([weights, times(weights, self._rows)], dim=1)
            kept = self._kept[:, : self._found]
            direction -= ((direction * metric)[:, None] @ kept.mT @ kept)[:, 0]
            direction *= torch.where(going, (direction**2 * metric).sum(dim=1).rsqrt(), 0)[:, None]
            step += direction * (direction[:, :size] * residual).sum(dim=1, keepdim=True)
            self._kept[:, self._found % self._kept.shape[1]] = direction
            self._found += 1
        return step

    def weights(self, solution: Tensor) -> Tensor:
        return solution
