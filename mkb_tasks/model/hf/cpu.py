"""Matrix products and decoding attention for x86 processors, where torch's defaults are several times slower."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag
from transformers import AttentionInterface, AttentionMaskInterface

from mkb_tasks.core.kernels import has_native_bfloat16
from mkb_tasks.model.hf.memory import cache_allowance
from probes import onednn

PAGE = 32
"""The tokens in one page of cached keys and values."""
_PAGED = "mkb_paged"


def is_on_x86(model: Any) -> bool:
    return onednn.IS_X86 and all(weight.is_cpu for weight in model.parameters())


@contextmanager
def prepacked(model: Any) -> Iterator[None]:
    """Linear layers use a copy of their weights in oneDNN's layout, if there is room for one."""
    dtypes = [torch.float32, torch.bfloat16] if has_native_bfloat16() else [torch.float32]
    layers = [
        layer
        for layer in model.modules()
        # Quantised, sharded and dispatched layers have their own class, weight or `forward`.
        if type(layer) is torch.nn.Linear and type(layer.weight) is torch.nn.Parameter
        if layer.weight.dtype in dtypes and "forward" not in vars(layer)
    ]
    fits = sum(layer.weight.nbytes for layer in layers) < cache_allowance(torch.device("cpu"))
    layers = layers if fits and is_on_x86(model) and onednn.AVAILABLE else []
    try:
        for layer in layers:
            vars(layer)["forward"] = _prepacked_forward(layer)
        yield
    finally:
        for layer in layers:
            vars(layer).pop("forward", None)


def _prepacked_forward(layer: torch.nn.Linear) -> Callable[[Tensor], Tensor]:
    plain, bias, packed = layer.forward, layer.bias, None

    def forward(inputs: Tensor) -> Tensor:
        nonlocal packed
        if torch.is_grad_enabled() or torch.is_autocast_enabled("cpu") or not inputs.numel():
            return plain(inputs)
        if packed is None:  # Only now, as a dump runs no LM head.
            packed = onednn.pack(layer.weight, 128)
        return onednn.linear(inputs, packed, bias)

    return forward


@contextmanager
def paged_attention(model: Any) -> Iterator[None]:
    """For a model that uses `sdpa`. Its other callers still get that."""
    config = model.config.get_text_config()
    config._attn_implementation = _PAGED
    try:
        yield
    finally:
        config._attn_implementation = "sdpa"


def _attend(
    module: Any, query: Tensor, keys: Tensor, values: Tensor, attention_mask: Tensor, **options: Any
) -> tuple[Tensor, None]:
    """One query a row, over keys [page, row, head, width, token] and values [page, row, head, token, width].

    Both products are weighted sums of a table's rows, which `embedding_bag` computes at the speed of memory.
    """
    if keys.ndim != 5:
        return AttentionInterface()["sdpa"](module, query, keys, values, attention_mask, **options)
    rows, heads, _, width = query.shape
    queries, seen, key_rows, key_starts, value_rows, value_starts = _bags(attention_mask, heads, keys.shape)
    scaled = query.reshape(-1, width).float() * (options.get("scaling") or width**-0.5)
    weights = scaled.index_select(0, queries).view(-1)
    scores = embedding_bag(key_rows, keys.view(-1, PAGE), key_starts, mode="sum", per_sample_weights=weights)
    shares = scores.view(rows, heads, -1).add_(attention_mask[:, 0]).softmax(dim=-1)
    weights = shares.view(-1, PAGE).index_select(0, seen).view(-1).to(values.dtype)
    mixed = embedding_bag(
        value_rows, values.flatten(0, 3), value_starts, mode="sum", per_sample_weights=weights
    )
    return mixed.view(rows, 1, heads, -1), None


@lru_cache(maxsize=4)  # A step's layers share their masks.
def _bags(mask: Tensor, heads: int, shape: torch.Size) -> tuple[Tensor, ...]:
    """What each head reads of the tables: only the pages in which its row sees a token."""
    _, all_rows, key_heads, width, _ = shape
    is_seen = (mask == 0).view(len(mask), 1, -1, PAGE).any(dim=-1).expand(-1, heads, -1)
    row, head, page = is_seen.nonzero().T
    block = ((page * all_rows + row) * key_heads + head // (heads // key_heads)).int()[:, None]
    before = (is_seen.flatten().cumsum(0) - is_seen.flatten().int()).int()
    queries, pages = row * heads + head, is_seen.shape[-1]
    key_rows, value_rows = ((block * n + torch.arange(n, dtype=torch.int32)).view(-1) for n in (width, PAGE))
    return queries, queries * pages + page, key_rows, before * width, value_rows, before[::pages] * PAGE


AttentionInterface.register(_PAGED, _attend)
AttentionMaskInterface.register(_PAGED, AttentionMaskInterface()["sdpa"])
