"""Sweeps with other settings beside the main one: the paper's Tables 4, 5 and 6, and held-out topics."""

from collections.abc import Iterator
from dataclasses import replace

from mkb_tasks.render.blocks import Block, Cell, Chart, Panel, Section, Table, percent
from mkb_tasks.report.sections.layers import curve
from mkb_tasks.report.sections.probing import MARKED, best_accuracy, best_cell, probe_cell, targets
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.words import CURVES
from mkb_tasks.stats import controls
from mkb_tasks.stats.controls import own_probe
from mkb_tasks.stats.figures import against_chance
from probes.estimate import average
from probes.result import SweepResult
from probes.settings import OWN


def other_sweeps(results: SuiteResults) -> Section:
    title = "Other ways to probe"
    how = "Each sweep here changes something in the main one. The options of mkb probe add more."
    main, variants = results.sweep, results.variants
    if main is None or not variants:
        return Section(title, how)
    blocks: list[Block] = [_overview(main, variants)]
    for variant in variants:
        settings = variant.settings
        if settings == replace(main.settings, pooling="mean"):
            blocks.append(_pooling(main, variant))
        elif settings.test_on or settings.hold_out:
            blocks += [_elsewhere(variant), *held_out_values(variant)]
        elif settings.align_on:
            blocks += _aligned_elsewhere(main, variant)
    return Section(title, how, blocks)


def _overview(main: SweepResult, variants: list[SweepResult]) -> Table:
    sweeps = [main, *variants]
    curves = [name for name in CURVES if any(name in sweep.curves for sweep in sweeps)]
    rows: list[list[Cell | str]] = [
        [sweep.settings.variant or "main", *(best_accuracy(sweep, name) for name in curves)]
        for sweep in sweeps
    ]
    how = f"Accuracy in percent at the layer that each fold chose; a sweep without controls chooses none. {MARKED}"
    return Table("sweeps", "Every sweep", how, ["Sweep", *(CURVES[name] for name in curves)], rows)


def _pooling(last: SweepResult, mean: SweepResult) -> Table:
    curves = {
        name: title
        for name, title in ((OWN, "In distribution"), ("none", "Transferred"))
        if name in last.curves
    }
    rows: list[list[Cell | str]] = [
        [label, *(best_cell(sweep, name, metric) for metric in ("accuracy", "auroc") for name in curves)]
        for label, sweep in (("Last token", last), ("Mean over the text", mean))
    ]
    columns = [f"{title}: {metric}" for metric in ("accuracy", "AUROC") for title in curves.values()]
    how = f"In percent, each at the layers that its own folds chose. Transfer is unaligned. {MARKED}"
    return Table(
        "table6_pooling", "Last token against mean pooling (Table 6)", how, ["Pooling", *columns], rows
    )


def _elsewhere(sweep: SweepResult) -> Table:
    settings = sweep.settings
    name, title = (
        ("table4_tested_on", f"Trained here, tested on {_suite(settings.test_on)} (Table 4)")
        if settings.test_on
        else ("held_out", f"Tested on items of a kind that the probe never saw ({settings.hold_out})")
    )
    rows: list[list[Cell | str]] = [
        [language, *(best_accuracy(sweep, curve, n) for curve in sweep.curves)]
        for language, n in targets(sweep).items()
    ]
    how = f"Accuracy in percent ({settings.variant}). {MARKED}"
    return Table(name, title, how, ["Tested on", *(CURVES[curve] for curve in sweep.curves)], rows)


def held_out_values(sweep: SweepResult) -> Iterator[Table]:
    tables = [items for items in sweep.items.values() if {"held_out", "score"} <= set(items)]
    rows: list[list[Cell | str]] = []
    for value in sorted({value for items in tables for value in items["held_out"]}):
        parts = [items[items["held_out"] == value] for items in tables]
        accuracy, auroc = (
            average(own_probe(part, metric) for part in parts) for metric in ("accuracy", "auroc")
        )
        rows.append([value, percent(accuracy), percent(against_chance(auroc), shaded=True)])
    if rows:
        how = "Each language's own probe, as a mean in percent. † marks an AUROC that does not beat chance."
        yield Table("held_out_values", "By held-out value", how, ["Held out", "Accuracy", "AUROC"], rows)


def _aligned_elsewhere(main: SweepResult, other: SweepResult) -> Iterator[Block]:
    """Both sweeps are cut to the languages that they share, so that only the aligner's corpus differs."""
    suite = _suite(other.settings.align_on)
    codes = [code for code in other.sources if code in main.sources]
    layers = [layer for layer in other.layers if layer in main.layers]
    if len(codes) < 2 or not layers:
        return
    lines = [(CURVES[method], main, method) for method in main.methods if method in ("none", *other.methods)]
    lines += [
        (f"{CURVES[method]} from {suite}", other, method) for method in other.methods if method != "none"
    ]
    figures = {label: controls.transferred(sweep, method, codes, layers) for label, sweep, method in lines}
    shared = replace(main, layers=layers)
    series = [curve(label, shared, figure, n) for n, (label, (figure, _)) in enumerate(figures.items())]
    for n, (label, (_, beside)) in enumerate(figures.items()):
        noise = (control for name, control in beside.items() if name.startswith("noise"))
        series += [curve(f"{label}: noise control", shared, control, n, "dotted") for control in noise]
    how = (
        f"Accuracy between {', '.join(codes)}, by {controls.PAPER}. Aligners from {suite} saw no scored item."
    )
    title = f"Aligners fitted on {suite} (Table 5)"
    yield Chart("table5_aligned_on_curves", title, how, [Panel("", series, "layer", "accuracy, %")])
    rows: list[list[Cell | float]] = [
        [
            layer,
            *(probe_cell(one[n], {k: c[n] for k, c in beside.items()}) for one, beside in figures.values()),
        ]
        for n, layer in enumerate(layers)
    ]
    yield Table(
        "table5_aligned_on", f"{title}, layer by layer", MARKED, ["Layer", *figures], rows, folded=True
    )


def _suite(name_and_fingerprint: str | None) -> str:
    return (name_and_fingerprint or "").rpartition(" ")[0]
