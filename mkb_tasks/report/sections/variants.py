"""Sweeps with other settings beside the main one: the paper's Tables 4, 5 and 6, and held-out topics."""

from collections.abc import Iterator
from dataclasses import replace

from mkb_tasks.render.blocks import Row, Section, Table, percent
from mkb_tasks.report.sections.probing import MARKED, accuracy_rows, best_cell, probe_cell
from mkb_tasks.report.words import CURVES
from mkb_tasks.stats.controls import PAPER, own_probe, transferred
from mkb_tasks.stats.figures import against_chance
from probes.estimate import average
from probes.result import SweepResult
from probes.settings import OWN


def other_sweeps(main: SweepResult, variants: list[SweepResult]) -> Section:
    rows: list[Row] = [
        {
            "Sweep": one.settings.variant or "main",
            **{CURVES[c]: best_cell(one, c, "accuracy") for c in one.curves},
        }
        for one in (main, *variants)
    ]
    how = f"Accuracy in percent at the layer that each fold chose; a sweep without controls chooses none. {MARKED}"
    tables = [Table.of("sweeps", "Every sweep", how, rows)]
    for variant in variants:
        settings = variant.settings
        if settings == replace(main.settings, pooling="mean"):
            tables.append(_pooling(main, variant))
        elif settings.test_on or settings.hold_out:
            tables += [_elsewhere(variant), *held_out_values(variant)]
        elif settings.align_on:
            tables += _aligned_elsewhere(main, variant)
    how = "Each sweep here changes something in the main one. The options of mkb probe add more."
    return Section("Other ways to probe", how, tables)


def _pooling(last: SweepResult, mean: SweepResult) -> Table:
    columns = {
        f"{title}: {metric}": (curve, metric.lower())
        for metric in ("accuracy", "AUROC")
        for curve, title in ((OWN, "In distribution"), ("none", "Transferred"))
        if curve in last.curves
    }
    rows: list[Row] = [
        {"Pooling": label, **{title: best_cell(sweep, *figure) for title, figure in columns.items()}}
        for label, sweep in (("Last token", last), ("Mean over the text", mean))
    ]
    how = f"In percent, each at the layers that its own folds chose. Transfer is unaligned. {MARKED}"
    return Table.of("table6_pooling", "Last token against mean pooling (Table 6)", how, rows)


def _elsewhere(sweep: SweepResult) -> Table:
    settings = sweep.settings
    name, title = (
        ("table4_tested_on", f"Trained here, tested on {_suite(settings.test_on)} (Table 4)")
        if settings.test_on
        else ("held_out", f"Tested on items of a kind that the probe never saw ({settings.hold_out})")
    )
    return Table.of(name, title, f"Accuracy in percent ({settings.variant}). {MARKED}", accuracy_rows(sweep))


def held_out_values(sweep: SweepResult) -> Iterator[Table]:
    tables = [items for items in sweep.items.values() if {"held_out", "score"} <= set(items)]
    rows = []
    for value in sorted({value for items in tables for value in items["held_out"]}):
        parts = [items[items["held_out"] == value] for items in tables]
        accuracy, auroc = (
            average(own_probe(part, metric) for part in parts) for metric in ("accuracy", "auroc")
        )
        rows.append([value, percent(accuracy), percent(against_chance(auroc), shaded=True)])
    if rows:
        how = "Each language's own probe, as a mean in percent. † marks an AUROC that does not beat chance."
        yield Table("held_out_values", "By held-out value", how, ["Held out", "Accuracy", "AUROC"], rows)


def _aligned_elsewhere(main: SweepResult, other: SweepResult) -> Iterator[Table]:
    """Both sweeps are cut to the languages that they share, so that only the aligner's corpus differs."""
    suite = _suite(other.settings.align_on)
    codes = [code for code in other.sources if code in main.sources]
    lines = {CURVES[method]: (main, method) for method in main.methods if method in ("none", *other.methods)}
    lines |= {
        f"{CURVES[method]} from {suite}": (other, method) for method in other.methods if method != "none"
    }
    rows: list[Row] = [
        {
            "Layer": layer,
            **{label: probe_cell(*transferred(*line, codes, layer)) for label, line in lines.items()},
        }
        for layer in other.layers
        if layer in main.layers and len(codes) > 1
    ]
    if rows:
        how = f"Accuracy between {', '.join(codes)}, by {PAPER}. Aligners from {suite} saw no scored item."
        yield Table.of("table5_aligned_on", f"Aligners fitted on {suite} (Table 5)", f"{how} {MARKED}", rows)


def _suite(name_and_fingerprint: str | None) -> str:
    return (name_and_fingerprint or "").rpartition(" ")[0]
