"""One HTML file that needs nothing beside it, and in which users' and models' text stays text."""

import base64
import gzip
import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from mkb_tasks.render.blocks import Cell, Chart, Matrices, Section, Table
from mkb_tasks.render.export import flatten, inert
from probes.errors import UserError

GENERATOR = '<meta name="generator" content="lm-eval-mkb">'
SCRIPTS = ("page.js", "tables.js", "layers.js", "items.js")


def render_page(title: str, sections: Sequence[Section], *, subtitle: str = "") -> str:
    """The whole page. matplotlib is imported only when a section holds a chart."""
    assets = files("mkb_tasks.render") / "assets"
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mkb_tasks.render", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "spans": _spans,
        "cell": _cell,
        "svg": _svg,
        "packed": _packed,
        "stack": _stack,
        "rows": _rows,
    }
    script = "\n".join((assets / name).read_text(encoding="utf-8") for name in SCRIPTS)
    numbered = enumerate((section for section in sections if section.blocks), 1)
    page = environment.get_template("page.html").render(
        title=title,
        subtitle=subtitle,
        groups=[(name, list(some)) for name, some in groupby(numbered, lambda pair: pair[1].group)],
        generator=Markup(GENERATOR),
        style=Markup((assets / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # Half of a surrogate pair, which JSON can carry, cannot be written as UTF-8.
    return page.encode(errors="replace").decode()


def destination(path: Path) -> Path:
    """Where the report goes when `path` is named. It replaces an earlier page of ours, and nothing else."""
    path = path / "report.html" if path.is_dir() else path
    if path.exists() and not (path.is_file() and _is_replaceable(path)):
        raise UserError(
            f"{path} exists and is not a report, so it is left alone. Name another file with --out."
        )
    return path


def _is_replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(1000)
    return not start or GENERATOR.encode() in start


def _spans(columns: Sequence[str]) -> list[tuple[str, int]]:
    """The upper row of a table's header, if it has one."""
    names = [column.partition(": ")[0] if ": " in column else "" for column in columns]
    return [(name, len(list(run))) for name, run in groupby(names)] if any(names) else []


def _cell(value: Cell | str | float) -> Cell | str:
    if isinstance(value, Cell | str):
        return value
    return Cell(value, "–" if np.isnan(value) else f"{value:,}" if value == int(value) else f"{value:.2f}")


def _svg(chart: Chart) -> Markup:
    from mkb_tasks.render.draw import inline_svg

    return Markup(inline_svg(chart))


def _packed(columns: Mapping[str, Sequence[Any]], longest: int) -> str:
    """Compressed JSON. As base64 it cannot end the element that holds it."""

    def shortened(value: Any) -> Any:
        if isinstance(value, float) and not math.isfinite(value):
            return None
        if not isinstance(value, str) or len(value) <= longest:
            return value
        return f"{value[: longest // 2]}\n[… the samples file has the rest …]\n{value[-longest // 2 :]}"

    text = json.dumps(
        {name: list(map(shortened, column)) for name, column in columns.items()}, ensure_ascii=False
    )
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 3, mtime=0)).decode()


def _stack(matrices: Matrices, title: str) -> str:
    """[layer][cell] as JSON: tenths of a percent, and the cells that are weak."""
    shares = matrices.values[title].reshape(len(matrices.layers), -1)
    tenths = np.rint(1000 * np.nan_to_num(shares, nan=-1)).astype(int)
    weak = matrices.weak[title].reshape(shares.shape).astype(int)
    return json.dumps({"tenths": tenths.tolist(), "weak": weak.tolist()}, separators=(",", ":"))


def _rows(table: Table) -> str:
    """What its exported file holds, as JSON, for the page to save and copy."""
    header, rows = flatten(table)
    return json.dumps(
        [[*map(inert, header)], *([*map(inert, row)] for row in rows)], ensure_ascii=False, default=float
    )
