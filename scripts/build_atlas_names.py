"""One language's share of atlas: its templates, and every name with its article or preposition."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import regex
from babel import Locale, UnknownLocaleError
from babel.core import get_global
from build_atlas_blend import invent
from build_atlas_places import fold, is_real, names_in_cldr

from mkb_tasks.data.atlas import Fact
from probes.errors import UserError

Section = Mapping[str, Any]
Names = dict[str, dict[str, str]]

# CLDR's Khmer, Lao and German names carry line-break hints, which no one types.
LINE_BREAK_HINTS = dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{SOFT HYPHEN}"))


def wording(
    code: str, section: Section, facts: Mapping[str, Sequence[Fact]], frozen: Names, *, like: Section
) -> tuple[Section, Names]:
    """The templates, checked against those of `like`, and the phrases that fill them by code.

    Invented names that are `frozen` stay as they are.
    """
    names: Names = {}
    for fact in (*facts["claims"], *facts["entities"]):
        subject_type, object_type = fact.relation.split("_")
        for name_type, key in ((subject_type, fact.subject), (object_type, fact.true_object)):
            if name_type in ("currency", "script") and key:
                names[key] = _phrases(section, name_type, key, _word(code, section, key))
            elif key:
                names[key] = _phrases(section, name_type, key, cldr_name(code, name_type, key))
    for fact in facts["entities"]:
        subject_type, other = fact.relation.partition("_")[0], fact.stand_in.partition("+")[2]
        if fact.stand_in in frozen:
            name = frozen[fact.stand_in]["name"]
        elif blend := invented_names(code, subject_type, *sorted((fact.subject, other))):
            name = blend[fact.subject > other]
        else:
            raise UserError(
                f"In {code}, the names of {fact.group} make no invented ones. Teach build_atlas_blend.py the "
                "script's syllables, or make a new version with --select."
            )
        # It takes the article of the name whose beginning it has.
        names[fact.stand_in] = _phrases(section, subject_type, fact.subject, name)
    templates = section.get("templates", {})
    _check_templates(code, templates, like["templates"], facts["claims"], names)
    return templates, dict(sorted(names.items()))


@cache
def invented_names(code: str, name_type: str, one: str, other: str) -> tuple[str, str] | None:
    from rapidfuzz.distance.Levenshtein import distance

    sources = [cldr_name(code, name_type, key) for key in (one, other)]

    def refused(name: str) -> bool:
        # Asking this of every language would leave too few couples. Their spellings mostly follow the English.
        too_close = code == "en" and any(distance(fold(name), fold(source)) < 3 for source in sources)
        return too_close or is_real(name, code)

    return invent(*sources, real=_all_names(code), is_real=refused)


@cache
def _all_names(code: str) -> str:
    return "\n".join(names_in_cldr(code)).translate(LINE_BREAK_HINTS).casefold()


def _word(code: str, section: Section, key: str) -> str:
    if key not in section.get("words", {}):
        raise UserError(f"Add {key} to atlas.words in {code}.yaml.")
    return section["words"][key]


@cache
def cldr_name(code: str, name_type: str, key: str) -> str:
    try:
        locale = Locale.parse(code)
    except (UnknownLocaleError, ValueError) as error:
        raise UserError(f"CLDR has no locale {code!r}. Remove the atlas section of {code}.yaml.") from error
    if name_type == "city":
        name = locale.time_zones.get(key, {}).get("city")
        # CLDR leaves out a city that is spelt as in the zone's id, which is a name only in Latin script.
        if name is None and _writes_latin(locale):
            name = key.rpartition("/")[2].replace("_", " ")
    else:
        name = (locale.languages if name_type == "language" else locale.territories).get(key)
    if not name or (not _writes_latin(locale) and any(map(_is_latin, name))):
        raise UserError(
            f"CLDR has no {locale.english_name} name for the {name_type} {key}, so atlas cannot be parallel. "
            f"Remove the atlas section of {locale}.yaml."
        )
    # French has "Tripoli (Libye)".
    return unicodedata.normalize("NFC", name.translate(LINE_BREAK_HINTS).partition(" (")[0])


def _writes_latin(locale: Locale) -> bool:
    return (locale.script or get_global("likely_subtags")[locale.language].split("_")[1]) == "Latn"


def _is_latin(character: str) -> bool:
    return unicodedata.name(character, "").startswith("LATIN")


def _phrases(section: Section, name_type: str, key: str, name: str) -> dict[str, str]:
    """In `phrases`, the first entry is the default, and a later one lists the codes that it is `for`. In
    `inflections`, the first pattern that the name matches is replaced."""
    default, *exceptions = section.get("phrases", {}).get(name_type, [{name_type: "{}"}])
    patterns = default | next((entry for entry in exceptions if key in entry["for"].split()), {})
    phrases = {slot: pattern.format(name) for slot, pattern in patterns.items() if slot != "for"}
    for slot, rules in section.get("inflections", {}).items():
        if slot.rpartition("_")[2] == name_type:
            fitting = (
                regex.sub(old, new, name, count=1) for old, new in rules.items() if regex.search(old, name)
            )
            phrases[slot] = next(fitting, name)
    return {"name": name} | phrases


def _check_templates(
    code: str, templates: Section, like: Section, facts: Sequence[Fact], names: Names
) -> None:
    example = {fact.relation: fact for fact in facts}
    for kind, by_relation in like.items():
        for relation, expected in by_relation.items():
            found = templates.get(kind, {}).get(relation, [])
            if len(found) != len(expected):
                raise UserError(
                    f"{code}.yaml needs {len(expected)} atlas templates for {kind}.{relation}, as in en.yaml."
                )
            fact = example[relation]
            keys = [fact.subject] if kind == "entity" else [fact.subject, fact.true_object]
            choices = [[slot for slot in names[key] if slot != "name"] for key in keys]
            for template in found:
                used = re.findall(r"\{(\w+)\}|[{}]", template)
                if len(used) != len(keys) or not all(set(used) & set(slots) for slots in choices):
                    wanted = " and ".join(" or ".join(f"{{{slot}}}" for slot in slots) for slots in choices)
                    raise UserError(f"In {code}.yaml, {template!r} must hold {wanted}, and no other slot.")
