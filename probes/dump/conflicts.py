"""Why a run may not add to an existing dump. Each check names the first differences that it finds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from probes.dump.manifest import Layout, Row

# These only describe a model: the same weights may be moved, or reached through another branch.
_DESCRIPTIONS = ("name", "revision", "commit", "adapter")
_MODEL_PARTS = {
    "dtype": "dtype",
    "template": "chat template",
    "prompt": "text that the template puts before an item",
    "tokenizer": "tokenizer",
    "token_rule": "token rule",
}


def layout_conflicts(stored: Layout, wanted: Layout) -> Iterator[str]:
    yield from model_conflicts(stored.model, wanted.model)
    for part in ("layers", "poolings", "width"):
        if getattr(stored, part) != getattr(wanted, part):
            yield _difference(part, getattr(stored, part), getattr(wanted, part))


def model_conflicts(old: Mapping[str, Any], new: Mapping[str, Any], place: str = "the dump") -> Iterator[str]:
    """`old` is the record of a model in `place`."""
    # Another dtype always has other weights, and saying so would hide the cause.
    if old.get("weights") != new.get("weights") and old.get("dtype") == new.get("dtype"):
        changed = [part for part in _DESCRIPTIONS if old.get(part) != new.get(part)]
        names = [_difference(part, old.get(part), new.get(part), place) for part in changed]
        yield f"the weights differ ({'; '.join(names) or 'though the model has the same name and revision'})"
    for part, label in _MODEL_PARTS.items():
        # Format 1 of the record has another digest of the template. Its `prompt` shows what the template does.
        read = bool if part == "template" and old.get("format") != new.get("format") else str
        if read(old.get(part)) != read(new.get(part)):
            yield _difference(label, old.get(part), new.get(part), place)
    # Only settings that both have are compared, as releases of transformers add and drop some.
    old, new = old.get("settings", {}), new.get("settings", {})
    changed = [name for name in old if name in new and old[name] != new[name]]
    yield from (_difference(f"model setting {name}", old[name], new[name], place) for name in changed[:3])


def row_conflicts(stored: Sequence[Row], wanted: Sequence[Row], *, same_source: bool) -> Iterator[str]:
    """A stored item that is not wanted lies past a limit, or may be deleted if the source has changed."""
    counts = Counter(row.id for row in wanted)
    yield from (f"{count} items have the id {id_!r}" for id_, count in counts.items() if count > 1)
    by_id = {row.id: row for row in wanted}
    for old in stored:
        if old.id in by_id:
            for name, label in {"text": "text", "unknown": "label", "group": "group", "pair": "pair"}.items():
                if (before := getattr(old, name)) != (now := getattr(by_id[old.id], name)):
                    yield _difference(f"{label} of item {old.id!r}", before, now)
        elif not same_source:
            yield f"the source has changed, and item {old.id!r} is in the dump but not in this run"


def translation_conflicts(rows: Mapping[str, Sequence[Row]]) -> Iterator[str]:
    """In a parallel suite, an id has one label and one group in every language."""
    first: dict[str, tuple[str, Row]] = {}
    for language, some in rows.items():
        for row in some:
            other_language, other = first.setdefault(row.id, (language, row))
            if (row.unknown, row.group) != (other.unknown, other.group):
                yield f"item {row.id!r} has another label or group in {language} than in {other_language}"


def _difference(label: str, old: object, new: object, place: str = "the dump") -> str:
    return f"{label}: {_shown(old)} in {place}, {_shown(new)} now"


def _shown(value: object) -> str:
    text = "none" if value is None else repr(value)
    return text if len(text) <= 160 else f"{text[:75]} ... {text[-75:]}"
