"""Read a table file into strings, whatever its format and wherever its header sits."""

import csv
import io
import json
import logging
import math
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from mkb_tasks.data.columns import ANSWER, is_known_column
from probes.errors import UserError, listing

logger = logging.getLogger(__name__)

MAX_BYTES = 200_000_000
"""Of a file, and of its text once unpacked. The largest released set is about 5 MB."""
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
HEADER_SEARCH_ROWS = 30

IsColumn = Callable[[str], bool]


def read_table(path: str | Path, is_column: IsColumn = is_known_column) -> pd.DataFrame:
    """Trimmed strings, without empty rows, indexed by row number as a spreadsheet would show it.

    `is_column` recognises column names, which tells the header from a title above it.
    """
    path = Path(path)
    if not path.is_file():
        raise UserError(f"{path} is not a file.")
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise UserError(f"{path} must end in one of {', '.join(READERS)}.")
    _check_limits(path, size=path.stat().st_size)
    try:
        return reader(path, is_column)
    except UserError:
        raise
    except Exception as error:  # Each parser has its own many ways to reject a damaged file.
        raise UserError(f"{path} cannot be read as {path.suffix}: {error}") from error


def table_of(name: object, header: Sequence[Any], rows: Iterable[tuple[int, Sequence[Any]]]) -> pd.DataFrame:
    """A table of numbered rows, within the limits."""
    names = [as_text(cell) for cell in header]
    while names and not names[-1]:
        names.pop()
    kept, size = {}, 0
    for count, (number, row) in enumerate(rows, 1):
        cells = [as_text(cell) for cell in row]
        if any(cells[len(names) :]):
            raise UserError(
                f"{name}, row {number} has more cells than the header's {len(names)}. "
                "Name every column, and put quotes around a text that holds the separator."
            )
        if any(cells) and cells[: len(names)] != names:
            kept[number] = cells[: len(names)] + [""] * (len(names) - len(cells))
            size += sum(map(len, cells))
        _check_limits(name, size=size, rows=count, columns=len(names), cells=count * len(names))
    if not kept:
        raise UserError(f"{name} has no rows of data.")
    return pd.DataFrame(list(kept.values()), index=list(kept), columns=names, dtype=object)


def table_of_arrow(name: object, header: Sequence[str], batches: Iterable[pa.RecordBatch]) -> pd.DataFrame:
    rows = (row for batch in batches for row in zip(*(c.to_pylist() for c in batch.columns), strict=True))
    return table_of(name, header, enumerate(rows, 1))


