"""Probes layer by layer: the paper's Figures 2, 3 and 5, under one slider."""

from collections.abc import Iterator
from typing import Literal

from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Chart, Matrices, Panel, Section, Series, Slider
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.words import CURVES, METRIC_NAMES, capitalised
from mkb_tasks.stats import controls
from mkb_tasks.stats.controls import CONTROLS
from probes.estimate import Interval
from probes.result import SweepResult
from probes.settings import OWN, PAIRED_METHODS

COLOURS = {curve: position for position, curve in enumerate(CURVES)}
LOW_RESOURCE = ("km", "lo", "th", "hi")
"""In the order in which they are taken as the source of Figure 5."""


def layer_by_layer(results: SuiteResults) -> Section:
    title = "Layer by layer"
    how = (
        f"The slider picks a layer; 0 is the embedding. Aligners here follow {controls.PAPER}: they are fitted on the "
        "probe's own items. That flatters a curve, as does its peak, so quote the tables above."
    )
    sweep = results.sweep
    if sweep is None:
        return Section(title, how)
    layer = shown_layer(sweep, results.layer)
    blocks: list[Block] = [Slider(sweep.layers, layer, shown_layer(sweep, None)), _curves(sweep, layer)]
    if len(sweep.sources) > 1:
        blocks += [_matrices(sweep, layer, metric) for metric in ("accuracy", "auroc")]
        source = shown_source(sweep, results.source)
        blocks += [_weak_to_strong(sweep, method, source, layer) for method in aligners(sweep)]
    return Section(title, how, blocks)


def shown_layer(sweep: SweepResult, asked: int | None) -> int:
    return asked if asked in sweep.layers else sweep.peak_layer(next(iter(sweep.curves)))


def shown_source(sweep: SweepResult, asked: str | None) -> str:
    """Fixed in advance: the language that happens to score worst would show weak-to-strong by chance."""
    return next(code for code in (asked, *LOW_RESOURCE, sweep.sources[-1]) if code in sweep.sources)


def aligners(sweep: SweepResult) -> list[str]:
    """The strongest kind that the sweep has."""
    return [method for method in sweep.methods if method in PAIRED_METHODS] or sweep.methods[-1:]


def curve(
    label: str,
    sweep: SweepResult,
    figure: Interval,
    colour: int | None,
    style: Literal["line", "dashed", "dotted"] = "line",
    *,
    band: bool = False,
) -> Series:
    """A [layer] figure in percent."""
    ends = (100 * figure.low, 100 * figure.high) if band else None
    return Series(label, sweep.layers, 100 * figure.value, ends, style, colour)


def control_curves(sweep: SweepResult, names: list[str], metric: str) -> Iterator[Series]:
    """Means over targets. A noise control has the colour of its aligner."""
    colours = {"ngram": COLOURS[OWN], **{f"noise_{method}": COLOURS[method] for method in PAIRED_METHODS}}
    for name in (name for name in names if name in sweep.controls):
        mean = controls.averaged(sweep.controls[name][metric], axis=1)
        style: Literal["dashed", "dotted"] = "dashed" if name == "majority" else "dotted"
        yield curve(f"Control: {CONTROLS[name]}", sweep, mean, colours.get(name), style)


def onto_source(sweep: SweepResult, method: str, source: str, title: str) -> Panel:
    """Every other language under one source's probe."""
    figure = sweep.matrices[method]["accuracy"][:, sweep.sources.index(source)]
    own = curve("The source itself", sweep, figure[:, sweep.targets.index(source)], None, "dashed")
    return Panel(title, [*_by_language(sweep, figure, source), own], "layer", "accuracy, %")


def onto_noise(sweep: SweepResult, method: str, title: str, without: str = "") -> list[Panel]:
    """The same under the probe of a source of random numbers, for an aligner that has this control."""
    if (figures := sweep.controls.get(f"noise_{method}")) is None:
        return []
    return [Panel(title, _by_language(sweep, figures["accuracy"], without), "layer", "accuracy, %")]


def _by_language(sweep: SweepResult, figure: Interval, without: str) -> list[Series]:
    return [
        curve(language_name(c), sweep, figure[:, n], n) for n, c in enumerate(sweep.targets) if c != without
    ]


def _weak_to_strong(sweep: SweepResult, method: str, source: str, layer: int) -> Chart:
    name, aligner = language_name(source), CURVES[method].lower()
    panels = [onto_source(sweep, method, source, f"{CURVES[method]} onto {name}")]
    how = "A line above the dashed one is the paper's weak-to-strong pattern."
    if noise := onto_noise(sweep, method, f"Control: {aligner} onto pure noise", source):
        panels += noise
        how += f" It owes something to {name} only where it lies higher than the same line on the right."
    title = f"The {name} probe on every language, by {aligner} (Figure 5)"
    return Chart(
        f"figure5_{method}_onto_{source}", title, how, panels, layer, folded=method != aligners(sweep)[0]
    )


def _curves(sweep: SweepResult, layer: int) -> Chart:
    panels = [
        Panel(
            capitalised(METRIC_NAMES[metric]),
            [
                *(
                    curve(CURVES[n], sweep, one[metric], COLOURS[n], band=True)
                    for n, one in sweep.curves.items()
                ),
                *control_curves(sweep, list(CONTROLS), metric),
            ],
            "layer",
            "mean over languages, %",
        )
        for metric in ("accuracy", "auroc")
    ]
    how = (
        "Bands are 95% intervals. A solid line shows something only where it clears the grey controls and the "
        "dotted control of its own colour."
    ) + " Mean shift never changes AUROC, so there it covers the unaligned line." * (
        "mean_shift" in sweep.curves
    )
    title = (
        "In the same language and transferred (Figure 2)" if len(sweep.curves) > 1 else "By layer (Figure 2)"
    )
    return Chart("figure2_layer_curves", title, how, panels, layer)


def _matrices(sweep: SweepResult, layer: int, metric: str) -> Matrices:
    main = metric == "accuracy"
    return Matrices(
        f"figure3_transfer_{metric}",
        "Transfer matrices (Figure 3)" if main else f"The same matrices as {METRIC_NAMES[metric]}",
        f"{capitalised(METRIC_NAMES[metric])} in percent at the slider's layer. A probe is trained on the "
        "row's language and tested on the column's. A stronger colour is better; "
        "† marks a cell that does not beat its controls.",
        sweep.layers,
        layer,
        sweep.sources,
        {CURVES[method]: sweep.matrices[method][metric].value for method in sweep.methods},
        {CURVES[method]: controls.weak_cells(sweep, method, metric) for method in sweep.methods},
        folded=not main,
    )
