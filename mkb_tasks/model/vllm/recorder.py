"""Pools each request's hidden states from a vLLM model, whose forward pass holds many requests' tokens in one row."""

import inspect
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch

# By the text model's `model_type`. tests_vllm compares every entry with transformers.
# Most of vLLM's blocks return two parts, which the next block adds. In these, the first is the whole state.
WHOLE_STATE_TYPES = frozenset({"cohere", "cohere2", "exaone4", "granitemoehybrid"})
READABLE_TYPES = WHOLE_STATE_TYPES | {
    *("gemma", "gemma2", "gemma3_text", "gemma4_text", "glm4", "glm4_moe", "gpt2", "gpt_oss", "granite"),
    *("llama", "ministral", "ministral3", "mistral", "mixtral", "olmo2", "olmo3", "olmoe", "phi3", "smollm3"),
    *("qwen2", "qwen2_moe", "qwen3", "qwen3_moe", "qwen3_5_text", "qwen3_5_moe_text", "qwen3_next"),
}


def request_name(number: int, first: int, end: int) -> str:
    """Tells the worker to pool the positions `first` to `end`. vLLM appends a suffix of its own."""
    return f"{number}:{first}:{end}:"


class Recorder:
    def __init__(self, model: torch.nn.Module, config: Any, layers: Sequence[int], *, mean: bool) -> None:
        self._layers, self._mean, self._count = list(layers), mean, config.num_hidden_layers
        self._adds_residual = config.model_type not in WHOLE_STATE_TYPES
        self._blocks, self._norm = _blocks_and_norm(model, self._count)
        self._next: dict[str, int] = {}
        self._totals: dict[str, torch.Tensor] = {}
        self._parts: list[tuple[str, int]] = []
        self.finished: dict[str, torch.Tensor] = {}
        """[pooling, layer, width] under each request's name. One that was not seen whole and right stays out."""

    def hook(self, hooks: ExitStack) -> None:
        """Layer n is the input of block n, and the last is the output of the final norm."""
        for layer in set(self._layers) - {self._count}:
            enter = partial(self._enter_block, layer)
            hooks.enter_context(self._blocks[layer].register_forward_pre_hook(enter, with_kwargs=True))
        hooks.enter_context(self._blocks[-1].register_forward_hook(self._leave_blocks))
        hooks.enter_context(self._norm.register_forward_hook(self._finish))

    def begin(self, batch: Sequence[tuple[str, int]], positions: torch.Tensor) -> None:
        """Before each pass. `batch` has each request's id and number of tokens, in the order of the rows."""
        places = torch.atleast_2d(positions)[0].tolist()
        self._parts, self._length, row = [], len(places), 0
        self._pooled: list[torch.Tensor] = []
        rows: list[int] = []
        for request, count in batch:
            number, first, end = map(int, request.split(":")[:3])
            name = request_name(number, first, end)
            # A cached prefix starts a request late, a long one comes in chunks, and a preempted one starts again.
            start, stop = self._next.get(name, first), min(end, places[row] + count)
            if places[row] <= start < stop:
                rows += range(row + start - places[row], row + stop - places[row])
                self._parts.append((name, stop - start))
            row += count
        self._rows = torch.tensor(rows, dtype=torch.long, device=positions.device)
        self._counts = torch.tensor([count for _, count in self._parts], device=positions.device)

    def _enter_block(self, layer: int, block: torch.nn.Module, args: tuple, kwargs: dict[str, Any]) -> None:
        if self._parts:
            given = inspect.signature(block.forward).bind(*args, **kwargs).arguments
            self._pool(self._state(given["hidden_states"], given.get("residual")))

    def _leave_blocks(self, _block: torch.nn.Module, _args: tuple, output: Any) -> None:
        if self._parts:
            self._before_norm = self._state(*_parts_of(output)[:2])

    def _finish(self, norm: torch.nn.Module, _args: tuple, output: Any) -> None:
        if not self._parts:
            return
        state = self._state(_parts_of(output)[0])
        # If blocks are read right, the norm of the last one's state is the model's own output.
        errors = (_parts_of(norm.forward(self._before_norm))[0] - state).float().norm(dim=-1)
        if (errors > state.float().norm(dim=-1) * max(1e-4, 4 * torch.finfo(state.dtype).eps)).any():
            return
        if self._count in self._layers:
            self._pool(state)
        for (name, count), pooled in zip(self._parts, torch.stack(self._pooled, dim=2), strict=True):
            first, end = map(int, name.split(":")[1:3])
            self._next[name] = self._next.get(name, first) + count
            pooled[1:] += self._totals.pop(name, 0)
            if self._next[name] < end:
                self._totals[name] = pooled[1:]
            else:
                pooled[1:] /= end - first
                self.finished[name] = pooled.to(state.dtype, copy=True)

    def _state(self, hidden: torch.Tensor, residual: torch.Tensor | None = None) -> torch.Tensor:
        """A copy of the wanted rows, as vLLM goes on to change its tensors in place."""
        state = hidden.view(self._length, hidden.shape[-1])[self._rows]
        return state + residual[self._rows] if self._adds_residual and residual is not None else state

    def _pool(self, state: torch.Tensor) -> None:
        """Keeps [request, pooling, width] on the CPU, as vLLM leaves little of a GPU's memory free."""
        pooled = [state[self._counts.cumsum(0) - 1].float()]
        if self._mean:
            pooled.append(torch.segment_reduce(state.float(), "sum", lengths=self._counts))
        self._pooled.append(torch.stack(pooled, dim=1).cpu())


def _parts_of(output: Any) -> tuple[torch.Tensor, ...]:
    return output if isinstance(output, tuple) else (output,)


def _blocks_and_norm(model: torch.nn.Module, count: int) -> tuple[Any, torch.nn.Module]:
    for module in model.modules():
        children = dict(module.named_children())
        blocks, norm = children.get("layers", children.get("h")), children.get("norm", children.get("ln_f"))
        if isinstance(blocks, torch.nn.ModuleList) and len(blocks) == count and norm is not None:
            return blocks, norm
    raise LookupError(f"{type(model).__name__} has no {count} blocks before a final norm")
