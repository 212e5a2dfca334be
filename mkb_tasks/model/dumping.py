"""Dump suites from any backend's loaded model, in one process or in several."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any, Protocol, TypeVar

import torch
from accelerate.utils import gather_object

from mkb_tasks.core.items import Item, Suite
from mkb_tasks.core.progress import Progress
from mkb_tasks.core.weights import template_digest
from mkb_tasks.model.prompt import TOKEN_RULE, CanonicalPrompt, Prompt
from mkb_tasks.model.tuned_items import text_digest, tuned_texts
from probes.dump.manifest import Layout, Row, SuiteRows
from probes.dump.shard_writer import ShardWriter
from probes.dump.writer import DumpPlan, DumpWriter, Pending
from probes.errors import UserError

Result = TypeVar("Result")
Batch = list[tuple[Row, Prompt]]

BATCH_ITEMS = 256
PART_SECONDS = 25.0
# Parameters times tokens in one batch: some seconds of work, which is what a kill can lose of it.
_BATCH_WORK = {"cpu": 5e11, "accelerator": 5e14}


class Reader(Protocol):
    layers: list[int]
    poolings: list[str]
    width: int

    def stream(self, prompts: Sequence[Prompt]) -> Iterator[tuple[Prompt, torch.Tensor]]:
        """Each prompt with its states, as [pooling, layer, width] on the CPU, in any order."""


@dataclass(frozen=True)
class Source:
    """What a dump needs of a backend."""

    reader: Reader
    canonical: CanonicalPrompt
    model: dict[str, Any]
    """From `model_record`."""
    dtype: torch.dtype
    parameters: int
    on_cpu: bool
    folders: Sequence[str | None]
    """The model's and its adapter's, which may say what they were tuned on."""
    rank: int = 0
    world_size: int = 1


def dump_suites(source: Source, folder: Path, suites: Sequence[Suite]) -> None:
    """Store the states that `folder` lacks. Every process of a run calls this with the same suites."""
    reader, leader = source.reader, source.rank == 0
    layout = Layout(source.model, reader.layers, reader.poolings, reader.width, dtype_name(source.dtype))
    with closing(DumpWriter(folder, layout, _selections(source, suites))) as writer:
        plan = _together(source, lambda: writer.plan() if leader else None)
        assert plan is not None
        batches = [_batches(source, plan, part) for part in plan.pending]
        _together(source, lambda: writer.begin(plan) if leader else None)
        _together(source, lambda: _write_share(source, folder, plan, batches))
        _together(source, lambda: writer.finish() if leader else None)


def model_record(
    tokenizer: Any, canonical: CanonicalPrompt, *, chat: bool, **checkpoint: Any
) -> dict[str, Any]:
    """The manifest's `model`. Pick `checkpoint`'s values by name, as a model's arguments may hold a token."""
    return {
        "format": 2,
        **checkpoint,
        "tokenizer": canonical.tokenizer_digest,
        "template": template_digest(tokenizer) if chat else None,
        "prompt": canonical.prefix,
        "token_rule": TOKEN_RULE,
    }


def _selections(source: Source, suites: Sequence[Suite]) -> list[SuiteRows]:
    """One for each name. A run has a task for each language, and may ask the same items in two ways."""
    tuned = frozenset().union(*map(tuned_texts, filter(None, source.folders)))
    rows: dict[str, dict[str, list[Row]]] = {suite.name: {} for suite in suites}
    for suite in suites:
        for language, items in suite.items.items():
            if not items:
                raise UserError(f"No {language} items of {suite.name} were chosen. Raise the limit.")
            some = rows[suite.name].setdefault(language, [])
            earlier = {(row.id, row.text) for row in some}
            some += [_row(item, tuned) for item in items if (item.id, item.text) not in earlier]
    return [
        SuiteRows(name, suite.kind, suite.parallel, suite.source, rows[name])
        for name, suite in {suite.name: suite for suite in suites}.items()
    ]


def _row(item: Item, tuned: frozenset[str]) -> Row:
    is_tuned = bool(tuned) and text_digest(item.text) in tuned
    return Row(item.id, item.group, item.text, item.unknown, item.pair, dict(item.facets), is_tuned)


def _batches(source: Source, plan: DumpPlan, part: Pending) -> list[Batch]:
    """The same batches whether or not a run was interrupted, so that rounding is the same too."""
    prompts = source.canonical.encode([row.text for row in part.rows])
    for row, prompt in zip(part.rows, prompts, strict=True):
        source.canonical.check(prompt, f"The {part.language} item {row.id!r} of {part.suite}")
    max_tokens = _BATCH_WORK["cpu" if source.on_cpu else "accelerator"] / source.parameters
    # Even a small run has work for every process.
    max_items = min(BATCH_ITEMS, -(-sum(len(other.rows) for other in plan.pending) // source.world_size))
    # Neighbours in the order of their tokens share the longest prefixes.
    ordered = sorted(zip(part.rows, prompts, strict=True), key=lambda pair: array("i", pair[1].tokens))
    batches = (
        [pair for pair in batch if pair[0].id in part.missing]
        for batch in _split(ordered, max_items, max_tokens)
    )
    return [batch for batch in batches if batch]


def _split(ordered: Batch, max_items: int, max_tokens: float) -> Iterator[Batch]:
    start = tokens = 0
    for end, (_, prompt) in enumerate(ordered):
        if end > start and (end - start == max_items or tokens + prompt.text_tokens > max_tokens):
            yield ordered[start:end]
            start, tokens = end, 0
        tokens += prompt.text_tokens
    yield ordered[start:]


def _write_share(source: Source, folder: Path, plan: DumpPlan, batches: list[list[Batch]]) -> None:
    turns = count()
    mine = [[batch for batch in some if next(turns) % source.world_size == source.rank] for some in batches]
    total = sum(len(batch) for some in mine for batch in some)
    with Progress(total=total, desc="Dumping states", disable=source.rank != 0 or not total) as progress:
        for part, some in zip(plan.pending, mine, strict=True):
            shards = ShardWriter(
                folder, plan.layout, suite=part.suite, language=part.language, rank=source.rank
            )
            for batch in some:
                for rows, states in _in_parts(source.reader, batch, progress):
                    shards.add(rows, states)
            shards.flush()


def _in_parts(reader: Reader, batch: Batch, progress: Progress) -> Iterator[tuple[list[Row], torch.Tensor]]:
    """A batch comes in one part, unless the device is so slow that a kill would lose too much of it."""
    row_of = {prompt: row for row, prompt in batch}
    rows, states, started = [], [], monotonic()
    for prompt, state in reader.stream(list(row_of)):
        rows.append(row_of.pop(prompt))
        states.append(state)
        progress.update()
        if not row_of or monotonic() - started > PART_SECONDS:
            yield rows, torch.stack(states)
            rows, states, started = [], [], monotonic()


def _together(source: Source, step: Callable[[], Result]) -> Result:
    """Every process gets the first one's result of `step`, or any one's refusal, so none is left waiting."""
    if source.world_size == 1:
        return step()
    try:
        outcome: Result | UserError = step()
    except UserError as refusal:
        outcome = refusal
    outcomes = gather_object([outcome])
    for outcome in outcomes:
        if isinstance(outcome, UserError):
            raise outcome
    return outcomes[0]


def dtype_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")
