"""Before and after, in what the model says. The intervals are those of `mkb gate`."""

from collections.abc import Iterator, Sequence

from mkb_tasks.compare.lineup import (
    Change,
    audited_alike,
    changes,
    differing_settings,
    is_too_unscored,
    line_up,
)
from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import (
    Block,
    Cell,
    Chart,
    Finding,
    Note,
    Panel,
    Section,
    Series,
    Table,
    in_words,
    percent,
    series_of,
)
from mkb_tasks.report.suite import SuiteResults
from mkb_tasks.report.words import ALL_LANGUAGES
from mkb_tasks.stats.figures import Figure
from probes.errors import listing

RANKED = {"baseline_score": "Baseline score", "hinted_score": "Hinted score", "auroc": "Choice AUROC"}
COLUMNS = {
    "score": "Score",
    "recall": "Recall",
    "false_alarm": "False alarms",
    "unusable": "Unusable",
    "auroc": "AUROC",
}


def score_changes(after: SuiteResults, before: SuiteResults) -> Section:
    title = "Change in what it says"
    how = "Both models answered the same items, so each change is measured item by item."
    new, old, audit_notes = audited_alike(after.as_run(), before.as_run())
    runs = {"after": new, "before": old}
    if not runs["after"].tasks.keys() & runs["before"].tasks.keys():
        return Section(title, how)
    order = [*after.languages, None]
    found = sorted(changes(*line_up(runs)[0].values()), key=lambda change: order.index(change.scope.language))
    notes = [
        Note(
            f"The {name.replace('_', ' ')} differs too ({sides}), and may be the cause of a change.",
            warning=True,
        )
        for name, sides in differing_settings(runs).items()
    ]
    if not all(change.difference.paired for change in found):
        notes.append(
            Note("Without --log_samples on both sides the changes are unpaired, with wider intervals.")
        )
    notes += [
        Note(
            f"The judge failed on many responses {side} ({listing(names)}). They count on neither side.", True
        )
        for side, run in runs.items()
        if (names := [task.name for task in run.tasks.values() if is_too_unscored(task)])
    ]
    blocks: list[Block] = [*_findings(found), *map(Note, audit_notes), *notes]
    for metric, name in RANKED.items():
        blocks += _table(
            name, [change for change in found if change.metric.split("_")[0] == metric.split("_")[0]]
        )
    return Section(title, how, [*blocks, *_chart(found)])


def _findings(found: Sequence[Change]) -> Iterator[Finding]:
    for metric, name in RANKED.items():
        some = [change for change in found if change.metric == metric and not change.difference.missing]
        for change in (change for change in some if change.widest):
            cell = percent(change.difference)
            verb = "shows no clear change" if cell.weak else "rose" if change.difference.value > 0 else "fell"
            moved = [
                f"{language_name(one.scope.language)} {percent(one.difference).text}"
                for one in some
                if one.scope.language and not one.widest and (one.better or one.worse)
            ]
            languages = f" After correcting for the number of tests, these moved: {', '.join(moved)}." * bool(
                moved
            )
            yield Finding(
                f"The {name[0].lower()}{name[1:]} {verb}.",
                f"From {change.old[metric].value:.1%} to {change.new[metric].value:.1%}: "
                f"{in_words(change.difference)}.{languages}",
                "may be zero" if cell.weak else "",
            )


def _table(title: str, found: Sequence[Change]) -> Iterator[Table]:
    rows: dict[str, dict[str, Cell]] = {}
    for change in found:
        row = rows.setdefault(
            language_name(change.scope.language) if change.scope.language else ALL_LANGUAGES, {}
        )
        name = COLUMNS[change.metric.split("_", 1)[-1]]
        if name != COLUMNS["unusable"]:
            row |= {
                f"{name}: {when}": percent(side.figure(change.metric))
                for when, side in (("before", change.old), ("after", change.new))
            }
        row[f"{name}: change"] = percent(change.difference)
    if rows:
        yield Table(
            f"change_in_{title.lower().replace(' ', '_')}",
            title,
            "In percent, with paired 95% intervals. † marks what may be chance, or a change that may be zero.",
            ["Language", *next(iter(rows.values()))],
            [[language, *row.values()] for language, row in rows.items()],
        )


def _chart(found: Sequence[Change]) -> Iterator[Chart]:
    codes = list(dict.fromkeys(change.scope.language for change in found if change.scope.language))
    series = [Series("", [-0.6, len(codes) - 0.4], [0, 0], style="dashed", colour=None)]
    for colour, (metric, name) in enumerate(RANKED.items()):
        if some := [change for change in found if change.metric == metric and change.scope.language]:
            positions = [codes.index(change.scope.language or "") for change in some]
            series.append(
                series_of(name, positions, [Figure.of(c.difference) for c in some], colour, "points")
            )
    if len(codes) > 1:
        how = "A line that crosses zero is no evidence of a change."
        yield Chart(
            "changes_by_language", "Change by language", how, [Panel("", series, "", "points", codes)]
        )
