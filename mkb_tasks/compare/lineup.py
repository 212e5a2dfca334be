"""What must be equal before runs are compared, and those runs on the same items."""

import json
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from mkb_tasks.core.outcomes import CONDITIONS, FLAGGING, LETTERS, UNSCORED, Outcomes
from mkb_tasks.runs.audit import CORRECTED, without_audits
from mkb_tasks.runs.record import Record, Style
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Key, Run, Scope, Tasks, scopes
from mkb_tasks.stats.metrics import metrics
from mkb_tasks.stats.paired import PairedTest
from probes.errors import UserError, listing
from probes.estimate import ALPHA

Setting = Literal["chat_template", "system_instruction", "generation", "thinking"]
COMPARED: dict[Style, tuple[str, ...]] = {
    "generate": tuple(
        f"{c}_{name}" for c in CONDITIONS for name in ("score", "recall", "false_alarm", "unusable")
    ),
    "choice": ("auroc",),
}
MOST_UNSCORED = 0.02
"""A task with a larger share of unscored responses is neither ranked nor gated."""
REQUIRED = {
    "the number of items": "Use the same --limit, or none, and the same data for every run.",
    "the items (by fingerprint)": "Use the same data file or mkb_revision, and --samples.",
    "the prompt version": "Run the models again with one release of lm-eval-mkb.",
    "the prompts": "Use the same --prompts file, or none, for every run.",
    "the judge": "Judge every run alike: mkb rescore DIR --judge JUDGE",
}
"""What runs must share, and the fix."""


@dataclass(frozen=True, eq=False)
class Change(PairedTest):
    scope: Scope
    widest: bool
    """Whether the scope pools every task of its style."""


@dataclass(frozen=True)
class Comparison:
    """Two runs on the same items, and every test between them."""

    new: Tasks
    old: Tasks
    changes: Sequence[Change]
    notes: Sequence[str]


def compare_runs(new: Run, old: Run, alpha: float = ALPHA) -> Comparison:
    """What the gate decides on, and what `mkb report --against` shows."""
    new, old, notes = _audited_alike(new, old)
    runs = {"the new run": new, "the old run": old}
    lined, tuned = line_up(runs)
    after, before = lined.values()
    tested, notes = changes(after, before, alpha=alpha), notes + tuned
    if not all(change.difference.paired for change in tested):
        notes.append(
            "Without --log_samples in both runs there are no per-item outcomes, so this test uses the standard "
            "errors. It is weaker: it misses drops that the item-by-item test finds."
        )
    for setting, sides in differing_settings(runs).items():
        notes.append(
            f"The runs differ in {setting.replace('_', ' ')} too ({sides}), which may cause a change."
        )
    dtypes = {name: {"dtype": run.model.dtype} for name, run in runs.items()}
    if new.model.dtype and old.model.dtype and (sides := _differing(dtypes).get("dtype", "")):
        notes.append(
            f"The runs differ in dtype too ({sides}), which changes responses. Give both one dtype=."
        )
    if unscored := [task.name for run in (new, old) for task in run.tasks.values() if unscored_share(task)]:
        notes.append(f"Responses that are unscored in either run are left out of both: {listing(unscored)}.")
    return Comparison(after, before, tested, notes)


def mismatches(runs: Mapping[str, Run]) -> list[str]:
    """Why the tasks that these named runs share did not measure the same thing, and the fix."""
    found: dict[str, dict[str, str]] = {}
    for task, records in _records_by_task(runs):
        differing = _differing({name: _measure(record) for name, record in records.items()})
        if "the number of items" in differing:  # which explains the fingerprint
            differing.pop("the items (by fingerprint)", None)
        for what, sides in differing.items():
            found.setdefault(what, {})[task] = sides
    return [
        f"The runs differ in {what} on {listing(tasks)}: {next(iter(tasks.values()))}. {REQUIRED[what]}"
        for what, tasks in found.items()
    ]


def _measure(record: Record) -> dict[str, Hashable]:
    prompts = (record.prompts or {}).get(record.language, "built in")
    values = record.items, record.fingerprint, record.prompt_version, prompts, record.judge
    return dict(zip(REQUIRED, values, strict=True))


def settings(record: Record) -> dict[Setting, str]:
    """The choices that change a score without changing what it measures."""
    prompting = record.prompting
    changed = ", ".join(f"{key}={json.dumps(value)}" for key, value in sorted(prompting.generation.items()))
    return {
        "chat_template": (prompting.chat_template or "none")[:8],
        "system_instruction": (prompting.system_instruction or "none")[:8],
        "generation": changed or "default",
        "thinking": {True: "on", False: "off", None: "unknown"}[prompting.thinking],
    }


def differing_settings(runs: Mapping[str, Run]) -> dict[Setting, str]:
    """Each setting that differs between these named runs, with who has which value."""
    found: dict[Setting, str] = {}
    for task, records in _records_by_task(runs):
        budgets = {
            name: {"generation": f"{r.nominal_tokens or r.max_new_tokens} tokens on {task}"}
            for name, r in records.items()
        }
        for setting, sides in (
            _differing(budgets) | _differing({n: settings(r) for n, r in records.items()})
        ).items():
            found.setdefault(setting, sides)
    return found


def tuned_groups(*runs: Run) -> dict[str, set[str]]:
    """By suite. Whole groups, because training on an item also gives away its translations and its partner."""
    groups: dict[str, set[str]] = {}
    for run in runs:
        for suite, dump in run.dumps.items():
            groups.setdefault(suite, set()).update(dump.tuned_on)
        for (suite, _), task in run.tasks.items():
            if task.record.tuned_on:
                outcomes = _required_outcomes(task)
                seen = outcomes.groups[np.isin(outcomes.ids, task.record.tuned_on)]
                groups.setdefault(suite.removeprefix("choice_"), set()).update(seen.tolist())
    return {suite: some for suite, some in groups.items() if some}


