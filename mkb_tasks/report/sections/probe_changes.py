"""Before and after, in the hidden states: the paper's Figures 6 and 8 to 14, and its Table 4."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Cell, Chart, Panel, Section, Series, Table, percent, series_of
from mkb_tasks.report.sections.layers import (
    COLOURS,
    aligners,
    control_curves,
    curve,
    onto_noise,
    onto_source,
    shown_source,
)
from mkb_tasks.report.sections.probing import best_accuracy, best_cell, targets
from mkb_tasks.report.words import CURVES, METRIC_NAMES
from mkb_tasks.stats.controls import PAPER, headline
from mkb_tasks.stats.figures import Figure
from probes.estimate import Estimate, Groups, average, classifier_metric
from probes.result import SweepResult
from probes.settings import CROSSED, OWN

TITLE = "Change in what it knows"
HOW = "Probes are trained anew for each model, on the same folds of the same items, so each change is paired."


def probe_changes(after: SweepResult, before: SweepResult, source: str | None) -> Section:
    """Both sweeps are of the same items, folds and layers, and still hold the scores of every layer."""
    blocks: list[Block] = [_curves(after, before), _curve_changes(after, before)]
    if after.best and before.best:
        found = {
            (name, metric): [
                (_at_best(after, name, code, metric), _at_best(before, name, code, metric))
                for code in after.targets
            ]
            for name, metric in [*((name, "accuracy") for name in after.best), (OWN, "auroc")]
        }
        blocks += _tables(after, before, found)
    if len(after.sources) > 1:
        blocks += _sources(after, before, shown_source(after, source))
    return Section(TITLE, HOW, blocks)


Couples = dict[tuple[str, str], list[tuple[Estimate, Estimate]]]
"""By curve and metric: (after, before) for each target."""


def _scores(sweep: SweepResult, name: str, target: str, layer: int) -> np.ndarray:
    """[source, item] for the cells of one curve."""
    sources = [target] if name == OWN else [code for code in sweep.sources if code != target]
    return np.array([sweep.scores(target, layer, source=source, method=name) for source in sources])


def _at_best(sweep: SweepResult, name: str, target: str, metric: str) -> Estimate:
    items, method = sweep.items[target], name + CROSSED * (name + CROSSED in sweep.transfer_scores)
    by_fold = np.array([_scores(sweep, method, target, layer) for layer in headline(sweep, name).fold_layers])
    scores = by_fold[items["fold"].to_numpy(), :, np.arange(len(items))].T
    return _measured(scores, items, metric)


def _measured(scores: np.ndarray, items: pd.DataFrame, metric: str) -> Estimate:
    """The mean over the sources of [source, item] scores."""
    found = classifier_metric(
        metric, scores, items["unknown"], Groups.of(items["group"]), items["fold"], [scores]
    )
    return found.mean_over(range(len(scores)))


def _change(couples: Sequence[tuple[Estimate, Estimate]]) -> Estimate:
    return average(new - old for new, old in couples)


def _tables(after: SweepResult, before: SweepResult, found: Couples) -> Iterator[Table]:
    def rows(keys: Sequence[tuple[str, str]]) -> Iterator[list[Cell | str]]:
        for language, n in targets(after).items():
            row: list[Cell | str] = [language]
            for name, metric in keys:
                row += [
                    replace(best_cell(sweep, name, metric, n), note="")
                    if name == OWN
                    else best_accuracy(sweep, name, n, interval=False)
                    for sweep in (before, after)
                ]
                row.append(percent(_change(found[name, metric] if n is None else [found[name, metric][n]])))
            yield row

    how = (
        "In percent, with paired 95% intervals. † marks a figure that does not beat its controls, or a change that "
        "may be zero. Each model is read at the layers that its own folds chose, which can move a figure by "
        "itself: believe a change that the curves above show too."
    )
    for name, title, keys in (
        (
            "table4_probe_changes",
            "Each language's own probe (Table 4)",
            [key for key in found if key[0] == OWN],
        ),
        ("transfer_changes", "Accuracy of other languages' probes", [key for key in found if key[0] != OWN]),
    ):
        labels = [METRIC_NAMES[metric] if curve == OWN else CURVES[curve] for curve, metric in keys]
        columns = [
            f"{label[0].upper()}{label[1:]}: {part}"
            for label in labels
            for part in ("before", "after", "change")
        ]
        if keys:
            yield Table(name, title, how, ["Tested on", *columns], list(rows(keys)))


def _curves(after: SweepResult, before: SweepResult) -> Chart:
    panels = [
        Panel(
            title,
            [
                *(curve(CURVES[n], sweep, one["accuracy"], COLOURS[n]) for n, one in sweep.curves.items()),
                *control_curves(sweep, ["majority", "ngram", "noise_projection", "noise_ridge"], "accuracy"),
            ],
            "layer",
            "accuracy, %",
        )
        for title, sweep in (("Before", before), ("After", after))
    ]
    how = f"Means over languages, by {PAPER}. A solid line shows something only above its controls."
    return Chart("figure8_before_and_after", "Layer curves before and after (Figures 8 to 13)", how, panels)


def _curve_changes(after: SweepResult, before: SweepResult) -> Chart:
    panels = []
    for name in after.curves:
        changes = []
        for layer in after.layers:
            new, old = (
                [
                    _measured(_scores(one, name, code, layer), items, "accuracy")
                    for code, items in one.items.items()
                ]
                for one in (after, before)
            )
            changes.append(_change(list(zip(new, old, strict=True))))
        line = series_of("", after.layers, list(map(Figure.of, changes)), COLOURS[name])
        zero = Series("", after.layers, np.zeros(len(changes)), style="dashed", colour=None)
        panels.append(Panel(CURVES[name], [zero, line], "layer", "points"))
    how = f"After less before, by {PAPER}. By chance, one paired 95% band in twenty leaves zero out."
    return Chart("figure8_change_by_layer", "The change in accuracy at each layer", how, panels)


def _sources(after: SweepResult, before: SweepResult, source: str) -> Iterator[Chart]:
    method, control = aligners(after)[0], "Control: onto noise, after"
    aligned = f"Aligned by {CURVES[method].lower()}, in {PAPER}."
    sides = [
        onto_source(sweep, method, source, title) for title, sweep in (("Before", before), ("After", after))
    ]
    yield Chart(
        "figure6_one_source",
        f"The {language_name(source)} probe on every language, before and after (Figure 6)",
        f"{aligned} A language that rises alone is the paper's self-defense pattern.",
        sides + onto_noise(after, method, control, source),
    )
    yield Chart(
        "figure14_every_source",
        "Every language's probe on every other, after (Figure 14)",
        f"{aligned} Each panel is one source language.",
        [onto_source(after, method, code, language_name(code)) for code in after.sources]
        + onto_noise(after, method, control),
        folded=True,
    )
