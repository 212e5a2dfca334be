"""Translation pairs from a user's file or a parallel suite. They carry no answerability label."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mkb_tasks.core.items import Suite
from mkb_tasks.data.checks import checked_texts
from mkb_tasks.data.layout import Layout, find_layout
from mkb_tasks.data.settings import ReadOptions
from mkb_tasks.data.table import read_table
from mkb_tasks.languages import language_code
from mkb_tasks.model.tuned_items import text_digest
from probes.errors import UserError

HOLD_OUT = 0.5


@dataclass(frozen=True)
class Pairs:
    source: str
    target: str
    texts: Sequence[tuple[str, str]]
    """(source text, target text), without repeats."""
    seen: frozenset[str]
    """Digests of the texts that a comparison must leave out: these, their translations and their groups."""
    origin: Mapping[str, object]
    notices: Sequence[str] = ()


def pairs_from_file(
    path: Path, *, source: str, target: str, limit: int | None = None, options: ReadOptions | None = None
) -> Pairs:
    """A wide file has a column a language. A long one has a language column, and ids or one order of rows."""
    layout = find_layout(str(path), read_table(path), options or ReadOptions())
    table = pd.DataFrame(layout.languages) if layout.languages else _widened(layout)
    source, target = _direction(source, target, set(table), path)
    for code in (source, target):
        checked_texts(layout, table[code][table[code] != ""])
    sides = (table[[source, target]] != "").sum(axis="columns")
    whole, halves = table[sides == 2], table.index[sides == 1]
    notices = [
        f"Left out {len(halves)} rows without both {source} and {target}; the first is row {n}."
        for n in halves[:1]
    ]
    texts = _first_distinct(zip(whole[source], whole[target], strict=True), limit)
    seen = whole[pd.MultiIndex.from_frame(whole[[source, target]]).isin(texts)].to_numpy().flat
    return Pairs(
        source, target, texts, frozenset(map(text_digest, filter(None, seen))), {"file": path.name}, notices
    )


def pairs_from_suite(
    suite: Suite, *, source: str, target: str, hold_out: float = HOLD_OUT, limit: int | None = None
) -> Pairs:
    """Whole groups are held out. They are the same for every model, language pair and seed."""
    source, target = _direction(source, target, set(suite.items), suite.name)
    if not suite.parallel:
        raise UserError(f"{suite.name} is not parallel, so it has no translation pairs. Use --pairs FILE.")
    if not 0 < hold_out < 1:
        raise UserError("--hold-out is a share of the groups, above 0 and below 1.")
    groups = sorted({item.group for item in suite.items[source]}, key=_shuffle_key)
    training = set(groups[max(1, round(hold_out * len(groups))) :])
    candidates = [
        (item.group, (item.text, translation.text))
        for item, translation in zip(suite.items[source], suite.items[target], strict=True)
        if item.group in training
    ]
    texts = _first_distinct((pair for _, pair in candidates), limit)
    chosen = set(texts)
    tuned = {group for group, pair in candidates if pair in chosen}
    seen = (item.text for items in suite.items.values() for item in items if item.group in tuned)
    left = sum(item.group not in tuned for item in suite.items[source])
    notice = f"{left} of {suite.name}'s {len(suite.items[source])} items are left for evaluation."
    origin = {"suite": suite.name, "hold_out": hold_out}
    return Pairs(source, target, texts, frozenset(map(text_digest, seen)), origin, [notice])


def _shuffle_key(group: str) -> bytes:
    return hashlib.sha256(f"hold out {group}".encode()).digest()


def _first_distinct(pairs: Iterable[tuple[str, str]], limit: int | None) -> list[tuple[str, str]]:
    if limit is not None and limit < 1:
        raise UserError("--limit must be a number above 0.")
    return list(dict.fromkeys(pairs))[:limit]


def _direction(source: str, target: str, present: set[str], name: object) -> tuple[str, str]:
    first, second = (language_code(given) or given for given in (source, target))
    if first == second:
        raise UserError("--source and --target must be different languages.")
    for code in (first, second):
        if code not in present:
            raise UserError(f"{name} has no texts in {code!r}. It has: {sorted(present)}.")
    return first, second


def _widened(layout: Layout) -> pd.DataFrame:
    """A column a language, and a row a question, numbered as its first text is."""
    if "language" not in layout.roles:
        raise layout.unclear("pairs need a column for each language, or a `language` column.")
    names = layout.cells("language")
    codes = names.map({name: language_code(name) or name for name in names.unique()})
    has_ids = "id" in layout.roles
    if not has_ids and codes.value_counts().nunique() > 1:
        raise layout.unclear("its languages differ in length. Add an `id` column that translations share.")
    ids = layout.cells("id") if has_ids else codes.groupby(codes).cumcount()
    rows = pd.DataFrame({"id": ids, "code": codes, "text": layout.cells("text"), "row": layout.table.index})
    if (faulty := (ids == "") | rows.duplicated(["id", "code"])).any():
        problem = "the id is empty, or repeats within one language."
        raise layout.cell_error(faulty.idxmax(), layout.cells("id").name, problem)
    rows["row"] = rows.groupby("id")["row"].transform("first")
    return rows.pivot(index="row", columns="code", values="text").fillna("")
