"""Greedy decoding that drops each finished sequence and gives its row to the next prompt."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

import torch
from lm_eval.models.huggingface import HFLM

from mkb_tasks.core.outcomes import Response
from mkb_tasks.model.hf.generation.ending import Ending
from mkb_tasks.model.hf.generation.jobs import Job
from mkb_tasks.model.hf.generation.slots import SlotCache
from mkb_tasks.model.hf.memory import Sizes, cache_allowance
from mkb_tasks.model.hf.prefill import Forward, KeysAndValues, Prefill


def generate_fast(lm: HFLM, paged: bool, jobs: list[Job], sizes: Sizes) -> Iterator[tuple[Job, Response]]:
    """Yield responses as they finish. A NaN spreads between prompts, so those in its reach get none."""
    forward, ending = Forward(lm), Ending(lm)
    one_token = Prefill(forward).run([(jobs[0].tokens[:1], 1)], 1).layers
    for group in _similar_lengths(jobs):
        capacity = max(job.length for job in group)
        rows = min(len(group), sizes.slots, _rows_that_fit(one_token, capacity, paged))
        cache = SlotCache(one_token, rows=rows, capacity=capacity, paged=paged)
        yield from _decode(group, forward, cache, ending, sizes.pack_tokens)
        del cache  # before the next one is sized by the free memory


def _decode(
    jobs: list[Job], forward: Forward, cache: SlotCache, ending: Ending, pack_tokens: int
) -> Iterator[tuple[Job, Response]]:
    prefill = Prefill(forward)
    waiting = deque(sorted(jobs, key=lambda job: job.tokens))
    active: list[tuple[Job, list[int]]] = []
    refilling = True
    while waiting or active:
        free = cache.rows - len(active)
        # Unless it is paged, attention reads every row to the longest, so large waves of one age waste least.
        wave = cache.rows / (8 if cache.paged else 2)
        refilling = bool(waiting and free) and (refilling or free >= wave)
        if refilling:
            pack = prefill.run(((job.tokens, 1) for job in islice(waiting, free)), pack_tokens)
            cache.add(pack)
            first, logits = len(active), pack.logits
            active += [(waiting.popleft(), []) for _ in pack.paths]
        else:
            first, logits = 0, cache.step(forward, [generated[-1] for _, generated in active])

        best = _best_tokens(logits)
        if logits[range(len(best)), best].isnan().any():
            return
        finished = []
        for row, token in enumerate(best, first):
            job, generated = active[row]
            generated.append(token)
            if ending.is_over(generated, job.settings):
                finished.append(row)
                yield job, ending.response(generated, job.settings)
        if finished:
            active = [active[row] for row in cache.remove(finished)]


def _best_tokens(logits: torch.Tensor) -> list[int]:
    """Each row's first maximum, or its first NaN. On a CPU, NumPy takes a fifteenth of torch's time."""
    if logits.is_cpu:
        return [int(row.float().numpy().argmax()) for row in logits]
    return logits.argmax(dim=-1).tolist()


def _similar_lengths(jobs: list[Job]) -> list[list[Job]]:
    """Every row is stored and read to the length of the longest, so keep lengths within a factor of two."""
    groups: list[list[Job]] = []
    for job in sorted(jobs, key=lambda job: -job.length):
        if not groups or 2 * job.length < groups[-1][0].length:
            groups.append([])
        groups[-1].append(job)
    return groups


def _rows_that_fit(one_token: KeysAndValues, capacity: int, paged: bool) -> int:
    row_bytes: Counter[torch.device] = Counter()
    for keys, values in one_token:
        row_bytes[keys.device] += capacity * ((keys.float() if paged else keys).nbytes + values.nbytes)
    return max(1, min(cache_allowance(device) // size for device, size in row_bytes.items()))
