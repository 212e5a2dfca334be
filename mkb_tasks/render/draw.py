"""Draw charts with matplotlib: as SVG for the page, and as PNG and PDF for export."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mkb_tasks.render.blocks import Chart, Matrices, Panel, Series

# Okabe and Ito's colours, then Paul Tol's muted ones. Both sets stay apart under common colour blindness,
# and each place has its own marker too.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000"),
    *("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#117733", "#CC6677"),
)
MARKERS = "os^Dv<>pPX*hd8"
GREY = "#767676"
DASHES = {"line": "-", "dashed": (0, (4, 2)), "dotted": (0, (1, 1.6))}
FALLBACK_FONTS = tuple(f"Noto Sans {s}" for s in ("Thai", "Khmer", "Lao", "Devanagari", "CJK SC", "CJK JP"))
WIDTH = 11.0
STYLE: dict[str, Any] = {
    "axes.edgecolor": "#9aa3ad",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titley": 1.0,
    "font.size": 9.5,
    "grid.color": "#e9ecef",
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "mkb",
    "text.parse_math": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}


def inline_svg(chart: Chart) -> str:
    """An <svg> element. Its text is escaped, and drawn by the browser, which has fonts for every script."""
    with _style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = _chart_figure(chart)
        step = 0.0
        if chart.layer is not None:
            for number, axes in enumerate(figure.axes):
                axes.axvline(chart.layer, color="#444", linewidth=0.8, gid=f"cursor{number}").set_clip_on(
                    False
                )
            first = figure.axes[0]
            step = 72 * figure.get_figwidth() * first.get_position().width / np.ptp(first.get_xlim())
        svg = _encode(figure, "svg").decode(errors="replace")
    svg = svg[svg.index("<svg") :]
    svg = re.sub(r"<metadata>.*?</metadata>", "", svg, count=1, flags=re.S)
    svg = re.sub(r'<g id="cursor\d+">', f'<g class="cursor" data-step="{step:.3f}">', svg)
    return re.sub(r'<g id="\w+">', "<g>", svg)


def pictures(block: Chart | Matrices) -> dict[str, bytes]:
    """The contents of a PNG and a PDF file, by suffix."""
    with _style():
        figure = _chart_figure(block) if isinstance(block, Chart) else _matrix_figure(block)
        return {suffix: _encode(figure, suffix) for suffix in ("png", "pdf")}


@contextmanager
def _style() -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in FALLBACK_FONTS if name in installed)]
    with mpl.style.context(["default", STYLE | {"font.family": fonts}]):
        yield


def _encode(figure: Figure, suffix: str) -> bytes:
    buffer = io.StringIO() if suffix == "svg" else io.BytesIO()
    figure.savefig(buffer, format=suffix, dpi=180 if suffix == "png" else 130)
    content = buffer.getvalue()
    return content.encode(errors="replace") if isinstance(content, str) else content


def _chart_figure(chart: Chart) -> Figure:
    """Margins are fixed, in inches: measuring them would draw every figure twice."""
    count = len(chart.panels)
    columns = count if count <= 5 else 4
    rows = math.ceil(count / columns)
    legends = [chart.panels] if chart.shared else [[panel] for panel in chart.panels]
    labels = [list(dict.fromkeys(s.label for p in part for s in p.series if s.label)) for part in legends]
    room = (WIDTH - 0.6) / len(legends)
    across = [max(1, int(room / (0.55 + 0.072 * min(64, max(map(len, part), default=1))))) for part in labels]
    foot = 0.6 + 0.21 * max(math.ceil(len(part) / count) for part, count in zip(labels, across, strict=True))
    panel_height = 3.0 if columns <= 3 else 1.9
    height = 0.35 + rows * panel_height + (rows - 1) * 0.6 + foot
    figure = Figure((WIDTH, height))
    grid = figure.add_gridspec(
        rows, columns, left=0.06, right=0.99, top=1 - 0.35 / height, bottom=foot / height,
        hspace=0.6 / panel_height, wspace=0.045 * columns if chart.shared else 0.2,
    )  # fmt: skip
    handles: list[dict[str, Any]] = [{} for _ in legends]
    for number, panel in enumerate(chart.panels):
        axes = figure.add_subplot(grid[number], sharey=figure.axes[0] if number and chart.shared else None)
        handles[0 if chart.shared else number] |= _draw_panel(axes, panel)
        axes.set_xlabel(panel.x_label if number + columns >= count else "")
        axes.set_ylabel("" if chart.shared and number % columns else panel.y_label)
    for axes, named, most in zip(figure.axes, handles, across, strict=False):
        corner = (axes.get_position().x0 - 0.01, (foot - 0.45) / height)
        names = list(map(_printable, named))
        figure.legend(named.values(), names, loc="upper left", bbox_to_anchor=corner, ncols=most)
    return figure


def _draw_panel(axes: Axes, panel: Panel) -> dict[str, Any]:
    """Returns what the legend shows for each label."""
    handles = {series.label: _draw_series(axes, series) for series in panel.series}
    axes.set_title(_printable(panel.title))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    return {label: handle for label, handle in handles.items() if label}


def _draw_series(axes: Axes, series: Series) -> Any:
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    colour = GREY if series.colour is None else PALETTE[series.colour % len(PALETTE)]
    marker = "_" if series.colour is None else MARKERS[series.colour % len(MARKERS)]
    if series.style == "cloud":
        axes.plot(x, y, marker, color=colour, markersize=4, alpha=0.6, markeredgewidth=0, rasterized=True)
        return axes.plot([], [], marker, color=colour)[0]
    if series.band:
        axes.fill_between(x, *series.band, color=colour, alpha=0.13, linewidth=0)
    marked = (series.style == "line" and series.colour is not None) or len(x) == 1
    return axes.plot(
        x, y, color=colour, linestyle=DASHES[series.style], linewidth=1.5,
        marker=marker if marked else "", markersize=4, markevery=max(1, len(x) // 14),
    )[0]  # fmt: skip


def _matrix_figure(matrices: Matrices) -> Figure:
    names, position = list(map(_printable, matrices.languages)), list(matrices.layers).index(matrices.layer)
    side = 1.2 + 0.42 * max(len(names), 5)
    columns = min(2, len(matrices.values))
    rows = math.ceil(len(matrices.values) / columns)
    figure = Figure((side * columns, side * rows + 0.3), layout="constrained")
    figure.supxlabel(f"Layer {matrices.layer}. † does not beat its control.", fontsize=9)
    for number, (title, values) in enumerate(matrices.values.items()):
        axes = figure.add_subplot(
            rows, columns, number + 1, title=title, xlabel="tested on", ylabel="trained on"
        )
        axes.pcolormesh(values[position], cmap="Blues", vmin=0.5, vmax=1)
        for (source, target), share in np.ndenumerate(values[position]):
            mark = "†" if matrices.weak[title][position, source, target] else ""
            text = "–" if np.isnan(share) else f"{100 * share:.0f}{mark}"
            colour = "white" if share > 0.8 else "black"
            axes.text(
                target + 0.5, source + 0.5, text, ha="center", va="center", color=colour, in_layout=False
            )
        axes.set_xticks(np.arange(len(names)) + 0.5, names)
        axes.set_yticks(np.arange(len(names)) + 0.5, names)
        axes.invert_yaxis()
        axes.grid(False)
    return figure


def _printable(text: str) -> str:
    """Control codes and half surrogates have no glyph, and a long name would cover the figure."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= 64 else f"{text[:63]}…"
