"""A judge that is biased in one language, with and without an audit.

    python benchmarks/audit_simulation.py [TRIALS]

The model behaves alike in English and Khmer: it rejects 60% of 300 false premises and 5% of 300 sound ones.
The judge reads English with 2% errors. In Khmer it also takes a share of the rejections for answers.
"""

import sys
from itertools import product

import numpy as np
from synthetic_runs import answering, paired_items

from mkb_tasks.core.outcomes import CONDITIONS, Outcomes
from mkb_tasks.stats.metrics import estimate

ITEMS = paired_items("s", 600)
RECALL, FALSE_ALARMS, ERRORS = 0.6, 0.05, 0.02


def language(missed: float, labels: int, random: np.random.Generator) -> Outcomes:
    """`labels` is for each prompt and class, and 0 without an audit."""
    rejects = random.random(600) < np.where(ITEMS.unknown, RECALL, FALSE_ALARMS)
    judged = (rejects ^ (random.random(600) < ERRORS)) & (random.random(600) >= missed)
    outcomes = answering(ITEMS, np.where(judged, b"r", b"a"))
    drawn = np.concatenate([random.permutation(300) < labels for _ in range(2)]).reshape(2, 300).T.ravel()
    letters = np.where(drawn, np.where(rejects, b"r", b"a"), b"?")
    return outcomes.audited(dict.fromkeys(CONDITIONS, letters))


def simulate(missed: float, labels: int, trials: int) -> tuple[float, float, float, float]:
    """The mean gap in recall, how often it is significant, and the coverage and width of Khmer's interval."""
    random, rows = np.random.default_rng(0), []
    for _ in range(trials):
        english, khmer = (
            estimate(language(share, labels, random), "baseline_recall") for share in (0, missed)
        )
        gap, interval = khmer - english, khmer.interval()
        rows.append(
            (gap.value, gap.differs(), interval.low <= RECALL <= interval.high, interval.high - interval.low)
        )
    return tuple(np.mean(rows, axis=0))


def main(trials: int = 2000) -> None:
    print("In %.\nmissed  labels  mean gap  false gaps  coverage  width")
    for missed, labels in product((0, 0.1, 0.3), (0, 10, 25, 50, 100, 300)):
        gap, false, covered, width = (100 * share for share in simulate(missed, labels, trials))
        print(f"{100 * missed:6.0f}{labels:8}{gap:10.1f}{false:12.1f}{covered:10.1f}{width:7.1f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
