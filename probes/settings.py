"""The vocabulary of a sweep, and the record of how one was run. Nothing here is slow to import."""

from dataclasses import dataclass
from typing import Literal, get_args

Method = Literal["none", "mean_shift", "projection", "ridge"]
Metric = Literal["accuracy", "balanced_accuracy", "auroc"]
Probe = Literal["logistic", "mass_mean"]
Penalty = float | Literal["cv"]

METHODS: tuple[Method, ...] = get_args(Method)
METRICS: tuple[Metric, ...] = get_args(Metric)
PAIRED_METHODS: tuple[Method, ...] = ("projection", "ridge")
"""The aligners that are fitted on translations of the same items."""
CROSSED = "_cross_fitted"
"""Ends the name of a paired aligner's scores when it was fitted on items that the probe never saw."""
OWN = "own"
"""Stands beside the methods for a probe that is scored in the language it was trained in."""


@dataclass(frozen=True, kw_only=True)
class SweepSettings:
    """The options that `sweep` was given. None means that the option was left out."""

    methods: list[Method] | None = None
    layers: list[int] | None = None
    languages: list[str] | None = None
    folds: int | Literal["given"] = 5
    C: Penalty = 1.0
    probe: Probe = "logistic"
    pooling: str = "last"
    controls: bool = True
    seed: int = 42
    disjoint_aligners: bool = False
    hold_out: str | None = None
    test_on: str | None = None
    """The suite that was scored, and the start of its fingerprint: `searefuse 1f0c9a2e`."""
    align_on: str | None = None
    """The suite that aligners were fitted on, named in the same way."""

    @property
    def variant(self) -> str:
        """The options that differ from the defaults, such as `pooling=mean`. Empty for the default sweep."""
        defaults = vars(SweepSettings())
        return ", ".join(
            f"{name}={' '.join(map(str, value)) if isinstance(value, list) else value}"
            for name, value in vars(self).items()
            if value != defaults[name]
        )
