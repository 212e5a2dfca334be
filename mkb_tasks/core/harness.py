"""All that relies on lm-eval's private parts. Check this file, and only this one, for a new release of lm-eval.

Every program that imports lm-eval imports this too, so it stays light.
"""

import copy
import functools
import inspect
from pathlib import Path
from types import ModuleType
from typing import Any

from probes.errors import UserError

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the folder inside the package; a checkout has it beside the package.
TASK_FOLDER = _PACKAGE / "task_yaml" if (_PACKAGE / "task_yaml").is_dir() else _PACKAGE.parent / "task_yaml"


def register() -> None:
    """Needed only where the start-up hook has not run, as in a notebook that has just installed the package."""
    import lm_eval.models
    import lm_eval.tasks.manager

    add_model(lm_eval.models)
    add_tasks(lm_eval.tasks.manager)


def add_model(_models: ModuleType) -> None:
    """Call it after `lm_eval.models` is imported: lm-eval adds its own models only to an empty registry."""
    from lm_eval.api.registry import model_registry

    for name, target in {"mkb_hf": "hf.backend:MkbHF", "mkb_vllm": "vllm.backend:MkbVLLM"}.items():
        if name not in model_registry:
            model_registry.register(name, target=f"mkb_tasks.model.{target}")


def add_tasks(manager: ModuleType) -> None:
    """Put our folder on every TaskManager's `include_path`, before the user's own, which may override ours."""
    original = manager.TaskManager.__init__
    if hasattr(original, "includes_mkb"):
        return
    signature = inspect.signature(original)
    if "include_path" not in signature.parameters:
        raise TypeError("this lm-eval's TaskManager takes no include_path")

    @functools.wraps(original)
    def with_our_tasks(*args: Any, **kwargs: Any) -> None:
        call = signature.bind(*args, **kwargs)
        given = call.arguments.get("include_path") or []
        paths = list(given) if isinstance(given, list | tuple) else [given]
        call.arguments["include_path"] = list(dict.fromkeys([str(TASK_FOLDER), *map(str, paths)]))
        original(*call.args, **call.kwargs)

    with_our_tasks.includes_mkb = True  # type: ignore[attr-defined]
    manager.TaskManager.__init__ = with_our_tasks


def running_evaluation() -> tuple[Any, bool, dict[str, Any], dict[str, Any]]:
    """The model, `log_samples` and the tasks of the `evaluate` that is under way, and a dict that lives as long.

    lm-eval gives a task no handle on its model, so they are read from that call's frame.
    """
    frame = inspect.currentframe()
    while frame and (frame.f_globals.get("__name__"), frame.f_code.co_name) != (
        "lm_eval.evaluator",
        "evaluate",
    ):
        frame = frame.f_back
    try:
        found = frame.f_locals if frame else {}
        return (
            found["lm"],
            found["log_samples"],
            found["eval_tasks"],
            next(iter(found["eval_results_acc"].values())),
        )
    except (AttributeError, KeyError, StopIteration):
        raise UserError(
            "mkb tasks cannot find the model in lm-eval's `evaluate`, so they cannot record it or pin its decoding. "
            "Run them through lm_eval.evaluate, with the release that constraints.txt names, or use `mkb run`."
        ) from None


@functools.cache
def take_stderrs_from_tasks() -> None:
    """lm-eval has standard errors only for a mean of independent items. A task with `stderrs` gives its own."""
    from lm_eval import evaluator_utils

    original = evaluator_utils._compute_task_aggregations

    def aggregate(task: Any, *args: Any, **kwargs: Any) -> tuple[dict[str, Any], int]:
        figures, count = original(task, *args, **kwargs)
        return figures | getattr(task, "stderrs", {}), count

    evaluator_utils._compute_task_aggregations = aggregate


def set_config(task: Any, config: Any) -> None:
    task._config = config


def set_requests(task: Any, requests: list[Any]) -> None:
    task._instances = requests


def set_rank(lm: Any, rank: int, world_size: int) -> None:
    lm._rank, lm._world_size = rank, world_size


def set_model(lm: Any, model: Any, like: Any) -> None:
    """Give an HFLM its model without `__init__`, and the context length of `like`, which may be None."""
    lm._model, lm._max_length = model, getattr(like, "_max_length", None)


def encode_pair(lm: Any, context: str, continuation: str) -> tuple[list[int], list[int]]:
    return lm._encode_pair(context, continuation)


def generate_tokens(lm: Any, **arguments: Any) -> Any:
    return lm._model_generate(**arguments)


def is_api(lm: Any) -> bool:
    """Whether `model/api.py` can send this backend's requests."""
    senders = [cls.__name__ for cls in type(lm).__mro__ if "model_call" in vars(cls)]
    return senders[:1] in (["TemplateAPI"], ["LiteLLMChatCompletion"])


def api_payload(lm: Any, prompt: Any, generation: dict[str, Any] | None) -> dict[str, Any]:
    """What the backend would send for one prompt. Without `generation`, it asks for likelihoods."""
    options = {"generate": generation is not None, "gen_kwargs": copy.deepcopy(generation), "seed": lm._seed}
    return lm._create_payload(lm.create_message([prompt]), eos=lm.eos_string, **options)


def api_concurrency(lm: Any) -> int:
    return max(1, lm._concurrent * lm._batch_size)


def litellm_of(lm: Any) -> Any:
    return getattr(lm, "_litellm", None)


def split_arguments(text: str) -> list[str]:
    """At the commas outside brackets and quotes."""
    from lm_eval._cli.utils import split_top_level

    return split_top_level(text)


def vllm_engine_class(engine: Any) -> Any:
    """A context in which lm-eval's `VLLM` builds this in place of vLLM's `LLM`."""
    from unittest.mock import patch

    return patch("lm_eval.models.vllm_causallms.LLM", engine)
