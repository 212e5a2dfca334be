"""Read which rows are unknown. A label counts only when its name, its values or the user state its polarity."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from mkb_tasks.core.items import Kind
from mkb_tasks.data.columns import BARE_LABELS, LABEL_VALUES, POLARITY, TRUTH_COLUMNS, plain_name
from mkb_tasks.data.layout import Layout
from mkb_tasks.data.settings import ReadOptions, how_to_set
from probes.errors import listing

# Spreadsheets save booleans in their own language.
TRUE_WORDS = ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero")
FALSE_WORDS = ("false", "falsch", "faux", "falso")
YES_NO = {
    **dict.fromkeys((*TRUE_WORDS, "t", "yes", "y", "1", "1.0", "1,0", "1.00"), True),
    **dict.fromkeys((*FALSE_WORDS, "f", "no", "n", "0", "0.0", "0,0", "0.00"), False),
}
BOTH = "the labels show the other class. Give the file as --data, or ignore them with --columns label=none."
LABEL_NAMES = (*POLARITY, *TRUTH_COLUMNS, *BARE_LABELS[:-1])


@dataclass(frozen=True)
class Labels:
    column: pd.Series
    unknown: pd.Series
    kind: Kind | None
    """What the label's wording implies."""


def label_columns(layout: Layout) -> list[pd.Series]:
    """Those that are named as labels."""
    named = [column for column in layout.others.values() if plain_name(str(column.name)) in LABEL_NAMES]
    return [layout.roles["label"]] if "label" in layout.roles else named


def has_label(layout: Layout, setting: str) -> pd.Series:
    columns = label_columns(layout) or [c for c in layout.others.values() if c.nunique() <= 10]
    return pd.DataFrame([_is_among(column, setting) for column in columns], columns=layout.table.index).any()


def read_labels(layout: Layout, options: ReadOptions, kind: Kind | None, *, needed: bool) -> Labels | None:
    """None when nothing looks like a label, and none is `needed`. `kind` is what the options or texts imply."""
    named, likely, answers = "label" in layout.roles, label_columns(layout), [c for _, c in layout.answers]
    if named and options.unknown_is is not None:
        return _by_value(layout, likely[0], options.unknown_is)
    columns = [*layout.others.values(), *(column for role, column in layout.roles.items() if role != "text")]
    columns = likely if named else sorted(columns, key=lambda one: list(layout.table).index(one.name))
    yes_no = [column for column in answers if set(column.map(_meaning)) >= {True, False} and not likely]
    if options.kind == "statement":  # The answer to a yes/no question is its label.
        columns, likely = columns + yes_no, likely + yes_no
    if stated := [found for column in columns if (found := _stated(layout, column, kind, likely, options))]:
        _check_agreement(layout, stated, options)
        return stated[0]
    bare = likely if named else [c for one in BARE_LABELS for c in columns if plain_name(str(c.name)) == one]
    if bare and options.unknown_is is not None:
        return _by_value(layout, bare[0], options.unknown_is)
    if not needed and not any(set(column.map(_meaning)) == {True, False} for column in bare):
        return None
    problem = f"no label column was found. Name it with {how_to_set('columns', 'label=NAME')}."
    if bare:
        problem = (
            f"column {bare[0].name!r} holds {_shown(bare[0])}, and nothing says which value marks a false or "
            f"unanswerable item. Give that value with {how_to_set('unknown_is', 'VALUE')}."
        )
    hint = f"A file of one class goes in --known FILE or {how_to_set('unknown', 'FILE')}."
    raise layout.unclear(f"{problem} {hint} Yes/no questions run with --kind statement." if needed else BOTH)


def _meaning(cell: str) -> bool | str:
    word = re.sub(r"""[\[\]"']""", "", cell).strip().casefold()  # Some sets keep each label in a list.
    return YES_NO.get(word, word)


def _is_among(column: pd.Series, setting: str) -> pd.Series:
    """`setting` is one value, or several between commas."""
    values = [setting] if setting in YES_NO else [setting, *setting.split(",")]
    return column.map(_meaning).isin(list(map(_meaning, values)))


