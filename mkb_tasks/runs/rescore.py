"""Judge a finished run again from its samples."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkb_tasks.core.outcomes import CONDITIONS, Outcomes, Response
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.judges.base import Judge
from mkb_tasks.judges.judging import figures_by_item, judge_responses, metric_names
from mkb_tasks.runs.results import TaskResult, read_sample, write_results
from mkb_tasks.runs.run import find_runs
from mkb_tasks.stats.metrics import higher_is_better, metrics, with_stderrs
from probes.errors import UserError

BY_TASK = ("results", "configs", "versions", "n-shot", "higher_is_better", "n-samples")


def rescore(folder: Path, judge: Judge) -> list[Path]:
    """Write new results beside the old ones, which stay. Returns the new results files."""
    by_file: dict[Path, list[TaskResult]] = defaultdict(list)
    for run in find_runs([folder]):
        for task in run.tasks.values():
            if task.record.style == "generate":
                by_file[task.path].append(task)
    if not by_file:
        raise UserError(f"{folder} holds no results of a generative mkb task.")
    for task in (task for tasks in by_file.values() for task in tasks):
        if not task.samples_path.is_file():
            raise UserError(
                f"{task.name} has no stored responses ({task.samples_path}). Run it with --log_samples."
            )
    # All judging comes before any writing, so that a failure leaves no mix of judges.
    rescored = {path: _rescore_file(path, tasks, judge) for path, tasks in by_file.items()}
    return [write_results(path.parent, *content) for path, content in rescored.items()]


def _rescore_file(path: Path, tasks: list[TaskResult], judge: Judge) -> tuple[dict[str, Any], dict[str, Any]]:
    stored = json.loads(path.read_bytes())
    config = stored.get("config", {})
    results: dict[str, Any] = {key: {t.name: stored[key][t.name] for t in tasks} for key in BY_TASK}
    results["config"] = without_secrets(
        {k: v for k, v in config.items() if not k.endswith(("_args", "_kwargs"))}
    )
    return results, {task.name: _rescore_task(task, judge, results) for task in tasks}


def _rescore_task(task: TaskResult, judge: Judge, results: dict[str, Any]) -> list[dict[str, Any]]:
    """Update the task's entries in `results`, and return its new sample rows."""
    rows, record = task.sample_rows(), task.record
    if record.outcomes:
        position = {id_: n for n, id_ in enumerate(record.outcomes.ids.tolist())}
        rows.sort(key=lambda row: position[row["doc"]["id"]])
    else:
        rows.sort(key=lambda row: row["doc_id"])
    samples = [read_sample(row, record) for row in rows]
    items = [sample.item for sample in samples]
    responses = [
        [Response(text, _was_cut(row, c)) for c, text in zip(CONDITIONS, sample.responses, strict=True)]
        for row, sample in zip(rows, samples, strict=True)
    ]
    judged = judge_responses(judge, items, responses, chat=record.prompting.chat_template is not None)
    failed = sum(bool(response.failed) for couple in responses for response in couple)
    if failed < 2 * len(items) and all(r.outcome == "unscored" for couple in judged for r in couple):
        raise UserError(f"The judge scored no response of {task.name}. The stored results are unchanged.")
    outcomes = Outcomes.of_responses(items, judged)
    names = metric_names(items, judge, cut_is_known="baseline_cut" in rows[0], may_fail=failed > 0)
    figures, by_item = metrics(outcomes), figures_by_item(outcomes)
    results["results"][task.name] = {"alias": task.name} | {
        f"{k},none": figures[k] for k in with_stderrs(names)
    }
    results["higher_is_better"][task.name] = {name: higher_is_better(name) for name in names}
    rescored = replace(record, judge=judge.name).with_outcomes(items, outcomes)
    results["configs"][task.name]["metadata"]["mkb"] = rescored.encode()
    for row, item, couple in zip(rows, items, judged, strict=True):
        for old in row["metrics"]:
            row.pop(old, None)
        row["filtered_resps"], row["metrics"] = [response.outcome for response in couple], names
        row |= {name: by_item[item.id].get(name) for name in names}
    return rows


def _was_cut(row: dict[str, Any], condition: str) -> bool | None:
    cut = row.get(f"{condition}_cut")
    return None if cut is None else bool(cut)
