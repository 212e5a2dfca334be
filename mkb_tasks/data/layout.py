"""Find a table's columns by role."""

from dataclasses import dataclass

import pandas as pd

from mkb_tasks import languages
from mkb_tasks.data.columns import ANSWER, ROLES, column_language, plain_name
from mkb_tasks.data.settings import ReadOptions, how_to_set
from probes.errors import UserError


@dataclass(frozen=True)
class Layout:
    """A table, and its columns by position, since names may repeat."""

    name: str
    table: pd.DataFrame
    roles: dict[str, int]
    languages: dict[str, int]
    """The text column of each language, in wide form."""
    answers: list[int]

    def cells(self, role: str) -> pd.Series:
        """A role's column, or empty strings."""
        if role in self.roles:
            return self.table.iloc[:, self.roles[role]]
        return pd.Series("", self.table.index, dtype=object)

    def cell_error(self, row: object, column: object, problem: str) -> UserError:
        return UserError(f"{self.name}, row {row}, column {column!r}: {problem}")

    def unclear(self, problem: str) -> UserError:
        """An error that shows the columns and two rows."""
        rows = [list(self.table.columns), *self.table.head(2).to_numpy().tolist()]
        shown = "\n".join("  " + " | ".join(repr(cell[:40])[1:-1] for cell in row[:30]) for row in rows)
        return UserError(f"{self.name}: {problem}\n{shown}")


def find_layout(name: str, table: pd.DataFrame, options: ReadOptions) -> Layout:
    layout = Layout(name, table, {}, {}, [])
    free = dict(enumerate(map(plain_name, table.columns)))
    _take_named_columns(layout, free, options)
    named = dict(options.columns)
    if "text" not in named and not layout.languages:
        _take_language_columns(layout, free)
    for role, names in ROLES.items():
        found = [position for wanted in names for position, plain in free.items() if plain == wanted]
        if found and role not in named:
            twins = [table.iloc[:, position] for position in found if free[position] == free[found[0]]]
            if not all(twin.equals(twins[0]) for twin in twins):
                raise layout.unclear(f"two columns are named {twins[0].name!r}. Rename one.")
            layout.roles[role] = found[0]
    if "answers" not in named:
        layout.answers.extend(position for position, plain in free.items() if ANSWER.fullmatch(plain))
    if not layout.languages and "text" not in layout.roles:
        raise layout.unclear(
            f"no column of texts was found. Name it with {how_to_set('columns', 'text=NAME')}."
        )
    return layout


def _take_named_columns(layout: Layout, free: dict[int, str], options: ReadOptions) -> None:
    plain_names = list(free.values())
    for role, column in options.columns:
        if column.lower() == "none":
            continue
        if plain_name(column) not in plain_names:
            raise layout.unclear(f"there is no column {column!r}.")
        names = list(layout.table.columns)
        position = names.index(column) if column in names else plain_names.index(plain_name(column))
        free.pop(position, None)
        if role.startswith("text:"):
            layout.languages[role.removeprefix("text:")] = position
        elif role == "answers":
            layout.answers.append(position)
        else:
            layout.roles[role] = position


def _take_language_columns(layout: Layout, free: dict[int, str]) -> None:
    if "language" in layout.roles or any(plain in ROLES["language"] for plain in free.values()):
        return
    for position in list(free):
        column = layout.table.iloc[:, position]
        code = column_language(str(column.name))
        if code is None or not _holds_translations(column, code):
            continue
        if code in layout.languages:
            raise layout.unclear(f"two columns hold language {code}. Remove one.")
        layout.languages[code] = position
        del free[position]


def _holds_translations(column: pd.Series, code: str) -> bool:
    """`id` is Indonesian, and `ts` Tsonga, only above sentences."""
    if code in languages.codes() and str(column.name).casefold() not in ("id", "ms"):
        return True
    filled = column[column != ""].head(200)
    return bool(
        len(filled) and filled.str.contains(r"[^\W\d]{2} [^\W\d]{2}|[^\x00-\x7f]{3}|\?$").mean() > 0.5
    )
