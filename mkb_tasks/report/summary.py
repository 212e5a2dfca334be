"""The first screen of a report, and the end of `mkb run`: one table, and the largest findings in a sentence each."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mkb_tasks.languages import english_first, language_name
from mkb_tasks.render.blocks import Block, Cell, Finding, Note, Table, in_words, percent
from mkb_tasks.report.sections.about import warnings
from mkb_tasks.report.sections.knows import recalls
from mkb_tasks.report.suite import SuiteResults, pooled
from mkb_tasks.report.words import ALL_LANGUAGES, KNOWN_ITEMS, UNKNOWN_ITEMS
from mkb_tasks.runs.audit import CORRECTED, UNAUDITED
from mkb_tasks.stats.controls import best_figure, own_probe
from mkb_tasks.stats.figures import Figure
from probes.errors import listing
from probes.estimate import Estimate, Groups
from probes.settings import OWN

MOST_FINDINGS = 5
FEW_GROUPS, ENOUGH_GROUPS = 15, 50
"""With 50 groups in a language, a score is known to about 10 points."""
NOTABLE_SHARE = 0.1
Column = Mapping[str | None, Figure]
"""By language, with None for their mean."""


@dataclass(frozen=True)
class Claim:
    size: float
    """As a share of the range that the figure can cover, which for a score or an AUROC is 50 to 100."""
    text: str
    evidence: str = ""


def summary(suites: Sequence[SuiteResults]) -> list[Block]:
    """Of one run. Each kind of finding is stated once, for the suite where it is largest."""
    columns = {
        f"{one.suite}: {name}": column for one in suites for name, column in _columns(one, len(suites) < 3)
    }
    how = (
        "Says is the score of its responses, and knows the AUROC of a probe on its hidden states. In percent, with 95% "
        "intervals. Chance is 50; † does not clearly beat chance or a control."
    )
    found = {kind: [claim for one in suites for claim in kind(one, len(suites))] for kind in KINDS}
    lead, *others = (sorted(claims, key=lambda claim: -claim.size)[:1] for claims in found.values())
    largest = sorted((claim for some in others for claim in some), key=lambda claim: -claim.size)
    claims = sorted([*lead, *largest][:MOST_FINDINGS], key=lambda claim: -claim.size)
    findings = [Finding(claim.text, claim.evidence) for claim in claims]
    return [
        *findings,
        *by_language("summary", "By language", how, columns),
        *too_few_items(suites),
        *_judge(suites),
        *_warnings(suites),
    ]


def by_language(name: str, title: str, how: str, columns: Mapping[str, Column]) -> list[Table]:
    codes = english_first(code for column in columns.values() for code in column if code)

    def row(code: str | None) -> list[Cell | str]:
        figures = (column.get(code, Figure(math.nan)) for column in columns.values())
        return [
            language_name(code) if code else ALL_LANGUAGES,
            *(percent(f, shaded=not f.signed) for f in figures),
        ]

    rows = [*map(row, codes), *[row(None)] * (len(codes) > 1)]
    return [Table(name, title, how, ["Language", *columns], rows)] if columns else []


def too_few_items(suites: Sequence[SuiteResults]) -> list[Note]:
    sizes: list[tuple[int, Any, float]] = [
        (len(t.record.outcomes.ids), t.record.outcomes.groups, t.record.suite_items)
        for one in suites
        for t in one.tasks
        if t.record.outcomes
    ]
    sizes += [
        (len(items := one.dump.items(one.dump.languages[0])), items["group"], math.inf)
        for one in suites
        if one.dump and not one.tasks
    ]
    groups, count, most = min(
        ((len(Groups.of(names).codes), n, most) for n, names, most in sizes), default=(FEW_GROUPS, 0, 0)
    )
    if groups >= FEW_GROUPS:
        return []
    needed = 10 * math.ceil(count / groups * ENOUGH_GROUPS / 10)
    fix = f"--limit {needed}" if needed <= most else f"About {needed} items, of which the data has {most},"
    return [
        Note(
            f"{count} items a language are too few to show much. {fix} would place a score within about 10 points.",
            True,
        )
    ]


def _columns(results: SuiteResults, with_hint: bool) -> Iterator[tuple[str, Column]]:
    for name, estimates, metric in (
        ("says", results.estimates, "baseline_score"),
        ("says with a hint", results.estimates if with_hint else {}, "hinted_score"),
        ("prefers (AUROC)", results.choice_estimates, "auroc"),
    ):
        if estimates:
            yield (
                name,
                {code: one.figure(metric) for code, one in [*estimates.items(), (None, pooled(estimates))]},
            )
    if (sweep := results.sweep) and OWN in sweep.best:
        yield (
            "knows",
            {
                code: best_figure(sweep, OWN, "auroc", n)
                for n, code in [*enumerate(sweep.targets), (None, None)]
            },
        )


def _judge(suites: Sequence[SuiteResults]) -> list[Note]:
    tasks = [task for one in suites for task in one.scores.values()]
    audited = [task.record.language for task in tasks if task.audited]
    words = f" Audited in {listing(map(language_name, audited))}. {CORRECTED}" * bool(audited)
    words += f" {UNAUDITED}" * (
        len(audited) < len(tasks) and len({task.record.language for task in tasks}) > 1
    )
    return [Note(f"Judge: {listing(str(task.record.judge) for task in tasks)}.{words}")] if tasks else []


def _warnings(suites: Sequence[SuiteResults]) -> list[Note]:
    texts = list(dict.fromkeys(note.text for one in suites for note in warnings(one)))
    more = f" The report has {len(texts) - 1} more warnings, under each suite." * (len(texts) > 1)
    return [Note(texts[0] + more, warning=True)] if texts else []


def _extremes(estimates: Mapping[str, Estimate], suites: int) -> tuple[str, str, Figure] | None:
    """The highest and the lowest language, and their gap, with an interval that allows for having picked them."""
    ranked = sorted(
        (code for code in estimates if not estimates[code].missing), key=lambda code: -estimates[code].value
    )
    if len(ranked) < 2:
        return None
    gap = estimates[ranked[0]] - estimates[ranked[-1]]
    return ranked[0], ranked[-1], Figure.of(gap, comparisons=suites * math.comb(len(ranked), 2))


def _span(estimates: Mapping[str, Estimate], high: str, low: str) -> str:
    return " and ".join(f"{estimates[code].value:.0%} in {language_name(code)}" for code in (high, low))


def _scores(results: SuiteResults, suites: int) -> Iterator[Claim]:
    by_code, metric, name = results.estimates, "baseline_score", "score"
    if not by_code:
        by_code, metric, name = results.choice_estimates, "auroc", "AUROC by likelihood"
    scores, mean = {code: one[metric] for code, one in by_code.items()}, pooled(by_code)
    overall = (
        f"{in_words(mean[metric])}, {'not clearly above' if mean.figure(metric).caveat else 'above'} chance"
    )
    extremes = _extremes(scores, suites)
    if extremes and not extremes[2].caveat:
        text = f"On {results.suite} its {name} ranges between {_span(scores, *extremes[:2])}."
        yield Claim(
            2 * extremes[2].value, text, f"The gap is {in_words(extremes[2])}. The mean is {overall}."
        )
    elif not mean[metric].missing:
        alike = (
            f"Its best and worst languages, {_span(scores, *extremes[:2])}, do not clearly differ."
            if extremes
            else ""
        )
        yield Claim(0, f"On {results.suite} its {name} is {overall}.", alike)
    elif by_code:
        rates = (("recall", UNKNOWN_ITEMS), ("false_alarm", KNOWN_ITEMS))
        flags = [
            f"It flags {in_words(one)} of {items[results.kind]}."
            for rate, items in rates
            if not (one := mean[f"baseline_{rate}"]).missing
        ]
        yield Claim(
            0,
            f"There is no score on {results.suite}, which takes both known and unknown items.",
            " ".join(flags),
        )


def _flags(results: SuiteResults, suites: int) -> Iterator[Claim]:
    gaps = []
    for metric, items in (("baseline_recall", UNKNOWN_ITEMS), ("baseline_false_alarm", KNOWN_ITEMS)):
        rates = {code: one[metric] for code, one in results.estimates.items()}
        if (extremes := _extremes(rates, 2 * suites)) and not extremes[2].caveat:
            gaps.append((extremes[2], f"of {items[results.kind]} it flags {_span(rates, *extremes[:2])}"))
    if gaps:
        text = f"On {results.suite}, {'; '.join(words for _, words in gaps)}."
        yield Claim(
            max(gap.value for gap, _ in gaps),
            text,
            f"Tested gap: {'; '.join(in_words(gap) for gap, _ in gaps)}.",
        )


def _probes(results: SuiteResults, suites: int) -> Iterator[Claim]:
    if not (sweep := results.sweep) or OWN not in sweep.best:
        return
    aurocs = {code: own_probe(items, "auroc") for code, items in sweep.items.items() if "score" in items}
    mean = best_figure(sweep, OWN, "auroc")
    caveat = f", which {mean.caveat}" * bool(mean.caveat)
    if (extremes := _extremes(aurocs, suites)) and not extremes[2].caveat:
        text = f"On {results.suite} a probe's AUROC ranges between {_span(aurocs, *extremes[:2])}."
        yield Claim(
            2 * extremes[2].value,
            text,
            f"The gap is {in_words(extremes[2])}. The mean is {in_words(mean)}{caveat}.",
        )
    else:
        size = 0 if mean.caveat else mean.value - 0.5
        yield Claim(
            size,
            f"On {results.suite} a probe on its hidden states reaches an AUROC of {in_words(mean)}{caveat}.",
        )


def _constant(results: SuiteResults, _: int) -> Iterator[Claim]:
    """Languages in which both classes of item nearly always get the same usable verdict."""
    shares = {}
    for code, one in results.estimates.items():
        recall, alarms = one["baseline_recall"], one["baseline_false_alarm"]
        always = min(recall.value, alarms.value) >= 0.8 and alarms.above(0.5)
        never = max(recall.value, alarms.value) <= 0.1 and recall.interval().high < 0.5
        if not (recall.missing or alarms.missing) and (
            always or (never and one["baseline_unusable"].value < 0.5)
        ):
            shares[code] = (recall.value + alarms.value) / 2
    if shares:
        ordered = sorted(shares, key=shares.__getitem__, reverse=True)
        parts = listing(f"{shares[code]:.0%} in {language_name(code)}" for code in ordered)
        text = f"On {results.suite} its verdict hardly depends on the item: of all items it flags {parts}."
        yield Claim(max(abs(2 * share - 1) for share in shares.values()), text)


def _failures(
    metric: str, words: str, share: Callable[[float], float]
) -> Callable[[SuiteResults, int], Iterator[Claim]]:
    def claims(results: SuiteResults, _: int) -> Iterator[Claim]:
        both = {
            code: (one[f"baseline_{metric}"].value + one[f"hinted_{metric}"].value) / 2
            for code, one in results.estimates.items()
        }
        shares = {code: share(value) for code, value in both.items() if share(value) >= NOTABLE_SHARE}
        if ordered := sorted(shares, key=shares.__getitem__, reverse=True):
            parts = listing(f"{shares[code]:.0%} in {language_name(code)}" for code in ordered)
            yield Claim(shares[ordered[0]], f"On {results.suite} many responses {words}: {parts}.")

    return claims


def _unsaid(results: SuiteResults, suites: int) -> Iterator[Claim]:
    if results.sweep and results.gaps and not best_figure(results.sweep, OWN, "auroc").caveat:
        says, knows, gap = recalls(results, list(results.gaps), "baseline")
        if gap.above(0, suites):
            caught = f"a probe catches {knows.value:.0%} of {UNKNOWN_ITEMS[results.kind]}, it flags {says.value:.0%}"
            yield Claim(
                gap.value,
                f"On {results.suite} it knows more than it says: {caught}.",
                f"The gap at equal false alarms is {in_words(gap)}.",
            )


def _hint(results: SuiteResults, suites: int) -> Iterator[Claim]:
    mean = pooled(results.estimates)
    score, recall, alarms = (
        mean[f"hinted_{name}"] - mean[f"baseline_{name}"] for name in ("score", "recall", "false_alarm")
    )
    if score.differs(suites):
        text = f"On {results.suite} a hint {'raises' if score.value > 0 else 'lowers'} the score, by {in_words(score)}."
        yield Claim(
            2 * abs(score.value),
            text,
            f"Recall moves by {in_words(recall)}, and false alarms by {in_words(alarms)}.",
        )


KINDS = (
    _scores,
    _flags,
    _probes,
    _constant,
    _failures("in_language", "are in another language than the question's", lambda share: 1 - share),
    _failures("unusable", "are echoes, loops or gibberish, which count as wrong", float),
    _unsaid,
    _hint,
)
"""The first is always stated."""
