"""The suites by name. Light to import, so that listing them costs nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from mkb_tasks.core.items import Kind


@dataclass(frozen=True)
class Release:
    """One of the paper's datasets on the Hugging Face Hub."""

    dataset: str
    kind: Kind
    languages: tuple[str, ...]
    split: str | None
    """None reads every split, and drops the rows that they repeat."""
    may_be_parallel: bool = True


FRESHQA_LANGUAGES = ("en", "zh", "vi", "th", "id", "ms", "km", "lo")
RELEASES = {
    "freshqa": Release("SeaLLMs/FreshQA-multilingual-augmented", "premise", FRESHQA_LANGUAGES, "test"),
    "freshorig": Release("SeaLLMs/FreshQA-multilingual", "premise", FRESHQA_LANGUAGES, "test"),
    "searefuse": Release(
        "SeaLLMs/SeaRefuse-test", "entity", ("en", "zh", "id", "th", "vi"), None, may_be_parallel=False
    ),
    "truefalse": Release(
        "SeaLLMs/TrueFalse-Statements-multilingual",
        "statement",
        ("en", "es", "de", "it", "pt", "fr", "hi", "th"),
        "test",
    ),
}
PAPER_SUITES = ("freshqa", "searefuse", "truefalse")
ATLAS_KINDS: dict[str, Kind] = {f"atlas_{kind}": kind for kind in get_args(Kind)}
SUITES = (*RELEASES, *ATLAS_KINDS)


def task_name(suite: str, language: str | None = None, *, choice: bool = False) -> str:
    return "_".join(filter(None, ("mkb", "choice" if choice else None, suite, language)))


Names = str | Iterable[str] | None


def suite_names(given: Names) -> list[str]:
    """From `freshqa,mkb_atlas` or a list like it."""
    entries = [given] if isinstance(given, str) else given or ()
    return [
        name.strip().removeprefix("mkb_") for entry in entries for name in entry.split(",") if name.strip()
    ]
