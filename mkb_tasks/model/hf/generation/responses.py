"""Answer `generate_until` requests from the journal, the fast path or the stock path."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
import torch.distributed as distributed
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.outcomes import Response
from mkb_tasks.core.weights import weights_digest
from mkb_tasks.model.families import special_markers
from mkb_tasks.model.hf.generation.fast import generate_fast
from mkb_tasks.model.hf.generation.jobs import Job, make_jobs
from mkb_tasks.model.hf.generation.stock import Stock, generate_stock
from mkb_tasks.model.hf.memory import Sizes, with_oom_retries
from mkb_tasks.model.hf.support import is_sharded
from mkb_tasks.model.hf.trial import FastPath, fast_path, say_slow
from mkb_tasks.model.journal import in_order, read_journal, resume
from probes.identity import digest


def generate(lm: HFLM, requests: list[Instance], *, stock: Stock, journal: Path | None = None) -> list[str]:
    """What `stock`, HFLM's own `generate_until`, returns at batch size 1, each as a `Response`.

    Finished responses are kept in the folder `journal`, and are served from it on later runs.
    """
    jobs = make_jobs(lm, requests)
    finished = _compute(lm, stock, jobs) if journal is None else _resume(lm, stock, jobs, journal)
    return in_order(lm, requests, ((place, response) for job, response in finished for place in job.places))


def _resume(lm: HFLM, stock: Stock, jobs: list[Job], journal: Path) -> Iterator[tuple[Job, Response]]:
    keys = journal_keys(lm, jobs)
    found = [read_journal(journal, set(keys.values()))]
    if distributed.is_initialized() and is_sharded(lm.model):
        # These ranks compute every request together, so they must agree on which are left.
        distributed.broadcast_object_list(found, src=0)
    rank = distributed.get_rank() if distributed.is_initialized() else 0
    return resume(journal, keys, partial(_compute, lm, stock), rank=rank, kept=found[0])


def _compute(lm: HFLM, stock: Stock, jobs: list[Job]) -> Iterator[tuple[Job, Response]]:
    sizes, left = Sizes.for_device(lm.device), dict.fromkeys(jobs)
    greedy = [job for job in jobs if not (job.settings.sampled or job.settings.special)]
    for settings in {job.settings for job in jobs if job.settings.sampled or job.settings.special}:
        say_slow(f"{min(settings.special, default='do_sample')} is set")
    path = fast_path(lm) if greedy else FastPath()
    fast = [job for job in greedy if path.takes(len(job.tokens), job.settings.budget)]
    for job, response in with_oom_retries(partial(generate_fast, lm, path.paged), fast, sizes):
        del left[job]
        yield job, response
    yield from with_oom_retries(partial(generate_stock, lm, stock), list(left), sizes)


def journal_keys(lm: HFLM, jobs: list[Job]) -> dict[Job, str]:
    model = _model_digest(lm)
    return {
        job: _digest(
            model,
            job.tokens,
            job.settings.until,
            job.settings.budget,
            repr(sorted(job.settings.arguments.items())),
            [torch.initial_seed(), job.draw] if job.settings.sampled else None,
        )
        for job in jobs
    }


def _model_digest(lm: HFLM) -> str:
    model, tokenizer = lm.model, lm.tokenizer
    configs = [model.config, model.generation_config, *getattr(model, "peft_config", {}).values()]
    incidental = {"_name_or_path", "base_model_name_or_path", "transformers_version", "peft_version"}
    return _digest(
        weights_digest(model),
        [model.dtype, lm.mixed_precision_dtype, lm.think_end_token],
        [{name: value for name, value in c.to_dict().items() if name not in incidental} for c in configs],
        # A prompt's tokens stand for the tokenizer's encoding, and these for its decoding.
        tokenizer.get_vocab(),
        sorted(tokenizer.all_special_ids),
        tokenizer.clean_up_tokenization_spaces,
        tokenizer.backend_tokenizer.decoder if tokenizer.is_fast else type(tokenizer),
        *special_markers(tokenizer),
    )


def _digest(*parts: object) -> str:
    return digest(parts, digits=32)
