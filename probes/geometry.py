"""The shape of the states at one layer: discriminant axes, and how many dimensions they fill.

Both are fitted on some groups and read on the others. At a model's width, a discriminant separates any labels
on its own training rows.
"""

import numpy as np
import pandas as pd
import scipy.linalg
import torch
from numpy.typing import ArrayLike

from probes.dump import Dump
from probes.errors import UserError
from probes.solvers.least_squares import Regression, regress
from probes.solvers.linear import States
from probes.sweeps.corpus import Corpus, Rows, read_corpora

LDA_ROWS = (4000, 1600)
"""At most so many rows, over all languages, are fitted on and returned."""
DIMENSIONALITY_ROWS = (960, 240)
"""Likewise for each language. This is the paper's split, and both measures grow with the number of rows."""
SHRINKAGE = 0.1
"""Added to the diagonal of the correlation matrix, which is singular whenever rows are fewer than the width."""
EXPLAINED = 0.95


def lda_view(
    dump: Dump, layer: int, *, topic: str | None = None, held_out: Rows | None = None, seed: int = 42
) -> pd.DataFrame:
    """Held-out items on the axes that best separate truth, languages, and topic with truth (Figures 4 and 7).

    `topic` names a facet, and `held_out` gives row numbers by language; by default it is a fifth of the groups.
    The columns are `language`, `id`, `group`, `unknown`, `topic` if one is named, and the axes that the data
    allows: `truth_axis` (higher for unknown items), `language_axis`, `language_axis_2` and `topic_axis`.
    """
    corpus = read_corpora(dump, None, None, None)[0]
    if topic is not None and not all(topic in table for table in corpus.items.values()):
        raise UserError(f"{dump.suite} has no facet {topic!r} in every language.")
    train, test = _split(corpus, held_out, [count // len(dump.languages) or 1 for count in LDA_ROWS], seed)
    rows = {code: np.concatenate([train[code], test[code]]) for code in dump.languages}
    fitted = np.concatenate([np.isin(some, train[code]) for code, some in rows.items()])
    tables = [corpus.items[code].iloc[some] for code, some in rows.items()]
    items = pd.concat([table[["id", "group", "unknown"]] for table in tables], ignore_index=True)
    if topic:
        items["topic"] = np.concatenate([table[topic] for table in tables])
    items["language"] = [code for code, some in rows.items() for _ in some]
    labels = {"truth": items["unknown"], "language": items["language"]}
    if topic:
        labels["topic"] = 2 * pd.factorize(items["topic"])[0] + items["unknown"]
    states = np.concatenate([dump.states(code, layer)[some] for code, some in rows.items()])
    view = items[~fitted].reset_index(drop=True)
    axes = discriminants(states, fitted, [label[fitted] for label in labels.values()])
    for name, some in zip(labels, axes, strict=True):
        view = view.assign(**dict(zip((f"{name}_axis", f"{name}_axis_2"), some.T, strict=False)))
    return view.drop(columns="topic_axis_2", errors="ignore")


def discriminants(states: np.ndarray, fitted: np.ndarray, label_sets: list[ArrayLike]) -> list[np.ndarray]:
    """For each set of labels on the `fitted` rows: the other rows on its first two shrunken LDA axes.

    `states` is [item, width] and `fitted` a mask. Each result is [other item, axis], with fewer axes than classes.
    LDA is a ridge regression on class indicators and then a small eigenproblem (Hastie, Buja and Tibshirani's
    optimal scoring), so one factorisation serves every set.
    """
    spread = states[fitted].std(axis=0, dtype=np.float64)
    scaled = States(states / np.where(spread > 0, spread, np.inf))
    indicators = [pd.get_dummies(np.asarray(labels)).to_numpy(float) for labels in label_sets]
    values = scaled.tensor(np.hstack(indicators).T)
    penalties = values.new_full((len(values),), SHRINKAGE * fitted.sum())
    (ridge,) = regress(scaled, [Regression(np.flatnonzero(fitted), values, penalties)])
    predicted = ridge(scaled).cpu().numpy()
    predicted -= predicted[:, fitted].mean(axis=1, keepdims=True)
    found = []
    ends = np.cumsum([part.shape[1] for part in indicators])
    for classes, part in zip(indicators, np.split(predicted, ends[:-1]), strict=True):
        scorings = scipy.linalg.eigh(part[:, fitted] @ classes, classes.T @ classes)[1]
        scorings = scorings[:, ::-1][:, : min(2, len(part) - 1)]
        axes = part.T @ (scorings * np.where(scorings[-1] < 0, -1, 1))
        size = axes[fitted].std(axis=0)
        found.append(axes[~fitted] / np.where(size > 1e-12, size, np.inf))
    return found


def spread_of(states: np.ndarray) -> tuple[int, float]:
    """The effective dimensionality (components for 95% of the variance) and participation ratio of [item, width]."""
    centred = states - states.mean(axis=0, dtype=np.float64)
    variances = np.linalg.eigvalsh(centred @ centred.T)[::-1].clip(0)
    # Rows that are all the same leave nothing but rounding error.
    if variances.sum() <= 1e-14 * np.square(states, dtype=np.float64).sum():
        return 0, 0.0
    components = int(np.searchsorted(variances.cumsum(), EXPLAINED * variances.sum())) + 1
    return components, float(variances.sum() ** 2 / (variances @ variances))


def dimensionality(
    dump: Dump, layer: int, *, reference: str | None = None, held_out: Rows | None = None, seed: int = 42
) -> pd.DataFrame:
    """`spread_of` held-out states, before and after the paper's projection (Table 3).

    Each language is projected onto `reference`, by default the first, and `reference` onto each. A row has
    `language`, `onto`, `items`, and `dimensions` and `participation` as they are, with `_projected`, and with
    `_control`: projected by a map that was fitted on mismatched translations. Without two parallel languages,
    `onto` is empty and nothing is projected.
    """
    corpus = read_corpora(dump, None, None, None)[0]
    train, test = _split(corpus, held_out, list(DIMENSIONALITY_ROWS), seed)
    reference = reference or dump.languages[0]
    others = [code for code in dump.languages if code != reference] if dump.parallel else []
    states = {
        code: dump.states(code, layer)[np.concatenate([train[code], test[code]])]
        for code in dict.fromkeys([reference, *dump.languages])
    }
    found = []
    for code, array in states.items():
        count = len(train[code])
        row = {"language": code, "onto": "", "items": len(test[code]), **_named(array[count:], "")}
        if not others:
            found.append(row)
            continue
        mixtures = _mixtures(array, count)
        mismatched = mixtures[:, np.random.default_rng(seed).permutation(count)]
        for onto in others if code == reference else [reference]:
            projected, control = (weights @ states[onto][:count] for weights in (mixtures, mismatched))
            found.append(row | {"onto": onto} | _named(projected, "_projected") | _named(control, "_control"))
    return pd.DataFrame(found)


def _named(states: np.ndarray, suffix: str) -> dict[str, float]:
    return dict(zip((f"dimensions{suffix}", f"participation{suffix}"), spread_of(states), strict=True))


def _mixtures(array: np.ndarray, count: int) -> np.ndarray:
    """`X_test pinv(X_train)` for the first `count` rows as X_train: [test, train], whatever is projected onto."""
    states = States(array)
    identity = torch.eye(count, dtype=torch.float64, device=states.centred.device)
    weights = regress(states, [Regression(np.arange(count), identity)])[0]
    return weights(states, np.arange(count, len(array))).T.cpu().numpy()


def _split(corpus: Corpus, held_out: Rows | None, most: list[int], seed: int) -> tuple[Rows, Rows]:
    """Training and held-out rows in whole groups, each thinned at random to `most` a language."""
    test = held_out or corpus.divide(corpus.all_rows, 5, seed)[0]
    train = corpus.outside(corpus.all_rows, corpus.groups_of(test))
    available, rarest = corpus.fewest_groups(train)
    if not available or not all(len(test.get(code, ())) for code in corpus.languages):
        raise UserError(f"{corpus.dump.suite} has too few {rarest} to hold some out. Dump more items.")

    def thinned(side: Rows, count: int) -> Rows:
        # One seed for all, so that parallel languages keep the same rows.
        mixed = {code: np.random.default_rng(seed).permutation(side[code]) for code in corpus.languages}
        return {code: np.sort(rows[:count]) for code, rows in mixed.items()}

    return thinned(train, most[0]), thinned(test, most[1])
