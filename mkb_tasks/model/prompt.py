"""The canonical prompt: an item's text alone, as the user's turn, tokenised up to the end of the text."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Any

from lm_eval.models.utils import has_bos_prefix

from mkb_tasks.model.families import with_fixed_date
from probes.errors import UserError
from probes.files import checksum

TOKEN_RULE = "last token of the text, alone in the user's turn"
_PLACEHOLDER = "\ue000mkb\ue001"
_SAMPLE = "Where, in 1,066 AD, was  the café?\n\n首都在哪里？ Thủ đô ở đâu? เมืองหลวง រាជធានី ນະຄອນຫຼວງ राजधानी"


@dataclass(frozen=True, slots=True, eq=False)
class Prompt:
    tokens: Sequence[int]
    """The last one is the last of the text."""
    text_tokens: int
    """How many of the final tokens hold part of the text. 0 when the text leaves none."""


class CanonicalPrompt:
    def __init__(self, lm: Any, *, chat: bool) -> None:
        """Of `lm` it needs `tokenizer`, `max_length`, `chat_template_args` and `add_bos_token`."""
        if chat and not lm.tokenizer.chat_template:
            raise UserError(f"{lm.tokenizer.name_or_path} has no chat template. Run without applying one.")
        self._lm, self._context = lm, lm.max_length
        self._arguments = dict(lm.chat_template_args)
        template = self._arguments.pop("chat_template", None)
        self._template = with_fixed_date(lm.tokenizer.get_chat_template(template)) if chat else None
        # A placeholder finds the text's place even when the same words occur in the template.
        parts = self._render([_PLACEHOLDER])[0].split(_PLACEHOLDER)
        if len(parts) != 2:
            raise UserError(
                f"The chat template shows the user's text {len(parts) - 1} times, so it has no one place "
                "in the prompt. Fix the template, or run without applying it."
            )
        self.prefix, self._suffix = parts
        self._opening = self._opening_tokens()
        self._prefix_tokens = self._tokenize([self.prefix])[0]

    @property
    def tokenizer_digest(self) -> str:
        return checksum([len(self._lm.tokenizer), self._tokenize([_SAMPLE])])

    def encode(self, texts: Sequence[str]) -> list[Prompt]:
        prompts = []
        # In slices, as a tokenizer's output takes a hundred times the memory of the ids.
        for start in range(0, len(texts), 256):
            rendered = self._render(texts[start : start + 256])
            for tokens in self._tokenize([self._up_to_end_of_text(prompt) for prompt in rendered]):
                before = sum(takewhile(bool, map(eq, tokens, self._prefix_tokens)))
                prompts.append(Prompt(array("i", tokens), len(tokens) - before))
        return prompts

    def check(self, prompt: Prompt, subject: str) -> None:
        """Refuse a text that has no last token, or that the model cannot read whole."""
        if prompt.text_tokens == 0:
            raise UserError(f"{subject} has no tokens, and so no state. Give it a text or remove it.")
        if len(prompt.tokens) > self._context:
            raise UserError(
                f"{subject} takes {len(prompt.tokens):,} tokens, and the model's context holds "
                f"{self._context:,}. Shorten or remove it, or use a model with a longer context."
            )

    def _render(self, texts: Sequence[str]) -> list[str]:
        if self._template is None:
            return list(texts)
        return self._lm.tokenizer.apply_chat_template(
            [[{"role": "user", "content": text}] for text in texts],
            tokenize=False,
            add_generation_prompt=True,
            chat_template=self._template,
            **self._arguments,
        )

    def _up_to_end_of_text(self, prompt: str) -> str:
        """Cuts from the end, so that a template may trim or escape the text."""
        if not (prompt.startswith(self.prefix) and prompt.endswith(self._suffix)):
            raise UserError(
                f"The chat template changes its own words for one text, giving {prompt[-200:]!r}. "
                "Reword that text, or run without applying the template."
            )
        return prompt.removesuffix(self._suffix)

    def _tokenize(self, prompts: list[str]) -> list[list[int]]:
        encoded = self._lm.tokenizer(
            prompts, add_special_tokens=False, return_attention_mask=False, verbose=False
        )
        return [self._opening + tokens for tokens in encoded["input_ids"]]

    def _opening_tokens(self) -> list[int]:
        """What the evaluation's tokenisation adds before a prompt. An EOS added after it is of no concern."""
        tokenizer = self._lm.tokenizer
        # As in lm-eval, a template that starts with BOS gets no second one.
        if has_bos_prefix(self.prefix, tokenizer.bos_token) or self._lm.add_bos_token is False:
            return []
        encoded = tokenizer("text", return_special_tokens_mask=True)
        return encoded["input_ids"][: encoded["special_tokens_mask"].index(0)]
