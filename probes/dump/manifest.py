"""The manifest, which says what a dump holds, and the item lists that it points to.

Every other file is named after its content and never changes, so replacing the manifest commits a run.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from probes.errors import UserError
from probes.files import checksum, read_sealed, seal, write_atomically

MANIFEST = "mkb_dump.json"
RESTORE = (
    f"Restore it from a copy, or delete {MANIFEST} and repeat the commands that made the dump, "
    "which keep the stored states."
)


@dataclass(frozen=True)
class Layout:
    """What every state in one dump has in common."""

    model: dict[str, Any]
    """Its name, revision, adapter, dtype, weights, template and more: docs/dumps.md lists the fields."""
    layers: list[int]
    poolings: list[str]
    width: int
    dtype: str
    """Of the stored states, such as `bfloat16`."""

    @cached_property
    def key(self) -> str:
        return checksum(asdict(self))


@dataclass(frozen=True, slots=True)
class Row:
    """An item as a dump stores it."""

    id: str
    group: str
    text: str
    unknown: bool
    pair: str = ""
    facets: dict[str, str] = field(default_factory=dict)
    tuned: bool = False
    """Whether the model is known to have been fine-tuned on this text."""

    @property
    def text_digest(self) -> str:
        return checksum(self.text)


@dataclass(frozen=True)
class SuiteRows:
    """The items of one suite that a run asks for."""

    suite: str
    kind: str
    parallel: bool
    source: Mapping[str, str]
    rows: Mapping[str, Sequence[Row]]
    """By language."""


@dataclass(frozen=True)
class LanguageEntry:
    language: str
    source: dict[str, str]
    """Where the items came from. Its `fingerprint` covers all of them, whatever the limit."""
    items: str
    """The name of a file under items/."""
    shards: list[str]
    """Names of files under states/."""


@dataclass(frozen=True)
class SuiteEntry:
    kind: str
    parallel: bool
    languages: list[LanguageEntry]


@dataclass(frozen=True)
class Manifest:
    layout: Layout
    suites: dict[str, SuiteEntry] = field(default_factory=dict)
    """As the last finished run left each suite."""
    unfinished: list[str] = field(default_factory=list)
    """Suites that a run has begun to write and not finished."""

    @property
    def suite_names(self) -> list[str]:
        return sorted({*self.suites, *self.unfinished})

    def write(self, folder: Path) -> None:
        write_atomically(folder / MANIFEST, seal(asdict(self)))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            return _MANIFESTS.validate_python(read_sealed(folder / MANIFEST, RESTORE))
        except ValidationError as error:
            raise UserError(f"{folder / MANIFEST} is not the manifest of a dump. {RESTORE}") from error


_MANIFESTS = TypeAdapter(Manifest)


def file_stem(suite: str, language: str) -> str:
    """The readable start of a file's name. Suites are named by users, so only plain characters pass."""
    return ".".join(re.sub(r"[^A-Za-z0-9_-]", "_", part)[:60] for part in (suite, language))


def write_rows(folder: Path, suite: str, language: str, rows: Sequence[Row]) -> str:
    """Store one language's items, and return the file's name."""
    content = {"items": [asdict(row) for row in rows]}
    name = f"{file_stem(suite, language)}.{checksum(content)}.json"
    write_atomically(folder / "items" / name, seal(content))
    return name


def read_rows(folder: Path, name: str) -> list[Row]:
    path = folder / "items" / Path(name).name
    content = read_sealed(path, RESTORE)
    if not name.endswith(f".{checksum(content)}.json"):
        raise UserError(f"{path} holds other items than were stored under that name. {RESTORE}")
    return [Row(**row) for row in content["items"]]
