"""The gate's decision in words and tables, and as JUnit XML."""

import math
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mkb_tasks.compare.gate.examples import Example
from mkb_tasks.compare.gate.verdict import Decision, is_headline
from mkb_tasks.compare.lineup import Change
from mkb_tasks.render.blocks import Block, Cell, Finding, Note, Row, Table, in_words, percent, points
from mkb_tasks.render.text import one_line
from mkb_tasks.stats.paired import POWER

MOST_REGRESSIONS = 20


def findings(verdict: Decision) -> list[Block]:
    """The decision and its reasons."""
    blocks: list[Block] = [Finding(f"{verdict.status.name.replace('_', ' ')}.", _reason(verdict))]
    reasons = (*verdict.obstacles, *verdict.doubts, *map(str, verdict.breaches))
    blocks += [Note(reason, warning=True) for reason in reasons]
    return blocks + [Note(warning) for warning in verdict.warnings]


def tables(verdict: Decision, examples: Sequence[Example] = ()) -> Iterator[Table]:
    if shown := verdict.regressions[:MOST_REGRESSIONS]:
        how = (
            f"The {len(shown)} most significant of {len(verdict.regressions)}, in points, with 95% intervals."
        )
        rows = (_row(c) | {"p": Cell(c.difference.p_value, f"{c.difference.p_value:.1g}")} for c in shown)
        yield Table.of("worse", "What got worse", how, rows)
    if examples:
        columns = ["Where", "Id", "Label", "Text", "Old", "New"]
        yield Table("examples", "Examples", "Items that the new run handles worse.", columns, examples)
    if verdict.changes:
        yield _overview(verdict)


def describe(change: Change) -> str:
    old, new = (points(side[change.metric].value) for side in (change.old, change.new))
    size = in_words(change.difference)
    return f"{change.scope}: {change.metric} went from {old} to {new}, by {size}, p = {change.difference.p_value:.1g}."


def _reason(verdict: Decision) -> str:
    if not verdict.changes:
        return "Nothing was tested."
    found = f"Significantly worse in {len(verdict.regressions)} of {len(verdict.changes)} tests"
    if verdict.tolerance:
        found += f", beyond the tolerance of {100 * verdict.tolerance:g} points"
    if verdict.breaches:
        found += f"; outside {len(verdict.breaches)} of {len(verdict.limits)} floors and ceilings"
    return f"{found}. This run could have detected these drops, in points: {'; '.join(_reach(verdict))}."


def _reach(verdict: Decision) -> Iterator[str]:
    for name, metric in (("score", "score"), ("recall", "recall"), ("AUROC", "auroc")):
        if tests := [change for change in verdict.changes if change.metric.endswith(metric)]:
            sizes = (
                max(change.detectable(verdict.tolerance) for change in some)
                for some in ([c for c in tests if c.widest], [c for c in tests if c.scope.language])
            )
            pooled, single = ("not even 100" if math.isinf(size) else points(size) for size in sizes)
            yield f"{name} {pooled} pooled and {single} in one language"


def _overview(verdict: Decision) -> Table:
    rows: list[Row] = []
    for change in filter(is_headline, verdict.changes):
        size = change.detectable(verdict.tolerance)
        tolerated = "worse, within tolerance" if change.worse else "better" if change.better else ""
        result = "WORSE" if change in verdict.regressions else tolerated
        detectable = percent(math.nan if math.isinf(size) else size)
        rows.append({**_row(change), "Detectable": detectable, "Result": result})
    how = f"In points, with 95% intervals. † may be chance or zero. A detectable drop fails {POWER:.0%} of the time."
    return Table.of("scores", "Scores", how, rows)


def _row(change: Change) -> dict[str, Cell | str]:
    figures = {"Old": change.old.figure(change.metric), "New": change.new.figure(change.metric)}
    cells = {name: percent(figure) for name, figure in figures.items()} | {
        "Change": percent(change.difference)
    }
    return {"Where": str(change.scope), "Metric": change.metric, **cells}


def junit_xml(verdict: Decision, examples: Sequence[Example]) -> bytes:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="mkb gate")

    def add_case(place: object, name: str) -> Element:
        return SubElement(suite, "testcase", classname=one_line(f"mkb.{place}"), name=name)

    for number, reason in enumerate((*verdict.obstacles, *verdict.doubts), 1):
        SubElement(add_case("runs", f"comparable {number}"), "error", message=one_line(reason))
    for change in verdict.changes:
        case = add_case(change.scope, change.metric)
        if change in verdict.regressions:
            shown = [e for e in examples if e.where == f"{change.scope} {change.metric}"]
            failure = SubElement(case, "failure", message=one_line(describe(change)))
            failure.text = "\n".join(line for example in shown for line in example.lines())
    for check in verdict.limits:
        case = add_case(check.scope, f"{check.metric} limit")
        if check.breached:
            SubElement(case, "failure", message=one_line(str(check)))
    SubElement(suite, "system-out").text = "\n".join(map(one_line, verdict.warnings))

    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        for element in (root, suite):
            element.set(attribute, str(len(suite.findall(f".//{tag}"))))
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)
