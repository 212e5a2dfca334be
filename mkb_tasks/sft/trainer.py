"""transformers' Trainer, run over the steps that remain, with checkpoints of our own.

Trainer's are pickles, which DeepSpeed loads unchecked. Nothing random needs storing: the order of examples is fixed
beforehand, and each step is seeded by its number.
"""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch.optim.lr_scheduler import LambdaLR
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from mkb_tasks.sft.examples import Example, collate
from mkb_tasks.sft.folder import JobFolder
from mkb_tasks.sft.recipe import Recipe, Resources
from mkb_tasks.sft.state import read_state, restore_state, save_state, sharding
from probes.errors import UserError


def training_arguments(recipe: Recipe, resources: Resources, out: Path) -> TrainingArguments:
    """Joins the processes that a launcher started, so it comes before the model is loaded."""
    launcher_precision = "ACCELERATE_MIXED_PRECISION" in os.environ
    arguments = TrainingArguments(
        output_dir=str(out),
        learning_rate=recipe.learning_rate,
        seed=recipe.seed,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        use_cpu=not torch.accelerator.is_available(),
        bf16=not launcher_precision and torch.cuda.is_available() and torch.cuda.is_bf16_supported(False),
        activation_checkpointing=resources.activation_checkpointing,
        ddp_find_unused_parameters=not resources.activation_checkpointing,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        save_strategy="no",
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
    )
    devices = arguments.world_size * max(1, arguments.n_gpu)
    at_once, accumulation = resources.split_batch(recipe.batch_size, devices)
    arguments.per_device_train_batch_size, arguments.gradient_accumulation_steps = at_once, accumulation
    return arguments


class ResumingTrainer(Trainer):
    """`order` holds the examples of every step, done or not."""

    lr_scheduler: LambdaLR | None

    def __init__(
        self,
        model: torch.nn.Module,
        arguments: TrainingArguments,
        order: Sequence[Example],
        *,
        batch_size: int,
        folder: JobFolder,
        save_every: int,
        report: Callable[[str], None],
    ) -> None:
        self.folder, self.progress = folder, folder.progress()
        self.first_step, self.steps = len(self.progress.losses), len(order) // batch_size
        self._batch_size, self._report = batch_size, report
        # With one just before the last step, a failure to write the model costs that step alone.
        self._checkpoint_steps = {*range(save_every, self.steps, save_every), self.steps - 1}
        remaining = order[self.first_step * batch_size :]
        super().__init__(model, arguments, data_collator=collate, train_dataset=remaining)
        self.remove_callback(PrinterCallback)
        self.add_callback(_Hooks(self))
        if self.first_step and self.progress.sharding != sharding(self):
            raise UserError(
                f"The checkpoint in {folder.path} was written with {self.progress.sharding or 'no sharding'}. "
                "Launch it the same way, or choose another --out."
            )
        self.progress.sharding = sharding(self)

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> LambdaLR:
        """Trainer's linear decay, over the whole job."""
        if self.lr_scheduler is None:
            self.lr_scheduler = LambdaLR(
                optimizer or self.optimizer, lambda step: max(0, 1 - (self.first_step + step) / self.steps)
            )
        return self.lr_scheduler

    def begin(self) -> None:
        if self.is_deepspeed_enabled and self.deepspeed.train_batch_size() != self._batch_size:
            raise UserError(
                'Set the batch sizes and gradient accumulation to "auto" in the DeepSpeed configuration.'
            )
        if not self.first_step:
            return
        path = self.folder.state_file(
            self.first_step, self.args.process_index if self.progress.sharding else 0
        )
        try:
            state = read_state(path)
        except (OSError, SafetensorError) as error:
            raise UserError(
                f"{path} cannot be read ({error}). Restore it, or choose another --out."
            ) from error
        restore_state(self, state)
        self._report(f"Resuming after step {self.first_step} of {self.steps}.")

    def finish_step(self, loss: float) -> None:
        step = len(self.progress.losses) + 1
        if not math.isfinite(loss):
            raise UserError(
                f"The loss is {loss} at step {step}. Use a lower --learning-rate, and bf16 over fp16."
            )
        self.progress.losses.append(loss)
        if step in self._checkpoint_steps:
            self._save_own_checkpoint(step)
        self._report(f"Step {step} of {self.steps}: loss {loss:.4f}")

    def _save_own_checkpoint(self, step: int) -> None:
        if self.progress.sharding or self.is_world_process_zero():
            path = self.folder.state_file(step, self.args.process_index)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                save_state(path, self)
            except SafetensorError as error:
                raise UserError(f"{path} cannot be written ({error}). Make room and run again.") from error
        self.accelerator.wait_for_everyone()
        if self.is_world_process_zero():
            self.folder.commit(self.progress)
        self.accelerator.wait_for_everyone()


class _Hooks(TrainerCallback):
    def __init__(self, trainer: ResumingTrainer) -> None:
        self._trainer = trainer

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self._trainer.begin()

    def on_step_begin(self, arguments: TrainingArguments, *_: Any, **__: Any) -> None:
        torch.manual_seed(hash((arguments.seed, len(self._trainer.progress.losses), arguments.process_index)))

    def on_log(self, *_: Any, logs: dict[str, float], **__: Any) -> None:
        if "loss" in logs:
            self._trainer.finish_step(logs["loss"])
