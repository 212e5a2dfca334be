"""`mkb_hf`: lm-eval's `hf` backend, which also dumps hidden states and answers our tasks sooner."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import PartialState
from lm_eval.api.instance import Instance
from lm_eval.api.model import CacheHook
from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.harness import set_rank
from mkb_tasks.core.items import Suite
from mkb_tasks.core.requests import ItemRequest
from mkb_tasks.model.dumping import dump_suites
from mkb_tasks.model.hf.generation.responses import generate
from mkb_tasks.model.hf.likelihood import loglikelihood
from mkb_tasks.model.hf.states import StateReader
from mkb_tasks.model.layers import Layers, choose_poolings, parse_layers
from probes.errors import UserError

Answer = TypeVar("Answer")
Folder = str | os.PathLike[str] | None


class MkbHF(HFLM):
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
        self._dump, self._journal = _folder("dump", dump), _folder("journal", journal)
        self._layers, self._pooling = layers, pooling
        if stray := [name for name in kwargs if name.lstrip("-")[:1].isdigit() or name in ("last", "mean")]:
            raise UserError(
                f"A comma split {stray[0]!r} off its setting. Join with a plus sign: layers=0+8+16."
            )
        parse_layers(layers)  # a slip should not wait for a large model to load
        if choose_poolings(pooling) != ["last"] or layers is not None:
            self._require_dump("layers= and pooling= say what to dump")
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
        return self._answer(requests, ours, partial(stock, disable_tqdm=disable_tqdm))

    def loglikelihood(self, requests: list[Instance], disable_tqdm: bool = False) -> list[tuple[float, bool]]:
        stock = partial(super().loglikelihood, disable_tqdm=disable_tqdm)
        return self._answer(requests, partial(loglikelihood, self, stock=stock), stock)

    def dump_suites(self, suites: Sequence[Suite], *, chat: bool) -> None:
        """Store the states of these items. No suite counts as finished until all of them are."""
        folder = self._require_dump("There is nowhere to store the states")
        reader = StateReader(self, layers=self._layers, pooling=self._pooling)
        dump_suites(self, reader, folder, suites, chat=chat)

    def dump_suite(self, suite: Suite, *, chat: bool) -> None:
        self.dump_suites([suite], chat=chat)

    def set_cache_hook(self, cache_hook: CacheHook) -> None:
        if self._dump is not None and cache_hook.dbdict is not None:
            raise UserError(
                "--use_cache hides cached requests from the model, which would leave the dump incomplete. "
                "Drop it: the dump resumes by itself, and journal=DIR in model_args keeps generations."
            )
        super().set_cache_hook(cache_hook)

    def _answer(
        self,
        requests: list[Instance],
        ours: Callable[[list[Instance]], list[Answer]],
        others: Callable[[list[Instance]], list[Answer]],
    ) -> list[Answer]:
        """Dump, then answer our tasks' requests with `ours` and leave the rest to `others`."""
        own = [request for request in requests if isinstance(request, ItemRequest)]
        rest = [request for request in requests if not isinstance(request, ItemRequest)]
        # Repeats and padding copy requests, and other tasks' come in a later call, so the items come from `to_dump`.
        if self._dump is not None and own and own[0].to_dump:
            self.dump_suites(own[0].to_dump, chat=own[0].chat)
        own_answers, other_answers = iter(ours(own) if own else ()), iter(others(rest) if rest else ())
        return [
            next(own_answers if isinstance(request, ItemRequest) else other_answers) for request in requests
        ]

    def _require_dump(self, why: str) -> Path:
        if self._dump is None:
            raise UserError(f"{why}: add dump=DIR to the model's arguments.")
        return self._dump


@contextmanager
def _same_random_numbers() -> Iterator[None]:
    seed = torch.initial_seed()
    torch.manual_seed(0)
    try:
        yield
    finally:
        torch.manual_seed(seed)


def _folder(name: str, value: Folder) -> Path | None:
    if value is None:
        return None
    if value == "" or isinstance(value, bool):
        raise UserError(f"{name}= takes a folder, as in {name}=out.")
    # lm-eval reads dump=2025 as a number, and a shell leaves a tilde alone inside model_args.
    return Path(str(value)).expanduser()