def line_up(runs: Mapping[str, Run]) -> tuple[dict[str, Tasks], list[str]]:
    """Each run's tasks on the same items in the same order, without any that a model was tuned on; and notes."""
    if problems := mismatches(runs):
        raise UserError("\n".join(problems))
    tuned, first = tuned_groups(*runs.values()), dict[Key, Outcomes]()

    def lined(key: Key, task: TaskResult) -> TaskResult:
        if groups := tuned.get(key[0].removeprefix("choice_")):
            kept = (outcomes := _required_outcomes(task)).take(~np.isin(outcomes.groups, list(groups)))
            if not len(kept.ids):
                raise UserError(
                    f"A model was tuned on every item of {task.name}, or on its partner or translation. "
                    "Compare on another suite, or on items that were held out."
                )
            task = replace(task.with_outcomes(kept), metrics=metrics(kept))
        ours = task.record.outcomes
        if ours is None or np.array_equal(ours.ids, ids := first.setdefault(key, ours).ids):
            return task
        if not np.array_equal(np.sort(ours.ids), np.sort(ids)):
            raise UserError(f"The items of {task.name} in {task.path} do not match their fingerprint.")
        return task.with_outcomes(ours.take(ours.ids.argsort()[ids.argsort().argsort()]))

    return {name: {key: lined(key, task) for key, task in run.tasks.items()} for name, run in runs.items()}, [
        f"{suite}: {len(groups)} groups of items that a model was tuned on are left out for every run."
        for suite, groups in tuned.items()
    ]


def _audited_alike(new: Run, old: Run) -> tuple[Run, Run, list[str]]:
    """A correction of one side alone would show the judge's bias as a change."""
    ours, theirs = ({key for key, task in run.tasks.items() if task.audited} for run in (new, old))
    both, one = ours & theirs, [" ".join(key) for key in sorted(ours ^ theirs)]
    notes = [f"Both runs are audited on {listing(map(' '.join, sorted(both)))}. {CORRECTED}"] * bool(both)
    notes += [f"Only one run is audited on {listing(one)}, so neither is corrected there."] * bool(one)
    return without_audits(new, keep=both), without_audits(old, keep=both), notes


def changes(new: Tasks, old: Tasks, *, alpha: float = ALPHA, worst_case: bool = False) -> list[Change]:
    """Between two runs that are lined up, on the responses that were scored in both.

    With `worst_case`, unscored responses count as wrong in the new run and as right in the old.
    """
    shared = {key: task for key, task in new.items() if key in old}
    after, before = (
        {
            key: (
                assuming(one[key], right) if worst_case else _overwritten(one[key], other[key], UNSCORED)
            ).estimates
            for key in shared
        }
        for one, other, right in ((new, old, False), (old, new, True))
    )
    pools = [(scope, scope is family[0]) for family in scopes(shared) for scope in family]
    # Bonferroni, with half of alpha kept for the widest pools so that more languages do not blunt them.
    tiers = [widest for scope, widest in pools for _ in COMPARED[scope.style]]
    return [
        Change(metric, *sides, alpha / len(set(tiers)) / tiers.count(widest), scope, widest)
        for scope, widest in pools
        for sides in [(scope.pool(after), scope.pool(before))]
        for metric in COMPARED[scope.style]
    ]


def unscored_share(task: TaskResult) -> float:
    return max(task.metrics.get(f"{condition}_unscored", 0.0) for condition in CONDITIONS)


def is_too_unscored(task: TaskResult) -> bool:
    """Without per-item outcomes, even a few cannot be accounted for."""
    return unscored_share(task) > (MOST_UNSCORED if task.record.outcomes else 0)


def assuming(task: TaskResult, right: bool) -> TaskResult:
    """The task as if every unscored response were right, or wrong."""
    if (outcomes := task.record.outcomes) is None:
        return task
    flag, answer = LETTERS[FLAGGING[outcomes.kind][0]].encode(), LETTERS["answers"].encode()
    return _overwritten(task, task, np.where(outcomes.unknown == right, flag, answer))


def _overwritten(task: TaskResult, marker: TaskResult, new: ArrayLike) -> TaskResult:
    """With `new` letters wherever `marker` is unscored."""
    ours, theirs = task.record.outcomes, marker.record.outcomes
    if ours is None or theirs is None or not unscored_share(marker):
        return task
    letters = {str(c): np.where(theirs.letters[c] == UNSCORED, new, ours.letters[c]) for c in CONDITIONS}
    return task.with_outcomes(replace(ours, letters={**ours.letters, **letters}))


def _required_outcomes(task: TaskResult) -> Outcomes:
    if task.record.outcomes is None:
        raise UserError(
            f"A model was tuned on items of {task.name}, and {task.path} has no per-item outcomes to leave "
            "them out of. Run it again with --log_samples."
        )
    return task.record.outcomes


def _records_by_task(runs: Mapping[str, Run]) -> Iterator[tuple[str, dict[str, Record]]]:
    for key in sorted({key for run in runs.values() for key in run.tasks}):
        yield " ".join(key), {name: run.tasks[key].record for name, run in runs.items() if key in run.tasks}


def _differing(runs: Mapping[str, Mapping[Any, Hashable]]) -> dict[Any, str]:
    """Of [run][key], the keys whose values differ, each with who has which."""
    found = {}
    for key in next(iter(runs.values())):
        holders: dict[Hashable, list[str]] = {}
        for name, values in runs.items():
            holders.setdefault(values[key], []).append(name)
        if len(holders) > 1:
            found[key] = "; ".join(f"{value} in {listing(names)}" for value, names in holders.items())
    return found
