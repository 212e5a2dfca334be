"""Audits: labels for a random sample of a run's responses, which remove the judge's bias from every figure.

This is prediction-powered inference (Angelopoulos et al. 2023): the judge's mean, plus its mean error on the sample.
A digest orders each task's responses, so a sample needs no seed, and a larger one holds every smaller one.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from mkb_tasks.core.outcomes import CONDITIONS, LETTERS, Condition, Outcome
from mkb_tasks.judges import final_answer
from mkb_tasks.judges.base import Case
from mkb_tasks.runs.results import TaskResult
from mkb_tasks.runs.run import Key, Run
from probes.errors import UserError
from probes.files import read_sealed, seal, write_atomically
from probes.identity import digest

FOLDER = "mkb_audit"
CORRECTED = "Those figures are corrected for the judge's bias, and their intervals include its error."
UNAUDITED = "Part of a gap between languages may be the judge's. To measure and remove it, use mkb audit."
_REMEDY = "Restore it, or delete it and give `mkb audit` the filled sheet again."


@dataclass
class Labels:
    """One task's. They are about its responses, so they outlast a new judge and a repeated run."""

    responses: str | None
    results: str
    """The name of a results file that is known to have those responses."""
    stances: dict[Condition, dict[str, Outcome]] = field(
        default_factory=lambda: {one: {} for one in CONDITIONS}
    )
    """[prompt][item id]"""


@dataclass(frozen=True, eq=False)
class Drawn:
    """A response in its place in the order of drawing."""

    key: str
    task: TaskResult
    labels: Labels
    prompt: Condition
    id: str
    case: Case
    judged: Outcome

    @property
    def label(self) -> Outcome | None:
        return self.labels.stances[self.prompt].get(self.id)


def strata(runs: Sequence[Run]) -> list[list[Drawn]]:
    """For each task, prompt and class of items: its responses in the order in which they are drawn."""
    found: dict[object, list[Drawn]] = {}
    for task in (task for run in runs for task in run.tasks.values() if task.record.style == "generate"):
        record, responses = task.record, task.responses_digest
        if record.outcomes is None or responses is None:
            raise UserError(f"{task.name} in {task.path} has no judged responses. Run it with --log_samples.")
        labels = _stored(task) or Labels(responses, task.path.name)
        judged = {
            c: dict(zip(record.outcomes.ids.tolist(), record.outcomes.stances(c), strict=True))
            for c in CONDITIONS
        }
        for id_, sample in task.samples().items():
            for prompt, text in zip(CONDITIONS, sample.responses, strict=True):
                answer = final_answer(
                    text, language=record.language, chat=bool(record.prompting.chat_template)
                )
                case = Case(record.language, record.kind, sample.item.text, answer)
                # The letter keeps a spreadsheet from reading the digest as a number.
                key = "r" + digest([record.fingerprint, responses, id_, prompt], digits=12)
                stratum = found.setdefault((id(task), prompt, sample.item.unknown), [])
                stratum.append(Drawn(key, task, labels, prompt, id_, case, judged[prompt][id_]))
    if not found:
        raise UserError("There are no responses to audit. Choice tasks have no judge.")
    return [sorted(stratum, key=lambda drawn: drawn.key) for stratum in found.values()]


def draw(ordered: Sequence[Sequence[Drawn]], size: int) -> list[Drawn]:
    """The strata take turns, so any first rows are a sample too. Within a turn, no order shows an item's class."""
    if size < len(ordered):
        raise UserError(
            f"The sample needs {len(ordered)} responses or more: one for each task, prompt and class."
        )
    turns = (sorted(filter(None, turn), key=lambda drawn: drawn.key[::-1]) for turn in zip_longest(*ordered))
    return [drawn for turn in turns for drawn in turn][:size]


def store_labels(labelled: Mapping[Drawn, Outcome]) -> None:
    for drawn, stance in labelled.items():
        drawn.labels.stances[drawn.prompt][drawn.id] = stance
    for drawn in {id(drawn.labels): drawn for drawn in labelled}.values():
        path = (
            drawn.task.path.with_name(FOLDER)
            / f"{drawn.task.record.fingerprint}.{drawn.labels.responses}.json"
        )
        write_atomically(path, seal(vars(drawn.labels)))


def with_audits(run: Run) -> Run:
    for key, task in run.tasks.items():
        outcomes = task.record.outcomes
        if outcomes is not None and outcomes.margins is None and (labels := _stored(task)):
            ids = outcomes.ids.tolist()
            letters = {
                c: np.array([LETTERS[labels.stances[c].get(i, "unscored")] for i in ids], "S1")
                for c in CONDITIONS
            }
            run.tasks[key] = task.with_outcomes(outcomes.audited(letters))
    return run


def without_audits(run: Run, keep: Collection[Key] = ()) -> Run:
    tasks = dict(run.tasks)
    for key, task in run.tasks.items():
        if task.record.outcomes and key not in keep:
            tasks[key] = task.with_outcomes(replace(task.record.outcomes, audit={}))
    return replace(run, tasks=tasks)


def _stored(task: TaskResult) -> Labels | None:
    found = list(map(_read, task.path.with_name(FOLDER).glob(f"{task.record.fingerprint}.*.json")))
    known = next((labels for labels in found if labels.results == task.path.name), None)
    responses = task.responses_digest if found and not known else None
    return known or next((labels for labels in found if labels.responses == responses), None)


def _read(path: Path) -> Labels:
    try:
        return TypeAdapter(Labels).validate_python(read_sealed(path, _REMEDY))
    except ValidationError as error:
        raise UserError(f"{path} is not an audit. {_REMEDY}") from error
