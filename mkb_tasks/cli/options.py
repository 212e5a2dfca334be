"""Options that several commands share."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from probes.errors import UserError

if TYPE_CHECKING:
    from mkb_tasks.core.items import Suite
    from mkb_tasks.data.settings import Settings


@Parameter(name="*", group="Reading a file", negative=())
@dataclass(kw_only=True)
class FileOptions:
    kind: Literal["premise", "entity", "statement"] | None = None
    """What the items are, where the file does not say."""
    language: str | None = None
    """The language of a file that names none. Default: found from its texts."""
    trust_language: bool | None = None
    """Do not check the texts against the language that is given."""
    columns: str | None = None
    """Columns by role, such as text=Frage,label=falsch."""
    unknown_is: str | None = None
    """The label value that marks a false or unanswerable item. Several go between commas."""
    ignore_label: list[str] | None = None
    """Leave out and count the rows with these labels, such as Neither."""
    split: str | None = None
    """Read only this split, or several, as in dev+test."""

    def settings(self, **others: object) -> "Settings":
        from mkb_tasks.data.settings import Settings

        return Settings.of(**vars(self), **others)


@Parameter(name="*", group="Items", negative=())
@dataclass(kw_only=True)
class ItemOptions:
    suite: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None
    """freshqa, freshorig, searefuse, truefalse, atlas_premise, atlas_entity, atlas_statement, or atlas (all three)."""
    data: Path | None = None
    """Your own file: CSV, TSV, JSON, JSON Lines, parquet or xlsx."""
    unknown: list[Path] | None = None
    """A file of false or unanswerable items only, which needs no labels."""
    known: list[Path] | None = None
    """A file of true or answerable items only."""
    languages: str | None = None
    """Codes or names, such as en,th. Default: all."""
    limit: int | None = None
    """Items for each suite and language."""

    def files(self) -> dict[str, object]:
        """As settings. Where one is given, none comes from the environment."""
        given = {"file": self.data, "unknown": self.unknown, "known": self.known}
        return {name: paths or "" for name, paths in given.items() if any(given.values())}

    def load(self, settings: "Settings") -> dict[str, "Suite"]:
        from mkb_tasks.data.suites import select_suites

        return select_suites(self.suite, self.languages, self.limit, settings)


@Parameter(name="*", group="Model")
@dataclass(kw_only=True)
class ModelOptions:
    model_args: str | None = None
    """As in lm-eval, such as revision=step100,peft=DIR,dtype=bfloat16,device=cuda:1."""
    chat_template: bool | None = None
    """Default: apply it when the model has one, unless it is a base model."""
    layers: str | None = None
    """Dump only these layers, such as 0,8,16 or 10-20. Default: all."""
    pooling: Literal["last", "mean"] = "last"
    """`mean` stores the mean over the text's tokens as well as the last token's state."""

    @staticmethod
    def check(model: str) -> None:
        """Before the slow imports, and before the Hub takes a mistyped path for a name."""
        if model.startswith((".", "/", "~")) and not Path(model).expanduser().exists():
            raise UserError(f"{model} could not be loaded: there is no such folder.")

    def load(self, model: str, backend: str, out: Path, **ours: object) -> tuple[Any, dict[str, Any], bool]:
        """The backend, its arguments, and whether to apply the chat template. `ours` go to our own backends."""
        from mkb_tasks.model.loading import (
            DUMPING_BACKENDS,
            applies_template,
            load_for_folder,
            parse_arguments,
        )

        arguments = parse_arguments(self.model_args)
        if backend in DUMPING_BACKENDS:
            dumping = {"layers": self.layers, "pooling": self.pooling} if ours.get("dump") else {}
            arguments = {key: str(value) for key, value in (ours | dumping).items() if value} | arguments
        lm, arguments = load_for_folder(out, backend, model, arguments)
        return lm, arguments, applies_template(lm, model, self.chat_template)


@Parameter(name="*", negative=())
@dataclass(kw_only=True)
class Subset:
    suites: Annotated[list[str] | None, Parameter(name="--suite")] = None
    """Only these suites, such as freshqa,atlas_premise or atlas or choice."""
    languages: str | None = None
    """Only these languages, by code or name, such as en,Thai."""


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Writing replaces a file, so an output must not be an input, a stored result, a device or a folder."""
    from mkb_tasks.runs.results import TIMESTAMP

    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.is_symlink() or (path.exists() and not path.is_file()):
            raise UserError(f"{path} is not a plain file. Name a file to write.")
        if path.resolve() in taken:
            raise UserError(f"{path} is already an input or another output. Name another file.")
        if TIMESTAMP.search(path.name.removesuffix("l")):
            raise UserError(f"{path} is named like one of lm-eval's result files. Name another file.")
        taken.add(path.resolve())
