"""Pair each suite of a later model with the same suite of an earlier one, on items that neither was tuned on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mkb_tasks.compare.lineup import (
    Change,
    audited_alike,
    changes,
    differing_settings,
    is_too_unscored,
    line_up,
    tuned_groups,
)
from mkb_tasks.render.blocks import Section
from mkb_tasks.report.sections import probe_changes
from mkb_tasks.report.sections.changes import score_changes
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.runs.dumps import item_fingerprint
from mkb_tasks.runs.run import Tasks
from mkb_tasks.stats.controls import own_probe
from probes.dump import Dump
from probes.errors import UserError, listing, noting
from probes.estimate import Estimate
from probes.settings import OWN


@dataclass
class Comparison:
    after: SuiteResults
    before: SuiteResults
    new: Tasks
    old: Tasks
    changes: list[Change]
    notes: list[str]
    probes: dict[str, Estimate] = field(default_factory=dict)
    """The change in AUROC, by language."""
    sections: list[Section] = field(default_factory=list)

    @property
    def suite(self) -> str:
        return self.after.suite


def compare(after: Sequence[SuiteResults], before: Sequence[SuiteResults]) -> list[Comparison]:
    """Raises UserError when the items differ."""
    return [_compare(new, old) for new, old in _couples(after, before)]


def _couples(
    after: Sequence[SuiteResults], before: Sequence[SuiteResults]
) -> list[tuple[SuiteResults, SuiteResults]]:
    found: list[tuple[SuiteResults, SuiteResults]] = []
    for suite in dict.fromkeys(one.suite for one in after):
        sides = [[one for one in side if one.suite == suite] for side in (after, before)]
        for side in sides if all(sides) else ():
            if len(side) > 1:
                names = listing(one.run.name for one in side)
                reasons = " ".join(notice for one in side for notice in one.notices)
                raise UserError(
                    f"There are several results for {suite}: {names}. Name a folder with one. {reasons}"
                )
        found += zip(*sides, strict=False)
    found = [
        (new, old)
        for new, old in found
        if new.scores.keys() & old.scores or new.choices.keys() & old.choices or _shared(new, old)
    ]
    if not found:
        raise UserError(
            "The two sides share no scored task and no dumped language. Run both models on the same suite, "
            f"in the same way. They have: {_contents(after)}; and {_contents(before)}."
        )
    return found


def _compare(after: SuiteResults, before: SuiteResults) -> Comparison:
    after.announce(f"Comparing {after.suite}.")
    new, old, notes = audited_alike(after.as_run(), before.as_run())
    runs, tuned = {"after": new, "before": old}, tuned_groups(new, old).get(after.suite, set())
    lined, tuned_notes = line_up(runs)
    notes += [*tuned_notes, *before.notices]
    notes += [
        f"The {name.replace('_', ' ')} differs too ({sides}), and may be the cause of a change."
        for name, sides in differing_settings(runs).items()
    ]
    if failed := [task.name for run in (new, old) for task in run.tasks.values() if is_too_unscored(task)]:
        notes.append(f"Many responses are unscored in {listing(failed)}. They count on neither side.")
    if one_sided := sorted(set(after.languages) ^ set(before.languages)):
        notes.append(f"Only one side has {', '.join(one_sided)}, which is not compared.")
    if new.model.weights and new.model.weights == old.model.weights:
        notes.append("Both sides have the same weights.")
    found = Comparison(after, before, lined["after"], lined["before"], changes(*lined.values()), notes)
    if not all(change.difference.paired for change in found.changes):
        notes.append("Without --log_samples on both sides the changes are unpaired, with wider intervals.")
    found.sections.append(score_changes(found.changes))
    if languages := _shared(after, before):
        assert after.dump and before.dump
        _compare_probes(found, after.dump.select(languages), before.dump.select(languages), tuned)
    return found


def _compare_probes(found: Comparison, after: Dump, before: Dump, tuned: set[str]) -> None:
    from probes.sweeps.sweeping import sweep

    if differing := [c for c in after.languages if item_fingerprint(after, c) != item_fingerprint(before, c)]:
        raise UserError(
            f"The dumps of {after.suite} hold different items in {listing(differing)}. "
            "Dump both models with the same data and limit."
        )
    after, before = after.without(tuned), before.without(tuned)
    if not all(len(after.items(code)) for code in after.languages):
        raise UserError(
            f"A model was tuned on every item of {after.suite}. Compare on items that were held out."
        )
    layers = [layer for layer in after.layers if layer in before.layers]
    if not layers:
        raise UserError(
            f"The dumps of {after.suite} have no layer in common. Dump both with the same layers."
        )
    if after.layers != before.layers:
        found.notes.append("Only the layers that both dumps have are compared.")
    if any(after.model[name] != before.model[name] for name in ("prompt", "token_rule")):
        found.notes.append("The dumps differ in their chat template too, which may be the cause of a change.")
    with noting(found.notes, "No probes:"):
        # A saved sweep keeps transferred scores of a few layers only, and may include the tuned items.
        new, old = (sweep(dump, layers=layers) for dump in (after, before))
        found.sections.append(probe_changes.probe_changes(new, old, found.after.source))
        for code in new.targets if OWN in new.best and OWN in old.best else ():
            found.probes[code] = own_probe(new.items[code], "auroc") - own_probe(old.items[code], "auroc")


def _shared(after: SuiteResults, before: SuiteResults) -> list[str]:
    """The languages that both sides dumped."""
    return (
        [code for code in after.dump.languages if code in before.dump.languages]
        if after.dump and before.dump
        else []
    )


def _contents(suites: Sequence[SuiteResults]) -> str:
    parts = {"scores": "scores", "choices": "choice scores", "dump": "a dump"}
    return listing(
        [f"{words} of {s.suite}" for s in suites for part, words in parts.items() if getattr(s, part)]
    )
