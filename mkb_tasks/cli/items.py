"""`mkb items`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mkb_tasks.cli.options import FileOptions, ItemOptions
from mkb_tasks.core.items import Suite
from mkb_tasks.data.catalog import SUITES
from mkb_tasks.render.terminal import say, say_json, show_table
from probes.errors import UserError


def items(
    source: str | None = None,
    /,
    *,
    json: Annotated[bool, Parameter(negative=())] = False,
    selection: ItemOptions | None = None,
    reading: FileOptions | None = None,
) -> None:
    """Show what is read from a suite or a file.

    Parameters
    ----------
    source
        A suite's name or a file.
    json
        Print one item a line.
    """
    selection = selection or ItemOptions()
    if source and source not in SUITES and (Path(source).suffix or Path(source).exists()):
        selection.data = Path(source)
    elif source:
        selection.suite = [source]
    elif not selection.suite and not selection.files():
        raise UserError("Give a suite's name, a file, or --unknown FILE.")
    for suite in selection.load((reading or FileOptions()).settings(**selection.files())).values():
        if json:
            say_json(asdict(item) for members in suite.items.values() for item in members)
        else:
            _print_summary(suite)


def _print_summary(suite: Suite) -> None:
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
