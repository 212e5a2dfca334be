"""The languages, one YAML file each in this folder. A file is read when it is first needed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, get_args

import yaml

from mkb_tasks.core.items import QUESTION_MARKS, Kind
from probes.errors import UserError

PROMPT_VERSION = 1
"""Goes up with any change to a prompt, a verdict, a stop sequence or a budget. A test holds their digest."""
YES_NO_VERSION = 2
"""Of the suites with yes/no questions, which version 1 asked as statements. Other suites' runs stay comparable."""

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
        return parse(code, yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    except (yaml.YAMLError, KeyError, TypeError, ValueError) as error:
        raise UserError(
            f"{path} is not a valid language file ({error!r}). Compare it with en.yaml."
        ) from error


def parse(code: str, fields: Mapping[str, Any]) -> Language:
    """From what a language file holds. Raises KeyError, TypeError or ValueError where that is faulty."""
    prompts = {kind: Prompts(**fields["prompts"][kind]) for kind in get_args(Kind)}
    for kind, entry in prompts.items():
        if entry.choice.count("{text}") != 1 or entry.max_new_tokens < 1:
            raise ValueError(f"{kind} needs a choice that holds {{text}} once, and a budget above 0")
    labels, verdicts = (fields["question_label"], fields["answer_label"]), fields["choice_verdicts"]
    if isinstance(verdicts, str) or len(verdicts) != 2 or verdicts[0] == verdicts[1]:
        raise ValueError("choice_verdicts must be a list of two different words")
    texts = [*labels, *verdicts, *fields["aliases"], *(entry.hint for entry in prompts.values())]
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise ValueError(
            "every label, verdict, alias and hint must be a text that is not empty. Quote True and no"
        )
    names = code, fields["name"], tuple(fields["aliases"])
    return Language(*names, *labels, (verdicts[0], verdicts[1]), prompts, fields.get("atlas", {}))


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
