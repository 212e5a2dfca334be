"""Pairs as tokens, with the loss on the translation only, in the order that training reads them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice

import torch
from babel import Locale
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedTokenizerBase

from mkb_tasks.sft.pairs import Pairs
from probes.errors import UserError

NO_LOSS = -100
PROMPT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Example:
    tokens: list[int]
    prompt_length: int


def make_examples(pairs: Pairs, tokenizer: PreTrainedTokenizerBase) -> list[Example]:
    """The translation and the token that ends the turn come after `prompt_length`."""
    before, between, after = _frame(pairs, tokenizer)
    control = {token.content for token in tokenizer.added_tokens_decoder.values() if token.special}
    control_ids = set(tokenizer.convert_tokens_to_ids(list(control))) - {tokenizer.unk_token_id}
    examples = []
    for source, target in pairs.texts:
        if control_ids.intersection(tokenizer(f"{source}\n{target}", add_special_tokens=False).input_ids):
            raise UserError(
                f"The pair for {source[:60]!r} holds one of the model's control tokens. Remove it."
            )
        prompt = before + source + between
        # Tokenised whole, as the model will meet it. A chat template brings its own opening token.
        encoded = tokenizer(
            prompt + target + after,
            add_special_tokens=not tokenizer.chat_template,
            return_offsets_mapping=True,
        )
        start = next(n for n, (_, end) in enumerate(encoded.offset_mapping) if end > len(prompt))
        examples.append(Example(encoded.input_ids, start))
    return examples


def training_order(examples: Sequence[Example], *, steps: int, batch_size: int, seed: int) -> list[Example]:
    """Shuffled epochs end to end, so that every step has a full batch.

    Sorting within a step leaves its gradient as it is, and saves padding.
    """
    rng = random.Random(seed)
    stream = (example for _ in count() for example in rng.sample(examples, len(examples)))
    batches = (list(islice(stream, batch_size)) for _ in range(steps))
    return [example for batch in batches for example in sorted(batch, key=lambda one: -len(one.tokens))]


def collate(examples: Sequence[Example]) -> dict[str, torch.Tensor]:
    """Padded on the right, where any token will do: it is masked and has no loss."""
    rows = [torch.tensor(example.tokens) for example in examples]
    labels = pad_sequence(rows, batch_first=True, padding_value=NO_LOSS)
    attention_mask = (labels != NO_LOSS).long()
    for row, example in zip(labels, examples, strict=True):
        row[: example.prompt_length] = NO_LOSS
    return {
        "input_ids": pad_sequence(rows, batch_first=True),
        "attention_mask": attention_mask,
        "labels": labels,
    }


def _frame(pairs: Pairs, tokenizer: PreTrainedTokenizerBase) -> tuple[str, str, str]:
    """The text before the source, between it and the translation, and after that."""
    source, target = (Locale("en").languages.get(code, code) for code in (pairs.source, pairs.target))
    request = f"Translate from {source} into {target}.\n\n"
    if not tokenizer.chat_template:
        return f"{request}{source}: ", f"\n{target}: ", tokenizer.eos_token or "\n"
    slot = "\ue000"
    turns = [{"role": "user", "content": request + slot}, {"role": "assistant", "content": slot}]
    parts = tokenizer.apply_chat_template(turns, tokenize=False).split(slot)
    if len(parts) != 3:
        raise UserError(
            "The model's chat template does not show each turn exactly once, so it cannot be tuned."
        )
    return parts[0], parts[1], parts[2].rstrip() or tokenizer.eos_token
