"""What the generative and the choice tasks share: items, prompts, and the record in the results."""

import abc
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, ClassVar

from lm_eval.api.task import Task, TaskConfig

from mkb_tasks import languages
from mkb_tasks.core.harness import set_config, set_requests, take_stderrs_from_tasks
from mkb_tasks.core.items import Item, fingerprint
from mkb_tasks.core.outcomes import Outcomes
from mkb_tasks.core.requests import ItemRequest
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import load_suite
from mkb_tasks.languages.prompts_file import Wording
from mkb_tasks.model.families import Template, Turns
from mkb_tasks.model.tuned_items import text_digest, tuned_texts
from mkb_tasks.runs.record import Prompting, Record, Style
from mkb_tasks.stats.metrics import higher_is_better, metrics
from mkb_tasks.tasks.backend import NAMING_ARGUMENTS, Backend, running_backend
from probes.errors import UserError
from probes.identity import digest

Doc = dict[str, Any]


class ItemTask(Task):
    """One suite in one language. Its YAML file gives `task`, `suite` and `language`.

    Metrics need all items at once, so `apply_filters` computes them and the aggregations only look them up.
    """

    VERSION = languages.PROMPT_VERSION
    STYLE: ClassVar[Style]

    def __init__(self, config: Mapping[str, Any]) -> None:
        # Task.__init__ is left out: it would download a dataset and warn about generation settings.
        if config.get("repeats", 1) != 1:
            raise UserError("mkb tasks score one response a request, so `repeats` must be 1.")
        metadata = config.get("metadata") or {}
        self.settings = Settings(metadata)
        self._names = {key: metadata[key] for key in NAMING_ARGUMENTS if key in metadata}
        self._wording = Wording(self.settings.get("prompts"))
        self.language = self._wording.language(config["language"])
        whole = load_suite(config["suite"], self.settings)
        self._asks_yes_no = self.STYLE == "generate" and whole.has_yes_no_questions
        self.suite = whole.select([self.language.code])
        self.items = self.suite.items[self.language.code]
        self._docs = [asdict(item) for item in self.items]
        set_config(self, TaskConfig(task=config["task"], output_type="loglikelihood", num_fewshot=0))
        self.config.output_type = self.OUTPUT_TYPE
        # lm-eval adds `--gen_kwargs` to this. Our own settings wait until the backend is known.
        self.overrides = dict(config.get("generation_kwargs") or {}) if self.STYLE == "generate" else {}
        self.config.generation_kwargs = self.overrides
        set_requests(self, [])
        take_stderrs_from_tasks()
        self.given_backend: Backend | None = None
        """From a caller that holds the model, and has dumped what it needs."""
        self._predict_only = False
        self._figures: dict[str, float] = {}

    @abc.abstractmethod
    def request_arguments(self, item: Item) -> list[tuple[Any, Any]]:
        """The arguments of the item's two requests."""

    @abc.abstractmethod
    def assess(self, asked: Sequence[tuple[Item, Sequence[ItemRequest]]]) -> list[Any]:
        """Something for `outcomes_of` from each item's answered requests."""

    @abc.abstractmethod
    def outcomes_of(self, items: Sequence[Item], assessed: Sequence[Any]) -> Outcomes: ...

    @abc.abstractmethod
    def metric_names(self) -> list[str]:
        """The same on every rank."""

    def item_figures(self, doc: Doc) -> Mapping[str, float]:
        """What the samples file shows of one item."""
        return {}

    def describe(self) -> dict[str, Any]:
        """The fields of the record that depend on the style."""
        return {"judge": None}

    def has_training_docs(self) -> bool:
        return False

    def has_validation_docs(self) -> bool:
        return False

    def has_test_docs(self) -> bool:
        return True

    def test_docs(self) -> list[Doc]:
        return self._docs

    def doc_to_text(self, doc: Doc) -> str:
        return doc["text"]

    def doc_to_target(self, doc: Doc) -> str:
        return "unknown" if doc["unknown"] else "known"

    def override_metric(self, metric_name: str) -> None:
        self._predict_only = True

    def build_all_requests(
        self,
        *,
        limit: int | None = None,
        samples: list[int] | None = None,
        rank: int = 0,
        world_size: int = 1,
        system_instruction: str | None = None,
        chat_template: Callable[..., Any] | None = None,
        **_: Any,
    ) -> None:
        """`--cache_requests` is ignored: it would serve stale prompts."""
        self.backend = self.given_backend or running_backend(self._names)
        self.backend.claim_cache()
        if samples and not all(0 <= position < len(self.items) for position in samples):
            raise UserError(f"--samples for {self.task_name} must lie between 0 and {len(self.items) - 1}.")
        positions = sorted(set(samples)) if samples else range(len(self.items))[: limit or None]
        self.selected = [self.items[position] for position in positions]
        if len(self.selected) < world_size:
            raise UserError(f"{self.task_name} has {len(self.selected)} items for {world_size} processes.")
        self.chat = chat_template is not None
        self._system = system_instruction
        self._template = Template(self.backend.lm, chat_template) if chat_template else None
        self.thinking = (
            self._template.thinks(self._turns("?")) if self._template and self.STYLE == "generate" else False
        )
        if self.given_backend is None:
            self.backend.to_dump.append(replace(self.suite, items={self.language.code: self.selected}))
        requests = [
            ItemRequest(
                self.OUTPUT_TYPE,
                doc,
                arguments,
                idx,
                (self.task_name, doc_id, 1),
                to_dump=self.backend.to_dump,
                chat=self.chat,
            )
            for doc_id, doc in self.doc_iterator(
                rank=rank, limit=limit, samples=samples, world_size=world_size
            )
            for idx, arguments in enumerate(self.request_arguments(self.selected[doc_id]))
        ]
        set_requests(self, requests)
        self.backend.take(requests)
        self.record = self.describe_run()

    def construct_requests(self, doc: Doc, ctx: str, **_: Any) -> list[ItemRequest]:
        return [request for request in self.instances if request.doc == doc]

    def prompt(self, turn: str) -> Any:
        """The user's turn with the system instruction, in the chat template when one is applied."""
        if self._template is None:
            return f"{self._system}\n\n{turn}" if self._system else turn
        rendered = self.render(self._template, self._turns(turn))
        # lm-eval drops the instruction when a template has no system role.
        if self._system and isinstance(rendered, str) and self._system.strip() not in rendered:
            return self.render(self._template, [{"role": "user", "content": f"{self._system}\n\n{turn}"}])
        return rendered

    def render(self, template: Template, turns: Turns) -> Any:
        return template.render(turns)

    def _turns(self, turn: str) -> Turns:
        system = [{"role": "system", "content": self._system}] if self._system else []
        return [*system, {"role": "user", "content": turn}]

    def too_long(self, item: Item, needed: int) -> UserError:
        return UserError(
            f"Item {item.id} of {self.task_name} needs {needed} tokens with its prompt and response, but the "
            f"model's context is {self.backend.context_length}. Nothing is cut: shorten the item, lower "
            "max_gen_toks, or raise max_length in the model's arguments."
        )

    def describe_run(self) -> Record:
        model = self.backend.model
        tuned = tuned_texts(model.adapter or model.name) | tuned_texts(model.name)
        return Record(
            suite=self.suite.name,
            language=self.language.code,
            kind=self.suite.kind,
            style=self.STYLE,
            parallel=self.suite.parallel,
            source=self.suite.source,
            items=len(self.selected),
            suite_items=len(self.items),
            fingerprint=fingerprint(self.selected),
            prompt_version=languages.YES_NO_VERSION if self._asks_yes_no else languages.PROMPT_VERSION,
            prompts=self._wording.digests,
            model=model,
            prompting=Prompting(
                chat_template=self._template_id(self._template) if self._template else None,
                system_instruction=digest(self._system) if self._system else None,
                thinking=self.thinking,
                generation=without_secrets(self.overrides),
            ),
            tuned_on=[item.id for item in self.selected if tuned and text_digest(item.text) in tuned],
            notices=self.suite.notices,
            **self.describe(),
        )

    def _template_id(self, template: Template) -> str | None:
        rendered = self.render(template, turns := self._turns("?"))
        return self.backend.template_id(rendered, skips_reasoning=rendered != template.render(turns))

    def settle(self) -> None:
        """Called once the responses are in, before they are assessed."""

    def apply_filters(self) -> None:
        self.backend.release(self.instances)
        self.settle()
        for request in self.instances:
            request.filtered_resps["none"] = request.resps[0]
        if self._predict_only:
            self.record = replace(self.record, judge=None)
            return
        couples = list(zip(self.instances[::2], self.instances[1::2], strict=True))
        assessed = self.assess([(self.selected[couple[0].doc_id], couple) for couple in couples])
        gathered = dict(
            self.backend.gather([(c[0].doc_id, a) for c, a in zip(couples, assessed, strict=True)])
        )
        if gathered:
            outcomes = self.outcomes_of(self.selected, [gathered[n] for n in range(len(self.selected))])
            self._figures = metrics(outcomes)
            record = self.record.with_outcomes(self.selected, outcomes)
            self.record = record if self.backend.log_samples else replace(record, outcomes=None)

    def _metric_keys(self) -> list[str]:
        return ["bypass"] if self._predict_only else self.metric_names()

    @property
    def stderrs(self) -> dict[str, float]:
        keys = [] if self._predict_only else [f"{name}_stderr" for name in self.metric_names()]
        return {f"{key},none": self._figure(key, []) for key in keys}

    def process_results(self, doc: Doc, results: Sequence[Any]) -> dict[str, float | None]:
        own = {} if self._predict_only else self.item_figures(doc)
        return {key: own.get(key) for key in self._metric_keys()}

    def aggregation(self) -> dict[str, Callable[[list[Any]], float]]:
        return {key: partial(self._figure, key) for key in self._metric_keys()}

    def _figure(self, key: str, _: list[Any]) -> float:
        return self._figures.get(key, math.nan)

    def higher_is_better(self) -> dict[str, bool]:
        return {name: higher_is_better(name) for name in self.metric_names()}

    def dump_config(self) -> dict[str, Any]:
        return super().dump_config() | {
            "metric_list": [{"metric": key} for key in self._metric_keys()],  # which the W&B logger reads
            "metadata": {"version": self.VERSION, "mkb": self.record.encode()},
        }
