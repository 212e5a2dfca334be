"""A user's files as a suite."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mkb_tasks.core.items import Kind, Suite
from mkb_tasks.data.assemble import assemble
from mkb_tasks.data.checks import check_language, checked_texts
from mkb_tasks.data.columns import OUT_OF_SCOPE, beside_text_words, is_known_column, plain_name
from mkb_tasks.data.layout import QUESTION, WORDS, Layout, find_layout, mostly
from mkb_tasks.data.rows import Known, read_rows
from mkb_tasks.data.settings import ReadOptions, how_to_set
from mkb_tasks.data.table import read_table
from mkb_tasks.languages.detection import common_language
from probes.errors import UserError, listing

Source = tuple[Path, bool | None]
"""A file, and whether all its items are unknown; None where its labels say."""


def read_files(sources: Sequence[Source], options: ReadOptions) -> Suite:
    notices: list[str] = []
    parts, kinds = zip(*(_read_file(path, side, options, notices) for path, side in sources), strict=True)
    if not (said := [kind for kind in kinds if kind]) or len({kind == "statement" for kind in said}) > 1:
        fix = how_to_set("kind", "premise|entity|statement")
        raise UserError(
            f"{sources[0][0]}: it is unclear whether these are questions or statements. Give {fix}."
        )
    source = {"file": " + ".join(path.name for path, _ in sources)}
    return assemble("custom", said[0], pd.concat(parts), source, notices=notices)


def _read_file(
    path: Path, side: bool | None, options: ReadOptions, notices: list[str]
) -> tuple[pd.DataFrame, Kind | None]:
    named = {plain_name(name) for pair in options.columns for name in pair}
    table = read_table(path, lambda name: plain_name(name) in named or is_known_column(name))
    _check_scope(Layout(str(path), table, {}), named)
    layout = find_layout(str(path), table, options)
    layout = find_layout(str(path), table[_in_split(layout, options.split)], options)
    known = Known(language=options.language or _language_of(layout), unknown=side)
    if not any(role.startswith("text") for role, _ in options.columns) and "language" not in layout.roles:
        _check_no_translation_is_left(layout, known.language)
    rows, kind = read_rows(layout, options, known, notices)
    for (code, column), part in [] if options.trust_language else rows.groupby(["language", "text_column"]):
        notices += check_language(layout, part["text"].rename(column), str(code))
    if side is None and not rows["unknown"].any():
        raise layout.unclear("by its labels no item is unknown. If that is right, give it as --known FILE.")
    if side is not None:
        # Each file counts its own rows, so equal ids make no pair.
        rows["id"] = rows["id"].where(rows["id"] == "", ("unknown-" if side else "known-") + rows["id"])
    return rows, kind


def _check_scope(layout: Layout, named: set[str]) -> None:
    """Without its passage or its options, a question is not the one that was labelled."""
    for name, column in layout.table.items():
        for role, (what, names, cells, within) in OUT_OF_SCOPE.items():
            is_named = names.fullmatch(plain := plain_name(str(name)))
            if not named & {role, plain} and mostly(column, cells if is_named else within):
                raise layout.unclear(
                    f"column {name!r} shows that these are {what}, which are not supported. If each question "
                    f"and its label stand alone, give {how_to_set('columns', f'{role}=none')}."
                )


def _in_split(layout: Layout, asked: str | None) -> pd.Series:
    splits, wanted = layout.cells("split").str.casefold(), (asked or "").casefold().split("+")
    if (set(wanted) - set(splits)) if asked else (splits.nunique() > 1 and "train" in set(splits)):
        has = f"the splits {listing(splits, 20)}" if "split" in layout.roles else "no split column"
        raise layout.unclear(f"it has {has}. Choose among splits with {how_to_set('split', 'A+B')}.")
    return splits.isin(wanted) | (not asked)


def _language_of(layout: Layout) -> str:
    """Of a column of texts that nothing gives a language."""
    if "language" in layout.roles or not any(text := layout.cells("text")):
        return ""
    code = next((code for code, column in layout.languages.items() if column.equals(text)), None)
    if not (code := code or common_language(checked_texts(layout, text[text != ""]).tolist())):
        fix = how_to_set("language", "CODE")
        raise layout.unclear(f"the language of column {text.name!r} is unclear. Give {fix}.")
    return code


def _check_no_translation_is_left(layout: Layout, language: str) -> None:
    """Such as `kh` or `translation`: a name that gives no language, above texts in a new one."""
    taken = {language: layout.cells("text").name} | {code: c.name for code, c in layout.languages.items()}
    left = {}
    for column in layout.others.values():
        name = str(column.name)
        could_be = mostly(column, QUESTION) or "translat" in name.lower() or len(beside_text_words(name)) == 2
        if could_be and mostly(column, WORDS) and (code := common_language(column.tolist())) not in taken:
            left[code or "LANGUAGE"] = name
    if left:
        example = shlex.quote(",".join(f"{code}={name}" for code, name in (taken | left).items() if name))
        raise layout.unclear(
            f"there seem to be translations under {', '.join(map(repr, left.values()))}, with no language's "
            f"name. Name the columns to read, as in {how_to_set('columns', example)}."
        )
