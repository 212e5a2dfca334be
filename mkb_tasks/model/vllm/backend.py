"""`mkb_vllm`: lm-eval's `vllm` backend, which also dumps hidden states and resumes generation."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.models.utils import postprocess_generated_text
from transformers import AutoConfig

from mkb_tasks.core.harness import vllm_engine_class
from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.weights import hub_commit, model_settings
from mkb_tasks.model.backend import DumpingLM, Folder
from mkb_tasks.model.dumping import Source, dtype_name, model_record
from mkb_tasks.model.journal import in_order, resume
from mkb_tasks.model.layers import Layers
from mkb_tasks.model.prompt import CanonicalPrompt
from mkb_tasks.model.vllm.checkpoint import checkpoint_digests, file_digest
from mkb_tasks.model.vllm.recorder import READABLE_TYPES
from mkb_tasks.runs.record import Model
from probes.errors import UserError
from probes.identity import digest

try:
    from lm_eval.models.vllm_causallms import VLLM
    from vllm import SamplingParams
    from vllm.config import set_current_vllm_config
    from vllm.lora.utils import get_adapter_absolute_path
    from vllm.model_executor.model_loader import DefaultModelLoader, get_model_loader
except ModuleNotFoundError as error:
    raise ImportError(f"{error}. Install vLLM with: pip install 'lm-eval-mkb[vllm]'") from error

from mkb_tasks.model.vllm.engines import Engine, Replicas
from mkb_tasks.model.vllm.states import INSTEAD, StateReader

# With these, no one worker sees every layer of every token in one pass.
_SPLITTING = {
    "pipeline_parallel_size": 1,
    "prefill_context_parallel_size": 1,
    "ubatch_size": 1,
    "enable_dbo": False,
    "kv_sharing_fast_prefill": False,
}


class MkbVLLM(DumpingLM, VLLM):
    # lm-eval's `vllm` passes enable_thinking=None, which some templates take for False.
    apply_chat_template = HFLM.apply_chat_template

    def __init__(
        self,
        pretrained: str,
        *,
        dump: Folder = None,
        layers: Layers = None,
        pooling: str = "last",
        journal: Folder = None,
        data_parallel_size: int = 1,
        **kwargs: Any,
    ) -> None:
        """Takes every argument of `VLLM`, and the four that `MkbHF` adds."""
        self._configure(dump, layers, pooling, journal, kwargs)
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            raise UserError("vLLM starts its own processes. Drop the launcher, and set data_parallel_size=N.")
        if self._dump is not None:
            _check_readable(pretrained, kwargs)
            kwargs["worker_extension_cls"] = "mkb_tasks.model.vllm.worker.StateWorker"
        # As for `hf`: the checkpoint's own tokenizer, with its template, which Mistral's class would hide.
        kwargs.setdefault("tokenizer_mode", "hf")
        kwargs.setdefault("tokenizer_revision", None if kwargs.get("tokenizer") else kwargs.get("revision"))
        template_arguments, replicas = dict(kwargs.get("chat_template_args") or {}), int(data_parallel_size)
        with vllm_engine_class(partial(Replicas, data_parallel_size=replicas) if replicas > 1 else Engine):
            super().__init__(pretrained, **kwargs)
        thinking = {} if self.enable_thinking is None else {"enable_thinking": self.enable_thinking}
        self.chat_template_args = template_arguments | thinking
        # Now, as training may replace the files.
        self.checkpoint = self._describe(pretrained, str(kwargs.get("revision") or "main"))

    @property
    def identity(self) -> Model:
        """The same as in the dump, so that scores and states are joined."""
        name, revision, *rest = map(
            self.checkpoint.__getitem__, ("name", "revision", "adapter", "dtype", "weights")
        )
        return Model(name, None if revision == "main" else revision, *rest)

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        return self._answer(
            requests, self._generate, partial(super().generate_until, disable_tqdm=disable_tqdm)
        )

    def loglikelihood(self, requests: list[Instance], disable_tqdm: bool = False) -> list[tuple[float, bool]]:
        stock = partial(super().loglikelihood, disable_tqdm=disable_tqdm)
        return self._answer(requests, stock, stock)

    def _describe(self, name: str, revision: str) -> dict[str, Any]:
        """The checkpoint's part of a dump's record. `weights` is None if vLLM did not read plain files."""
        config = self.model.llm_engine.vllm_config
        model, loader = config.model_config, get_model_loader(config.load_config)
        adapter = self.lora_request and self.lora_request.lora_path
        cache = config.cache_config.cache_dtype
        roundings = list(filter(None, [model.quantization, cache != "auto" and f"{cache} cache"]))
        digests: dict[str, Any] = {"weights": None}
        if isinstance(loader, DefaultModelLoader):
            found = loader._prepare_weights(model.model, None, model.revision, True, None)
            files = list(map(Path, found[1]))
            self._parameters = sum(file.stat().st_size for file in files) // model.dtype.itemsize
            adapter_files = (
                sorted(Path(get_adapter_absolute_path(adapter)).glob("adapter_*")) if adapter else []
            )
            changes = [*roundings, *map(file_digest, adapter_files)]
            # Classes of transformers that vLLM has used in this process ask for its configuration.
            with set_current_vllm_config(config):
                digests = checkpoint_digests(files, self._config, model.dtype, changes=changes)
        return digests | {
            "name": name,
            "revision": revision,
            "commit": hub_commit(name, revision),
            "adapter": adapter,
            "dtype": " with ".join([dtype_name(model.dtype), *roundings]),
            "settings": model_settings(model.hf_config),
        }

    def _source(self, *, chat: bool) -> Source:
        config, checkpoint = self.model.llm_engine.vllm_config, self.checkpoint
        if checkpoint["weights"] is None:
            raise UserError(
                f"load_format={config.load_config.load_format} hides which weights are loaded. {INSTEAD}"
            )
        prompting = {
            name: getattr(self, name) for name in ("tokenizer", "chat_template_args", "add_bos_token")
        }
        # vLLM takes no prompt without room for one more token.
        canonical = CanonicalPrompt(SimpleNamespace(**prompting, max_length=self.max_length - 1), chat=chat)
        return Source(
            StateReader(self, layers=self._layers, pooling=self._pooling),
            canonical,
            model_record(self.tokenizer, canonical, chat=chat, **checkpoint),
            config.model_config.dtype,
            self._parameters,
            on_cpu=config.device_config.device_type == "cpu",
            folders=[checkpoint["name"], checkpoint["adapter"]],
        )

    def _generate(self, requests: list[Instance]) -> list[str]:
        """What `VLLM.generate_until` returns, but each response is kept as soon as it is finished."""
        eos = self.tokenizer.decode(self.eot_token_id) or self.tokenizer.eos_token
        prompts = self.tok_encode([request.args[0] for request in requests])
        settings = [self.modify_gen_kwargs(request.args[1], eos, self.max_gen_toks) for request in requests]

        def compute(places: list[int]) -> Iterator[tuple[int, Response]]:
            asked = {}
            for place in places:
                options, until, budget = settings[place]
                # A stop sequence ends the answer, not the reasoning before it.
                stop = [eos] if self.think_end_token else until
                asked[str(place)] = prompts[place], SamplingParams(max_tokens=budget, stop=stop, **options)
            for output in self.model.stream(asked, self.lora_request):
                place, written = int(output.request_id), output.outputs[0]
                if written.finish_reason in ("abort", "error"):
                    raise UserError("vLLM dropped a request. Repeat the command, which resumes.")
                text = postprocess_generated_text(written.text, settings[place][1], self.think_end_token)
                yield place, Response(text, written.finish_reason == "length")

        if self._journal is None or self.checkpoint["weights"] is None:
            finished = compute(list(range(len(requests))))
        else:
            finished = resume(self._journal, dict(enumerate(self._journal_keys(prompts, settings))), compute)
        return in_order(self, requests, finished)

    def _journal_keys(self, prompts: list[list[int]], settings: list[Any]) -> Iterator[str]:
        config = self.model.llm_engine.model_config
        model = config.hf_config.to_dict() | {"_name_or_path": None, "transformers_version": None}
        ends = [config.try_get_generation_config().get("eos_token_id"), self.think_end_token]
        decoding = digest([self.checkpoint["weights"], model, self.tokenizer.get_vocab(), ends], digits=32)
        draws: Counter[str] = Counter()
        for tokens, (options, until, budget) in zip(prompts, settings, strict=True):
            key = digest([decoding, tokens, options, until, budget], digits=32)
            draws[key] += 1
            yield (
                digest([key, config.seed, draws[key]], digits=32) if options.get("temperature") != 0 else key
            )


def _check_readable(pretrained: str, arguments: dict[str, Any]) -> None:
    """Before a large model is loaded."""
    for name, most in _SPLITTING.items():
        if (arguments.get(name) or 0) > most:
            raise UserError(
                f"States cannot be dumped with {name}. Use tensor_parallel_size or data_parallel_size."
            )
    where = {name: arguments.get(name) for name in ("revision", "trust_remote_code")}
    family = AutoConfig.from_pretrained(pretrained, **where).get_text_config().model_type
    if family not in READABLE_TYPES:
        raise UserError(f"mkb_vllm cannot read the layers of {family} models. {INSTEAD}")
