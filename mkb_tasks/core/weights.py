"""Digests that tell whether two loaded models would give the same states."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import xxhash
from accelerate.utils import align_module_device
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from transformers import PreTrainedModel

from probes.files import checksum
from probes.identity import digest

Stored = Mapping[torch.Tensor, torch.Tensor] | None
"""For a model on the meta device: the checkpoint's tensor for each of its weights."""

_BLOCK_WORDS = 1021
_SAMPLE_BYTES = 4096
_SAMPLE_SIGNS = 65_536
_ADAPTER_SCALES = ("peft_type", "lora_alpha", "alpha_pattern", "use_rslora")
_NAMED_CHOICE = re.compile(r"(act|activation|activation_function|type)$")
_NO_EFFECT_ON_STATES = re.compile(
    r"(use_cache|token_id|dropout|pdrop|initializer_range|return_dict)$|^output_"
)


def weights_digest(model: PreTrainedModel, stored: Stored = None) -> str:
    """A digest of every weight, adapters included, that is the same on every device.

    Blocks are summed as integers where the weights lie, so only a thousandth of a large model is copied.
    """
    return _digest(model, stored, _summary, with_dtypes=True)


def signs_digest(model: PreTrainedModel, stored: Stored = None) -> str:
    """A digest that is the same in every float dtype too: a cast keeps each sign, and training flips many."""
    return _digest(model, stored, _signs, with_dtypes=False)


def _digest(
    model: PreTrainedModel,
    stored: Stored,
    summary: Callable[[torch.Tensor], Iterator[torch.Tensor]],
    *,
    with_dtypes: bool,
) -> str:
    hasher = xxhash.xxh3_64()
    saved = set(model.state_dict())
    for path, module in model.named_modules():
        # Offloaded weights are empty until their module is brought in.
        with align_module_device(module):
            # Quantised weights are buffers. Those that are not saved are worked out anew on each device.
            buffers = [pair for pair in module.named_buffers(recurse=False) if f"{path}.{pair[0]}" in saved]
            for name, weight in [*module.named_parameters(recurse=False), *buffers]:
                hasher.update(f"{name}{weight.dtype if with_dtypes else ''}{list(weight.shape)}".encode())
                weight = stored[weight].to(weight.dtype) if stored else weight
                # A weight that tensor parallelism has sharded is summed up by its local part.
                for part in summary(weight.to_local() if hasattr(weight, "to_local") else weight):
                    hasher.update(part.cpu().contiguous().numpy().data)
    for adapter in getattr(model, "peft_config", {}).values():
        hasher.update(checksum([getattr(adapter, name, None) for name in _ADAPTER_SCALES]).encode())
    return hasher.hexdigest()


def template_digest(tokenizer: Any, arguments: Mapping[str, Any] = {}) -> str | None:
    """A digest of the chat template and its arguments, or None when the tokenizer has none."""
    template = getattr(tokenizer, "chat_template", None)
    return digest([template, arguments] if arguments else template) if template else None


def hub_commit(name: str, revision: str) -> str | None:
    """The commit that a Hub model was just loaded from, as the local cache records it. None for a folder."""
    cached = None
    with suppress(HFValidationError):  # a path that no Hub model could be named
        if not Path(name).exists():
            cached = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(cached).parent.name if isinstance(cached, str) else None


def model_settings(config: Any) -> dict[str, Any]:
    """The numbers and choices in a model's configuration: they change its states but not its weights."""
    return dict(_flattened(config.get_text_config().to_dict()))


def _summary(weight: torch.Tensor) -> Iterator[torch.Tensor]:
    raw = weight.detach().reshape(-1).view(torch.uint8)
    if raw.storage_offset() % 8:
        raw = raw.clone()
    whole = len(raw) - len(raw) % (8 * _BLOCK_WORDS)
    yield raw[:whole].view(torch.int64).view(-1, _BLOCK_WORDS).sum(dim=1)
    yield raw[whole:]
    # Sums alone would miss values that only changed places.
    yield raw[:: len(raw) // _SAMPLE_BYTES | 1]


def _signs(weight: torch.Tensor) -> Iterator[torch.Tensor]:
    if weight.is_floating_point() and weight.dtype.itemsize > 1:
        yield weight.detach().reshape(-1)[:: weight.numel() // _SAMPLE_SIGNS | 1].signbit()
    else:  # quantised, which no cast undoes
        yield from _summary(weight)


def _flattened(settings: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        name = f"{prefix}{key}"
        if name.startswith(("_", "id2label", "label2id")) or _NO_EFFECT_ON_STATES.search(name):
            continue
        # Free text stays out: a configuration can carry paths and whatever a user passed in.
        is_choice = _NAMED_CHOICE.search(name) and not name.endswith("dtype")
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{name}.")
        elif value is None or isinstance(value, int | float) or (isinstance(value, str) and is_choice):
            yield name, value
