"""Load any lm-eval backend with defaults that suit the machine."""

import ast
import json
import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mkb_tasks.core.harness import register, split_arguments
from mkb_tasks.core.secrets import URL_SECRETS
from probes.errors import UserError
from probes.files import read_sealed, seal, write_atomically

OUR_BACKEND = "mkb_hf"
DUMPING_BACKENDS = (OUR_BACKEND, "mkb_vllm")
_WHERE = ("revision", "subfolder", "token", "cache_dir")


def own_backend(name: str) -> str:
    """`vllm` stands for `mkb_vllm`, which also dumps states and resumes."""
    if name != "vllm":
        return name
    register()
    from lm_eval.api.registry import model_registry

    return "mkb_vllm" if "mkb_vllm" in model_registry else name


def parse_arguments(text: str | None) -> dict[str, Any]:
    """`a=1,b=x,c={"d": false}` or one JSON object, as lm-eval reads them."""
    text = (text or "").strip()
    if text.startswith("{"):
        return dict(_value(text))
    entries = [entry.partition("=") for entry in split_arguments(text) if entry.strip()]
    if not all(sign for _, sign, _ in entries):
        raise UserError("Arguments are given as NAME=VALUE,NAME=VALUE, or as one JSON object.")
    return {name.strip(): _value(value) for name, _, value in entries}


def _value(text: str) -> Any:
    from lm_eval.utils import handle_arg_string

    if not re.match(r"""\s*(\{|\[\s*[]'"\d])""", text):  # [/THINK] is no list
        return handle_arg_string(text)
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError):
            return parse(text.strip())
    raise UserError("""A nested argument is not JSON. Quote it, as in 'name={"enable_thinking": false}'.""")


def load_backend(
    backend: str, model: str, arguments: Mapping[str, Any], *, cpu_float32: bool = False
) -> tuple[Any, dict[str, Any]]:
    """The backend, and all the arguments that it was given. `cpu_float32` overrules what the CPU is fast in."""
    register()
    from lm_eval.api.registry import get_model

    from mkb_tasks.model.families import replace_mistral_tokenizer

    try:
        implementation = get_model(backend)
    except (ImportError, KeyError, ValueError) as error:
        raise UserError(f"The backend {backend!r} is not available: {error}") from error
    classes = {cls.__name__ for cls in implementation.__mro__}
    defaults = {"model" if "TemplateAPI" in classes else "pretrained": model}
    if "HFLM" in classes:
        defaults |= _device_defaults(model, arguments, cpu_float32)
    elif "VLLM" in classes:
        defaults["batch_size"] = "auto"
    elif "TemplateAPI" in classes:
        if ignored := {"chat_template_args", "chat_template_kwargs", "enable_thinking"} & set(arguments):
            raise UserError(
                f"{backend} ignores {min(ignored)} among the model's arguments. A server takes "
                """--gen-kwargs 'chat_template_kwargs={"enable_thinking": false}'."""
            )
        warnings = logging.getLogger("lm_eval.models.api_models")
        warnings.addFilter(lambda line: "base_url=" not in str(line.msg))  # It quotes the password.
    arguments = defaults | dict(arguments)
    try:
        lm = implementation(**arguments)
        replace_mistral_tokenizer(lm, arguments)
        return lm, arguments
    except UserError:
        raise
    except (AssertionError, ImportError, OSError, TypeError, ValueError) as error:
        reason = URL_SECRETS.sub("", str(error).strip().partition("\n")[0])
        raise UserError(f"{model} could not be loaded by {backend}: {reason}") from error


def _device_defaults(model: str, arguments: Mapping[str, Any], cpu_float32: bool) -> dict[str, str]:
    """The checkpoint's own dtype where the hardware is fast in it, and otherwise float32."""
    import torch
    from transformers import PreTrainedConfig

    from mkb_tasks.core.kernels import has_native_bfloat16

    accelerator = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
    device = str(arguments.get("device") or (accelerator.type if accelerator else "cpu"))
    is_fast = device != "cpu"
    if not (is_fast or cpu_float32 or "dtype" in arguments) and has_native_bfloat16():
        where = {name: str(arguments[name]) for name in _WHERE if arguments.get(name)}
        with suppress(OSError, ValueError):  # Loading the model will name the cause.
            config = PreTrainedConfig.get_config_dict(model, **where)[0]
            is_fast = "bfloat16" in (config.get("dtype"), config.get("torch_dtype"))
    return {"device": device, "dtype": "auto" if is_fast else "float32"}


def load_for_folder(
    folder: Path, backend: str, model: str, arguments: Mapping[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """`load_backend`, in the dtype that the model's work in `folder` was begun in."""
    path = folder / "mkb_dtypes.json"
    is_begun = any(any(folder.glob(pattern)) for pattern in ("dump/*", "generations/*", "results_*"))
    dtypes = read_sealed(path, "Delete it, and resume with dtype=.") if is_begun and path.exists() else {}
    key = f"{backend} {model}"
    arguments = ({"dtype": dtypes[key]} if key in dtypes else {}) | dict(arguments)
    # Work without that file was begun by a release that ran every CPU in float32.
    lm, arguments = load_backend(backend, model, arguments, cpu_float32=is_begun and not dtypes)
    if key not in dtypes and "dtype" in arguments:
        write_atomically(path, seal(dtypes | {key: arguments["dtype"]}))
    return lm, arguments


def leave_process_group() -> None:
    """A process that exits while it is still in the group can abort the others."""
    import torch.distributed as distributed

    # A group of one is that of a vLLM engine in this process, which closes it itself.
    if distributed.is_available() and distributed.is_initialized() and distributed.get_world_size() > 1:
        distributed.barrier()
        distributed.destroy_process_group()


def applies_template(lm: Any, name: str, wanted: bool | None) -> bool:
    """By default it is applied where the model was trained on it."""
    from mkb_tasks.model.families import is_base_checkpoint

    served = "Chat" in type(lm).__name__
    tokenizer = getattr(lm, "tokenizer", None)
    generation = getattr(getattr(lm, "model", None), "generation_config", None)
    has_one = served or bool(getattr(tokenizer, "chat_template", None))
    if wanted and not has_one:
        raise UserError(f"{name} has no chat template.")
    if wanted is None and not served and is_base_checkpoint(name, tokenizer, generation):
        logging.getLogger(__name__).warning("%s is a base model, so its chat template is not applied.", name)
        return False
    return has_one if wanted is None else wanted
