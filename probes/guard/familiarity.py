"""Whether a state is like those that a rule was fitted on. Its rates and probabilities hold for no others."""

from dataclasses import dataclass, field, replace

import numpy as np

from probes.guard.calibration import threshold_for

UNFAMILIAR = 0.02
"""The share of questions like the fitted ones that are taken for unfamiliar."""
_AXES = 16


@dataclass(frozen=True, eq=False)
class Region:
    """A limit on the Mahalanobis distance, with one variance for all but the leading axes (probabilistic PCA)."""

    centre: np.ndarray = field(repr=False)
    axes: np.ndarray = field(repr=False)
    """[axis, width], each scaled by how much less a step along it counts."""
    limit: float

    @classmethod
    def fit(cls, states: np.ndarray, held_out: np.ndarray) -> "Region":
        from sklearn.utils.extmath import randomized_svd

        centre = states.mean(axis=0, dtype=np.float64)
        _, lengths, axes = randomized_svd(states - centre, min(_AXES, min(states.shape) // 2), random_state=0)
        rest = (np.square(states - centre).sum() - lengths @ lengths) / (states.shape[1] - len(lengths))
        axes *= np.sqrt((1 - rest / (lengths**2 + 1e-30)).clip(0, 1))[:, None]
        return cls(centre.astype(np.float32), axes.astype(np.float32), 0.0).around(centre, held_out)

    def around(self, centre: np.ndarray, states: np.ndarray) -> "Region":
        """Moved to `centre`, and widened if states like these need it."""
        moved = replace(self, centre=centre.astype(np.float32))
        return replace(moved, limit=max(self.limit, threshold_for(moved.distances(states), UNFAMILIAR)))

    def holds(self, states: np.ndarray) -> np.ndarray:
        return self.distances(states) <= self.limit

    def distances(self, states: np.ndarray) -> np.ndarray:
        centred = states.astype(np.float64) - self.centre
        return np.sqrt((np.square(centred).sum(-1) - np.square(centred @ self.axes.T).sum(-1)).clip(0))
