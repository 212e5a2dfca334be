"""`mkb sft`: fine-tune a model on question translation pairs."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mkb_tasks.data.settings import ReadOptions, parse_columns
from mkb_tasks.data.suites import load_suite
from mkb_tasks.render.terminal import say
from mkb_tasks.sft.pairs import HOLD_OUT, pairs_from_file, pairs_from_suite
from mkb_tasks.sft.recipe import Recipe, Resources
from probes.errors import UserError


def sft(
    model: str,
    /,
    *,
    source: str,
    target: str,
    out: Path,
    pairs: Path | None = None,
    columns: str | None = None,
    suite: str | None = None,
    hold_out: float | None = None,
    limit: int | None = None,
    revision: str | None = None,
    recipe: Annotated[Recipe | None, Parameter(name="*", group="Recipe")] = None,
    resources: Annotated[Resources | None, Parameter(name="*", group="Resources", negative=())] = None,
) -> None:
    """Fine-tune a model to translate questions. The same command resumes a job that was stopped.

    Parameters
    ----------
    model
        A model's folder or Hub id.
    source
        The language to translate from, by code or name.
    target
        The language to translate into.
    out
        A new folder for the tuned model.
    pairs
        A table with a column for each language, or with `id`, `language` and `text` columns.
    columns
        The columns of --pairs where their names do not say it, such as km=src,en=tgt.
    suite
        A parallel suite to take the pairs from, such as atlas_premise.
    hold_out
        The share of the suite's groups that is kept for evaluation. [default: 0.5]
    limit
        Train on the first N pairs only.
    revision
        The model's branch, tag or commit.
    """
    if (pairs is None) == (suite is None):
        raise UserError("Give either --pairs FILE or --suite NAME.")
    if (pairs and hold_out is not None) or (suite and columns):
        raise UserError("--hold-out goes with --suite, and --columns with --pairs.")

    if pairs:
        options = ReadOptions(columns=parse_columns(columns))
        data = pairs_from_file(pairs, source=source, target=target, limit=limit, options=options)
    else:
        share = HOLD_OUT if hold_out is None else hold_out
        data = pairs_from_suite(
            load_suite(str(suite)), source=source, target=target, hold_out=share, limit=limit
        )

    from mkb_tasks.sft.base_model import BaseModel
    from mkb_tasks.sft.tune import fine_tune

    fine_tune(
        BaseModel(model, revision),
        data,
        out,
        recipe=recipe or Recipe(),
        resources=resources or Resources(),
        report=say,
    )
