"""Turn a wide or long table into one row for each text."""

import ast
import json
import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import cast, get_args

import pandas as pd

from mkb_tasks.core.items import Kind
from mkb_tasks.data.checks import checked_texts
from mkb_tasks.data.columns import FACETS, plain_name
from mkb_tasks.data.labels import BOTH, has_label, read_labels
from mkb_tasks.data.layout import Layout, find_layout
from mkb_tasks.data.settings import ReadOptions
from mkb_tasks.languages import language_code
from probes.errors import UserError, listing

logger = logging.getLogger(__name__)

MAX_ITEMS = 1_000_000

Column = tuple[str | None, pd.Series]
"""Texts with their language, or None where each row gives its own."""


@dataclass(frozen=True)
class Known:
    """What is known of a table from outside it, such as the name of its split."""

    kind: Kind | None = None
    language: str = ""
    unknown: bool | None = None
    facets: Mapping[str, str] = field(default_factory=dict)


def read_rows(
    layout: Layout, options: ReadOptions, known: Known, notices: list[str]
) -> tuple[pd.DataFrame, Kind | None]:
    """Columns: source, row, language, text, unknown, text_column, id, pair, group, answers, the facets."""
    if options.ignore_label is not None and (ignored := has_label(layout, options.ignore_label)).any():
        if ignored.all():
            raise layout.unclear("every row has a label that is to be ignored.")
        notices.append(
            f"Rows left out for the label {options.ignore_label!r}: {ignored.sum()} of {len(ignored)}."
        )
        layout = find_layout(layout.name, layout.table[~ignored], options)
    columns = _text_columns(layout, known.language)
    kind = options.kind or known.kind or _named_kind(layout)
    likely = kind or _kind_of_texts([column for _, column in columns])
    labels, needed = None, known.unknown is None
    if needed or ("label", "none") not in options.columns:
        labels = read_labels(layout, options, kind if options.unknown_is else likely, needed=needed)
    if labels and not needed and (differs := labels.unknown != known.unknown).any():
        raise layout.cell_error(differs.idxmax(), labels.column.name, BOTH)
    shared = pd.DataFrame({role: layout.cells(role) for role in ("id", "pair", "group", *FACETS)})
    for role in ("id", "pair", "group"):
        shared[role] = shared[role].str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    for facet, value in known.facets.items():
        shared[facet] = shared[facet].replace("", value)
    shared["source"], shared["row"] = layout.name, shared.index
    shared["unknown"] = labels.unknown if labels else known.unknown
    if len(shared) * len(columns) > MAX_ITEMS:
        raise UserError(f"{layout.name} is past the limit of {MAX_ITEMS:,} items.")
    if "id" in layout.roles and (empty := layout.cells("id") == "").any():
        raise layout.cell_error(empty.idxmax(), layout.cells("id").name, "the id is empty.")
    if "id" not in layout.roles and len(columns) > 1:
        shared["id"] = [str(position) for position in range(len(shared))]
    parts = []
    for code, column in columns:
        part = shared.assign(text=checked_texts(layout, column), text_column=column.name)
        parts.append(
            part.assign(answers=_answers(layout, code), language=_languages(layout) if code is None else code)
        )
    _tell_columns(layout, columns, {"label": labels.column} if labels else {})
    return pd.concat(parts), kind or (labels.kind if labels else None) or likely


def _tell_columns(layout: Layout, texts: Sequence[Column], label: Mapping[str, pd.Series]) -> None:
    taken = [(f"{code or ''} text".strip(), column) for code, column in texts]
    taken += [(role, column) for role, column in {**label, **layout.roles}.items() if role != "text"]
    roles = {column.name: role for role, column in taken}
    answers = [column.name for _, column in layout.answers if column.name not in roles]
    left = [
        repr(name) for name, cells in layout.table.items() if name not in (*roles, *answers) and any(cells)
    ]
    took = [f"{column.name!r} as {role}" for role, column in taken]
    took += [f"{listing(map(repr, answers), 3)} as answers"] * bool(answers)
    logger.warning("%s: took %s. Left %s.", layout.name, ", ".join(took), listing(left, 60) or "nothing")


def _text_columns(layout: Layout, default: str) -> list[Column]:
    if default and not (default := language_code(given := default) or _tag(given)):
        raise UserError(f"{given!r} is not the name or code of a language.")
    columns, text = layout.languages, layout.cells("text")
    if "language" in layout.roles and not columns:
        return [(None, text)]
    is_untranslated = default and default not in columns and not any(map(text.equals, columns.values()))
    if "text" in layout.roles and (is_untranslated or not columns):
        columns = {default: text} | columns
    return list(columns.items())


def _tag(name: str) -> str:
    """A code that CLDR does not list is still a language that can be dumped and probed."""
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9]{2,4})*", name.casefold())
    return match[0].replace("_", "-") if match else ""


def _languages(layout: Layout) -> pd.Series:
    column = layout.cells("language")
    codes = column.map({name: language_code(name) or _tag(name) for name in column.unique()})
    if (unreadable := codes == "").any():
        problem = f"{column[unreadable].iloc[0][:40]!r} is not the name or code of a language."
        raise layout.cell_error(unreadable.idxmax(), column.name, problem)
    return codes


def _answers(layout: Layout, language: str | None) -> list[tuple[str, ...]]:
    columns = [column.map(_parsed) for code, column in layout.answers if code in (None, language)]
    return [tuple(_answers_in(cells)) for _, *cells in zip(layout.table.index, *columns, strict=True)]


def _parsed(cell: str) -> object:
    """A cell holds one answer, or a list of them as JSON or as Python prints it."""
    for parse in (json.loads, ast.literal_eval) if cell.startswith(("[", "{")) else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell)
    return cell


def _answers_in(value: object) -> Sequence[str]:
    """As a response would write them."""
    if isinstance(value, dict):
        value = [value.get("text", value.get("label")), value.get("aliases")]
    if isinstance(value, list):
        return [answer for entry in value for answer in _answers_in(entry)]
    text = re.sub(r"^(-?\d+)\.0$", r"\1", "" if value is None else str(value))
    with suppress(ValueError):
        day = datetime.strptime(text.removesuffix(" 00:00:00"), "%Y-%m-%d")
        return [f"{day:%B} {day.day}, {day.year}", text[:10]]
    return [text] if text else []


def _named_kind(layout: Layout) -> Kind | None:
    kinds = set(layout.cells("kind").str.casefold()) & set(get_args(Kind))
    if len(kinds) > 1:
        raise layout.unclear(f"it mixes the kinds {' and '.join(sorted(kinds))}. Keep one kind a file.")
    if kinds:
        return cast(Kind, kinds.pop())
    return "statement" if re.search("statement|claim", plain_name(str(layout.cells("text").name))) else None


def _kind_of_texts(columns: list[pd.Series]) -> Kind | None:
    texts = pd.concat(columns)
    if "question" in str(columns[0].name).lower() or texts.str.contains("[?？؟]").mean() > 0.3:
        return "premise"
    return "statement" if texts.str.contains(r"[.。។।]$").mean() > 0.3 else None
