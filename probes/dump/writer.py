"""Add to a dump: plan what is missing, mark it unfinished, and commit once every shard is there."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from probes.dump import conflicts
from probes.dump.manifest import (
    MANIFEST,
    LanguageEntry,
    Layout,
    Manifest,
    Row,
    SuiteEntry,
    SuiteRows,
    read_rows,
    write_rows,
)
from probes.dump.shard_writer import write_errors_explained
from probes.dump.shards import Shard, find_shards
from probes.errors import UserError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pending:
    """What a run has to compute for one suite and language."""

    suite: str
    language: str
    rows: list[Row]
    """All that the run adds. Interruptions do not change it, so batches made from it repeat exactly."""
    missing: frozenset[str]
    """The ids of those that no shard holds yet."""


@dataclass(frozen=True)
class DumpPlan:
    layout: Layout
    """The dump's own, which shards must be written with."""
    pending: list[Pending]

    @property
    def count(self) -> int:
        return sum(len(part.missing) for part in self.pending)

    @property
    def size(self) -> int:
        """In bytes: the states, and room for the items and headers."""
        values = len(self.layout.layers) * len(self.layout.poolings) * self.layout.width
        texts = sum(6 * len(row.text) + 256 for part in self.pending for row in part.rows)
        return self.count * values * getattr(torch, self.layout.dtype).itemsize + texts


