"""One layer of a sweep: fit each source's probes, carry them to each target, and score the test rows."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from probes.settings import CROSSED, PAIRED_METHODS, Method
from probes.solvers.fitting import fit_probes
from probes.solvers.least_squares import Regression, choose_penalties, regress, sketch
from probes.solvers.linear import Linear, States
from probes.sweeps.controls import shuffled, stand_in
from probes.sweeps.corpus import Corpus
from probes.sweeps.splits import Plan

Scores = dict[str, np.ndarray]
"""By method or control: float32 [source, item], with one source for a control and the test rows of all
whole splits end to end. Controls cover only the folds, and not the inner splits."""


@dataclass(frozen=True, eq=False)
class _Source:
    probes: Linear
    """One for each split and then, with controls, one on shuffled labels for each fold."""
    carried: Linear
    """The probes by item of the aligning corpus."""
    mean_values: Tensor
    """[split]: the mean of the carried values over the rows that each split aligns on."""
    sketch: Tensor
    """Of the aligning corpus, for ridge."""


class Layer:
    def __init__(self, plan: Plan, layer: int, methods: Sequence[Method], noise: Linear | None) -> None:
        self.plan, self.layer, self.methods, self.noise = plan, layer, methods, noise
        self.aligns = plan.crosses_languages and set(methods) != {"none"}
        self._states: dict[tuple[Corpus, str], States] = {}
        self.sources: dict[str, _Source] = {}

    def score(self, workers: Executor) -> dict[str, Scores]:
        """Scores by target."""
        sources, targets = self.plan.training.languages, self.plan.scored.languages
        self.sources = dict(zip(sources, workers.map(self.fit_source, sources), strict=True))
        return dict(zip(targets, workers.map(self.score_target, targets), strict=True))

    def states(self, corpus: Corpus, language: str) -> States:
        if (corpus, language) not in self._states:
            array = corpus.dump.states(language, self.layer, self.plan.settings.pooling)
            self._states[corpus, language] = States(array)
        return self._states[corpus, language]

    @torch.inference_mode()
    def fit_source(self, language: str) -> _Source:
        plan, settings = self.plan, self.plan.settings
        examples = [plan.examples(split, language) for split in plan.splits]
        if settings.controls:
            examples += [shuffled(some, settings.seed) for some in examples[: len(plan.folds)]]
        training = self.states(plan.training, language)
        probes = fit_probes(training, examples, settings.probe, settings.C, settings.seed)
        training.forget()
        aligning = self.states(plan.aligning if self.aligns else plan.training, language)
        sketched = sketch(aligning) if self.aligns and "ridge" in self.methods else torch.zeros(0)
        carried = probes[: len(plan.splits)].by_item(aligning)
        rows = [(split.align if self.aligns else split.train)[language] for split in plan.splits]
        means = torch.stack([values[some].mean() for values, some in zip(carried.weights, rows, strict=True)])
        return _Source(probes, carried, means, sketched)

    @torch.inference_mode()
    def score_target(self, target: str) -> Scores:
        plan, states = self.plan, self.states(self.plan.scored, target)
        parts: dict[str, list[Tensor]] = {}
        for split, functions in zip(plan.whole, self._functions(target), strict=True):
            values = Linear.join(list(functions.values()))(states, split.test[target])
            for name, some in zip(functions, values.split([*map(len, functions.values())]), strict=True):
                parts.setdefault(name, []).append(some)
        for corpus in (plan.scored, plan.aligning):
            self._states.pop((corpus, target), None)
        # Rounding keeps equal states tied, and keeps a probe that learned nothing at exactly 0.
        scores = {
            name: torch.cat(some, dim=1).round(decimals=9).float().cpu().numpy()
            for name, some in parts.items()
        }
        for method in [*self.methods, *(name + CROSSED for name in self.methods if name + CROSSED in scores)]:
            scores.setdefault(method, scores["none"])
            if target in self.sources:
                own = list(self.sources).index(target)
                scores[method][own] = scores["none"][own]
        if "none" not in self.methods:
            del scores["none"]
        return scores

    def _functions(self, target: str) -> list[dict[str, Linear]]:
        """For each whole split and each method or control, the sources' probes as functions of the target's states."""
        plan = self.plan
        functions = [{"none": probes} for probes in self._probes]
        if plan.settings.controls:
            control = self.sources[stand_in(plan, target)].probes[len(plan.splits) :]
            for number in range(len(control)):
                functions[number]["shuffled"] = control[number : number + 1]
        if self.aligns:
            for method, by_split in self._aligned(target):
                for named, aligned in zip(functions, by_split, strict=True):
                    named[method] = aligned[: len(self.sources)]
                    if len(aligned) > len(self.sources):
                        named[f"noise_{method}"] = aligned[len(self.sources) :]
        return functions

    def _aligned(self, target: str) -> Iterator[tuple[str, list[Linear]]]:
        """By method and whole split, each source's probe after that aligner, and then the noise source's if any."""
        states, splits = self.states(self.plan.aligning, target), self.plan.splits
        rows, whole = [split.align[target] for split in splits], len(self.plan.whole)
        if "mean_shift" in self.methods:
            means = states.means(rows[:whole]) + states.mean
            yield "mean_shift", [self._mean_shifted(number, mean) for number, mean in enumerate(means)]
        paired = [method for method in PAIRED_METHODS if method in self.methods]
        if not paired:
            return
        penalties = self._penalties(target) if "ridge" in paired else []
        problems, biases = [], []
        for number, some in enumerate(rows):
            carried = [source.carried for source in self.sources.values()]
            if self.noise is not None and number % whole < len(self.plan.folds):
                carried.append(self.noise)
            values = torch.stack([one.weights[number] for one in carried])[:, states.tensor(some)]
            bias = torch.stack([one.bias[number] for one in carried])
            for method in paired:
                # An inner split or a half borrows its fold's penalties, which were chosen without labels.
                chosen = penalties[number % len(penalties)][: len(values)] if method == "ridge" else None
                problems.append(Regression(some, values, chosen))
                biases.append(bias)
        fitted = [one.shifted(bias) for one, bias in zip(regress(states, problems), biases, strict=True)]
        for position, method in enumerate(paired):
            found = fitted[position :: len(paired)]
            yield method, found[:whole]
            if halves := list(zip(found[whole : 2 * whole], found[2 * whole :], strict=True)):
                crossed = [Linear((a.weights + b.weights) / 2, (a.bias + b.bias) / 2) for a, b in halves]
                yield method + CROSSED, crossed

    def _mean_shifted(self, number: int, target_mean: Tensor) -> Linear:
        probes = self._probes[number]
        source_means = torch.stack([source.mean_values[number] for source in self.sources.values()])
        return probes.shifted(source_means - probes.weights @ target_mean)

    def _penalties(self, target: str) -> list[Tensor]:
        """For each fold, a penalty for each source and one for noise.

        Noise gets the real sources' median: its own choice would shrink it to nothing, and flatter them.
        """
        states, groups = self.states(self.plan.aligning, target), self.plan.aligning.groups[target]
        others = [position for position, code in enumerate(self.sources) if code != target] or [0]
        sketches = torch.stack([source.sketch for source in self.sources.values()])[others]
        penalties = []
        for fold in self.plan.folds:
            rows = fold.align[target]
            chosen = choose_penalties(states, rows, groups[rows], sketches)
            penalties.append(chosen.median().repeat(len(self.sources) + 1))
            penalties[-1][others] = chosen
        return penalties

    @cached_property
    def _probes(self) -> list[Linear]:
        """For each whole split, every source's probe."""
        return [
            Linear.join([source.probes[number : number + 1] for source in self.sources.values()])
            for number in range(len(self.plan.whole))
        ]
