"""An append-only record of finished generations, so that a repeated run computes only what is new."""

import json
import logging
import os
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.progress import Progress
from probes.errors import UserError
from probes.files import check_format
from probes.identity import digest

logger = logging.getLogger(__name__)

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
                if not response.failed:
                    keep(keys[request], response)
                yield request, response


def answer_all(
    lm: Any,
    requests: Sequence[Any],
    identities: Sequence[object],
    compute: Callable[[list[int]], Iterable[tuple[int, Response]]],
    folder: Path | None,
) -> list[Response]:
    """For a backend that is not ours. `compute` takes and yields the requests' places."""
    keys = {
        place: digest([identity, r.task_name, r.doc["id"]] if _is_sampled(r) else identity, digits=32)
        for place, (r, identity) in enumerate(zip(requests, identities, strict=True))
    }
    kept = read_journal(folder, set(keys.values())) if folder else {}
    if kept:
        logger.warning("Resuming from %s. Delete it if other weights now go by this model's name.", folder)
    return in_order(lm, requests, resume(folder, keys, compute, kept=kept) if folder else compute(list(keys)))


def in_order(lm: Any, requests: Sequence[Any], finished: Iterable[tuple[int, Response]]) -> list[Any]:
    """The responses by their requests' places. Each goes to lm-eval's cache as it arrives."""
    responses = {}
    for place, response in Progress(finished, total=len(requests), desc="Generating", disable=lm.rank != 0):
        responses[place] = response
        if requests[place].request_type == "generate_until" and not response.failed:
            lm.cache_hook.add_partial("generate_until", requests[place].args, response)
    return [responses[place] for place in range(len(requests))]


def _is_sampled(request: Any) -> bool:
    return request.request_type == "generate_until" and request.args[1]["do_sample"]


def files_state(name: object) -> list[object]:
    """Tells checkpoints apart that took turns in one folder on this machine, where their weights cannot be read."""
    path = Path(str(name)).expanduser()
    files = sorted(path.iterdir()) if os.path.isdir(path) else [path]  # noqa: PTH112, as it never raises
    weights = [file for file in files if file.suffix in (".safetensors", ".bin", ".gguf") and file.exists()]
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in weights]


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
                        found.setdefault(
                            record["key"], Response(record["text"], record["cut"], record.get("sent"))
                        )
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
        record |= {"sent": response.sent} if response.sent else {}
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
