"""Choose a layer, a source probe and an aligner, and fold them into one vector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probes.result import SweepResult
from probes.settings import OWN, PAIRED_METHODS
from probes.solvers.fitting import Examples, fit_probes
from probes.solvers.least_squares import Regression, choose_penalties, regress, sketch
from probes.solvers.linear import States
from probes.sweeps.corpus import Corpus, Rows


@dataclass(frozen=True)
class Choice:
    layer: int
    source: str
    method: str


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of each language."""

    corpus: Corpus
    rows: Rows

    def states(self, languages: Sequence[str], layer: int) -> np.ndarray:
        """[item, width], language after language."""
        return np.concatenate([self.corpus.dump.states(code, layer)[self.rows[code]] for code in languages])

    def examples(self, languages: Sequence[str]) -> Examples:
        unknown, groups = (
            np.concatenate([values[code][self.rows[code]] for code in languages])
            for values in (self.corpus.unknown, self.corpus.groups)
        )
        return Examples(np.arange(len(unknown)), unknown, groups)


def best_for(result: SweepResult, targets: Sequence[str]) -> Choice:
    """The candidate with the best mean AUROC on `targets`. Ties go to their own probe, then to a low layer."""
    columns = [result.targets.index(target) for target in targets]
    own = result.auroc[result.methods[0]][:, columns, columns].mean(axis=1)
    merits = {
        Choice(layer, "+".join(targets), OWN): merit for layer, merit in zip(result.layers, own, strict=True)
    }
    for method, aurocs in result.auroc.items():
        for (layer, source), merit in np.ndenumerate(aurocs[:, :, columns].mean(axis=2)):
            if result.sources[source] not in targets:
                merits[Choice(result.layers[layer], result.sources[source], method)] = merit
    return max(merits, key=lambda choice: np.nan_to_num(merits[choice]))


def best_donor(result: SweepResult) -> Choice:
    """The probe with the best mean AUROC in the other languages, or in its own when there are none."""
    aurocs = np.nan_to_num(result.auroc["mean_shift"])
    if len(result.sources) > 1:
        aurocs = aurocs * (1 - np.eye(len(result.sources)))
    layer, source = np.unravel_index(aurocs.sum(axis=2).argmax(), aurocs.shape[:2])
    return Choice(result.layers[layer], result.sources[source], "mean_shift")


def fit_vector(train: Part, targets: Sequence[str], choice: Choice, seed: int) -> np.ndarray:
    """[width] weights on the targets' raw states. The bias, and so a mean shift, is left to calibration."""
    sources = targets if choice.method == OWN else [choice.source]
    source, examples = States(train.states(sources, choice.layer)), train.examples(sources)
    aligned = choice.method in PAIRED_METHODS
    # Candidates are compared at C=1, which is quick but overfits, unless an aligner regularises the probe.
    probe = fit_probes(source, [examples], "logistic", 1.0 if aligned else "cv", seed)
    if aligned:
        target, paired = States(train.states(targets, choice.layer)), train.examples(targets)
        penalties = None
        if choice.method == "ridge":
            sketches = sketch(source).repeat(len(targets), 1)[None]
            penalties = choose_penalties(target, paired.rows, paired.groups, sketches)
        values = probe.by_item(source).weights.repeat(1, len(targets))
        (probe,) = regress(target, [Regression(paired.rows, values, penalties)])
    return probe.weights[0].cpu().numpy()
