"""Collect states as they are computed, and store them a shard at a time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import save

from probes.dump.manifest import Layout, Row, file_stem
from probes.dump.shards import tensor_checksum, tensor_name
from probes.errors import UserError
from probes.files import checksum, seal, write_atomically

SHARD_SECONDS = 15.0
SHARD_BYTES = 64 * 2**20


class ShardWriter:
    def __init__(self, folder: Path, layout: Layout, *, suite: str, language: str, rank: int) -> None:
        self._folder, self._layout = folder, layout
        self._suite, self._language, self._rank = suite, language, rank
        self._rows: list[Row] = []
        self._states: list[torch.Tensor] = []
        self._written = time.monotonic()

    def add(self, rows: Sequence[Row], states: torch.Tensor) -> None:
        """`states` is [item, pooling, layer, width]. All of one call goes into one shard."""
        states = states.to("cpu", getattr(torch, self._layout.dtype))
        # The extremes show any infinity or NaN, at a fraction of the cost of testing every value.
        finite = (states.amax(dim=(1, 3)).isfinite() & states.amin(dim=(1, 3)).isfinite()).numpy()
        if not finite.all():
            item, layer = divmod(int(finite.argmin()), finite.shape[1])
            raise UserError(
                f"The state of {self._language} item {rows[item].id!r} of {self._suite} is not finite at "
                f"layer {self._layout.layers[layer]}. If the model runs in float16, it may have overflowed: "
                "dump with dtype=bfloat16 or dtype=float32, into a new folder."
            )
        self._rows += rows
        self._states.append(states)
        size = sum(part.nbytes for part in self._states)
        if size >= SHARD_BYTES or time.monotonic() - self._written >= SHARD_SECONDS:
            self.flush()

    def flush(self) -> None:
        if not self._rows:
            return
        tensors = {
            tensor_name(pooling, layer): torch.cat([part[:, p, position] for part in self._states])
            for p, pooling in enumerate(self._layout.poolings)
            for position, layer in enumerate(self._layout.layers)
        }
        rows, self._rows, self._states = self._rows, [], []
        header = {
            "layout": self._layout.key,
            "suite": self._suite,
            "language": self._language,
            "ids": [row.id for row in rows],
            "texts": [row.text_digest for row in rows],
            "checksums": {name: tensor_checksum(tensor) for name, tensor in tensors.items()},
        }
        name = f"{file_stem(self._suite, self._language)}.rank{self._rank}.{checksum(header)}.safetensors"
        with write_errors_explained(self._folder):
            write_atomically(self._folder / "states" / name, save(tensors, metadata={"mkb": seal(header)}))
        self._written = time.monotonic()


@contextmanager
def write_errors_explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write to {folder}: {error.strerror or error}. What was stored is kept. "
            "Fix that and repeat the command, which resumes."
        ) from error
