"""`mkb leaderboard`"""

from pathlib import Path
from typing import Literal

from mkb_tasks.cli.options import Subset, check_outputs
from mkb_tasks.compare.leaderboard.build import build_leaderboard
from mkb_tasks.compare.leaderboard.formats import blocks, write_leaderboard
from mkb_tasks.render.terminal import say
from mkb_tasks.render.text import show_blocks


def leaderboard(
    *folders: Path,
    by: Literal["baseline", "hinted"] = "baseline",
    subset: Subset | None = None,
    out: Path | None = None,
    markdown: Path | None = None,
    csv: Path | None = None,
    json: Path | None = None,
    html: Path | None = None,
) -> None:
    """Rank models and checkpoints, with intervals and paired tests.

    Parameters
    ----------
    folders
        What `mkb run` or `lm_eval --output_path` wrote, at any depth, and any folders with dumps.
    by
        Rank by the score on the plain question, or on the hinted one. Choice tasks rank by AUROC.
    out
        A folder for leaderboard.md, .csv, .json and .html.
    markdown
        Write Markdown here.
    csv
        Write CSV here.
    json
        Write JSON here.
    html
        Write the sortable page here.
    """
    named = {"md": markdown, "csv": csv, "json": json, "html": html}
    paths = {kind: path or (out and out / f"leaderboard.{kind}") for kind, path in named.items()}
    check_outputs(paths.values(), inputs=folders)
    board = build_leaderboard(folders, by=by, **vars(subset or Subset()))
    show_blocks(blocks(board))
    for kind, path in paths.items():
        if path:
            write_leaderboard(board, kind, path)
            say(f"Wrote {path}")
