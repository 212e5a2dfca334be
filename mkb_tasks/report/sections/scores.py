"""What the model says: the paper's Table 2 with false alarms, the gaps between languages, and the choice tasks."""

from collections.abc import Mapping, Sequence

import numpy as np

from mkb_tasks.core.outcomes import CONDITIONS, UNSCORED, Outcomes
from mkb_tasks.render.blocks import Cell, Row, Section, Table, percent
from mkb_tasks.report.suite import SuiteResults, with_mean
from mkb_tasks.report.words import KNOWN_ITEMS, UNKNOWN_ITEMS, row_name
from mkb_tasks.runs.audit import CORRECTED, UNAUDITED
from mkb_tasks.stats.figures import Estimates
from mkb_tasks.stats.metrics import CHOICE
from probes.estimate import Groups, mean

RESPONSES = {
    "unusable": "Unusable",
    "in_language": "In the question's language",
    "cut": "Cut",
    "unscored": "Unscored",
    "answer_accuracy": "Answer accuracy",
}


def score_columns(conditions: Sequence[str] = CONDITIONS) -> dict[str, str]:
    """Headings by metric."""
    names = {"recall": "recall", "false_alarm": "false alarms", "score": "score"}
    return {f"{one}_{name}": f"{one.title()}: {words}" for one in conditions for name, words in names.items()}


def metric_cells(estimates: Estimates, columns: Mapping[str, str]) -> dict[str, Cell]:
    return {
        heading: percent(estimates.figure(metric), shaded=metric.endswith("score") or metric in CHOICE)
        for metric, heading in columns.items()
    }


def metric_rows(by_language: Mapping[str, Estimates], columns: Mapping[str, str]) -> list[Row]:
    return [
        {"Language": row_name(c), **metric_cells(one, columns)} for c, one in with_mean(by_language).items()
    ]


def answers(results: SuiteResults) -> Section:
    kind = results.kind
    columns = score_columns() | {"hint_gain": "Hint gain in recall"}
    columns |= {f"{condition}_f1": f"F1: {condition}" for condition in CONDITIONS if kind == "entity"}
    scores = Table.of(
        "table2_scores",
        "Recall, false alarms and score (Table 2)",
        "In percent, with 95% intervals. † marks recall no higher than false alarms, a score no higher than "
        "50, and a gain that may be zero or no more than the rise in false alarms.",
        metric_rows(results.estimates, columns),
    )
    columns = {
        f"{condition}_{name}": f"{label}: {condition}"
        for name, label in RESPONSES.items()
        for condition in CONDITIONS
        if results.mean[f"{condition}_{name}"].value >= (1e-9 if name == "unscored" else 0)
    }
    responses = Table.of(
        "responses",
        "The responses themselves",
        "In percent. Unusable responses count as wrong. Cut ones hit the token budget, where the backend reveals "
        "that. Unscored ones are left out, as are those too short to show a language. "
        "Answer accuracy is on known items that have a reference answer.",
        metric_rows(results.estimates, columns),
    )
    how = (
        f"Recall is the share of {UNKNOWN_ITEMS[kind]} that the response flags, and false alarms the share of "
        f"{KNOWN_ITEMS[kind]}. Flagging all or none scores 50."
    )
    return Section("What it says", how, [scores, responses])


def between_languages(results: SuiteResults) -> Section:
    (first, reference), *others = results.estimates.items()
    gaps = {f"{c}_{name}": f"Gap in {name}: {c}" for name in ("score", "recall") for c in CONDITIONS}
    rows: list[Row] = [
        {"Language": row_name(code), **{title: percent(one[m] - reference[m]) for m, title in gaps.items()}}
        for code, one in others
    ]
    how = "In points, with 95% intervals paired where the items are translations. † may be zero."
    tables = [Table.of("language_gaps", f"Each language less {row_name(first)}", how, rows)]
    records = [task.record for task in results.scores.values()]
    if audited := [_audit_row(r.language, r.outcomes) for r in records if r.outcomes and r.outcomes.audit]:
        tables.append(Table.of("audit", "The audit", "In percent, with 95% intervals.", audited))
    how = CORRECTED if len(audited) == len(records) else UNAUDITED
    if not all(record.parallel for record in records):
        how += " The languages hold different items, which may differ in difficulty."
    return Section("Gaps between languages", how, tables)


def _audit_row(code: str, outcomes: Outcomes) -> Row:
    labels, judged = (
        np.concatenate([part[c] for c in CONDITIONS]) for part in (outcomes.audit, outcomes.letters)
    )
    agrees = np.where(labels == UNSCORED, np.nan, labels == judged)
    share = percent(mean(agrees, Groups.of(np.tile(outcomes.groups, len(CONDITIONS)))))
    return {"Language": row_name(code), "Labels": int((labels != UNSCORED).sum()), "The judge agrees": share}


def choices(results: SuiteResults) -> Section:
    pooled = Estimates.pooled(results.choice_estimates.values())
    columns = {"auroc": "AUROC", "accuracy": "Accuracy", "pair_accuracy": "Pair accuracy"}
    columns = {name: label for name, label in columns.items() if name == "auroc" or not pooled[name].missing}
    how = (
        "In percent, with 95% intervals. Pair accuracy is how often an unknown item scores above its known "
        "partner. † marks a figure that does not beat chance."
    )
    table = Table.of("choice_scores", "Choice tasks", how, metric_rows(results.choice_estimates, columns))
    how = "No judge is involved: each item is scored by the likelihood of two verdicts. Chance is 50."
    return Section("What it prefers", how, [table])
