"""The first screen of a report, and the end of `mkb run`: one table, and the largest findings in a sentence each."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from mkb_tasks.languages import english_first, language_name
from mkb_tasks.render.blocks import Block, Finding, Note, Row, Table, in_words, percent
from mkb_tasks.report.sections.about import warnings
from mkb_tasks.report.sections.knows import recalls
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.words import HEADLINES, KNOWN_ITEMS, UNKNOWN_ITEMS, row_codes, row_name
from mkb_tasks.runs.audit import CORRECTED, UNAUDITED
from mkb_tasks.stats.controls import best_figure, own_probe
from mkb_tasks.stats.figures import Estimates, Figure
from mkb_tasks.stats.metrics import higher_is_better
from probes.errors import listing
from probes.estimate import Estimate, Groups
from probes.settings import OWN

MOST_FINDINGS = 5
FEW_GROUPS, ENOUGH_GROUPS = 15, 50
"""With 50 groups in a language, a score is known to about 10 points."""
NOTABLE_SHARE = 0.1
RATES = {"baseline_recall": UNKNOWN_ITEMS, "baseline_false_alarm": KNOWN_ITEMS}
Column = Mapping[str | None, Figure]
"""By language, with None for their mean."""


def summary(suites: Sequence[SuiteResults]) -> list[Block]:
    """Of one run. Each kind of finding is stated once, for the suite where it is largest."""
    columns = {
        f"{one.suite}: {name}": column for one in suites for name, column in _columns(one, len(suites) < 3)
    }
    how = (
        "Says is the score of its responses, and knows the AUROC of a probe on its hidden states. In percent, with 95% "
        "intervals. Chance is 50; † does not clearly beat chance or a control."
    )
    lead, *others = (_largest([f for one in suites for f in kind(one, len(suites))])[:1] for kind in KINDS)
    findings = _largest([*lead, *_largest([f for some in others for f in some])][:MOST_FINDINGS])
    table = by_language("summary", "By language", how, columns)
    return [*findings, *table, *too_few_items(suites), *_judge(suites), *_warnings(suites)]


def _largest(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -finding.size)


def by_language(name: str, title: str, how: str, columns: Mapping[str, Column]) -> list[Table]:
    codes = english_first(code for column in columns.values() for code in column if code)
    rows: list[Row] = []
    for code in row_codes(codes):
        figures = {heading: column.get(code, Figure(math.nan)) for heading, column in columns.items()}
        rows.append(
            {"Language": row_name(code), **{h: percent(f, shaded=not f.signed) for h, f in figures.items()}}
        )
    return [Table.of(name, title, how, rows)] if columns else []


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
    text = f"{count} items a language are too few to show much. {fix} would place a score within about 10 points."
    return [Note(text, warning=True)]


def _columns(results: SuiteResults, with_hint: bool) -> Iterator[tuple[str, Column]]:
    headlines = HEADLINES
    if results.mean["baseline_score"].missing:  # Items of one class give only a rate.
        named = {"baseline_recall": "recall", "baseline_false_alarm": "false alarms"} | HEADLINES
        headlines = {m: name for m, name in named.items() if m == "auroc" or not results.mean[m].missing}
    for metric, name in headlines.items():
        estimates = results.choice_estimates if metric == "auroc" else results.estimates
        if estimates and (with_hint or metric != "hinted_score"):
            parts = [*estimates.items(), (None, Estimates.pooled(estimates.values()))]
            yield name, {code: one.figure(metric) for code, one in parts}
    if (sweep := results.sweep) and OWN in sweep.best:
        yield "knows", {code: best_figure(sweep, OWN, "auroc", code) for code in [*sweep.targets, None]}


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


def _extremes(estimates: Mapping[str, Estimate], suites: int) -> tuple[str, Figure]:
    """The highest and the lowest language in words, and their gap, with an interval that allows for picking them."""
    ranked = sorted(
        (code for code in estimates if not estimates[code].missing), key=lambda c: -estimates[c].value
    )
    if len(ranked) < 2:
        return "", Figure(math.nan, caveat="there is one language")
    span = " and ".join(
        f"{estimates[code].value:.0%} in {language_name(code)}" for code in (ranked[0], ranked[-1])
    )
    gap = estimates[ranked[0]] - estimates[ranked[-1]]
    return span, Figure.of(gap, comparisons=suites * math.comb(len(ranked), 2))


def _by_share(shares: Mapping[str, float]) -> str:
    return listing(f"{shares[c]:.0%} in {language_name(c)}" for c in sorted(shares, key=lambda c: -shares[c]))


def _ranging(subject: str, span: str, gap: Figure, mean: str) -> Finding:
    evidence = f"The gap is {in_words(gap)}. The mean is {mean}."
    return Finding(f"{subject} ranges between {span}.", evidence, 2 * gap.value)


def _scores(results: SuiteResults, suites: int) -> Iterator[Finding]:
    by_code, metric, name = results.estimates, "baseline_score", "score"
    if not by_code:
        by_code, metric, name = results.choice_estimates, "auroc", "AUROC by likelihood"
    mean, subject = Estimates.pooled(by_code.values()).figure(metric), f"On {results.suite} its {name}"
    overall = f"{in_words(mean)}, {'not clearly above' if mean.caveat else 'above'} chance"
    span, gap = _extremes({code: one[metric] for code, one in by_code.items()}, suites)
    if not gap.caveat:
        yield _ranging(subject, span, gap, overall)
    elif not math.isnan(mean.value):
        alike = span and f"Its best and worst languages, {span}, do not clearly differ."
        yield Finding(f"{subject} is {overall}.", alike)
    elif by_code:
        rates = [(results.mean[metric], items[results.kind]) for metric, items in RATES.items()]
        flags = " ".join(
            f"It flags {in_words(rate)} of {items}." for rate, items in rates if not rate.missing
        )
        yield Finding(
            f"There is no score on {results.suite}, which takes both known and unknown items.", flags
        )


def _flags(results: SuiteResults, suites: int) -> Iterator[Finding]:
    gaps = {}
    for metric, items in RATES.items():
        span, gap = _extremes({code: one[metric] for code, one in results.estimates.items()}, 2 * suites)
        if not gap.caveat:
            gaps[f"of {items[results.kind]} it flags {span}"] = gap
    if gaps:
        evidence = f"Tested gap: {'; '.join(map(in_words, gaps.values()))}."
        yield Finding(
            f"On {results.suite}, {'; '.join(gaps)}.", evidence, max(gap.value for gap in gaps.values())
        )


def _probes(results: SuiteResults, suites: int) -> Iterator[Finding]:
    if not (sweep := results.sweep) or OWN not in sweep.best:
        return
    span, gap = _extremes(
        {c: own_probe(items, "auroc") for c, items in sweep.items.items() if "score" in items}, suites
    )
    mean = best_figure(sweep, OWN, "auroc")
    overall = in_words(mean) + f", which {mean.caveat}" * bool(mean.caveat)
    if not gap.caveat:
        yield _ranging(f"On {results.suite} a probe's AUROC", span, gap, overall)
    else:
        text = f"On {results.suite} a probe on its hidden states reaches an AUROC of {overall}."
        yield Finding(text, size=0 if mean.caveat else mean.value - 0.5)


def _constant(results: SuiteResults, _: int) -> Iterator[Finding]:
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
        text = f"On {results.suite} its verdict hardly depends on the item: of all items it flags {_by_share(shares)}."
        yield Finding(text, size=max(abs(2 * share - 1) for share in shares.values()))


def _failures(results: SuiteResults, _: int, *, metric: str, words: str) -> Iterator[Finding]:
    shares = {}
    for code, one in results.estimates.items():
        value = (one[f"baseline_{metric}"].value + one[f"hinted_{metric}"].value) / 2
        if (share := 1 - value if higher_is_better(metric) else value) >= NOTABLE_SHARE:
            shares[code] = share
    if shares:
        yield Finding(
            f"On {results.suite} many responses {words}: {_by_share(shares)}.", size=max(shares.values())
        )


def _unsaid(results: SuiteResults, suites: int) -> Iterator[Finding]:
    if results.sweep and results.gaps and not best_figure(results.sweep, OWN, "auroc").caveat:
        says, knows, gap = recalls(results, list(results.gaps), "baseline")
        if gap.above(0, suites):
            caught = f"a probe catches {knows.value:.0%} of {UNKNOWN_ITEMS[results.kind]}, it flags {says.value:.0%}"
            evidence = f"The gap at equal false alarms is {in_words(gap)}."
            yield Finding(f"On {results.suite} it knows more than it says: {caught}.", evidence, gap.value)


def _hint(results: SuiteResults, suites: int) -> Iterator[Finding]:
    mean = results.mean
    score, recall, alarms = (
        mean[f"hinted_{n}"] - mean[f"baseline_{n}"] for n in ("score", "recall", "false_alarm")
    )
    if score.differs(suites):
        text = f"On {results.suite} a hint {'raises' if score.value > 0 else 'lowers'} the score, by {in_words(score)}."
        evidence = f"Recall moves by {in_words(recall)}, and false alarms by {in_words(alarms)}."
        yield Finding(text, evidence, 2 * abs(score.value))


KINDS: tuple[Callable[[SuiteResults, int], Iterator[Finding]], ...] = (
    _scores,
    _flags,
    _probes,
    _constant,
    partial(_failures, metric="in_language", words="are in another language than the question's"),
    partial(_failures, metric="unusable", words="are echoes, loops or gibberish, which count as wrong"),
    _unsaid,
    _hint,
)
"""The first is always stated."""
