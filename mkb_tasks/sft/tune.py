"""One fine-tuning job, from pairs to a model folder."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError
from transformers import TrainingArguments
from transformers.integrations.deepspeed import unset_hf_deepspeed_config

from mkb_tasks.core.kernels import without_cudnn_attention
from mkb_tasks.core.weights import template_digest
from mkb_tasks.model.tuned_items import tuned_texts
from mkb_tasks.sft.base_model import BaseModel
from mkb_tasks.sft.examples import PROMPT_VERSION, Example, make_examples, training_order
from mkb_tasks.sft.folder import JobFolder, Progress, began_with_template
from mkb_tasks.sft.pairs import Pairs
from mkb_tasks.sft.recipe import Recipe, Resources
from mkb_tasks.sft.state import gather_weights
from mkb_tasks.sft.trainer import ResumingTrainer, training_arguments
from probes.errors import UserError
from probes.files import checksum

MAX_TOKENS = 4096
FEW_STEPS = 10


def fine_tune(
    base: BaseModel,
    pairs: Pairs,
    out: Path,
    *,
    recipe: Recipe,
    resources: Resources,
    report: Callable[[str], None] = lambda message: None,
) -> Progress:
    """Start, resume or recognise as finished the job in `out`. Under a launcher, every process calls this.

    `report` gets notices and each step's loss, on the first process.
    """
    arguments = training_arguments(recipe, resources, out)
    is_first = arguments.process_index == 0

    def tell(message: str) -> None:
        if is_first:
            report(message)

    for notice in pairs.notices:
        tell(notice)
    if not began_with_template(out) and base.drop_untrained_template():
        tell(f"{base.name} is a base model, so it is tuned without its chat template.")
    order = _plan(base, pairs, recipe, tell)
    tell(
        f"Each step: {arguments.world_size} process(es) x {arguments.gradient_accumulation_steps} pass(es) "
        f"x {arguments.train_batch_size} pair(s)."
    )
    folder = _job_folder(base, pairs, out, recipe)
    with folder.claim() if is_first else nullcontext():
        arguments.distributed_state.wait_for_everyone()
        if (progress := folder.progress()).finished:
            tell(f"{out} already holds this job, finished.")
            return progress
        trainer = ResumingTrainer(
            base.trainable(recipe, _training_dtype(recipe, arguments)),
            arguments,
            order,
            batch_size=recipe.batch_size,
            folder=folder,
            save_every=resources.save_every,
            report=tell,
        )
        with without_cudnn_attention():
            trainer.train()
        progress, weights = trainer.progress, gather_weights(trainer)
        _leave_processes(trainer)
        del trainer
        if is_first:
            if not all(weight.isfinite().all() for weight in weights.values()):
                raise UserError("Training left weights that are not finite. Use a lower --learning-rate.")
            try:
                base.save_tuned(weights, recipe, out, resources.save_dtype)
            except SafetensorError as error:
                raise UserError(f"{out} cannot be written ({error}). Make room and run again.") from error
            progress.finished = True
            folder.commit(progress)
            tell(f"The tuned model is in {out}.")
    return progress


def _plan(base: BaseModel, pairs: Pairs, recipe: Recipe, tell: Callable[[str], None]) -> list[Example]:
    """A pair that does not fit is left out, since half a translation would teach the model to stop early."""
    context = getattr(base.config.get_text_config(), "max_position_embeddings", None) or MAX_TOKENS
    longest = min(context, MAX_TOKENS)
    examples = [one for one in make_examples(pairs, base.tokenizer) if len(one.tokens) <= longest]
    if len(examples) < len(pairs.texts):
        tell(f"Left out {len(pairs.texts) - len(examples)} pairs of more than {longest} tokens.")
    steps = recipe.steps(len(examples))
    tell(f"{len(examples)} pairs, {pairs.source} to {pairs.target}: {steps} steps of {recipe.batch_size}.")
    if steps < FEW_STEPS:
        tell("So few steps will hardly change the model. Give more pairs, or a smaller --batch-size.")
    return training_order(examples, steps=steps, batch_size=recipe.batch_size, seed=recipe.seed)


def _job_folder(base: BaseModel, pairs: Pairs, out: Path, recipe: Recipe) -> JobFolder:
    job = {
        "base_model": base.version,
        "chat_template": template_digest(base.tokenizer),
        "prompt_version": PROMPT_VERSION,
        "source": pairs.source,
        "target": pairs.target,
        "pairs": checksum(pairs.texts),
        **asdict(recipe),
    }
    about = {"model": base.name, "data": {**pairs.origin, "pairs": len(pairs.texts)}}
    # A model that is tuned twice has seen the texts of both jobs.
    return JobFolder(out, job, about, pairs.seen | tuned_texts(base.name))


def _training_dtype(recipe: Recipe, arguments: TrainingArguments) -> torch.dtype:
    """Trained weights are always float32: at these learning rates a step is below bfloat16's resolution."""
    return (
        torch.bfloat16 if recipe.method == "lora" and arguments.mixed_precision == "bf16" else torch.float32
    )


def _leave_processes(trainer: ResumingTrainer) -> None:
    """The first process goes on alone, to load a whole model without the others waiting or timing out."""
    if trainer.args.world_size > 1 or trainer.progress.sharding:
        trainer.accelerator.wait_for_everyone()
        trainer.accelerator.state.destroy_process_group()
        unset_hf_deepspeed_config()
