"""Make a suite of rows: line up the languages, form the groups and put the items in their order."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from mkb_tasks.core.items import Item, Kind, Suite
from mkb_tasks.data.columns import FACETS
from mkb_tasks.data.settings import how_to_set
from probes.errors import UserError
from probes.identity import text_key
from probes.solvers.folds import link_rows

MAX_FACET_VALUES = 100
"""A column with more values names items rather than sorting them, and is no facet."""


def assemble(
    name: str,
    kind: Kind,
    rows: pd.DataFrame,
    source: Mapping[str, str],
    *,
    may_be_parallel: bool = True,
    notices: Sequence[str] = (),
) -> Suite:
    """`rows` are as `read_rows` gives them."""
    rows = rows.reset_index(drop=True)
    rows["given_id"], rows["place"] = rows["id"], ""
    parallel, alignment = _assign_ids(rows, may_be_parallel)
    rows["key"] = rows["text"].map(text_key)
    rows["pair"], rows["group"] = _pairs(rows), _groups(rows)
    facets = [
        facet for facet in FACETS if any(rows[facet].unique()) and rows[facet].nunique() <= MAX_FACET_VALUES
    ]
    items: dict[str, list[Item]] = defaultdict(list)
    names = ("id", "language", "text", "unknown", "group", "pair", "answers", *facets)
    for id_, language, text, unknown, group, pair, answers, *values in zip(
        *(rows[name].tolist() for name in names), strict=True
    ):
        given = {facet: value for facet, value in zip(facets, values, strict=True) if value}
        items[language].append(Item(id_, language, text, kind, unknown, group, pair, answers, given))
    first = _mixed_order(next(iter(items.values())))
    ordered = {}
    for language, members in items.items():
        by_id = {item.id: item for item in members}
        ordered[language] = [by_id[id_] for id_ in (first if parallel else _mixed_order(members))]
    notices = (*notices, *alignment, *_contradictions(rows), *_one_class(rows))
    return Suite(name, kind, parallel, ordered, source, notices)


def _one_class(rows: pd.DataFrame) -> list[str]:
    shares = rows.groupby("language", sort=False)["unknown"].mean()
    return [
        f"There are no {absent} items in {', '.join(codes)}. Without them there is no score and there are no "
        f"probes, but {figure} reported."
        for share, absent, figure in ((1, "known", "recall is"), (0, "unknown", "false alarms are"))
        if (codes := shares.index[shares == share].tolist())
    ]


def _assign_ids(rows: pd.DataFrame, may_be_parallel: bool) -> tuple[bool, list[str]]:
    """Give each row its item's id. Says whether the languages are parallel, and on what evidence."""
    by_language = rows.groupby("language", sort=False)
    position = by_language.cumcount().astype(str)
    has_ids = bool((rows["id"] != "").all())
    if has_ids and rows.duplicated(["language", "id"]).any():
        # A repeated id names a pair or a group. The label tells its members apart in any row order.
        rows["pair"] = rows["pair"].where(rows["pair"] != "", rows["id"])
        repeat = rows.groupby(["language", "id", "unknown"]).cumcount().astype(str)
        rows["id"] = rows["id"] + rows["unknown"].map({True: "-u", False: "-k"}) + repeat
    if by_language.ngroups == 1:
        rows["id"] = rows["id"] if has_ids else position
        return True, []
    if may_be_parallel and has_ids and rows["id"].duplicated().any():
        _check_translations(rows)
        return True, []
    sequences = {tuple(zip(part["unknown"], part["topic"], strict=True)) for _, part in by_language}
    if may_be_parallel and len(sequences) == 1:
        # Even where ids say otherwise these may be translations, and grouping them costs nothing.
        rows["place"] = position
    if may_be_parallel and len(sequences) == 1 and not has_ids:
        rows["id"] = position
        return True, [
            "No ids join the languages, but their labels and topics run in the same order, so the n-th rows "
            "are read as translations of each other. If they are not, give each row an id of its own."
        ]
    rows["id"] = rows["language"] + "-" + (rows["id"] if has_ids else position)
    return False, [_why_not_parallel(rows, has_ids)] if may_be_parallel else []


def _check_translations(rows: pd.DataFrame) -> None:
    by_id = rows.groupby("id", sort=False)
    languages = set(rows["language"])
    ignore = f"If the languages are not translations of each other, give {how_to_set('columns', 'id=none')}."
    if (short := by_id["id"].transform("size") < len(languages)).any():
        row = rows[short].iloc[0]
        missing = ", ".join(sorted(languages - set(rows.loc[rows["id"] == row["id"], "language"])))
        raise UserError(
            f"{row['source']}, row {row['row']}, id column: the languages differ in length. "
            f"Item {row['given_id']!r} is missing in {missing}. {ignore}"
        )
    if (differs := rows["unknown"] != by_id["unknown"].transform("first")).any():
        row = rows[differs].iloc[0]
        raise UserError(
            f"{row['source']}, row {row['row']}: this item has another label in another language. {ignore}"
        )


def _why_not_parallel(rows: pd.DataFrame, has_ids: bool) -> str:
    reason = "they share no id" if has_ids else "their labels or topics run in different orders"
    if (sizes := rows["language"].value_counts()).nunique() > 1:
        reason = f"{sizes.index[0]} has {sizes.iloc[0]} rows and {sizes.index[-1]} has {sizes.iloc[-1]}"
    return (
        f"The languages in the language column are not read as parallel: {reason}. Projection is not "
        "available, and translations may fall on both sides of a fold. Shared ids would join them."
    )


def _pairs(rows: pd.DataFrame) -> pd.Series:
    """Keeps the pair or group names that join exactly one known and one unknown item."""
    names = rows["pair"].where(rows["pair"] != "", rows["group"])
    members = rows["unknown"].groupby([rows["language"], names])
    return names.where((members.transform("size") == 2) & (members.transform("sum") == 1), "")


def _groups(rows: pd.DataFrame) -> pd.Series:
    """Rows that are linked by ids, pairs, given groups or identical texts, named by their least id."""
    linked = link_rows([rows[column] for column in ("id", "place", "pair", "group", "key")])
    return rows["id"].sort_values().groupby(pd.Series(linked)).transform("first").sort_index()


def _contradictions(rows: pd.DataFrame) -> list[str]:
    counts = []
    for language, part in rows.groupby("language", sort=False):
        exact, loose = ((part.groupby(key)["unknown"].nunique() == 2).sum() for key in ("text", "key"))
        if loose:
            nearly = f" and {loose - exact} more up to case or spacing" if loose > exact else ""
            counts.append(f"{exact} in {language}{nearly}")
    if not counts:
        return []
    return [f"Some texts appear with both labels: {'; '.join(counts)}. They are kept, in one group each."]


def _mixed_order(items: Sequence[Item]) -> list[str]:
    """Ids in a fixed shuffle whose every beginning holds whole pairs and both classes in proportion."""
    units: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        units[("pair", item.pair) if item.pair else ("unknown" if item.unknown else "known", item.id)].append(
            item
        )
    totals, seen = Counter(stratum for stratum, _ in units), Counter[str]()
    place = {}
    for stratum, name in sorted(units, key=lambda unit: hashlib.sha256(repr(unit).encode()).digest()):
        place[stratum, name] = seen[stratum] / totals[stratum], stratum != "pair", stratum
        seen[stratum] += 1
    ordered = sorted(units, key=place.__getitem__)
    return [item.id for unit in ordered for item in sorted(units[unit], key=lambda item: item.unknown)]
