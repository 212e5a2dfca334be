"""Score a model that is already loaded, and leave it as it was."""

import copy
import logging
import os
import shutil
import tempfile
import weakref
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from mkb_tasks.data.catalog import Names
from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import select_suites
from mkb_tasks.model.hf.backend import MkbHF
from mkb_tasks.model.hf.capture import evaluating
from mkb_tasks.model.loading import OUR_BACKEND, applies_template
from mkb_tasks.runs.load import Runs, load
from mkb_tasks.tasks.evaluation import build_tasks, evaluate_tasks


def evaluate(
    model: Any,
    tokenizer: Any,
    *,
    suite: Names = None,
    languages: Names = None,
    limit: int | None = None,
    out: str | os.PathLike[str] | None = None,
    step: int | None = None,
    chat_template: bool | None = None,
    **settings: Any,
) -> Runs:
    """Score a transformers or peft model as `mkb run --no-dump` would, on the device and in the dtype that it has.

    out: A folder for the report, the leaderboard and the gate. Without it nothing outlasts the returned runs.
    step: The training step, which is recorded as the model's revision.
    settings: As in `--metadata`, without `mkb_`: `judge`, `file`, `kind` and so on.
    """
    chosen = Settings.of(**settings)
    tasks = build_tasks(select_suites(suite, languages, limit, chosen), chosen)
    arguments = {} if step is None else {"revision": f"step{step}"}
    folder = Path(out).expanduser() if out else Path(tempfile.mkdtemp(prefix="mkb-"))
    folder.mkdir(parents=True, exist_ok=True)
    gpus = [model.device] if model.device.type == "cuda" else []
    with ExitStack() as cleanup, evaluating(model), torch.random.fork_rng(gpus):
        if not out:
            cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        # HFLM ties the weights again, gives the tokenizer a pad token, and warns of any loaded model.
        warnings = logging.getLogger("lm_eval.models.huggingface")
        with patch.object(model, "tie_weights"), patch.object(warnings, "disabled", True):
            lm = MkbHF(model, tokenizer=copy.deepcopy(tokenizer), **arguments)
        chat = applies_template(lm, model.name_or_path, chat_template)
        config = {"model": OUR_BACKEND, "model_args": arguments}
        written = evaluate_tasks(lm, tasks, folder, config=config, limit=limit, chat=chat)
        runs = load(written or folder, dumps=False)
        weakref.finalize(runs[0], cleanup.pop_all().close)  # Responses are read only when they are asked for.
    return runs
