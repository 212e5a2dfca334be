"""Time the sweep beside the paper's recipe and beside scikit-learn used well, on real states.

A small model's layers are joined side by side to reach a large model's width. If the dump has too few
languages or items, states of neighbouring layers stand in for the rest. The output says when.
"""

import argparse
import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from harness import Timing, measure, report
from sweep_baselines import METHODS, Sample, step_seconds

from probes import Dump, SweepResult, sweep

FOLDS = 5


@dataclass(frozen=True)
class Size:
    languages: int
    items: int
    width: int
    layers: int
    samples: int
    """How many of a baseline's identical steps are timed."""


SIZES = {
    "paper": Size(8, 600, 3584, layers=6, samples=4),
    "items": Size(8, 1198, 3584, layers=2, samples=2),
    "wide": Size(8, 600, 8192, layers=2, samples=2),
    "small": Size(4, 120, 576, layers=30, samples=15),
    "truefalse": Size(8, 6085, 3584, layers=1, samples=1),
}


def joined_dump(real: Dump, size: Size) -> Dump:
    items, depth = real.items(real.languages[0]), real.layers[1:]
    span = math.ceil(size.width / real.width)
    copies = math.ceil(size.items / len(items))
    turns = math.ceil(size.languages / len(real.languages))
    if copies > 1 or turns > 1:
        print(
            f"The dump has {len(real.languages)} languages of {len(items)} items. Other layers give the rest."
        )
    room = len(depth) - span - copies - turns + 3
    if room < 0 or not real.parallel:
        raise SystemExit("This size needs a parallel dump with more layers.")
    arrays = {}
    for number in range(size.languages):
        turn, position = divmod(number, len(real.languages))
        array = arrays[f"l{number}"] = np.empty((size.layers, size.items, size.width), dtype=np.float32)
        for layer in range(size.layers):
            # Evenly through the model, as the number of steps to converge depends on the depth.
            first = int((layer + 0.5) / size.layers * room) + turn
            blocks = [
                [real.states(real.languages[position], depth[first + copy + part]) for part in range(span)]
                for copy in range(copies)
            ]
            array[layer] = np.block(blocks)[: size.items, : size.width]
    unknown, groups = (np.resize(items[name].to_numpy(), size.items) for name in ("unknown", "group"))
    return Dump.from_arrays(arrays, unknown, groups)


def samples_of(dump: Dump, result: SweepResult, count: int) -> list[tuple[int, str, str, Sample]]:
    """Steps from all through the layers, languages and folds, each with its layer, source and target."""
    items, samples = result.items[dump.languages[0]], []
    for number in range(count):
        layer = dump.layers[int((number + 0.5) / count * len(dump.layers))]
        source, target = (dump.languages[(number + step) % len(dump.languages)] for step in (0, 1))
        scored = (items["fold"] == number % FOLDS).to_numpy()
        states = dump.states(source, layer), dump.states(target, layer)
        rows = np.flatnonzero(~scored), np.flatnonzero(scored)
        samples.append((layer, source, target, Sample(*states, items["unknown"].to_numpy(), *rows)))
    return samples


def check_agreement(result: SweepResult, samples: list[tuple[int, str, str, Sample]]) -> None:
    same = np.concatenate(
        [
            (result.scores(target, layer, source=source, method=method)[sample.test] > 0) == (scores > 0)
            for layer, source, target, sample in samples
            for method, scores in sample.converged_scores().items()
        ]
    )
    print(
        f"\n{same.mean():.2%} of {len(same)} predictions equal converged scikit-learn and lstsq in float64."
    )
    if same.mean() < 0.995:
        raise SystemExit("The outputs disagree.")


def time_baselines(size: Size, samples: list[Sample], *, recipe: bool) -> list[Timing]:
    """Only fits and decompositions are counted, so a baseline's true time is a little longer."""
    fits = size.layers * size.languages * FOLDS
    probe = measure("", partial(step_seconds, samples, Sample.probe))
    pinv = measure("", partial(step_seconds, samples, Sample.pinv))
    print(f"A baseline's probe takes {probe.output:.3f} s, and its pseudo-inverse {pinv.output:.3f} s.")
    sampled = f"(from {len(samples)} of {fits} folds)"
    seconds = fits * (probe.output + pinv.output)
    timings = [Timing(f"scikit-learn used well {sampled}", seconds, pinv.peak_bytes, None)]
    if recipe:
        lstsq = measure("", partial(step_seconds, samples[:2], Sample.lstsq))
        seconds = fits * (len(METHODS) * probe.output + (size.languages - 1) * lstsq.output)
        timings.append(Timing(f"the paper's recipe {sampled}", seconds, lstsq.peak_bytes, None))
    return timings


def run(real: Dump, size: Size) -> None:
    dump, large = joined_dump(real, size), size is SIZES["truefalse"]
    # Hashing the arrays is not a cost of a stored dump.
    assert dump.fingerprint
    repeats = 1 if large else 2
    ours = measure("three methods", partial(sweep, dump, METHODS, controls=False), repeats)
    others = []
    if not large:
        others.append(
            measure("our default: with ridge, controls and intervals", partial(sweep, dump), repeats)
        )
    samples = samples_of(dump, ours.output, size.samples)
    others += time_baselines(size, [sample for *_, sample in samples], recipe=not large)
    report(f"Sweep of {size.layers} layers, {ours.seconds / size.layers:.3f} s a layer", ours, *others)
    check_agreement(ours.output, samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, help="a parallel dump with every layer, such as atlas_statement")
    parser.add_argument("--suite")
    parser.add_argument("--size", choices=SIZES, nargs="+", default=["paper"])
    options = parser.parse_args()
    for name in options.size:
        print(f"\n{name}: {SIZES[name]}")
        run(Dump.open(options.dump, options.suite), SIZES[name])


if __name__ == "__main__":
    main()
