"""What the user says that the data does not: from lm-eval's `--metadata`, or upper-case environment variables."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from mkb_tasks.core.items import Kind
from mkb_tasks.data.catalog import SUITES
from mkb_tasks.data.columns import OUT_OF_SCOPE, ROLES
from mkb_tasks.languages import language_code
from probes.errors import UserError


@dataclass(frozen=True)
class ReadOptions:
    columns: tuple[tuple[str, str], ...] = ()
    """(role or language, column name). The name `none` switches a role off."""
    unknown_is: str | None = None
    kind: Kind | None = None
    language: str | None = None
    split: str | None = None
    revision: str | None = None
    ignore_label: str | None = None
    trust_language: bool = False

    def __post_init__(self) -> None:
        if self.kind not in (None, *get_args(Kind)):
            raise UserError(f"The kind must be premise, entity or statement, not {self.kind!r}.")


def parse_columns(setting: str | Mapping[str, str] | None) -> tuple[tuple[str, str], ...]:
    """From `text=Frage,label=Falsch` or the same as a mapping."""
    if isinstance(setting, str):
        setting = dict(entry.partition("=")[::2] for entry in setting.split(",") if entry.strip())
    roles = (*ROLES, "label", "answers", *OUT_OF_SCOPE)
    columns = []
    for key, name in (setting or {}).items():
        role = key.strip().lower()
        resolved = role if role in roles else (code := language_code(role)) and f"text:{code}"
        if not resolved or not str(name).strip():
            raise UserError(
                f"Columns are given as ROLE=NAME, such as text=question,label=is_false; {key!r} is not. "
                f"A role is a language or one of {', '.join(roles)}."
            )
        columns.append((resolved, str(name).strip()))
    return tuple(columns)


def how_to_set(name: str, example: str) -> str:
    """One setting as `mkb` and as `lm_eval` take it."""
    return f"--{name.replace('_', '-')} {example} (with lm_eval: MKB_{name.upper()}={example})"


TEXT_OPTIONS = ("unknown_is", "kind", "language", "split", "revision", "ignore_label")
NAMES = ("data", "judge", "prompts", "file", "unknown", "known", "columns", "trust_language", *TEXT_OPTIONS)


class Settings:
    def __init__(self, metadata: Mapping[str, Any] | None = None) -> None:
        # lm-eval mixes model_args into the metadata, tokens included, so only our own keys are kept.
        self.metadata = {key: value for key, value in (metadata or {}).items() if key.startswith("mkb_")}
        if misspelt := [key for key in self.metadata if key.removeprefix("mkb_") not in NAMES]:
            raise UserError(f"There is no setting {misspelt[0]}. There are: mkb_{', mkb_'.join(NAMES)}.")

    @classmethod
    def of(cls, **values: object) -> "Settings":
        """`Settings.of(file="items.csv")` sets `mkb_file`."""
        return cls({f"mkb_{name}": value for name, value in values.items()})

    def get(self, name: str) -> Any:
        value = self.metadata.get(f"mkb_{name}")
        return (os.environ.get(f"MKB_{name.upper()}") or None) if value is None else value

    def read_options(self, suite: str) -> ReadOptions:
        def text(name: str) -> Any:
            value = self._for_suite(name, suite)
            if isinstance(value, list):
                return ",".join(map(str, value))
            return None if value is None else str(value)

        columns = parse_columns(self._for_suite("columns", suite))
        trust = str(text("trust_language")).lower() in ("1", "true", "yes")
        return ReadOptions(columns, trust_language=trust, **{name: text(name) for name in TEXT_OPTIONS})

    def _for_suite(self, name: str, suite: str) -> Any:
        """A value serves every suite, unless it is a mapping from suite names."""
        value = self.get(name)
        if isinstance(value, str) and value.lstrip().startswith("{"):
            try:
                value = json.loads(value)
            except ValueError as error:
                raise UserError(f"mkb_{name} is not valid JSON: {error}.") from error
        if not isinstance(value, Mapping):
            return value
        others = [key for key in value if key not in (*SUITES, "custom")]
        if not others:
            return value.get(suite)
        if name != "columns":
            raise UserError(f"mkb_{name} names {others[0]!r}, which is no suite.")
        return value
