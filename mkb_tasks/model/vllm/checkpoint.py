"""Digests of a checkpoint's files. The weights in vLLM's workers will not do: they are fused, split and repacked."""

import hashlib
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
import xxhash
from safetensors.torch import load_file
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, AutoModelForCausalLM

from mkb_tasks.core.weights import signs_digest, weights_digest
from probes.identity import digest


def checkpoint_digests(
    files: Sequence[Path], config: Any, dtype: torch.dtype, *, changes: Sequence[str] = ()
) -> dict[str, str]:
    """`weights`, and also `signs` where they are those of `mkb_hf`. `changes` is what vLLM does to the weights."""
    plain = not changes and all(file.suffix == ".safetensors" for file in files)
    native = type(config).__module__.startswith("transformers.")  # The mapping goes by a class's name alone.
    if plain and native and type(config) in MODEL_FOR_CAUSAL_LM_MAPPING:
        with torch.device("meta"):
            model = AutoModelForCausalLM.from_config(deepcopy(config), dtype=dtype, trust_remote_code=False)
        # The files are mapped, not read into memory.
        tensors = {name: tensor for file in files for name, tensor in load_file(file).items()}
        weights = model.state_dict(keep_vars=True)
        stored: dict[torch.Tensor, torch.Tensor] = {}
        for name, weight in weights.items():
            tensor = tensors.get(name, tensors.get(name.removeprefix(f"{model.base_model_prefix}.")))
            if tensor is not None:  # Tied weights are one tensor, stored under either name.
                stored.setdefault(weight, tensor)
        if all(weight in stored and stored[weight].shape == weight.shape for weight in weights.values()):
            return {"weights": weights_digest(model, stored), "signs": signs_digest(model, stored)}
    return {"weights": digest([sorted(map(file_digest, files)), str(dtype), changes])}


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
