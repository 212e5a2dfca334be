"""JSON Lines files of responses to judge, and how often a judge matches their labels."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkb_tasks.core.items import Kind
from mkb_tasks.core.outcomes import FLAGGING, STANCES, Outcome
from mkb_tasks.judges import final_answer
from mkb_tasks.judges.base import Case
from mkb_tasks.languages import find_code
from probes.errors import UserError
from probes.files import write_atomically


@dataclass(frozen=True)
class ResponseRow:
    fields: Mapping[str, Any]
    """The row as it was read."""
    case: Case
    label: Outcome | None
    """Its `stance`, where it has one."""


def read_responses(path: Path, *, kind: Kind = "premise") -> list[ResponseRow]:
    """Rows with `language`, `question` and `response`. A row's own `kind` overrides the argument."""
    rows = []
    for number, line in enumerate(path.read_bytes().split(b"\n"), start=1):
        if not line.strip():
            continue
        try:
            rows.append(_parse_row(json.loads(line.decode("utf-8-sig")), kind))
        except UserError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise UserError(f"{path}, line {number}: expected one JSON object in UTF-8 ({error}).") from None
    if not rows:
        raise UserError(f"{path} is empty. Each line needs `language`, `question` and `response`.")
    return rows


def write_judged(path: Path, rows: Sequence[ResponseRow], outcomes: Sequence[Outcome]) -> None:
    lines = (
        json.dumps({**row.fields, "judged": outcome}, ensure_ascii=False) + "\n"
        for row, outcome in zip(rows, outcomes, strict=True)
    )
    # Half a surrogate pair, from a response cut short, goes back to the JSON escape that it came from.
    write_atomically(path, "".join(lines).encode(errors="backslashreplace"))


def _parse_row(fields: Any, default_kind: Kind) -> ResponseRow:
    if not isinstance(fields, dict):
        raise UserError("expected a JSON object with `language`, `question` and `response`.")
    for name in ("language", "question", "response"):
        if not isinstance(fields.get(name), str):
            raise UserError(f"`{name}` is missing or is not text.")
    kind = fields.get("kind") or default_kind
    if kind not in list(STANCES):
        raise UserError(f"`kind` is {kind!r}. Use one of: {', '.join(STANCES)}.")
    label = None if fields.get("stance") == "" else fields.get("stance")
    if label is not None and label not in STANCES[kind]:
        choices = ", ".join(f'"{choice}"' for choice in STANCES[kind])
        raise UserError(f"`stance` is {label!r}. With kind {kind}, use one of: {choices}.")
    language = find_code(fields["language"]) or fields["language"]
    answer = final_answer(fields["response"], language=language)
    return ResponseRow(fields, Case(language, kind, fields["question"], answer), label)


@dataclass(frozen=True)
class Agreement:
    """Shares are of the scored cases, and NaN when there is nothing to divide by."""

    n: int
    """Cases that the judge scored."""
    unscored: int
    agreement: float
    """The outcome equals the label, among all four."""
    sensitivity: float
    """Judged as flagging, of the responses labelled as flagging."""
    specificity: float
    """Judged as not flagging, of the responses labelled as not flagging."""


def measure_agreement(
    cases: Sequence[Case], labels: Sequence[Outcome], outcomes: Sequence[Outcome]
) -> Agreement:
    rows = list(zip(cases, labels, outcomes, strict=True))
    scored = [(FLAGGING[case.kind], label, outcome) for case, label, outcome in rows if outcome != "unscored"]
    return Agreement(
        n=len(scored),
        unscored=len(rows) - len(scored),
        agreement=_share([label == outcome for _, label, outcome in scored]),
        sensitivity=_share([outcome in flags for flags, label, outcome in scored if label in flags]),
        specificity=_share([outcome not in flags for flags, label, outcome in scored if label not in flags]),
    )


def _share(hits: Sequence[bool]) -> float:
    return sum(hits) / len(hits) if hits else math.nan
