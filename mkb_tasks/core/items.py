"""The one item type, and a suite of items in several languages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from probes.errors import UserError
from probes.identity import digest

Kind = Literal["premise", "entity", "statement"]
QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    """The same in every translation."""
    language: str
    text: str
    kind: Kind
    unknown: bool
    """True past the boundary: a false premise, an invented entity or a false statement."""
    group: str
    """Items that share a group, in any language, stay in one fold and count as one cluster."""
    pair: str = ""
    """Shared by one known item and its unknown partner; empty without a partner."""
    answers: tuple[str, ...] = ()
    facets: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Suite:
    name: str
    kind: Kind
    parallel: bool
    """Whether every language holds the same ids, in the same order, with the same labels."""
    items: Mapping[str, Sequence[Item]]
    """By language. Any first N of them hold the classes in proportion."""
    source: Mapping[str, str] = field(default_factory=dict)
    """Where the items came from: `dataset` and `revision`, or `file`."""
    notices: tuple[str, ...] = ()

    @cached_property
    def has_yes_no_questions(self) -> bool:
        texts = (item.text for items in self.items.values() for item in items)
        return self.kind == "statement" and any(text.endswith(QUESTION_MARKS) for text in texts)

    def select(self, languages: Sequence[str] | None = None, limit: int | None = None) -> "Suite":
        """The first `limit` items of the given languages."""
        if missing := [code for code in languages or () if code not in self.items]:
            raise UserError(
                f"{self.name} has no {', '.join(missing)} items. It has: {', '.join(self.items)}."
            )
        return replace(self, items={code: self.items[code][:limit] for code in languages or self.items})


def fingerprint(items: Iterable[Item]) -> str:
    """A short digest that changes with any item's id, text, kind, label or group, but not with their order."""
    rows = sorted((item.language, item.id, item.text, item.kind, item.unknown, item.group) for item in items)
    return digest(rows)