def _check_limits(name: object, *, size: int = 0, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES or rows > MAX_ROWS or columns > MAX_COLUMNS or cells > MAX_CELLS:
        raise UserError(
            f"{name} is past the limit of {MAX_BYTES // 10**6} MB, {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
            f"or {MAX_CELLS:,} cells."
        )


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip().replace("\r\n", "\n").replace("\r", "\n")
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _find_header(top: Sequence[Sequence[Any]], is_column: IsColumn) -> tuple[tuple[int, int], int]:
    """How much the rows look like a table (known names, rows of the usual width), and the header's position."""
    names = [{(at, cell) for at, cell in enumerate(map(as_text, row[:MAX_COLUMNS])) if cell} for row in top]
    widths = Counter(max(row)[0] for row in names if len(row) > 1)
    usual, regular_rows = widths.most_common(1)[0] if widths else (0, 0)
    # Labels such as "unknown" also name columns, but a name does not come again further down.
    uses = Counter(entry for row in set(map(frozenset, names)) for entry in row)

    def likeness(position: int) -> tuple[int, bool]:
        row = names[position] if len(names[position]) > bool(usual) else set()
        once = {cell.casefold() for at, cell in row if uses[at, cell] == 1} - {"true", "false"}
        known = min(2, sum(map(is_column, once)))
        return known, known == 2 or max(row, default=[-1])[0] >= usual

    # The first of equals wins, as data may hold words that also name columns.
    position = max(range(len(top)), key=likeness, default=0)
    return (likeness(position)[0] if top else 0, regular_rows), position


def _grid(path: Path, rows: Iterable[Sequence[Any]], is_column: IsColumn) -> pd.DataFrame:
    remaining = iter(rows)
    top = list(islice(remaining, HEADER_SEARCH_ROWS))
    _, position = _find_header(top, is_column)
    if above := [str(number) for number, row in enumerate(top[:position], 1) if any(map(as_text, row))]:
        logger.warning("%s: left row %s above the header.", path, listing(above))
    below = enumerate(chain(top[position + 1 :], remaining), position + 2)
    return table_of(path, top[position] if top else [], below)


def read_text(path: Path) -> str:
    _check_limits(path, size=path.stat().st_size)
    try:
        text = path.read_text(json.detect_encoding(path.read_bytes()))
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error
    # Counted before parsing, which takes far more memory than the marks that it splits at.
    _check_limits(path, rows=text.count("{") // 2, cells=sum(map(text.count, ",;|\t[\n")))
    return text


def _read_delimited(path: Path, is_column: IsColumn) -> pd.DataFrame:
    text = read_text(path)

    def split(separator: str, **options: Any) -> Any:
        return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, **options)

    def header_likeness(separator: str) -> tuple[int, int]:
        lines = csv.reader(text[:100_000].splitlines()[:HEADER_SEARCH_ROWS], delimiter=separator)
        return _find_header(list(lines), is_column)[0]

    separator = max("\t,;|" if path.suffix.lower() == ".tsv" else ",\t;|", key=header_likeness)
    if path.suffix.lower() == ".txt" and "\t" not in text and not header_likeness(separator)[0]:
        return table_of(path, ["text"], enumerate(([line] for line in text.split("\n")), 1))
    reader = split(separator, strict=True)
    try:
        return _grid(path, map(_single_row, reader) if separator == "\t" else reader, is_column)
    except csv.Error as error:
        if separator == "\t":  # Tab-separated files often have no quoting, and then a quote is just text.
            return _grid(path, split(separator, quoting=csv.QUOTE_NONE), is_column)
        raise UserError(
            f"{path}, line {reader.line_num}: {error}. Check the quotes on and above that line."
        ) from error


def _single_row(row: list[str]) -> list[str]:
    lines = "\t".join(row).split("\n")
    if len(lines) > 1 and all(line.count("\t") == len(row) - 1 for line in lines if line):
        raise csv.Error("two stray quotes enclose whole rows")
    return row


def _read_xlsx(path: Path, is_column: IsColumn) -> pd.DataFrame:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        _check_limits(path, size=sum(entry.file_size for entry in archive.infolist()))
    with path.open("rb") as file:
        likeness = {}
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs store a wrong size, which would hide rows.
            if top := list(islice(sheet.iter_rows(values_only=True), HEADER_SEARCH_ROWS)):
                likeness[sheet] = _find_header(top, is_column)[0]
        best = max(likeness, key=likeness.__getitem__, default=sheet)
        if len(tables := [one.title for one, (known, rows) in likeness.items() if known and rows > 1]) > 1:
            raise UserError(f"{path} has tables on several sheets ({', '.join(tables)}). Keep one a file.")
        if left := [repr(one.title) for one in likeness if one is not best]:
            logger.warning("%s: took the sheet %r. Left %s.", path, best.title, ", ".join(left))
        return _grid(path, (list(map(_as_shown, row)) for row in best.iter_rows()), is_column)


def _as_shown(cell: Any) -> Any:
    if type(cell.value) in (int, float) and cell.number_format.endswith("%"):
        return f"{cell.value:.{cell.number_format.partition('.')[2].count('0')}%}"
    return cell.value


def _read_parquet(path: Path, _: IsColumn) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        _check_limits(path, size=size, rows=file.metadata.num_rows)
        # One stored text may stand for every row's, so a batch can unpack to `size` bytes a row.
        batches = file.iter_batches(batch_size=min(4096, MAX_BYTES // max(size, 1)))
        return table_of_arrow(path, file.schema_arrow.names, batches)


def _read_json(path: Path, _: IsColumn) -> pd.DataFrame:
    """One document, or one a line: the two endings are often mixed up."""
    records: dict[int, Any] = {}
    for line, document in _json_documents(path):
        inner = None if line and isinstance(document, dict) else _records_within(document)
        records |= {line or 1: document} if inner is None else dict(enumerate(inner, len(records) + 1))
        _check_limits(path, rows=len(records))
    header: dict[str, Any] = {}
    for number, record in records.items():
        if not isinstance(record, dict):
            raise UserError(f"{path}, row {number} is not a JSON object.")
        header |= record
        _check_limits(path, columns=len(header))
    return table_of(path, list(header), ((n, [*map(row.get, header)]) for n, row in records.items()))


def _json_documents(path: Path) -> Iterator[tuple[int, Any]]:
    text = read_text(path)
    try:
        yield 0, json.loads(text)  # The whole file, and so perhaps a wrapper.
        return
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    for number, line in enumerate(io.StringIO(text), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except json.JSONDecodeError as error:
            raise UserError(f"{path}, line {number} is not valid JSON: {error.msg}.") from error


def _records_within(document: Any) -> list[Any] | None:
    """The rows of a list, of `{"test": [...]}` or of a table by columns; None when `document` is one row."""
    if isinstance(document, list):
        return [{"text": row} if isinstance(row, str) else row for row in document]
    if not isinstance(document, dict):
        return None
    values = list(document.values())
    lists = {key: v for key, v in document.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    if lists and not any(map(ANSWER.fullmatch, lists)):
        return [({"split": key} if len(lists) > 1 else {}) | row for key in lists for row in lists[key]]
    if values and all(isinstance(value, list) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        if any(map(is_known_column, values[0])):
            return [{"id": key, **row} for key, row in document.items()]
        keys = dict.fromkeys(key for column in values for key in column)
        return [{name: column.get(key) for name, column in document.items()} for key in keys]
    return None


READERS: dict[str, Callable[[Path, IsColumn], pd.DataFrame]] = {
    ".csv": _read_delimited,
    ".tsv": _read_delimited,
    ".txt": _read_delimited,
    ".json": _read_json,
    ".jsonl": _read_json,
    ".ndjson": _read_json,
    ".parquet": _read_parquet,
    ".xlsx": _read_xlsx,
}
