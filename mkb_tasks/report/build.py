"""Put the sections in order: the findings, then each suite in a fold of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mkb_tasks.render.blocks import Section
from mkb_tasks.report.comparison import SuiteChanges, what_changed
from mkb_tasks.report.sections import (
    about,
    facets,
    geometry,
    guard,
    items,
    knows,
    layers,
    probing,
    scores,
    variants,
)
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.summary import summary


def report_sections(
    suites: Sequence[SuiteResults], layer: int | None = None, source: str | None = None
) -> Iterator[Section]:
    """`layer` and `source` are those that the user asked to see."""
    runs = {one.run: f"{one.run.name}{' (dump)' * (not one.run.tasks)}: " for one in suites}
    prefixes = runs if len(runs) > 1 else dict.fromkeys(runs, "")
    # First, as fitting probes may add warnings.
    folds = [
        replace(s, group=prefixes[one.run] + one.suite) for one in suites for s in _fold(one, layer, source)
    ]
    for run, prefix in prefixes.items():
        yield Section(f"{prefix}Findings", "", summary([one for one in suites if one.run is run]))
    yield from folds


def _fold(results: SuiteResults, layer: int | None, source: str | None) -> Iterator[Section]:
    sweep, dump, others = results.sweep, results.dump, results.variants
    yield Section("Warnings", "", about.warnings(results))
    if results.scores:
        yield scores.answers(results)
    if len(results.scores) > 1:
        yield scores.between_languages(results)
    if results.choices:
        yield scores.choices(results)
    if sweep and dump:
        if sweep.best:
            yield probing.best_layers(sweep)
        if results.gaps:
            yield knows.knows_versus_says(results, sweep)
        yield layers.layer_by_layer(sweep, layer, source)
        if sweep.best:
            yield geometry.shape(dump.select(sweep.targets), sweep, layer)
        if others:
            yield variants.other_sweeps(sweep, others)
        yield guard.guarded(results, dump)
    yield from (facets.facets(results), items.browser(results), about.provenance(results))


def with_comparison(sections: Sequence[Section], compared: Sequence[SuiteChanges]) -> list[Section]:
    """What changed takes the first screen, and the later model's own findings fold away with the rest."""
    details = [
        replace(s, group=f"{one.after.suite}, before and after") for one in compared for s in one.sections
    ]
    own = (replace(section, group=section.group or "The later model's findings") for section in sections)
    return [Section("What changed", "", what_changed(compared)), *details, *own]
