"""Before and after: in what the model says, and in the paper's Figures 6 and 8 to 14 and its Table 4."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mkb_tasks.compare.lineup import Change
from mkb_tasks.render.blocks import Block, Cell, Chart, Panel, Section, Series, Table, percent, series_of
from mkb_tasks.report.sections.layers import (
    COLOURS,
    aligners,
    curves_and_controls,
    onto_noise,
    onto_source,
    shown_source,
)
from mkb_tasks.report.sections.probing import best_cell
from mkb_tasks.report.words import CURVES, METRIC_NAMES, row_codes, row_name
from mkb_tasks.stats.controls import PAPER, headline
from mkb_tasks.stats.figures import Figure
from mkb_tasks.stats.metrics import split_name
from probes.estimate import Estimate, Groups, average, classifier_metric
from probes.result import SweepResult
from probes.settings import CROSSED, OWN

TITLES = {"baseline": "Baseline score", "hinted": "Hinted score", None: "Choice AUROC"}
COLUMNS = {
    "score": "Score",
    "recall": "Recall",
    "false_alarm": "False alarms",
    "unusable": "Unusable",
} | METRIC_NAMES


def score_changes(found: Sequence[Change]) -> Section:
    """The intervals are those of `mkb gate`."""
    tables: dict[str, dict[str | None, dict[str, Cell | str]]] = defaultdict(dict)
    for change in sorted(found, key=lambda one: (one.scope.style == "choice", one.scope.language is None)):
        (condition, name), code = split_name(change.metric), change.scope.language
        row = tables[TITLES[condition]].setdefault(code, {"Language": row_name(code)})
        for when, side in (("before", change.old), ("after", change.new)) if name != "unusable" else ():
            row[f"{COLUMNS[name]}: {when}"] = percent(side.figure(change.metric))
        row[f"{COLUMNS[name]}: change"] = percent(change.difference)
    how = "In percent, with paired 95% intervals. † marks what may be chance, or a change that may be zero."
    blocks = [
        Table.of(f"change_in_{title.lower().replace(' ', '_')}", title, how, rows.values())
        for title, rows in tables.items()
    ]
    return Section(
        "Change in what it says", "Both models answered the same items, so changes are paired.", blocks
    )


def probe_changes(after: SweepResult, before: SweepResult, source: str | None) -> Section:
    """Both sweeps are of the same items, folds and layers, and still hold the scores of every layer."""
    blocks: list[Block] = list(_curves(after, before))
    if after.best and before.best:
        own = {METRIC_NAMES[metric]: (OWN, metric) for metric in ("accuracy", "auroc")}
        blocks.append(
            _table("table4_probe_changes", "Each language's own probe (Table 4)", after, before, own)
        )
        if others := {CURVES[curve]: (curve, "accuracy") for curve in after.best if curve != OWN}:
            blocks.append(
                _table("transfer_changes", "Accuracy of other languages' probes", after, before, others)
            )
    if len(after.sources) > 1:
        blocks += _sources(after, before, shown_source(after, source))
    how = "Probes are trained anew for each model, on the same folds of the same items, so each change is paired."
    return Section("Change in what it knows", how, blocks)


def probe_change(
    after: SweepResult,
    before: SweepResult,
    curve: str,
    metric: str,
    target: str | None,
    layer: int | None = None,
) -> Estimate:
    """For one target or their mean. Without `layer`, in the figure to quote, at the layers that the folds chose."""
    return average(
        _measured(after, curve, metric, code, layer) - _measured(before, curve, metric, code, layer)
        for code in ([target] if target else after.targets)
    )


def _measured(sweep: SweepResult, curve: str, metric: str, target: str, layer: int | None) -> Estimate:
    """The mean over the sources of one curve."""
    items, sources = (
        sweep.items[target],
        [target] if curve == OWN else [c for c in sweep.sources if c != target],
    )
    method = curve + CROSSED * (layer is None and curve + CROSSED in sweep.transfer_scores)
    layers = headline(sweep, curve).fold_layers if layer is None else [layer]
    by_fold = np.array(
        [[sweep.scores(target, n, source=code, method=method) for code in sources] for n in layers]
    )
    scores = by_fold[
        items["fold"].to_numpy() if layer is None else 0, :, np.arange(len(items))
    ].T  # [source, item]
    found = classifier_metric(
        metric, scores, items["unknown"], Groups.of(items["group"]), items["fold"], [scores]
    )
    return found.mean_over(range(len(sources)))


def _table(
    name: str, title: str, after: SweepResult, before: SweepResult, columns: dict[str, tuple[str, str]]
) -> Table:
    """`columns` gives each heading's curve and metric."""
    rows: list[dict[str, Cell | str]] = []
    for code in row_codes(after.targets):
        rows.append({"Tested on": row_name(code)})
        for label, figure in columns.items():
            for when, sweep in (("before", before), ("after", after)):
                rows[-1][f"{label}: {when}"] = replace(best_cell(sweep, *figure, code), note="")
            rows[-1][f"{label}: change"] = percent(probe_change(after, before, *figure, code))
    how = (
        "In percent, with paired 95% intervals. † marks a figure that does not beat its controls, or a change that "
        "may be zero. Each model is read at the layers that its own folds chose, which can move a figure by "
        "itself: believe a change that the curves above show too."
    )
    return Table.of(name, title, how, rows)


def _curves(after: SweepResult, before: SweepResult) -> Iterator[Chart]:
    panels = [
        curves_and_controls(before, "accuracy", "Before"),
        curves_and_controls(after, "accuracy", "After"),
    ]
    how = f"Accuracy by {PAPER}, with 95% bands. A solid line shows something only above its controls."
    yield Chart("figure8_before_and_after", "Layer curves before and after (Figures 8 to 13)", how, panels)
    panels, zero = [], Series("", after.layers, np.zeros(len(after.layers)), style="dashed", colour=None)
    for name in after.curves:
        changes = [Figure.of(probe_change(after, before, name, "accuracy", None, n)) for n in after.layers]
        line = series_of("", after.layers, changes, COLOURS[name])
        panels.append(Panel(CURVES[name], [zero, line], "layer", "points"))
    how = f"After less before, by {PAPER}. By chance, one paired 95% band in twenty leaves zero out."
    yield Chart("figure8_change_by_layer", "The change in accuracy at each layer", how, panels)


def _sources(after: SweepResult, before: SweepResult, source: str) -> Iterator[Chart]:
    method, control = aligners(after)[0], "Control: onto noise, after"
    aligned = f"Aligned by {CURVES[method].lower()}, in {PAPER}."
    panels = [onto_source(before, method, source, "Before"), onto_source(after, method, source, "After")]
    title = f"The {row_name(source)} probe on every language, before and after (Figure 6)"
    how = f"{aligned} A language that rises alone is the paper's self-defense pattern."
    yield Chart("figure6_one_source", title, how, panels + onto_noise(after, method, control, source))
    panels = [onto_source(after, method, code, row_name(code)) for code in after.sources]
    title, how = (
        "Every language's probe on every other, after (Figure 14)",
        f"{aligned} Each panel is one source language.",
    )
    yield Chart("figure14_every_source", title, how, panels + onto_noise(after, method, control), folded=True)
