"""Scores and sweeps in the terminal, in the report's own tables where it has them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mkb_tasks.render.blocks import Table, points
from mkb_tasks.render.terminal import say, show_table
from mkb_tasks.render.text import one_line, show_blocks
from mkb_tasks.report.sections.probing import probes_and_controls
from mkb_tasks.report.sections.variants import held_out_values
from mkb_tasks.report.suite import suites_of
from mkb_tasks.report.summary import summary
from mkb_tasks.runs.run import Run
from mkb_tasks.stats.controls import PAPER
from probes.result import SweepResult
from probes.settings import OWN

MOST_ROWS = 21
_LEGEND = {
    OWN: "trained and scored in one language",
    "none": "scored in the other languages, as are the aligners after it",
    "shuffled": "trained on shuffled labels",
    "noise_projection": "projection onto random numbers, which a real source must beat",
    "noise_ridge": "likewise for ridge",
}


def show_summary(runs: Sequence[Run]) -> None:
    """The first screen of the report, from the probes that are saved."""
    for run in runs:
        say(one_line(run.name))
        show_blocks(
            _shortened(one) if isinstance(one, Table) else one for one in summary(suites_of([run], fit=False))
        )


def _shortened(table: Table) -> Table:
    """English and the mean stay, with the highest and the lowest of the other languages."""
    if len(table.rows) <= MOST_ROWS:
        return table
    (first, *rows, last), kept = table.rows, (MOST_ROWS - 3) // 2
    rows.sort(key=lambda row: -np.nan_to_num(getattr(row[1], "value", 0)))
    gap = [f"{len(rows) - 2 * kept} more", *["…"] * (len(last) - 1)]
    return replace(table, rows=[first, *rows[:kept], gap, *rows[-kept:], last])


def show_sweep(suite: str, result: SweepResult) -> None:
    variant = result.settings.variant
    sizes = sorted({len(items) for items in result.items.values()})
    counts = " to ".join(map(str, dict.fromkeys([sizes[0], sizes[-1]])))
    say(
        f"\nProbes on {suite}{f' ({variant})' if variant else ''}: {counts} items in {', '.join(result.targets)}"
    )
    _show_curves(result)
    if result.best:
        show_blocks([probes_and_controls(result), *held_out_values(result)])
    if set(result.curves) != {OWN}:
        _show_matrices(result)
    for notice in result.notices:
        say(f"\nNote: {notice}")


def _show_curves(result: SweepResult) -> None:
    columns = {}
    for name in (
        OWN,
        "shuffled",
        *(name for method in result.methods for name in (method, f"noise_{method}")),
    ):
        if name in result.curves:
            columns[name] = result.curves[name]["accuracy"].value
        elif name in result.controls:
            columns[name] = result.controls[name]["accuracy"].value.mean(axis=1)
    show_table(
        f"Accuracy by layer ({PAPER}), in %",
        ["layer", *columns],
        (
            [layer, *(points(values[row]) for values in columns.values())]
            for row, layer in enumerate(result.layers)
        ),
    )
    for name in filter(_LEGEND.__contains__, columns):
        say(f"  {name}: {_LEGEND[name]}")


def _show_matrices(result: SweepResult) -> None:
    """Unaligned, and then for the aligner that does best."""
    methods = [method for method in result.methods if method in result.curves]
    strongest = max(methods, key=lambda method: result.curves[method]["balanced_accuracy"].value.max())
    layer = result.peak_layer(strongest)
    position = result.layers.index(layer)
    for method in dict.fromkeys([methods[0], strongest]):
        rows = list(zip(result.sources, result.accuracy[method][position], strict=True))
        for name in ("majority", "ngram", "shuffled") if method == methods[0] else ():
            rows += (
                [(name, result.controls[name]["accuracy"].value[position])] if name in result.controls else []
            )
        if noise := result.controls.get(f"noise_{method}"):
            rows.append(("noise", noise["accuracy"].value[position]))
        show_table(
            f"Accuracy at layer {layer}, {'unaligned' if method == 'none' else f'after {method}'} ({PAPER}), in %",
            ["trained in \\ scored in", *result.targets],
            ([name, *map(points, values)] for name, values in rows),
        )
