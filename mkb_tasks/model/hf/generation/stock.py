"""transformers' own `generate`, in batches that give each request the answer it would get alone."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.harness import generate_tokens
from mkb_tasks.core.outcomes import Response
from mkb_tasks.model.hf.generation.ending import Ending
from mkb_tasks.model.hf.generation.jobs import Decoding, Job
from mkb_tasks.model.hf.memory import Sizes, cache_allowance
from mkb_tasks.model.hf.support import left_padding_limit

Stock = Callable[[list[Instance]], list[str]]

# Logits processors that treat each row by itself. Some read its padding as if it were the prompt.
_PER_ROW = frozenset(
    {
        *("repetition_penalty", "no_repeat_ngram_size", "bad_words_ids", "sequence_bias", "suppress_tokens"),
        *("begin_suppress_tokens", "min_length", "min_new_tokens", "renormalize_logits"),
        *("forced_bos_token_id", "forced_eos_token_id", "remove_invalid_values"),
    }
)


def generate_stock(lm: HFLM, stock: Stock, jobs: list[Job], sizes: Sizes) -> Iterator[tuple[Job, Response]]:
    ending = Ending(lm)
    for batch in _batches(lm, jobs, sizes):
        settings = batch[0].settings
        with _own_random_stream(lm.device, batch):
            if lm.backend == "causal" and settings.special <= _PER_ROW:
                responses = _generate_and_trim(lm, batch, ending)
            else:
                responses = _call_whole(lm, stock, batch)
        yield from zip(batch, responses, strict=True)


def _batches(lm: HFLM, jobs: list[Job], sizes: Sizes) -> Iterator[list[Job]]:
    limit = left_padding_limit(lm.model)
    groups: dict[tuple[Decoding, int], list[Job]] = defaultdict(list)
    for job in sorted(jobs, key=lambda job: -job.length):
        may_pad = not job.settings.special and job.length <= limit
        groups[job.settings, 0 if may_pad else job.length].append(job)

    for (settings, _), group in groups.items():
        start = 0
        while start < len(group):
            rows = _batch_rows(lm, settings, group[start].length, sizes)
            yield group[start : start + rows]
            start += rows


def _batch_rows(lm: HFLM, settings: Decoding, length: int, sizes: Sizes) -> int:
    most = Sizes.for_device(lm.device).padded_rows
    if lm.batch_size not in (1, "auto"):  # 1 is lm-eval's default, so it does not show a choice.
        rows = lm.batch_size
    elif settings.special <= _PER_ROW:
        fitting = cache_allowance(lm.device) // (length * _token_bytes(lm))
        # A power of two seldom changes with the free memory, and a sample depends on its batch.
        rows = min(most, 2 ** fitting.bit_length() // 2)
    else:
        rows = 1  # With beams, for one, lm-eval's stop strings tie the rows of a batch together.
    return max(1, rows * sizes.padded_rows // most)


def _token_bytes(lm: HFLM) -> int:
    """About what a token's keys and values take, and a layer's activations while its prompt is read."""
    config = lm.model.config.get_text_config()
    layers, width = getattr(config, "num_hidden_layers", 32), getattr(config, "hidden_size", 4096)
    heads = getattr(config, "num_attention_heads", 1)
    keys = (getattr(config, "num_key_value_heads", None) or heads) * (
        getattr(config, "head_dim", None) or width // heads
    )
    return (2 * layers * keys + 16 * width) * lm.model.dtype.itemsize


def _generate_and_trim(lm: HFLM, batch: list[Job], ending: Ending) -> list[Response]:
    """lm-eval runs every row until the whole batch has stopped, so cut each where it would stop alone."""
    settings = batch[0].settings
    width = max(len(job.tokens) for job in batch)
    prompts = torch.tensor(
        [(lm.tokenizer.pad_token_id,) * (width - len(job.tokens)) + job.tokens for job in batch]
    )
    mask = torch.arange(width) >= torch.tensor([[width - len(job.tokens)] for job in batch])
    rows = generate_tokens(
        lm,
        context=prompts.to(lm.device),
        attention_mask=mask.long().to(lm.device),
        stop=settings.until,
        max_length=width + settings.budget,
        **settings.arguments,
    )
    responses = []
    for row in rows[:, width:].tolist():
        end = next((end for end in range(1, len(row)) if ending.is_over(row[:end], settings)), len(row))
        responses.append(ending.response(row[:end], settings))
    return responses


def _call_whole(lm: HFLM, stock: Stock, batch: list[Job]) -> list[Response]:
    chosen, lm.batch_size_per_gpu = lm.batch_size_per_gpu, len(batch)
    try:
        return [Response(text) for text in stock([job.request for job in batch])]
    finally:
        lm.batch_size_per_gpu = chosen


@contextmanager
def _own_random_stream(device: torch.device, batch: list[Job]) -> Iterator[None]:
    """A resumed run starts from the same seed, and must not draw again the samples that it has kept."""
    identity = repr([torch.initial_seed(), [(job.tokens, job.draw) for job in batch]])
    with torch.random.fork_rng([] if device.type == "cpu" else [device], device_type=device.type):
        torch.manual_seed(zlib.crc32(identity.encode()))
        yield
