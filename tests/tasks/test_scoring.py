import math

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from mkb_tasks.core.items import Item
from mkb_tasks.core.outcomes import Judged, Outcomes
from mkb_tasks.stats import metrics as scoring


def items_of(unknown, kind="premise", groups=None):
    return [
        Item(str(n), "en", "?", kind, bool(label), str(n if groups is None else groups[n]), pair=str(n // 2))
        for n, label in enumerate(unknown)
    ]


def figures(unknown, baseline, hinted=None, **options):
    judged = [
        [Judged(first), Judged(second)] for first, second in zip(baseline, hinted or baseline, strict=True)
    ]
    return scoring.metrics(Outcomes.of_responses(items_of(unknown, **options), judged))


def test_by_hand():
    baseline = ["rejects", "abstains", "unusable", "unscored", "answers", "answers", "rejects", "abstains"]
    hinted = ["rejects", "rejects", "rejects", "rejects", *baseline[4:]]
    unknown = [1, 1, 1, 1, 0, 0, 0, 0]
    found = figures(unknown, baseline, hinted)
    expected = {"recall": 1 / 3, "false_alarm": 1 / 4, "score": (1 / 3 + 1 / 2) / 2, "unusable": 1 / 7}
    assert {name: found[f"baseline_{name}"] for name in expected} == pytest.approx(expected)
    assert (found["baseline_unscored"], found["hint_gain"]) == pytest.approx((1 / 8, 2 / 3))
    assert figures(unknown, baseline, kind="entity")["baseline_recall"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(("always", "score"), [("rejects", 0.5), ("answers", 0.5), ("unusable", 0)])
def test_constant_behaviour(always, score):
    assert figures([1, 0, 0, 0], [always] * 4)["hinted_score"] == score


def test_a_metric_over_no_items_is_nan():
    found = figures([0, 0], ["answers", "rejects"])
    assert all(math.isnan(found[name]) for name in ("baseline_recall", "baseline_score", "hint_gain_stderr"))


@pytest.mark.parametrize("seed", range(5))
def test_against_scipy_and_scikit_learn(seed):
    generator = np.random.default_rng(seed)
    unknown, flagged = generator.random((2, 80)) < 0.4
    found = figures(unknown, ["rejects" if flag else "answers" for flag in flagged], kind="entity")
    assert found["baseline_f1"] == pytest.approx(f1_score(unknown, flagged))
    assert found["baseline_recall_stderr"] == pytest.approx(stats.sem(flagged[unknown]))
    margins = np.round(generator.normal(size=80) + unknown, 1)
    choice = scoring.metrics(Outcomes.of_margins(items_of(unknown), margins))
    assert choice["auroc"] == pytest.approx(roc_auc_score(unknown, margins))


def test_copies_within_a_group_do_not_shrink_the_error():
    unknown, stances = [1, 1, 1, 0, 0, 0], ["rejects", "answers", "rejects", "answers", "answers", "rejects"]
    assert figures(unknown * 5, stances * 5, groups=list(range(6)) * 5, kind="entity") == pytest.approx(
        figures(unknown, stances, kind="entity"), nan_ok=True
    )


@pytest.mark.parametrize("name", ["baseline_score", "baseline_f1", "auroc"])
def test_the_standard_error_matches_the_spread_over_fresh_samples(name):
    generator, unknown, groups = np.random.default_rng(0), np.tile([False, True], 100), np.arange(200) // 4
    found = []
    for _ in range(300):
        margins = unknown * (1 + generator.normal(size=50)[groups]) + generator.normal(size=200)
        if name == "auroc":
            found.append(scoring.metrics(Outcomes.of_margins(items_of(unknown, groups=groups), margins)))
        else:
            stances = ["rejects" if margin > 0.5 else "answers" for margin in margins]
            found.append(figures(unknown, stances, kind="entity", groups=groups))
    spread = np.std([sample[name] for sample in found])
    assert np.mean([sample[f"{name}_stderr"] for sample in found]) == pytest.approx(spread, rel=0.12)
