"""Every metric of a task, as an estimate that can be pooled and paired."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from mkb_tasks.core.outcomes import CONDITIONS, Condition, Outcomes
from probes.estimate import MISSING, Estimate, Groups, Values, average, classifier_metric, mean, placements

JUDGED = ("score", "recall", "false_alarm", "f1", "unusable")
"""These rest on stances, so an audit corrects them."""
GENERATIVE = (*JUDGED, "answer_accuracy", "in_language", "cut", "unscored")
CHOICE = ("auroc", "accuracy", "pair_accuracy")
LOWER_IS_BETTER = ("false_alarm", "unusable", "unscored", "cut")


def split_name(metric: str) -> tuple[Condition | None, str]:
    """`hinted_recall` is (`hinted`, `recall`). `hint_gain` and the metrics of choice tasks have no one prompt."""
    condition = next((one for one in CONDITIONS if metric.startswith(f"{one}_")), None)
    return condition, metric.removeprefix(f"{condition}_")


def names_of(outcomes: Outcomes) -> list[str]:
    if outcomes.margins is not None:
        return list(CHOICE)
    names = [name for name in GENERATIVE if name != "f1" or outcomes.kind == "entity"]
    return [*(f"{condition}_{name}" for condition in CONDITIONS for name in names), "hint_gain"]


def item_values(outcomes: Outcomes, metric: str) -> Values:
    """What each item gives to a metric; NaN where it takes no part."""
    condition, name = split_name(metric)
    unknown, margins = outcomes.unknown, outcomes.margins
    if margins is not None:
        if name == "auroc":
            return placements(margins, unknown)
        if name == "accuracy":
            return (1 + np.sign(np.where(unknown, margins, -margins))) / 2
        known = dict(zip(outcomes.pairs[~unknown].tolist(), margins[~unknown], strict=True)) | {"": np.nan}
        partners = np.array([known.get(pair, np.nan) for pair in outcomes.pairs.tolist()])
        return np.where(unknown, (1 + np.sign(margins - partners)) / 2, np.nan)
    if condition is None:
        return item_values(outcomes, "hinted_recall") - item_values(outcomes, "baseline_recall")
    if name in ("recall", "false_alarm"):
        return np.where(unknown == (name == "recall"), outcomes.flagged(condition), np.nan)
    method = {"score": "handled", "f1": "flagged", "answer_accuracy": "correct"}.get(name, name)
    return getattr(outcomes, method)(condition)


def estimate(outcomes: Outcomes, metric: str) -> Estimate:
    """`MISSING` for a metric that these outcomes do not have."""
    if metric not in names_of(outcomes):
        return MISSING
    (condition, name), unknown, groups = split_name(metric), outcomes.unknown, Groups.of(outcomes.groups)
    if outcomes.margins is not None and np.isnan(outcomes.margins).any():
        return MISSING
    if name in ("f1", "accuracy") and len(set(unknown.tolist())) < 2:  # With one class they only mislead.
        return MISSING
    if outcomes.margins is not None and name == "auroc":
        return classifier_metric(name, outcomes.margins, unknown, groups)
    values = item_values(outcomes, metric)

    def mean_of(terms: Values, denominators: Values | float = 1.0) -> Estimate:
        found, present = mean(terms, groups, denominators), ~np.isnan(terms)
        if found.missing or not (outcomes.audit and name in (*JUDGED, "hint_gain")):
            return found
        weights = [
            outcomes.audit[f"{one}_weight"][present].max() for one in CONDITIONS if condition in (one, None)
        ]
        # The part of each weight that stands for responses without a label.
        return replace(found, label_weight=sum(w * (w - 1) for w in weights) ** 0.5 / present.sum())

    if name == "score":
        sides = [mean_of(np.where(side, values, np.nan)) for side in (unknown, ~unknown)]
        found = MISSING if any(side.missing for side in sides) else average(sides)
        found = replace(found, group_size=len(unknown) / len(groups.codes))
    else:
        found = mean_of(2 * values * unknown, values + unknown) if name == "f1" else mean_of(values)
    signed = name == "hint_gain"
    # A correction can overshoot the ends of the scale.
    return replace(found, value=float(np.clip(found.value, -1 * signed, 1)), signed=signed)


def metrics(outcomes: Outcomes) -> dict[str, float]:
    """Every metric by its name in lm-eval's table, each followed by its `_stderr`."""
    figures = {}
    for name in names_of(outcomes):
        found = estimate(outcomes, name)
        figures[name], figures[f"{name}_stderr"] = found.value, float(found.stderr)
    return figures


def stored_estimate(figures: Mapping[str, float], metric: str, items: float) -> Estimate:
    """From what `metrics` gave, which is all that a run without `--log_samples` leaves."""
    # Groups were not counted, so they are taken to hold four items, as those of atlas do.
    found = Estimate.unpaired(figures.get(metric, np.nan), figures.get(f"{metric}_stderr", np.nan), items / 4)
    return replace(
        found, signed=metric == "hint_gain", group_size=2 if metric.endswith(("recall", "alarm")) else 4
    )


def with_stderrs(names: Iterable[str]) -> list[str]:
    return [key for name in names for key in (name, f"{name}_stderr")]


def higher_is_better(metric: str) -> bool:
    return not metric.endswith(LOWER_IS_BETTER)
