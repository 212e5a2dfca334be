"""Run a fitted guard beside a loaded model."""

from mkb_tasks.model.guard.guard import Guard, Verdict

__all__ = ["Guard", "Verdict"]
