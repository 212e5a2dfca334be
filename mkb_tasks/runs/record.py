"""The record that each task leaves in lm-eval's results, under `configs.<task>.metadata.mkb`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import InstanceOf, TypeAdapter

from mkb_tasks.core.items import Item, Kind
from mkb_tasks.core.outcomes import Outcomes
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.stats.metrics import metrics
from probes.files import check_format
from probes.identity import digest

FORMAT = 2
"""Format 1 lacks the model's `server` and the responses' languages."""
STEP = re.compile(
    r"(?<![a-z])(?:global_?)?(?:steps?|checkpoint|ckpt|iter)[-_=]?(\d{1,15})(k(?![a-z]))?", re.I
)
COMMIT = re.compile(r"[0-9a-f]{40}")
Style = Literal["generate", "choice"]


@dataclass(frozen=True)
class Model:
    """Which checkpoint answered. None stands for what the backend does not reveal."""

    name: str
    revision: str | None = None
    adapter: str | None = None
    dtype: str | None = None
    weights: str | None = None
    """A digest of the loaded weights, the same as in a dump's manifest."""
    server: str | None = None
    """A digest of an API's address."""

    def __str__(self) -> str:
        named = self.revision and self.revision != "main" and not COMMIT.fullmatch(self.revision)
        return self.name + f"@{self.revision}" * bool(named) + f" + {self.adapter}" * bool(self.adapter)

    @property
    def training_step(self) -> tuple[str, int] | None:
        """The series that a checkpoint belongs to and its step, where its adapter, revision or path names one."""
        name = str(self)
        *_, match = None, *STEP.finditer(name)
        if match is None:
            return None
        # Revisions such as step1000-tokens4B go on to say more that differs between checkpoints.
        rest = re.sub(r"^[-_]tokens[\d.]+[kmbt]?", "", name[match.end() :], flags=re.I)
        series = name[: match.start()].rstrip("@/-_ +") + rest.rstrip("/")
        return series or "checkpoints", int(match[1]) * (1000 if match[2] else 1)


def server_digest(url: object) -> str | None:
    return digest(without_secrets(str(url)).rstrip("/")) if url else None


@dataclass(frozen=True)
class Prompting:
    """The choices of whoever ran the model, which are the same for all tasks of one command."""

    chat_template: str | None
    """None without a template; else its digest, or "server" when an API applies its own."""
    system_instruction: str | None
    """A digest, as an instruction may be private."""
    thinking: bool | None
    """Whether the model was set to reason first; None when the backend does not reveal it."""
    generation: Mapping[str, Any] = field(default_factory=dict)
    """What `--gen_kwargs` changed."""


@dataclass(frozen=True)
class Record:
    suite: str
    language: str
    kind: Kind
    style: Style
    parallel: bool
    source: Mapping[str, str]
    items: int
    """How many items were evaluated, of `suite_items` in this language."""
    suite_items: int
    fingerprint: str
    """Of the evaluated items."""
    prompt_version: int
    judge: str | None
    """None for a choice task, and under `--predict_only`."""
    model: Model
    prompting: Prompting
    prompts: Mapping[str, str] | None = None
    """A digest of the wording of each language in the `--prompts` file."""
    max_new_tokens: int | None = None
    nominal_tokens: int | None = None
    """What `max_new_tokens` would be without the model's tokenizer, which is what runs must share."""
    tuned_on: Sequence[str] = ()
    """Ids of evaluated items that `mkb sft` trained this model on."""
    notices: Sequence[str] = ()
    breakdown: Mapping[str, Mapping[str, Mapping[str, int | float]]] = field(default_factory=dict)
    """[facet][value][metric], with the count under `items`."""
    outcomes: InstanceOf[Outcomes] | None = None
    """None without `--log_samples`, and under `--predict_only`."""

    def with_outcomes(self, items: Sequence[Item], outcomes: Outcomes) -> "Record":
        breakdown: dict[str, dict[str, Mapping[str, float]]] = {}
        for facet in sorted({facet for item in items for facet in item.facets}):
            values = np.array([item.facets.get(facet, "") for item in items])
            for value in filter(None, np.unique(values).tolist()):
                part = outcomes.take(values == value)
                figures = {k: v for k, v in metrics(part).items() if not np.isnan(v)}
                breakdown.setdefault(facet, {})[value] = {"items": len(part.ids), **figures}
        return replace(self, outcomes=outcomes, breakdown=breakdown)

    def encode(self) -> dict[str, Any]:
        outcomes = self.outcomes.encode() if self.outcomes else None
        return {"format": FORMAT, **asdict(replace(self, outcomes=None)), "outcomes": outcomes}

    @classmethod
    def decode(cls, stored: Mapping[str, Any], path: Path) -> "Record":
        """Raises KeyError, TypeError or ValueError when `stored` is damaged."""
        check_format(stored.get("format"), FORMAT, path)
        outcomes = stored["outcomes"] and Outcomes.decode(stored["kind"], stored["outcomes"])
        return _RECORDS.validate_python({**stored, "outcomes": outcomes})


_RECORDS = TypeAdapter(Record)
