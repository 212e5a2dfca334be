"""Before and after, in what the model says. The intervals are those of `mkb gate`."""

from collections.abc import Iterator, Sequence

from mkb_tasks.compare.lineup import Change
from mkb_tasks.languages import language_name
from mkb_tasks.render.blocks import Cell, Section, Table, percent
from mkb_tasks.report.words import ALL_LANGUAGES
from mkb_tasks.stats.metrics import split_name

RANKED = {"baseline_score": "Baseline score", "hinted_score": "Hinted score", "auroc": "Choice AUROC"}
COLUMNS = {
    "score": "Score",
    "recall": "Recall",
    "false_alarm": "False alarms",
    "unusable": "Unusable",
    "auroc": "AUROC",
}


def score_changes(found: Sequence[Change]) -> Section:
    ordered = sorted(found, key=lambda change: change.scope.language is None)
    tables = [
        table
        for metric, name in RANKED.items()
        for table in _table(
            name, [one for one in ordered if split_name(one.metric)[0] == split_name(metric)[0]]
        )
    ]
    return Section(
        "Change in what it says", "Both models answered the same items, so changes are paired.", tables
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
