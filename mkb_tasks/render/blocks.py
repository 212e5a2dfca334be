"""What a page is made of. Each figure and table is described once here, for the page and for export alike."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray

from mkb_tasks.stats.figures import Figure
from probes.estimate import Estimate, Interval


@dataclass(frozen=True)
class Cell:
    """A figure in a table. Plain strings and numbers may stand in a row too."""

    value: float
    """What the column sorts by and the CSV holds."""
    text: str
    interval: tuple[float, float] | None = None
    note: str = ""
    """Small print under the figure."""
    weak: str = ""
    """Why the figure should not be believed. The page marks such a cell."""
    shade: float | None = None
    """Depth of the background, from 0 to 1."""


def percent(figure: Figure | Estimate | Interval | float, *, shaded: bool = False) -> Cell:
    """`shaded` is for figures whose chance level is 50%."""
    shown = figure if isinstance(figure, Figure) else Figure.of(figure)
    text, low, high = (points(share, shown.signed) for share in (shown.value, shown.low, shown.high))
    cell = Cell(
        100 * shown.value, text, weak=shown.caveat, shade=max(0, 2 * shown.value - 1) if shaded else None
    )
    if math.isnan(shown.value + shown.low + shown.high):
        return cell
    return replace(cell, interval=(100 * shown.low, 100 * shown.high), note=f"{low} to {high}")


def points(share: float, signed: bool = False) -> str:
    """A share as a percentage, or a difference of shares in points."""
    return "–" if math.isnan(share) else f"{100 * share:{'+' if signed else ''}z.1f}".replace("-", "−")


def in_words(found: Figure | Estimate) -> str:
    """Such as `41.5% (33.8 to 49.6)` or `+3.1 points (−0.4 to +6.6)`."""
    figure = found if isinstance(found, Figure) else Figure.of(found)
    cell = percent(figure)
    words = (
        f"{cell.text}{' points' if figure.signed else '%'} ({cell.note or 'too few items for an interval'})"
    )
    return "unmeasured" if math.isnan(figure.value) else words


Row = Mapping[str, Cell | str | float]
"""By column heading."""


@dataclass(frozen=True)
class Table:
    name: str
    """Of the exported file."""
    title: str
    how: str
    """One line on how to read it."""
    columns: Sequence[str]
    """Neighbours such as `Hinted: recall` and `Hinted: score` share a heading in the page."""
    rows: Sequence[Sequence[Cell | str | float]]
    folded: bool = False
    """Whether the page shows only the title until it is clicked."""

    @classmethod
    def of(cls, name: str, title: str, how: str, rows: Iterable[Row], *, folded: bool = False) -> "Table":
        """With every column that any row has, and a dash where a row lacks it."""
        listed, absent = list(rows), percent(math.nan)
        columns = list(dict.fromkeys(column for row in listed for column in row))
        return cls(
            name, title, how, columns, [[row.get(c, absent) for c in columns] for row in listed], folded
        )


@dataclass(frozen=True)
class Series:
    label: str
    x: ArrayLike
    y: ArrayLike
    band: tuple[ArrayLike, ArrayLike] | None = None
    """The low and high ends of an interval around `y`."""
    style: Literal["line", "dashed", "dotted", "cloud"] = "line"
    colour: int | None = 0
    """A place in the palette, which also picks the marker; None is grey."""


@dataclass(frozen=True)
class Panel:
    title: str
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    how: str
    panels: Sequence[Panel]
    layer: int | None = None
    """For an x axis of layers: where the line that follows the section's slider starts."""
    shared: bool = True
    """Whether the panels have one y scale and one legend."""
    folded: bool = False


@dataclass(frozen=True)
class Matrices:
    """Language-by-language shares at every layer. The page shows the layer that its slider picks."""

    name: str
    title: str
    how: str
    layers: Sequence[int]
    layer: int
    languages: Sequence[str]
    values: Mapping[str, NDArray[Any]]
    """By title, [layer, source, target]."""
    weak: Mapping[str, NDArray[Any]]
    """Likewise: true where a value does not beat its control."""
    folded: bool = False


@dataclass(frozen=True)
class Slider:
    """Picks the layer for every figure of its section."""

    layers: Sequence[int]
    layer: int
    best: int


@dataclass(frozen=True)
class Finding:
    claim: str
    evidence: str = ""
    size: float = 0.0
    """What findings are ranked by: a share of the range that the figure can cover, such as 50 to 100 for a score."""


@dataclass(frozen=True)
class Note:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Browser:
    """Items to search and page through."""

    name: str
    parts: Mapping[str, Mapping[str, Sequence[Any]]]
    """[language][column][item]."""
    longest_text: int
    """In the page, a longer text loses its middle."""


Block = Table | Chart | Matrices | Slider | Finding | Note | Browser


@dataclass(frozen=True)
class Section:
    title: str
    how: str
    blocks: Sequence[Block]
    group: str = ""
    """The fold that the section stands in. Without one, it is always shown."""


def series_of(label: str, x: ArrayLike, figures: Sequence[Figure], colour: int) -> Series:
    """In percent, with intervals."""
    values, low, high = (
        [100 * getattr(figure, part) for figure in figures] for part in ("value", "low", "high")
    )
    return Series(label, x, values, (low, high), colour=colour)
