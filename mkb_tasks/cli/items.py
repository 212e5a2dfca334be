"""`mkb items`"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from mkb_tasks.cli.options import FileOptions, ItemOptions
from probes.errors import UserError

if TYPE_CHECKING:
    from mkb_tasks.core.items import Suite


def items(
    source: str | None = None,
    /,
    *,
    json: Annotated[bool, Parameter(negative=())] = False,
    unknown: Annotated[list[Path] | None, Parameter(negative=())] = None,
    known: Annotated[list[Path] | None, Parameter(negative=())] = None,
    languages: str | None = None,
    limit: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    reading: FileOptions | None = None,
) -> None:
    """Show what is read from a suite or a file.

    Parameters
    ----------
    source
        A suite's name or a file.
    json
        Print one item a line.
    unknown
        A file of false or unanswerable items only, which needs no labels.
    known
        A file of true or answerable items only.
    languages
        Codes or names, such as en,th. Default: all.
    limit
        Items for each language.
    """
    from mkb_tasks.data.catalog import SUITES

    selection = ItemOptions(unknown=unknown, known=known, languages=languages, limit=limit)
    if source and source not in SUITES and (Path(source).suffix or Path(source).exists()):
        selection.data = Path(source)
    elif source:
        selection.suite = [source]
    elif not unknown and not known:
        raise UserError("Give a suite's name, a file, or --unknown FILE.")
    for suite in selection.load((reading or FileOptions()).settings(**selection.files())).values():
        (_print_json if json else _print_summary)(suite)


def _print_json(suite: "Suite") -> None:
    from mkb_tasks.render.terminal import say_json

    say_json(asdict(item) for members in suite.items.values() for item in members)


def _print_summary(suite: "Suite") -> None:
    from mkb_tasks.render.terminal import say, show_table

    shape = "" if len(suite.items) == 1 else ", parallel" if suite.parallel else ", not parallel"
    say(f"{suite.name}: {suite.kind} items{shape}")
    say(", ".join(f"{key} {value}" for key, value in suite.source.items()))
    counts = [
        [code, len(members), sum(i.unknown for i in members), len({i.group for i in members})]
        for code, members in suite.items.items()
    ]
    show_table("Counts", ["language", "items", "unknown", "groups"], counts)
    say("\nOne known and one unknown item")
    for code, members in suite.items.items():
        for unknown, label in ((False, "known  "), (True, "unknown")):
            if item := next((item for item in members if item.unknown == unknown), None):
                say(f"{code} {label} {item.text[:200]}")
