"""`mkb sft`: fine-tune a model on question translation pairs."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from mkb_tasks.render.terminal import say
from mkb_tasks.sft.recipe import Method, Recipe, Resources, SaveDtype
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
    method: Method = Recipe.method,
    learning_rate: float | None = None,
    batch_size: int = Recipe.batch_size,
    epochs: int = Recipe.epochs,
    lora_rank: int = Recipe.lora_rank,
    lora_alpha: int = Recipe.lora_alpha,
    seed: int = Recipe.seed,
    device_batch_size: int = Resources.device_batch_size,
    activation_checkpointing: Annotated[bool, Parameter(negative=())] = False,
    save_every: int = Resources.save_every,
    save_dtype: SaveDtype = Resources.save_dtype,
) -> int:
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
    method
        Train LoRA adapters, or every weight.
    learning_rate
        By default the paper's: 1e-4 for lora and 1e-5 for full.
    batch_size
        Pairs in each optimiser step, over all devices, reached by accumulation.
    epochs
        Passes over the pairs.
    lora_rank
        The rank of each adapter.
    lora_alpha
        Adapters are scaled by alpha over rank.
    seed
        Decides the order of the pairs and the adapters' starting values.
    device_batch_size
        The most pairs that a device takes at once. Lower it when memory runs out.
    activation_checkpointing
        Save memory by computing activations twice.
    save_every
        Steps between checkpoints.
    save_dtype
        bfloat16 halves the model's size, and can round away most of a short job's change.
    """
    if (pairs is None) == (suite is None):
        raise UserError("Give either --pairs FILE or --suite NAME.")
    if (pairs and hold_out is not None) or (suite and columns):
        raise UserError("--hold-out goes with --suite, and --columns with --pairs.")
    recipe = Recipe(
        method=method,
        learning_rate=learning_rate,
        batch_size=batch_size,
        epochs=epochs,
        lora_rank=lora_rank,
        lora_alpha=lora_alpha,
        seed=seed,
    )
    resources = Resources(
        device_batch_size=device_batch_size,
        activation_checkpointing=activation_checkpointing,
        save_every=save_every,
        save_dtype=save_dtype,
    )

    from mkb_tasks.data.settings import ReadOptions, parse_columns
    from mkb_tasks.data.suites import load_suite
    from mkb_tasks.sft.pairs import HOLD_OUT, pairs_from_file, pairs_from_suite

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

    fine_tune(BaseModel(model, revision), data, out, recipe=recipe, resources=resources, report=say)
    return 0
