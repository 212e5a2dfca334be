"""Evaluate a loaded model on our tasks alone, without lm-eval's slow index of its own."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import lm_eval
import torch

from mkb_tasks.core.items import Suite
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.data.catalog import task_name
from mkb_tasks.data.settings import Settings
from mkb_tasks.languages.prompts_file import Wording
from mkb_tasks.runs.results import write_results
from mkb_tasks.tasks.backend import Backend
from mkb_tasks.tasks.base import ItemTask
from mkb_tasks.tasks.choice import ChoiceTask
from mkb_tasks.tasks.generative import GenerativeTask

SEED = 1234
"""lm-eval's own default."""


def build_tasks(
    suites: Mapping[str, Suite],
    settings: Settings,
    generation: Mapping[str, Any] = {},
    *,
    choice: bool = False,
) -> list[ItemTask]:
    """For what `select_suites` gave."""
    tasks: list[ItemTask] = []
    askable = Wording(settings.get("prompts")).askable(
        sorted({c for one in suites.values() for c in one.items})
    )
    for name, suite in suites.items():
        by_likelihood = choice or name.startswith("choice_")
        for code in filter(askable.__contains__, suite.items):
            config: dict[str, Any] = {
                "task": task_name(suite.name, code, choice=by_likelihood),
                "language": code,
            }
            config |= {"suite": suite.name, "metadata": settings.metadata, "generation_kwargs": generation}
            tasks.append(ChoiceTask(config) if by_likelihood else GenerativeTask(config))
    return tasks


def evaluate_tasks(
    lm: Any,
    tasks: Sequence[ItemTask],
    folder: Path,
    *,
    config: Mapping[str, Any],
    limit: int | None,
    chat: bool,
    system_instruction: str | None = None,
) -> Path | None:
    """Returns the results file that it wrote in `folder`, or None on all ranks but the first."""
    started = time.time()
    backend = Backend(lm, {"journal": folder / "generations", **config["model_args"]})
    for task in tasks:
        task.given_backend = backend
    if any(task.overrides for task in tasks):  # which may turn sampling on
        torch.manual_seed(SEED)
    results = lm_eval.evaluate(
        lm=lm,
        task_dict={"tasks": {task.task_name: task for task in tasks}, "groups": {}},
        limit=limit,
        bootstrap_iters=0,
        apply_chat_template=chat,
        system_instruction=system_instruction,
    )
    if results is None:
        return None
    samples = {task: map(_as_lm_eval_stores, rows) for task, rows in results.pop("samples").items()}
    results |= {"config": without_secrets({**config, "limit": limit}), "date": started}
    return write_results(folder, results | {"lm_eval_version": lm_eval.__version__}, samples)


def _as_lm_eval_stores(row: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {
        f"gen_args_{n}": {"arg_0": prompt, "arg_1": rest if isinstance(rest, str) else without_secrets(rest)}
        for n, (prompt, rest) in enumerate(row["arguments"])
    }
    return {**row, "arguments": arguments}
