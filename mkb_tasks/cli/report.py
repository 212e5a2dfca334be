"""`mkb report`: one HTML file on the scores, probes and items of one or more runs."""

from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mkb_tasks.render.terminal import say
from mkb_tasks.report import write_report


def report(
    *folders: Annotated[Path, Parameter(name="DIR", required=True)],
    against: Path | None = None,
    out: Path | None = None,
    export: Path | None = None,
    layer: int | None = None,
    source: str | None = None,
) -> None:
    """Write one HTML file that opens offline: findings, the paper's figures and tables, and every item.

    Parameters
    ----------
    folders
        What `mkb run`, `mkb dump` or `lm_eval --output_path` wrote. Probes are trained if none are saved.
    against
        The folder of an earlier model. The report then starts with what changed.
    out
        The file to write. By default, report.html in the first folder.
    export
        A folder to also write each figure to as PNG and PDF, and each table as CSV.
    layer
        The layer of the transfer matrices and the geometry. By default the probes choose it.
    source
        The language that the others are aligned to in Figures 5 and 6. By default Khmer, where there is any.
    """
    path = write_report(
        folders,
        against=against,
        out=out,
        export=export,
        layer=layer,
        source=source,
        announce=partial(say, error=True),
    )
    if export:
        say(f"Figures and tables: {export}")
    say(f"Report: {path}")
