"""One layer's states from someone's loaded model: no later layer runs, and the template's opening runs only once."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import torch
from accelerate.utils import extract_model_from_parallel
from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.harness import set_model
from mkb_tasks.model.hf.capture import Capture, in_this_thread
from mkb_tasks.model.hf.prefill import Prefill
from mkb_tasks.model.hf.states import SAMPLE, StateReader
from mkb_tasks.model.prompt import CanonicalPrompt, Prompt

# Attending to a cache has its own cost, which a shorter opening does not repay.
_FEWEST_CACHED = 8


class BorrowedLM(HFLM):
    """What prompts and states need of an `HFLM`. Its `__init__` would tie the weights and add a pad token."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        """`model` may be an `HFLM`, whose tokenizer and settings are then taken too."""
        owner = model if isinstance(model, HFLM) else None
        for name in ("add_bos_token", "mixed_precision_dtype", "revision", "peft", "delta"):
            setattr(self, name, getattr(owner, name, None))
        self.chat_template_args = getattr(owner, "chat_template_args", {})
        model, self.tokenizer = (model, tokenizer) if owner is None else (owner.model, owner.tokenizer)
        self.pretrained = extract_model_from_parallel(model, keep_torch_compile=False)
        set_model(self, self.pretrained, like=owner)
        self.backend = "seq2seq" if self.pretrained.config.is_encoder_decoder else "causal"
        self._stamp = self._current_stamp()

    @property
    def device(self) -> torch.device:
        # An offloaded model's weights are nowhere until they run, and its hooks move the inputs.
        return torch.device("cpu") if self.model.device.type == "meta" else self.model.device

    @property
    def is_stale(self) -> bool:
        """Whether the owner has since trained, moved, cast or replaced a weight. No weight is read."""
        return self._current_stamp() != self._stamp

    def _current_stamp(self) -> list[tuple[int, int]]:
        weights = (weight for weight in self.model.parameters() if not weight.is_meta)
        return [(weight.data_ptr(), weight.is_inference() or weight._version) for weight in weights]


def with_vocabulary(model: Any, rows: int) -> Any:
    """What a digest reads of `model`, with only the first rows of its embeddings. Nothing is copied or changed."""
    cut = {}
    for module in (model.get_input_embeddings(), model.get_output_embeddings()):
        cut[module] = torch.nn.ParameterDict(
            [(n, w.detach()[:rows]) for n, w in module.named_parameters(recurse=False)]
        )
    modules = [(path, cut.get(module, module)) for path, module in model.named_modules()]
    adapters = getattr(model, "peft_config", {})
    return SimpleNamespace(state_dict=model.state_dict, named_modules=lambda: modules, peft_config=adapters)


class _Reached(Exception):
    """Carries a module's input out of a forward pass."""


class LayerReader(StateReader):
    def __init__(self, lm: HFLM, canonical: CanonicalPrompt, layer: int) -> None:
        self._opening = tuple(canonical.encode([""])[0].tokens)
        self._stop_at: torch.nn.Module | None = None
        super().__init__(lm, layers=[layer])
        self._find_stop()

    def states(self, prompts: Sequence[Prompt]) -> torch.Tensor:
        """[prompt, width]."""
        if len(prompts) > 1:
            return self.read(prompts)[:, 0, 0]
        (prompt,) = prompts
        if len(self._opening) < _FEWEST_CACHED or not self.fast.takes(len(prompt.tokens)):
            return self._forward([prompt])[self.layers[0]][:, -1].cpu()
        capture, opened = self._opened
        # On a copy, so that a score does not depend on the question before it, even by rounding.
        copy(opened).run([(tuple(prompt.tokens), 1)], len(prompt.tokens))
        return capture.states[0].cpu()

    @cached_property
    def _opened(self) -> tuple[Capture, Prefill]:
        capture = Capture(self._lm, self.layers)
        prefill = Prefill(capture)
        prefill.run([(self._opening, 1)], len(self._opening))
        return capture, prefill

    def _find_stop(self) -> None:
        """A plain pass ends at the module whose input is the layer's state, if a trial shows one."""
        (layer,), count, model = self.layers, len(self._sample) - 1, self._lm.model
        lists = (module for module in model.modules() if isinstance(module, torch.nn.ModuleList))
        modules = [some[layer] for some in lists if len(some) == count > layer] or [
            model.get_output_embeddings()
        ]
        for self._stop_at in modules:
            with suppress(AttributeError, IndexError, KeyError, RuntimeError, TypeError):
                if torch.equal(self._forward(SAMPLE)[layer][:, -1], self._sample[layer][:, -1]):
                    return
        self._stop_at = None

    def _forward(self, batch: list[Prompt]) -> Any:
        if self._stop_at is None:
            return super()._forward(batch)

        def stop(_: object, inputs: tuple, named: dict) -> None:
            raise _Reached(inputs[0] if inputs else named["hidden_states"])

        try:
            with self._stop_at.register_forward_pre_hook(in_this_thread(stop), with_kwargs=True):
                return super()._forward(batch)
        except _Reached as reached:
            return {self.layers[0]: reached.args[0]}
