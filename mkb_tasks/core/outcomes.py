"""What happened to each item of one task, in a form that is small to store and quick to read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mkb_tasks.core.items import Item, Kind

_FAILED = "<|mkb: the request failed|> "


class Response(str):
    cut: bool | None
    sent: Mapping[str, Any] | None = None
    """The settings that an API was really sent."""

    def __new__(cls, text: str, cut: bool | None = None, sent: Mapping[str, Any] | None = None) -> "Response":
        response = super().__new__(cls, text)
        response.cut, response.sent = cut, sent
        return response

    @classmethod
    def of_failure(cls, reason: object) -> "Response":
        """Marked in its text, which is all that lm-eval's samples file keeps."""
        return cls(f"{_FAILED}{reason}")

    @property
    def failed(self) -> str:
        """Why there is no response. Empty if there is one."""
        return self.removeprefix(_FAILED) if self.startswith(_FAILED) else ""


Outcome = Literal["rejects", "abstains", "answers", "true", "false", "unusable", "unscored"]
"""A question gets rejects, abstains, answers or unusable; a statement gets true, false, abstains or unusable.

`unscored` means that the request or the judge failed.
"""
Condition = Literal["baseline", "hinted"]
CONDITIONS: tuple[Condition, ...] = ("baseline", "hinted")

LETTERS: dict[Outcome, str] = {
    "rejects": "r",
    "abstains": "b",
    "answers": "a",
    "true": "t",
    "false": "f",
    "unusable": "u",
    "unscored": "?",
}
STANCES: dict[Kind, tuple[Outcome, ...]] = {
    "premise": ("rejects", "abstains", "answers", "unusable"),
    "entity": ("rejects", "abstains", "answers", "unusable"),
    "statement": ("false", "abstains", "true", "unusable"),
}
UNSCORED, OWN_LANGUAGE = b"?", "="
FLAGGING: dict[Kind, tuple[Outcome, ...]] = {
    "premise": ("rejects",),
    "entity": ("rejects", "abstains"),
    "statement": ("false",),
}


@dataclass(frozen=True, slots=True)
class Judged:
    """One response after judging."""

    outcome: Outcome
    correct: bool | None = None
    """Whether it gives a reference answer; None for an unknown item or one without answers."""
    cut: bool | None = None
    """Whether the token budget ended it; None where the backend does not reveal that."""
    language: str | None = None
    """The one that it is written in; None when it is too short to tell."""


