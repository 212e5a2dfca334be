"""Reasons why two runs cannot be compared, whatever their scores."""

import math
from collections.abc import Iterator

import numpy as np

from mkb_tasks.compare.gate.baseline import outcome_bytes
from mkb_tasks.compare.gate.policy import Policy
from mkb_tasks.compare.lineup import COMPARED, MOST_UNSCORED, differing_settings, is_too_unscored, mismatches
from mkb_tasks.runs.audit import without_audits
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Run
from probes.errors import listing


def obstacles(new: Run, old: Run, policy: Policy) -> list[str]:
    runs = {"the new run": new, "the old run": old}
    found = mismatches(runs)
    if missing := [" ".join(key) for key in old.tasks if key not in new.tasks]:
        found.append(f"The new run lacks {listing(missing)}. Run every task of the old run.")
    found += [
        f"The runs differ in {setting.replace('_', ' ')}: {sides}. Run both alike, or pass --allow {setting}."
        for setting, sides in differing_settings(runs).items()
        if setting not in policy.allow
    ]
    for name, run in runs.items():
        found += faults(name, run)
    if replayed := _replayed(new, old):
        found.append(
            f"--use_cache was on, and {listing(replayed)} got the very same responses in both runs, which are "
            "not known to be one checkpoint. lm-eval's cache does not tell models apart. "
            "Run again without --use_cache."
        )
    return found


def faults(name: str, run: Run) -> list[str]:
    """What is wrong with one run by itself."""
    tasks: dict[str, list[str]] = {}
    for task in without_audits(run).tasks.values():
        if fault := next(_task_faults(task), None):
            tasks.setdefault(fault, []).append(task.name)
    return [f"In {name}, {listing(names)}: {fault}" for fault, names in tasks.items()]


def _task_faults(task: TaskResult) -> Iterator[str]:
    outcomes, compared = task.record.outcomes, COMPARED[task.record.style]
    if not task.metrics:
        yield "there are no scores, as after --predict_only. Judge the responses: mkb rescore DIR"
    if is_too_unscored(task):
        yield (
            f"too many responses are unscored (the limit is {MOST_UNSCORED:.0%} with --log_samples, "
            "and none without). Repeat the run, or judge them again: mkb rescore DIR --judge JUDGE"
        )
    for name in (*compared, *(f"{metric}_stderr" for metric in compared if outcomes is None)):
        if not math.isfinite(task.metrics.get(name, math.nan)):
            yield f"{name} is NaN or missing. A task needs several known and several unknown items."
    if outcomes is not None:
        if outcomes.margins is not None and np.isnan(outcomes.margins).any():
            yield "some likelihoods are NaN. Check the weights, or run in another dtype."
        if not all(abs(task.estimates[name].value - task.metrics[name]) < 1e-6 for name in compared):
            yield "the figures do not match the per-item outcomes, so the file was altered. Run it again."


def _replayed(new: Run, old: Run) -> list[str]:
    if new.model.weights is not None and new.model.weights == old.model.weights:
        return []
    return [
        task.name
        for key, task in new.tasks.items()
        if (other := old.tasks.get(key))
        and (task.cache or other.cache)
        and task.path.resolve() != other.path.resolve()
        and _same_responses(task, other)
    ]


def _same_responses(one: TaskResult, other: TaskResult) -> bool:
    """By the best evidence that both have: texts, or else outcomes, or else figures."""
    digests = one.responses_digest, other.responses_digest
    if all(digests):
        return digests[0] == digests[1]
    if one.record.outcomes and other.record.outcomes:
        return outcome_bytes(one.record.outcomes) == outcome_bytes(other.record.outcomes)
    return all(one.metrics.get(name) == other.metrics.get(name) for name in COMPARED[one.record.style])
