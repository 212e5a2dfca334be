"""What the hidden states hold: each probe at a layer that was chosen without the rows that score it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mkb_tasks.render.blocks import Cell, Row, Section, Table, percent, points
from mkb_tasks.report.words import CURVES, METRIC_NAMES, row_codes, row_name
from mkb_tasks.stats import controls
from mkb_tasks.stats.controls import CONTROLS, PAPER, best_controls
from probes.estimate import Interval
from probes.result import SweepResult
from probes.settings import OWN

MARKED = "† marks a figure that does not beat its controls."


def best_layers(sweep: SweepResult) -> Section:
    tables = [probes_and_controls(sweep)]
    if OWN in sweep.best and len(sweep.targets) > 1:
        rows = (_own_row(sweep, code) for code in row_codes(sweep.targets))
        tables.append(
            Table.of("probes_by_language", "Each language's own probe", f"In percent. {MARKED}", rows)
        )
    if set(sweep.best) - {OWN}:
        how = f"Accuracy in percent, as a mean over the probes of all other languages. {MARKED}"
        tables.append(Table.of("transfer_by_language", "Other languages' probes", how, accuracy_rows(sweep)))
    if sweep.best_source:
        title = "The best source and layer for each language (section 5.3)"
        how = (
            "The source and layer are where the figure peaks on all items. The accuracy is what making that choice "
            f"is worth: each fold chooses again without its test rows. Aligners follow {PAPER}. {MARKED}"
        )
        tables.append(Table.of("section5_3_best_source", title, how, _best_sources(sweep)))
    how = (
        "A linear probe reads the hidden state at an item's last token. Each fold picks a layer on its training "
        "rows and is scored on the rest, so these are the figures to quote."
    )
    return Section("What it knows", how, tables)


def probe_cell(found: Interval, beside: Mapping[str, Interval]) -> Cell:
    """Marked or shaded against the controls `beside` it, with the noise control in small print."""
    cell = percent(controls.against_controls(found, beside), shaded=True)
    lines = [f"noise {points(float(one.value))}" for name, one in beside.items() if name.startswith("noise")]
    return replace(cell, note="\n".join(filter(None, [cell.note, *lines])))


def best_cell(sweep: SweepResult, curve: str, metric: str, target: str | None = None) -> Cell:
    return percent(controls.best_figure(sweep, curve, metric, target), shaded=True)


def probes_and_controls(sweep: SweepResult) -> Table:
    rows: list[Row] = []
    for curve in sweep.best:
        layers = controls.headline(sweep, curve).fold_layers
        span = " to ".join(map(str, sorted({min(layers), max(layers)})))
        rows.append({"Probe": _title(sweep, curve), "Layer": span, **_best_cells(sweep, curve)})
        for name in controls.controls_of(sweep, curve):
            if curve == OWN or name.startswith("noise"):
                cells = {t: percent(best_controls(sweep, curve, m)[name]) for m, t in METRIC_NAMES.items()}
                rows.append({"Probe": f"↳ control: {CONTROLS[name]}", "Layer": "", **cells})
    how = (
        "Means over languages, in percent, with 95% intervals. Projection and ridge are fitted on items that the probe "
        f"never saw, unless marked as {PAPER}, in which they can carry its training labels across by themselves. "
        f"Each is held to the same aligner with noise for a source language. {MARKED}"
    )
    return Table.of("probes", "Probes and controls", how, rows)


def accuracy_rows(sweep: SweepResult) -> Iterator[Row]:
    """Each language under each curve, beside the noise control of an aligner that has one."""
    for code in row_codes(sweep.targets):
        row: dict[str, Cell | str] = {"Tested on": row_name(code)}
        for curve in sweep.best:
            noise = best_controls(sweep, curve, "accuracy", code).get(f"noise_{curve}")
            row[_title(sweep, curve) + ": from languages" * bool(noise)] = best_cell(
                sweep, curve, "accuracy", code
            )
            row |= {f"{CURVES[curve]}: from noise": percent(noise)} if noise else {}
        yield row


def _title(sweep: SweepResult, curve: str) -> str:
    return CURVES[curve] + f" ({PAPER})" * controls.follows_paper(sweep, curve)


def _best_cells(sweep: SweepResult, curve: str, target: str | None = None) -> dict[str, Cell]:
    return {title: best_cell(sweep, curve, metric, target) for metric, title in METRIC_NAMES.items()}


def _own_row(sweep: SweepResult, code: str | None) -> Row:
    beside = {
        f"Controls: {CONTROLS[name]} ({metric})": percent(
            best_controls(sweep, OWN, metric.lower(), code)[name]
        )
        for name, metric in (("majority", "accuracy"), ("shuffled", "AUROC"), ("ngram", "AUROC"))
        if name in sweep.controls
    }
    return {"Language": row_name(code), **_best_cells(sweep, OWN, code), **beside}


def _best_sources(sweep: SweepResult) -> Iterator[Row]:
    for n, code in enumerate(sweep.targets):
        row: dict[str, Cell | str] = {"Tested on": row_name(code)}
        for method, best in sweep.best_source.items():
            source, layer = best.sources[n], best.layers[n]
            names = controls.controls_of(sweep, OWN if source == code else method)
            beside = {name: controls.control_at(sweep, name, "accuracy", [layer])[n] for name in names}
            row[f"{CURVES[method]}: source"] = f"{source}, layer {layer}"
            row[f"{CURVES[method]}: accuracy"] = probe_cell(best.by_target["accuracy"][n], beside)
        yield row
