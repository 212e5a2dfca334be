"""Figures as PNG and PDF, and tables as CSV in which text stays text in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from mkb_tasks.render.blocks import Browser, Cell, Chart, Matrices, Section, Table
from probes.files import write_atomically

# Spreadsheets in East Asian locales also take the full-width signs.
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text is quoted, with an apostrophe before what would start a formula. None and NaN are empty."""
    buffer = io.StringIO()
    # Quoting all text keeps a cell whole where the spreadsheet also splits at semicolons or tabs.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    return buffer.getvalue()


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write UTF-8 with a byte-order mark, without which Excel garbles Khmer."""
    write_atomically(path, csv_text(header, rows).encode("utf-8-sig", errors="replace"))


def flatten(table: Table) -> tuple[list[str], list[list[object]]]:
    """The header and rows of a table, with columns of their own for intervals and marks."""
    columns: list[tuple[str, Sequence[object]]] = []
    for position, name in enumerate(table.columns):
        cells = [row[position] for row in table.rows]
        columns.append((name, [cell.value if isinstance(cell, Cell) else cell for cell in cells]))
        intervals = [cell.interval if isinstance(cell, Cell) else None for cell in cells]
        if any(intervals):
            columns.append((f"{name} low", [interval and interval[0] for interval in intervals]))
            columns.append((f"{name} high", [interval and interval[1] for interval in intervals]))
        marks = [cell.weak if isinstance(cell, Cell) else "" for cell in cells]
        if any(marks):
            columns.append((f"{name} caveat", marks))
    return [name for name, _ in columns], [list(row) for row in zip(*(c for _, c in columns), strict=True)]


def inert(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else round(float(value), 6)
    if isinstance(value, str):
        text = value.replace("\0", "\ufffd")
        return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
    return value


def export_files(sections: Sequence[Section], folder: Path) -> None:
    """One folder for each group of sections, with files named after the figures and tables."""
    from mkb_tasks.render.draw import pictures

    taken: set[str] = set()
    groups = dict.fromkeys(section.group for section in sections)
    folders = {group: _unused(folder, group, taken) if group else folder for group in groups}
    for section in sections:
        for block in section.blocks:
            if not isinstance(block, Table | Chart | Matrices | Browser):
                continue
            stem = _unused(folders[section.group], block.name, taken)
            write_csv(stem.with_suffix(".csv"), *_rows(block))
            for suffix, content in pictures(block).items() if isinstance(block, Chart | Matrices) else ():
                write_atomically(stem.with_suffix(f".{suffix}"), content)


def _unused(folder: Path, name: str, taken: set[str]) -> Path:
    """Suites, models and facets are named by users, so only plain characters reach a path."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[-80:] or "results"
    path, count = folder / plain, 1
    while str(path).lower() in taken:
        count += 1
        path = folder / f"{plain}_{count}"
    taken.add(str(path).lower())
    return path


def _rows(block: Table | Chart | Matrices | Browser) -> tuple[list[str], Sequence[Sequence[object]]]:
    if isinstance(block, Table):
        return flatten(block)
    if isinstance(block, Chart):
        return ["panel", "series", "x", "y", "low", "high"], list(_points(block))
    if isinstance(block, Matrices):
        return ["method", "layer", "source", "target", "value", "beats_controls"], list(_cells(block))
    header = list(dict.fromkeys(name for columns in block.parts.values() for name in columns))
    return header, [
        row
        for columns in block.parts.values()
        for row in zip(*(columns.get(name, [None] * len(columns["id"])) for name in header), strict=True)
    ]


def _cells(matrices: Matrices) -> Iterator[list[object]]:
    for title, values in matrices.values.items():
        for (n, source, target), share in np.ndenumerate(values):
            place = title, matrices.layers[n], matrices.languages[source], matrices.languages[target]
            yield [*place, 100 * float(share), not matrices.weak[title][n, source, target]]


def _points(chart: Chart) -> Iterator[list[object]]:
    for panel in chart.panels:
        for series in panel.series:
            if series.colour is None and not series.label:
                continue  # A rule at zero.
            band = series.band or np.full((2, np.size(series.y)), np.nan)
            for x, *values in np.array([series.x, series.y, *band], float).T.tolist():
                yield [panel.title, series.label, int(x) if x.is_integer() else x, *values]
