"""The dumps of one sweep, with their items in groups that hold across languages and across dumps."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from probes.dump import Dump
from probes.dump.conflicts import model_conflicts
from probes.errors import UserError
from probes.identity import text_key
from probes.solvers.folds import assign_folds, link_rows

Rows = dict[str, np.ndarray]
"""Row numbers by language."""
_NUMBER = re.compile(r"([a-z]{2,3}-)?\d+(-[ku]\d+)?")
"""A group that is named after a row's number."""


@dataclass(frozen=True, eq=False)
class Corpus:
    dump: Dump
    items: dict[str, pd.DataFrame]
    unknown: dict[str, np.ndarray]
    groups: dict[str, np.ndarray]
    """Numbers that mean the same in every corpus of the sweep."""

    @property
    def languages(self) -> list[str]:
        return self.dump.languages

    @property
    def all_rows(self) -> Rows:
        return {language: np.arange(len(self.groups[language])) for language in self.languages}

    def groups_of(self, rows: Rows) -> np.ndarray:
        return np.unique(_gather(self.groups, rows))

    def within(self, rows: Rows, groups: np.ndarray) -> Rows:
        return {code: some[np.isin(self.groups[code][some], groups)] for code, some in rows.items()}

    def outside(self, rows: Rows, groups: np.ndarray) -> Rows:
        return {code: some[~np.isin(self.groups[code][some], groups)] for code, some in rows.items()}

    def divide(self, rows: Rows, count: int, seed: int) -> list[Rows]:
        """`count` parts of `rows`, in whole groups, with like shares of each language's two classes."""
        strata = {
            code: self.unknown[code] + (0 if self.dump.parallel else 2 * position)
            for position, code in enumerate(rows)
        }
        groups = _gather(self.groups, rows)
        if not len(groups):
            return [rows] * count
        folds = assign_folds(groups, _gather(strata, rows), count, seed)
        return [self.within(rows, groups[folds == fold]) for fold in range(count)]

    def fewest_groups(self, rows: Rows) -> tuple[int, str]:
        """How many groups hold the rarest class of any language, and words for that class."""
        return min(
            (
                len(np.unique(self.groups[code][some][self.unknown[code][some] == label])),
                f"{name} {code} items",
            )
            for code, some in rows.items()
            for label, name in ((True, "unknown"), (False, "known"))
        )


def read_corpora(
    dump: Dump, test_on: Dump | None, align_on: Dump | None, languages: Sequence[str] | None
) -> tuple[Corpus, Corpus, Corpus]:
    """The corpora to train on, to score and to fit aligners on. One may serve several ends."""
    dumps = [dump, *(other for other in (test_on, align_on) if other is not None)]
    for other in dumps[1:]:
        _check_same_model(dump, other)
    if languages is not None:
        offered = list(dict.fromkeys([*dump.languages, *(test_on or dump).languages]))
        if missing := [code for code in languages if code not in offered]:
            raise UserError(f"{dump.suite} has no {', '.join(missing)} states. It has: {', '.join(offered)}.")
    # Languages that are left out still count here: they may show that two items are the same.
    items = [{code: one.items(code) for code in one.languages} for one in dumps]
    corpora = []
    for one, tables, groups in zip(dumps, items, _link(dumps, items), strict=True):
        chosen = one if languages is None else one.select([code for code in languages if code in tables])
        unknown = {code: table["unknown"].to_numpy(bool) for code, table in tables.items()}
        corpora.append(Corpus(chosen, tables, unknown, groups))
    return corpora[0], corpora[0 if test_on is None else 1], corpora[0 if align_on is None else -1]


def _link(dumps: Sequence[Dump], items: Sequence[Mapping[str, pd.DataFrame]]) -> list[dict[str, np.ndarray]]:
    """Join items that share a group's name or a text, or are translations of each other."""
    names: list[str] = []
    texts: list[str] = []
    translations: list[str] = []
    for position, (dump, tables) in enumerate(zip(dumps, items, strict=True)):
        related = position == 0 or _share_numbering(items[0], tables)
        for table in tables.values():
            ids, groups = table["id"].tolist(), table["group"].tolist()
            # Arrays given without groups are only numbered, and numbers say nothing about another dump.
            apart = (not dump.model and groups == ids, not related)
            names += [
                f"{position} {g}" if apart[0] or (apart[1] and _NUMBER.fullmatch(g)) else g for g in groups
            ]
            texts += map(text_key, table["text"].tolist())
            translations += [f"{position} {id_}" if dump.parallel else "" for id_ in ids]
    ends = np.cumsum([len(table) for tables in items for table in tables.values()])
    parts = iter(np.split(link_rows([names, texts, translations]), ends))
    return [{code: next(parts) for code in tables} for tables in items]


def _share_numbering(first: Mapping[str, pd.DataFrame], second: Mapping[str, pd.DataFrame]) -> bool:
    """Whether an id may be one item in both dumps, as in two files of translations: no label or text says not."""
    for (code, one), (other_code, other) in product(first.items(), second.items()):
        both = one.merge(other, on="id")
        same_texts = (
            code != other_code or (both["text_x"].map(text_key) == both["text_y"].map(text_key)).all()
        )
        if not (same_texts and (both["unknown_x"] == both["unknown_y"]).all()):
            return False
    return True


def _check_same_model(dump: Dump, other: Dump) -> None:
    differing = (
        list(model_conflicts(dump.model, other.model, dump.suite)) if dump.model and other.model else []
    )
    if other.width != dump.width:
        differing.append("width")
    if differing:
        raise UserError(
            f"The dumps of {dump.suite} and {other.suite} differ ({'; '.join(differing)}), so their states "
            "cannot be mixed. Dump both with the same model and settings."
        )
    if other.suite == dump.suite and other.fingerprint == dump.fingerprint:
        raise UserError(f"The other dump of {other.suite} is the same as the first. Name a different one.")


def _gather(values: Mapping[str, np.ndarray], rows: Rows) -> np.ndarray:
    return np.concatenate([values[code][some] for code, some in rows.items()])
