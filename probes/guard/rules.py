"""What a fitted guard holds, and how a language with only unlabelled text joins it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from probes.errors import UserError
from probes.guard import LOOKALIKES
from probes.guard.calibration import Bounds, known_needed, threshold_for
from probes.guard.familiarity import Region

Standing = Literal["fitted", "shifted", "no_signal"]


@dataclass(frozen=True, kw_only=True)
class Quality:
    """Measured with the shipped vector, on items that it was neither chosen nor trained on."""

    known: int
    unknown: int
    auroc: Bounds
    recall: Bounds
    false_alarm: Bounds
    """The rate that was asked for, and where this threshold's true rate may lie."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    """`weights @ state + bias` is the logit of being unknown, and a logit above `threshold` is flagged."""

    standing: Standing
    """`shifted`: added from unlabelled text. `no_signal`: every question gets the base rate, and no flag."""
    layer: int
    source: str
    method: str
    """`own`, or the aligner that carries the source's probe."""
    weights: np.ndarray = field(repr=False)
    bias: float
    threshold: float
    class_means: tuple[float, float]
    """The mean logit of known and of unknown items, which a mean shift aims at."""
    quality: Quality | None
    """None without labels."""
    region: Region | None = None
    """Where familiar states lie. None without signal, and in a format-1 file."""

    def logits(self, states: np.ndarray) -> np.ndarray:
        """For [item, width] states at `layer`."""
        return states.astype(np.float64) @ self.weights.astype(np.float64) + self.bias

    def familiar(self, states: np.ndarray) -> np.ndarray:
        return self.region.holds(states) if self.region else np.ones(states.shape[:-1], bool)

    def flags(self, states: np.ndarray) -> np.ndarray:
        return (self.logits(states) > self.threshold) & self.familiar(states)


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedGuard:
    model: dict[str, Any] = field(repr=False)
    """The dump's record of the model, its template and the token rule."""
    suite: str
    kind: str | None
    false_alarm: float
    rules: dict[str, Rule]
    """By language."""
    lookalikes: Rule | None
    """For Malay and Indonesian together, when both were fitted."""
    donor: Rule
    """The probe that a mean shift carries best to the other languages. New ones start from it."""

    @property
    def has_signal(self) -> bool:
        return any(rule and rule.standing != "no_signal" for rule in [*self.rules.values(), self.lookalikes])

    def rule_for(self, language: str, *, detected: bool) -> Rule | None:
        if detected and self.lookalikes and language in LOOKALIKES:
            return self.lookalikes
        return self.rules.get(language)


def with_language(
    guard: FittedGuard,
    language: str,
    count: int,
    states_at: Callable[[int], np.ndarray],
    *,
    source: str | None = None,
    unknown_share: float = 0.0,
) -> FittedGuard:
    """A copy of `guard` that also covers `language`.

    states_at: Gives the [text, width] states of `count` distinct texts in that language at a layer.
    source: The language whose rule is shifted. By default, the probe that transferred best.
    unknown_share: How many of the texts lie past the boundary. The default takes them for ordinary
        questions and errs towards few alarms. Too high a share raises the false-alarm rate.
    """
    if language in guard.rules and guard.rules[language].standing == "fitted":
        raise UserError(
            f"The guard was fitted for {language} with labels, which a mean shift cannot improve on."
        )
    if not 0 <= unknown_share < 1:
        raise UserError(f"The share of unknown texts is at least 0 and below 1, not {unknown_share}.")
    donor = guard.donor if source is None else _fitted_rule(guard, source)
    if donor.standing != "fitted":
        raise UserError(
            "No probe of this guard transferred to another language better than chance. "
            "To shift one language's probe all the same, name it with --source."
        )
    assert donor.quality is not None
    if count * (1 - unknown_share) < (needed := known_needed(guard.false_alarm)):
        raise UserError(
            f"The guard's false-alarm rate of {guard.false_alarm:g} needs at least {needed} different known "
            f"texts, and a few hundred are better. {count} texts were given."
        )
    logits = donor.logits(states := states_at(donor.layer))
    mix = np.array([1 - unknown_share, unknown_share])
    shift = float(mix @ donor.class_means - logits.mean())
    # The scores' spread differs by language, so the donor's threshold would not hold. The texts set a new one.
    # Recall that the new language lacks turns into false alarms, so only the low end of its interval counts.
    flagged = float(mix @ (guard.false_alarm, donor.quality.recall[1]))
    rule = replace(
        donor,
        standing="shifted",
        source=source or donor.source,
        method="mean_shift",
        bias=donor.bias + shift,
        threshold=threshold_for(logits + shift, flagged),
        quality=None,
        region=donor.region and donor.region.around(states.mean(axis=0), states),
    )
    return replace(guard, rules=guard.rules | {language: rule})


def _fitted_rule(guard: FittedGuard, language: str) -> Rule:
    fitted = {code: rule for code, rule in guard.rules.items() if rule.standing == "fitted"}
    if language not in fitted:
        raise UserError(
            f"The guard has no {language!r} probe that beats chance. It has: {', '.join(fitted) or 'none'}."
        )
    return fitted[language]
