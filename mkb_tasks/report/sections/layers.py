"""Probes layer by layer: the paper's Figures 2, 3 and 5, under one slider."""

from collections.abc import Iterator
from dataclasses import replace

from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Chart, Matrices, Panel, Section, Series, Slider
from mkb_tasks.report.words import CURVES, METRIC_NAMES
from mkb_tasks.stats.controls import CONTROLS, PAPER, averaged, weak_cells
from probes.estimate import Interval
from probes.result import SweepResult
from probes.settings import OWN, PAIRED_METHODS

COLOURS = {curve: position for position, curve in enumerate(CURVES)}
LOW_RESOURCE = ("km", "lo", "th", "hi")
"""In the order in which they are taken as the source of Figure 5."""


def layer_by_layer(sweep: SweepResult, layer: int | None, source: str | None) -> Section:
    best = sweep.peak_layer(next(iter(sweep.curves)))
    layer = layer if layer in sweep.layers else best
    blocks: list[Block] = [Slider(sweep.layers, layer, best), _curves(sweep, layer)]
    if len(sweep.sources) > 1:
        blocks += [_matrices(sweep, layer, metric) for metric in ("accuracy", "auroc")]
        blocks += _weak_to_strong(sweep, shown_source(sweep, source), layer)
    how = (
        f"The slider picks a layer; 0 is the embedding. Aligners here follow {PAPER}: they are fitted on the "
        "probe's own items. That flatters a curve, as does its peak, so quote the tables above."
    )
    return Section("Layer by layer", how, blocks)


def shown_source(sweep: SweepResult, asked: str | None) -> str:
    """Fixed in advance: the language that happens to score worst would show weak-to-strong by chance."""
    return next(code for code in (asked, *LOW_RESOURCE, sweep.sources[-1]) if code in sweep.sources)


def aligners(sweep: SweepResult) -> list[str]:
    """The strongest kind that the sweep has."""
    return [method for method in sweep.methods if method in PAIRED_METHODS] or sweep.methods[-1:]


def curves_and_controls(sweep: SweepResult, metric: str, title: str) -> Panel:
    """Means over targets. A noise control has the colour of its aligner."""
    series = []
    for name, figures in sweep.curves.items():
        one = figures[metric]
        band = 100 * one.low, 100 * one.high
        series.append(Series(CURVES[name], sweep.layers, 100 * one.value, band, colour=COLOURS[name]))
    for name in filter(sweep.controls.__contains__, CONTROLS):
        mean = 100 * averaged(sweep.controls[name][metric], axis=1).value
        colour = COLOURS.get(OWN if name == "ngram" else name.removeprefix("noise_"))
        line = Series(f"Control: {CONTROLS[name]}", sweep.layers, mean, style="dotted", colour=colour)
        series.append(replace(line, style="dashed") if name == "majority" else line)
    return Panel(title, series, "layer", "mean over languages, %")


def onto_source(sweep: SweepResult, method: str, source: str, title: str) -> Panel:
    """Every other language under one source's probe."""
    figure = sweep.matrices[method]["accuracy"][:, sweep.sources.index(source)]
    values = 100 * figure.value[:, sweep.targets.index(source)]
    own = Series("The source itself", sweep.layers, values, style="dashed", colour=None)
    return Panel(title, [*_by_language(sweep, figure, source), own], "layer", "accuracy, %")


def onto_noise(sweep: SweepResult, method: str, title: str, without: str = "") -> list[Panel]:
    """The same under the probe of a source of random numbers, for an aligner that has this control."""
    if (figures := sweep.controls.get(f"noise_{method}")) is None:
        return []
    return [Panel(title, _by_language(sweep, figures["accuracy"], without), "layer", "accuracy, %")]


def _by_language(sweep: SweepResult, figure: Interval, without: str) -> list[Series]:
    return [
        Series(language_name(code), sweep.layers, 100 * figure.value[:, n], colour=n)
        for n, code in enumerate(sweep.targets)
        if code != without
    ]


def _weak_to_strong(sweep: SweepResult, source: str, layer: int) -> Iterator[Chart]:
    for position, method in enumerate(aligners(sweep)):
        name, aligner = language_name(source), CURVES[method].lower()
        panels = [onto_source(sweep, method, source, f"{CURVES[method]} onto {name}")]
        how = "A line above the dashed one is the paper's weak-to-strong pattern."
        if noise := onto_noise(sweep, method, f"Control: {aligner} onto pure noise", source):
            how += f" It owes something to {name} only where it lies higher than the same line on the right."
        title = f"The {name} probe on every language, by {aligner} (Figure 5)"
        yield Chart(f"figure5_{method}_onto_{source}", title, how, panels + noise, layer, folded=position > 0)


def _curves(sweep: SweepResult, layer: int) -> Chart:
    panels = [curves_and_controls(sweep, metric, METRIC_NAMES[metric]) for metric in ("accuracy", "auroc")]
    how = (
        "Bands are 95% intervals. A solid line shows something only where it clears the grey controls and the "
        "dotted control of its own colour."
    )
    if "mean_shift" in sweep.curves:
        how += " Mean shift never changes AUROC, so there it covers the unaligned line."
    title = "In the same language and transferred" if len(sweep.curves) > 1 else "By layer"
    return Chart("figure2_layer_curves", f"{title} (Figure 2)", how, panels, layer)


def _matrices(sweep: SweepResult, layer: int, metric: str) -> Matrices:
    main = metric == "accuracy"
    return Matrices(
        f"figure3_transfer_{metric}",
        "Transfer matrices (Figure 3)" if main else f"The same matrices as {METRIC_NAMES[metric]}",
        f"{METRIC_NAMES[metric]} in percent at the slider's layer. A probe is trained on the "
        "row's language and tested on the column's. A stronger colour is better; "
        "† marks a cell that does not beat its controls.",
        sweep.layers,
        layer,
        sweep.sources,
        {CURVES[method]: sweep.matrices[method][metric].value for method in sweep.methods},
        {CURVES[method]: weak_cells(sweep, method, metric) for method in sweep.methods},
        folded=not main,
    )
