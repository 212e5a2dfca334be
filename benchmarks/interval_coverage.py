"""How often 95% intervals hold the truth, for our method and the usual ones.

    python benchmarks/interval_coverage.py [TRIALS]

Groups have four items, as those of atlas do. In a tied group all four have one outcome.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import stdtrit

from probes.estimate import Estimate, Groups, mean

SIZES = (6, 12, 25, 60, 150, 600)
METHODS = ("ours", "standard error", "t", "bootstrap")


@dataclass(frozen=True)
class Case:
    rate: float
    tied: float
    """The share of groups that are tied."""
    less: float | None = None
    """The rate of a second run to subtract, whose outcomes are as like the first's as the rates allow."""

    def draw(self, groups: int, random: np.random.Generator) -> Estimate:
        numbers = np.where(
            random.random((groups, 1)) < self.tied, random.random((groups, 1)), random.random((groups, 4))
        )
        names = Groups.of(np.arange(groups).repeat(4))
        first = mean(1.0 * (numbers.ravel() < self.rate), names)
        # A twentieth of the items are drawn anew, so that equal runs differ.
        again = np.where(random.random(4 * groups) < 0.05, random.random(4 * groups), numbers.ravel())
        return first if self.less is None else first - mean(1.0 * (again < self.less), names)


CASES = [
    *(Case(rate, tied) for rate, tied in product((0, 0.02, 0.1, 0.5, 0.9, 1), (0, 0.5, 1))),
    *(
        Case(rate, tied, less)
        for (rate, less), tied in product(((0.5, 0.5), (0.53, 0.5), (0.7, 0.5), (0.97, 0)), (0, 0.5, 1))
    ),
]


def ends(found: Estimate, method: str, random: np.random.Generator) -> Sequence[float]:
    count = len(found.groups)
    if method == "ours":
        return list(vars(found.interval()).values())[1:]
    if method == "bootstrap":
        return found.value + np.quantile(
            found.errors[random.integers(count, size=(400, count))].sum(1), [0.025, 0.975]
        )
    return found.value + np.array([-1, 1]) * found.stderr * (
        stdtrit(count - 1, 0.975) if method == "t" else 1.96
    )


def coverage(
    case: Case, groups: int, trials: int, methods: Sequence[str] = METHODS
) -> dict[str, tuple[float, float]]:
    """By method: the share of intervals that hold the truth, and their mean width."""
    random, truth = np.random.default_rng(0), case.rate - (case.less or 0)
    drawn = [case.draw(groups, random) for _ in range(trials)]
    bounds = {method: np.array([ends(one, method, random) for one in drawn]).T for method in methods}
    return {
        m: (np.mean((low - 1e-9 <= truth) & (truth <= high + 1e-9)), np.mean(high - low))
        for m, (low, high) in bounds.items()
    }


def main(trials: int = 1000) -> None:
    print("Coverage in %: the lowest over the cases, and the mean. Then the median width over that of t.")
    for name, signed in (("Shares", False), ("Differences", True)):
        print(f"\n{name:<12}" + "".join(f"{method:>22}" for method in METHODS))
        for groups in SIZES:
            found = [coverage(case, groups, trials) for case in CASES if (case.less is not None) == signed]
            cells = []
            for method in METHODS:
                shares = [100 * one[method][0] for one in found]
                width = np.median([one[method][1] / one["t"][1] for one in found if one["t"][1]])
                cells.append(f"{min(shares):9.1f} {np.mean(shares):5.1f} {width:5.2f}x")
            print(f"{groups:>4} groups " + "".join(cells), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
