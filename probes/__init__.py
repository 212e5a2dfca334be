"""Train probes and cross-lingual aligners on dumped hidden states."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from probes.dump import Dump as Dump
    from probes.estimators import LogisticProbe as LogisticProbe
    from probes.estimators import MassMeanProbe as MassMeanProbe
    from probes.estimators import MeanShiftAligner as MeanShiftAligner
    from probes.estimators import ProjectionAligner as ProjectionAligner
    from probes.estimators import RidgeAligner as RidgeAligner
    from probes.result import SweepResult as SweepResult
    from probes.sweeps.sweeping import sweep as sweep

# torch and scikit-learn take seconds to import, so each name loads on first use.
_HOMES = {
    "Dump": "dump",
    "SweepResult": "result",
    "sweep": "sweeps.sweeping",
    "LogisticProbe": "estimators",
    "MassMeanProbe": "estimators",
    "MeanShiftAligner": "estimators",
    "ProjectionAligner": "estimators",
    "RidgeAligner": "estimators",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'probes' has no attribute {name!r}")
    return getattr(import_module(f"probes.{_HOMES[name]}"), name)
