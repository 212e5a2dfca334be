"""A figure as every output shows it: its value, its interval, and why it may not be established."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mkb_tasks.stats.metrics import CHOICE
from probes.estimate import Estimate, Interval, average

CHANCE = 0.5
NO_CHANGE = "the interval includes zero"


@dataclass(frozen=True)
class Figure:
    """A share from 0 to 1, or a difference of shares."""

    value: float
    low: float = math.nan
    high: float = math.nan
    caveat: str = ""
    """Outputs mark a figure that has one with †."""
    signed: bool = False

    @classmethod
    def of(cls, found: Estimate | Interval | float, caveat: str = "", comparisons: int = 1) -> "Figure":
        """A difference is marked when its interval includes zero."""
        if not isinstance(found, Estimate | Interval):
            return cls(float(found))
        signed = isinstance(found, Estimate) and found.signed
        interval = found.interval(comparisons) if isinstance(found, Estimate) else found
        value, low, high = map(float, vars(interval).values())
        if high - low >= 1 + signed:  # The whole scale says nothing.
            low = high = math.nan
        caveat = caveat or NO_CHANGE * (signed and not (low > 0 or high < 0))
        return cls(value, low, high, "" if math.isnan(value) else caveat, signed)


def against_chance(estimate: Estimate) -> Figure:
    return Figure.of(estimate, "" if estimate.above(CHANCE) else "not above 50")


class Estimates(dict[str, Estimate]):
    """The metrics of a task or of a pool of tasks, each worked out when it is first needed."""

    def __init__(self, compute: Callable[[str], Estimate]) -> None:
        self._compute = compute

    def __missing__(self, metric: str) -> Estimate:
        return self.setdefault(metric, self._compute(metric))

    @classmethod
    def pooled(cls, parts: Iterable["Estimates"]) -> "Estimates":
        listed = list(parts)
        return listed[0] if len(listed) == 1 else cls(lambda metric: average(part[metric] for part in listed))

    def figure(self, metric: str) -> Figure:
        estimate = self[metric]
        if metric in CHOICE or metric.endswith("_score"):
            return against_chance(estimate)
        alarms = self[metric.replace("recall", "false_alarm").replace("hint_gain", "hinted_false_alarm")]
        if metric.endswith("_recall") and not alarms.missing and not (estimate - alarms).above(0):
            return Figure.of(estimate, "not above the false alarms")
        if metric == "hint_gain" and not alarms.missing and estimate.above(0):
            beyond = estimate - (self["hinted_false_alarm"] - self["baseline_false_alarm"])
            return Figure.of(estimate, "" if beyond.above(0) else "no more than the rise in false alarms")
        return Figure.of(estimate)
