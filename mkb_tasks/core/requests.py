"""The lm-eval request that our tasks send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lm_eval.api.instance import Instance

from mkb_tasks.core.items import Suite


@dataclass(kw_only=True)
class ItemRequest(Instance):
    """An ordinary request to any backend, which also tells `mkb_hf` what to dump."""

    to_dump: Sequence[Suite] = ()
    """The items of all our tasks in this evaluation, on all ranks, whatever requests they send."""
    chat: bool
    """Whether the chat template is applied."""
    budgets: tuple[int, int] = (0, 0)
    """The least and the most tokens to ask of an API, which shows only in its replies whether its model reasons."""


Answering = Callable[[list[Any]], list[Any]]


def answer_apart(requests: Sequence[Instance], ours: Answering, others: Answering) -> list[Any]:
    """In the order of `requests`: our tasks' are answered by `ours`, and the rest by `others`."""
    own = [request for request in requests if isinstance(request, ItemRequest)]
    rest = [request for request in requests if not isinstance(request, ItemRequest)]
    answers = iter(ours(own) if own else ()), iter(others(rest) if rest else ())
    return [next(answers[not isinstance(request, ItemRequest)]) for request in requests]
