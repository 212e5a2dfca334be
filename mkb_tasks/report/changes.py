"""The first screen of a report with `--against`: better or worse, where, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mkb_tasks.compare.lineup import Change
from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Block, Finding, Note, in_words, points
from mkb_tasks.report.comparison import Comparison
from mkb_tasks.report.summary import MOST_FINDINGS, Claim, Column, by_language, too_few_items
from mkb_tasks.stats.figures import Figure
from mkb_tasks.stats.metrics import estimate, split_name
from probes.errors import listing
from probes.estimate import Estimate, average

HEADLINES = {"baseline_score": "says", "hinted_score": "says with a hint", "auroc": "prefers (AUROC)"}


def what_changed(compared: Sequence[Comparison]) -> list[Block]:
    columns: dict[str, Column] = {}
    for one in compared:
        for metric, name in HEADLINES.items():
            if some := [change for change in one.changes if change.metric == metric]:
                figures = {change.scope.language: Figure.of(change.difference) for change in some}
                columns[f"{one.suite}: {name}"] = {None: Figure.of(some[0].difference)} | figures
        if one.probes:
            mean = Figure.of(average(one.probes.values()))
            columns[f"{one.suite}: knows"] = {None: mean} | {
                code: Figure.of(p) for code, p in one.probes.items()
            }
    claims = sorted(
        (claim for one in compared for claim in _claims(one, len(compared))), key=lambda c: -abs(c.size)
    )
    verdicts = {
        (True,): "is better",
        (False,): "is worse",
        (False, True): "is better in places and worse in others",
    }
    verdict = verdicts.get(tuple(sorted({claim.size > 0 for claim in claims})), "does not clearly differ")
    sides = (f"{side.run.model} in {side.run.folder}" for side in (compared[0].after, compared[0].before))
    how = "After less before, in points, with paired 95% intervals. † may be zero."
    return [
        Finding(f"The later model {verdict}.", "After is {}. Before is {}.".format(*sides)),
        *(Finding(claim.text, claim.evidence) for claim in claims[: MOST_FINDINGS - 1]),
        *by_language("summary_of_changes", "Change by language", how, columns),
        *too_few_items([one.after for one in compared]),
        *(Note(text, warning=True) for text in dict.fromkeys(text for one in compared for text in one.notes)),
    ]


def _claims(one: Comparison, suites: int) -> Iterator[Claim]:
    """For each headline figure, the largest rise and the largest fall that the gate's test finds."""
    for metric, name in HEADLINES.items():
        tests = [
            replace(change, level=change.level / suites) for change in one.changes if change.metric == metric
        ]
        for moved in ([c for c in tests if c.better], [c for c in tests if c.worse]):
            if moved:
                most = max(moved, key=lambda change: abs(change.drop))
                places = sorted(moved, key=lambda change: -abs(change.drop))
                where = listing(
                    language_name(c.scope.language) if c.scope.language else "the mean" for c in places
                )
                old, new = (points(side[metric].value) for side in (most.old, most.new))
                text = f"On {one.suite}, what it {name} is {'better' if most.better else 'worse'} in {where}."
                size = f"The largest change is from {old} to {new}, {in_words(most.difference)}."
                yield Claim(most.difference.value, text, f"{size} {_reason(one, most)}".strip())
    if one.probes:
        gaps = {language_name(code): gap for code, gap in one.probes.items()} | {
            "the mean": average(one.probes.values())
        }
        for sign, verb in ((1, "better"), (-1, "worse")):
            if clear := {
                k: gap for k, gap in gaps.items() if sign * gap.value > 0 and gap.differs(suites * len(gaps))
            }:
                names = sorted(clear, key=lambda name: -abs(clear[name].value))[: len(one.probes)]
                text = f"On {one.suite}, a probe reads its hidden states {verb} in {listing(names)}."
                yield Claim(
                    clear[names[0]].value,
                    text,
                    f"The largest change in AUROC is {in_words(clear[names[0]])}.",
                )


def _reason(one: Comparison, change: Change) -> str:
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
    usable: list[Estimate] = []
    for key in change.scope.keys:
        both = [tasks[key].record.outcomes for tasks in (one.new, one.old)]
        if both[0] is not None and both[1] is not None:
            rows = np.logical_and(*(side.letters[condition] != b"u" for side in filter(None, both)))
            usable += (
                [estimate(both[0].take(rows), change.metric) - estimate(both[1].take(rows), change.metric)]
                if rows.any()
                else []
            )
    rest = average(usable)
    shares = "unusable responses went from {:.0%} to {:.0%}".format(
        *(s[f"{condition}_unusable"].value for s in (old, new))
    )
    if rest.differs() and rest.value * change.difference.value > 0:
        return (
            f"{moves} Besides, {shares}; where both models gave a usable one, the change is {in_words(rest)}."
        )
    return f"That is because {shares}. Where both models gave a usable one, no change in judgement shows."
