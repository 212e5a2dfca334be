"""Hidden states of prompts, from vLLM's workers."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from safetensors.torch import load
from vllm import SamplingParams

from mkb_tasks.model.layers import Layers, choose_layers, choose_poolings
from mkb_tasks.model.prompt import Prompt
from mkb_tasks.model.vllm.recorder import request_name
from probes.errors import UserError

INSTEAD = "Score without a dump (--no-dump, or no dump=), and get the states from mkb_hf, as `mkb dump` does."


class StateReader:
    def __init__(self, lm: Any, *, layers: Layers = None, pooling: str = "last") -> None:
        self._lm, config = lm, lm.model.llm_engine.model_config.hf_text_config
        self.layers = choose_layers(layers, config.num_hidden_layers + 1)
        self.poolings = choose_poolings(pooling)
        # A trial, so that a model which cannot be read is refused before the dump is begun.
        self.width: int = next(self.stream([Prompt((40, 41, 42), 2), Prompt((43, 44, 45, 46, 47), 2)]))[
            1
        ].shape[-1]

    def stream(self, prompts: Sequence[Prompt]) -> Iterator[tuple[Prompt, torch.Tensor]]:
        engine, mean = self._lm.model, "mean" in self.poolings
        # The mean needs every token of the text, and a cached one is not computed. The last one always is.
        settings = SamplingParams(
            temperature=0, max_tokens=1, detokenize=False, skip_reading_prefix_cache=mean
        )
        requests = {
            request_name(n, len(p.tokens) - (p.text_tokens if mean else 1), len(p.tokens)): (
                p.tokens,
                settings,
            )
            for n, p in enumerate(prompts)
        }
        engine.call_workers("mkb_record", self.layers, mean)
        try:
            list(engine.stream(requests, self._lm.lora_request))
        finally:
            collected = engine.call_workers("mkb_collect")
        states = {name: state for part in collected for name, state in load(part).items()}
        if states.keys() != requests.keys():
            raise UserError(
                f"vLLM runs this model in a way that hides or alters its layers' states. {INSTEAD}"
            )
        return zip(prompts, map(states.__getitem__, requests), strict=True)
