"""What a task needs to know about the model that answers it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from lm_eval.api.model import LM, CachingLM

from mkb_tasks.core.harness import running_evaluation
from mkb_tasks.core.items import Suite
from mkb_tasks.core.weights import template_digest, weights_digest
from mkb_tasks.judges import opens_reasoning
from mkb_tasks.runs.record import Model, server_digest
from probes.errors import UserError
from probes.identity import digest

PENALTY_BACKENDS = {"HFLM", "VLLM", "SGLangLM"}
"""These take `repetition_penalty`. An API would pass it on to a server that may reject it."""
CACHE_OWNER = "mkb_model"
NAMING_ARGUMENTS = ("pretrained", "model", "path", "engine", "revision", "lora_local_path", "dtype")


def running_backend(names: Mapping[str, Any]) -> "Backend":
    """For a task that lm-eval made."""
    lm, log_samples, tasks, shared = running_evaluation()
    others = [
        n for n, task in tasks.items() if task.OUTPUT_TYPE == "generate_until" and not n.startswith("mkb_")
    ]
    # Tasks share a backend, and so one digest of the weights, within an evaluation but not beyond it.
    return shared.setdefault(
        "mkb_backend", Backend(lm, names, log_samples=log_samples, other_generators=others)
    )


class Backend:
    """Every answer is None, or the cautious one, for a backend that does not reveal it."""

    def __init__(
        self,
        lm: LM,
        names: Mapping[str, Any],
        *,
        log_samples: bool = True,
        other_generators: Sequence[str] = (),
    ) -> None:
        """`names` holds those of NAMING_ARGUMENTS that `model_args` gives; `other_generators` are tasks not ours."""
        self._cache = lm if isinstance(lm, CachingLM) else None
        self.lm: Any = self._cache.lm if self._cache else lm
        self.log_samples = log_samples
        self.to_dump: list[Suite] = []
        self._other_generators = other_generators
        self._lifted_budget: int | None = None
        self._names = names
        self._classes = {cls.__name__ for cls in type(self.lm).__mro__}

    @property
    def takes_repetition_penalty(self) -> bool:
        return bool(self._classes & PENALTY_BACKENDS)

    @property
    def counts_tokens(self) -> bool:
        return self.takes_repetition_penalty or bool(getattr(self.lm, "tokenized_requests", False))

    @property
    def strips_reasoning(self) -> bool:
        return getattr(self.lm, "think_end_token", None) is not None

    @property
    def context_length(self) -> int | None:
        return int(self.lm.max_length) if self.counts_tokens else None

    def prompt_tokens(self, prompt: object) -> int | None:
        return len(self.lm.tok_encode(prompt)) if self.counts_tokens and isinstance(prompt, str) else None

    def response_tokens(self, response: str) -> int | None:
        return len(self.lm.tok_encode(response, add_special_tokens=False)) if self.counts_tokens else None

    @cached_property
    def template(self) -> str | None:
        return getattr(getattr(self.lm, "tokenizer", None), "chat_template", None)

    def template_id(self, rendered: object) -> str | None:
        """`rendered` is any prompt after the template, which an API leaves to its server."""
        if not isinstance(rendered, str) or not self.template:
            return "server"
        arguments = {k: v for k, v in getattr(self.lm, "chat_template_args", {}).items() if v is not None}
        arguments.pop("enable_thinking", None)
        return template_digest(self.lm.tokenizer, arguments)

    def thinking(self, rendered: object) -> bool | None:
        """Whether the model reasons before it answers a prompt like `rendered`."""
        if not isinstance(rendered, str):
            return None
        if opens_reasoning(rendered):
            return True
        if rendered.rstrip().endswith("</think>"):
            return False
        return self.strips_reasoning or any(
            word in str(self.template) for word in ("<think>", "reasoning_effort")
        )

    @cached_property
    def model(self) -> Model:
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

    def lift_checkpoint_budget(self) -> None:
        """transformers lets a checkpoint's own `max_new_tokens` silently replace the budget that lm-eval asks for."""
        settings = getattr(self.lm.model, "generation_config", None) if "HFLM" in self._classes else None
        if settings is None or settings.max_new_tokens is None:
            return
        if self._other_generators:
            raise UserError(
                f"This checkpoint sets max_new_tokens={settings.max_new_tokens}, which mkb tasks must lift. "
                f"That would change the results of {self._other_generators[0]}, so run it separately."
            )
        self._lifted_budget, settings.max_new_tokens = settings.max_new_tokens, None

    def restore_checkpoint_budget(self) -> None:
        if self._lifted_budget is not None:
            self.lm.model.generation_config.max_new_tokens = self._lifted_budget

    def gather(self, rows: Sequence[Any]) -> list[Any]:
        """The rows of every rank on rank 0, and none on the others."""
        if self.lm.world_size == 1:
            return list(rows)
        parts = self.lm.gather_object(list(rows), dst=0)
        return [row for part in parts for row in part] if self.lm.rank == 0 else []
