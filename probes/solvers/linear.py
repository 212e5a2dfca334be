"""States ready for linear algebra, and linear functions of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from probes.solvers.matrices import self_products, submatrix

_chosen_devices: list[str] = []


def default_device() -> torch.device:
    usual = "cuda" if torch.cuda.is_available() else "cpu"
    return torch.device(_chosen_devices[-1] if _chosen_devices else usual)


@contextmanager
def computing_on(device: object) -> Iterator[None]:
    """Probes train on this device, or on the CPU if it is no CUDA device: others lack float64. None changes nothing."""
    is_gpu = str(device).startswith("cuda") and torch.cuda.is_available()
    _chosen_devices.append(str(default_device() if device is None else device if is_gpu else "cpu"))
    try:
        yield
    finally:
        _chosen_devices.pop()


class States:
    """One language at one layer, in float64 and centred on the mean of all its rows.

    The centring only keeps rounding errors small. Every fit depends on the rows that it is given alone.
    """

    def __init__(self, array: np.ndarray) -> None:
        # NumPy asks for huge pages, which makes this copy several times faster than torch's own.
        self.centred = torch.from_numpy(np.array(array, dtype=np.float64, order="C")).to(default_device())
        self.mean = self.centred.mean(dim=0)
        self.centred -= self.mean
        self.count, self.width = self.centred.shape
        self.is_wide = 0.8 * self.count <= self.width
        self.lengths = self.centred.norm(dim=1).square()
        """[item] squared lengths of the centred rows. `spread` is their mean."""
        self.spread = float(self.lengths.mean()) + 1e-30
        self._gram: Tensor | None = None

    @property
    def gram(self) -> Tensor:
        """[item, item] products of the centred rows. One serves every fold."""
        # Python 3.11's `cached_property` has a lock, which would make languages wait for each other.
        if self._gram is None:
            self._gram = self_products(self.centred)
        return self._gram

    def forget(self) -> None:
        """Free a large `gram`, which would otherwise be held for all languages at once."""
        if not self.is_wide:
            self._gram = None

    def suits_gram(self, rows: int, most_a_dimension: float) -> bool:
        """Whether a fit on so many rows is cheaper with a matrix of items x items than of width x width."""
        return rows <= most_a_dimension * self.width and self.count <= 2.5 * self.width

    def tensor(self, values: np.ndarray) -> Tensor:
        """`values` on this device."""
        return torch.as_tensor(values, device=self.centred.device)

    def scattered(self, rows: np.ndarray, values: Tensor) -> Tensor:
        """[function, item]: [function, row] `values` on `rows`, and 0 elsewhere."""
        return values.new_zeros(len(values), self.count).index_copy_(1, self.tensor(rows), values)

    def means(self, row_sets: Sequence[np.ndarray]) -> Tensor:
        """[set, width] means of the centred rows."""
        shares = [self.scattered(rows, self.mean.new_ones(1, len(rows)) / len(rows)) for rows in row_sets]
        return torch.cat(shares) @ self.centred

    def products(self, rows: np.ndarray, columns: np.ndarray) -> Tensor:
        """A block of `gram`, which is not formed for it when items outnumber the width."""
        first, second = self.tensor(rows), self.tensor(columns)
        if self.is_wide:
            return submatrix(self.gram, first, second)
        return self.centred[first] @ self.centred[second].T


@dataclass(frozen=True, eq=False)
class Linear:
    """Functions of raw states: `weights` is [function, width] and `bias` is [function]."""

    weights: Tensor
    bias: Tensor

    def __call__(self, states: States, rows: np.ndarray | None = None) -> Tensor:
        """[function, item] values on `rows`, by default on all."""
        centred = states.centred if rows is None else states.centred.index_select(0, states.tensor(rows))
        return torch.addmm((self.weights @ states.mean + self.bias)[:, None], self.weights, centred.T)

    def __getitem__(self, index: slice | list[int] | Tensor) -> "Linear":
        return Linear(self.weights[index], self.bias[index])

    def __len__(self) -> int:
        return len(self.bias)

    def by_item(self, states: States) -> "Linear":
        """The same functions with one weight an item, which is all that an aligner needs of a source."""
        return Linear(self(states) - self.bias[:, None], self.bias)

    def shifted(self, offset: Tensor) -> "Linear":
        return Linear(self.weights, self.bias + offset)

    @staticmethod
    def join(parts: Sequence["Linear"]) -> "Linear":
        return Linear(torch.cat([part.weights for part in parts]), torch.cat([part.bias for part in parts]))
