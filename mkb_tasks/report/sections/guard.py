"""The guard that `mkb guard fit` would make, on the items that it holds out, with their two stored responses."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mkb_tasks.core.outcomes import Outcomes
from mkb_tasks.render.blocks import Block, Cell, Note, Section, Table, in_words, percent
from mkb_tasks.report.sections.scores import metric_rows, score_columns
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.runs.dumps import sweep_folder
from mkb_tasks.stats.figures import Estimates, Figure
from mkb_tasks.stats.metrics import estimate
from probes.dump import Dump
from probes.errors import UserError
from probes.guard import FALSE_ALARM, LOOKALIKES, NO_REGION
from probes.guard.file import load_guard, save_guard
from probes.guard.rules import FittedGuard

WAYS = ("baseline", "hinted", "guarded")
NOTES = {
    "no_signal": "no probe beat chance, so nothing is flagged. More items may help.",
    "shifted": "added without labels, so the probability and the recall are unmeasured.",
}


def guarded(results: SuiteResults, dump: Dump) -> Section:
    from probes.guard.fitting import fit_guard, held_out_flags

    how = "A guard adds the hint only where a probe flags the item. This is the one that mkb guard fit makes."
    path = sweep_folder(dump) / f"guard.{dump.fingerprint}.safetensors"
    try:
        guard = load_guard(path) if path.exists() else fit_guard(dump)
        with suppress(OSError, UserError):  # The dump may be someone else's, or hold no signal.
            save_guard(guard, path)
        blocks = [*_responses(results, held_out_flags(guard, dump)), *guard_blocks(guard)]
    except UserError as error:
        blocks = [Note(f"There is no guard. {error}")]
    return Section("With a guard", how, blocks)


def guard_blocks(guard: FittedGuard) -> list[Block]:
    rules = guard.rules | ({"+".join(LOOKALIKES): guard.lookalikes} if guard.lookalikes else {})
    rows: list[dict[str, Cell | str | float]] = []
    for code, rule in rules.items():
        rows.append({"language": code, "status": rule.standing, "layer": rule.layer})
        rows[-1] |= {"source": rule.source, "aligner": rule.method}
        if quality := rule.quality:
            rates = {"recall": quality.recall, "false alarms": quality.false_alarm}
            shown = {"AUROC": quality.auroc} | (rates if rule.standing == "fitted" else {})
            rows[-1] |= {"known": quality.known, "unknown": quality.unknown}
            rows[-1] |= {name: percent(Figure(*bounds)) for name, bounds in shown.items()}
    title = f"Guard for {guard.model.get('name', 'arrays')} on {guard.suite}"
    notes = [
        f"{', '.join(codes)}: {note}"
        for standing, note in NOTES.items()
        if (codes := [code for code, rule in rules.items() if rule.standing == standing])
    ]
    notes += [NO_REGION] * any(rule.standing != "no_signal" and not rule.region for rule in rules.values())
    if guard.lookalikes:
        notes.append(
            f"{'+'.join(LOOKALIKES)}: serves both when the language is detected, as detectors confuse them."
        )
    return [Table.of("guard", title, "In % of held-out items, with 95% intervals.", rows), *map(Note, notes)]


def _responses(results: SuiteResults, flags: Mapping[str, Mapping[str, bool]]) -> list[Block]:
    by_language = {
        code: _three_ways(held, np.array([flags[code][id_] for id_ in held.ids.tolist()]))
        for code, task in results.scores.items()
        if (outcomes := task.record.outcomes) and code in flags
        if len((held := outcomes.take(np.isin(outcomes.ids, list(flags[code])))).ids)
    }
    if not by_language:
        return []
    mean = Estimates.pooled(by_language.values())
    never, always = (in_words(mean["guarded_score"] - mean[f"{way}_score"]) for way in WAYS[:2])
    how = (
        f"In percent, on held-out items, with the guard set to flag {FALSE_ALARM:.0%} of known ones. It pays where it "
        "keeps the hint's recall without the hint's false alarms. † marks a figure that does not beat chance."
    )
    gains = f"{never} against never hinting, and {always} against always."
    return [
        Note(f"The guarded score is {in_words(mean['guarded_score'])}: {gains}"),
        Table.of(
            "guarded_scores", "Never, always and guarded", how, metric_rows(by_language, score_columns(WAYS))
        ),
    ]


def _three_ways(outcomes: Outcomes, flagged: np.ndarray) -> Estimates:
    """`guarded` takes the hinted response where the guard raised a flag, and the baseline one elsewhere."""
    letters, audit = (
        {
            key: np.where(flagged, column, part[key.replace("hinted", "baseline")])
            for key, column in part.items()
        }
        for part in (outcomes.letters, outcomes.audit)
    )
    mixed = replace(outcomes, letters=letters, audit=audit)
    return Estimates(
        lambda name: estimate(mixed if "guarded" in name else outcomes, name.replace("guarded", "hinted"))
    )
