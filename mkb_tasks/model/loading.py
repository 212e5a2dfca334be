"""Load any lm-eval backend with defaults that suit the machine."""

from collections.abc import Mapping
from typing import Any

from mkb_tasks.core.harness import register
from probes.errors import UserError

OUR_BACKEND = "mkb_hf"
DUMPING_BACKENDS = (OUR_BACKEND, "mkb_vllm")


def own_backend(name: str) -> str:
    """`vllm` stands for `mkb_vllm`, which also dumps states and resumes."""
    if name != "vllm":
        return name
    register()
    from lm_eval.api.registry import model_registry

    return "mkb_vllm" if "mkb_vllm" in model_registry else name


def parse_arguments(text: str | None) -> dict[str, Any]:
    """`a=1,b=x`, as lm-eval reads it."""
    from lm_eval.utils import simple_parse_args_string

    if any("=" not in entry for entry in (text or "").split(",") if entry.strip()):
        raise UserError("Arguments are given as NAME=VALUE,NAME=VALUE.")
    return dict(simple_parse_args_string(text))


def load_backend(backend: str, model: str, arguments: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The backend, and all the arguments that it was given."""
    register()
    from lm_eval.api.registry import get_model

    try:
        implementation = get_model(backend)
    except (ImportError, KeyError, ValueError) as error:
        raise UserError(f"The backend {backend!r} is not available: {error}") from error
    classes = {cls.__name__ for cls in implementation.__mro__}
    defaults = {"model" if "TemplateAPI" in classes else "pretrained": model}
    if "HFLM" in classes:
        defaults |= _device_defaults(arguments)
    elif "VLLM" in classes:
        defaults["batch_size"] = "auto"
    arguments = defaults | dict(arguments)
    try:
        return implementation(**arguments), arguments
    except UserError:
        raise
    except (AssertionError, ImportError, OSError, TypeError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise UserError(f"{model} could not be loaded by {backend}: {reason}") from error


def _device_defaults(arguments: Mapping[str, Any]) -> dict[str, str]:
    import torch

    accelerator = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    device = str(arguments.get("device") or (accelerator.type if accelerator else "cpu"))
    # Most processors only emulate half precision, many times slower.
    return {"device": device, "dtype": "float32" if device == "cpu" else "auto"}


def leave_process_group() -> None:
    """A process that exits while it is still in the group can abort the others."""
    import torch.distributed as distributed

    if distributed.is_available() and distributed.is_initialized():
        distributed.barrier()
        distributed.destroy_process_group()


def has_chat_template(lm: Any) -> bool:
    return "Chat" in type(lm).__name__ or bool(getattr(getattr(lm, "tokenizer", None), "chat_template", None))