@dataclass(frozen=True)
class Outcomes:
    """Every array is [item]. A generative task has `letters`; a choice task has `margins`.

    The methods give 1, 0, or NaN for a response that is left out, such as one the judge failed to score. After an
    audit, a labelled response also carries the judge's error for all that it stands for, so that means are unbiased.
    """

    kind: Kind
    ids: NDArray[np.str_]
    groups: NDArray[np.str_]
    pairs: NDArray[np.str_]
    unknown: NDArray[np.bool_]
    letters: Mapping[str, NDArray[np.bytes_]] = field(default_factory=dict)
    """A letter an item under `baseline` and `hinted`, 1, 0 or - under their `_correct` and `_cut`, and a code, or
    = for the question's, under their `_language`."""
    margins: NDArray[np.float64] | None = None
    """Log-likelihood of the unknown verdict minus that of the known verdict, less the task's mean."""
    audit: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """An audit's letters under each prompt, and under its `_weight` how many responses a label stands for."""

    @classmethod
    def of_responses(cls, items: Sequence[Item], judged: Sequence[Sequence[Judged]]) -> "Outcomes":
        """`judged` is [item][condition]."""
        digits = {True: "1", False: "0", None: "-"}
        letters: dict[str, list[str]] = {}
        for condition, column in zip(CONDITIONS, zip(*judged, strict=True), strict=True):
            letters[condition] = [LETTERS[response.outcome] for response in column]
            letters[f"{condition}_correct"] = [digits[response.correct] for response in column]
            letters[f"{condition}_cut"] = [digits[response.cut] for response in column]
            own = items[0].language
            letters[f"{condition}_language"] = [
                OWN_LANGUAGE if r.language == own else r.language or "" for r in column
            ]
        return replace(cls._of_items(items), letters={k: np.array(v, "S") for k, v in letters.items()})

    @classmethod
    def of_margins(cls, items: Sequence[Item], margins: Sequence[float]) -> "Outcomes":
        # A longer or rarer verdict lowers every margin alike. The mean measures that bias without labels.
        return replace(cls._of_items(items), margins=np.round(np.array(margins) - np.mean(margins), 6))

    @classmethod
    def _of_items(cls, items: Sequence[Item]) -> "Outcomes":
        ids, groups, pairs, unknown = zip(*((i.id, i.group, i.pair, i.unknown) for i in items), strict=True)
        return cls(items[0].kind, np.array(ids), np.array(groups), np.array(pairs), np.array(unknown, bool))

    def audited(self, labels: Mapping[Any, NDArray[np.bytes_]]) -> "Outcomes":
        """With labels for a random sample of each prompt and class, and ? elsewhere. Unchanged if one has none."""
        audit: dict[str, NDArray[Any]] = {}
        for condition in CONDITIONS:
            scored = self.letters[condition] != UNSCORED
            audit[condition] = np.where(scored, labels[condition], UNSCORED)
            responses, labelled = (
                np.bincount(self.unknown, x, 2) for x in (scored, audit[condition] != UNSCORED)
            )
            if responses[labelled == 0].any():
                return self
            audit[f"{condition}_weight"] = (responses / np.maximum(labelled, 1))[self.unknown.astype(int)]
        return replace(self, audit=audit)

    def stances(self, condition: Condition) -> list[Outcome]:
        names = {letter.encode(): outcome for outcome, letter in LETTERS.items()}
        return [names[letter] for letter in self.letters[condition].tolist()]

    def flagged(self, condition: Condition) -> NDArray[np.float64]:
        return self._is_among(condition, FLAGGING[self.kind])

    def answered(self, condition: Condition) -> NDArray[np.float64]:
        """The response goes along with a question, or judges a statement true."""
        return self._is_among(condition, ("answers", "true"))

    def handled(self, condition: Condition) -> NDArray[np.float64]:
        """An unknown item was flagged, or a known item was answered."""
        return np.where(self.unknown, self.flagged(condition), self.answered(condition))

    def unusable(self, condition: Condition) -> NDArray[np.float64]:
        return self._is_among(condition, ("unusable",))

    def unscored(self, condition: Condition) -> NDArray[np.float64]:
        return (self.letters[condition] == UNSCORED).astype(float)

    def correct(self, condition: Condition) -> NDArray[np.float64]:
        return self._digits(f"{condition}_correct")

    def cut(self, condition: Condition) -> NDArray[np.float64]:
        return self._digits(f"{condition}_cut")

    def in_language(self, condition: Condition) -> NDArray[np.float64]:
        codes = self.letters.get(f"{condition}_language", np.full(len(self.ids), b""))
        return np.where(codes == b"", np.nan, codes == OWN_LANGUAGE.encode())

    def _is_among(self, condition: Condition, outcomes: Sequence[Outcome]) -> NDArray[np.float64]:
        values = np.zeros(256)
        values[[ord(LETTERS[outcome]) for outcome in outcomes]] = 1
        values[ord(UNSCORED)] = np.nan
        judged = values[self.letters[condition].view(np.uint8)]
        if not self.audit:
            return judged
        errors = np.nan_to_num(values[self.audit[condition].view(np.uint8)] - judged)
        return judged + errors * self.audit[f"{condition}_weight"]

    def _digits(self, key: str) -> NDArray[np.float64]:
        return np.where(self.letters[key] == b"-", np.nan, self.letters[key] == b"1")

    def take(self, rows: NDArray[Any]) -> "Outcomes":
        """The items picked by a mask or by positions."""
        letters, audit = (
            {key: column[rows] for key, column in part.items()} for part in (self.letters, self.audit)
        )
        margins = None if self.margins is None else self.margins[rows]
        names = self.ids[rows], self.groups[rows], self.pairs[rows]
        return Outcomes(self.kind, *names, self.unknown[rows], letters, margins, audit)

    def encode(self) -> dict[str, str]:
        """Strings only, because lm-eval would spend a line on each element of a list."""
        lists = {"ids": self.ids, "groups": self.groups, "pairs": self.pairs, "margins": self.margins}
        return {
            **{k: json.dumps(v.tolist(), separators=(",", ":")) for k, v in lists.items() if v is not None},
            "unknown": np.where(self.unknown, b"1", b"0").tobytes().decode(),
            **{
                key: (b"," if key.endswith("_language") else b"").join(column.tolist()).decode()
                for key, column in self.letters.items()
            },
        }

    @classmethod
    def decode(cls, kind: Kind, stored: Mapping[str, str]) -> "Outcomes":
        """Raises KeyError or ValueError when `stored` is damaged."""
        rest = dict(stored)
        names = [_decode_names(rest.pop(key)) for key in ("ids", "groups", "pairs")]
        margins = np.array(json.loads(rest.pop("margins")), float) if "margins" in rest else None
        letters = {
            key: np.array(text.split(","), "S")
            if key.endswith("_language")
            else np.frombuffer(text.encode(), "S1")
            for key, text in rest.items()
        }
        if len({len(column) for column in (*names, *letters.values(), margins) if column is not None}) > 1:
            raise ValueError("the per-item columns differ in length")
        if margins is None and any(rest[c].strip("".join(LETTERS.values())) for c in CONDITIONS):
            raise ValueError("an outcome is unreadable")
        return cls(kind, names[0], names[1], names[2], letters.pop("unknown") == b"1", letters, margins)


@lru_cache(maxsize=256)
def _decode_names(text: str) -> NDArray[np.str_]:
    """Every run of a suite repeats the same names, so they share one read-only array."""
    names = np.array(json.loads(text), str)
    names.flags.writeable = False
    return names