def _shown(column: pd.Series) -> str:
    return listing((repr(value[:50]) for value in sorted(set(column))), 8)


def _stated(
    layout: Layout, column: pd.Series, kind: Kind | None, likely: list[pd.Series], options: ReadOptions
) -> Labels | None:
    name, top = plain_name(str(column.name)), column.head(2000)
    words = {cell: LABEL_VALUES[word] for cell in set(top) if (word := plain_name(cell[:40])) in LABEL_VALUES}
    yes_no = {cell.casefold() for cell in set(top)} & set(YES_NO)
    # A facet may say "unknown" or "real" too, so another column must hold both sides and little else.
    is_label = any(column is one for one in likely)
    both_sides = len({unknown for unknown, _ in words.values()}) == 2 or any(k for _, k in words.values())
    share, is_plain = top.isin(list(words)).mean(), any(plain_name(cell) in POLARITY for cell in words)
    is_meant = is_label and (both_sides or is_plain) and options.unknown_is is None
    if len(yes_no) < 2 and (is_meant or (both_sides and (share == 1 if likely else share > 0.5))):
        sides = {cell: LABEL_VALUES.get(plain_name(cell), [None])[0] for cell in set(column)}
        implied = next((implied for _, implied in sorted(words.values(), key=str) if implied), None)
        return _translate(layout, column, sides, implied)
    verdicts = {
        *TRUE_WORDS,
        *FALSE_WORDS,
        *(("yes", "no") if options.kind and not options.unknown_is else ()),
    }
    if any(top) and (name in POLARITY or name in TRUTH_COLUMNS):
        yes_is_unknown, implied = POLARITY.get(name) or (TRUTH_COLUMNS[name], None)
    elif kind == "statement" and is_label and yes_no & verdicts and all(map(str.isalpha, yes_no)):
        yes_is_unknown, implied = False, kind
    else:
        return None
    sides = {cell: yes == yes_is_unknown for cell in set(column) if isinstance(yes := _meaning(cell), bool)}
    return _translate(layout, column, sides, implied)


def _by_value(layout: Layout, column: pd.Series, unknown_is: str) -> Labels:
    marked = _is_among(column, unknown_is)
    others = column[~marked & (column != "")].map(_meaning)
    if not marked.any() and others.nunique() > 1:
        raise layout.unclear(f"no row has {unknown_is!r} in column {column.name!r}, only {_shown(column)}.")
    # The commonest other value is the known class; a third value is a mistake.
    known = others.index[others.isin(others.value_counts().index[:1])]
    sides = dict.fromkeys(column[marked], True) | dict.fromkeys(column[known], False)
    return _translate(layout, column, sides, None)


def _translate(layout: Layout, column: pd.Series, sides: Mapping[str, object], kind: Kind | None) -> Labels:
    if len(unreadable := column[column.map(sides).isna()]):
        problem = f"{unreadable.iloc[0][:40]!r} is no label" if unreadable.iloc[0] else "the label is empty"
        read, fix = _shown(column.drop(unreadable.index)) or "none", how_to_set("ignore_label", "A,B")
        problem += f". Read: {read}. Not read: {_shown(unreadable)}. To leave such rows out, give {fix}."
        raise layout.cell_error(unreadable.index[0], column.name, problem)
    return Labels(column, column.map(sides).astype(bool), kind)


def _check_agreement(layout: Layout, stated: list[Labels], options: ReadOptions) -> None:
    first, choose = stated[0], how_to_set("columns", "label=NAME")
    for other in stated[1:]:
        if (differ := first.unknown != other.unknown).any():
            problem = f"it contradicts column {first.column.name!r}. Choose one with {choose}."
            raise layout.cell_error(differ.idxmax(), other.column.name, problem)
    if (
        options.unknown_is is not None
        and not first.unknown[_is_among(first.column, options.unknown_is)].all()
    ):
        raise layout.unclear(
            f"column {first.column.name!r} says that {options.unknown_is!r} marks a known item, but it was "
            f"given as the unknown value. Drop that setting, or insist with {choose}."
        )
