"""The paper's datasets as suites."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mkb_tasks.core.items import Suite
from mkb_tasks.data.assemble import assemble
from mkb_tasks.data.catalog import RELEASES, Release
from mkb_tasks.data.columns import POLARITY, plain_name
from mkb_tasks.data.hub import Splits, from_copy, from_hub
from mkb_tasks.data.layout import find_layout
from mkb_tasks.data.rows import Known, read_rows
from mkb_tasks.data.settings import ReadOptions, how_to_set
from mkb_tasks.languages import find_code
from probes.errors import UserError

SUBSETS = {"h": "H", "human": "H", "g": "G", "gen": "G", "generated": "G"}


def load_release(name: str, copies: Path | None, options: ReadOptions) -> Suite:
    release = RELEASES[name]
    dataset, asked = release.dataset, options.revision
    splits, revision = from_copy(dataset, copies, asked) if copies else from_hub(dataset, asked)
    chosen = _chosen_splits(release, splits, options.split)
    left = [split for split in splits if split not in chosen]
    notices = [f"The split {split!r} is not read. --split names the ones to read." for split in left]
    options, parts = replace(options, kind=None), []
    for split, table in chosen.items():
        layout = find_layout(f"{release.dataset} ({split})", table, options)
        parts.append(read_rows(layout, options, _said_by_name(release, split), notices)[0])
    rows = pd.concat(parts, ignore_index=True)
    if release.split is None:
        rows = _without_overlap(rows)
    if repeats := sum(map(len, parts)) - len(rows):
        notices.append(f"{repeats} rows repeat others and are read once.")
    if (rows["language"] == "").any():
        source = rows.loc[rows["language"] == "", "source"].iloc[0]
        columns = ", ".join(dict.fromkeys(column for table in splits.values() for column in table.columns))
        raise UserError(
            f"{source} does not say which language its rows are in. Its columns are {columns}. "
            f"Name the right one with {how_to_set('columns', 'language=NAME')}."
        )
    if (rows.groupby("language")["unknown"].nunique() < 2).any():
        raise UserError(f"{release.dataset} has both classes in every language, but only one was read.")
    if name == "truefalse" and not _ids_join_translations(rows):
        rows["id"] = ""
    source_fields = {"dataset": release.dataset, "revision": revision}
    suite = assemble(
        name, release.kind, rows, source_fields, may_be_parallel=release.may_be_parallel, notices=notices
    )
    in_order = [code for code in release.languages if code in suite.items]
    return suite.select(list(dict.fromkeys([*in_order, *suite.items])))


def _chosen_splits(release: Release, splits: Splits, asked: str | None) -> Splits:
    if not asked and (release.split is None or len(splits) == 1):
        # The Hub calls a set's only split `train`, whatever it is for.
        return {name: table for name, table in splits.items() if "train" not in plain_name(name)} or splits
    names = (asked or release.split or "").split("+")
    if missing := [name for name in names if name not in splits]:
        raise UserError(
            f"{release.dataset} has no split {missing[0]!r}. It has {', '.join(splits)}. "
            f"Choose with {how_to_set('split', 'NAME')}."
        )
    return {name: splits[name] for name in names}


def _said_by_name(release: Release, split: str) -> Known:
    """A split may be named after its language, its class or its subset, as in `searefuse_h_th`."""
    words = plain_name(split).split("_")
    language = next(filter(None, map(find_code, words)), "")
    sides = [word for word in re.findall(r"(?:non_)?[a-z]+", "_".join(words)) if word in POLARITY]
    facets = {"subset": next(filter(None, map(SUBSETS.get, words)), "")}
    return Known(release.kind, language, POLARITY[sides[0]][0] if len(sides) == 1 else None, facets)


def _without_overlap(rows: pd.DataFrame) -> pd.DataFrame:
    """Each text once, with all that its copies say about it."""
    rows = rows.copy()
    for column in ("language", "subset"):
        said = rows[column].where(rows[column] != "")
        rows[column] = said.fillna(said.groupby([rows["text"], rows["unknown"]]).transform("first")).fillna(
            ""
        )
    # Ids may restart in every split.
    return rows.drop_duplicates(["language", "text", "unknown"]).assign(id="")


def _ids_join_translations(rows: pd.DataFrame) -> bool:
    """Otherwise they only count rows, and the order of the rows decides."""
    by_id, languages = rows.groupby("id"), rows["language"].nunique()
    return bool(by_id.size().eq(languages).all() and by_id["unknown"].nunique().eq(1).all())
