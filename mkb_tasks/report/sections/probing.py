"""What the hidden states hold: each probe at a layer that was chosen without the rows that score it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Cell, Section, Table, percent, points
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.words import ALL_LANGUAGES, CURVES, METRIC_NAMES, capitalised
from mkb_tasks.stats import controls
from mkb_tasks.stats.controls import CONTROLS, PAPER
from probes.estimate import Interval
from probes.result import SweepResult
from probes.settings import OWN

MARKED = "† marks a figure that does not beat its controls."


def best_layers(results: SuiteResults) -> Section:
    how = (
        "A linear probe reads the hidden state at an item's last token. Each fold picks a layer on its training "
        "rows and is scored on the rest, so these are the figures to quote."
    )
    sweep = results.sweep
    blocks: list[Block] = []
    if sweep and sweep.best:
        blocks += [probes_and_controls(sweep), *_own_by_language(sweep)]
        blocks += [*_transfer_by_language(sweep), *_best_sources(sweep)]
    return Section("What it knows", how, blocks)


def probe_cell(found: Interval, beside: Mapping[str, Interval] | None = None) -> Cell:
    """A figure that is marked or shaded against the controls `beside` it; without them, a control itself."""
    if beside is None:
        return percent(found)
    return _with_noise(percent(controls.against_controls(found, beside), shaded=True), beside)


def best_cell(sweep: SweepResult, curve: str, metric: str, target: int | None = None) -> Cell:
    return percent(controls.best_figure(sweep, curve, metric, target), shaded=True)


def best_accuracy(
    sweep: SweepResult, curve: str, target: int | None = None, *, interval: bool = True
) -> Cell:
    """`best_cell` for a table that has no column for the noise control."""
    cell = best_cell(sweep, curve, "accuracy", target)
    beside = controls.best_controls(sweep, curve, "accuracy", target) if curve in sweep.best else {}
    return _with_noise(cell if interval else replace(cell, note=""), beside)


def _with_noise(cell: Cell, beside: Mapping[str, Interval]) -> Cell:
    lines = [f"noise {points(float(one.value))}" for name, one in beside.items() if name.startswith("noise")]
    return replace(cell, note="\n".join(filter(None, [cell.note, *lines])))


def curve_title(sweep: SweepResult, curve: str) -> str:
    return CURVES[curve] + f" ({PAPER})" * controls.follows_paper(sweep, curve)


def layer_span(layers: list[int]) -> str:
    return str(layers[0]) if len(set(layers)) == 1 else f"{min(layers)} to {max(layers)}"


def targets(sweep: SweepResult) -> dict[str, int | None]:
    """Rows for a table: each language with its position, then their mean if there are several."""
    rows: dict[str, int | None] = {language_name(code): n for n, code in enumerate(sweep.targets)}
    return rows | {ALL_LANGUAGES: None} if len(rows) > 1 else rows


def probes_and_controls(sweep: SweepResult) -> Table:
    rows: list[list[Cell | str]] = []
    for curve in sweep.best:
        figures = [best_cell(sweep, curve, metric) for metric in METRIC_NAMES]
        rows.append(
            [curve_title(sweep, curve), layer_span(controls.headline(sweep, curve).fold_layers), *figures]
        )
        for name in controls.controls_of(sweep, curve):
            if curve == OWN or name.startswith("noise"):
                figures = [
                    probe_cell(controls.best_controls(sweep, curve, metric)[name]) for metric in METRIC_NAMES
                ]
                rows.append([f"↳ control: {CONTROLS[name]}", "", *figures])
    how = (
        "Means over languages, in percent, with 95% intervals. Projection and ridge are fitted on items that the probe "
        f"never saw, unless marked as {PAPER}, in which they can carry its training labels across by themselves. "
        f"Each is held to the same aligner with noise for a source language. {MARKED}"
    )
    return Table(
        "probes",
        "Probes and controls",
        how,
        ["Probe", "Layer", *map(capitalised, METRIC_NAMES.values())],
        rows,
    )


def _own_by_language(sweep: SweepResult) -> Iterator[Table]:
    if OWN not in sweep.best or len(sweep.targets) < 2:
        return
    shown = {"majority": "accuracy", "shuffled": "auroc", "ngram": "auroc"}
    shown = {name: metric for name, metric in shown.items() if name in sweep.controls}
    yield Table(
        "probes_by_language",
        "Each language's own probe",
        f"In percent. {MARKED}",
        [
            "Language",
            *map(capitalised, METRIC_NAMES.values()),
            *(f"Controls: {CONTROLS[name]} ({METRIC_NAMES[metric]})" for name, metric in shown.items()),
        ],
        [
            [
                language,
                *(best_cell(sweep, OWN, metric, n) for metric in METRIC_NAMES),
                *(probe_cell(controls.best_controls(sweep, OWN, m, n)[name]) for name, m in shown.items()),
            ]
            for language, n in targets(sweep).items()
        ],
    )


def _transfer_by_language(sweep: SweepResult) -> Iterator[Table]:
    columns: dict[str, list[Cell]] = {}
    positions = targets(sweep).values()
    for method in sweep.best:
        noise = f"noise_{method}"
        title = curve_title(sweep, method) + ": from languages" * (noise in sweep.controls)
        columns[title] = [best_cell(sweep, method, "accuracy", n) for n in positions]
        if noise in sweep.controls:
            figures = (controls.best_controls(sweep, method, "accuracy", n)[noise] for n in positions)
            columns[f"{CURVES[method]}: from noise"] = list(map(percent, figures))
    if set(sweep.best) - {OWN}:
        rows = list(zip(targets(sweep), *columns.values(), strict=True))
        how = f"Accuracy in percent, as a mean over the probes of all other languages. {MARKED}"
        yield Table("transfer_by_language", "Other languages' probes", how, ["Tested on", *columns], rows)


def _best_sources(sweep: SweepResult) -> Iterator[Table]:
    rows: list[list[Cell | str]] = [[language_name(code)] for code in sweep.targets]
    for method, best in sweep.best_source.items():
        for n, (row, source, layer) in enumerate(zip(rows, best.sources, best.layers, strict=True)):
            names = controls.controls_of(sweep, OWN if source == sweep.targets[n] else method)
            beside = {name: controls.control_at(sweep, name, "accuracy", [layer])[n] for name in names}
            row += [f"{source}, layer {layer}", probe_cell(best.by_target["accuracy"][n], beside)]
    if sweep.best_source:
        yield Table(
            "section5_3_best_source",
            "The best source and layer for each language (section 5.3)",
            "The source and layer are where the figure peaks on all items. The accuracy is what making that choice "
            f"is worth: each fold chooses again without its test rows. Aligners follow {PAPER}. {MARKED}",
            [
                "Tested on",
                *(f"{CURVES[m]}: {part}" for m in sweep.best_source for part in ("source", "accuracy")),
            ],
            rows,
        )
