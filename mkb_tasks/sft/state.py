"""One process's part of the trained weights and optimiser state, on one device, DDP, FSDP2 or DeepSpeed."""

import json
import os
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch.distributed.tensor import DTensor
from transformers import Trainer

from probes.errors import UserError
from probes.files import check_format
from probes.tensor_tree import flatten, unflatten

FORMAT = 2
# Master weights and Adam's moments under ZeRO 1 and 2, then ZeRO 3. The rest is rebuilt from the configuration.
ZERO_STATE = (
    *("single_partition_of_fp32_groups", "base_optimizer_state"),
    *("fp32_flat_groups", "optimizer_state_dict"),
)


def sharding(trainer: Trainer) -> str | None:
    """How the state is split, in words, or None when every process holds all of it."""
    processes, state = trainer.args.world_size, trainer.accelerator.state
    if trainer.is_deepspeed_enabled:
        plugin = state.deepspeed_plugin
        if plugin.zero_stage not in (1, 2, 3) or {"scheduler", "optimizer"} & set(plugin.deepspeed_config):
            raise UserError(
                "mkb sft needs DeepSpeed ZeRO stage 1, 2 or 3, and sets the optimiser and scheduler itself. "
                "Remove those two sections from the DeepSpeed configuration."
            )
        return f"DeepSpeed ZeRO-{plugin.zero_stage} on {processes} processes"
    if trainer.is_fsdp_enabled:
        if state.fsdp_plugin.fsdp_version != 2:
            raise UserError("mkb sft needs FSDP version 2. Pass --fsdp_version 2 to accelerate launch.")
        return f"FSDP on {processes} processes"
    return None


def capture_state(trainer: Trainer) -> dict[str, Any]:
    if trainer.is_deepspeed_enabled:
        state = trainer.deepspeed.optimizer.state_dict()
        return {key: state[key] for key in ZERO_STATE if key in state}
    scaler = trainer.accelerator.scaler
    return {
        "weights": _trained_parameters(trainer),
        "optimizer": trainer.optimizer.state_dict(),
        "scaler": scaler.state_dict() if scaler else None,
    }


def restore_state(trainer: Trainer, state: dict[str, Any]) -> None:
    if trainer.is_deepspeed_enabled:
        zero = trainer.deepspeed.optimizer
        # It takes every rank's state, and reads only its own.
        zero.load_state_dict(
            [zero.state_dict() | state] * trainer.args.world_size, load_from_fp32_weights=True
        )
        if trainer.deepspeed.zero_optimization_stage() < 3:
            zero.update_lp_params()
        return
    parameters = _trained_parameters(trainer)
    with torch.no_grad():
        for parameter, saved in zip(parameters, state["weights"], strict=True):
            local_part(parameter).copy_(saved)
    for position, moments in state["optimizer"]["state"].items():
        moments.update(
            {key: _shard_like(parameters[position], moments[key]) for key in moments.keys() - {"step"}}
        )
    trainer.optimizer.load_state_dict(state["optimizer"])
    if trainer.accelerator.scaler and state["scaler"]:
        trainer.accelerator.scaler.load_state_dict(state["scaler"])


def gather_weights(trainer: Trainer) -> dict[str, torch.Tensor]:
    """Every trained weight, whole and unrounded, on the first process. All processes must call it."""
    weights = {}
    for name, parameter in trainer.accelerator.unwrap_model(
        trainer.model, keep_torch_compile=False
    ).named_parameters():
        if not parameter.requires_grad:
            continue
        if trainer.is_deepspeed_enabled:
            from deepspeed.utils import safe_get_full_fp32_param

            whole = safe_get_full_fp32_param(parameter)
        else:
            whole = parameter.full_tensor() if isinstance(parameter, DTensor) else parameter
        if trainer.is_world_process_zero():
            weights[name.replace("._checkpoint_wrapped_module", "")] = whole.detach().cpu()
    return weights


def _trained_parameters(trainer: Trainer) -> list[torch.Tensor]:
    return [parameter for group in trainer.optimizer.param_groups for parameter in group["params"]]


def _shard_like(parameter: torch.Tensor, local: torch.Tensor) -> torch.Tensor:
    if not isinstance(parameter, DTensor):
        return local
    whole = torch.zeros_like(parameter)
    local_part(whole).copy_(local)
    return whole


def save_state(path: Path, trainer: Trainer) -> None:
    tree, tensors = flatten(capture_state(trainer))
    shards = {name: local_part(t.detach()).to("cpu", copy=True).contiguous() for name, t in tensors.items()}
    save_file(shards, path, metadata={"mkb": json.dumps({"format": FORMAT, "tree": tree})})
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def read_state(path: Path) -> dict[str, Any]:
    with safe_open(path, framework="pt") as file:
        header = json.loads(file.metadata()["mkb"])
        check_format(header["format"], FORMAT, path)
        return unflatten(header["tree"], lambda name: file.get_tensor(name).clone())


def local_part(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.to_local() if isinstance(tensor, DTensor) else tensor
