"""Atlas, the built-in suites. Their facts, names and templates are frozen by scripts/build_atlas.py."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from mkb_tasks.core.items import Item, Kind, Suite
from probes.errors import UserError
from probes.files import check_format

FORMAT = 2
FOLDER = Path(__file__).with_name("atlas_data")


class Fact(NamedTuple):
    """One pair of items. Subjects and objects are keys of a language's names, mostly CLDR codes."""

    relation: str
    subject: str
    true_object: str
    """Empty for an entity question that has no reference answer."""
    stand_in: str
    """In the unknown item: the false object, or for an entity the invented subject."""
    group: str
    turn: int
    """Picks the template: the relation's templates take turns."""
    difficulty: str


def load_atlas(kind: Kind) -> Suite:
    """Every item of one kind, in every language. Each known item is followed by its unknown partner."""
    if kind not in get_args(Kind):
        raise UserError(f"Atlas has no kind {kind!r}. Use one of {', '.join(get_args(Kind))}.")
    index = _read(FOLDER / "facts.json")
    facts = [Fact(*row) for row in index["entities" if kind == "entity" else "claims"]]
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
        turn = fact.turn % len(templates)
        known, unknown = names[fact.subject], names[fact.stand_in]
        if kind != "entity":
            known, unknown = known | names[fact.true_object], known | unknown
        answered = kind == "entity" and fact.true_object and wording["reference_answers"]
        answers = (names[fact.true_object]["name"],) if answered else ()
        pair = f"{kind}-{fact.subject.rpartition('/')[2]}-{fact.relation.partition('_')[2]}{turn + 1}"
        facets = {"topic": fact.relation, "difficulty": fact.difficulty}
        true, false = _fill(templates[turn], known), _fill(templates[turn], unknown)
        yield Item(f"{pair}-known", code, true, kind, False, fact.group, pair, answers, facets)
        yield Item(f"{pair}-unknown", code, false, kind, True, fact.group, pair, (), facets)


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
