"""Tables and notes as plain text and as Markdown, in which users' and models' text stays text."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from mkb_tasks.render.blocks import Block, Cell, Finding, Note, Table
from mkb_tasks.render.terminal import say, show_table

# Control codes, direction overrides, and what UTF-8 or XML cannot hold.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What Markdown, or GitHub on top of it, would turn into markup, a link, a mention or an emoji.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$#@]|://|www\.|:[\w+-]+:|(?<![^\W_])_|_(?![^\W_])", re.I)


def one_line(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def cell_text(cell: Cell | str | float) -> str:
    if not isinstance(cell, Cell):
        return one_line(str(cell))
    return cell.text + ("†" if cell.weak else "") + (f" ({cell.note})" if cell.note else "")


def markdown(title: str, blocks: Iterable[Block]) -> str:
    return "\n\n".join([f"## {_inert(title)}", *(part for block in blocks for part in _parts(block))]) + "\n"


def _parts(block: Block) -> Iterator[str]:
    if isinstance(block, Finding):
        yield f"**{_inert(block.claim)}** {_inert(block.evidence)}".strip()
    elif isinstance(block, Note):
        yield f"> {'**Warning:**' if block.warning else 'Note:'} {_inert(block.text)}"
    elif isinstance(block, Table):
        yield f"### {_inert(block.title)}"
        yield _inert(block.how)
        rule = "|".join("---" if isinstance(cell, str) else "--:" for cell in block.rows[0])
        yield "\n".join([_row(block.columns), f"|{rule}|", *map(_row, block.rows)])


def _row(cells: Iterable[Cell | str | float]) -> str:
    texts = map(cell_text, cells)
    return "| " + " | ".join(_code(t).replace("|", r"\|") if MARKUP.search(t) else t for t in texts) + " |"


def _inert(text: str) -> str:
    return " ".join(_code(word) if MARKUP.search(word) else word for word in one_line(text).split())


def _code(text: str) -> str:
    """A code span, as GitHub links addresses and mentions people in spite of backslashes."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, space = "`" * (longest + 1), " " * bool(longest)
    return f"{fence}{space}{text}{space}{fence}"


def show_blocks(blocks: Iterable[Block]) -> None:
    for previous, block in pairwise([None, *blocks]):
        if isinstance(block, Table):
            rows = (map(cell_text, row) for row in block.rows)
            show_table(one_line(f"{block.title}. {block.how}"), block.columns, map(list, rows))
        elif isinstance(block, Finding):
            say("\n" * (not isinstance(previous, Finding)) + one_line(f"{block.claim} {block.evidence}"))
        elif isinstance(block, Note):
            say(one_line(f"{'Warning' if block.warning else 'Note'}: {block.text}"))
