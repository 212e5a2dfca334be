"""Two ways to take the Newton step of a logistic probe: on one coefficient an item, or on the weights.

Both solve (I + X' D X) change = X' pull - w, with a free intercept. D is the curvature of each item's loss.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from probes.solvers.linear import States
from probes.solvers.matrices import factorise, packed, self_products, submatrix, substitute, times

# Curvature x squared length up to which a float32 factor still gives a good step.
_FLOAT32_LIMIT = 2e5
_MOST_PASSES = 200

Step = tuple[Tensor, Tensor, Tensor, Tensor]
"""For each probe, the change of its solution, of the penalty's gradient, of its intercept and of its logits."""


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
        return change, along, intercept, along + intercept[:, None]

    def weights(self, solution: Tensor) -> Tensor:
        return solution @ self._states.centred


class WidthSteps:
    """Each probe's best step within a space of directions, which grows by their preconditioned residuals.

    This is conjugate gradients, but the probes share one preconditioner and all directions, and keep them from
    step to step. The same few are slow to find for every fold and step, so that more than halves the passes.
    """

    def __init__(self, states: States, signs: Tensor) -> None:
        self.size, self._states = states.width, states
        # The intercept is one more weight, with no penalty.
        features = pad(states.centred.float(), (0, 1), value=1)
        self._features = features.T.contiguous()
        self._rows, self._columns = (packed(side, len(signs)) for side in (features, self._features))
        self._penalty = pad(features.new_ones(self.size), (0, 1))
        self._directions = features.new_zeros(0, sum(features.shape))
        """[direction, its weights and then its logits]."""
        self._factor: Tensor | None = None

    def solve(self, probes: Tensor, solution: Tensor, pull: Tensor, curvature: Tensor, stale: Tensor) -> Step:
        centred = self._states.centred
        # The gradient and the logits are in float64, so that rounding does not move the optimum.
        gradient = torch.cat([pull @ centred - solution, pull.sum(dim=1, keepdim=True)], dim=1)
        step = self._descend(gradient.float(), curvature.float()).double()
        change, intercept = step[:, : self.size], step[:, self.size]
        return change, change, intercept, torch.addmm(intercept[:, None], change, centred.T)

    def weights(self, solution: Tensor) -> Tensor:
        return solution

    def _descend(self, gradient: Tensor, curvature: Tensor) -> Tensor:
        """Steps that leave a tenth of each gradient, laid out as directions are."""
        if self._factor is None:
            weighted = self._features * curvature.mean(dim=0).sqrt()
            self._factor = factorise(self_products(weighted, mirrored=False), self._penalty)[0]
        factor, directions, size = self._factor, self._directions, self.size + 1
        metric = torch.cat([self._penalty.expand_as(gradient), curvature], dim=1)
        goal = 1e-2 * (gradient * substitute(factor, gradient)).sum(dim=1)
        hessians = _hessians(directions, metric)
        for count in range(_MOST_PASSES):
            step = _mixes(hessians, gradient @ directions[:, :size].T) @ directions
            forces = step * metric
            residual = gradient - forces[:, :size] - times(forces[:, size:], self._columns)
            weights = substitute(factor, residual)
            weights = weights[~((residual * weights).sum(dim=1) <= goal)]  # NaN is not convergence.
            if not len(weights):
                break
            if len(directions) > (most := 100 + self.size // 10):
                directions = torch.cat([directions[-most // 2 :], normalize(step, eps=1e-30)])
                hessians = _hessians(directions, metric)
            new = normalize(torch.cat([weights, times(weights, self._rows)], dim=1), eps=1e-30)
            directions = torch.cat([directions, new])
            border = times((new * metric[:, None]).flatten(0, 1), directions).unflatten(0, (-1, len(new)))
            hessians = torch.cat([torch.cat([hessians, border[..., : -len(new)].mT], dim=2), border], dim=1)
            # A new factor costs about as much as so many passes.
            if count > self.size / 50:
                self._factor = None
        self._directions = directions
        return step


def _hessians(directions: Tensor, metric: Tensor) -> Tensor:
    """[probe, direction, direction]."""
    return torch.stack([self_products(directions * root) for root in metric.sqrt()])


def _mixes(hessians: Tensor, slopes: Tensor) -> Tensor:
    """Directions can all but repeat each other, so each is damped a little."""
    factors = (factorise(one, 1e-5 * one.diagonal() + 1e-30)[0] for one in hessians)
    return torch.cat([substitute(factor, some[None]) for factor, some in zip(factors, slopes, strict=True)])
