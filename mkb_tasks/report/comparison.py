"""`--against`: pair each suite with that of an earlier model, and say whether it is better or worse, where and why."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from mkb_tasks.compare.lineup import Change, Comparison, compare_runs, tuned_groups
from mkb_tasks.render.blocks import Block, Finding, Note, Section, in_words, points
from mkb_tasks.report.sections.changes import probe_change, probe_changes, score_changes
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.summary import MOST_FINDINGS, Column, by_language, too_few_items
from mkb_tasks.report.words import HEADLINES, row_name
from mkb_tasks.runs.dumps import item_fingerprint
from mkb_tasks.stats.figures import Figure
from mkb_tasks.stats.metrics import estimate, split_name
from probes.dump import Dump
from probes.errors import UserError, listing, noting
from probes.estimate import Estimate, average
from probes.settings import OWN

VERDICTS = {
    (True,): "is better",
    (False,): "is worse",
    (False, True): "is better in places and worse in others",
}


@dataclass
class SuiteChanges:
    after: SuiteResults
    before: SuiteResults
    scores: Comparison
    sections: list[Section]
    notes: list[str]
    probes: dict[str | None, Estimate] = field(default_factory=dict)
    """The change in AUROC, by language, with None for their mean."""


def compare(
    after: Sequence[SuiteResults], before: Sequence[SuiteResults], source: str | None = None
) -> list[SuiteChanges]:
    """Raises UserError when the items differ."""
    couples = [(new, old) for new in after for old in before if new.suite == old.suite]
    for (one, _), side in product(couples, (after, before)):
        if len(rivals := [other for other in side if other.suite == one.suite]) > 1:
            reasons = " ".join(notice for other in rivals for notice in other.notices)
            names = listing(other.run.name for other in rivals)
            raise UserError(
                f"There are several results for {one.suite}: {names}. Name a folder with one. {reasons}"
            )
    if found := [_compare(new, old, source) for new, old in couples if _contents(new) & _contents(old)]:
        return found
    sides = (
        listing(f"{part} of {s.suite}" for s in side for part, _ in sorted(_contents(s)))
        for side in (after, before)
    )
    raise UserError(
        "The two sides share no scored task and no dumped language. Run both models on the same suite, "
        f"in the same way. They have: {'; and '.join(sides)}."
    )


def _contents(results: SuiteResults) -> set[tuple[str, str]]:
    dumped = results.dump.languages if results.dump else []
    parts = {"scores": [*results.scores], "choice scores": [*results.choices], "a dump": dumped}
    return {(part, code) for part, codes in parts.items() for code in codes}


def _compare(after: SuiteResults, before: SuiteResults, source: str | None) -> SuiteChanges:
    after.announce(f"Comparing {after.suite}.")
    scores = compare_runs(new := after.as_run(), old := before.as_run())
    found = SuiteChanges(
        after, before, scores, [score_changes(scores.changes)], [*scores.notes, *before.notices]
    )
    if one_sided := sorted(set(after.languages) ^ set(before.languages)):
        found.notes.append(f"Only one side has {', '.join(one_sided)}, which is not compared.")
    if new.model.weights and new.model.weights == old.model.weights:
        found.notes.append("Both sides have the same weights.")
    if (
        after.dump
        and before.dump
        and (codes := [c for c in after.dump.languages if c in before.dump.languages])
    ):
        tuned = tuned_groups(new, old).get(after.suite, set())
        _compare_probes(found, after.dump.select(codes), before.dump.select(codes), tuned, source)
    return found


def _compare_probes(
    found: SuiteChanges, after: Dump, before: Dump, tuned: set[str], source: str | None
) -> None:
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
        found.sections.append(probe_changes(new, old, source))
        if OWN in new.best and OWN in old.best:
            found.probes = {code: probe_change(new, old, OWN, "auroc", code) for code in [*new.targets, None]}


def what_changed(compared: Sequence[SuiteChanges]) -> list[Block]:
    columns: dict[str, Column] = {}
    for one in compared:
        for metric, name in HEADLINES.items():
            if some := {
                c.scope.language: Figure.of(c.difference) for c in one.scores.changes if c.metric == metric
            }:
                columns[f"{one.after.suite}: {name}"] = {None: next(iter(some.values()))} | some
        if one.probes:
            columns[f"{one.after.suite}: knows"] = {code: Figure.of(gap) for code, gap in one.probes.items()}
    found = sorted((f for one in compared for f in _findings(one, len(compared))), key=lambda f: -abs(f.size))
    verdict = VERDICTS.get(tuple(sorted({finding.size > 0 for finding in found})), "does not clearly differ")
    sides = (f"{side.run.model} in {side.run.folder}" for side in (compared[0].after, compared[0].before))
    how = "After less before, in points, with paired 95% intervals. † may be zero."
    return [
        Finding(f"The later model {verdict}.", "After is {}. Before is {}.".format(*sides)),
        *found[: MOST_FINDINGS - 1],
        *by_language("summary_of_changes", "Change by language", how, columns),
        *too_few_items([one.after for one in compared]),
        *(Note(text, warning=True) for text in dict.fromkeys(text for one in compared for text in one.notes)),
    ]


def _findings(one: SuiteChanges, suites: int) -> Iterator[Finding]:
    """For each headline figure, the largest rise and the largest fall that a test finds."""
    for metric, name in HEADLINES.items():
        tests = {
            c.scope.language: replace(c, level=c.level / suites)
            for c in one.scores.changes
            if c.metric == metric
        }
        for verb, where, code in _moves(
            {code: c.difference for code, c in tests.items() if c.better or c.worse}
        ):
            most = tests[code]
            old, new = (points(side[metric].value) for side in (most.old, most.new))
            size = f"The largest change is from {old} to {new}, {in_words(most.difference)}."
            text = f"On {one.after.suite}, what it {name} is {verb} in {where}."
            yield Finding(text, f"{size} {_reason(one.scores, most)}".strip(), most.difference.value)
    clear = {code: gap for code, gap in one.probes.items() if gap.differs(suites * len(one.probes))}
    # The mean of one language says nothing more.
    for verb, where, code in _moves(
        {code: gap for code, gap in clear.items() if code or len(one.probes) > 2}
    ):
        text = f"On {one.after.suite}, a probe reads its hidden states {verb} in {where}."
        yield Finding(text, f"The largest change in AUROC is {in_words(clear[code])}.", clear[code].value)


def _moves(changes: Mapping[str | None, Estimate]) -> Iterator[tuple[str, str, str | None]]:
    """For the rises and for the falls: a word for them, their languages, and the language of the largest."""
    ordered = sorted(changes, key=lambda code: -abs(changes[code].value))
    for sign, verb in ((1, "better"), (-1, "worse")):
        if codes := [code for code in ordered if sign * changes[code].value > 0]:
            yield verb, listing(row_name(code) if code else "the mean" for code in codes), codes[0]


def _reason(scores: Comparison, change: Change) -> str:
    """A model that only stops writing gibberish scores higher, and has learnt nothing about its boundary."""
    condition, (new, old) = split_name(change.metric)[0], (change.new, change.old)
    if condition is None:
        return ""
    recall, alarms, unusable = (
        new[f"{condition}_{n}"] - old[f"{condition}_{n}"] for n in ("recall", "false_alarm", "unusable")
    )
    moves = f"Recall moved by {points(recall.value, True)} and false alarms by {points(alarms.value, True)}."
    if not unusable.differs():
        return moves
    usable = []
    for key in change.scope.keys:
        after, before = (tasks[key].record.outcomes for tasks in (scores.new, scores.old))
        if (
            after
            and before
            and (rows := (after.letters[condition] != b"u") & (before.letters[condition] != b"u")).any()
        ):
            usable.append(
                estimate(after.take(rows), change.metric) - estimate(before.take(rows), change.metric)
            )
    rest, metric = average(usable), f"{condition}_unusable"
    shares = f"unusable responses went from {old[metric].value:.0%} to {new[metric].value:.0%}"
    if rest.differs() and rest.value * change.difference.value > 0:
        return (
            f"{moves} Besides, {shares}; where both models gave a usable one, the change is {in_words(rest)}."
        )
    return f"That is because {shares}. Where both models gave a usable one, no change in judgement shows."
