"""Put the sections in order: the findings, then each suite in a fold of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from mkb_tasks.languages import english_first, language_name
from mkb_tasks.render.blocks import Section
from mkb_tasks.report.changes import what_changed
from mkb_tasks.report.comparison import Comparison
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
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.summary import summary
from probes.errors import listing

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


def report_sections(suites: Sequence[SuiteResults]) -> Iterator[Section]:
    for results in suites:
        results.add_sweeps()
    runs = {one.run: f"{one.run.name}{' (dump)' * (not one.run.tasks)}: " for one in suites}
    prefixes = runs if len(runs) > 1 else dict.fromkeys(runs, "")
    for run, prefix in prefixes.items():
        yield Section(f"{prefix}Findings", "", summary([one for one in suites if one.run is run]))
    for results in suites:
        sections = [
            Section("Warnings", "", about.warnings(results)),
            *(section(results) for section in SECTIONS),
        ]
        yield from (replace(section, group=prefixes[results.run] + results.suite) for section in sections)


def with_comparison(sections: Sequence[Section], compared: Sequence[Comparison]) -> list[Section]:
    """What changed takes the first screen, and the later model's own findings fold away with the rest."""
    details = [replace(s, group=f"{one.suite}, before and after") for one in compared for s in one.sections]
    own = (replace(section, group=section.group or "The later model's findings") for section in sections)
    return [Section("What changed", "", what_changed(compared)), *details, *own]


def title(suites: Sequence[SuiteResults]) -> str:
    names = {results.run.model.name for results in suites}
    if len(names) > 1:
        return "Do these models know where their knowledge ends?"
    return f"Does {PurePath(names.pop()).name or 'the model'} know where its knowledge ends?"


def subtitle(suites: Sequence[SuiteResults]) -> str:
    names = ", ".join(map(language_name, english_first(code for one in suites for code in one.languages)))
    return f"{listing(str(one.run.model) for one in suites)} on {listing(one.suite for one in suites)}, in {names}"
