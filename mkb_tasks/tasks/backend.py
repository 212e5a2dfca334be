"""What a task needs to know about the model that answers it."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from lm_eval.api.model import LM, CachingLM, hash_args

from mkb_tasks.core.harness import is_api, running_evaluation
from mkb_tasks.core.items import Suite
from mkb_tasks.core.kernels import without_cudnn_attention
from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.requests import ItemRequest, answer_apart
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.core.weights import hub_commit, template_digest, weights_digest
from mkb_tasks.judges.final import reasoning_marks
from mkb_tasks.model import families
from mkb_tasks.model.api import Api
from mkb_tasks.model.journal import answer_all, files_state
from mkb_tasks.runs.record import Model, server_digest
from probes.errors import UserError
from probes.identity import digest

PENALTY_BACKENDS = {"HFLM", "VLLM", "SGLangLM"}
"""These take `repetition_penalty`. An API would pass it on to a server that may reject it."""
CACHE_OWNER = "mkb_model"
NAMING_ARGUMENTS = (
    *("pretrained", "model", "path", "engine", "revision", "lora_local_path", "dtype"),
    *("tokenizer", "max_length", "journal"),
)
ASSUMED_API_CONTEXT = 2047
"""lm-eval's `max_length` for an API where none is given. It says nothing of the server."""


def running_backend(names: Mapping[str, Any]) -> "Backend":
    """For a task that lm-eval made."""
    lm, log_samples, tasks, shared = running_evaluation()
    # Tasks share a backend, and so one digest of the weights, within an evaluation but not beyond it.
    if "mkb_backend" not in shared:
        shared["mkb_backend"] = backend = Backend(lm, names, log_samples=log_samples)
        if families.has_mistral_tokenizer(backend.lm) and not all(name.startswith("mkb_") for name in tasks):
            raise UserError("mkb tasks replace mistral-common's tokenizer. Run other tasks separately.")
        families.replace_mistral_tokenizer(backend.lm, names)
    return shared["mkb_backend"]


