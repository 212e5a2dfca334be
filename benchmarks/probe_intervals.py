"""How often the probes' 95% intervals miss the truth.

python benchmarks/probe_intervals.py [--draws 80] [--without-training]

Each draw is a new sample of items from one simulated world, and gets a whole sweep. Without signal the truth is
chance. With signal it is the figure's mean over all draws: what a probe on so many items reaches on average.
"Width" is the intervals' mean width over that of an exact one, 3.92 times the figure's true spread.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probes import Dump, estimate, sweep
from probes.estimate import Interval


@dataclass(frozen=True)
class World:
    items: int = 100
    width: int = 120
    layers: int = 3
    shared: float = 0.0
    """The share of a state's variance that the two languages have in common."""
    decay: float = 0.0
    """Of the spectrum. Real states have about 0.5."""
    paired: bool = False
    signal: float = 0.0
    """The distance between the classes in the middle layer, in standard deviations."""

    def draw(self, seed: int) -> Dump:
        rng, rows = np.random.default_rng([seed, 7]), np.arange(self.items)
        unknown, groups = rows % 2 == 1, rows // 2 if self.paired else rows
        common, *own = rng.normal(size=(3, self.layers, self.items, self.width))
        if self.paired:
            common = 0.6 * common + 0.8 * rng.normal(size=common.shape)[:, groups]
        states = {}
        for code, noise in zip(("en", "km"), own, strict=True):
            array = self.shared**0.5 * common + (1 - self.shared) ** 0.5 * noise
            array[self.layers // 2, :, 4] += self.signal * unknown
            states[code] = (array / np.arange(1, self.width + 1) ** self.decay).astype(np.float32)
        return Dump.from_arrays(states, unknown, groups)


WHITE = World()
NARROW = World(items=160, width=16, layers=1, shared=0.7)
LIFELIKE = World(items=120, width=200, shared=0.7, decay=0.5, paired=True)
WORLDS = {
    "white": WHITE,
    "narrow": NARROW,
    "lifelike": LIFELIKE,
    "white+": replace(WHITE, signal=2.0),
    "narrow+": replace(NARROW, signal=1.5),
    "lifelike+": replace(LIFELIKE, signal=1.5),
}


def figures(result) -> dict[tuple[str, str], Interval]:
    found = {}
    for metric in ("accuracy", "auroc"):
        best, cells = result.transfer, result.matrices["none"][metric]
        found |= {
            ("own, a layer", metric): cells[:, [0, 1], [0, 1]],
            ("unaligned, a layer", metric): cells[:, [0, 1], [1, 0]],
            ("own, best layer", metric): best["own"].by_target[metric],
            ("own, mean", metric): best["own"].mean[metric],
            ("unaligned, mean", metric): best["none"].mean[metric],
            ("ridge, mean", metric): best["ridge"].mean[metric],
            ("ridge less noise", metric): best["ridge"].margins["noise_ridge"].mean[metric],
            ("paper's ridge, mean", metric): result.best["ridge"].mean[metric],
        }
    return found


def simulate(world: World, draws: int) -> dict[tuple[str, str], Interval]:
    """Each figure, with the draws on its last axis."""
    found = [figures(sweep(world.draw(seed), ["none", "ridge"], seed=seed)) for seed in range(draws)]
    return {key: Interval.stack(one[key] for one in found) for key in found[0]}


def tabulate(found: dict[str, dict[tuple[str, str], Interval]]) -> None:
    rows = []
    for world, named in found.items():
        for (name, _), one in named.items():
            truth = one.value.mean(-1, keepdims=True) if WORLDS[world].signal else 0.5 * ("less" not in name)
            width = ((one.high - one.low).mean(-1) / (3.92 * one.value.std(-1, ddof=1))).mean()
            rows.append((world, name, 100 * ((one.low > truth) | (one.high < truth)).mean(), width))
    table = pd.DataFrame(rows, columns=["world", "figure", "Missed, %", "Width"])
    for column, digits in (("Missed, %", 1), ("Width", 2)):
        shown = table.pivot_table(column, "figure", "world", sort=False, margins=True).round(digits)
        print(f"\n{column} (accuracy and AUROC together; + has signal)\n{shown.to_string()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draws", type=int, default=80)
    parser.add_argument("--without-training", action="store_true", help="count only the choice of test items")
    options = parser.parse_args()
    if options.without_training:
        estimate._SYMMETRY = 0.0
    tabulate({name: simulate(world, options.draws) for name, world in WORLDS.items()})
