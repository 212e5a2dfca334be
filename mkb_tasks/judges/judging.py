"""From an item's two raw responses to their outcomes. Tasks and `mkb rescore` share this."""

import math
from collections.abc import Sequence

from mkb_tasks.core.items import Item
from mkb_tasks.core.outcomes import CONDITIONS, Judged, Outcomes, Response
from mkb_tasks.judges import final_answer
from mkb_tasks.judges.answers import contains_answer
from mkb_tasks.judges.base import Case, Judge
from mkb_tasks.languages.detection import reply_language
from mkb_tasks.stats.metrics import GENERATIVE, item_values, names_of


def judge_responses(
    judge: Judge, items: Sequence[Item], responses: Sequence[Sequence[Response]], *, chat: bool
) -> list[list[Judged]]:
    """`responses` and the result are [item][condition]."""
    flat = [(item, response) for item, couple in zip(items, responses, strict=True) for response in couple]
    cases = [
        Case(item.language, item.kind, item.text, final_answer(response, language=item.language, chat=chat))
        for item, response in flat
    ]
    stances = iter(judge.judge([case for (_, r), case in zip(flat, cases, strict=True) if not r.failed]))
    judged = [
        Judged("unscored")
        if response.failed
        else Judged(
            next(stances),
            contains_answer(case.response, item.answers) if has_answer(item) else None,
            response.cut,
            reply_language(case.response, item.language),
        )
        for (item, response), case in zip(flat, cases, strict=True)
    ]
    return [judged[start : start + len(CONDITIONS)] for start in range(0, len(judged), len(CONDITIONS))]


def has_answer(item: Item) -> bool:
    return bool(item.answers) and not item.unknown and item.kind != "statement"


def metric_names(
    items: Sequence[Item], judge: Judge, *, cut_is_known: bool, may_fail: bool = False
) -> list[str]:
    shown = {
        "f1": items[0].kind == "entity",
        "answer_accuracy": any(map(has_answer, items)),
        "unscored": judge.can_fail or may_fail,
        "cut": cut_is_known,
    }
    return [*(f"{c}_{name}" for c in CONDITIONS for name in GENERATIVE if shown.get(name, True)), "hint_gain"]


def figures_by_item(outcomes: Outcomes) -> dict[str, dict[str, float]]:
    columns = {
        n: item_values(outcomes, n).tolist() for n in names_of(outcomes) if not n.endswith(("score", "f1"))
    }
    return {
        id_: {name: values[position] for name, values in columns.items() if not math.isnan(values[position])}
        for position, id_ in enumerate(outcomes.ids.tolist())
    }
