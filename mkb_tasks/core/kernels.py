"""Which of torch's kernels suit the hardware."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def has_native_bfloat16() -> bool:
    """Other processors emulate it, many times slower than float32."""
    return bool(torch.cpu._is_avx512_bf16_supported())


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """It plans afresh for each shape, and nearly every pass of ours has a new one. vLLM turns it off too."""
    enabled = torch.backends.cuda.cudnn_sdp_enabled()
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(enabled)
