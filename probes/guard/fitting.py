"""`fit_guard`: choose and train on some groups, then calibrate that very vector on the rest.

Nothing is refitted on all rows afterwards. A refit has another score scale, and the threshold would not hold.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.special import logit

from probes.dump import Dump
from probes.errors import UserError
from probes.estimate import Estimate, Groups, mean
from probes.guard import FALSE_ALARM, LOOKALIKES
from probes.guard.calibration import HeldOut, bounds, known_needed, threshold_for
from probes.guard.choice import Choice, Part, best_donor, best_for, fit_vector
from probes.guard.familiarity import Region
from probes.guard.rules import FittedGuard, Quality, Rule
from probes.settings import PAIRED_METHODS, Method
from probes.sweeps.corpus import Corpus, read_corpora
from probes.sweeps.sweeping import sweep

# A third of the groups is held out if that gives this many known items, and half otherwise.
_ENOUGH_KNOWN = 40
_FEWEST_GROUPS = 4


def fit_guard(
    dump: Dump,
    *,
    false_alarm: float = FALSE_ALARM,
    languages: Sequence[str] | None = None,
    layers: Sequence[int] | None = None,
    seed: int = 42,
    progress: Callable[[list[int]], Iterable[int]] = iter,
) -> FittedGuard:
    """`false_alarm` is the share of known questions to flag. The other options are those of `sweep`."""
    dump = dump.without(dump.tuned_on)
    corpus = read_corpora(dump, None, None, languages)[0]
    train, held = _split(corpus, false_alarm, seed)
    # A mean shift moves only the bias, which calibration sets anyway, so it stands for no aligner as well.
    methods: list[Method] = ["mean_shift", *(PAIRED_METHODS if corpus.dump.parallel else ())]
    hidden = {name for code, rows in held.rows.items() for name in corpus.items[code]["group"].iloc[rows]}
    result = sweep(
        corpus.dump.without(hidden), methods, layers=layers, controls=False, seed=seed, progress=progress
    )

    def rule(targets: Sequence[str]) -> Rule:
        choice = best_for(result, targets)
        weights = fit_vector(train, targets, choice, seed)
        scores = [held.states([code], choice.layer) @ weights for code in targets]
        pooled = _held_out(held, targets, np.concatenate(scores))
        # A shared rule must work in each of its languages, not only on average.
        works = all(
            _held_out(held, [code], some).beats_chance for code, some in zip(targets, scores, strict=True)
        )
        region = Region.fit(train.states(targets, choice.layer), states := held.states(targets, choice.layer))
        return _calibrated(choice, weights, pooled, false_alarm, region, region.holds(states), works=works)

    return FittedGuard(
        model=dump.model,
        suite=dump.suite,
        kind=dump.kind,
        false_alarm=float(false_alarm),
        rules={language: rule([language]) for language in corpus.languages},
        lookalikes=rule(LOOKALIKES) if set(LOOKALIKES) <= set(corpus.languages) else None,
        donor=_donor(train, held, best_donor(result), seed, false_alarm),
    )


def held_out_flags(guard: FittedGuard, dump: Dump, seed: int = 42) -> dict[str, dict[str, bool]]:
    """[language][id]: what a guard that was fitted on all of `dump` flags among its held-out items."""
    corpus = read_corpora(dump.without(dump.tuned_on), None, None, None)[0]
    held, flags = _split(corpus, guard.false_alarm, seed)[1], {}
    for code, rule in guard.rules.items():
        flagged = rule.flags(held.states([code], rule.layer))
        flags[code] = dict(zip(corpus.items[code]["id"].iloc[held.rows[code]], flagged.tolist(), strict=True))
    return flags


def _split(corpus: Corpus, false_alarm: float, seed: int) -> tuple[Part, Part]:
    """The rows to choose and train on, and those to calibrate on."""
    needed, suite = known_needed(false_alarm), corpus.dump.suite
    if seed < 0:
        raise UserError(f"The seed must be 0 or more, not {seed}.")
    available, rarest = corpus.fewest_groups(corpus.all_rows)
    if available < _FEWEST_GROUPS:
        raise UserError(
            f"{suite} has {rarest} in {available} of its groups, and a guard needs each class in at least "
            f"{_FEWEST_GROUPS}. Dump more items, or leave that language out."
        )
    for parts, wanted in ((3, max(needed, _ENOUGH_KNOWN)), (2, needed)):
        held = corpus.divide(corpus.all_rows, parts, seed)[0]
        count, language = min((int((~corpus.unknown[code][rows]).sum()), code) for code, rows in held.items())
        if count >= wanted and corpus.fewest_groups(held)[0]:
            return Part(corpus, corpus.outside(corpus.all_rows, corpus.groups_of(held))), Part(corpus, held)
    if count >= needed:
        raise UserError(f"No {corpus.fewest_groups(held)[1]} of {suite} can be held out. Dump more items.")
    raise UserError(
        f"A false-alarm rate of {false_alarm:g} needs {needed} held-out known items, and {language} has {count}, "
        f"which allow {np.ceil(1e4 / (count + 1)) / 1e4:g} at the lowest. Ask for a higher rate, "
        "dump more items, or leave that language out."
    )


def _held_out(held: Part, languages: Sequence[str], scores: np.ndarray) -> HeldOut:
    examples = held.examples(languages)
    return HeldOut(scores, examples.unknown, examples.groups)


def _donor(train: Part, held: Part, choice: Choice, seed: int, false_alarm: float) -> Rule:
    """Calibrated on the languages that it was not trained in, each after its own mean shift."""
    weights = fit_vector(train, [choice.source], choice, seed)
    others = [code for code in train.rows if code != choice.source] or [choice.source]
    shifted = []
    for code in others:
        known = train.states([code], choice.layer)[~train.examples([code]).unknown]
        shifted.append(held.states([code], choice.layer) @ weights - (known @ weights).mean())
    pooled = _held_out(held, others, np.concatenate(shifted))
    region = Region.fit(*(part.states([choice.source], choice.layer) for part in (train, held)))
    return _calibrated(choice, weights, pooled, false_alarm, region, True, works=pooled.beats_chance)


def _calibrated(
    choice: Choice,
    weights: np.ndarray,
    held: HeldOut,
    false_alarm: float,
    region: Region,
    familiar: np.ndarray | bool,
    *,
    works: bool,
) -> Rule:
    slope, bias = held.logit_line()
    informative = works and slope > 0
    if not informative:
        slope, bias = 0.0, float(logit(held.unknown.mean()))
    known, unknown = (slope * held.scores[side] + bias for side in (~held.unknown, held.unknown))
    threshold = threshold_for(known, false_alarm)
    groups = len(np.unique(held.groups[~held.unknown]))
    flagged = (slope * held.scores + bias > threshold) & familiar
    quality = Quality(
        known=len(known),
        unknown=len(unknown),
        auroc=held.auroc,
        recall=bounds(mean(1.0 * flagged[held.unknown], Groups.of(held.groups[held.unknown]))),
        false_alarm=bounds(
            Estimate.unpaired(false_alarm, (false_alarm * (1 - false_alarm) / groups) ** 0.5, groups)
        ),
    )
    return Rule(
        standing="fitted" if informative else "no_signal",
        **vars(choice),
        weights=(slope * weights).astype(np.float32),
        bias=bias,
        threshold=threshold,
        class_means=(float(known.mean()), float(unknown.mean())),
        quality=quality,
        region=region if informative else None,
    )
