import math

import numpy as np
import pytest
from interval_coverage import CASES, coverage
from scipy import stats
from sklearn.metrics import roc_auc_score

from mkb_tasks.render.blocks import in_words, percent
from probes import estimate
from probes.estimate import MISSING, Estimate, Groups, average, classifier_metric


def mean(values, groups=None):
    return estimate.mean(
        np.asarray(values, float), Groups.of(np.arange(len(values)) if groups is None else groups)
    )


def ends(found):
    return tuple(map(float, list(vars(found.interval()).values())[1:]))


@pytest.mark.parametrize("hits", [0, 3, 200, 400])
def test_a_share_of_independent_items_has_wilsons_interval(hits):
    expected = stats.binomtest(hits, 400).proportion_ci(method="wilson")
    assert ends(mean(np.arange(400) < hits)) == pytest.approx(tuple(expected), abs=5e-4)


def test_a_difference_is_paired_as_in_a_t_test():
    random = np.random.default_rng(0)
    first = random.random(500) < 0.5
    second = first ^ (random.random(500) < 0.2)
    expected = stats.ttest_rel(first.astype(float), second.astype(float)).confidence_interval()
    assert ends(mean(first) - mean(second)) == pytest.approx(tuple(expected), abs=1e-3)


def test_translations_that_agree_add_no_precision():
    values = np.arange(100) % 3 == 0
    assert ends(average([mean(values)] * 8)) == pytest.approx(ends(mean(values)))
    apart = [mean(values, np.arange(100) + 100 * n) for n in range(4)]
    assert average(apart).stderr == pytest.approx(mean(values).stderr / 2, rel=0.01)


def test_a_handful_of_items_that_all_move_is_no_finding():
    assert not (mean([1, 1, 1]) - mean([0, 0, 0])).differs()
    assert not (mean(np.arange(100) < 3) - mean([0] * 100)).differs()
    assert (mean([1] * 12) - mean([0] * 12)).differs()
    assert ends(mean([0] * 100) - mean([0] * 100)) == pytest.approx((-0.036, 0.036), abs=1e-3)


def test_what_is_missing_stays_missing():
    assert (mean([1, 0]) - MISSING).missing
    assert not MISSING.above(0) and not MISSING.differs()
    assert math.isnan(percent(MISSING).value) and in_words(MISSING) == "unmeasured"
    assert "too few items" in in_words(mean([1]))


def test_stored_errors_are_combined_cautiously():
    first, second = Estimate.unpaired(0.5, 0.03, 100), Estimate.unpaired(0.4, 0.04, 100)
    assert (first - second).stderr == pytest.approx(0.05)
    assert average([first, second]).stderr == pytest.approx(0.035)


@pytest.mark.parametrize("metric", ["accuracy", "auroc"])
@pytest.mark.parametrize("groups_a_fold", [1, 2, 10])
def test_intervals_over_folds_cover_the_truth_however_small_the_folds(metric, groups_a_fold):
    rows = np.arange(5 * 4 * groups_a_fold)
    scores = np.random.default_rng(0).normal(size=(400, len(rows)))
    found = classifier_metric(metric, scores, rows % 2, Groups.of(rows // 4), rows // 4 % 5).interval()
    assert np.mean((found.low <= 0.5) & (found.high >= 0.5)) >= 0.93


@pytest.mark.parametrize("seed", range(5))
def test_auroc_with_ties_is_scikit_learns(seed):
    random = np.random.default_rng(seed)
    unknown, scores = random.random(60) < 0.3, random.integers(2 + 9 * seed, size=(3, 60))
    found = classifier_metric("auroc", scores, unknown, Groups.of(range(60)))
    assert found.value == pytest.approx([roc_auc_score(unknown, row) for row in scores])


@pytest.mark.parametrize("seed", range(40))
def test_an_interval_leaves_out_zero_exactly_when_the_test_is_significant(seed):
    random = np.random.default_rng(seed)
    groups = random.integers(random.integers(4, 60), size=80)
    difference = mean(random.random(80) < 0.6, groups) - mean(random.random(80) < 0.42, groups)
    assert difference.differs() == (difference.p_value < 0.025)


@pytest.mark.parametrize("case", CASES[::3], ids=str)
@pytest.mark.parametrize("groups", [6, 40, 600])
def test_intervals_cover_the_truth(case, groups):
    assert coverage(case, groups, trials=200, methods=["ours"])["ours"][0] >= 0.9


@pytest.mark.parametrize("value", [0, 0.5, 1])
def test_no_interval_has_width_zero(value):
    low, high = ends(mean([value] * 600))
    assert 0.005 < high - low < 0.01


@pytest.mark.parametrize("metric", ["accuracy", "auroc"])
def test_cross_validated_intervals_hold_chance_on_noise(metric):
    """Ridge classifiers in plain NumPy, on 1,500 draws of noise at once."""
    states = np.random.default_rng(0).normal(size=(1500, 100, 30))
    unknown, folds, scores = np.arange(100) % 2 == 1, np.arange(100) // 20, np.empty((1500, 100))
    for fold in range(5):
        train, test = states[:, folds != fold], states[:, folds == fold]
        right = (2.0 * unknown[folds != fold] - 1) @ train
        scores[:, folds == fold] = (
            test @ np.linalg.solve(train.swapaxes(1, 2) @ train + np.eye(30), right[..., None])
        )[..., 0]

    def missed(*mirrors):
        found = classifier_metric(metric, scores, unknown, Groups.of(range(100)), folds, mirrors).interval()
        return np.mean((found.low > 0.5) | (found.high < 0.5))

    assert 0.03 < missed(scores) < 0.075 < missed()
