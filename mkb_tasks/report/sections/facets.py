"""Results by topic, fact type, number of hops and subset, where the data has them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Cell, Row, Section, Table, percent
from mkb_tasks.report.sections.scores import metric_cells, score_columns
from mkb_tasks.report.suite import FACET, SuiteResults
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.stats.controls import own_probe
from mkb_tasks.stats.figures import Estimates, against_chance
from mkb_tasks.stats.metrics import stored_estimate
from probes.estimate import average

MOST_VALUES = 30
"""A facet with more values shows only its commonest."""


def facets(results: SuiteResults) -> Section:
    tables = [
        table for facet, counts in _counts(results).items() for table in _tables(results, facet, counts)
    ]
    how = "The same figures on parts of the data. Small parts have wide intervals, and none is corrected for the rest."
    return Section("By kind of item", how, tables)


def _counts(results: SuiteResults) -> dict[str, Counter[str]]:
    """By facet: how many items each value has in the language that has most."""
    largest: dict[str, Counter[str]] = defaultdict(Counter)
    for task in results.tasks:
        for facet, values in task.record.breakdown.items():
            largest[facet] |= Counter({value: int(figures["items"]) for value, figures in values.items()})
    for table in results.items.values():
        for column in (name for name in table if name.startswith(FACET)):
            largest[column.removeprefix(FACET)] |= Counter(filter(None, table[column].dropna().tolist()))
    return {facet: counts for facet, counts in sorted(largest.items()) if len(counts) > 1}


def _tables(results: SuiteResults, facet: str, counts: Counter[str]) -> Iterator[Table]:
    shown = sorted(counts.most_common(MOST_VALUES))
    rows: list[Row] = []
    detail: list[Row] = []
    for value, count in shown:
        scores, choices = (
            {code: _part(results, task, facet, value) for code, task in tasks.items()}
            for tasks in (results.scores, results.choices)
        )
        row: dict[str, Cell | str | float] = {facet: value, "Items": count}
        for parts, columns in ((scores, score_columns()), (choices, {"auroc": "Choice AUROC"})):
            row |= metric_cells(Estimates.pooled(parts.values()), columns) if parts else {}
        rows.append(row | _probe_auroc(results, facet, value))
        detail += [
            {facet: value, "Language": language_name(code), **metric_cells(one, score_columns())}
            for code, one in scores.items()
        ]
    part = f" The {len(shown)} commonest of {len(counts)} values." if len(shown) < len(counts) else ""
    how = f"Means over languages, in percent. † marks a figure that does not beat chance.{part}"
    yield Table.of(f"by_{facet}", f"By {facet}", how, rows)
    if len(results.scores) > 1:
        yield Table.of(
            f"by_{facet}_and_language", f"By {facet} and language", "In percent.", detail, folded=True
        )


def _part(results: SuiteResults, task: TaskResult, facet: str, value: str) -> Estimates:
    record = task.record
    table = results.items.get(record.language, pd.DataFrame())
    if record.outcomes and FACET + facet in table:
        rows = np.asarray(table[FACET + facet].reindex(record.outcomes.ids) == value)
        return (
            task.with_outcomes(record.outcomes.take(rows)).estimates if rows.any() else Estimates.pooled([])
        )
    figures = record.breakdown.get(facet, {}).get(value, {})
    return Estimates(lambda metric: stored_estimate(figures, metric, figures.get("items", 0)))


def _probe_auroc(results: SuiteResults, facet: str, value: str) -> dict[str, Cell]:
    # Only the columns that are needed, as the responses are slow to copy.
    needed = ["probe_score", "unknown", "group", "fold"]
    tables = (table for table in results.items.values() if {"probe_score", FACET + facet} <= set(table))
    parts = (table.loc[table[FACET + facet] == value, needed].dropna() for table in tables)
    aurocs = [own_probe(part, "auroc", "probe_score") for part in parts]
    return {"Probe AUROC": percent(against_chance(average(aurocs)), shaded=True)} if aurocs else {}
