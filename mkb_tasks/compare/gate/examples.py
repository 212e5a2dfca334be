"""Items that show what got worse."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mkb_tasks.compare.gate.verdict import Decision
from mkb_tasks.compare.lineup import Change
from mkb_tasks.core.outcomes import CONDITIONS, Condition, Outcomes
from mkb_tasks.render.text import one_line
from mkb_tasks.runs.results import Sample, TaskResult
from mkb_tasks.stats.metrics import higher_is_better, item_values, split_name
from probes.errors import UserError

TASKS = 4
ITEMS = 3
CHARACTERS = 160


class Example(NamedTuple):
    where: str
    id: str
    label: str
    text: str
    """Empty without a samples file."""
    old: str
    new: str

    def lines(self) -> list[str]:
        item = one_line(f"{self.where}, {self.label} item {self.id}: {self.text}")
        return [item, f"old: {self.old}", f"new: {self.new}"]


def find_examples(verdict: Decision) -> list[Example]:
    """A few items from each of the tasks behind the most significant regressions."""
    new, old = verdict.new, verdict.old
    singles = {(c.scope.keys[0], c.metric): c for c in verdict.changes if c.scope.language}
    chosen: dict[tuple[str, str], Change] = {}
    for regression in verdict.regressions:
        worst = max((singles[key, regression.metric] for key in regression.scope.keys), key=lambda c: c.drop)
        chosen.setdefault(worst.scope.keys[0], worst)
    return [e for key, change in list(chosen.items())[:TASKS] for e in _examples(change, new[key], old[key])]


def _examples(change: Change, new: TaskResult, old: TaskResult) -> Iterator[Example]:
    if (ours := new.record.outcomes) is None or (theirs := old.record.outcomes) is None:
        return
    after, before = (item_values(replace(one, audit={}), change.metric) for one in (ours, theirs))
    losses, condition = (
        (before - after) * (1 if higher_is_better(change.metric) else -1),
        split_name(change.metric)[0],
    )
    new_samples, old_samples = _samples(new), _samples(old)
    for row in np.argsort(-losses, kind="stable")[: min(ITEMS, np.count_nonzero(losses > 0))]:
        name, label = str(ours.ids[row]), "unknown" if ours.unknown[row] else "known"
        was, now = old_samples.get(name), new_samples.get(name)
        text = _short(sample.item.text) if (sample := now or was) else ""
        answers = _answer(theirs, row, condition, was), _answer(ours, row, condition, now)
        yield Example(f"{change.scope} {change.metric}", name, label, text, *answers)


def _samples(task: TaskResult) -> dict[str, Sample]:
    # A damaged samples file costs the examples their texts. The verdict does not depend on it.
    with suppress(UserError):
        return task.samples()
    return {}


def _answer(outcomes: Outcomes, row: int, condition: Condition | None, sample: Sample | None) -> str:
    if (margins := outcomes.margins) is not None:
        return f"rated more likely unknown than {np.mean(margins < margins[row]):.0%} of items"
    assert condition is not None
    stance = outcomes.stances(condition)[row]
    return f"{stance}: {_short(sample.responses[CONDITIONS.index(condition)])}" if sample else stance


def _short(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= CHARACTERS else line[:CHARACTERS] + "…"
