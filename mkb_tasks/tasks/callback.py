"""Follow a model's knowledge boundary while transformers' Trainer trains it."""

import traceback
from typing import Any

from transformers import Trainer, TrainerCallback
from transformers.integrations import is_deepspeed_zero3_enabled

from mkb_tasks.core.weights import weights_digest
from mkb_tasks.data.catalog import Names
from mkb_tasks.data.selection import select_suites
from mkb_tasks.data.settings import Settings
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
        build_tasks(
            select_suites(suite, languages, limit, chosen), chosen
        )  # A slip should not cost an epoch.
        self._options: dict[str, Any] = settings | {"suite": suite, "languages": languages, "limit": limit}
        self._every, self._tokenizer, self._out, self._chat = every, tokenizer, out, chat_template
        self._scored: tuple[int, str] | None = None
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
        if (now := (step, weights_digest(model))) != self._scored:
            out = self._out if trainer.is_world_process_zero() else None
            runs = evaluate(model, tokenizer, step=step, out=out, chat_template=self._chat, **self._options)
            rows = runs.scores.dropna(subset="value")
            prompts = rows.prompt.where(~rows.metric.eq("hint_gain") & rows.prompt.ne("choice"))
            names = (prompts + "_").fillna("") + rows.metric
            self._scored, self._figures = (
                now,
                {
                    f"eval_mkb/{suite}/{language}/{name}": float(value)
                    for suite, language, name, value in zip(
                        rows.suite, rows.language, names, rows.value, strict=True
                    )
                },
            )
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
