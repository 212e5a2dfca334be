"""Matrix products by oneDNN, through torch's private operators. On AMD processors they beat its default, MKL."""

import torch
from torch import Tensor

IS_X86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
AVAILABLE = IS_X86 and torch.backends.mkldnn.is_available()


def pack(weight: Tensor, rows: int) -> Tensor:
    """A copy that is laid out for many calls of `linear` with about so many rows."""
    return torch.ops.mkldnn._reorder_linear_weight(weight, rows)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`inputs @ weight.T + bias`, with a plain or a packed weight."""
    return torch.ops.mkldnn._linear_pointwise.default(inputs, weight, bias, "none", [], "")