class Backend:
    """Every answer is None, or the cautious one, for a backend that does not reveal it."""

    def __init__(self, lm: LM, names: Mapping[str, Any], *, log_samples: bool = True) -> None:
        """`names` holds `model_args`, or at least those of NAMING_ARGUMENTS."""
        self._cache = lm if isinstance(lm, CachingLM) else None
        self.lm: Any = self._cache.lm if self._cache else lm
        self.log_samples, self.is_api = log_samples, is_api(self.lm)
        self.to_dump: list[Suite] = []
        self._requests: list[ItemRequest] = []
        self._taken, self._beginnings = ExitStack(), dict[str, float]()
        self._names = names
        self._journal = Path(str(names["journal"])).expanduser() if names.get("journal") else None
        self._classes = {cls.__name__ for cls in type(self.lm).__mro__}
        self.takes_repetition_penalty = bool(self._classes & PENALTY_BACKENDS)
        self.counts_tokens = self.takes_repetition_penalty or getattr(self.lm, "tokenized_requests", False)
        self.strips_reasoning = getattr(self.lm, "think_end_token", None) is not None

    @property
    def context_length(self) -> int | None:
        if not self.counts_tokens:
            return None
        assumed = self.is_api and self.lm.max_length == ASSUMED_API_CONTEXT
        return None if assumed and "max_length" not in self._names else int(self.lm.max_length)

    def prompt_tokens(self, prompt: object) -> int | None:
        return len(self.lm.tok_encode(prompt)) if self.counts_tokens and isinstance(prompt, str) else None

    def response_tokens(self, response: str) -> int | None:
        return len(self.lm.tok_encode(response, add_special_tokens=False)) if self.counts_tokens else None

    def template_id(self, rendered: object, *, skips_reasoning: bool) -> str | None:
        """`rendered` is any prompt after the template, which an API leaves to its server."""
        template = getattr(getattr(self.lm, "tokenizer", None), "chat_template", None)
        if not isinstance(rendered, str) or not template:
            return "server"
        arguments = {k: v for k, v in getattr(self.lm, "chat_template_args", {}).items() if v is not None}
        arguments.pop("enable_thinking", None)
        if "strftime_now" in str(template):
            arguments["date"] = families.TEMPLATE_DATE
        if skips_reasoning:
            arguments["skips_reasoning"] = True
        return template_digest(self.lm.tokenizer, arguments)

    @cached_property
    def model(self) -> Model:
        if "MkbVLLM" in self._classes:
            return self.lm.identity
        name = next(filter(None, map(self._names.get, ("pretrained", "model", "path", "engine"))), None)
        revision, adapter = self._names.get("revision"), self._names.get("lora_local_path")
        if "HFLM" not in self._classes:
            name = name or getattr(self.lm, "model", None)
            name = name if isinstance(name, str | Path) else type(self.lm).__name__
            server = server_digest(getattr(self.lm, "base_url", None))
            return Model(
                str(name), revision and str(revision), adapter, self._names.get("dtype"), server=server
            )
        name = self.lm.pretrained if isinstance(self.lm.pretrained, str) else self.lm.config._name_or_path
        adapter, revision = self.lm.peft or self.lm.delta, str(self.lm.revision)
        dtype = str(self.lm.model.dtype).removeprefix("torch.")
        weights = weights_digest(self.lm.model)
        return Model(name or "unnamed", None if revision == "main" else revision, adapter, dtype, weights)

    def claim_cache(self) -> None:
        """`--use_cache` keys on the request alone, so it would serve another checkpoint's responses."""
        if self._cache is None:
            return
        model = self.model
        identity = model.weights or digest(
            [model.name, model.revision, model.adapter, model.dtype, *filter(None, [model.server])]
        )
        owner = self._cache.dbdict.get(CACHE_OWNER, f"{identity} {model.name}").split(" ", 1)
        if owner[0] != identity:
            raise UserError(
                f"The cache {self._cache.cache_db} holds responses of another checkpoint ({owner[1]}). "
                "Give each checkpoint its own --use_cache path."
            )
        self._cache.dbdict[CACHE_OWNER] = " ".join(owner)

    def begins_with(self, template: families.Template, marker: str) -> bool:
        """Whether the model is inclined to begin an answer so. It is asked once."""
        if marker not in self._beginnings:
            prompt = template.render([{"role": "user", "content": "Is 221 a prime number?"}], False)
            request = ItemRequest("loglikelihood", {}, (prompt, marker), 0, chat=True)
            self._beginnings[marker] = self._answer_own(self.lm.loglikelihood, [request])[0][0]
        return math.exp(self._beginnings[marker]) > 0.1

    def take(self, requests: Sequence[ItemRequest]) -> None:
        """Stand between lm-eval and the model until `release`. Other tasks' requests pass untouched."""
        for kind in () if self._requests else ("generate_until", "loglikelihood"):
            answer = partial(self._answer, getattr(self.lm, kind))
            self._taken.enter_context(patch.object(self.lm, kind, answer))
        self._requests += requests

    def release(self, requests: Sequence[ItemRequest]) -> None:
        self._taken.close()
        for request in requests:
            if self._cache and getattr(request.resps[0], "failed", None):  # It would never be asked again.
                self._cache.dbdict.pop(hash_args(request.request_type, request.args), None)

    def _answer(self, stock: Callable[..., list[Any]], requests: list[Any], **options: Any) -> list[Any]:
        return answer_apart(requests, partial(self._answer_own, stock), partial(stock, **options))

    def _answer_own(self, stock: Callable[..., list[Any]], requests: list[ItemRequest]) -> list[Any]:
        kind, lm = requests[0].request_type, self.lm
        if self.is_api:
            return getattr(Api(lm, self._journal), kind)(requests)
        keeps = self._journal and kind == "generate_until"
        decoding = families.plain_decoding(lm) if "HFLM" in self._classes else nullcontext()
        with without_cudnn_attention(), decoding:
            # Our own backends keep a journal themselves, and sharded ranks must stay in step.
            if not keeps or hasattr(lm, "dump_suites") or lm.world_size > 1:
                return stock(requests)
            name, revision = self.model.name, self.model.revision or "main"
            files = [files_state(name), files_state(self.model.adapter), hub_commit(name, revision)]
            arguments = without_secrets({**self._names, "journal": None, "batch_size": None})
            keys = [[type(lm).__name__, self.model.weights or files, arguments, r.args] for r in requests]
            return answer_all(lm, requests, keys, partial(self._batches, stock, requests), self._journal)

    def _batches(
        self, stock: Callable[..., list[str]], requests: list[ItemRequest], places: list[int]
    ) -> Iterator[tuple[int, Response]]:
        size = getattr(self.lm, "batch_size", 1)
        size = size if isinstance(size, int) else 512
        quiet = {"disable_tqdm": True} if "disable_tqdm" in inspect.signature(stock).parameters else {}
        places = sorted(places, key=lambda n: (str(requests[n].args[1]), -len(requests[n].args[0])))
        for batch in (places[start : start + size] for start in range(0, len(places), size)):
            texts = stock([requests[place] for place in batch], **quiet)
            yield from ((place, Response(text or "")) for place, text in zip(batch, texts, strict=True))

    @cached_property
    def replies(self) -> tuple[bool, set[float | None]]:
        """What an API's replies to all tasks show: whether its model reasons, and the temperatures that it took."""
        replies = [request.resps[0] for request in self._requests if getattr(request.resps[0], "sent", None)]
        return any(any(reasoning_marks(r)) for r in replies), {r.sent.get("temperature") for r in replies}

    def gather(self, rows: Sequence[Any]) -> list[Any]:
        """The rows of every rank on rank 0, and none on the others."""
        if self.lm.world_size == 1:
            return list(rows)
        parts = self.lm.gather_object(list(rows), dst=0)
        return [row for part in parts for row in part] if self.lm.rank == 0 else []
