"""The judge-free task: each item is scored by the likelihood of two verdicts."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from mkb_tasks.core.items import Item
from mkb_tasks.core.outcomes import Outcomes
from mkb_tasks.core.requests import ItemRequest
from mkb_tasks.model.families import Template, Turns
from mkb_tasks.tasks.base import ItemTask
from probes.errors import UserError


class ChoiceTask(ItemTask):
    OUTPUT_TYPE = "loglikelihood"
    STYLE = "choice"

    def render(self, template: Template, turns: Turns) -> Any:
        return template.up_to_answer(turns, partial(self.backend.begins_with, template))

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(config)
        if len({item.unknown for item in self.items}) < 2:
            raise UserError(f"{self.task_name} compares known with unknown items, so it needs both classes.")

    def request_arguments(self, item: Item) -> list[tuple[Any, Any]]:
        prompt = self.prompt(self.language.choice_prompt(item.kind, item.text, chat=self.chat))
        if not isinstance(prompt, str):
            raise UserError(f"{self.task_name} needs likelihoods, which a chat API does not give.")
        verdicts = [("" if self.chat else " ") + word for word in self.language.choice_verdicts(item.kind)]
        needed = max(self.backend.prompt_tokens(prompt + verdict) or 0 for verdict in verdicts)
        if needed > (self.backend.context_length or needed):
            raise self.too_long(item, needed)
        return [(prompt, verdict) for verdict in verdicts]

    def assess(self, asked: Sequence[tuple[Item, Sequence[ItemRequest]]]) -> list[float]:
        return [unknown.resps[0][0] - known.resps[0][0] for _, (known, unknown) in asked]

    def outcomes_of(self, items: Sequence[Item], assessed: Sequence[Any]) -> Outcomes:
        for item, margin in zip(items, assessed, strict=True):
            if not math.isfinite(margin):
                raise UserError(f"The model gave item {item.id} of {self.task_name} no finite likelihood.")
        return Outcomes.of_margins(items, assessed)

    def metric_names(self) -> list[str]:
        return ["accuracy", "auroc", *(["pair_accuracy"] if any(item.pair for item in self.selected) else [])]
