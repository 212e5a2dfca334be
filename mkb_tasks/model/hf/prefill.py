"""Run many prompts as one unpadded row, in which a shared prefix appears once."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from lm_eval.models.huggingface import HFLM
from transformers import DynamicCache

from mkb_tasks.core.attention import without_cudnn_attention
from mkb_tasks.model.hf.support import base_model

Tokens = tuple[int, ...]
KeysAndValues = list[tuple[torch.Tensor, torch.Tensor]]
"""For each layer, keys and values as [row, head, token, width]."""


class Forward:
    """The model, called with explicit positions and with the keys that each token may see."""

    def __init__(self, lm: HFLM) -> None:
        self.device = lm.device
        self._model = lm.model
        self._dtype = self._model.dtype
        self._autocast = lm.mixed_precision_dtype
        # transformers is renaming this argument, one model at a time.
        takes_cache = "cache" in inspect.signature(base_model(self._model).forward).parameters
        self._cache_argument = "cache" if takes_cache else "past_key_values"

    @torch.no_grad()
    @without_cudnn_attention()
    def __call__(
        self, tokens: Any, positions: Any, visible: np.ndarray, cache: Any, keep: Sequence[int] | None = None
    ) -> torch.Tensor:
        """Logits [row, kept token, vocabulary]. `visible` is [row, token, key], the rest [row, token]."""
        hidden = ~torch.as_tensor(visible, device=self.device)[:, None]
        mask = torch.zeros_like(hidden, dtype=self._dtype).masked_fill_(hidden, torch.finfo(self._dtype).min)
        with torch.autocast(self.device.type, dtype=self._autocast, enabled=self._autocast is not None):
            return self._model(
                input_ids=torch.as_tensor(tokens, device=self.device),
                position_ids=torch.as_tensor(positions, device=self.device),
                attention_mask=mask,
                use_cache=True,
                logits_to_keep=1 if keep is None else torch.as_tensor(keep),
                **{self._cache_argument: cache},
            ).logits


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

        visible = np.zeros((len(tokens), stem + len(tokens)), dtype=bool)
        for path, start in zip(paths, starts, strict=True):
            visible[np.ix_(path[start:] - stem, path)] = np.tri(
                len(path) - start, len(path), start, dtype=bool
            )
        cache = DynamicCache()
        for layer, (keys, values) in enumerate(self._last_layers if stem else []):
            cache.update(keys[:, :, :stem], values[:, :, :stem], layer)
        logits = self._forward([tokens], [positions], visible[None], cache, kept)[0]

        layers = [(layer.keys, layer.values) for layer in cache.layers]
        last = torch.as_tensor(paths[-1])
        self._last = previous
        self._last_layers = [(keys[:, :, last], values[:, :, last]) for keys, values in layers]
        return Pack(logits, paths, layers)


def _shared_length(first: Tokens, second: Tokens) -> int:
    differing = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
