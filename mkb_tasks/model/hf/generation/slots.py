"""A preallocated cache whose rows each have their own length, and come and go one by one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from transformers import Cache

from mkb_tasks.model.hf.prefill import Forward, KeysAndValues, Pack


class SlotCache(Cache):
    """The rows in use are always the first ones, so that attention reads a view and never a copy."""

    def __init__(self, like: KeysAndValues, *, rows: int, capacity: int) -> None:
        super().__init__(layers=[])
        self.rows = rows
        # Zeros, because a masked position still spreads NaN.
        self._stores = [
            tuple(part.new_zeros(rows, part.shape[1], capacity, part.shape[3]) for part in layer)
            for layer in like
        ]
        self._lengths = np.zeros(0, dtype=np.int64)
        self._next: dict[torch.device, torch.Tensor] = {}
        self._longest = 0

    def add(self, pack: Pack) -> None:
        """Give each sequence of `pack` the next free row."""
        lengths = [len(path) for path in pack.paths]
        rows = np.repeat(len(self._lengths) + np.arange(len(lengths)), lengths)
        columns = np.concatenate([np.arange(length) for length in lengths])
        places = self._on_each_device(rows, columns, np.concatenate(pack.paths))
        parts = (part for layer in pack.layers for part in layer)
        for store, part in zip(self._each_store(), parts, strict=True):
            row, column, source = places[store.device]
            store[row, :, column] = part[0].transpose(0, 1)[source]
        self._lengths = np.concatenate([self._lengths, lengths])

    def remove(self, finished: list[int]) -> list[int]:
        """Fill the finished rows with the last ones. Returns the former number of each remaining row."""
        remaining = len(self._lengths) - len(finished)
        holes = [row for row in finished if row < remaining]
        movers = sorted(set(range(remaining, len(self._lengths))) - set(finished))
        if holes:
            length = self._lengths[movers].max()
            places = self._on_each_device(holes, movers)
            for store in self._each_store():
                hole, mover = places[store.device]
                store[hole, :, :length] = store[mover, :, :length]
        order = np.arange(remaining)
        order[holes] = movers
        self._lengths = self._lengths[order]
        return order.tolist()

    def step(self, forward: Forward, tokens: list[int]) -> torch.Tensor:
        """Append one token to every row. Returns logits [row, vocabulary]."""
        positions = self._lengths[:, None]
        self._next = self._on_each_device(np.arange(len(tokens)), self._lengths)
        self._lengths = self._lengths + 1
        self._longest = int(self._lengths.max())
        visible = np.arange(self._longest) <= positions
        return forward(np.array(tokens)[:, None], positions, visible[:, None], self)[:, 0]

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, layer_idx: int, *_: Any, **__: Any
    ) -> tuple[torch.Tensor, torch.Tensor]:
        keys, values = self._stores[layer_idx]
        row, column = self._next[keys.device]
        keys[row, :, column] = key_states[:, :, 0].to(keys.dtype)
        values[row, :, column] = value_states[:, :, 0].to(values.dtype)
        return keys[: len(row), :, : self._longest], values[: len(row), :, : self._longest]

    def _each_store(self) -> Iterator[torch.Tensor]:
        return (store for layer in self._stores for store in layer)

    def _on_each_device(self, *indices: Any) -> dict[torch.device, torch.Tensor]:
        """One transfer a device, where indexing with host arrays would make one a layer."""
        stacked = torch.as_tensor(np.array(indices))
        return {device: stacked.to(device) for device in {store.device for store in self._each_store()}}