class DumpWriter:
    """One run's hold on a dump. Call `plan`, then `begin`, write the shards, and call `finish`.

    Shards come from `ShardWriter`, in any number of processes. Only one process has the `DumpWriter`.
    """

    def __init__(self, folder: Path, layout: Layout, selections: Sequence[SuiteRows]) -> None:
        self._folder = folder
        self._wanted_layout = layout
        self._selections = selections
        self._lock = FileLock(folder / ".mkb_dump.lock", timeout=0, thread_local=False)
        self._manifest = Manifest(layout)
        self._rows: dict[str, dict[str, list[Row]]] = {}

    def plan(self) -> DumpPlan:
        """Lock the folder and work out what is missing, or refuse. Changes nothing."""
        with write_errors_explained(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise UserError(
                    f"Another run is writing to {self._folder}. Wait for it to end, or use another folder."
                ) from None
        if (self._folder / MANIFEST).exists():
            self._manifest = Manifest.read(self._folder)
            self._refuse("this model", conflicts.layout_conflicts(self._manifest.layout, self._wanted_layout))
        shards = find_shards(self._folder, self._manifest.layout)
        pending = [part for selection in self._selections for part in self._plan_suite(selection, shards)]
        for shard in shards:
            for name in shard.checksums if shard.suite in self._rows else ():
                shard.read(name)  # Refuses one that is damaged.
        return DumpPlan(self._manifest.layout, [part for part in pending if part.missing])

    def begin(self, plan: DumpPlan) -> None:
        """Check the disk, and mark the suites unfinished until `finish`."""
        with write_errors_explained(self._folder):
            for pattern in (f".{MANIFEST}.*.partial", "items/.*.partial", "states/.*.partial"):
                for leftover in self._folder.glob(pattern):
                    leftover.unlink(missing_ok=True)
            if not plan.pending:
                return
            free = shutil.disk_usage(self._folder).free
            if plan.size > free:
                raise UserError(
                    f"The states of {plan.count:,} items need {_in_units(plan.size)}, and the disk of "
                    f"{self._folder} has {_in_units(free)} free. Make room, use another folder, "
                    "or keep fewer layers with layers=."
                )
            logger.info("Dumping %d items, %s, to %s", plan.count, _in_units(plan.size), self._folder)
            unfinished = sorted({*self._manifest.unfinished, *self._rows})
            self._manifest = replace(self._manifest, unfinished=unfinished)
            self._manifest.write(self._folder)

    def finish(self) -> None:
        shards = find_shards(self._folder, self._manifest.layout)
        with write_errors_explained(self._folder):
            entries = {selection.suite: self._entry(selection, shards) for selection in self._selections}
            unfinished = [suite for suite in self._manifest.unfinished if suite not in entries]
            finished = Manifest(self._manifest.layout, self._manifest.suites | entries, unfinished)
            finished.write(self._folder)
            for name in _item_files(self._manifest) - _item_files(finished):
                (self._folder / "items" / name).unlink(missing_ok=True)

    def close(self) -> None:
        self._lock.release()

    def _plan_suite(self, selection: SuiteRows, shards: list[Shard]) -> Iterator[Pending]:
        suite = selection.suite
        entry = self._manifest.suites.get(suite, SuiteEntry(selection.kind, selection.parallel, []))
        if entry.kind != selection.kind:
            self._refuse(suite, [f"kind: {entry.kind} in the dump, {selection.kind} now"])
        stored = {one.language: read_rows(self._folder, one.items) for one in entry.languages}
        sources = {one.language: one.source.get("fingerprint") for one in entry.languages}
        rows = self._rows[suite] = dict(stored)
        for language, wanted in selection.rows.items():
            old, subject = stored.get(language, []), f"{suite} in {language}"
            same_source = sources.get(language) == selection.source.get("fingerprint")
            self._refuse(subject, conflicts.row_conflicts(old, wanted, same_source=same_source))
            rows[language] = _merged(old, wanted)
        if selection.parallel:
            self._refuse(suite, conflicts.translation_conflicts(rows))

        for language, some in rows.items():
            texts = {
                id_: text
                for shard in shards
                if (shard.suite, shard.language) == (suite, language)
                for id_, text in zip(shard.ids, shard.texts, strict=True)
            }
            changed = (row.id for row in some if row.id in texts and texts[row.id] != row.text_digest)
            self._refuse(f"{suite} in {language}", map("the text of item {!r} has changed".format, changed))
            # Items of a finished run count as added when their shard has gone missing.
            done = {row.id for row in stored.get(language, []) if row.id in texts}
            added = [row for row in some if row.id not in done]
            yield Pending(suite, language, added, frozenset(row.id for row in added if row.id not in texts))

    def _entry(self, selection: SuiteRows, shards: list[Shard]) -> SuiteEntry:
        suite, before = selection.suite, self._manifest.suites.get(selection.suite)
        sources = {one.language: one.source for one in (before.languages if before else [])}
        sources |= {language: dict(selection.source) for language in selection.rows}
        languages = []
        for language, rows in self._rows[suite].items():
            lacking, names = {row.id for row in rows}, []
            for shard in shards:
                if (shard.suite, shard.language) == (suite, language) and not lacking.isdisjoint(shard.ids):
                    lacking.difference_update(shard.ids)
                    names.append(shard.path.name)
            if lacking:
                raise UserError(
                    f"{self._folder} has no states for {len(lacking)} {language} items of {suite}, such as "
                    f"{min(lacking)!r}. All processes of a run must write to one shared folder. "
                    "Repeat the command, which computes only what is missing."
                )
            items = write_rows(self._folder, suite, language, rows)
            languages.append(LanguageEntry(language, sources[language], items, names))
        return SuiteEntry(selection.kind, selection.parallel, languages)

    def _refuse(self, subject: str, differences: Iterable[str]) -> None:
        if first := list(islice(differences, 5)):
            raise UserError(
                f"The dump in {self._folder} cannot take {subject}: {'; '.join(first)}. "
                "Nothing was changed. Use a new folder, or the model and items that made this one."
            )


def _merged(stored: Sequence[Row], wanted: Sequence[Row]) -> list[Row]:
    """All of both. A raised limit gives the order of a fresh run, and a lowered one changes nothing."""
    old, new = {row.id: row for row in stored}, {row.id: row for row in wanted}
    order = new if new.keys() >= old.keys() else old | new
    return [new.get(id_) or old[id_] for id_ in order]


def _item_files(manifest: Manifest) -> set[str]:
    return {Path(one.items).name for suite in manifest.suites.values() for one in suite.languages}


def _in_units(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
