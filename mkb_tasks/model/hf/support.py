"""What a model's class and configuration say of packing its prompts into one row, and of padding them."""

import inspect
import math
from typing import Any

import torch

_STATIC_ROPE = frozenset({"default", "linear", "llama3", "yarn", "proportional"})
_PER_TOKEN_ADAPTERS = frozenset({"LORA", "IA3"})
# With these a family chooses among the keys by its own rules, which a short trial does not reach.
_OTHER_WINDOWS = ("attention_chunk_size", "index_topk", "keep_window_size", "window_size")


def obstacle(model: Any) -> str:
    """Why tokens may not meet only in attention that obeys our mask and positions. Empty if nothing says so."""
    config, inner = model.config.get_text_config(), base_model(model)
    layers = set(getattr(config, "layer_types", None) or ()) - {"full_attention", "sliding_attention"}
    is_causal = getattr(config, "is_causal", True) and not model.config.is_encoder_decoder
    obstacles = {
        "the model has its own code": not type(inner).__module__.startswith("transformers.models."),
        "the model is not a causal decoder": not is_causal
        or getattr(config, "use_bidirectional_attention", None) in (True, "all"),
        f"the model has layers of the kind {min(layers, default='')}": layers,
        "its attention has its own windows": any(getattr(config, name, None) for name in _OTHER_WINDOWS),
        "the model takes no token positions": not _takes_positions(model) or getattr(config, "alibi", False),
        f"{config._attn_implementation} takes no mask": config._attn_implementation not in ("sdpa", "eager"),
        "an adapter reads whole prompts": not _adapters_act_per_token(model),
        "the weights are sharded over processes": is_sharded(model),
        "the rotary frequencies may depend on the batch": not _static_rope_limit(config),
    }
    return next((reason for reason, holds in obstacles.items() if holds), "")


def own_mask_limit(model: Any) -> float:
    """The length up to which a short trial speaks for longer sequences."""
    config = model.config.get_text_config()
    names = ["max_position_embeddings"]
    # Only then are the windows in `windows` known to be the ones that the model applies.
    if not hasattr(inspect.getmodule(base_model(model).get_decoder()), "create_sliding_window_causal_mask"):
        names.append("sliding_window")
    return min(_static_rope_limit(config), *(getattr(config, name, None) or math.inf for name in names))


def windows(config: Any) -> dict[str, float]:
    """How many tokens each kind of layer sees."""
    window = getattr(config, "sliding_window", None) or math.inf
    kinds = getattr(config, "layer_types", None) or ["sliding_attention"]
    return {kind: window if kind == "sliding_attention" else math.inf for kind in kinds}


def left_padding_limit(model: Any) -> float:
    """The longest sequence that padding on its left does not change; 0 when there is none."""
    # A model that takes no positions may be recurrent and read its padding.
    if model.config.is_encoder_decoder or not _takes_positions(model) or not _adapters_act_per_token(model):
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
        if kind == "longrope" or rope.get("llama_4_scaling_beta"):
            limits.append(rope.get("original_max_position_embeddings", 0))
        elif kind == "dynamic":
            limits.append(config.max_position_embeddings - 1)
        elif kind not in _STATIC_ROPE:
            limits.append(0)
    return min(limits)


def _takes_positions(model: Any) -> bool:
    return "position_ids" in inspect.signature(base_model(model).forward).parameters


def _adapters_act_per_token(model: Any) -> bool:
    return all(
        # An activated LoRA searches the row for its invocation tokens.
        adapter.peft_type in _PER_TOKEN_ADAPTERS and not getattr(adapter, "alora_invocation_tokens", None)
        for adapter in getattr(model, "peft_config", {}).values()
    )
