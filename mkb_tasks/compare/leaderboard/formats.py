"""A leaderboard as Markdown, CSV, JSON and a page."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mkb_tasks.compare.leaderboard.build import Leaderboard
from mkb_tasks.compare.leaderboard.standings import Board, Standing
from mkb_tasks.compare.leaderboard.tables import board_tables, training_charts
from mkb_tasks.render.blocks import Block, Note, Section
from mkb_tasks.render.export import write_csv
from mkb_tasks.render.page import render_page
from mkb_tasks.render.text import markdown
from mkb_tasks.runs.audit import UNAUDITED
from mkb_tasks.stats.figures import Figure
from probes.files import write_atomically

FORMAT = 1
TITLE = "Knowledge-boundary leaderboard"
READING = (
    "Score is the mean of recall (unknown items flagged) and the share of known items answered: flagging all or "
    "none gives 50, gibberish 0. A model's rank is 1 plus the number of models that a paired test finds better. "
    "Recall, false alarms, unusable and agreement between languages are for the {by} prompt. Click a heading to sort."
)


def blocks(leaderboard: Leaderboard) -> list[Block]:
    return [
        *board_tables(leaderboard),
        Note(_provenance(leaderboard)),
        *_judge_error(leaderboard),
        *_warnings(leaderboard),
    ]


def as_page(leaderboard: Leaderboard) -> str:
    ranking: list[Block] = [*_warnings(leaderboard), *board_tables(leaderboard), *_judge_error(leaderboard)]
    sections = [
        Section("Ranking", READING.format(by=leaderboard.by), ranking),
        Section("Over training", "Checkpoints whose names hold a step.", list(training_charts(leaderboard))),
    ]
    return render_page(TITLE, sections, subtitle=_provenance(leaderboard))


def as_json(leaderboard: Leaderboard) -> str:
    content = {
        "format": FORMAT,
        "notes": leaderboard.notes,
        "runs": {
            name: {
                "model": asdict(run.model),
                "step": run.step,
                "folder": str(run.folder),
                "differing_settings": leaderboard.settings[name],
            }
            for name, run in leaderboard.runs.items()
        },
        "boards": [
            {
                "board": board.title,
                "ranked_by": board.metrics[0] if board.is_ranked else None,
                "standings": [_row(board, s) for s in board.standings],
            }
            for board in leaderboard.boards
        ],
    }
    return json.dumps(content, indent=1, allow_nan=False) + "\n"


def as_table(leaderboard: Leaderboard) -> tuple[list[str], list[list[object]]]:
    """A row for each board and run, then one for each of its languages."""
    rows: list[dict[str, object]] = []
    for board in leaderboard.boards:
        for one in board.standings:
            place = {"board": board.title, "model": one.name, "language": "all"}
            run = {"step": leaderboard.runs[one.name].step, **leaderboard.settings[one.name]}
            rank = {"rank": one.rank, "unranked": one.unranked, "worst": " ".join(one.worst or ())}
            rows.append({**place, **rank, **run, **_columns(one.averages)})
            if board.scope.suite:
                rows += [{**place, "language": key[1], **run, **_columns(f)} for key, f in one.tasks.items()]
    header = list(dict.fromkeys(name for row in rows for name in row))
    return header, [[row.get(name) for name in header] for row in rows]


def write_leaderboard(leaderboard: Leaderboard, kind: str, path: Path) -> None:
    """`kind` is md, csv, json or html."""
    if kind == "csv":
        write_csv(path, *as_table(leaderboard))
    elif kind == "md":
        write_atomically(path, markdown(TITLE, blocks(leaderboard)))
    else:
        write_atomically(path, (as_json if kind == "json" else as_page)(leaderboard))


def _row(board: Board, standing: Standing) -> dict[str, Any]:
    row = {
        "model": standing.name,
        "rank": standing.rank,
        "unranked": standing.unranked or None,
        "averages": _figures(standing.averages),
        "intervals": {
            name: (f.low, f.high) for name, f in standing.averages.items() if math.isfinite(f.low + f.high)
        },
        "caveats": {name: figure.caveat for name, figure in standing.averages.items() if figure.caveat},
        "worst": standing.worst and dict(zip(("suite", "language"), standing.worst, strict=True)),
    }
    languages = {language: _figures(figures) for (_, language), figures in standing.tasks.items()}
    return {**row, "languages": languages} if board.scope.suite else row


def _figures(figures: Mapping[str, Figure]) -> dict[str, float]:
    return {name: figure.value for name, figure in figures.items() if math.isfinite(figure.value)}


def _columns(figures: Mapping[str, Figure]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, figure in figures.items():
        numbers = {name: figure.value, f"{name}_low": figure.low, f"{name}_high": figure.high}
        cells |= {column: number for column, number in numbers.items() if math.isfinite(number)}
        cells |= {f"{name}_caveat": figure.caveat} if figure.caveat else {}
    return cells


def _warnings(leaderboard: Leaderboard) -> list[Note]:
    return [Note(note, warning=True) for note in leaderboard.notes]


def _judge_error(leaderboard: Leaderboard) -> list[Note]:
    tasks = [task for run in leaderboard.runs.values() for task in run.tasks.values() if task.record.judge]
    several = len({task.record.language for task in tasks}) > 1
    return [Note(UNAUDITED)] if several and not all(task.audited for task in tasks) else []


def _provenance(leaderboard: Leaderboard) -> str:
    records = {
        key: task.record for run in leaderboard.runs.values() for key, task in run.tasks.items()
    }.values()
    items, total = sum(one.items for one in records), sum(one.suite_items for one in records)
    judges = ", ".join(sorted({one.judge for one in records if one.judge}))
    return (
        f"Runs: {len(leaderboard.runs)}. Tasks: {len(records)}. Items: {items:,} of {total:,}. "
        f"Prompt version: {', '.join(sorted({str(one.prompt_version) for one in records}))}. Judge: {judges or 'none'}."
    )
