"""`mkb_hf`: lm-eval's `hf` backend, which also dumps hidden states and answers our tasks sooner."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from typing import Any

import torch
from accelerate import PartialState
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.harness import set_rank
from mkb_tasks.core.items import Suite
from mkb_tasks.model.backend import DumpingLM, Folder
from mkb_tasks.model.dumping import Source
from mkb_tasks.model.hf.cpu import prepacked
from mkb_tasks.model.hf.generation.responses import generate
from mkb_tasks.model.hf.likelihood import loglikelihood
from mkb_tasks.model.hf.source import dump_source
from mkb_tasks.model.layers import Layers


class MkbHF(DumpingLM, HFLM):
    def __init__(
        self,
        pretrained: Any,
        *args: Any,
        dump: Folder = None,
        layers: Layers = None,
        pooling: str = "last",
        journal: Folder = None,
        device: str | None = None,
        **kwargs: Any,
    ) -> None:
        """Takes every argument of `HFLM`, and these.

        Args:
            dump: The folder that gets each item's hidden states.
            layers: The layers to keep, such as "0+8+16", "10-20", "0-last/4" or "last". All by default.
            pooling: "mean" keeps the mean over an item's tokens beside its last token's state.
            journal: A folder that keeps finished generations for a repeated run.
        """
        self._configure(dump, layers, pooling, journal, kwargs)
        # lm-eval asks for a GPU unless told otherwise, whether or not there is one.
        if device is None or str(device).startswith("cuda"):
            device = str(device or "cuda") if torch.cuda.is_available() else "cpu"
        if device == "cpu" and isinstance(pretrained, str) and int(os.environ.get("WORLD_SIZE", "1")) > 1:
            # Accelerate joins CPU processes only when told to. A dump may keep one of them waiting for hours.
            PartialState(cpu=True, timeout=timedelta(weeks=1))
        # HFLM may add random embeddings for an adapter's tokens, and a resumed run needs the same weights.
        with _same_random_numbers() if kwargs.get("peft") else nullcontext():
            super().__init__(pretrained, *args, device=device, **kwargs)
        if hasattr(self, "accelerator"):
            # HFLM sees one process on CPUs, and numbers the processes of each machine from 0.
            set_rank(self, self.accelerator.process_index, self.accelerator.num_processes)

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        stock = super().generate_until
        ours = partial(generate, self, stock=partial(stock, disable_tqdm=True), journal=self._journal)
        return self._answer(requests, prepacked(self.model)(ours), partial(stock, disable_tqdm=disable_tqdm))

    def loglikelihood(self, requests: list[Instance], disable_tqdm: bool = False) -> list[tuple[float, bool]]:
        stock = partial(super().loglikelihood, disable_tqdm=disable_tqdm)
        return self._answer(requests, prepacked(self.model)(partial(loglikelihood, self, stock=stock)), stock)

    def dump_suites(self, suites: Sequence[Suite], *, chat: bool) -> None:
        with prepacked(self.model):
            super().dump_suites(suites, chat=chat)

    def _source(self, *, chat: bool) -> Source:
        return dump_source(self, self._layers, self._pooling, chat=chat)


@contextmanager
def _same_random_numbers() -> Iterator[None]:
    seed = torch.initial_seed()
    torch.manual_seed(0)
    try:
        yield
    finally:
        torch.manual_seed(seed)
