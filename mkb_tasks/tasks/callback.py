"""Follow a model's knowledge boundary while transformers' Trainer trains it."""

import math
import traceback
from typing import Any

from transformers import Trainer, TrainerCallback
from transformers.integrations import is_deepspeed_zero3_enabled

from mkb_tasks.core.weights import weights_digest
from mkb_tasks.data.catalog import Names
from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import select_suites
from mkb_tasks.runs.load import figures
from mkb_tasks.tasks.evaluation import build_tasks
from mkb_tasks.tasks.in_memory import evaluate
from probes.errors import UserError


class BoundaryCallback(TrainerCallback):
    """Logs `eval_mkb/SUITE/LANGUAGE/METRIC` when Trainer evaluates or saves, and when training ends.

    every: Steps between scores, in place of Trainer's saves.
    tokenizer: Needed only where Trainer has no `processing_class`.
    The rest are those of `evaluate`.
    """

    def __init__(
        self,
        suite: Names = None,
        languages: Names = None,
        limit: int | None = None,
        *,
        every: int | None = None,
        tokenizer: Any = None,
        out: Any = None,
        chat_template: bool | None = None,
        **settings: Any,
    ) -> None:
        chosen = Settings.of(**settings)
        # A slip should not cost an epoch.
        build_tasks(select_suites(suite, languages, limit, chosen), chosen)
        self._options: dict[str, Any] = settings | {"suite": suite, "languages": languages, "limit": limit}
        self._every, self._tokenizer, self._out, self._chat = every, tokenizer, out, chat_template
        self._scored: tuple[int, str | None] | None = None
        self._figures: dict[str, float] = {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._trainer()

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        due = state.global_step % self._every == 0 if self._every else control.should_save
        if due or control.should_training_stop:
            self._score(control)

    on_epoch_end = on_step_end

    def on_evaluate(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        # In Trainer's own metrics too, for `metric_for_best_model` and early stopping.
        given["metrics"] |= self._score(control)

    def _score(self, control: Any) -> dict[str, float]:
        trainer, tokenizer = self._trainer()
        model, step = trainer.accelerator.unwrap_model(trainer.model), trainer.state.global_step
        # Trainer may load its best checkpoint and evaluate again at the same step.
        if not self._scored or self._scored[0] != step or self._scored[1] != weights_digest(model):
            out = self._out if trainer.is_world_process_zero() else None
            (run,) = evaluate(model, tokenizer, step=step, out=out, chat_template=self._chat, **self._options)
            values = {f"eval_mkb/{suite}/{code}/{name}": f.value for suite, code, name, f, _ in figures(run)}
            self._figures = {name: value for name, value in values.items() if not math.isnan(value)}
            self._scored = step, run.model.weights
            should_log = control.should_log  # Any log clears it, and Trainer would skip this step's loss.
            trainer.log(dict(self._figures))
            control.should_log = should_log
        return self._figures

    def _trainer(self) -> tuple[Trainer, Any]:
        """The Trainer that calls us, on which a callback is given no handle, and the tokenizer."""
        callers = (frame.f_locals.get("self") for frame, _ in traceback.walk_stack(None))
        trainer = next(caller for caller in callers if isinstance(caller, Trainer))
        if trainer.is_fsdp_enabled or is_deepspeed_zero3_enabled():
            raise UserError(
                "BoundaryCallback cannot score sharded weights. Use `mkb run` on each checkpoint."
            )
        if (tokenizer := self._tokenizer or trainer.processing_class) is None:
            raise UserError("Give Trainer a processing_class, or BoundaryCallback a tokenizer.")
        return trainer, getattr(tokenizer, "tokenizer", tokenizer)
