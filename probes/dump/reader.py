"""`Dump`: one suite's items and hidden states, read one layer at a time."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from probes.dump.manifest import MANIFEST, Manifest, Row, read_rows
from probes.dump.sources import ArrayStates, StoredStates, array_rows, checked_arrays
from probes.errors import UserError
from probes.files import checksum

COLUMNS = ("id", "group", "text", "unknown", "pair")


@dataclass(frozen=True, kw_only=True, eq=False)
class Dump:
    """Make one with `Dump.open` or `Dump.from_arrays`."""

    path: Path | None
    suite: str
    kind: str | None
    layers: list[int]
    """The stored layer numbers: 0 is the embedding, and a model's last is after its final norm."""
    poolings: list[str]
    width: int
    model: dict[str, Any] = field(repr=False)
    _translated: bool = field(repr=False)
    _rows: Mapping[str, Sequence[Row]] = field(repr=False)
    _states: Mapping[str, StoredStates | ArrayStates] = field(repr=False)
    _kept: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    """After `without`: where in `_states` the remaining rows are."""

    @classmethod
    def open(cls, path: str | os.PathLike[str], suite: str | None = None) -> "Dump":
        """Open the dump at or under `path`. `suite` may be left out when the dump has only one."""
        folder = _only_dump(Path(path))
        manifest = Manifest.read(folder)
        suite = _choose_suite(manifest, suite, folder)
        entry, layout = manifest.suites[suite], manifest.layout
        rows = {one.language: read_rows(folder, one.items) for one in entry.languages}
        if entry.parallel:
            rows = _lined_up(rows)
        return cls(
            path=folder,
            suite=suite,
            kind=entry.kind,
            layers=layout.layers,
            poolings=layout.poolings,
            width=layout.width,
            model=layout.model,
            _translated=entry.parallel,
            _rows=rows,
            _states={
                one.language: StoredStates(folder, layout, one.shards, rows[one.language])
                for one in entry.languages
            },
        )

    @classmethod
    def from_arrays(
        cls,
        states: Mapping[str, ArrayLike],
        unknown: ArrayLike | Mapping[str, ArrayLike],
        groups: ArrayLike | Mapping[str, ArrayLike] | None = None,
    ) -> "Dump":
        """Wrap [layer, item, width] arrays, one a language, without copying them.

        One `unknown` array says that the languages are parallel; a dict by language says that they are not.
        Items that share a value of `groups`, in any language, stay in one fold.
        """
        arrays = checked_arrays(states)
        rows = {code: array_rows(code, array.shape[1], unknown, groups) for code, array in arrays.items()}
        depth, _, width = next(iter(arrays.values())).shape
        return cls(
            path=None,
            suite="arrays",
            kind=None,
            layers=list(range(depth)),
            poolings=["last"],
            width=width,
            model={},
            _translated=not isinstance(unknown, Mapping),
            _rows=rows,
            _states={code: ArrayStates(array) for code, array in arrays.items()},
        )

    @staticmethod
    def suites(path: str | os.PathLike[str]) -> list[str]:
        """The suites of the dump at or under `path`, unfinished ones included: `open` refuses those."""
        return Manifest.read(_only_dump(Path(path))).suite_names

    @property
    def languages(self) -> list[str]:
        return list(self._rows)

    @cached_property
    def parallel(self) -> bool:
        """Whether row i is the same item in every language. Different limits make it false."""
        first, *others = ([row.id for row in rows] for rows in self._rows.values())
        return self._translated and all(ids == first for ids in others)

    @property
    def notices(self) -> list[str]:
        """What a reader of results from this dump should be told."""
        if self.parallel or not self._translated:
            return []
        counts = ", ".join(f"{language} {len(rows)}" for language, rows in self._rows.items())
        return [
            f"The languages of {self.suite} were dumped with different items ({counts}), so they are not "
            "treated as parallel. Repeat the dump with every language and the largest limit to line them up."
        ]

    @property
    def tuned_on(self) -> frozenset[str]:
        """The groups with an item that `mkb sft` had tuned the model on."""
        return frozenset(row.group for rows in self._rows.values() for row in rows if row.tuned)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the model, the layers and any item, but not with how the dump was split into runs."""
        return checksum(
            {
                language: [
                    self._states[language].identity(),
                    [(row.id, row.group, row.text, row.unknown, row.pair, row.facets) for row in rows],
                ]
                for language, rows in self._rows.items()
            }
        )

    def select(self, languages: Sequence[str]) -> "Dump":
        """The same dump with only these languages, in this order."""
        if not languages:
            raise UserError(f"Choose at least one language of: {', '.join(self.languages)}.")
        return replace(self, _rows={language: self._rows_of(language) for language in languages})

    def without(self, groups: Iterable[str]) -> "Dump":
        """The same dump without the items of these groups, in any language. It has no `path`."""
        dropped = {str(group) for group in groups}
        rows, kept = {}, {}
        for language, some in self._rows.items():
            rows[language] = [row for row in some if row.group not in dropped]
            positions = np.flatnonzero([row.group not in dropped for row in some])
            kept[language] = self._kept[language][positions] if self._kept else positions
        return replace(self, path=None, _rows=rows, _kept=kept)

    def items(self, language: str) -> pd.DataFrame:
        """Columns id, group, text, unknown and pair, then one for each facet."""
        rows = self._rows_of(language)
        table = {column: [getattr(row, column) for row in rows] for column in COLUMNS}
        for facet in sorted({name for row in rows for name in row.facets}):
            table[f"facet_{facet}" if facet in COLUMNS else facet] = [
                row.facets.get(facet, "") for row in rows
            ]
        return pd.DataFrame(table)

    def states(self, language: str, layer: int, pooling: str = "last") -> np.ndarray:
        """A new float32 [item, width] array, with rows as in `items`."""
        rows = self._rows_of(language)
        if layer not in self.layers:
            raise UserError(f"The dump has no layer {layer}. It has: {', '.join(map(str, self.layers))}.")
        if pooling not in self.poolings:
            raise UserError(
                f"The dump has no {pooling!r} pooling, only {', '.join(self.poolings)}. "
                "A dump made with pooling=mean has both last and mean."
            )
        states = self._states[language].read(int(layer), pooling)[self._kept.get(language, slice(None))]
        finite = np.isfinite(states).all(axis=1)
        if not finite.all():
            item = rows[int(finite.argmin())].id
            raise UserError(f"The state of {language} item {item!r} at layer {layer} is not finite.")
        return states

    def _rows_of(self, language: str) -> Sequence[Row]:
        if language not in self._rows:
            raise UserError(f"{self.suite} has no {language!r} states. It has: {', '.join(self.languages)}.")
        return self._rows[language]


def find_dumps(path: str | os.PathLike[str]) -> list[Path]:
    """`path` if it is a dump, or else every dump under it."""
    folder = Path(path)
    if (folder / MANIFEST).is_file():
        return [folder]
    return sorted(manifest.parent for manifest in folder.rglob(MANIFEST))


def _only_dump(path: Path) -> Path:
    if path.is_file():
        raise UserError(f"{path} is a file. Name the folder that holds the dump.")
    folders = find_dumps(path)
    if not folders:
        raise UserError(
            f"{path} holds no dump: there is no {MANIFEST} in it. "
            "Make one with `mkb run`, `mkb dump`, or `lm_eval --model mkb_hf` and dump=DIR."
        )
    if len(folders) > 1:
        raise UserError(f"{path} holds several dumps. Choose one of: {', '.join(map(str, folders))}.")
    return folders[0]


def _choose_suite(manifest: Manifest, suite: str | None, folder: Path) -> str:
    names = manifest.suite_names
    if suite is None and len(names) == 1:
        suite = names[0]
    if suite is None or suite not in names:
        problem = "holds several suites" if suite is None else f"has no suite {suite!r}"
        raise UserError(f"{folder} {problem}. Choose one of: {', '.join(names)}.")
    if suite in manifest.unfinished:
        raise UserError(
            f"The dump of {suite} in {folder} is unfinished. If no run is still writing it, "
            "repeat the command that made it, which resumes where it stopped."
        )
    return suite


def _lined_up(rows: Mapping[str, Sequence[Row]]) -> dict[str, list[Row]]:
    """Put the same ids in the same order, whichever runs added them to each language."""
    longest = max(rows.values(), key=len)
    position = {row.id: index for index, row in enumerate(longest)}
    return {
        code: sorted(some, key=lambda row: position.get(row.id, len(position))) for code, some in rows.items()
    }
