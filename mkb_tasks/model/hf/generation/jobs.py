"""Requests with their decoding settled: tokenised, checked, and with identical ones merged."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.models.utils import handle_stop_sequences, normalize_gen_kwargs
from transformers import GenerationConfig

from mkb_tasks.model.hf.prefill import Tokens
from mkb_tasks.model.hf.support import base_model
from probes.errors import UserError

# Bookkeeping, lengths that are handled here, and options that only sampling or beam search reads.
_HARMLESS = frozenset(
    {
        *("transformers_version", "_from_model_config", "use_cache", "disable_compile"),
        "max_length",
        *("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id"),
        *("do_sample", "temperature", "top_k", "top_p", "min_p", "top_h", "typical_p"),
        *("epsilon_cutoff", "eta_cutoff", "length_penalty", "early_stopping"),
        *("output_attentions", "output_hidden_states", "output_scores", "output_logits"),
    }
)
# Values that switch an option off. So do None, 0, False and an empty list.
_NEUTRAL: dict[str, tuple[Any, ...]] = {
    "num_beams": (1,),
    "num_beam_groups": (1,),
    "num_return_sequences": (1,),
    "repetition_penalty": (1,),
    "encoder_repetition_penalty": (1,),
    "guidance_scale": (1,),
    "cache_implementation": ("dynamic", "static", "hybrid"),
}
# 0 is a token, not "off".
_TOKEN_OPTIONS = ("forced_bos_token_id", "forced_eos_token_id")


@dataclass(frozen=True, eq=False)
class Decoding:
    until: list[str]
    budget: int
    """The most tokens that are generated."""
    end_tokens: frozenset[int]
    sampled: bool
    special: frozenset[str]
    """The active options that make this more than plain greedy search or sampling, unknown ones included."""
    arguments: dict[str, Any]
    """The request's remaining arguments to `generate`."""


def resolve_decoding(lm: HFLM, gen_kwargs: dict[str, Any]) -> Decoding:
    arguments = dict(normalize_gen_kwargs(gen_kwargs, lm.max_gen_toks))
    end_text = lm.tok_decode(lm.eot_token_id, skip_special_tokens=False)
    until = handle_stop_sequences(arguments.pop("until"), eos=end_text)
    budget = arguments.pop("max_gen_toks")
    if budget < 1:
        raise UserError(f"The token budget is {budget}. Set max_gen_toks to 1 or more.")

    # transformers ignores a checkpoint's own additions, but not a request's.
    options = {
        name: getattr(lm.model.generation_config, name) for name in vars(GenerationConfig())
    } | arguments
    special = {name for name, value in options.items() if _is_active(name, value)}
    if "max_length" in arguments:  # It counts the prompt and its padding.
        special.add("max_length")
    if "generate" in vars(base_model(lm.model)):  # The checkpoint's code has replaced the method.
        special.add("custom_generate")
    ends = options.get("eos_token_id")
    return Decoding(
        until=until,
        budget=budget,
        end_tokens=frozenset([ends] if isinstance(ends, int) else ends or ()),
        sampled=bool(arguments["do_sample"]),
        special=frozenset(special),
        arguments=arguments,
    )


def _is_active(name: str, value: Any) -> bool:
    if name in _TOKEN_OPTIONS:
        return value is not None
    return name not in _HARMLESS and bool(value) and value not in _NEUTRAL.get(name, ())


@dataclass(frozen=True, eq=False)
class Job:
    request: Instance
    tokens: Tokens
    settings: Decoding
    draw: tuple[object, ...]
    """Tells the samples of one prompt apart. Empty without sampling."""
    places: list[int] = field(default_factory=list)
    """The numbers of the requests that it answers."""

    @property
    def length(self) -> int:
        """The most tokens that prompt and response can come to."""
        return len(self.tokens) + self.settings.budget


def make_jobs(lm: HFLM, requests: list[Instance]) -> list[Job]:
    context = lm.max_length
    resolved: dict[str, Decoding] = {}
    draws: Counter[tuple[object, ...]] = Counter()
    jobs: dict[tuple[object, ...], Job] = {}
    for place, request in enumerate(requests):
        prompt, gen_kwargs = request.args
        name = repr(gen_kwargs)
        if name not in resolved:
            resolved[name] = resolve_decoding(lm, gen_kwargs)
        settings = resolved[name]
        draw: tuple[object, ...] = ()
        if settings.sampled:
            source = (request.task_name, request.doc_id, request.idx)
            draws[prompt, name, source] += 1
            draw = (*source, draws[prompt, name, source])
        if (prompt, name, draw) not in jobs:
            tokens = tuple(lm.tok_batch_encode([prompt])[0][0].tolist())
            response_tokens = settings.budget if lm.backend == "causal" else 0
            check_fits(request, len(tokens), response_tokens, context)
            jobs[prompt, name, draw] = Job(request, tokens, settings, draw)
        jobs[prompt, name, draw].places.append(place)
    return list(jobs.values())


def check_fits(request: Instance, prompt_tokens: int, response_tokens: int, context: int) -> None:
    """Refuse a prompt whose beginning lm-eval would drop."""
    where = f"document {request.doc_id} of {request.task_name}"
    if prompt_tokens == 0:
        raise UserError(f"The prompt for {where} has no tokens. Give the item a text.")
    if prompt_tokens + response_tokens > context:
        raise UserError(
            f"The prompt for {where} has {prompt_tokens} tokens and its response may take {response_tokens}, "
            f"but the model's context holds {context}. Shorten the text, lower max_gen_toks, or use a model "
            "with a longer context."
        )
