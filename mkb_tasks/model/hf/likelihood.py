"""Answer `loglikelihood` requests with every shared prefix computed once."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.harness import encode_pair
from mkb_tasks.core.progress import Progress
from mkb_tasks.model.hf.generation.jobs import check_fits
from mkb_tasks.model.hf.memory import Sizes, with_oom_retries
from mkb_tasks.model.hf.prefill import Forward, Prefill, Tokens
from mkb_tasks.model.hf.trial import FastPath, fast_path

Score = tuple[float, bool]
"""A continuation's log-probability, and whether greedy search would produce it."""
Scored = tuple[Tokens, int]
"""The tokens of a context and its continuation, and how many belong to the continuation."""


def loglikelihood(
    lm: HFLM, requests: list[Instance], *, stock: Callable[[list[Instance]], list[Score]]
) -> list[Score]:
    """What `stock`, HFLM's own `loglikelihood`, returns. It gets the requests that cannot be packed."""
    # HFLM refuses to score with thinking enabled, and says why.
    fast = FastPath() if lm.enable_thinking else fast_path(lm)
    context_size = lm.max_length
    places: dict[Scored, list[int]] = {}
    for place, request in enumerate(requests):
        if request.args[0].strip():
            context, continuation = encode_pair(lm, *request.args)
            # The last token is predicted and never read.
            check_fits(request, len(context), len(continuation) - 1, context_size)
            if continuation and fast.takes(len(context) + len(continuation)):
                places.setdefault(((*context, *continuation), len(continuation)), []).append(place)

    scores: dict[int, Score] = {}
    finished = with_oom_retries(partial(_score, lm), sorted(places), Sizes.for_device(lm.device))
    for scored, score in Progress(
        finished, total=len(places), desc="Scoring", disable=lm.rank != 0 or not places
    ):
        for place in places[scored]:
            scores[place] = score
            lm.cache_hook.add_partial("loglikelihood", requests[place].args, score)
    if left := [place for place in range(len(requests)) if place not in scores]:
        scores.update(zip(left, stock([requests[place] for place in left]), strict=True))
    return [scores[place] for place in range(len(requests))]


def _score(lm: HFLM, sequences: list[Scored], sizes: Sizes) -> Iterator[tuple[Scored, Score]]:
    """Stops at a NaN, which may have come from a neighbouring prompt."""
    prefill, start = Prefill(Forward(lm)), 0
    while start < len(sequences):
        candidates = sequences[start : start + sizes.pack_tokens]
        pack = prefill.run(((tokens[:-1], count) for tokens, count in candidates), sizes.pack_tokens)
        packed = candidates[: len(pack.paths)]
        counts = [count for _, count in packed]
        targets = torch.tensor([token for tokens, count in packed for token in tokens[-count:]])
        log_probabilities = pack.logits.log_softmax(dim=-1, dtype=lm.softmax_dtype or torch.float32)
        chosen = log_probabilities[torch.arange(len(targets)), targets].cpu()
        greedy = log_probabilities.argmax(dim=-1).cpu() == targets
        if chosen.isnan().any():
            return
        for scored, terms, matches in zip(packed, chosen.split(counts), greedy.split(counts), strict=True):
            yield scored, (float(terms.sum()), bool(matches.all()))
        start += len(packed)
