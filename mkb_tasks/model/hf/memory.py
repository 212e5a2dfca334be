"""How much work fits on a device, and what to do when it does not."""

import os
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import psutil
import torch
from accelerate.utils.memory import clear_device_cache, should_reduce_batch_size

from probes.errors import UserError

Task = TypeVar("Task", bound=Hashable)
Result = TypeVar("Result")

# Running out of main memory kills the process and raises nothing, so stay well clear of it.
_MAX_HOST_CACHE_BYTES = 4 * 2**30


@dataclass(frozen=True)
class Sizes:
    pack_tokens: int
    """New tokens in one packed forward pass."""
    slots: int
    """Sequences that the fast path decodes together."""
    padded_rows: int
    """The most sequences in one batch of the stock path."""

    @classmethod
    def for_device(cls, device: torch.device) -> "Sizes":
        """The smallest sizes that keep the device busy."""
        return cls(256, 256, 64) if device.type == "cpu" else cls(2048, 512, 256)

    def halved(self) -> "Sizes":
        return Sizes(*(max(1, size // 2) for size in vars(self).values()))


def cache_allowance(device: torch.device) -> int:
    """The bytes that cached keys and values may take on `device`."""
    backend = torch.get_device_module(device)
    if hasattr(backend, "mem_get_info"):
        unused = backend.memory_reserved(device) - backend.memory_allocated(device)
        return int(0.7 * (backend.mem_get_info(device)[0] + unused))
    processes = int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    return min(_MAX_HOST_CACHE_BYTES, psutil.virtual_memory().available // (3 * processes))


def with_oom_retries(
    work: Callable[[list[Task], Sizes], Iterator[tuple[Task, Result]]], tasks: list[Task], sizes: Sizes
) -> Iterator[tuple[Task, Result]]:
    """Yield what `work` yields. When memory runs out, give it the unfinished tasks at half the sizes."""
    unfinished = dict.fromkeys(tasks)
    while unfinished:
        try:
            for task, result in work(list(unfinished), sizes):
                del unfinished[task]
                yield task, result
            return
        except RuntimeError as error:
            if not should_reduce_batch_size(error):
                raise
            if sizes == sizes.halved():
                raise UserError(
                    "The model runs out of memory on a single request. Use a smaller dtype, parallelize=True "
                    "or a device with more memory."
                ) from error
        # Only here has the traceback let go of the failed attempt's tensors.
        clear_device_cache(garbage_collection=True)
        sizes = sizes.halved()
