"""Changes between two runs, and ranks among many. Both rest on the paired test of `Estimate.p_value`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from mkb_tasks.stats.figures import Estimates
from mkb_tasks.stats.metrics import higher_is_better
from probes.estimate import ALPHA, Estimate

POWER = 0.8


@dataclass(frozen=True, eq=False)
class PairedTest:
    metric: str
    new: Estimates
    old: Estimates
    level: float
    """This test's part of the error rate that all tests in one direction share."""

    @cached_property
    def difference(self) -> Estimate:
        return self.new[self.metric] - self.old[self.metric]

    @property
    def drop(self) -> float:
        """Positive when the new run is worse, whichever way the metric points."""
        return self.difference.value * (-1 if higher_is_better(self.metric) else 1)

    @property
    def worse(self) -> bool:
        return self.drop > 0 and self.difference.p_value <= self.level

    @property
    def better(self) -> bool:
        return self.drop < 0 and self.difference.p_value <= self.level

    def detectable(self, tolerance: float = 0.0) -> float:
        """The smallest drop that this test finds with 80% probability; infinite when there is none.

        The drop is taken to hit random items, the same in every language, on top of the noise seen here.
        """
        drops, groups = np.arange(1, 1001) / 1000, self.difference.effective_groups
        # A drop in AUROC reorders many items by a little, which is noisier than flipping a few.
        per_item = 2 * drops if self.metric == "auroc" else drops * (1 - drops)
        variance = self.difference.stderr**2 + per_item / (groups * self.difference.group_size)
        critical = -ndtri(self.level) * np.sqrt(variance + drops**2 / groups)
        found = drops >= np.maximum(critical, tolerance) + ndtri(POWER) * np.sqrt(variance)
        return float(drops[found][0]) if found.any() else math.inf


def ranks(estimates: Sequence[Estimate]) -> list[int]:
    """1 plus the number that are better. Bonferroni keeps equal models at rank 1, all of them, 95% of the time."""
    level = ALPHA / max(len(estimates) * (len(estimates) - 1), 1)
    return [
        1 + sum(1 for other in estimates if other.value > one.value and (other - one).p_value <= level)
        for one in estimates
    ]
