"""Groups of items that must stay together, and stratified folds of whole groups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from probes.errors import UserError


def assign_folds(groups: ArrayLike, strata: ArrayLike, count: int, seed: int = 42) -> np.ndarray:
    """The fold of each row. Groups stay whole, and each stratum (such as a label) is spread evenly.

    scikit-learn's StratifiedGroupKFold has the same aim, but takes seconds on tens of thousands of groups.
    """
    group_of, stratum_of = (np.unique(np.asarray(part), return_inverse=True)[1] for part in (groups, strata))
    sizes = np.zeros((group_of.max() + 1, stratum_of.max() + 1))
    np.add.at(sizes, (group_of, stratum_of), 1)
    shares = sizes / sizes.sum(axis=0)
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(-sizes.sum(axis=1)[order], kind="stable")]
    # The small constant sends a group to the emptiest fold when several lack its strata equally.
    weights = shares + 1e-6 / len(group_of)
    filled = np.zeros((count, sizes.shape[1]))
    folds = np.empty(len(sizes), dtype=np.int64)
    for group in order:
        folds[group] = fold = (filled @ weights[group]).argmin()
        filled[fold] += shares[group]
    return folds[group_of]


def link_rows(keys: Sequence[Sequence[str]]) -> np.ndarray:
    """Number the groups that arise when rows are joined by an equal key in any of the columns `keys`.

    An empty key joins nothing.
    """
    count = offset = len(keys[0])
    rows, nodes = [], []
    for column in keys:
        values = np.asarray(column, dtype=object)
        present = np.flatnonzero(values != "")
        codes, distinct = pd.factorize(values[present])
        rows.append(present)
        nodes.append(offset + codes)
        offset += len(distinct)
    edges = np.concatenate(rows), np.concatenate(nodes)
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(offset, offset))
    return connected_components(graph, directed=False)[1][:count]


def numbered_groups(groups: ArrayLike | None, count: int) -> np.ndarray:
    """A number for each row's group. Without groups, each row is its own."""
    if groups is None:
        return np.arange(count)
    if np.shape(groups) != (count,):
        raise UserError(f"There are {count} rows, but `groups` has shape {list(np.shape(groups))}.")
    return pd.factorize(np.asarray(groups), use_na_sentinel=False)[0]
