"""Where the figures came from, and what a reader should be warned of."""

from collections.abc import Iterable, Iterator

from mkb_tasks.compare.lineup import settings, unscored_share
from mkb_tasks.render.blocks import Note, Section, Table
from mkb_tasks.report.suite import SuiteResults


def warnings(results: SuiteResults) -> list[Note]:
    texts = [*results.notices, *(notice for task in results.tasks for notice in task.record.notices)]
    texts += [notice for part in (results.dump, results.sweep) if part for notice in part.notices]
    if any(map(unscored_share, results.tasks)):
        texts.append("Some responses are unscored, and left out. Repeat the run, or mkb rescore.")
    records = [task.record for task in results.scores.values()]
    if any(record.parallel for record in records) and len({record.items for record in records}) > 1:
        texts.append(
            "The languages were scored on different numbers of items, so gaps partly reflect the items."
        )
    if any(task.record.outcomes is None for task in results.tasks):
        texts.append("Without --log_samples nothing can be paired item by item, so some intervals are wider.")
    if (results.dump and results.dump.tuned_on) or any(task.record.tuned_on for task in results.tasks):
        texts.append(
            "The model was fine-tuned on some of these items, and they count in this suite's own sections. "
            "Only the comparison that --against makes leaves them out."
        )
    return [Note(text, warning=True) for text in dict.fromkeys(texts)]


def provenance(results: SuiteResults) -> Section:
    rows = [[name, value] for name, value in _facts(results) if value]
    how = "Intervals are 95% and treat an item, its partner and its translations as one observation."
    return Section(
        "How it was measured", how, [Table("settings", "Settings", "", ["Setting", "Value"], rows)]
    )


def _facts(results: SuiteResults) -> Iterator[tuple[str, str]]:
    records = [task.record for task in results.tasks]
    yield "Model", results.run.name
    yield "Weights", _distinct([results.run.model.dtype, results.run.model.weights])
    yield "Suite", f"{results.suite} ({results.kind})"
    yield "Data", _distinct(f"{key} {value}" for record in records for key, value in record.source.items())
    dumped = (
        f"{len(dump.items(code)):,}" for dump in filter(None, [results.dump]) for code in dump.languages
    )
    yield "Items a language", _distinct([f"{r.items:,} of {r.suite_items:,}" for r in records] or dumped)
    yield "Scores", _distinct(task.path.parent for task in results.tasks)
    yield "Judge", _distinct(record.judge for record in records)
    yield "Prompt version", _distinct(record.prompt_version for record in records)
    for name in settings(records[0]) if records else ():
        yield name.replace("_", " ").capitalize(), _distinct(settings(record)[name] for record in records)
    yield ("Token budget", _distinct(f"{r.language} {r.max_new_tokens}" for r in records if r.max_new_tokens))
    if dump := results.dump:
        template = "in" if dump.model["template"] else "without"
        layout = f"{len(dump.layers)} layers of width {dump.width}"
        yield "Dump", f"{dump.path}: {layout}, {template} the chat template"
    if sweep := results.sweep:
        folds = max(items["fold"].nunique() for items in sweep.items.values())
        chosen = sweep.settings
        yield "Probes", _distinct([f"{chosen.probe}, C={chosen.C}, {folds} grouped folds", chosen.variant])


def _distinct(values: Iterable[object]) -> str:
    return ", ".join(dict.fromkeys(str(value) for value in values if value))
