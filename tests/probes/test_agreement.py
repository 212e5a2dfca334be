"""The sweep against scikit-learn and numpy.linalg.lstsq, on states that are hard to compute with."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from synthetic_states import converged_probe, fold_rows, languages, recipe

from probes import Dump, RidgeAligner, sweep
from probes.solvers import logistic

PAPER = ["none", "mean_shift", "projection"]
SHAPES = {"fewer items": (100, 160), "about as many": (120, 64), "many more items": (300, 24)}
pytestmark = pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")


def repeated_texts(states):
    states[:, 10:30] = states[:, 41:61]


def few_last_tokens(states):
    # The embedding layer: most items end in the same token.
    states[:] = states[:, np.random.default_rng(0).choice(6, states.shape[1], p=[0.5, *[0.1] * 5])]


def outlier_dimensions(states):
    states[..., 3] = 300 * states[..., 3] + 5000
    states[..., 7] *= 100


def one_massive_item(states):
    states[:, 5, :2] += 20000


def long_states(states):
    states *= 100


def short_states(states):
    states *= 1e-3


def unchanged(states):
    pass


TRAITS = [
    unchanged,
    repeated_texts,
    few_last_tokens,
    outlier_dimensions,
    one_massive_item,
    long_states,
    short_states,
]


def agreement(states, unknown, groups, C=1.0):
    """The share of equal predictions, and the mean error of the scores as a share of their size."""
    result = sweep(Dump.from_arrays(states, unknown, groups), PAPER, controls=False, C=C)
    same, errors = [], []
    for train, test in fold_rows(result, "km"):
        for method, expected in recipe(states["en"][0], states["km"][0], unknown, train, test, C).items():
            found = result.scores("km", 0, source="en", method=method)[test]
            # A score of zero but for rounding has no sign to agree on.
            same.append(((found > 0) == (expected > 0))[np.abs(expected) > 1e-8])
            errors.append(np.abs(found - expected).mean() / (np.abs(expected).mean() + 1e-8))
    return np.concatenate(same).mean(), max(errors)


@pytest.mark.parametrize("trait", TRAITS)
@pytest.mark.parametrize("shape", SHAPES)
def test_predictions_equal_the_converged_recipe(shape, trait):
    states, unknown, groups = languages(*SHAPES[shape])
    for array in states.values():
        trait(array)
    same, error = agreement(states, unknown, groups)
    assert same >= 0.995
    assert error < 0.01


@pytest.mark.parametrize("C", [1.0, 100.0])
@pytest.mark.parametrize("trait", TRAITS)
@pytest.mark.parametrize("count", [100, 170])
def test_nearly_separable_probes_equal_the_converged_recipe(monkeypatch, count, trait, C):
    monkeypatch.setattr(logistic, "_FEW_ITEMS", 0)  # Solve as for thousands of items.
    states, unknown, groups = languages(count, 100)
    for array in states.values():
        trait(array)
    same, error = agreement(states, unknown, groups, C)
    assert same >= 0.995
    assert error < 0.01


@pytest.mark.parametrize("C", [1e-4, 100.0])
@pytest.mark.parametrize("shape", SHAPES)
def test_other_penalties_and_unequal_classes(shape, C):
    states, unknown, groups = languages(*SHAPES[shape], seed=1)
    same, error = agreement(states, unknown & (groups % 2 == 0), groups, C)
    assert same >= 0.995
    assert error < 0.01


@pytest.mark.parametrize("shape", SHAPES)
def test_ridge_equals_scikit_learn_at_the_chosen_penalty(shape):
    states, unknown, groups = languages(*SHAPES[shape])
    source, target = (states[code][0].astype(np.float64) for code in ("en", "km"))
    result = sweep(Dump.from_arrays(states, unknown, groups), ["ridge"], controls=False)
    for train, test in fold_rows(result, "km"):
        penalty = RidgeAligner().fit(target[train], source[train], groups[train]).penalty_
        weights, bias = converged_probe(source[train], unknown[train])
        expected = Ridge(penalty).fit(target[train], source[train]).predict(target[test]) @ weights + bias
        assert result.scores("km", 0, source="en", method="ridge")[test] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("probe", ["logistic", "mass_mean"])
@pytest.mark.parametrize("shape", SHAPES)
def test_identical_states_score_exactly_chance(shape, probe):
    states, unknown, groups = languages(*SHAPES[shape])
    states = {code: np.repeat(array[:, :1], len(unknown), axis=1) for code, array in states.items()}
    result = sweep(Dump.from_arrays(states, unknown, groups), probe=probe)
    for method in result.methods:
        assert np.all(result.auroc[method] == 0.5)
        assert np.all(result.accuracy[method] == 0.5)


def test_states_of_zero_are_no_error():
    zeros = np.zeros((1, 20, 32), dtype=np.float32)
    result = sweep(Dump.from_arrays({"en": zeros, "km": zeros}, np.arange(20) % 2))
    assert np.all(result.auroc["ridge"] == 0.5)
