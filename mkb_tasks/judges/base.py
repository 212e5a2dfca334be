"""What every judge reads and returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from mkb_tasks.core.items import Kind
from mkb_tasks.core.outcomes import Outcome


@dataclass(frozen=True)
class Case:
    language: str
    kind: Kind
    question: str
    """The item's own text, without hint or template."""
    response: str
    """The final answer, as `final_answer` leaves it."""


class Judge(Protocol):
    can_fail: bool

    @property
    def name(self) -> str:
        """Stored with results, so it holds no secret. Runs compare only when their judges' names match."""

    def judge(self, cases: Sequence[Case]) -> list[Outcome]:
        """One outcome a case. A failure gives `unscored` and never raises."""
