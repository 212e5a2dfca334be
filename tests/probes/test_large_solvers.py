"""The solvers for more items than width, against scikit-learn, NumPy and SciPy."""

import numpy as np
import pytest
import scipy.linalg
import torch
from sklearn.linear_model import Ridge
from synthetic_states import converged_probe, languages, recipe

from probes import Dump, onednn, sweep
from probes.solvers import logistic, matrices
from probes.solvers.least_squares import Regression, regress
from probes.solvers.linear import States

pytestmark = pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")


@pytest.mark.parametrize("available", {False, onednn.AVAILABLE})
def test_a_sweep_that_is_large_enough_for_blocks_and_packing(monkeypatch, available):
    monkeypatch.setattr(onednn, "AVAILABLE", available)
    states, unknown, groups = languages(1500, 1010)
    train, test = np.arange(1200), np.arange(1200, 1500)
    result = sweep(Dump.from_arrays(states, unknown, groups), folds=[(train, test)], controls=False)
    for method, expected in recipe(states["en"][0], states["km"][0], unknown, train, test).items():
        found = result.scores("km", 0, source="en", method=method)
        assert np.abs(found - expected).mean() < 2e-3 * np.abs(expected).mean()


def test_rows_that_train_only_other_probes_do_not_move_a_probe(monkeypatch):
    """Probes share directions and a preconditioner. Sets of several sizes also mix the two kinds of step."""
    monkeypatch.setattr(logistic, "_FEW_ITEMS", 0)
    states, unknown, _ = languages(200, 120)
    array = states["en"][0].astype(np.float64)
    array[160:, 0] += 100 * unknown[160:]
    sets = [np.arange(160), np.arange(50), np.arange(40, 200), np.arange(140, 200), np.arange(20, 180)]
    signs = torch.tensor(np.array([np.isin(np.arange(200), rows) * (2.0 * unknown - 1) for rows in sets]))
    prepared = States(array)
    probes = logistic.fit_logistic(prepared, prepared.tensor(signs), prepared.tensor(np.ones(5)))
    for found, rows in zip(probes(prepared).cpu().numpy(), sets, strict=True):
        weights, bias = converged_probe(array[rows], unknown[rows])
        expected = array @ weights + bias
        assert np.abs(found - expected).mean() < 2e-3 * np.abs(expected).mean()


def test_a_layer_has_the_same_scores_whichever_others_are_swept():
    dump = Dump.from_arrays(*languages(300, 24, layers=3))
    whole, alone = sweep(dump), sweep(dump, layers=[2])
    for method, by_target in alone.transfer_scores.items():
        assert np.array_equal(by_target["km"][0], whole.transfer_scores[method]["km"][2])


def test_regressions_on_any_sets_of_rows_equal_lstsq_and_ridge():
    generator = np.random.default_rng(0)
    array = languages(140, 60)[0]["en"][0].astype(np.float64)
    folds = [np.flatnonzero(np.arange(140) % 7 != fold) for fold in range(7)]
    sets = [*folds, np.arange(40), np.arange(140), np.arange(30, 120), folds[0]]
    states, values = States(array), generator.normal(size=(2, 140))
    problems = [
        Regression(rows, states.tensor(values[:, rows]), penalties)
        for rows in sets
        for penalties in (None, states.tensor(np.array([3.0, 3.0])))
    ]
    for problem, fitted in zip(problems, regress(states, problems), strict=True):
        known = array[problem.rows], values[:, problem.rows].T
        ridge = problem.penalties is not None
        expected = Ridge(3).fit(*known).predict(array) if ridge else array @ np.linalg.lstsq(*known)[0]
        assert np.allclose(fitted(states).cpu().numpy().T, expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("count", [50, 1100])
def test_a_factor_reads_one_triangle_and_survives_a_singular_matrix(count):
    rows = np.random.default_rng(0).normal(size=(count, count - 5))
    upper = matrices.self_products(torch.tensor(rows), mirrored=False).triu()
    factor, _ = matrices.factorise(upper, torch.tensor(2.0))
    expected = scipy.linalg.cholesky(rows @ rows.T + 2 * np.eye(count), lower=True)
    assert np.allclose(factor, expected)
    factor, added = matrices.factorise(upper, torch.tensor(-1e-6, dtype=torch.float64))
    assert 0 < added < 1e-4
    assert np.allclose(factor @ factor.T, rows @ rows.T + float(added) * np.eye(count))
