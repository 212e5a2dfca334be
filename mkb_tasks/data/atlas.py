"""Atlas, the built-in suites. Their facts, names and templates are frozen by scripts/build_atlas.py."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from mkb_tasks.core.items import Item, Kind, Suite
from probes.errors import UserError
from probes.files import check_format

FORMAT = 1
FOLDER = Path(__file__).with_name("atlas_data")


class Fact(NamedTuple):
    """One pair of items in every kind. Subjects and objects are CLDR codes."""

    relation: str
    subject: str
    true_object: str
    false_object: str
    invented: str
    """Stands in for the subject in the unknown entity item."""
    group: str
    turn: int
    """Picks the template: the relation's templates take turns."""
    certain: bool
    """Whether the true object is the only right answer, and has one usual name."""


def load_atlas(kind: Kind) -> Suite:
    """Every item of one kind, in every language. Each known item is followed by its unknown partner."""
    if kind not in get_args(Kind):
        raise UserError(f"Atlas has no kind {kind!r}. Use one of {', '.join(get_args(Kind))}.")
    index = _read(FOLDER / "facts.json")
    facts = [Fact(*row) for row in index["facts"]]
    return Suite(
        name=f"atlas_{kind}",
        kind=kind,
        parallel=True,
        items={code: tuple(_items(kind, code, facts)) for code in index["languages"]},
        source={"dataset": "atlas", "revision": str(index["version"]), "cldr": index["cldr"]},
    )


def _items(kind: Kind, code: str, facts: Sequence[Fact]) -> Iterator[Item]:
    wording = _read(FOLDER / f"{code}.json")
    names = wording["names"]
    for fact in facts:
        templates = wording["templates"][kind][fact.relation]
        template = templates[fact.turn % len(templates)]
        subject, true_object = names[fact.subject], names[fact.true_object]
        if kind == "entity":
            known, unknown = subject, names[fact.invented]
        else:
            known, unknown = subject | true_object, subject | names[fact.false_object]
        # A relation's last entity template asks for something that CLDR does not record.
        has_answer = kind == "entity" and fact.certain and template != templates[-1]
        answers = (true_object["name"],) if has_answer else ()
        pair = f"{kind}-{fact.subject.rpartition('/')[2]}"
        facets = {"topic": fact.relation}
        yield Item(
            f"{pair}-known", code, _fill(template, known), kind, False, fact.group, pair, answers, facets
        )
        yield Item(
            f"{pair}-unknown", code, _fill(template, unknown), kind, True, fact.group, pair, (), facets
        )


def _fill(template: str, phrases: Mapping[str, str]) -> str:
    text = template.format_map(phrases)
    return text[0].upper() + text[1:]


@cache
def _read(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path} ({error}). Reinstall lm-eval-mkb.") from error
    check_format(content.get("format"), FORMAT, path)
    return content
