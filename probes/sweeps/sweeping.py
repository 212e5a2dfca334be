"""`sweep`: probes for every layer and source language, carried to every target language."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from numbers import Integral
from typing import get_args

import numpy as np
import torch

from probes.dump import Dump
from probes.errors import UserError
from probes.result import SweepResult
from probes.settings import METHODS, PAIRED_METHODS, Method, Penalty, Probe, SweepSettings
from probes.solvers.fitting import checked_C
from probes.sweeps.controls import has_texts, majority_scores, ngram_scores, noise_source
from probes.sweeps.corpus import read_corpora
from probes.sweeps.scoreboard import Scoreboard
from probes.sweeps.splits import GivenFolds, Plan, add_halves, make_plan
from probes.sweeps.summary import summarise
from probes.sweeps.transfer import Layer


def sweep(
    dump: Dump,
    methods: Sequence[Method] | None = None,
    *,
    folds: int | GivenFolds = 5,
    C: Penalty = 1.0,
    controls: bool = True,
    layers: Sequence[int] | None = None,
    languages: Sequence[str] | None = None,
    probe: Probe = "logistic",
    pooling: str = "last",
    disjoint_aligners: bool = False,
    hold_out: str | None = None,
    test_on: Dump | None = None,
    align_on: Dump | None = None,
    seed: int = 42,
    progress: Callable[[list[int]], Iterable[int]] = iter,
) -> SweepResult:
    """Train, align and score under cross-validation, with one layer in memory at a time.

    methods: By default, all that the dump allows. `projection` and `ridge` need parallel languages.
    folds: How many grouped, stratified folds; or (train, test) row numbers, by language if not parallel.
    C: As in scikit-learn's LogisticRegression, or "cv" to choose it within each fold's training rows.
    controls: Add the controls and the best-layer figures, `transfer` and `best`.
    disjoint_aligners: Give half of the training groups to the probe, and the other half to the aligners.
    hold_out: A facet, such as "topic": score each value with probes trained on the others. Or "topic=cities".
    test_on: Score this dump's items instead. Nothing is fitted on a text or group that it scores.
    align_on: Fit aligners on this dump. Its labels are not used, and mean shift needs no parallel items.
    progress: Wraps the list of layers, as `tqdm` does.
    """
    settings = SweepSettings(
        methods=None if methods is None else _chosen("method", methods, METHODS),
        layers=None if layers is None else _chosen("layer", layers, dump.layers),
        languages=None if languages is None else list(dict.fromkeys(_listed(languages))),
        folds=int(folds) if isinstance(folds, Integral) else "given",
        C=checked_C(C),
        probe=_chosen("probe", probe, get_args(Probe))[0],
        pooling=pooling,
        controls=bool(controls),
        seed=int(seed),
        disjoint_aligners=bool(disjoint_aligners),
        hold_out=hold_out,
        test_on=_label(test_on),
        align_on=_label(align_on),
    )
    _check(settings, folds)
    corpora = read_corpora(dump, test_on, align_on, settings.languages)
    plan = make_plan(corpora, settings, folds if settings.folds == "given" else None)  # type: ignore[arg-type]
    usable, left_out = _usable_methods(plan)
    if plan.inner and plan.crosses_languages and set(usable) & set(PAIRED_METHODS):
        add_halves(plan)
    stored = [layer for layer in dump.layers if all(layer in corpus.dump.layers for corpus in corpora)]
    numbers = stored if settings.layers is None else _chosen("layer", settings.layers, stored)
    if not numbers:
        raise UserError("The dumps have no layer in common. Dump them with the same layers.")

    notices = [note for corpus in dict.fromkeys(corpora) for note in corpus.dump.notices]
    notices += plan.notices + left_out
    most_items = max(len(rows) for corpus in corpora for rows in corpus.all_rows.values())
    with language_workers(len(plan.scored.languages), most_items) as workers:
        scores = _text_controls(plan) if controls else {}
        scores |= _score_layers(plan, progress(numbers), len(numbers), usable, workers)
        return summarise(Scoreboard(plan, numbers, usable, scores), dump.fingerprint, notices, workers)


def _score_layers(
    plan: Plan, layers: Iterable[int], count: int, methods: Sequence[Method], workers: Executor
) -> dict[str, dict[str, np.ndarray]]:
    paired = plan.crosses_languages and set(methods) & set(PAIRED_METHODS)
    noise = noise_source(plan) if paired and plan.settings.controls else None
    scores: dict[str, dict[str, np.ndarray]] = {}
    for position, layer in enumerate(layers):
        for target, named in Layer(plan, layer, methods, noise).score(workers).items():
            for name, values in named.items():
                by_target = scores.setdefault(name, {})
                if not position:
                    by_target[target] = np.empty((count, *values.shape), dtype=np.float32)
                by_target[target][position] = values
    return scores


def _text_controls(plan: Plan) -> dict[str, dict[str, np.ndarray]]:
    """The controls that read no states, shaped as one layer and one source."""
    controls = {"majority": majority_scores} | ({"ngram": ngram_scores} if has_texts(plan) else {})
    return {
        name: {target: control(plan, target)[None, None] for target in plan.scored.languages}
        for name, control in controls.items()
    }


def _label(dump: Dump | None) -> str | None:
    """How `SweepSettings` names another dump."""
    return None if dump is None else f"{dump.suite} {dump.fingerprint[:8]}"


def _listed(values: object) -> list:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _chosen(kind: str, wanted: object, offered: Sequence) -> list:
    """The offered values that are wanted, in their usual order."""
    values = _listed(wanted)
    missing = [value for value in values if value not in offered]
    if missing or not values:
        problem = f"There is no {kind} {missing[0]!r}" if missing else f"No {kind} was given"
        raise UserError(f"{problem}. Choose from: {', '.join(map(str, offered))}.")
    return [value for value in offered if value in values]


def _check(settings: SweepSettings, folds: object) -> None:
    if not (isinstance(folds, Iterable) if settings.folds == "given" else settings.folds >= 2):
        raise UserError(f"`folds` must be 2 or more, or a list of (train, test) row numbers, not {folds!r}.")
    if settings.seed < 0:
        raise UserError(f"The seed must be 0 or more, not {settings.seed}.")
    if (settings.folds == "given") + (settings.hold_out is not None) + (settings.test_on is not None) > 1:
        raise UserError("Given folds, a held-out facet and a test dump each say what is scored. Choose one.")
    if settings.probe == "mass_mean" and settings.C != 1:
        raise UserError("The mass-mean probe has no penalty. Leave C out.")


def _usable_methods(plan: Plan) -> tuple[list[Method], list[str]]:
    """The methods to run, and a notice if the defaults had to leave some out."""
    wanted, aligning = plan.settings.methods, plan.aligning.dump
    if not plan.crosses_languages:
        return wanted or ["none"], []
    needed = dict.fromkeys([*plan.training.languages, *plan.scored.languages])
    usable, reason = list(METHODS), ""
    if missing := [code for code in needed if code not in aligning.languages]:
        usable = ["none"]
        reason = f"{aligning.suite} has no {', '.join(missing)} states to fit them on. Choose other languages"
        reason += ", or align on a dump that has them all (--align-on)."
    elif not aligning.parallel:
        usable = ["none", "mean_shift"]
        reason = f"{aligning.suite} is not parallel. Align on a dump that is (--align-on)."
    left_out = ", ".join(method for method in wanted or METHODS if method not in usable)
    if left_out and (wanted or (plan.settings.align_on and missing)):
        raise UserError(f"Cannot fit {left_out}: {reason}")
    return wanted or usable, [f"Left out {left_out}: {reason}"] if left_out else []


# With fewer items the time goes to Python, and a second thread only waits for the first.
_FEWEST_ITEMS = 200
# With more, each language at work takes a gigabyte, so only two are.
_MOST_ITEMS = 2500


@contextmanager
def language_workers(languages: int, items: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that split torch's own between them: a small factorisation gains little from a second core."""
    threads = torch.get_num_threads()
    if torch.cuda.is_available():
        count, each = 1, threads
    elif items < _FEWEST_ITEMS:
        count, each = 1, 1
    else:
        count = min(languages, threads, 2 if items > _MOST_ITEMS else threads)
        each = threads // count
    torch.set_num_threads(each)
    pool = ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(each,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
