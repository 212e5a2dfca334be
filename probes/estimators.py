"""The sweep's probes and aligners as scikit-learn estimators. An aligner maps a target language onto a source."""

import math
from functools import reduce
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data
from torch import Tensor

from probes.errors import UserError
from probes.settings import Penalty
from probes.solvers.fitting import Examples, checked_C, choose_C, fit_probes
from probes.solvers.folds import numbered_groups
from probes.solvers.least_squares import Regression, choose_penalties, regress, sketch
from probes.solvers.linear import Linear, States


class _Probe(ClassifierMixin, BaseEstimator):
    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Train on [item, width] states with two classes. `groups` stay whole when `C` is chosen."""
        states, labels = validate_data(self, X, y, dtype=(np.float64, np.float32))
        check_classification_targets(labels)
        classes, unknown = np.unique(labels, return_inverse=True)
        if len(classes) != 2:
            found = "1 class" if len(classes) == 1 else f"{len(classes)} classes"
            raise UserError(f"Only binary classification is supported. The labels have {found}.")
        examples = Examples(np.arange(len(labels)), unknown == 1, numbered_groups(groups, len(labels)))
        probe = self._solve(States(states), examples)
        self.classes_ = classes
        self.coef_, self.intercept_ = probe.weights.cpu().numpy(), probe.bias.cpu().numpy()
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The logit of the second class, which is unknown for true and false labels."""
        check_is_fitted(self, "coef_")
        return validate_data(self, X, reset=False) @ self.coef_[0] + self.intercept_[0]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: ArrayLike) -> np.ndarray:
        flagged = self.decision_function(X) > 0
        return self.classes_[flagged.astype(int)]

    def _solve(self, states: States, examples: Examples) -> Linear:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class LogisticProbe(_Probe):
    """scikit-learn's `LogisticRegression(C)`, run to convergence. "cv" chooses `C_` by grouped inner folds."""

    def __init__(self, C: Penalty = 1.0, *, seed: int = 42) -> None:
        self.C = C
        self.seed = seed

    def _solve(self, states: States, examples: Examples) -> Linear:
        C = checked_C(self.C)
        self.C_ = float(choose_C(states, [examples], self.seed)[0]) if C == "cv" else C
        return fit_probes(states, [examples], "logistic", self.C_, self.seed)


class MassMeanProbe(_Probe):
    """The difference of the class means, cut halfway. It cannot overfit much, nor ignore a long dimension."""

    def _solve(self, states: States, examples: Examples) -> Linear:
        return fit_probes(states, [examples], "mass_mean", 1.0, 0)


class _Aligner(TransformerMixin, BaseEstimator):
    """Maps X to `X @ left_ @ right_ + offset_`. Mean shift has no factors, and only adds `offset_`."""

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> Self:
        """Fit on the target's [item, width] states `X` and the source's states `y`."""
        if y is None or np.ndim(y) < 2 or (np.shape(y)[1] == 1 < np.shape(X)[-1]):
            raise UserError(
                "An aligner is fitted on two languages' states, not on labels. In a Pipeline that is fitted, use "
                "sklearn.frozen.FrozenEstimator(aligner.fit(X_target, X_source)), with other items than are scored."
            )
        target, source = (check_array(part, dtype=(np.float64, np.float32)) for part in (X, y))
        self._solve(States(target), States(source), numbered_groups(groups, len(target)))
        validate_data(self, X, skip_check_array=True)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "offset_")
        return reduce(np.matmul, self._factors(), validate_data(self, X, reset=False)) + self.offset_

    def pull_back(self, coef: ArrayLike, intercept: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """A source's probe as the same probe on unaligned target states, with the shapes that were given."""
        check_is_fitted(self, "offset_")
        weights = np.asarray(coef, dtype=np.float64)
        pulled = reduce(np.matmul, [factor.T for factor in self._factors()[::-1]], weights)
        return pulled, intercept + weights @ self.offset_

    def _solve(self, target: States, source: States, groups: np.ndarray) -> None:
        raise NotImplementedError

    def _factors(self) -> list[np.ndarray]:
        return [self.left_, self.right_] if hasattr(self, "left_") else []

    def _regress(self, target: States, source: Tensor, rank: int | None, penalty: Tensor | None) -> None:
        """Regress the source's principal components, of which there are no more than items."""
        if rank is not None and not (isinstance(rank, Integral) and rank > 0):
            raise UserError(f"rank must be a positive whole number or None, not {rank!r}.")
        scores, lengths, axes = torch.linalg.svd(source, full_matrices=False)
        kept = max(1, int((lengths[:rank] > 1e-12 * lengths[0]).sum()))
        penalties = None if penalty is None else penalty.expand(kept)
        components = (scores * lengths).T[:kept]
        (fitted,) = regress(target, [Regression(np.arange(target.count), components, penalties)])
        self.left_, self.right_ = fitted.weights.T.cpu().numpy(), axes[:kept].cpu().numpy().copy()
        self.offset_ = fitted.bias.cpu().numpy() @ self.right_


class MeanShiftAligner(_Aligner):
    """Moves the target's mean onto the source's. The two need not hold the same items."""

    def _solve(self, target: States, source: States, groups: np.ndarray) -> None:
        if target.width != source.width:
            raise UserError(f"Mean shift needs states of one width, not {target.width} and {source.width}.")
        self.offset_ = (source.mean - target.mean).cpu().numpy()


class ProjectionAligner(_Aligner):
    """The paper's `lstsq(X_target, X_source)`. With fewer items than width it reproduces each one exactly,
    noise included. `rank` keeps only that many of the source's principal components."""

    def __init__(self, *, rank: int | None = None) -> None:
        self.rank = rank

    def _solve(self, target: States, source: States, groups: np.ndarray) -> None:
        _check_parallel(target, source)
        self._regress(target, source.centred + source.mean, self.rank, None)


class RidgeAligner(_Aligner):
    """Centred ridge regression. "cv" chooses `penalty_` on held-out `groups`, which should join flipped pairs."""

    def __init__(self, penalty: float | Literal["cv"] = "cv", *, rank: int | None = None) -> None:
        self.penalty = penalty
        self.rank = rank

    def _solve(self, target: States, source: States, groups: np.ndarray) -> None:
        _check_parallel(target, source)
        if self.penalty == "cv":
            penalty = choose_penalties(target, np.arange(target.count), groups, sketch(source)[None])
        elif isinstance(self.penalty, Real) and 0 < float(self.penalty) < math.inf:
            penalty = target.mean.new_tensor([float(self.penalty)])
        else:
            raise UserError(f'The penalty must be a positive number or "cv", not {self.penalty!r}.')
        self._regress(target, source.centred, self.rank, penalty)
        self.offset_ += source.mean.cpu().numpy()
        self.penalty_ = float(penalty)


def _check_parallel(target: States, source: States) -> None:
    if target.count != source.count:
        raise UserError(
            f"This aligner needs the same items in both languages, not {target.count} and {source.count} rows. "
            "MeanShiftAligner does not."
        )
