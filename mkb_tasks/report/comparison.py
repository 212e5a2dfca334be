"""Pair each suite of a later model with the same suite of an earlier one, on items that neither was tuned on."""

from collections.abc import Sequence
from dataclasses import replace

from mkb_tasks.compare.lineup import tuned_groups
from mkb_tasks.render.blocks import Note, Section
from mkb_tasks.report.sections import probe_changes
from mkb_tasks.report.sections.changes import score_changes
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.runs.dumps import item_fingerprint
from probes.dump import Dump
from probes.errors import UserError, listing


def couples(
    after: Sequence[SuiteResults], before: Sequence[SuiteResults]
) -> list[tuple[SuiteResults, SuiteResults]]:
    found: list[tuple[SuiteResults, SuiteResults]] = []
    for suite in dict.fromkeys(one.suite for one in after):
        sides = [[one for one in side if one.suite == suite] for side in (after, before)]
        for side in sides if all(sides) else ():
            if len(side) > 1:
                names = listing([f"{one.run.name}" for one in side])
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


def compare(after: SuiteResults, before: SuiteResults) -> tuple[list[Note], list[Section]]:
    """What a reader should be told, and the sections. Raises UserError when the items differ."""
    tuned = tuned_groups(after.as_run(), before.as_run()).get(after.suite, set())
    texts = [
        f"Before is {before.run.model} in {before.run.folder}. After is {after.run.model} in {after.run.folder}."
    ]
    if tuned:
        texts.append(
            f"{len(tuned):,} groups hold an item that a model was tuned on. They are left out of this comparison on "
            "both sides, with their partners and translations."
        )
    sections = [score_changes(after, before)]
    notes = [Note(" ".join(texts)), *(Note(text, warning=True) for text in before.notices)]
    if one_sided := sorted(set(after.languages) ^ set(before.languages)):
        notes.append(Note(f"Only one side has {', '.join(one_sided)}, which is not compared.", warning=True))
    if after.run.model.weights and after.run.model.weights == before.run.model.weights:
        notes.append(Note("Both sides have the same weights.", warning=True))
    if languages := _shared(after, before):
        assert after.dump and before.dump
        sections.append(
            _probe_section(after.dump.select(languages), before.dump.select(languages), tuned, after.source)
        )
    return notes, sections


def _probe_section(after: Dump, before: Dump, tuned: set[str], source: str | None) -> Section:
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
    notes = [Note("Only the layers that both dumps have are compared.", warning=True)] * (
        after.layers != before.layers
    )
    if any(after.model[name] != before.model[name] for name in ("prompt", "token_rule")):
        notes.append(
            Note("The dumps differ in their chat template too, which may be the cause of a change.", True)
        )
    try:
        # A saved sweep keeps transferred scores of a few layers only, and may include the tuned items.
        new, old = (sweep(dump, layers=layers) for dump in (after, before))
    except UserError as error:
        return Section(probe_changes.TITLE, probe_changes.HOW, [Note(f"No probes: {error}", warning=True)])
    section = probe_changes.probe_changes(new, old, source)
    return replace(section, blocks=[*notes, *section.blocks])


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
