"""The sweep as the paper runs it, and as scikit-learn runs it when used well, each timed on a sample of steps."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

METHODS = ("none", "mean_shift", "projection")


@dataclass(frozen=True)
class Sample:
    """One source, target and fold at one layer."""

    source: np.ndarray
    target: np.ndarray
    unknown: np.ndarray
    train: np.ndarray
    test: np.ndarray

    def probe(self) -> LogisticRegression:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return LogisticRegression(C=1, max_iter=1000).fit(
                self.source[self.train], self.unknown[self.train]
            )

    def lstsq(self) -> np.ndarray:
        return self.target[self.test] @ np.linalg.lstsq(self.target[self.train], self.source[self.train])[0]

    def pinv(self) -> np.ndarray:
        """Serves every source: its product with a source's training logits gives the test logits."""
        return self.target[self.test] @ np.linalg.pinv(self.target[self.train])

    def converged_scores(self) -> dict[str, np.ndarray]:
        """The reference: float64, with scikit-learn's Newton solver run to convergence."""
        source, target = self.source.astype(np.float64), self.target.astype(np.float64)
        mean = source[self.train].mean(axis=0)
        # The optimum lies in the span of the training rows, where there are fewer dimensions to solve for.
        basis = (
            np.linalg.qr((source[self.train] - mean).T)[0]
            if len(self.train) < len(mean)
            else np.eye(len(mean))
        )
        probe = LogisticRegression(C=1, solver="newton-cholesky", tol=1e-10, max_iter=200)
        probe.fit((source[self.train] - mean) @ basis, self.unknown[self.train])
        weights = basis @ probe.coef_[0]
        bias = probe.intercept_[0] - mean @ weights
        projected = np.linalg.lstsq(target[self.train], source[self.train] @ weights)[0]
        return {
            "none": target[self.test] @ weights + bias,
            "mean_shift": (target[self.test] - target[self.train].mean(axis=0) + mean) @ weights + bias,
            "projection": target[self.test] @ projected + bias,
        }


def step_seconds(samples: list[Sample], step: Callable[[Sample], object]) -> float:
    """The mean time of a step over the samples, each at the thread count that suits it best, up to ours."""

    def seconds(sample: Sample, count: int) -> float:
        # scikit-learn's OpenMP threads would only fight with those of BLAS.
        with threadpool_limits({"blas": count, "openmp": 1}):
            start = time.perf_counter()
            step(sample)
            return time.perf_counter() - start

    cores = torch.get_num_threads()
    counts = {1, (cores + 1) // 2, cores}
    return float(np.mean([min(seconds(sample, count) for count in counts) for sample in samples]))
