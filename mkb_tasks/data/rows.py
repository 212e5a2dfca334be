"""Turn a wide or long table into one row for each text."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast, get_args

import pandas as pd

from mkb_tasks.core.items import Kind
from mkb_tasks.data.columns import FACETS, plain_name
from mkb_tasks.data.labels import read_labels
from mkb_tasks.data.layout import Layout, find_layout
from mkb_tasks.data.settings import ReadOptions, how_to_set
from mkb_tasks.languages import language_code
from probes.errors import UserError

MAX_TEXT_LENGTH = 20_000
MAX_ITEMS = 1_000_000


@dataclass(frozen=True)
class Known:
    """What is known of a table from outside it, such as the name of its split."""

    kind: Kind | None = None
    language: str = ""
    unknown: bool | None = None
    facets: Mapping[str, str] = field(default_factory=dict)


def read_rows(
    name: str, table: pd.DataFrame, options: ReadOptions, known: Known
) -> tuple[pd.DataFrame, Kind]:
    """Columns: source, row, language, text, unknown, label_column, id, pair, group, answers and the facets."""
    layout = find_layout(name, table, options)
    if options.split and "split" in layout.roles:
        layout = _keep_split(layout, options.split)
    kind = options.kind or known.kind or _named_kind(layout)
    labels = read_labels(layout, options, kind)
    if labels is None and known.unknown is None:
        raise layout.unclear(
            f"no label column was found. Name it with {how_to_set('columns', 'label=NAME')}."
        )
    shared = pd.DataFrame({role: layout.cells(role) for role in ("id", "pair", "group", *FACETS)})
    for role in ("id", "pair", "group"):
        shared[role] = shared[role].str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    for facet, value in known.facets.items():
        shared[facet] = shared[facet].replace("", value)
    shared["source"], shared["row"], shared["answers"] = name, shared.index, _answers(layout)
    shared["unknown"] = labels.unknown if labels else known.unknown
    shared["label_column"] = labels.column if labels else ""
    columns = _text_columns(layout, options.language or known.language)
    if len(shared) * len(columns) > MAX_ITEMS:
        raise UserError(f"{name} is past the limit of {MAX_ITEMS:,} items.")
    if "id" in layout.roles and (empty := layout.cells("id") == "").any():
        raise layout.cell_error(empty.idxmax(), layout.cells("id").name, "the id is empty.")
    if "id" not in layout.roles and len(columns) > 1:
        shared["id"] = [str(position) for position in range(len(shared))]
    parts = [shared.assign(language=language, text=_texts(layout, column)) for language, column in columns]
    rows = pd.concat(parts, ignore_index=True)
    return rows, kind or (labels and labels.kind) or _kind_of_texts(layout, rows["text"])


def _keep_split(layout: Layout, split: str) -> Layout:
    splits = layout.cells("split")
    table = layout.table[splits.str.casefold() == split.casefold()]
    if table.empty:
        raise UserError(f"{layout.name} has no split {split!r}. It has: {', '.join(splits.unique()[:20])}.")
    return Layout(layout.name, table, layout.roles, layout.languages, layout.answers)


def _text_columns(layout: Layout, default: str) -> list[tuple[str | pd.Series, pd.Series]]:
    if default and not (default := language_code(given := default) or _tag(given)):
        raise UserError(f"{given!r} is not the name or code of a language.")
    if "language" in layout.roles and not layout.languages:
        return [(_languages(layout), layout.cells("text"))]
    columns = {code: layout.table.iloc[:, position] for code, position in layout.languages.items()}
    text = layout.cells("text")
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
        cell = column[unreadable].iloc[0]
        problem = (
            f"{cell[:40]!r} is not the name or code of a language." if cell else "the language is empty."
        )
        raise layout.cell_error(unreadable.idxmax(), column.name, problem)
    return codes


def _texts(layout: Layout, column: pd.Series) -> pd.Series:
    for row, text in column.items():
        if not text:
            raise layout.cell_error(row, column.name, "the text is empty. Fill it in, or remove the row.")
        if len(text) > MAX_TEXT_LENGTH:
            raise layout.cell_error(row, column.name, f"the text is past {MAX_TEXT_LENGTH:,} characters.")
        if re.search("[\0\ud800-\udfff]", text):
            raise layout.cell_error(row, column.name, "the text holds a broken character. Save it as UTF-8.")
    return column.map(lambda text: unicodedata.normalize("NFC", text).replace("\xa0", " "))


def _answers(layout: Layout) -> list[tuple[str, ...]]:
    rows = layout.table.iloc[:, layout.answers].to_numpy().tolist()
    return [tuple(answer for cell in row if cell for answer in _split_answers(cell)) for row in rows]


def _split_answers(cell: str) -> Sequence[str]:
    """A cell holds one answer, or a JSON list of them."""
    try:
        parsed = json.loads(cell) if cell[0] in "[{" else cell
    except (ValueError, RecursionError):
        parsed = cell
    if isinstance(parsed, dict):
        parsed = parsed.get("text", [])
    entries = parsed if isinstance(parsed, list) else [parsed]
    texts = [entry.get("text", entry.get("label")) if isinstance(entry, dict) else entry for entry in entries]
    return [str(text) for text in texts if text not in (None, "")]


def _named_kind(layout: Layout) -> Kind | None:
    kinds = set(layout.cells("kind").str.casefold()) & set(get_args(Kind))
    if len(kinds) > 1:
        raise layout.unclear(f"it mixes the kinds {' and '.join(sorted(kinds))}. Keep one kind a file.")
    if kinds:
        return cast(Kind, kinds.pop())
    return "statement" if re.search("statement|claim", plain_name(str(layout.cells("text").name))) else None


def _kind_of_texts(layout: Layout, texts: pd.Series) -> Kind:
    if "question" in plain_name(str(layout.cells("text").name)) or texts.str.contains("[?？؟]").mean() > 0.3:
        return "premise"
    if texts.str.contains(r"[.。។।]$").mean() > 0.3:
        return "statement"
    example = how_to_set("kind", "premise|entity|statement")
    raise layout.unclear(f"nothing says whether these are questions or statements. Give {example}.")
