"""An append-only record of finished generations, so that a repeated run computes only what is new."""

import json
import os
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from mkb_tasks.core.outcomes import Response
from probes.errors import UserError
from probes.files import check_format

JOURNAL_FORMAT = 1
_SYNC_SECONDS = 10
Request = TypeVar("Request")


def resume(
    folder: Path,
    keys: Mapping[Request, str],
    compute: Callable[[list[Request]], Iterable[tuple[Request, Response]]],
    *,
    rank: int = 0,
    kept: Mapping[str, Response] | None = None,
) -> Iterator[tuple[Request, Response]]:
    """The responses that `folder` holds, then those that `compute` yields for the rest, each kept as it arrives.

    A key must cover all that decides its response. Ranks that compute together give one `kept` from `read_journal`.
    """
    kept = read_journal(folder, set(keys.values())) if kept is None else kept
    yield from ((request, kept[key]) for request, key in keys.items() if key in kept)
    if left := [request for request, key in keys.items() if key not in kept]:
        with append_to_journal(folder, rank) as keep:
            for request, response in compute(left):
                keep(keys[request], response)
                yield request, response


def read_journal(folder: Path, keys: Collection[str]) -> dict[str, Response]:
    """The responses that any rank has kept for `keys`. Torn and altered records are passed over."""
    found: dict[str, Response] = {}
    for path in sorted(folder.glob("rank-*.jsonl")):
        with _explained(path), path.open("rb") as file:
            for line in file:
                try:
                    record = json.loads(line)
                    intact = record.pop("crc32") == _checksum(record)
                except (ValueError, KeyError, TypeError, AttributeError):
                    continue
                if intact:
                    check_format(record.get("format"), JOURNAL_FORMAT, path)
                    if record["key"] in keys:
                        found.setdefault(record["key"], Response(record["text"], record["cut"]))
    return found


@contextmanager
def append_to_journal(folder: Path, rank: int) -> Iterator[Callable[[str, Response], None]]:
    """A function that keeps one response. It survives a kill at once, and a power cut after a few seconds."""
    path = folder / f"rank-{rank:05}.jsonl"
    with _explained(path):
        folder.mkdir(parents=True, exist_ok=True)
        file = path.open("ab", buffering=0)
    synced = time.monotonic()

    def keep(key: str, response: Response) -> None:
        nonlocal synced
        record = {"format": JOURNAL_FORMAT, "key": key, "text": str(response), "cut": response.cut}
        # The leading newline parts this record from a torn one. One write keeps two runs' records apart.
        line = b"\n" + json.dumps(record | {"crc32": _checksum(record)}).encode()
        with _explained(path):
            while line:
                line = line[file.write(line) :]
            if time.monotonic() - synced > _SYNC_SECONDS:
                os.fsync(file.fileno())
                synced = time.monotonic()

    with file:
        yield keep
        with _explained(path):
            os.fsync(file.fileno())


def _checksum(record: dict[str, object]) -> int:
    return zlib.crc32(json.dumps(record, sort_keys=True).encode())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot use the journal {path}: {error.strerror}. Fix that and repeat the command, which resumes."
        ) from error
