"""Gaps between languages, beside what an audit found of the judge in each."""

import numpy as np

from mkb_tasks.core.outcomes import CONDITIONS, UNSCORED, Outcomes
from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Cell, Section, Table, percent
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.runs.audit import CORRECTED, UNAUDITED
from mkb_tasks.stats.metrics import split_name
from probes.estimate import Groups, mean

GAPS = [f"{condition}_{name}" for name in ("score", "recall") for condition in CONDITIONS]


def between_languages(results: SuiteResults) -> Section:
    title, estimates = "Gaps between languages", results.estimates
    how = CORRECTED if all(task.audited for task in results.scores.values()) else UNAUDITED
    if len(estimates) < 2:
        return Section(title, how)
    if not all(task.record.parallel for task in results.scores.values()):
        how += " The languages hold different items, which may differ in difficulty."
    reference, *others = estimates
    gaps = {
        code: [estimates[code][metric] - estimates[reference][metric] for metric in GAPS] for code in others
    }
    first = language_name(reference)
    blocks: list[Block] = [
        Table(
            "language_gaps",
            f"Each language less {first}",
            "In points, with 95% intervals paired where the items are translations. † may be zero.",
            ["Language", *(f"Gap in {name}: {condition}" for condition, name in map(split_name, GAPS))],
            [[language_name(code), *map(percent, some)] for code, some in gaps.items()],
        )
    ]
    if audited := [
        _audit_row(code, task.record.outcomes)
        for code, task in results.scores.items()
        if task.record.outcomes and task.audited
    ]:
        columns = ["Language", "Labels", "The judge agrees"]
        blocks.append(Table("audit", "The audit", "In percent, with 95% intervals.", columns, audited))
    return Section(title, how, blocks)


def _audit_row(code: str, outcomes: Outcomes) -> list[Cell | str | float]:
    labels, judged = (
        np.concatenate([part[c] for c in CONDITIONS]) for part in (outcomes.audit, outcomes.letters)
    )
    agrees = np.where(labels == UNSCORED, np.nan, labels == judged)
    groups = Groups.of(np.tile(outcomes.groups, len(CONDITIONS)))
    return [language_name(code), int((labels != UNSCORED).sum()), percent(mean(agrees, groups))]
