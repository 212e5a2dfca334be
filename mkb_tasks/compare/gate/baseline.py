"""A run as one small file, fit to commit: its settings, figures and outcomes, without any text.

Ids, groups and labels are left out too. The new run supplies them, as the gate compares equal items only.
"""

import base64
import json
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from mkb_tasks.compare.lineup import COMPARED
from mkb_tasks.core.outcomes import CONDITIONS, Outcomes
from mkb_tasks.runs.record import Record
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Key, Run, in_order, key_of
from probes.errors import UserError
from probes.files import check_format, write_atomically

FORMAT = 2
"""Format 1 has no `suite` and no audit's `labels`."""
MARK = "mkb_baseline"
RANK = np.dtype(">u4")


@dataclass(frozen=True)
class SavedTask(TaskResult):
    responses_digest: str | None = None


def outcome_bytes(outcomes: Outcomes) -> bytes:
    """What the compared metrics depend on, in the order of the ids. For AUROC that is the margins' ranks."""
    order = outcomes.ids.argsort()
    if outcomes.margins is None:
        return b"".join(outcomes.letters[condition][order].tobytes() for condition in CONDITIONS)
    ranks = np.unique(outcomes.margins[order], return_inverse=True)[1].astype(RANK)
    # With the high bytes of all ranks side by side, they compress to almost nothing.
    return ranks.view(np.uint8).reshape(-1, RANK.itemsize).T.tobytes()


def is_baseline(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'"{MARK}"'.encode() in file.read(64)


def save_baseline(run: Run, path: Path) -> None:
    if path.exists() and not is_baseline(path):
        raise UserError(f"{path} exists and is not a baseline. Name another file.")
    entries = {" ".join(key): {"suite": key[0], **_encode(task)} for key, task in run.tasks.items()}
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items()]
    write_atomically(path, f'{{"{MARK}": {FORMAT}, "tasks": {{\n' + ",\n".join(lines) + "\n}}\n")


def read_baseline(path: Path, new: Run) -> Run:
    """Tasks get per-item outcomes where `new` has them for the same items."""
    try:
        stored = json.loads(path.read_bytes())
        check_format(stored[MARK], FORMAT, path)
        tasks = dict(_decode(name, task, path, new) for name, task in stored["tasks"].items())
        return Run(next(iter(tasks.values())).record.model, path, in_order(tasks))
    except UserError:
        raise
    except (AttributeError, KeyError, StopIteration, TypeError, ValueError, zlib.error) as error:
        raise UserError(f"The baseline {path} is damaged ({error!r}). Save it again.") from error


def _encode(task: TaskResult) -> dict[str, Any]:
    record, outcomes = task.record, task.record.outcomes
    kept = (*COMPARED[record.style], *(f"{condition}_unscored" for condition in CONDITIONS))
    return {
        "metrics": {
            name: value
            for name, value in task.metrics.items()
            if name.removesuffix("_stderr") in kept and not math.isnan(value)
        },
        "record": replace(record, source={}, notices=(), breakdown={}, outcomes=None).encode(),
        "cached": bool(task.cache),
        "responses": task.responses_digest,
        "outcomes": outcomes and _pack(outcomes),
        "labels": _pack(replace(outcomes, letters=outcomes.audit)) if outcomes and outcomes.audit else None,
    }


def _decode(name: str, stored: Mapping[str, Any], path: Path, new: Run) -> tuple[Key, SavedTask]:
    record = Record.decode(stored["record"], path)
    key = stored.get("suite", key_of(record)[0]), record.language
    like = new.tasks[key].record if key in new.tasks else None
    if stored["outcomes"] and like and like.outcomes and like.fingerprint == record.fingerprint:
        outcomes = _unpack(stored["outcomes"], like.outcomes)
        if labels := stored.get("labels"):
            outcomes = outcomes.audited(_unpack(labels, like.outcomes).letters)
        record = replace(record, outcomes=outcomes)
    figures = {metric: float(value) for metric, value in stored["metrics"].items()}
    return key, SavedTask(
        name, record, figures, path, "used" if stored["cached"] else None, stored["responses"]
    )


def _pack(outcomes: Outcomes) -> str:
    return base64.b64encode(zlib.compress(outcome_bytes(outcomes), 9)).decode()


def _unpack(packed: str, like: Outcomes) -> Outcomes:
    items, inflater = replace(like, audit={}).take(like.ids.argsort()), zlib.decompressobj()
    count = len(items.ids)
    content = inflater.decompress(base64.b64decode(packed), RANK.itemsize * count + 1)
    if not inflater.eof:
        raise ValueError("the outcomes do not fit the items")
    if like.margins is not None:
        ranks = np.frombuffer(content, np.uint8).reshape(RANK.itemsize, count).T.copy().view(RANK)
        return replace(items, margins=ranks.ravel().astype(float))
    columns = np.frombuffer(content, "S1").reshape(len(CONDITIONS), count)
    letters = {key: np.full(count, b"-") for key in items.letters}
    return replace(items, letters=letters | dict(zip(CONDITIONS, columns, strict=True)))
