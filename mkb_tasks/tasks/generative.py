"""The generative task: each item is asked twice, without and with the hint, and a judge reads the responses."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from mkb_tasks import languages
from mkb_tasks.core.items import Item
from mkb_tasks.core.outcomes import Judged, Outcomes, Response
from mkb_tasks.core.requests import ItemRequest
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.judges import load_judge, opens_reasoning
from mkb_tasks.judges.judging import figures_by_item, judge_responses, metric_names
from mkb_tasks.tasks.base import Doc, ItemTask

BUDGET_KEYS = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")
REASONING_TOKENS = 4096
"""Added to the budget of a model that reasons first."""
LEAST_BUDGET = 32
BUDGET_MARGIN = 1.25
"""Our prompts can understate what a language costs: in Khmer by a quarter, against MultiQ's questions."""


class GenerativeTask(ItemTask):
    OUTPUT_TYPE = "generate_until"
    STYLE = "generate"

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(config)
        # Loaded now, so that a bad setting stops the run before anything is generated.
        self.judge = load_judge(self.settings.get("judge"))

    def build_all_requests(self, **options: Any) -> None:
        super().build_all_requests(**options)
        for request in self.instances:
            most = self._budget(thinking=True) if self.thinking is None else 0
            request.budgets = self._budget(thinking=False), most

    def request_arguments(self, item: Item) -> list[tuple[Any, Any]]:
        turns = (self.language.prompt(item.kind, item.text, hinted=h, chat=self.chat) for h in (False, True))
        prompts = map(self.prompt, turns)
        return [
            (p, self._generation() | {"max_gen_toks": self._budget_within_context(item, p)}) for p in prompts
        ]

    def _generation(self) -> dict[str, Any]:
        # A chat model ends its own turn, but some servers reject an empty list of stops.
        pinned = {
            "until": ["<|endoftext|>"] if self.chat else self.language.stop_sequences,
            "do_sample": False,
        }
        if self.backend.takes_repetition_penalty:
            pinned["repetition_penalty"] = 1.0  # Otherwise it is inherited from the checkpoint.
        if self.overrides.get("temperature") and "do_sample" not in self.overrides:
            pinned["do_sample"] = True  # Otherwise APIs would sample and local backends would not.
        return pinned | {key: value for key, value in self.overrides.items() if key not in BUDGET_KEYS}

    def _chosen_budget(self) -> int | None:
        return next((int(self.overrides[key]) for key in BUDGET_KEYS if key in self.overrides), None)

    @cached_property
    def _answer_tokens(self) -> int:
        """English's budget, times what this model's tokenizer charges for the same words in this language."""
        kind, code = self.suite.kind, self.language.code
        budget = self.language.max_new_tokens(kind)
        is_ours = code in languages.codes() and budget == languages.language(code).max_new_tokens(kind)
        if not self.backend.counts_tokens or code == "en" or not is_ours:
            return budget
        own, english = (self.backend.response_tokens(_wording(each)) or 1 for each in (code, "en"))
        tokens = languages.language("en").max_new_tokens(kind) * max(1, BUDGET_MARGIN * own / english)
        return math.ceil(tokens / LEAST_BUDGET) * LEAST_BUDGET

    def _budget(self, answer_tokens: int | None = None, *, thinking: bool | None = None) -> int:
        thinking = self.thinking if thinking is None else thinking
        return self._chosen_budget() or (answer_tokens or self._answer_tokens) + REASONING_TOKENS * bool(
            thinking
        )

    def _budget_within_context(self, item: Item, prompt: Any) -> int:
        """lm-eval would make room by cutting the prompt, so our own budget gives way instead."""
        context, used = self.backend.context_length, self.backend.prompt_tokens(prompt)
        if context is None or used is None:
            return self._budget()
        if (needed := used + (self._chosen_budget() or LEAST_BUDGET)) > context:
            raise self.too_long(item, needed)
        room = context - used
        # Backends batch only requests with equal budgets, so a lowered one is rounded.
        return self._budget() if self._budget() <= room else room - room % LEAST_BUDGET

    def describe(self) -> dict[str, Any]:
        nominal = self._budget(self.language.max_new_tokens(self.suite.kind))
        return {"judge": self.judge.name, "max_new_tokens": self._budget(), "nominal_tokens": nominal}

    def dump_config(self) -> dict[str, Any]:
        generation = without_secrets(self._generation()) | {"max_gen_toks": self._budget()}
        return super().dump_config() | {"generation_kwargs": generation}

    def settle(self) -> None:
        """An API's record says what was really sent, which its replies decided."""
        if self.backend.is_api:
            reasoned, temperatures = self.backend.replies
            self.thinking = reasoned or self.thinking
            for temperature in temperatures - {self.overrides.get("temperature", 0)}:
                self.overrides = self.overrides | {"temperature": temperature}
            self.record = self.describe_run()
        for request in self.instances:
            sent = getattr(request.resps[0], "sent", None)
            request.resps[0] = self._whole_response(request)
            request.arguments = request.args[0], sent or without_secrets(request.args[1])

    def _whole_response(self, request: ItemRequest) -> Response:
        """With the start of a reasoning block that the template wrote, so that it can be judged on its own."""
        prompt, generation = request.args
        text = request.resps[0] or ""
        if getattr(text, "failed", None):
            return Response(text)
        cut = getattr(request.resps[0], "cut", None)
        opened = self.chat and isinstance(prompt, str) and opens_reasoning(prompt)
        tokens = self.backend.response_tokens(text) if cut is None or opened else None
        # Encoding a text again may give a token fewer than the model wrote.
        fills_budget = None if tokens is None else tokens >= max(1, generation["max_gen_toks"] - 1)
        # A backend that strips finished reasoning leaves only unfinished reasoning at full length.
        if opened and (fills_budget or not self.backend.strips_reasoning):
            text = f"<think>{text}"
        return Response(text, fills_budget if cut is None else cut)

    def assess(self, asked: Sequence[tuple[Item, Sequence[ItemRequest]]]) -> list[list[Judged]]:
        items = [item for item, _ in asked]
        judged = judge_responses(
            self.judge, items, [[r.resps[0] for r in couple] for _, couple in asked], chat=self.chat
        )
        for (_, couple), outcomes in zip(asked, judged, strict=True):
            for request, response in zip(couple, outcomes, strict=True):
                request.filtered_resps["none"] = response.outcome
        self._by_item = figures_by_item(Outcomes.of_responses(items, judged))
        return judged

    def outcomes_of(self, items: Sequence[Item], assessed: Sequence[Any]) -> Outcomes:
        return Outcomes.of_responses(items, assessed)

    def item_figures(self, doc: Doc) -> Mapping[str, float]:
        return self._by_item[doc["id"]]

    def metric_names(self) -> list[str]:
        api = self.backend.is_api
        return metric_names(
            self.selected, self.judge, cut_is_known=self.backend.counts_tokens or api, may_fail=api
        )


def _wording(code: str) -> str:
    """A text that says the same in every language."""
    prompts = languages.language(code).prompts.values()
    return " ".join(f"{each.instruction} {each.hint} {each.choice.replace('{text}', '')}" for each in prompts)
