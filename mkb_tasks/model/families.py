"""What model families do differently: their chat templates, reasoning, tokenizers and stored settings."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from typing import Any
from unittest.mock import patch

from mkb_tasks.judges.final import closes_reasoning, is_marker, opens_reasoning, template_markers
from probes.errors import UserError

TEMPLATE_DATE = datetime(2024, 7, 26)
"""Templates that state today's date get this one, so that prompts do not change overnight."""
# What a checkpoint may store that makes decoding more than greedy. Its tokens to suppress or force stay.
STORED_DECODING = re.compile(
    r"(encoder_)?no_repeat_ngram_size|(max|min)_new_tokens|min_length|max_time|num_(beam|return).*|bad_words_ids"
    r"|sequence_bias|(diversity|encoder_repetition|exponential_decay_length)_penalty|penalty_alpha|stop_strings"
    r"|guidance_scale|dola_layers|forced_eos_token_id|watermarking_config"
)
_TODAY = re.compile(r"""strftime_now\(\s*(["'])(?P<format>.*?)\1\s*\)""")
_SLOT = "\ue000mkb\ue001"
Turns = list[dict[str, str]]


def with_fixed_date(template: str) -> str:
    return _TODAY.sub(lambda call: json.dumps(TEMPLATE_DATE.strftime(call["format"])), template)


class Template:
    """A backend's `apply_chat_template` at a fixed date. It gives no text where a server applies its own."""

    def __init__(self, lm: Any, apply: Callable[..., Any]) -> None:
        self._lm, self._apply = lm, apply
        self._source = str(getattr(getattr(lm, "tokenizer", None), "chat_template", None) or "")

    def render(self, turns: Turns, thinking: bool | None = None, **options: Any) -> Any:
        if not self._source:
            return self._apply(turns)
        tokenizer = self._lm.tokenizer
        own = tokenizer.apply_chat_template
        options |= {} if thinking is None else {"enable_thinking": thinking, "thinking": thinking}

        def dated(*args: Any, chat_template: str | None = None, **kwargs: Any) -> Any:
            # lm-eval's `vllm` passes enable_thinking=None, which some templates take for False.
            kwargs = {name: value for name, value in kwargs.items() if value is not None} | options
            return own(
                *args, chat_template=with_fixed_date(tokenizer.get_chat_template(chat_template)), **kwargs
            )

        with patch.object(tokenizer, "apply_chat_template", dated):
            return self._apply(turns)

    def thinks(self, turns: Turns, thinking: bool | None = None) -> bool | None:
        """Whether the model may reason before it answers. None when only its server knows."""
        prompt, strips = self.render(turns, thinking), getattr(self._lm, "think_end_token", None) is not None
        if not isinstance(prompt, str):
            return strips or None
        if opens_reasoning(prompt) or closes_reasoning(prompt):
            return opens_reasoning(prompt)
        if prompt == self.render(turns, False) != self.render(turns, True):
            return False
        return strips or bool(template_markers(self._source)) or "reasoning_effort" in self._source

    def up_to_answer(self, turns: Turns, begins_with: Callable[[str], bool]) -> Any:
        """A prompt whose next token begins the answer: reasoning is switched off, or else is left empty."""
        prompt = self.render(turns, False)
        if not isinstance(prompt, str) or not (closes_reasoning(prompt) or self.thinks(turns, False)):
            return prompt
        answered = self.render(
            [*turns, {"role": "assistant", "content": _SLOT}], False, add_generation_prompt=False
        )
        for lead in (answered.rpartition(_SLOT)[0], prompt):
            if closes_reasoning(lead):
                return lead
        markers = template_markers(prompt[-64:] if opens_reasoning(prompt) else self._source)
        if markers is None:
            raise UserError(
                "This model reasons before any verdict. Run the choice tasks without its template."
            )
        if opens_reasoning(prompt):
            return f"{prompt}\n{markers[1]}\n\n"
        # Models that never reason may share a template with ones that do, so the model itself is asked.
        return prompt + "".join(markers) * begins_with(markers[0])


def is_base_checkpoint(name: str, tokenizer: Any, generation_config: Any) -> bool:
    """Qwen's base models ship the chat models' template, but were never trained to end a turn of it."""
    if "<|im_end|>" not in str(getattr(tokenizer, "chat_template", None)):
        return False
    ends = getattr(generation_config, "eos_token_id", None)
    ends_turns = tokenizer.convert_tokens_to_ids("<|im_end|>") in (ends if isinstance(ends, list) else [ends])
    named = re.fullmatch(r"Qwen/.*-Base", name, re.I)
    return bool(named) or (tokenizer.eos_token == "<|endoftext|>" and not ends_turns)


def has_mistral_tokenizer(lm: Any) -> bool:
    """mistral-common's has no template, and reads control tokens in a prompt as plain text."""
    return type(getattr(lm, "tokenizer", None)).__name__ in ("MistralCommonBackend", "MistralTokenizer")


def replace_mistral_tokenizer(lm: Any, arguments: Any) -> None:
    """With the one that transformers loads where mistral-common is not installed."""
    if not has_mistral_tokenizer(lm):
        return
    from lm_eval.models.utils import configure_pad_token
    from transformers import AutoTokenizer
    from transformers.integrations.mistral import convert_tekken_tokenizer
    from transformers.utils import cached_file

    name = next(filter(None, map(arguments.get, ("tokenizer", "pretrained", "model"))), None)
    name = name or getattr(lm.model, "name_or_path", lm.model)
    where = {key: arguments[key] for key in ("revision", "subfolder", "token") if key in arguments}
    tokenizer = AutoTokenizer.from_pretrained(name, mistral_format=False, **where)
    if tokenizer.eos_token is None:  # The checkpoint has only Mistral's own file, as Magistral does.
        tokenizer = convert_tekken_tokenizer(cached_file(name, "tekken.json", **where))
    lm.tokenizer = configure_pad_token(tokenizer)


def special_markers(tokenizer: Any) -> list[int]:
    """The special tokens that open or close reasoning, which decoding would drop."""
    return sorted(
        n for n, token in tokenizer.added_tokens_decoder.items() if token.special and is_marker(str(token))
    )


@contextmanager
def plain_decoding(lm: Any) -> Iterator[None]:
    """An `HFLM` ignores its checkpoint's decoding options, and keeps reasoning markers in its responses."""
    with ExitStack() as changes:
        settings = getattr(lm.model, "generation_config", None)
        for name in [name for name in dir(settings) if STORED_DECODING.fullmatch(name)]:
            changes.enter_context(patch.object(settings, name, None))
        if markers := special_markers(lm.tokenizer):
            special = {n for n, token in lm.tokenizer.added_tokens_decoder.items() if token.special}
            changes.enter_context(patch.object(lm, "tok_decode", partial(_decode, lm, special - {*markers})))
        yield


def _decode(lm: Any, dropped: set[int], tokens: Any, skip_special_tokens: bool = True) -> str:
    kept = [token for token in tokens if token not in dropped] if skip_special_tokens else tokens
    return lm.tokenizer.decode(kept, skip_special_tokens=False)
