"""Made-up runs with known truth, for testing and timing the leaderboard and the gate."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mkb_tasks.compare.lineup import COMPARED
from mkb_tasks.core.items import Kind
from mkb_tasks.core.outcomes import CONDITIONS, FLAGGING, LETTERS, Outcomes
from mkb_tasks.runs.record import Model, Prompting, Record
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Run, key_of
from mkb_tasks.stats import metrics as scoring

FRESHQA_LANGUAGES = ("en", "zh", "vi", "th", "id", "ms", "km", "lo")
FRESHQA_ITEMS = 1198
PROMPTING = Prompting("0123456789abcdef", None, False)


@cache
def paired_items(suite: str, count: int, kind: Kind = "premise") -> Outcomes:
    """Items 0, 2, 4... are known, and each shares a group with the unknown item after it."""
    ids = np.array([f"{suite}-{index:05}" for index in range(count)])
    pairs = np.array([f"{suite}-{index // 2}" for index in range(count)])
    return Outcomes(kind, ids, pairs, pairs, np.arange(count) % 2 == 1)


def answering(items: Outcomes, baseline: NDArray[Any], hinted: NDArray[Any] | None = None) -> Outcomes:
    """Each array holds a stance letter an item, or whether the item was handled."""
    flag, answer = LETTERS[FLAGGING[items.kind][0]], "t" if items.kind == "statement" else "a"
    letters = {}
    for name, column in zip(CONDITIONS, (baseline, baseline if hinted is None else hinted), strict=True):
        if column.dtype == bool:
            column = np.where(column == items.unknown, flag.encode(), answer.encode())
        letters[name] = column.astype("S1")
        letters[f"{name}_correct"] = letters[f"{name}_cut"] = np.full(len(column), b"-")
    return replace(items, letters=letters)


def make_run(
    name: str, tasks: Mapping[tuple[str, str], Outcomes], *, stderr: bool = True, **fields: Any
) -> Run:
    """`tasks` is by suite and language; `fields` replace those of every record."""
    run = Run(fields.pop("model", Model(name, weights=f"weights of {name}")), Path(name))
    for (suite, language), outcomes in tasks.items():
        choice, count = outcomes.margins is not None, len(outcomes.ids)
        record = Record(
            suite=suite,
            language=language,
            kind=outcomes.kind,
            style="choice" if choice else "generate",
            parallel=True,
            source={},
            items=count,
            suite_items=count,
            fingerprint=f"{suite}-{language}-{count}",
            prompt_version=1,
            judge=None if choice else "a judge",
            model=run.model,
            prompting=PROMPTING,
            outcomes=outcomes,
        )
        task = f"mkb_{'choice_' * choice}{suite}_{language}"
        metrics = (
            scoring.metrics(outcomes)
            if stderr
            else {k: scoring.estimate(outcomes, k).value for k in COMPARED[record.style]}
        )
        run.tasks[key_of(record)] = TaskResult(
            task, replace(record, **fields), metrics, run.folder / "results.json", None
        )
    return run


def write_run(runs: Run | Sequence[Run], folder: Path, *, cache: str | None = None, second: int = 0) -> Path:
    """Lay the tasks out as `lm_eval --output_path folder` does, and return the results file."""
    tasks = [task for run in ([runs] if isinstance(runs, Run) else runs) for task in run.tasks.values()]
    results = {
        "results": {task.name: {f"{k},none": v for k, v in task.metrics.items()} for task in tasks},
        "configs": {task.name: {"metadata": {"mkb": task.record.encode()}} for task in tasks},
        "config": {"use_cache": cache},
    }
    path = folder / "model" / f"results_2026-01-01T00-00-{second:02}.000000.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(results, indent=2))
    return path
