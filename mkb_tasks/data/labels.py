"""Read which rows are unknown. A label counts only when its name, its values or the user state its polarity."""

from dataclasses import dataclass

import pandas as pd

from mkb_tasks.core.items import Kind
from mkb_tasks.data.columns import BARE_LABELS, POLARITY, TRUTH_COLUMNS, plain_name
from mkb_tasks.data.layout import Layout
from mkb_tasks.data.settings import ReadOptions, how_to_set

# Spreadsheets save booleans in their own language.
TRUE_WORDS = ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero")
FALSE_WORDS = ("false", "falsch", "faux", "falso")
YES_NO = {
    **dict.fromkeys((*TRUE_WORDS, "t", "yes", "y", "1", "1.0", "1,0", "1.00"), True),
    **dict.fromkeys((*FALSE_WORDS, "f", "no", "n", "0", "0.0", "0,0", "0.00"), False),
}


@dataclass(frozen=True)
class Labels:
    column: str
    unknown: pd.Series
    kind: Kind | None
    """What the label's wording implies."""


def read_labels(layout: Layout, options: ReadOptions, kind: Kind | None) -> Labels | None:
    """None when no column looks like a label. `kind` is what the options or other columns imply."""
    table = layout.table
    named = "label" in layout.roles
    taken = {*layout.languages.values(), *layout.answers, layout.roles.get("text")}
    positions = [layout.roles["label"]] if named else [p for p in range(table.shape[1]) if p not in taken]
    columns = [table.iloc[:, position] for position in positions]
    if named and options.unknown_is is not None:
        return _by_value(layout, columns[0], options.unknown_is)
    stated = [labels for column in columns if (labels := _stated(layout, column, kind))]
    if stated:
        _check_agreement(layout, stated, columns, options)
        return stated[0]
    bare = (
        columns if named else [c for name in BARE_LABELS for c in columns if plain_name(str(c.name)) == name]
    )
    if not bare:
        return None
    if options.unknown_is is None:
        values = ", ".join(value[:30] for value in sorted(set(bare[0]))[:6])
        raise layout.unclear(
            f"column {bare[0].name!r} holds {values}, and nothing says which value marks a false or "
            f"unanswerable item. Give that value with {how_to_set('unknown_is', 'VALUE')}."
        )
    return _by_value(layout, bare[0], options.unknown_is)


def _meaning(cell: str) -> bool | str:
    return YES_NO.get(cell.strip().casefold(), cell.strip().casefold())


def _stated(layout: Layout, column: pd.Series, kind: Kind | None) -> Labels | None:
    name, top = plain_name(str(column.name)), column.head(2000)
    if not any(top):
        return None
    words = {cell: POLARITY[word] for cell in set(top) if (word := plain_name(cell[:40])) in POLARITY}
    # A facet may say "unknown" or "real" too, so an unnamed column must hold both sides and little else.
    is_label = name in (*POLARITY, *TRUTH_COLUMNS, *BARE_LABELS[:-1]) or "label" in layout.roles
    both_sides = len({unknown for unknown, _ in words.values()}) == 2 or any(k for _, k in words.values())
    if words and (is_label or (both_sides and top.isin(list(words)).mean() > 0.5)):
        meanings = {cell: POLARITY[word][0] for cell in set(column) if (word := plain_name(cell)) in POLARITY}
        implied = next((implied for _, implied in sorted(words.values(), key=str) if implied), None)
        return Labels(str(column.name), _translate(layout, column, meanings), implied)
    spelled_out = all(cell.casefold() not in YES_NO or cell[0].isalpha() for cell in set(top)) and any(
        cell.casefold() in (*TRUE_WORDS, *FALSE_WORDS) for cell in set(top)
    )
    if name in POLARITY:
        yes_is_unknown, implied = POLARITY[name]
    elif name in TRUTH_COLUMNS:
        yes_is_unknown, implied = TRUTH_COLUMNS[name], None
    elif kind == "statement" and is_label and spelled_out:
        yes_is_unknown, implied = False, kind
    else:
        return None
    meanings = {
        cell: yes == yes_is_unknown for cell in set(column) if isinstance(yes := _meaning(cell), bool)
    }
    return Labels(str(column.name), _translate(layout, column, meanings), implied)


def _by_value(layout: Layout, column: pd.Series, unknown_is: str) -> Labels:
    marked = _meaning(unknown_is)
    meanings = column[column != ""].map(_meaning)
    others = meanings[meanings != marked]
    if len(others) == len(meanings) and others.nunique() > 1:
        raise layout.unclear(f"no row has {unknown_is!r} in column {column.name!r}.")
    # The commonest other value is the known class; a third value is a mistake.
    known = others.value_counts().index[0] if len(others) else None
    readable = {cell: _meaning(cell) == marked for cell in set(column) if _meaning(cell) in (marked, known)}
    return Labels(str(column.name), _translate(layout, column, readable), None)


def _translate(layout: Layout, column: pd.Series, meanings: dict[str, bool]) -> pd.Series:
    unreadable = column[~column.isin(list(meanings))]
    if len(unreadable):
        cell = unreadable.iloc[0]
        problem = f"{cell[:40]!r} is not a readable label" if cell else "the label is empty"
        expected = " or ".join(sorted(meanings)[:4]) or "true or false"
        raise layout.cell_error(unreadable.index[0], column.name, f"{problem}. Expected {expected}.")
    return column.map(meanings).astype(bool)


def _check_agreement(
    layout: Layout, stated: list[Labels], columns: list[pd.Series], options: ReadOptions
) -> None:
    first = stated[0]
    choose = how_to_set("columns", "label=NAME")
    for other in stated[1:]:
        if (differ := first.unknown != other.unknown).any():
            problem = f"it contradicts column {first.column!r}. Choose one with {choose}."
            raise layout.cell_error(differ.idxmax(), other.column, problem)
    if options.unknown_is is not None:
        column = next(column for column in columns if column.name == first.column)
        if not first.unknown[column.map(_meaning) == _meaning(options.unknown_is)].all():
            raise layout.unclear(
                f"column {first.column!r} says that {options.unknown_is!r} marks a known item, but it was "
                f"given as the unknown value. Drop that setting, or insist with {choose}."
            )
