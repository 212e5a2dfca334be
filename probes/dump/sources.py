"""Where a `Dump` gets its states: shards on disk, or arrays in memory."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import xxhash

from probes.dump.manifest import MANIFEST, RESTORE, Layout, Row
from probes.dump.shards import Shard, tensor_name
from probes.errors import UserError


class StoredStates:
    """One language's states, gathered from its shards into the order of `rows`.

    Items with one text all get the first one's state. Their stored states differ by rounding when they were
    computed in different batches, and a least-squares fit would take that difference for signal.
    """

    def __init__(self, folder: Path, layout: Layout, shard_names: Sequence[str], rows: Sequence[Row]) -> None:
        self._layout = layout
        self._count = len(rows)
        self._parts: list[tuple[Shard, np.ndarray, np.ndarray]] = []
        first = {row.text: position for position, row in reversed(list(enumerate(rows)))}
        self._repeats = [position for position, row in enumerate(rows) if first[row.text] != position]
        self._originals = [first[rows[position].text] for position in self._repeats]
        wanted = {row.id: position for position, row in enumerate(rows)}
        for name in shard_names:
            shard = Shard.open(folder / "states" / Path(name).name, layout)
            # A shard of an interrupted run may also hold items that the finished run did not ask for.
            found = [(row, wanted.pop(id_)) for row, id_ in enumerate(shard.ids) if id_ in wanted]
            sources, targets = np.array(found, dtype=np.int64).reshape(-1, 2).T
            self._parts.append((shard, sources, targets))
        if wanted:
            raise UserError(f"{folder / MANIFEST} lists no states for item {next(iter(wanted))!r}. {RESTORE}")

    def read(self, layer: int, pooling: str) -> np.ndarray:
        states = np.empty((self._count, self._layout.width), dtype=np.float32)
        for shard, sources, targets in self._parts:
            block = shard.read(tensor_name(pooling, layer)).float().numpy()
            states[targets] = block if len(sources) == len(block) else block[sources]
        states[self._repeats] = states[self._originals]
        return states

    def identity(self) -> str:
        return self._layout.key


class ArrayStates:
    """One language's states in a [layer, item, width] array, which may be memory-mapped."""

    def __init__(self, array: np.ndarray) -> None:
        self._array = array

    def read(self, layer: int, pooling: str) -> np.ndarray:
        return np.array(self._array[layer], dtype=np.float32, order="C")

    def identity(self) -> str:
        hasher = xxhash.xxh3_64()
        for layer in self._array:
            hasher.update(np.ascontiguousarray(layer).data)
        return hasher.hexdigest()


def checked_arrays(states: Mapping[str, object]) -> dict[str, np.ndarray]:
    if not isinstance(states, Mapping) or not states:
        raise UserError('Give the states by language, such as {"en": array}.')
    arrays = {language: np.asarray(array) for language, array in states.items()}
    for language, array in arrays.items():
        if array.ndim != 3 or array.size == 0 or array.dtype.kind not in "fiu":
            raise UserError(
                f"The {language} states must be numbers of shape [layer, item, width], "
                f"not {array.dtype} of shape {list(array.shape)}."
            )
    if len({(array.shape[0], array.shape[2]) for array in arrays.values()}) > 1:
        shapes = ", ".join(f"{language} {list(array.shape)}" for language, array in arrays.items())
        raise UserError(f"Every language needs the same layers and width, but the shapes are {shapes}.")
    return arrays


def array_rows(language: str, count: int, unknown: object, groups: object) -> list[Row]:
    """One language's items, from labels and groups that are shared or given by language."""
    labels = _column("unknown", unknown, language, count)
    if labels.dtype.kind not in "bfiuO" or not np.isin(labels, (0, 1)).all():
        raise UserError(f"`unknown` must hold only true and false, or 1 and 0, and does not for {language}.")
    prefix = f"{language}:" if isinstance(unknown, Mapping) else ""
    ids = [f"{prefix}{position}" for position in range(count)]
    names = ids if groups is None else _column("groups", groups, language, count).tolist()
    return [Row(id_, str(name), "", bool(label)) for id_, name, label in zip(ids, names, labels, strict=True)]


def _column(name: str, values: object, language: str, count: int) -> np.ndarray:
    if isinstance(values, Mapping):
        if language not in values:
            raise UserError(f"`{name}` has no entry for {language}.")
        values = values[language]
    column = np.asarray(values)
    if column.shape != (count,):
        raise UserError(
            f"{language} has {count} items, but `{name}` has shape {list(column.shape)}. "
            "Give one value an item, in a dict by language if the languages hold different items."
        )
    return column
