"""The one check of whether a model may take the fast path, for dumping, scoring and generation alike."""

import logging
from dataclasses import dataclass
from functools import cache

import torch
from lm_eval.models.huggingface import HFLM

from mkb_tasks.model.hf.capture import Capture
from mkb_tasks.model.hf.cpu import is_on_x86
from mkb_tasks.model.hf.generation.slots import SlotCache
from mkb_tasks.model.hf.prefill import Forward, Prefill, plain_forward
from mkb_tasks.model.hf.support import obstacle, own_mask_limit

# They branch, so that packing them needs both the mask and the positions.
_PROMPTS = [(*range(40, 46), *range(start, start + 10)) for start in (50, 65, 80)]
# The mask grows with the square of a prompt's length, and a plain forward pass needs none.
_LONGEST_PACKED_PROMPT = 8192


@dataclass(frozen=True)
class FastPath:
    limit: float = 0
    """The longest sequence that it takes."""
    paged: bool = False

    def takes(self, prompt_tokens: int, response_tokens: int = 0) -> bool:
        longest = min(self.limit - response_tokens, _LONGEST_PACKED_PROMPT)
        if self.limit and prompt_tokens > longest:
            say_slow(
                "a prompt is too long to pack, or reaches a length at which the model's attention changes"
            )
        return prompt_tokens <= longest


def fast_path(lm: HFLM) -> FastPath:
    reason = obstacle(lm.model)
    if not reason:
        may_page = is_on_x86(lm.model) and lm.model.config.get_text_config()._attn_implementation == "sdpa"
        for paged in (True, False) if may_page else (False,):
            if not (reason := _failure(lm, paged)):
                return FastPath(own_mask_limit(lm.model), paged)
    say_slow(reason)
    return FastPath()


@cache  # so that it is said once
def say_slow(reason: str) -> None:
    logging.getLogger(__name__).warning("Taking the slow path, with the same results, as %s.", reason)


def _failure(lm: HFLM, paged: bool) -> str:
    """Packs all but the prompts' last tokens, decodes those, and compares both with a plain forward pass."""
    try:
        plain = plain_forward(lm, _PROMPTS)
        capture = Capture(lm, range(len(plain.hidden_states)))
        pack = Prefill(capture).run([(prompt[:-1], 1) for prompt in _PROMPTS], 64)
        slots = SlotCache(pack.layers, rows=len(_PROMPTS), capacity=len(_PROMPTS[0]), paged=paged)
        slots.add(pack)
        found = [*capture.states, slots.step(Forward(lm), [prompt[-1] for prompt in _PROMPTS])]
        expected = [*(states[:, -2] for states in plain.hidden_states), plain.logits[:, -1]]
        errors = [_errors(*pair) for pair in zip(found, expected, strict=True)]
    except Exception as error:  # A model may be built in any way.
        return f"the model cannot run packed prompts ({type(error).__name__})"
    if lm.model.dtype.itemsize >= 4 and lm.mixed_precision_dtype is None:
        passed = all(some.max() < 1e-4 for some in errors)
    else:  # Rounding may send one prompt's token to another expert, while a fault spoils two prompts.
        passed = all(some.median() < 0.06 for some in errors)
    return "" if passed else "packed prompts do not match a plain forward pass of this model"


@torch.no_grad()
def _errors(found: torch.Tensor, expected: torch.Tensor) -> torch.Tensor:
    """[prompt], relative."""
    expected = expected.float()
    return (found.to(expected.device) - expected).norm(dim=-1) / expected.norm(dim=-1).clamp_min(1e-12)
