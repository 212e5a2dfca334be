"""Terminal output in which users' and models' text stays text."""

import json
import os
import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Terminal(Console):
    def on_broken_pipe(self) -> None:
        """The reader has left, as `head` does. The command still writes its files and gives its own status."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def plain(text: object) -> Text:
    """Text that neither rich nor the terminal will interpret."""
    return Text(CONTROL_CODES.sub("\ufffd", str(text)))


def say(text: object = "", *, error: bool = False) -> None:
    Terminal(stderr=error, soft_wrap=True).print(plain(text))


def say_json(values: Iterable[object]) -> None:
    """One value a line."""
    escaped = not Terminal().encoding.startswith("utf")
    try:
        print("\n".join(json.dumps(value, ensure_ascii=escaped) for value in values), flush=True)
    except BrokenPipeError:
        Terminal().on_broken_pipe()


def show_table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Print a table at its full width: a narrow terminal must not clip a number."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for position, name in enumerate(header):
        table.add_column(plain(name), justify="right" if position else "left")
    for row in rows:
        table.add_row(*map(plain, row))
    say(f"\n{title}")
    Terminal(width=1000).print(table)
