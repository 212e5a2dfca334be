"""Find a table's columns by role."""

import json
from dataclasses import dataclass, field

import pandas as pd

from mkb_tasks.data.columns import ANSWER, ROLES, column_language, is_text_column, plain_name
from mkb_tasks.data.settings import ReadOptions, how_to_set
from mkb_tasks.data.table import as_text
from mkb_tasks.languages import codes, find_code
from probes.errors import UserError

WORDS = r"[^\W\d]{2} [^\W\d]{2}|[^\x00-\x7f]{3}|\?$"
"""As opposed to ids, numbers and codes."""
QUESTION = "[?？؟]$"


@dataclass(frozen=True)
class Layout:
    name: str
    table: pd.DataFrame
    others: dict[int, pd.Series]
    """The columns without a role, by position, since names may repeat."""
    roles: dict[str, pd.Series] = field(default_factory=dict)
    languages: dict[str, pd.Series] = field(default_factory=dict)
    """The text column of each language, in wide form."""
    answers: list[tuple[str | None, pd.Series]] = field(default_factory=list)
    """With the language that a column is for, if any."""

    def cells(self, role: str) -> pd.Series:
        """A role's column, or empty strings."""
        return self.roles.get(role, pd.Series("", self.table.index, dtype=object))

    def cell_error(self, row: object, column: object, problem: str) -> UserError:
        return UserError(f"{self.name}, row {row}, column {column!r}: {problem}\n{self._shown(0)}")

    def unclear(self, problem: str) -> UserError:
        return UserError(f"{self.name}: {problem}\n{self._shown(2)}")

    def _shown(self, count: int) -> str:
        rows = [list(self.table.columns), *self.table.head(count).to_numpy().tolist()]
        return "\n".join("  " + " | ".join(repr(cell[:40])[1:-1] for cell in row[:30]) for row in rows)


def mostly(column: pd.Series, pattern: str) -> bool:
    return bool(column[column != ""].head(200).str.contains(pattern).mean() > 0.5)


def find_layout(name: str, table: pd.DataFrame, options: ReadOptions) -> Layout:
    table, named = _spread_languages(table), dict(options.columns)
    free = {position: column for position, (_, column) in enumerate(table.items())}
    layout, plain = Layout(name, table, free), list(map(plain_name, table.columns))
    for role, column in options.columns:
        if column.lower() != "none":
            _take_named_column(layout, role, column)
    has_language = "language" in layout.roles or any(plain[at] in ROLES["language"] for at in free)
    if "text" not in named and not layout.languages and not has_language:
        _take_language_columns(layout)
    for role, names in ROLES.items():
        found = [at for wanted in names for at in free if plain[at] == wanted]
        if role == "text":
            found += [at for at in free if is_text_column(plain[at])]
            found.sort(key=lambda at: plain[at] in ("query", "input"))  # These often hold code.
        if found and role not in named:
            if not all(free[at].equals(free[found[0]]) for at in found if plain[at] == plain[found[0]]):
                raise layout.unclear(f"two columns are named {free[found[0]].name!r}. Rename one.")
            layout.roles[role] = free.pop(found[0])
    for at in [] if "answers" in named else list(free):
        code = column_language(ANSWER.sub("", plain[at]))
        if ANSWER.fullmatch(plain[at]) or (ANSWER.match(plain[at]) and code in layout.languages):
            layout.answers.append((code, free.pop(at)))
    if not layout.languages and "text" not in layout.roles:
        found = [at for at in free if mostly(free[at], WORDS)]
        if len(found := [at for at in found if mostly(free[at], QUESTION)] or found) != 1:
            fix = how_to_set("columns", "text=NAME")
            raise layout.unclear(f"no column of texts was found. Name it with {fix}.")
        layout.roles["text"] = free.pop(found[0])
    return layout


def _spread_languages(table: pd.DataFrame) -> pd.DataFrame:
    """A column `queries` of {"en": ..., "th": ...} becomes `queries_en` and `queries_th`."""
    for name, column in table.items():
        if column.iloc[0].startswith('{"') and column.str.match(r'\{"[a-z]{2}(_\w+)?": .*\}$').all():
            spread = pd.DataFrame(map(json.loads, column), table.index, dtype=object).map(as_text)
            if sum(find_code(key) is not None for key in spread.columns) > 1:
                table = pd.concat([table.drop(columns=name), spread.add_prefix(f"{name}_")], axis=1)
    return table


def _take_named_column(layout: Layout, role: str, name: str) -> None:
    names = list(layout.table.columns)
    found = [at for at, other in enumerate(names) if plain_name(other) == plain_name(name)]
    if not found:
        raise layout.unclear(f"there is no column {name!r}.")
    position = names.index(name) if name in names else found[0]
    column = layout.others.pop(position, layout.table.iloc[:, position])
    if role == "answers":
        layout.answers.append((None, column))
    else:
        (layout.languages if role.startswith("text:") else layout.roles)[role.removeprefix("text:")] = column


def _take_language_columns(layout: Layout) -> None:
    """Of several in one language, such as `Chinese` and `Chinese (Traditional)`, the plainest or first counts."""
    taken: dict[str, int] = {}
    for position, column in layout.others.items():
        code = column_language(name := str(column.name))
        # `id` is Indonesian, and `ts` Tsonga, only above words.
        is_clear = code in codes() and not {"id", "ms"} & {*plain_name(name).split("_")}
        if code and (is_clear or mostly(column, WORDS)):
            rival = layout.table.columns[taken.setdefault(code, position)]
            if name == rival and taken[code] != position:
                raise layout.unclear(f"two columns are named {name!r}. Rename one.")
            taken[code] = position if name in rival else taken[code]
    layout.languages.update({code: layout.others.pop(position) for code, position in taken.items()})
