"""A packed forward pass that keeps chosen tokens' hidden states, and stops after the last wanted layer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from threading import get_ident
from typing import Any

import numpy as np
import torch
from lm_eval.models.huggingface import HFLM
from torch.utils.hooks import RemovableHandle

from mkb_tasks.model.hf.prefill import Forward
from mkb_tasks.model.hf.support import base_model


class _Enough(Exception):
    """Ends a forward pass."""


class Capture(Forward):
    def __init__(self, lm: HFLM, layers: Sequence[int]) -> None:
        super().__init__(lm)
        self._layers = layers
        self._decoder = base_model(lm.model).get_decoder()
        self._blocks = next(
            child for child in self._decoder.children() if isinstance(child, torch.nn.ModuleList)
        )
        self.states: list[torch.Tensor] = []
        """From the latest pass: [kept token, width] for each layer."""

    def __call__(
        self, tokens: Any, positions: Any, ages: np.ndarray, cache: Any, keep: Sequence[int] | None = None
    ) -> torch.Tensor:
        """Fills `states`. The LM head never runs, so the logits are empty."""
        self.states = []
        kept = torch.as_tensor(keep, device=self.device)
        with ExitStack() as hooks, suppress(_Enough):
            for layer in self._layers:
                hooks.enter_context(self._watch(layer, kept))
            super().__call__(tokens, positions, ages, cache, keep)
        return torch.empty(1, len(kept), 0)

    def _watch(self, layer: int, kept: torch.Tensor) -> RemovableHandle:
        """Layer n is the input of block n, and the last is the decoder's output, after its final norm."""

        def take(hidden: torch.Tensor) -> None:
            self.states.append(hidden[0, kept.to(hidden.device)].to(self.device))
            if layer == self._layers[-1]:
                raise _Enough

        if layer < len(self._blocks):
            return self._blocks[layer].register_forward_pre_hook(
                in_this_thread(lambda _, inputs: take(inputs[0]))
            )
        return self._decoder.register_forward_hook(in_this_thread(lambda _, __, output: take(output[0])))


def in_this_thread(hook: Callable[..., Any]) -> Callable[..., Any]:
    """The model's owner may be running it in another."""
    thread = get_ident()
    return lambda *arguments: hook(*arguments) if get_ident() == thread else None


@contextmanager
def evaluating(model: torch.nn.Module) -> Iterator[None]:
    """Without dropout, and without compiled graphs, inside which hooks do not fire."""
    training = [module for module in model.modules() if module.training]
    for module in training:
        module.training = False
    try:
        with torch.compiler.set_stance("force_eager"):
            yield
    finally:
        for module in training:
            module.training = True
