"""The settings of a fine-tuning job, and how its batch is spread over devices."""

import math
from dataclasses import dataclass
from typing import Literal

from probes.errors import UserError

Method = Literal["lora", "full"]
SaveDtype = Literal["float32", "bfloat16"]

PAPER_LEARNING_RATES: dict[Method, float] = {"lora": 1e-4, "full": 1e-5}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What decides the tuned weights. The defaults are the paper's; it gives no epochs, so they are Trainer's."""

    method: Method = "lora"
    """Train LoRA adapters, or every weight."""
    learning_rate: float | None = None
    """By default the paper's: 1e-4 for lora and 1e-5 for full."""
    batch_size: int = 512
    """Pairs in each optimiser step, over all devices, reached by accumulation."""
    epochs: int = 3
    """Passes over the pairs."""
    lora_rank: int = 32
    """The rank of each adapter."""
    lora_alpha: int = 64
    """Adapters are scaled by alpha over rank."""
    seed: int = 42
    """Decides the order of the pairs and the adapters' starting values."""

    def __post_init__(self) -> None:
        if self.learning_rate is None:
            object.__setattr__(self, "learning_rate", PAPER_LEARNING_RATES[self.method])
        _require_positive(self, "learning_rate", "batch_size", "epochs", "lora_rank", "lora_alpha")
        if not 0 <= self.seed < 2**32:
            raise UserError("--seed must be from 0 to 4294967295.")

    def steps(self, pair_count: int) -> int:
        if pair_count < self.batch_size:
            raise UserError(
                f"{pair_count} usable pairs are too few for a global batch of {self.batch_size}. "
                f"Give more pairs, or a smaller batch such as --batch-size {max(1, pair_count // 10)}."
            )
        return math.ceil(self.epochs * pair_count / self.batch_size)


@dataclass(frozen=True, kw_only=True)
class Resources:
    """What suits the job to a machine. These may change when it resumes."""

    device_batch_size: int = 8
    """The most pairs that a device takes at once. Lower it when memory runs out."""
    activation_checkpointing: bool = False
    """Save memory by computing activations twice."""
    save_every: int = 10
    """Steps between checkpoints."""
    save_dtype: SaveDtype = "float32"
    """Rounding to bfloat16 halves the size, and can erase most of a short job's change to the weights."""

    def __post_init__(self) -> None:
        _require_positive(self, "device_batch_size", "save_every")

    def split_batch(self, batch_size: int, devices: int) -> tuple[int, int]:
        """Pairs a device takes at once, and accumulation steps, that make exactly the global batch."""
        share, rest = divmod(batch_size, devices)
        if rest:
            raise UserError(
                f"A global batch of {batch_size} cannot be split evenly over {devices} devices. "
                f"Use a multiple, such as --batch-size {max(share, 1) * devices}."
            )
        at_once = next(size for size in range(min(share, self.device_batch_size), 0, -1) if share % size == 0)
        return at_once, share // at_once


def _require_positive(settings: object, *names: str) -> None:
    for name in names:
        if not 0 < getattr(settings, name) < math.inf:
            raise UserError(f"--{name.replace('_', '-')} must be a number above 0.")
