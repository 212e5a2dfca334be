"""Products and Cholesky factors of dense matrices, arranged for speed."""

import numpy as np
import torch
from torch import Tensor

from probes import onednn
from probes.errors import UserError

_BLOCK = 120


def _suits_onednn(matrix: Tensor) -> bool:
    return onednn.AVAILABLE and matrix.is_cpu and matrix.dtype == torch.float32 and matrix.numel() > 10**6


def packed(matrix: Tensor, rows: int) -> Tensor:
    """`matrix` laid out for many calls of `times` with so many rows."""
    return onednn.pack(matrix, rows) if _suits_onednn(matrix) else matrix


def times(rows: Tensor, matrix: Tensor) -> Tensor:
    """`rows @ matrix.T`."""
    return onednn.linear(rows, matrix) if _suits_onednn(matrix) else rows @ matrix.T


def self_products(rows: Tensor, *, mirrored: bool = True) -> Tensor:
    """`rows @ rows.T`, computed in blocks of the upper triangle, which is all that `factorise` reads."""
    products, step = _zeros(len(rows), rows), max(_BLOCK, len(rows) // 16)
    for start in range(0, len(rows), step):
        stop = start + step
        block = products[start:stop, start:] = times(rows[start:stop], rows[start:])
        if mirrored:
            products[stop:, start:stop] = block[:, step:].T
    return products


def submatrix(matrix: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    if len(matrix) > 2500:  # Copying whole rows first is quicker only while they fit in a cache.
        return matrix[rows[:, None], columns]
    return matrix.index_select(0, rows).gather(1, columns.expand(len(rows), -1))


def factorise(matrix: Tensor, added: Tensor) -> tuple[Tensor, Tensor]:
    """The Cholesky factor with `added` on the diagonal, or more if rounding demands it, and what was added."""
    for attempt in range(1, 20):
        if (factor := _cholesky(matrix, added.expand(len(matrix)))) is not None:
            return factor, added
        added = added + 10.0**attempt * (
            torch.finfo(matrix.dtype).eps * matrix.diagonal().abs().mean() + 1e-30
        )
    raise UserError("The states are too large to compute with. Check the dump for overflow.")


def _cholesky(matrix: Tensor, added: Tensor) -> Tensor | None:
    """A large matrix goes in blocks, which on a CPU takes a quarter less time than torch's own routine."""
    if len(matrix) <= 1000 or not matrix.is_cpu:
        # The transpose is in the column order that LAPACK works in.
        factor = matrix.clone().T
        factor.diagonal().add_(added)
        failed = torch.linalg.cholesky_ex(factor, out=(factor, added.new_empty((), dtype=torch.int32)))[1]
        return None if failed else factor
    upper, step = _zeros(len(matrix), matrix), 192
    for start in range(0, len(matrix), step):
        stop, above = start + step, upper[:start, start:]
        block = torch.addmm(matrix[start:stop, start:], above[:, :step].T, above, alpha=-1)
        if (corner := _cholesky(block[:, :step], added[start:stop])) is None:
            return None
        upper[start:stop, start:stop] = corner.T
        upper[start:stop, stop:] = torch.linalg.solve_triangular(corner, block[:, step:], upper=False)
    return upper.T


def substitute(factor: Tensor, right: Tensor) -> Tensor:
    """Solve the factorised matrix for each row of `right`."""
    half = torch.linalg.solve_triangular(factor, right.T, upper=False)
    return torch.linalg.solve_triangular(factor.T, half, upper=True).T


def _zeros(count: int, like: Tensor) -> Tensor:
    """[count, count]. NumPy asks for huge pages, which are several times faster to fill than torch's."""
    if like.is_cpu:
        return torch.from_numpy(np.zeros((count, count), f"f{like.itemsize}"))
    return like.new_zeros(count, count)
