"""Knows against says: the probe's recall when it may raise as many false alarms as the model's answers do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mkb_tasks.core.outcomes import CONDITIONS
from mkb_tasks.render.blocks import Cell, Row, Section, Table, percent
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.words import row_codes, row_name
from mkb_tasks.stats.controls import best_figure
from mkb_tasks.stats.figures import Figure
from probes.estimate import MISSING, Estimate
from probes.result import SweepResult
from probes.settings import OWN


def knows_versus_says(results: SuiteResults, sweep: SweepResult) -> Section:
    how = (
        "In percent, with 95% intervals. † marks a gap that may be zero, or a probe that does not beat its controls. "
        "The last column is a count; the item browser lists those items."
    )
    rows = (_row(results, sweep, code) for code in row_codes(results.gaps))
    table = Table.of("knows_versus_says", "The gap in recall", how, rows)
    how = (
        "The probe may raise as many false alarms as the model's own responses do. What it then catches beyond "
        "them is held in the states and left unsaid."
    )
    return Section("Knows against says", how, [table])


def _row(results: SuiteResults, sweep: SweepResult, code: str | None) -> Row:
    codes, weak = [code] if code else list(results.gaps), best_figure(sweep, OWN, "auroc", code).caveat
    row: dict[str, Cell | str | float] = {"Language": row_name(code)}
    for condition in CONDITIONS:
        says, knows, gap = recalls(results, codes, condition)
        figures: dict[str, Figure | float] = {
            "false alarms": float(np.mean([results.gaps[one][condition].false_alarms for one in codes])),
            "recall": says.value,
            "probe's recall": Figure.of(knows, weak and f"the probe {weak}"),
            "gap": Figure.of(gap, weak and f"the probe {weak}"),
        }
        row |= {f"{condition.title()}: {name}": percent(figure) for name, figure in figures.items()}
    tables = (results.items[one] for one in codes)
    caught = (t["unknown"] & (t["probe_flagged"] == 1) & (t["baseline_flagged"] == 0) for t in tables)
    return row | {"Probe caught, baseline missed": sum(int(some.sum()) for some in caught)}


def recalls(
    results: SuiteResults, codes: Sequence[str], condition: str
) -> tuple[Estimate, Estimate, Estimate]:
    """The model's recall, the probe's and their difference, as means over these languages."""
    gaps = [results.gaps[code][condition] for code in codes]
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
