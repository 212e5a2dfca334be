"""Knows against says: the probe's recall when it may raise as many false alarms as the model's answers do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mkb_tasks.core.outcomes import CONDITIONS
from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Cell, Chart, Panel, Section, Table, percent
from mkb_tasks.report.sections.probing import best_cell
from mkb_tasks.report.sections.scores import point_series
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.words import ALL_LANGUAGES, capitalised
from mkb_tasks.stats.figures import Figure
from probes.estimate import MISSING, Estimate
from probes.gap import Gap
from probes.settings import OWN

COLUMNS = ("false alarms", "recall", "probe's recall", "gap")


def knows_versus_says(results: SuiteResults) -> Section:
    title = "Knows against says"
    how = (
        "The probe may raise as many false alarms as the model's own responses do. What it then catches beyond "
        "them is held in the states and left unsaid."
    )
    sweep, gaps = results.sweep, results.gaps
    if not (sweep and gaps):
        return Section(title, how)
    codes = list(gaps)
    parts = {language_name(code): [code] for code in codes} | (
        {ALL_LANGUAGES: codes} if len(codes) > 1 else {}
    )
    rows: list[list[Cell | str | float]] = []
    for name, some in parts.items():
        weak = best_cell(sweep, OWN, "auroc", sweep.targets.index(some[0]) if len(some) == 1 else None).weak
        weak = weak and f"the probe {weak}"
        rows.append([name])
        for condition in CONDITIONS:
            says, knows, gap = recalls(results, some, condition)
            alarms = percent(float(np.mean([gaps[code][condition].false_alarms for code in some])))
            rows[-1] += [
                alarms,
                percent(says.value),
                percent(Figure.of(knows, weak)),
                percent(Figure.of(gap, weak)),
            ]
        rows[-1].append(sum(int(caught(results.items[code]).sum()) for code in some))
    table = Table(
        "knows_versus_says",
        "The gap in recall",
        "In percent, with 95% intervals. † marks a gap that may be zero, or a probe that does not beat its controls. "
        "The last column is a count; the item browser lists those items.",
        [
            "Language",
            *(f"{c.title()}: {name}" for c in CONDITIONS for name in COLUMNS),
            "Probe caught, baseline missed",
        ],
        rows,
    )
    return Section(title, how, [_chart(results, codes), table])


def caught(items: pd.DataFrame) -> pd.Series:
    return items["unknown"] & (items["probe_flagged"] == 1) & (items["baseline_flagged"] == 0)


def recalls(
    results: SuiteResults, codes: Sequence[str], condition: str
) -> tuple[Estimate, Estimate, Estimate]:
    """The model's recall, the probe's and their difference, as means over these languages."""
    gaps: list[Gap] = [results.gaps[code][condition] for code in codes]
    tables = [results.items[code] for code in codes]
    groups = pd.concat(table["group"][table["unknown"]] for table in tables).nunique()
    says, knows = np.mean([[[gap.says, gap.knows], *gap.resampled] for gap in gaps], axis=0).T
    found = [
        MISSING
        if np.isnan(draws[0])
        else Estimate.unpaired(float(draws[0]), float(np.nanstd(draws[1:])), groups)
        for draws in (says, knows, knows - says)
    ]
    return found[0], found[1], replace(found[2], signed=True)


def _chart(results: SuiteResults, codes: list[str]) -> Chart:
    panels = []
    for condition in CONDITIONS:
        says, knows, _ = zip(*(recalls(results, [code], condition) for code in codes), strict=True)
        alarms = [Estimate.unpaired(results.gaps[code][condition].false_alarms, np.nan, 0) for code in codes]
        series = [
            point_series("Responses", says, 0),
            point_series("Probe", knows, 2),
            point_series("Chance: the false-alarm rate", alarms, None),
        ]
        panels.append(Panel(capitalised(condition), series, y_label="recall, %", x_names=codes))
    how = "Lines are 95% intervals. Guessing at the same false-alarm rate would reach the grey mark."
    return Chart("knows_versus_says_recall", "Recall at equal false alarms", how, panels)
