"""A preallocated cache whose rows each have their own length, and come and go one by one."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from transformers import Cache

from mkb_tasks.model.hf.cpu import PAGE, paged_attention
from mkb_tasks.model.hf.prefill import Forward, KeysAndValues, Pack


class SlotCache(Cache):
    """The rows in use are always the first ones, so that attention reads a view and never a copy."""

    def __init__(self, like: KeysAndValues, *, rows: int, capacity: int, paged: bool) -> None:
        """`paged` lays the cache out for `paged_attention`."""
        super().__init__(layers=[])
        self.rows, self.paged = rows, paged
        self._tables = [_zeros(*layer, rows, -(-capacity // PAGE), paged) for layer in like]
        self._stores = [
            (keys.permute(1, 2, 0, 4, 3), values.permute(1, 2, 0, 3, 4)) if paged else (keys, values)
            for keys, values in self._tables
        ]
        """For each layer, keys and values as [row, head, page, token, width]."""
        self._parts = [store for layer in self._stores for store in layer]
        self._lengths = np.zeros(0, dtype=np.int64)
        self._next: dict[torch.device, tuple[torch.Tensor, ...]] = {}
        self._pages = 0

    def add(self, pack: Pack) -> None:
        """Give each sequence of `pack` the next free row."""
        lengths = [len(path) for path in pack.paths]
        rows = np.repeat(len(self._lengths) + np.arange(len(lengths)), lengths)
        columns = np.concatenate([np.arange(length) for length in lengths])
        places = self._on_each_device(rows, *divmod(columns, PAGE), np.concatenate(pack.paths))
        for store, part in zip(self._parts, (part for layer in pack.layers for part in layer), strict=True):
            row, page, token, source = places[store.device]
            store[row, :, page, token] = part[0].transpose(0, 1).to(store.dtype).index_select(0, source)
        self._lengths = np.concatenate([self._lengths, lengths])

    def remove(self, finished: list[int]) -> list[int]:
        """Fill the finished rows with the last ones. Returns the former number of each remaining row."""
        order = list(range(len(self._lengths) - len(finished)))
        movers = sorted(set(range(len(order), len(self._lengths))) - set(finished))
        for hole, mover in zip(finished, movers, strict=False):
            order[hole], pages = mover, self._lengths[mover] // PAGE + 1
            for store in self._parts:
                store[hole, :, :pages] = store[mover, :, :pages]
        self._lengths = self._lengths[order]
        return order

    def step(self, forward: Forward, tokens: list[int]) -> torch.Tensor:
        """Append one token to every row. Returns logits [row, vocabulary]."""
        positions = self._lengths[:, None]
        self._next = self._on_each_device(np.arange(len(tokens)), *divmod(self._lengths, PAGE))
        self._pages = self._lengths.max() // PAGE + 1
        self._lengths = self._lengths + 1
        ages = positions - np.arange(self._pages * PAGE)
        with paged_attention(forward.model) if self.paged else nullcontext():
            return forward(np.array(tokens)[:, None], positions, ages[:, None], self)[:, 0]

    def update(
        self, key_states: torch.Tensor, value_states: torch.Tensor, layer_idx: int, *_: Any, **__: Any
    ) -> tuple[torch.Tensor, ...]:
        stores = self._stores[layer_idx]
        row, page, token = self._next[stores[0].device]
        for store, new in zip(stores, (key_states, value_states), strict=True):
            store[row, :, page, token] = new[:, :, 0].to(store.dtype)
        if self.paged:
            return self._tables[layer_idx]
        return tuple(store[: len(row), :, : self._pages].flatten(2, 3) for store in stores)

    def _on_each_device(self, *indices: Any) -> dict[torch.device, tuple[torch.Tensor, ...]]:
        """One transfer a device, where indexing with host arrays would make one a layer."""
        stacked = torch.as_tensor(np.array(indices))
        return {device: stacked.to(device).unbind() for device in {store.device for store in self._parts}}


def _zeros(
    keys: torch.Tensor, values: torch.Tensor, rows: int, pages: int, paged: bool
) -> tuple[torch.Tensor, ...]:
    """Not empty, because a masked position still spreads NaN."""
    heads = keys.shape[1]
    if not paged:
        return tuple(part.new_zeros(rows, heads, pages, PAGE, part.shape[3]) for part in (keys, values))
    # Scores take the keys' dtype, and Qwen's are too large for half precision.
    key_table = np.zeros((pages, rows, heads, keys.shape[3], PAGE), np.float32)
    # NumPy's zeros take no memory until they are written to.
    value_table = np.zeros((pages, rows, heads, PAGE, values.shape[3]), f"f{values.element_size()}")
    return torch.from_numpy(key_table), torch.from_numpy(value_table).view(values.dtype)
