"""The shape of the states: the paper's LDA view (Figures 4 and 7) and its Table 3."""

from typing import cast

import numpy as np
import pandas as pd

from mkb_tasks.core.items import Kind
from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Chart, Note, Panel, Section, Series, Table, in_words
from mkb_tasks.report.words import LABELS
from mkb_tasks.stats.controls import own_probe
from probes.dump import Dump
from probes.errors import UserError
from probes.estimate import average
from probes.result import SweepResult
from probes.sweeps.corpus import Rows

MOST_TOPICS = 14
SIZES = {"dimensions": "Effective dimensionality", "participation": "Participation ratio"}
AXES = {
    "language_axis": "language axis",
    "language_axis_2": "second language axis",
    "topic_axis": "topic-and-truth axis",
    "truth_axis": "truth axis",
    "position": "item number",
}


def shape(dump: Dump, sweep: SweepResult, asked: int | None) -> Section:
    how = "Every axis and map is fitted on some items and shown on others, so what separates here is not overfitting."
    # The first fold chose its layer without the rows that it holds out.
    layer = asked if asked in dump.layers else next(iter(sweep.best.values())).fold_layers[0]
    held_out = {code: items["row"][items["fold"] == 0].to_numpy() for code, items in sweep.items.items()}
    try:
        blocks: list[Block] = [_lda(dump, layer, held_out), _dimensionality(dump, layer, held_out)]
    except UserError as error:
        blocks = [Note(str(error))]
    return Section("Geometry", how, blocks)


def _lda(dump: Dump, layer: int, held_out: Rows) -> Chart:
    from probes.geometry import lda_view

    topic, labels = _topic_facet(dump), list(LABELS[cast(Kind, dump.kind)])
    view = lda_view(dump, layer, topic=topic, held_out=held_out)
    # Mixed, so that a class is not told apart by where the file lists it.
    view["position"] = np.random.default_rng(0).permutation(len(view))
    view["class"] = np.array(labels)[view["unknown"].to_numpy(int)]
    view["language"] = view["language"].map(language_name)
    across = next(name for name in ("language_axis", "topic_axis", "position") if name in view)
    panels = [_cloud(view, "By truth", "class", across, "truth_axis", labels)]
    if "language_axis" in view:
        upward = "language_axis_2" if "language_axis_2" in view else "truth_axis"
        panels.insert(0, _cloud(view, "By language", "language", across, upward))
    if topic:
        panels.append(_cloud(view, f"By {topic}", "topic", "topic_axis", "truth_axis"))
    parts = (part for _, part in view.assign(fold=0).groupby("language"))
    auroc = average(own_probe(p, "auroc", "truth_axis") for p in parts)
    verdict = "" if auroc.above(0.5) else " †, an interval that includes chance"
    how = (
        f"Layer {layer}, {len(view):,} held-out items. The truth axis is one direction for all languages; its "
        f"AUROC on these items is {in_words(auroc)}{verdict}."
    )
    return Chart("figure4_lda", "The LDA view (Figures 4 and 7)", how, panels, shared=False)


def _topic_facet(dump: Dump) -> str | None:
    tables = [dump.items(code) for code in dump.languages]
    shared = (name for name in ("topic", "fact_type") if all(name in table for table in tables))
    return next((n for n in shared if 1 < pd.concat(t[n] for t in tables).nunique() <= MOST_TOPICS), None)


def _cloud(
    view: pd.DataFrame, title: str, column: str, x: str, y: str, order: list[str] | None = None
) -> Panel:
    parts = ((name, view[view[column] == name]) for name in order or view[column].unique())
    series = [
        Series(name or "none", part[x], part[y], style="cloud", colour=colour)
        for colour, (name, part) in enumerate(parts)
    ]
    return Panel(title, series, AXES[x], AXES[y])


def _dimensionality(dump: Dump, layer: int, held_out: Rows) -> Table:
    from probes.geometry import dimensionality

    table = dimensionality(dump, layer, reference="en" if "en" in dump.languages else None, held_out=held_out)
    projected = "dimensions_projected" in table
    stages = (
        {"": ": original", "_projected": ": projected", "_control": ": control"} if projected else {"": ""}
    )
    names = {"language": "Language", **({"onto": "Projected onto"} if projected else {})}
    sizes = {name + end: title + words for name, title in SIZES.items() for end, words in stages.items()}
    rows = (
        {
            title: language_name(row[name]) if name in names else row[name]
            for name, title in (names | sizes).items()
        }
        for row in table.to_dict("records")
    )
    how = (
        f"Layer {layer}, up to {table['items'].max()} held-out items a language. Effective dimensionality is the "
        "number of components that hold 95% of the variance."
    )
    control = " The control's map is fitted on mismatched translations: a change that it shares is not due to meaning."
    return Table.of("table3_dimensionality", "Dimensionality (Table 3)", how + control * projected, rows)
