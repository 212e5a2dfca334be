"""Run many prompts as one unpadded row, in which a shared prefix appears once."""

import inspect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from lm_eval.models.huggingface import HFLM
from transformers import DynamicCache

from mkb_tasks.core.kernels import without_cudnn_attention
from mkb_tasks.model.hf.support import base_model, windows

Tokens = tuple[int, ...]
KeysAndValues = list[tuple[torch.Tensor, torch.Tensor]]
"""For each layer, keys and values as [row, head, token, width]."""


@contextmanager
def _inferring(lm: HFLM) -> Iterator[None]:
    dtype = lm.mixed_precision_dtype
    with torch.no_grad(), without_cudnn_attention(), torch.autocast(lm.device.type, dtype, dtype is not None):
        yield


def plain_forward(lm: HFLM, prompts: Sequence[Sequence[int]]) -> Any:
    """The model's output, with its hidden states, for prompts of one length."""
    tokens = torch.tensor([list(prompt) for prompt in prompts], device=lm.device)
    accepted = inspect.signature(base_model(lm.model).forward).parameters
    options = {
        name: value for name, value in [("logits_to_keep", 1), ("use_cache", False)] if name in accepted
    }
    with _inferring(lm):
        return lm.model(
            input_ids=tokens, attention_mask=torch.ones_like(tokens), output_hidden_states=True, **options
        )


class Forward:
    """The model, called with explicit positions and with the keys that each token may see."""

    def __init__(self, lm: HFLM) -> None:
        self._lm, self.model, self.device, self._dtype = lm, lm.model, lm.device, lm.model.dtype
        self._windows = windows(self.model.config.get_text_config())
        # transformers is renaming this argument, one model at a time.
        takes_cache = "cache" in inspect.signature(base_model(self.model).forward).parameters
        self._cache_argument = "cache" if takes_cache else "past_key_values"

    def __call__(
        self, tokens: Any, positions: Any, ages: np.ndarray, cache: Any, keep: Sequence[int] | None = None
    ) -> torch.Tensor:
        """Logits [row, kept token, vocabulary]. `tokens` and `positions` are [row, token].

        `ages` is [row, token, key]: how far before the token the key lies. It is negative for all other keys.
        """
        masks = {kind: self._mask((ages < 0) | (ages >= window)) for kind, window in self._windows.items()}
        with _inferring(self._lm):
            return self.model(
                input_ids=torch.as_tensor(tokens, device=self.device),
                position_ids=torch.as_tensor(positions, device=self.device),
                attention_mask=masks if len(masks) > 1 else masks.popitem()[1],
                use_cache=True,
                logits_to_keep=1 if keep is None else torch.as_tensor(keep),
                **{self._cache_argument: cache},
            ).logits

    def _mask(self, unseen: np.ndarray) -> torch.Tensor:
        hidden = torch.as_tensor(unseen, device=self.device)[:, None]
        return torch.zeros_like(hidden, dtype=self._dtype).masked_fill_(hidden, torch.finfo(self._dtype).min)


@dataclass(frozen=True)
class Pack:
    logits: torch.Tensor
    """[kept token, vocabulary], sequence after sequence."""
    paths: list[np.ndarray]
    """For each sequence, where its tokens lie in `layers`."""
    layers: KeysAndValues


class Prefill:
    """Runs sequences pack by pack. Each reuses what it shares with the one before, so pass them sorted."""

    def __init__(self, forward: Forward) -> None:
        self._forward = forward
        self._last: Tokens = ()
        self._last_layers: KeysAndValues = []

    def run(self, candidates: Iterable[tuple[Tokens, int]], max_tokens: int) -> Pack:
        """Run as many leading sequences as fit in `max_tokens` new tokens, and at least one.

        Each comes with the number of its final tokens whose logits are wanted.
        """
        previous, stem = self._last, 0
        tokens: list[int] = []
        positions: list[int] = []
        kept: list[int] = []
        paths: list[np.ndarray] = []
        starts: list[int] = []
        for sequence, keep in candidates:
            shared = min(_shared_length(previous, sequence), len(sequence) - keep)
            if not paths:
                stem = shared
            elif len(tokens) + len(sequence) - shared > max_tokens:
                break
            own = stem + len(tokens) + np.arange(len(sequence) - shared)
            paths.append(np.concatenate([paths[-1][:shared] if paths else np.arange(stem), own]))
            starts.append(shared)
            tokens += sequence[shared:]
            positions += range(shared, len(sequence))
            kept += range(len(tokens) - keep, len(tokens))
            previous = sequence

        ages = np.full((len(tokens), stem + len(tokens)), -1, dtype=np.int16)
        for path, start in zip(paths, starts, strict=True):
            order = np.arange(len(path), dtype=np.int16)
            ages[np.ix_(path[start:] - stem, path)] = order[start:, None] - order
        cache = DynamicCache()
        for layer, (keys, values) in enumerate(self._last_layers if stem else []):
            cache.update(keys[:, :, :stem], values[:, :, :stem], layer)
        logits = self._forward([tokens], [positions], ages[None], cache, kept)[0]

        layers = [(layer.keys, layer.values) for layer in cache.layers]
        last = torch.as_tensor(paths[-1])
        self._last = previous
        self._last_layers = [(keys[:, :, last], values[:, :, last]) for keys, values in layers]
        return Pack(logits, paths, layers)


def _shared_length(first: Tokens, second: Tokens) -> int:
    differing = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
