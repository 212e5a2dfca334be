"""What `mkb_hf` and `mkb_vllm` both add to the lm-eval backend that they extend."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import LM, CacheHook

from mkb_tasks.core.items import Suite
from mkb_tasks.core.requests import Answering, ItemRequest, answer_apart
from mkb_tasks.model.dumping import Source, dump_suites
from mkb_tasks.model.layers import Layers, choose_poolings, parse_layers
from probes.errors import UserError

Folder = str | os.PathLike[str] | None


class DumpingLM(LM):
    def _configure(
        self, dump: Folder, layers: Layers, pooling: str, journal: Folder, others: Iterable[str]
    ) -> None:
        """`others` names the rest of the model's arguments."""
        self._dump, self._journal = _folder("dump", dump), _folder("journal", journal)
        self._layers, self._pooling = layers, pooling
        if stray := [name for name in others if name.lstrip("-")[:1].isdigit() or name in ("last", "mean")]:
            raise UserError(
                f"A comma split {stray[0]!r} off its setting. Join with a plus sign: layers=0+8+16."
            )
        parse_layers(layers)  # a slip should not wait for a large model to load
        if choose_poolings(pooling) != ["last"] or layers is not None:
            self._require_dump("layers= and pooling= say what to dump")

    @abstractmethod
    def _source(self, *, chat: bool) -> Source: ...

    def dump_suites(self, suites: Sequence[Suite], *, chat: bool) -> None:
        """Store the states of these items. No suite counts as finished until all of them are."""
        folder = self._require_dump("There is nowhere to store the states")
        dump_suites(self._source(chat=chat), folder, suites)

    def dump_suite(self, suite: Suite, *, chat: bool) -> None:
        self.dump_suites([suite], chat=chat)

    def set_cache_hook(self, cache_hook: CacheHook) -> None:
        if self._dump is not None and cache_hook.dbdict is not None:
            raise UserError(
                "--use_cache hides cached requests from the model, which would leave the dump incomplete. "
                "Drop it: the dump resumes by itself, and journal=DIR in model_args keeps generations."
            )
        super().set_cache_hook(cache_hook)

    def _answer(self, requests: list[Instance], ours: Answering, others: Answering) -> list[Any]:
        """Dump, then answer."""
        first = next((request for request in requests if isinstance(request, ItemRequest)), None)
        # Repeats and padding copy requests, and other tasks' come in a later call, so the items come from `to_dump`.
        if self._dump is not None and first and first.to_dump:
            self.dump_suites(first.to_dump, chat=first.chat)
        return answer_apart(requests, ours, others)

    def _require_dump(self, why: str) -> Path:
        if self._dump is None:
            raise UserError(f"{why}: add dump=DIR to the model's arguments.")
        return self._dump


def _folder(name: str, value: Folder) -> Path | None:
    if value is None:
        return None
    if value == "" or isinstance(value, bool):
        raise UserError(f"{name}= takes a folder, as in {name}=out.")
    # lm-eval reads dump=2025 as a number, and a shell leaves a tilde alone inside model_args.
    return Path(str(value)).expanduser()
