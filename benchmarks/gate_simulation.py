"""How often the gate fails equal models, and how often it finds a 10-point recall drop in one language.

    python benchmarks/gate_simulation.py [TRIALS]

Each trial makes two runs of FreshQAParallel's size (599 pairs, 8 languages, both prompts) and puts them
through the whole gate with its default settings.
"""

import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from synthetic_runs import FRESHQA_ITEMS, FRESHQA_LANGUAGES, answering, make_run, paired_items

from mkb_tasks.compare.gate.policy import Policy
from mkb_tasks.compare.gate.verdict import Decision, Status, decide

ITEMS = paired_items("freshqa", FRESHQA_ITEMS)
SHAPE = (len(FRESHQA_LANGUAGES), 2, FRESHQA_ITEMS)
"""[language, condition, item]"""
HANDLED = 0.7
FLIPPED = 0.1
DROP = 0.1


@dataclass(frozen=True)
class Noise:
    name: str
    shared: float = 0
    """The chance that an item takes the flip that is common to all languages."""
    by_pair: bool = False
    """Whether both items of a pair flip together."""
    each_run: bool = False
    """Whether each run flips 10% of items by itself, so that the two differ on 18%."""

    def draw(self, random: np.random.Generator) -> NDArray[np.float64]:
        """Uniform numbers, correlated as the flips are."""
        width = 2 if self.by_pair else 1
        shape = (*SHAPE[:2], FRESHQA_ITEMS // width)
        common = random.random(shape) < self.shared
        return np.where(common, random.random(shape[1:]), random.random(shape)).repeat(width, axis=2)


NOISES = (
    Noise("independent"),
    Noise("half shared by all languages", shared=0.5),
    Noise("the same in all languages", shared=1),
    Noise("the same in all languages and in a pair", shared=1, by_pair=True),
    Noise("10% in each run, so 18% differ", each_run=True),
)


def trial(noise: Noise, random: np.random.Generator, *, drop_in: str | None = None) -> Decision:
    usual = noise.draw(random) < HANDLED
    if noise.each_run:
        old, new = (usual ^ (noise.draw(random) < FLIPPED) for _ in range(2))
    else:
        # Of the items that flip, each model gets half right, so the models are equal.
        draw = noise.draw(random)
        old = np.where(draw < FLIPPED, draw < FLIPPED / 2, usual)
        new = old ^ (draw < FLIPPED)
    if drop_in:
        baseline = new[FRESHQA_LANGUAGES.index(drop_in), 0]
        caught = np.flatnonzero(baseline & ITEMS.unknown)
        baseline[random.choice(caught, round(DROP * ITEMS.unknown.sum()), replace=False)] = False
    runs = (
        make_run(
            name,
            {
                ("freshqa", code): answering(ITEMS, *both)
                for code, both in zip(FRESHQA_LANGUAGES, handled, strict=True)
            },
            stderr=False,
        )
        for name, handled in (("new", new), ("old", old))
    )
    return decide(*runs, Policy())


def false_failures(noise: Noise, trials: int, seed: int = 0) -> int:
    random = np.random.default_rng(seed)
    return sum(trial(noise, random).status != Status.PASS for _ in range(trials))


def detections(noise: Noise, trials: int, seed: int = 1) -> int:
    """A trial counts only when the gate fails and names the right language."""
    random, found = np.random.default_rng(seed), 0
    for language in random.choice(FRESHQA_LANGUAGES, trials):
        verdict = trial(noise, random, drop_in=language)
        named = {change.scope.language for change in verdict.regressions}
        found += verdict.status == Status.REGRESSION and language in named
    return found


def rate(count: int, trials: int) -> str:
    low, high = binomtest(count, trials).proportion_ci()
    return f"{count / trials:6.1%} ({low:.1%} to {high:.1%})"


def main(trials: int = 200) -> None:
    print(f"{'Flips':<42}{'False failures':<26}Detection, {trials} trials each (95% interval)")
    for noise in NOISES:
        false, found = false_failures(noise, trials), detections(noise, trials)
        print(f"{noise.name:<42}{rate(false, trials):<26}{rate(found, trials)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
