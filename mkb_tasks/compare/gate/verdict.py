"""The gate's decision."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from mkb_tasks.compare.gate.baseline import is_baseline, read_baseline
from mkb_tasks.compare.gate.policy import LimitCheck, Policy, check_limits
from mkb_tasks.compare.gate.soundness import obstacles
from mkb_tasks.compare.lineup import COMPARED, Change, changes, compare_runs, unscored_share
from mkb_tasks.data.catalog import Names
from mkb_tasks.render.blocks import points
from mkb_tasks.runs.load import load, select
from mkb_tasks.runs.run import Run, Tasks
from probes.errors import UserError, listing
from probes.estimate import ROUNDING

UNUSABLE_TOLERANCE = 0.02
"""The most that any tolerance lets the unusable share rise."""
UNUSABLE_JUMP = 0.10
"""A rise this large does not pass even when there are too few items to call it significant."""
UNSCORED_SLACK = 0.01
"""A drop this small is accepted if it appears only when every unscored response counts against the new run."""


class Status(IntEnum):
    PASS = 0
    REGRESSION = 1
    CANNOT_COMPARE = 2


@dataclass(frozen=True)
class Decision:
    obstacles: Sequence[str] = ()
    """With any of these, nothing was tested."""
    changes: Sequence[Change] = ()
    regressions: Sequence[Change] = ()
    """Most significant first."""
    doubts: Sequence[str] = ()
    """Why finding no regression would prove too little."""
    limits: Sequence[LimitCheck] = ()
    warnings: Sequence[str] = ()
    tolerance: float = 0.0
    new: Tasks = field(default_factory=dict)
    old: Tasks = field(default_factory=dict)

    @property
    def breaches(self) -> list[LimitCheck]:
        return [check for check in self.limits if check.breached]

    @property
    def status(self) -> Status:
        if self.obstacles or (self.doubts and not self.regressions):
            return Status.CANNOT_COMPARE
        return Status.REGRESSION if self.regressions or self.breaches else Status.PASS


def read_run(
    path: Path, *, compared_with: Run | None = None, suites: Names = None, languages: Names = None
) -> Run:
    """The one run in a folder or results file. The old run, which has `compared_with`, may be a baseline."""
    if is_baseline(path):
        if compared_with is None:
            raise UserError(f"{path} is a saved baseline, which can only follow --against.")
        return select([read_baseline(path, compared_with)], suites, languages)[0]
    runs = load(path, suites=suites, languages=languages, dumps=False)
    if len(runs) > 1:
        names = listing(run.name for run in runs)
        raise UserError(f"{path} holds {len(runs)} runs: {names}. Name the folder or results file of one.")
    return runs[0]


def decide(new: Run, old: Run, policy: Policy) -> Decision:
    if found := obstacles(new, old, policy):
        return Decision(obstacles=found)
    compared, tolerance = compare_runs(new, old, policy.alpha), policy.tolerance / 100
    after, before, tested = compared.new, compared.old, compared.changes
    if undefined := [
        " ".join(key)
        for tasks in (after, before)
        for key, task in tasks.items()
        if task.estimates[COMPARED[task.record.style][0]].missing
    ] + [str(change.scope) for change in tested if change.difference.missing]:
        return Decision(
            [f"Without tuned-on and unscored items, {listing(undefined)} lacks a class of items."]
        )
    return Decision(
        changes=tested,
        regressions=sorted(
            (c for c in tested if _regressed(c, tolerance)), key=lambda c: c.difference.p_value
        ),
        doubts=list(_doubts(after, before, tested, policy)),
        limits=check_limits(after, policy),
        warnings=[*compared.notes, *_warnings(new, old, tested)],
        tolerance=tolerance,
        new=after,
        old=before,
    )


def is_headline(change: Change) -> bool:
    return change.metric.endswith(("score", "auroc"))


def _regressed(change: Change, tolerance: float) -> bool:
    if change.metric.endswith("unusable"):
        tolerance = min(tolerance, UNUSABLE_TOLERANCE)
    return change.worse and change.drop > tolerance + ROUNDING


def _doubts(new: Tasks, old: Tasks, tested: Sequence[Change], policy: Policy) -> Iterator[str]:
    bluntest = max((c for c in tested if c.widest and is_headline(c)), key=Change.detectable)
    if (smallest := bluntest.detectable()) > policy.detect / 100:
        reach = "no drop" if math.isinf(smallest) else f"only a drop of {points(smallest)} points or more"
        yield (
            f"The runs are too small to detect a pooled drop of {policy.detect:g} points: in {bluntest.metric} "
            f"({bluntest.scope}) they could detect {reach}. Use more items"
            f"{'' if bluntest.difference.paired else ' and --log_samples'}, or raise --detect."
        )
    jumps = [c for c in tested if c.metric.endswith("unusable") and c.drop > UNUSABLE_JUMP - ROUNDING]
    if unproven := [f"{c.scope} {c.metric} (+{points(c.drop)})" for c in jumps if not c.worse]:
        yield f"Unusable responses jumped in {listing(unproven)}, on too few items to test it. Use more items."
    if any(unscored_share(task) for tasks in (new, old) for task in tasks.values()):
        slack = max(policy.tolerance / 100, UNSCORED_SLACK)
        worst = changes(new, old, alpha=policy.alpha, worst_case=True)
        hidden = [
            b for a, b in zip(tested, worst, strict=True) if not _regressed(a, slack) and _regressed(b, slack)
        ]
        if hidden:
            yield (
                f"Unscored responses could hide a regression in {listing([f'{c.scope} {c.metric}' for c in hidden])}. "
                "Judge them again: mkb rescore DIR --judge JUDGE"
            )


def _warnings(new: Run, old: Run, tested: Sequence[Change]) -> Iterator[str]:
    if {task.path.resolve() for task in new.tasks.values()} == {t.path.resolve() for t in old.tasks.values()}:
        yield "The new and the old run are the same results."
    if added := [" ".join(key) for key in new.tasks if key not in old.tasks]:
        yield f"The old run lacks {listing(added)}, so only floors and ceilings apply there."
    if new.model.weights is None and len({task.path for task in new.tasks.values()}) > 1:
        yield "The new run joins several results files, and its backend does not reveal which checkpoint made each."
    tasks = [change for change in tested if change.scope.language and is_headline(change)]
    skilled = {change.scope for change in tasks if not change.new.figure(change.metric).caveat}
    if blind := [str(change.scope) for change in tasks if change.scope not in skilled]:
        yield f"The new run is not clearly above chance (50) on {listing(blind)}. A pass says little there."
