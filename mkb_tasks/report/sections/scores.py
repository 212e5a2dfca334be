"""What the model says: the paper's Table 2 with false alarms beside it, and the judge-free tasks."""

from collections.abc import Mapping, Sequence

from mkb_tasks.core.outcomes import CONDITIONS
from mkb_tasks.render.blocks import Block, Cell, Chart, Panel, Section, Series, Table, percent, series_of
from mkb_tasks.report.suite import SuiteResults, pooled, with_mean
from mkb_tasks.report.words import KNOWN_ITEMS, METRIC_NAMES, UNKNOWN_ITEMS, capitalised
from mkb_tasks.stats.figures import Estimates, Figure
from probes.estimate import Estimate


def answers(results: SuiteResults) -> Section:
    kind = results.kind
    how = (
        f"Recall is the share of {UNKNOWN_ITEMS[kind]} that the response flags, and false alarms the share of "
        f"{KNOWN_ITEMS[kind]}. Flagging all or none scores 50."
    )
    if not results.estimates:
        return Section("What it says", how)
    rows, mean = with_mean(results.estimates), pooled(results.estimates)
    with_f1 = [f"{condition}_f1" for condition in CONDITIONS if kind == "entity"]
    table = Table(
        "table2_scores",
        "Recall, false alarms and score (Table 2)",
        "In percent, with 95% intervals. † marks recall no higher than false alarms, a score no higher than "
        "50, and a gain that may be zero or no more than the rise in false alarms.",
        ["Language", *score_columns(), "Hint gain in recall", *(f"F1: {n[:-3]}" for n in with_f1)],
        [
            [name, *score_cells(one), *(percent(one.figure(metric)) for metric in ("hint_gain", *with_f1))]
            for name, one in rows.items()
        ],
    )
    blocks: list[Block] = [table, _chart(results.estimates), _responses(rows, mean)]
    return Section("What it says", how, blocks)


def score_columns(conditions: Sequence[str] = CONDITIONS) -> list[str]:
    return [f"{one.title()}: {name}" for one in conditions for name in ("recall", "false alarms", "score")]


def score_cells(estimates: Estimates, conditions: Sequence[str] = CONDITIONS) -> list[Cell]:
    metrics = [f"{one}_{name}" for one in conditions for name in ("recall", "false_alarm", "score")]
    return [percent(estimates.figure(metric), shaded=metric.endswith("score")) for metric in metrics]


def shaded(estimates: Estimates, metric: str) -> Cell:
    return percent(estimates.figure(metric), shaded=True)


def point_series(label: str, estimates: Sequence[Estimate], colour: int | None) -> Series:
    return series_of(label, range(len(estimates)), list(map(Figure.of, estimates)), colour, "points")


def _chart(by_language: Mapping[str, Estimates]) -> Chart:
    panels = [
        Panel(
            capitalised(condition),
            [
                point_series(label, [one[f"{condition}_{name}"] for one in by_language.values()], colour)
                for colour, (name, label) in enumerate(
                    (("recall", "Recall"), ("false_alarm", "False alarms"))
                )
            ],
            y_label="flagged, %",
            x_names=list(by_language),
        )
        for condition in CONDITIONS
    ]
    how = "The model tells the two kinds of item apart only as far as recall lies above false alarms."
    return Chart("recall_and_false_alarms", "Recall beside false alarms", how, panels)


def _responses(rows: Mapping[str, Estimates], mean: Estimates) -> Table:
    names = {
        "unusable": "unusable",
        "in_language": "in the question's language",
        "cut": "cut",
        "unscored": "unscored",
        "answer_accuracy": "answer accuracy",
    }
    shown = {
        f"{condition}_{name}": f"{capitalised(label)}: {condition}"
        for name, label in names.items()
        for condition in CONDITIONS
        if mean[f"{condition}_{name}"].value >= (1e-9 if name == "unscored" else 0)
    }
    return Table(
        "responses",
        "The responses themselves",
        "In percent. Unusable responses count as wrong. Cut ones hit the token budget, where the backend reveals "
        "that. Unscored ones are left out, as are those too short to show a language. "
        "Answer accuracy is on known items that have a reference answer.",
        ["Language", *shown.values()],
        [[language, *(percent(one[n]) for n in shown)] for language, one in rows.items()],
    )


def choices(results: SuiteResults) -> Section:
    title = "What it prefers"
    how = "No judge is involved: each item is scored by the likelihood of two verdicts. Chance is 50."
    if not results.choice_estimates:
        return Section(title, how)
    mean = pooled(results.choice_estimates)
    names = {"auroc": METRIC_NAMES["auroc"], "accuracy": "Accuracy", "pair_accuracy": "Pair accuracy"}
    names = {name: label for name, label in names.items() if name == "auroc" or not mean[name].missing}
    table = Table(
        "choice_scores",
        "Choice tasks",
        "In percent, with 95% intervals. Pair accuracy is how often an unknown item scores above its known "
        "partner. † marks a figure that does not beat chance.",
        ["Language", *names.values()],
        [
            [language, *(shaded(one, name) for name in names)]
            for language, one in with_mean(results.choice_estimates).items()
        ],
    )
    return Section(title, how, [table])
