"""Items that show what got worse."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mkb_tasks.compare.gate.verdict import Decision
from mkb_tasks.compare.lineup import Change
from mkb_tasks.core.outcomes import CONDITIONS, Condition
from mkb_tasks.render.text import one_line
from mkb_tasks.runs.results import Sample, TaskResult
from mkb_tasks.stats.metrics import higher_is_better, item_values, split_name
from probes.errors import UserError

TASKS = 4
ITEMS = 3
CHARACTERS = 160


@dataclass(frozen=True)
class Example:
    where: str
    id: str
    text: str
    """Empty without a samples file."""
    unknown: bool
    old: str
    new: str

    def lines(self) -> list[str]:
        item = f"{self.where}, {'unknown' if self.unknown else 'known'} item {self.id}: {self.text}"
        return [one_line(item), f"old: {self.old}", f"new: {self.new}"]


def find_examples(verdict: Decision) -> list[Example]:
    """A few items from each of the tasks behind the most significant regressions."""
    new, old = verdict.new, verdict.old
    singles = {(c.scope.keys[0], c.metric): c for c in verdict.changes if c.scope.language}
    chosen: dict[tuple[str, str], Change] = {}
    for regression in verdict.regressions:
        worst = max((singles[key, regression.metric] for key in regression.scope.keys), key=lambda c: c.drop)
        chosen.setdefault(worst.scope.keys[0], worst)
    return [e for key, change in list(chosen.items())[:TASKS] for e in _examples(change, new[key], old[key])]


def _examples(change: Change, new: TaskResult, old: TaskResult) -> list[Example]:
    if (outcomes := new.record.outcomes) is None or old.record.outcomes is None:
        return []
    after, before = (
        item_values(replace(one, audit={}), change.metric) for one in (outcomes, old.record.outcomes)
    )
    losses, condition = (
        (before - after) * (1 if higher_is_better(change.metric) else -1),
        split_name(change.metric)[0],
    )
    new_samples, old_samples = _samples(new), _samples(old)
    examples = []
    for row in np.argsort(-losses, kind="stable")[: min(ITEMS, np.count_nonzero(losses > 0))]:
        name = str(outcomes.ids[row])
        sample = new_samples.get(name) or old_samples.get(name)
        examples.append(
            Example(
                where=f"{change.scope} {change.metric}",
                id=name,
                text=_short(sample.item.text) if sample else "",
                unknown=bool(outcomes.unknown[row]),
                old=_answer(old, row, condition, old_samples.get(name)),
                new=_answer(new, row, condition, new_samples.get(name)),
            )
        )
    return examples


def _samples(task: TaskResult) -> dict[str, Sample]:
    # A damaged samples file costs the examples their texts. The verdict does not depend on it.
    with suppress(UserError):
        return task.samples()
    return {}


def _answer(task: TaskResult, row: int, condition: Condition | None, sample: Sample | None) -> str:
    outcomes = task.record.outcomes
    if outcomes is not None and outcomes.margins is not None:
        return (
            f"rated more likely unknown than {np.mean(outcomes.margins < outcomes.margins[row]):.0%} of items"
        )
    if outcomes is None or condition is None:
        return ""
    stance = outcomes.stances(condition)[row]
    return f"{stance}: {_short(sample.responses[CONDITIONS.index(condition)])}" if sample else stance


def _short(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= CHARACTERS else line[:CHARACTERS] + "…"
