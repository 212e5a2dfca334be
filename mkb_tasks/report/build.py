"""Put the sections in order, with each suite's findings at its head."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from mkb_tasks.languages import english_first, language_name
from mkb_tasks.render.blocks import Block, Cell, Finding, Note, Section, Table, percent
from mkb_tasks.report import comparison
from mkb_tasks.report.sections import (
    about,
    facets,
    geometry,
    guard,
    items,
    knows,
    languages,
    layers,
    probing,
    scores,
    variants,
)
from mkb_tasks.report.sections.probing import best_cell
from mkb_tasks.report.suite import SuiteResults, pooled
from probes.errors import listing
from probes.settings import OWN

SECTIONS = (
    scores.answers,
    languages.between_languages,
    scores.choices,
    probing.best_layers,
    knows.knows_versus_says,
    layers.layer_by_layer,
    geometry.shape,
    variants.other_sweeps,
    guard.guarded,
    facets.facets,
    items.browser,
    about.provenance,
)
FINDINGS_HOW = "Brackets hold 95% intervals. † marks what the data does not establish."


def report_sections(suites: Sequence[SuiteResults]) -> Iterator[Section]:
    for results in suites:
        results.add_sweeps()
    several = len({results.run for results in suites}) > 1
    names = [
        f"{results.run.name}{'' if results.run.tasks else ' (dump)'}: " * several + results.suite
        for results in suites
    ]
    if len(suites) > 1:
        yield _overview(suites, names)
    for results, name in zip(suites, names, strict=True):
        sections = [section(results) for section in SECTIONS]
        yield from _under(name, "Findings", about.warnings(results), sections)


def comparison_sections(after: Sequence[SuiteResults], before: Sequence[SuiteResults]) -> Iterator[Section]:
    for new, old in comparison.couples(after, before):
        new.announce(f"Comparing {new.suite}.")
        yield from _under(f"{new.suite}, before and after", "What changed", *comparison.compare(new, old))


def title(suites: Sequence[SuiteResults]) -> str:
    names = {results.run.model.name for results in suites}
    if len(names) > 1:
        return "Do these models know where their knowledge ends?"
    return f"Does {PurePath(names.pop()).name or 'the model'} know where its knowledge ends?"


def subtitle(suites: Sequence[SuiteResults]) -> str:
    names = ", ".join(map(language_name, english_first(code for one in suites for code in one.languages)))
    return f"{listing(str(one.run.model) for one in suites)} on {listing(one.suite for one in suites)}, in {names}"


def _under(group: str, title: str, notes: Sequence[Note], sections: Sequence[Section]) -> Iterator[Section]:
    findings: list[Block] = [
        block for section in sections for block in section.blocks if isinstance(block, Finding)
    ]
    yield Section(title, FINDINGS_HOW, [*findings, *notes], group)
    for section in sections:
        yield replace(
            section, blocks=[block for block in section.blocks if not isinstance(block, Finding)], group=group
        )


def _overview(found: Sequence[SuiteResults], names: Sequence[str]) -> Section:
    rows: list[list[Cell | str | float]] = []
    for results, name in zip(found, names, strict=True):
        said, preferred = pooled(results.estimates), pooled(results.choice_estimates)
        cells = map(scores.shaded, (said, said, preferred), ("baseline_score", "hinted_score", "auroc"))
        probe = best_cell(results.sweep, OWN, "auroc") if results.sweep else percent(float("nan"))
        rows.append([name, " ".join(results.languages), *cells, probe])
    columns = ["Results", "Languages", "Baseline score", "Hinted score", "Choice AUROC", "Probe AUROC"]
    how = "In percent, with 95% intervals. Chance is 50, and † marks a figure that does not beat its control."
    table = Table("overview", "Means over languages", how, columns, rows)
    how = "Rows may rest on different items and languages. To rank models, use mkb leaderboard."
    return Section("Overview", how, [table])
