"""Which models may have their prompts packed into one row or padded, and up to what length."""

import inspect
import math
from typing import Any

import torch

# In these families tokens meet only in attention, which obeys a 4D mask, and positions come only from
# `position_ids`. That rules out recurrent layers and ALiBi. The tests compare every entry with lm-eval.
PACKABLE_TYPES = frozenset(
    {
        *("apertus", "cohere", "cohere2", "exaone4", "gemma", "gemma2", "gemma3", "gemma3_text", "glm4"),
        *("gpt2", "gpt_neox", "gpt_oss", "granite", "llama", "ministral", "mistral", "mixtral"),
        *("olmo", "olmo2", "olmo3", "olmoe", "phi", "phi3", "qwen2", "qwen2_moe", "qwen3", "qwen3_moe"),
        *("smollm3", "stablelm", "starcoder2"),
    }
)
# The mask grows with the square of a prompt's length, and a plain forward pass needs none.
LONGEST_PACKED_PROMPT = 8192
_STATIC_ROPE = frozenset({"default", "linear", "llama3", "yarn"})
_PER_TOKEN_ADAPTERS = frozenset({"LORA", "IA3"})


def packing_limit(model: Any) -> float:
    """The longest prompt to pack; 0 when there is none."""
    return min(own_mask_limit(model), LONGEST_PACKED_PROMPT)


def own_mask_limit(model: Any) -> float:
    """The longest sequence for which our masks and positions give a plain forward pass's result."""
    config = model.config.get_text_config()
    if (
        model.config.model_type not in PACKABLE_TYPES
        or not type(base_model(model)).__module__.startswith("transformers.models.")
        or config._attn_implementation not in ("sdpa", "eager")
        or getattr(config, "use_bidirectional_attention", False)
        or not getattr(config, "is_causal", True)
        or not _adapters_act_per_token(model)
        or is_sharded(model)
    ):
        return 0
    return min(config.max_position_embeddings, _window(config), _static_rope_limit(config))


def left_padding_limit(model: Any) -> float:
    """The longest sequence that padding on its left does not change; 0 when there is none."""
    # A model that takes no positions may be recurrent and read its padding.
    takes_positions = "position_ids" in inspect.signature(base_model(model).forward).parameters
    if model.config.is_encoder_decoder or not takes_positions or not _adapters_act_per_token(model):
        return 0
    return _static_rope_limit(model.config.get_text_config())


def base_model(model: Any) -> Any:
    """The transformers model inside a peft wrapper."""
    return model.get_base_model() if hasattr(model, "get_base_model") else model


def is_sharded(model: Any) -> bool:
    """Whether ranks hold parts of the weights, so that all must make the same calls in step."""
    return bool(getattr(model, "tp_size", None)) or any(
        # DTensor (tensor parallelism, FSDP 2), FSDP 1 and DeepSpeed ZeRO-3 each mark their parameters.
        hasattr(weight, "device_mesh") or hasattr(weight, "_fsdp_flattened") or hasattr(weight, "ds_id")
        for weight in torch.nn.Module.parameters(model)
    )


def _static_rope_limit(config: Any) -> float:
    """Past this length the rotary frequencies depend on the longest sequence in the batch."""
    parameters = getattr(config, "rope_parameters", None) or {}
    per_layer_type = [value for value in parameters.values() if isinstance(value, dict)] or [parameters]
    limits = [math.inf]
    for rope in per_layer_type:
        kind = rope.get("rope_type", "default")
        if kind == "longrope":
            limits.append(rope.get("original_max_position_embeddings", 0))
        elif kind == "dynamic":
            limits.append(config.max_position_embeddings - 1)
        elif kind not in _STATIC_ROPE:
            limits.append(0)
    return min(limits)


def _window(config: Any) -> float:
    if set(getattr(config, "layer_types", None) or ()) - {"full_attention", "sliding_attention"}:
        return 0
    return getattr(config, "sliding_window", None) or math.inf


def _adapters_act_per_token(model: Any) -> bool:
    return all(
        # An activated LoRA searches the row for its invocation tokens.
        adapter.peft_type in _PER_TOKEN_ADAPTERS and not getattr(adapter, "alora_invocation_tokens", None)
        for adapter in getattr(model, "peft_config", {}).values()
    )
