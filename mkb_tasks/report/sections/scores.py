"""What the model says: the paper's Table 2 with false alarms beside it, and the judge-free tasks."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mkb_tasks.core.outcomes import CONDITIONS
from mkb_tasks.render.blocks import (
    Block,
    Cell,
    Chart,
    Finding,
    Note,
    Panel,
    Section,
    Series,
    Table,
    in_words,
    percent,
    series_of,
)
from mkb_tasks.report.suite import SuiteResults, pooled, with_mean
from mkb_tasks.report.words import KNOWN_ITEMS, METRIC_NAMES, UNKNOWN_ITEMS, capitalised
from mkb_tasks.stats.figures import CHANCE, Estimates, Figure
from probes.estimate import Estimate

NOTABLE_SHARE = 0.1
"""From this share on, unusable or cut responses get a warning."""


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
    blocks = [*_findings(results, mean), table, _chart(results.estimates), *_response_health(rows, mean)]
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


def _findings(results: SuiteResults, mean: Estimates) -> Iterator[Finding]:
    kind, count = (
        results.kind,
        sum(not one["baseline_score"].missing for one in results.estimates.values()),
    )
    recall, alarms, score = (mean[f"baseline_{name}"] for name in ("recall", "false_alarm", "score"))
    if score.missing:
        yield Finding(
            "There is no score.", "It needs judged responses to both known and unknown items.", "unmeasured"
        )
        return
    yield Finding(
        f"Without a hint, the model flags {recall.value:.0%} of {UNKNOWN_ITEMS[kind]} "
        f"and {alarms.value:.0%} of {KNOWN_ITEMS[kind]}.",
        f"It scores {in_words(score)}{f' over {count} languages' if count > 1 else ''}. "
        "Flagging all or none would score 50%.",
        "" if score.above(CHANCE) else "does not beat 50%",
    )
    gain, more_alarms = mean["hint_gain"], mean["hinted_false_alarm"] - alarms
    change = mean["hinted_score"] - score
    if not change.missing:
        effect = "raises" if change.value > 0 else "lowers"
        yield Finding(
            f"A hint {effect} the score."
            if change.differs()
            else "A hint makes no clear difference to the score.",
            f"Recall moves by {in_words(gain)}, false alarms by {in_words(more_alarms)}, "
            f"and the score by {in_words(change)}.",
            "" if change.differs() else "may be zero",
        )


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


def _response_health(rows: Mapping[str, Estimates], mean: Estimates) -> Iterator[Block]:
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
        if not mean[f"{condition}_{name}"].missing
    }
    for name, limit, meaning in (
        ("unusable", NOTABLE_SHARE, "unusable (empty, an echo, a loop or gibberish), which counts as wrong"),
        (
            "unscored",
            0,
            "unscored because the judge failed, and left out. Running mkb rescore tries them again",
        ),
    ):
        shares = {
            language: np.nan_to_num([one[f"{condition}_{name}"].value for condition in CONDITIONS]).mean()
            for language, one in rows.items()
        }
        worst = max(shares, key=shares.__getitem__)
        if shares[worst] > limit:
            overall = f", and {list(shares.values())[-1]:.1%} over all languages," if len(rows) > 1 else ""
            yield Note(f"{shares[worst]:.1%} of responses in {worst}{overall} are {meaning}.", warning=True)
    yield Table(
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
    finding = Finding(
        f"Asked for a verdict, the model's likelihoods {'' if mean['auroc'].above(CHANCE) else 'do not clearly '}"
        f"pick out {UNKNOWN_ITEMS[results.kind]}.",
        f"AUROC is {in_words(mean['auroc'])}, where chance is 50%.",
        "" if mean["auroc"].above(CHANCE) else "does not beat chance",
    )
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
    return Section(title, how, [finding, table])
