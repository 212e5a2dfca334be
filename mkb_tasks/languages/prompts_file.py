"""The user's `--prompts` file, which adds languages or replaces some of our wording."""

import logging
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import yaml

from mkb_tasks.core.items import Kind
from mkb_tasks.languages import Language, codes, language, language_code, parse
from probes.errors import UserError
from probes.identity import digest

# The default budget of an added language, which may cost many tokens a word.
_BUDGET = 256
_KEYS = {"name", "prompts", "question_label", "answer_label", "choice_verdicts"}


class Wording:
    """Every language that has prompts, given the file or None."""

    def __init__(self, file: str | Path | None) -> None:
        self._given = _read(Path(file).expanduser()) if file else {}
        self.codes = {*codes(), *self._given}
        self.digests = {code: digest(asdict(own)) for code, own in self._given.items()} or None

    def language(self, code: str) -> Language:
        return self._given.get(code) or language(code)

    def askable(self, wanted: Collection[str]) -> list[str]:
        """Those of the languages that have prompts. It warns of the others, and refuses if there are only those."""
        if lacking := [code for code in wanted if code not in self.codes]:
            message = (
                f"There are no prompts in {', '.join(lacking)}, so only `mkb dump` can use those items. "
                "Give some with --prompts FILE (with lm_eval: MKB_PROMPTS=FILE)."
            )
            if len(lacking) == len(wanted):
                raise UserError(message)
            logging.getLogger(__name__).warning(message)
        return [code for code in wanted if code in self.codes]


def _read(path: Path) -> dict[str, Language]:
    try:
        # This loader leaves every value a text, so that a verdict True or the code no needs no quotes.
        content = yaml.load(path.read_bytes(), yaml.BaseLoader)
        if not isinstance(content, dict) or not content:
            raise ValueError("it holds no languages")
        if content.keys() & _KEYS:
            content = {content["name"]: content}  # A copy of one of our files.
        found = {code: _merge(code, fields) for name, fields in content.items() for code in [_code(name)]}
        if len(found) < len(content):
            raise ValueError("it names a language twice")
    except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UserError(
            f"Cannot use the prompts in {path}: {cause}. docs/languages.md has an example."
        ) from error
    return found


def _code(name: str) -> str:
    code = language_code(name) or name
    if not (code.isascii() and code.isalpha() and code.islower() and len(code) <= 3):
        raise ValueError(f"{name!r} is no language that is known by name, so put its prompts under its code")
    return code


def _merge(code: str, fields: Any) -> Language:
    """What the file leaves out stays as it is in our own file, if the language has one."""
    if not isinstance(fields, dict):
        raise ValueError(f"{code} must hold labels, verdicts or prompts")
    ours: dict[str, Any] = asdict(language(code)) if code in codes() else {"name": code, "prompts": {}}
    given = fields.get("prompts", {})
    known = _KEYS | {"aliases", "atlas", "cues"}  # As a copy of a language file has them.
    if misspelt := (fields.keys() - known) | (given.keys() - set(get_args(Kind))):
        raise ValueError(f"there is no key {min(misspelt)!r}")
    prompts = {}
    for kind in get_args(Kind):
        entry = ours["prompts"][kind] | given.get(kind, {}) if ours["prompts"] else given[kind]
        prompts[kind] = entry | {"max_new_tokens": int(entry.get("max_new_tokens", _BUDGET))}
    ours |= {"choice_verdicts": ours["verdicts"]} if ours["prompts"] else {}
    return parse(code, ours | fields | {"prompts": prompts, "aliases": (), "atlas": {}})
