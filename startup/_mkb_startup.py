"""Run by lm_eval_mkb.pth whenever Python starts: wait for lm-eval to be imported, then register with it.

It stands outside the package and imports only `sys`, so that it costs other programs next to nothing.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

REGISTRATIONS = {"lm_eval.models": "add_model", "lm_eval.tasks.manager": "add_tasks"}


class RegisterAfterImport:
    """An import finder for two modules, which it loads as usual and then registers with."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None", target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name not in REGISTRATIONS:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path, target)
        if spec is None or spec.loader is None or not hasattr(spec.loader, "__dict__"):
            return None
        execute = spec.loader.exec_module

        def execute_and_register(module: "ModuleType") -> None:
            execute(module)
            if module.__name__ == name:  # One loader serves a whole zip file.
                register_with(module)

        spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec


def register_with(module: "ModuleType") -> None:
    try:
        from mkb_tasks.core import harness

        getattr(harness, REGISTRATIONS[module.__name__])(module)
    except Exception as error:  # Whatever went wrong, lm-eval must still work without us.
        import logging

        logging.getLogger("mkb_tasks").warning("lm-eval-mkb could not register with lm-eval: %r", error)


sys.meta_path.insert(0, RegisterAfterImport())
