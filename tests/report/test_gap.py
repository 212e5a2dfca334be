from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_curve

from probes.errors import UserError
from probes.estimate import Estimate
from probes.gap import group_weights, knows_versus_says, standardised


def gap_of(scores, unknown, said):
    return knows_versus_says(scores, unknown, said, group_weights(np.arange(len(scores)) // 2))


def test_by_hand():
    scores = [0.9, 0.5, 0.1, 0.0, 0.95, 0.6, 0.5, 0.2]
    unknown = [0, 0, 0, 0, 1, 1, 1, 1]
    gap = gap_of(scores, unknown, [0, 0, 1, 0, 0, 0, 0, 1])
    # One false alarm is allowed, so the threshold is the second known score. The tie with it is not flagged.
    assert (gap.false_alarms, gap.says, gap.knows, gap.gap) == (0.25, 0.25, 0.5, 0.25)
    assert gap.flagged.tolist() == [True, False, False, False, True, True, False, False]


@pytest.mark.parametrize("seed", range(20))
def test_recall_is_read_off_the_roc_curve(seed):
    random = np.random.default_rng(seed)
    unknown = np.arange(80) % 2 == 1
    scores = np.round(random.normal(size=80) + unknown, seed % 3)
    said = random.random(80) < [0, 0.1, 0.5, 1][seed % 4]
    gap = gap_of(scores, unknown, said)
    alarms, recalls, _ = roc_curve(unknown, scores, drop_intermediate=False)
    assert gap.knows == pytest.approx(recalls[alarms <= said[~unknown].mean() + 1e-12].max())
    assert gap.flagged[~unknown].sum() <= said[~unknown].sum()


def test_unscored_items_are_left_out_on_both_sides():
    gap = gap_of([0, 9, 1, -1], [0, 0, 1, 1], [0, np.nan, 0, np.nan])
    assert (gap.false_alarms, gap.says, gap.knows) == (0, 0, 1)
    assert np.isnan(gap_of([0, 1], [0, 1], [np.nan, 1]).gap)
    with pytest.raises(UserError, match="for each item"):
        gap_of([0, 1], [0, 1], [1])


@pytest.mark.parametrize("rate", [0, 0.03, 0.3])
def test_a_probe_that_knows_nothing_rarely_shows_a_gap(rate):
    random, unknown = np.random.default_rng(0), np.arange(300) % 2 == 1
    weights = group_weights(np.arange(300) // 2, resamples=100)
    gaps = [
        knows_versus_says(random.normal(size=300), unknown, random.random(300) < rate, weights)
        for _ in range(300)
    ]
    found = [
        replace(Estimate.unpaired(gap.gap, np.std(np.diff(gap.resampled)), 150), signed=True) for gap in gaps
    ]
    assert np.mean([gap.above(0) for gap in found]) <= 0.05


def test_a_bootstrap_draws_whole_groups():
    weights = group_weights(["a", "b", "a", "c"], resamples=50)
    assert (weights[:, 0] == weights[:, 2]).all()
    assert (weights[:, 1:].sum(axis=1) == 3).all()


def test_folds_come_to_one_scale():
    scores = standardised([1, 3, 100, 300, 5, 5, np.nan], [0, 0, 1, 1, 2, 2, np.nan])
    np.testing.assert_allclose(scores, [-1, 1, -1, 1, 0, 0, np.nan])
