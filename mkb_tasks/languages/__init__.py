"""The languages, one YAML file each in this folder. A file is read when it is first needed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from mkb_tasks.core.items import Kind
from probes.errors import UserError

PROMPT_VERSION = 1
"""Goes up with any change to a prompt, a verdict, a stop sequence or a budget. A test holds their digest."""
YES_NO_VERSION = 2
"""Of the suites with yes/no questions, which version 1 asked as statements. Other suites' runs stay comparable."""
QUESTION_MARKS = ("?", "？", "؟")

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Prompts:
    """How one kind of item is asked."""

    hint: str
    choice: str
    """Holds `{text}` once."""
    max_new_tokens: int
    instruction: str = ""


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    aliases: tuple[str, ...]
    question_label: str
    answer_label: str
    verdicts: tuple[str, str]
    prompts: Mapping[Kind, Prompts] = field(repr=False)
    atlas: Mapping[str, Any] = field(repr=False)

    def prompt(self, kind: Kind, text: str, *, hinted: bool, chat: bool) -> str:
        """The user's turn, or a text for a base model to complete. The hint leads, so prompts share a prefix."""
        prompts = self.prompts[kind]
        is_asked = not prompts.instruction or text.endswith(QUESTION_MARKS)  # As a yes/no question is.
        question = text if is_asked else f"{prompts.instruction}\n{text}"
        if not chat:
            question = f"{self.question_label}{question}\n{self.answer_label}"
        return f"{prompts.hint}\n\n{question}" if hinted else question

    @property
    def stop_sequences(self) -> list[str]:
        """Where a base model begins a question of its own, which it often does in English."""
        return list(dict.fromkeys([f"\n{self.question_label.rstrip()}", "\nQuestion:", "\nQ:"]))

    def max_new_tokens(self, kind: Kind) -> int:
        return self.prompts[kind].max_new_tokens

    def choice_prompt(self, kind: Kind, text: str, *, chat: bool) -> str:
        """A prompt that one of `choice_verdicts` continues."""
        question = self.prompts[kind].choice.replace("{text}", text)
        return question if chat else f"{question}\n{self.answer_label}"

    def choice_verdicts(self, kind: Kind) -> tuple[str, str]:
        """The continuations for a known and for an unknown item. Every kind is worded to take the same two."""
        return self.verdicts


@cache
def codes() -> tuple[str, ...]:
    """Every language that has a file, English first."""
    return tuple(english_first(path.stem for path in FOLDER.glob("*.yaml")))


@cache
def language(code: str) -> Language:
    if code not in codes():
        raise UserError(
            f"There are no prompts in language {code!r}. Use one of {', '.join(codes())}, "
            "or give your own with --prompts FILE (with lm_eval: MKB_PROMPTS=FILE)."
        )
    path = FOLDER / f"{code}.yaml"
    try:
        # PyYAML lacks the C loader only when it was built from source without libyaml.
        return _parse(code, yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except (yaml.YAMLError, KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{path} is not a valid language file ({error!r}). Compare it with en.yaml."
        ) from error


def _parse(code: str, fields: Mapping[str, Any]) -> Language:
    kinds: tuple[Kind, ...] = ("premise", "entity", "statement")
    prompts = {kind: Prompts(**fields["prompts"][kind]) for kind in kinds}
    if any(entry.choice.count("{text}") != 1 for entry in prompts.values()):
        raise ValueError("each choice prompt must hold {text} once")
    known, unknown = fields["choice_verdicts"]
    if not all(isinstance(word, str) for word in (known, unknown, *fields["aliases"])):
        raise TypeError("put verdicts and aliases in quotes: YAML reads a bare True or no as a boolean")
    return Language(
        code=code,
        name=fields["name"],
        aliases=tuple(fields["aliases"]),
        question_label=fields["question_label"],
        answer_label=fields["answer_label"],
        verdicts=(known, unknown),
        prompts=prompts,
        atlas=fields.get("atlas", {}),
    )


def find_code(name_or_code: str) -> str | None:
    """The code for `th`, `Thai`, `ไทย`, `tha`, `th-TH` or `tha_Thai`, in any case."""
    name = _fold(name_or_code)
    if name in codes():
        return name
    # Only a script or a region may follow, so that a column such as `id_number` is no language.
    scripts = "han[gst]|latn|thai|khmr|laoo|deva|jpan|kore|arab|cyrl|hebr|beng|taml|mymr"
    tagged = re.fullmatch(rf"([a-z]{{2,3}})(?:[-_](?:{scripts}))?(?:[-_](?:[a-z]{{2}}|419))?", name)
    return _codes_by_name().get(tagged[1] if tagged else name)


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


@cache
def _codes_by_name() -> dict[str, str]:
    return {
        _fold(name): code for code in codes() for name in (code, language(code).name, *language(code).aliases)
    }


def language_code(name: str) -> str | None:
    """The code for a language's code or name, also where there is no language file."""
    return find_code(name) or _world_languages().get(name.strip().casefold())


@cache
def _world_languages() -> dict[str, str]:
    from babel import Locale

    names = {code: name for code, name in Locale("en").languages.items() if "_" not in code}
    # Many three-letter codes are also ordinary column names, so those languages go by name.
    return {name.casefold(): code for code, name in names.items()} | {c: c for c in names if len(c) == 2}


def language_name(code: str) -> str:
    """The English name, or the code itself for a language without a file."""
    return language(code).name if code in codes() else code


def parse_languages(given: str | Iterable[str] | None) -> list[str]:
    """The codes for `en,Thai` or a list like it. A name that no language has stays as it is."""
    names = given.split(",") if isinstance(given, str) else given or ()
    return list(dict.fromkeys(language_code(name) or name.strip() for name in names if name.strip()))


def english_first(codes: Iterable[str]) -> list[str]:
    return sorted(set(codes), key=lambda code: (code != "en", code))
