"""An lm-eval plugin that measures knowledge boundaries across languages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mkb_tasks.core.harness import register as register
    from mkb_tasks.runs.load import load as load
    from mkb_tasks.tasks.callback import BoundaryCallback as BoundaryCallback
    from mkb_tasks.tasks.in_memory import evaluate as evaluate

# Every program that imports lm-eval imports this package, so each name loads on first use.
_HOMES = {
    "register": "core.harness",
    "load": "runs.load",
    "evaluate": "tasks.in_memory",
    "BoundaryCallback": "tasks.callback",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mkb_tasks' has no attribute {name!r}")
    return getattr(import_module(f"mkb_tasks.{_HOMES[name]}"), name)
