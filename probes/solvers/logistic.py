"""Logistic regression with scikit-learn's objective, for many training sets on the same states.

Newton's method with an exact line search. Real states are long and nearly separable, which costs L-BFGS
hundreds of steps and Newton's method about five.
"""

import torch
from torch import Tensor

from probes.errors import UserError
from probes.solvers.linear import Linear, States
from probes.solvers.newton_steps import ItemSteps, WidthSteps

Steps = type[ItemSteps | WidthSteps]
_TOLERANCE = 3e-3
"""Stop after a step that moves the weights and the logits by less than this share of their size."""
_MOST_STEPS = 200
_NEGLIGIBLE = 1e-2
"""Logits this small count as being of this size, or a probe with nothing to learn would chase rounding."""
_WIDE_MARGIN = 10
_STALE_BELOW = 0.06
"""After a step this small the curvature has settled, and need not be factorised again."""
_MOST_FACTOR_ENTRIES = 10**7
_MOST_SHARING = 10
# A probe takes its steps exactly, by a factor of items x items, if it has few items or few for each dimension.
_FEW_ITEMS, _MOST_ITEMS_A_DIMENSION = 1000, 0.75


def largest_C(states: States) -> float:
    """Beyond this, the penalty is lost in the rounding of the states' products."""
    return 1e12 / states.spread


def fit_logistic(states: States, signs: Tensor, C: Tensor) -> Linear:
    """Minimise |w|^2 / 2 + C x log loss, with a free intercept, for each row of [probe, item] `signs`.

    A sign is 1 or -1 for a training item's class, and 0 for any other item. `C` is [probe].
    """
    if C.max() > largest_C(states):
        raise UserError(
            f"These states are too long to fit accurately with C={float(C.max()):g}. "
            f'Choose a C below {largest_C(states):.1g}, or "cv".'
        )
    most = max(_MOST_ITEMS_A_DIMENSION, _FEW_ITEMS / states.width)
    exact = torch.tensor([states.suits_gram(rows, most) for rows in signs.count_nonzero(dim=1).tolist()])
    few, many = exact.nonzero()[:, 0], (~exact).nonzero()[:, 0]
    size = max(1, _MOST_FACTOR_ENTRIES // states.count**2)
    batches: list[tuple[Steps, Tensor]] = [(ItemSteps, some) for some in few.split(size)]
    batches += [(WidthSteps, some) for some in many.split(_MOST_SHARING)]
    fitted = [_newton(states, steps, signs[some], C[some]) for steps, some in batches if len(some)]
    return Linear.join(fitted)[torch.cat([few, many]).argsort()]


def _newton(states: States, kind: Steps, signs: Tensor, C: Tensor) -> Linear:
    steps = kind(states, signs)
    solution, intercepts = signs.new_zeros(len(signs), steps.size), signs.new_zeros(len(signs))
    active = torch.arange(len(signs), device=signs.device)
    costs = C[:, None] * signs.abs()
    logits = duals = torch.zeros_like(signs)
    norms, moved = torch.zeros_like(C), torch.ones_like(C)
    stale = torch.zeros_like(active, dtype=torch.bool)
    # Long states end with wide margins and little curvature. Starting near there saves a step or two.
    curvature = (costs / 4).clamp(max=100 / states.lengths)
    pull = 2 * curvature * signs
    for _ in range(_MOST_STEPS):
        current = solution[active]
        change, penalty, intercept, step = steps.solve(active, current, pull, curvature, stale)
        slope, bend = ((part * penalty).sum(dim=1) for part in (current, change))
        length = _line_search(signs * logits, signs * step, costs, slope, bend)

        solution[active] = torch.addcmul(current, length[:, None], change)
        intercepts[active] += length * intercept
        logits = torch.addcmul(logits, length[:, None], step)
        # What this step expects each item's pull to become. Extrapolating that would make it oscillate.
        duals = torch.lerp(duals, pull - curvature * step, length[:, None].clamp(max=1))
        norms = norms + length * (2 * slope + length * bend)
        # A short step length may mean a poor direction, so convergence is judged by the whole step.
        of_logits = (signs * step).norm(dim=1) / ((signs * logits).norm(dim=1) + _NEGLIGIBLE)
        of_weights = (bend.abs() / (norms.abs() + _NEGLIGIBLE**2 / states.spread)).sqrt()
        # Items far from the boundary can have logits so large that they hide those that still move it.
        of_closest = ((curvature * step**2).sum(dim=1) / curvature.sum(dim=1)).sqrt() / _WIDE_MARGIN
        before, moved = moved, length.clamp(min=1) * of_logits.maximum(of_weights).maximum(of_closest)
        stale = (moved < _STALE_BELOW) & (moved < before / 3)
        going = ~(moved <= _TOLERANCE)
        if not going.any():
            weights = steps.weights(solution)
            return Linear(weights, intercepts - weights @ states.mean)
        active, signs, costs, logits, duals, norms, moved, stale = (
            part[going] for part in (active, signs, costs, logits, duals, norms, moved, stale)
        )
        pull = costs * signs * torch.sigmoid(-signs * logits)
        curvature = costs * _curvature(signs * logits, signs * duals / costs.clamp(min=1e-300))
    raise UserError(f"A probe did not converge with C={float(C[active[0]]):g}. Choose a smaller C.")


def _curvature(margins: Tensor, expected: Tensor) -> Tensor:
    """The slope of each item's error between its margin and the error that the last step expected.

    At the optimum this is the second derivative. Before it, it keeps steps from overshooting on items
    whose margin is wide only for now, and saves about two steps.
    """
    margins = margins.clamp(-30, 60)
    errors = torch.sigmoid(-margins)
    expected = expected.clamp(0.02 * errors, 0.98 + 0.02 * errors)
    distance = -torch.logit(expected) - margins
    return torch.where(distance.abs() > 1e-2, (errors - expected) / distance, errors * (1 - errors))


def _line_search(margins: Tensor, change: Tensor, costs: Tensor, slope: Tensor, bend: Tensor) -> Tensor:
    """[probe] step lengths that minimise the objective, by Newton's method inside a shrinking bracket."""
    length = torch.ones_like(slope)
    low, high = torch.full_like(slope, 1e-12), torch.full_like(slope, 64)
    weighted = costs * change
    for _ in range(30):
        errors = torch.addcmul(margins, length[:, None], change).neg_().sigmoid_()
        pulls = weighted * errors
        first = slope + length * bend - pulls.sum(dim=1)
        second = bend + (pulls * change * (1 - errors)).sum(dim=1)
        low, high = torch.where(first < 0, length, low), torch.where(first > 0, length, high)
        guess = length - first / second.clamp(min=1e-300)
        guess = torch.where((guess >= low) & (guess <= high), guess, (low * high).sqrt())
        settled = bool(((guess - length).abs() <= 0.03 * length).all())
        length = guess
        if settled:
            break
    return length
