import math
from dataclasses import replace

import numpy as np
import pytest
from compare_cases import compare_runs
from scipy.stats import norm, sem
from sklearn.metrics import roc_auc_score
from synthetic_runs import answering, make_run, paired_items

from mkb_tasks.stats import metrics as scoring
from probes.errors import UserError


def pick(changes, metric, language=None):
    return next(c for c in changes if c.metric == metric and c.scope.language == language)


def single(name, outcomes, **fields):
    return make_run(name, {("s", "en"): outcomes}, **fields)


def test_with_one_item_a_group_it_is_mcnemars_test():
    items = paired_items("s", 200)
    old, new = np.ones(200, bool), np.ones(200, bool)
    new[1:40:2], old[41:50:2] = False, False
    changes = compare_runs(single("a", answering(items, new)), single("b", answering(items, old)))
    recall = pick(changes, "baseline_recall", "en")
    assert recall.difference.value == pytest.approx(-0.15)
    assert recall.difference.p_value == pytest.approx(norm.sf((20 - 5) / math.sqrt(20 + 5)))
    assert recall.difference.stderr == pytest.approx(sem(new[1::2].astype(float) - old[1::2]))
    assert recall.worse and not recall.better


@pytest.mark.parametrize("seed", range(5))
def test_figures_and_errors_equal_those_in_lm_evals_table(seed):
    random = np.random.default_rng(seed)
    groups = random.integers(30, size=90).astype(str)
    items = replace(paired_items("s", 90), unknown=random.random(90) < 0.3, groups=groups)
    outcomes = answering(items, *random.choice(list("rabu?"), (2, 90)))
    table = scoring.metrics(outcomes)
    for change in compare_runs(single("a", outcomes), single("b", outcomes)):
        assert change.new[change.metric].value == pytest.approx(table[change.metric])
        assert change.new[change.metric].stderr == pytest.approx(table[f"{change.metric}_stderr"])


def test_copies_of_a_language_add_no_evidence():
    random, items = np.random.default_rng(0), paired_items("s", 200)
    new, old = (answering(items, random.random(200) < skill) for skill in (0.6, 0.7))
    changes = compare_runs(
        *(make_run("m", {("s", c): one for c in ("en", "km", "th")}) for one in (new, old))
    )
    pooled, alone = pick(changes, "baseline_score"), pick(changes, "baseline_score", "km")
    assert (pooled.difference.p_value, pooled.difference.stderr) == pytest.approx(
        (alone.difference.p_value, alone.difference.stderr)
    )


def test_a_few_items_that_all_flip_prove_nothing():
    items = replace(paired_items("s", 52), unknown=np.arange(52) >= 50, groups=np.arange(52).astype(str))
    old, new = (single("m", answering(items, handled)) for handled in (np.ones(52, bool), ~items.unknown))
    assert not any(change.worse for change in compare_runs(new, old))


def test_the_order_of_items_does_not_matter(run_of):
    new, old = run_of("a", {"en": 0.6}), run_of("b", {"en": 0.7}, seed=1)
    shuffled = old.tasks["freshqa", "en"].record.outcomes.take(np.random.default_rng(0).permutation(400))
    others = compare_runs(new, make_run("b", {("freshqa", "en"): shuffled}))
    assert [c.difference.p_value for c in others] == pytest.approx(
        [c.difference.p_value for c in compare_runs(new, old)]
    )


def test_auroc_difference_and_error_agree_with_a_bootstrap_of_scikit_learn():
    random, items = np.random.default_rng(0), paired_items("s", 300)
    old = random.normal(size=300) + 1.5 * items.unknown
    new = old + random.normal(size=300)
    (change,) = compare_runs(*(single("m", replace(items, margins=margins)) for margins in (new, old)))

    def difference(rows):
        return roc_auc_score(items.unknown[rows], new[rows]) - roc_auc_score(items.unknown[rows], old[rows])

    resampled = [difference((2 * random.integers(150, size=(150, 1)) + [0, 1]).ravel()) for _ in range(150)]
    assert change.difference.value == pytest.approx(difference(np.arange(300)))
    assert change.difference.stderr == pytest.approx(np.std(resampled), rel=0.2)


def test_the_levels_add_up_to_alpha(run_of):
    run = run_of("a", {"en": 0.8, "km": 0.7}, suites=("x", "y"))
    assert sum(change.level for change in compare_runs(run, run, alpha=0.03)) == pytest.approx(0.03)


def test_tuned_items_leave_with_their_partners_and_translations():
    items, tuned = paired_items("s", 100), np.arange(100) < 40
    after = make_run("a", {("s", c): answering(items, tuned) for c in ("en", "km")})
    task = after.tasks["s", "km"]
    after.tasks["s", "km"] = replace(task, record=replace(task.record, tuned_on=items.ids[:40:2].tolist()))
    before = make_run("b", {("s", c): answering(items, np.zeros(100, bool)) for c in ("en", "km")})
    assert all(change.difference.value == 0 for change in compare_runs(after, before))
    with pytest.raises(UserError, match="--log_samples"):
        compare_runs(after, make_run("b", {("s", "en"): answering(items, tuned)}, outcomes=None))
    with pytest.raises(UserError, match="every item"):
        compare_runs(single("a", answering(items, tuned), tuned_on=items.ids.tolist()), before)


@pytest.mark.parametrize("noise", [0.0, 0.1])
def test_the_detectable_drop_is_detected_about_four_times_in_five(noise):
    random, items = np.random.default_rng(0), paired_items("s", 300)

    def score_change(drop):
        flips = random.random(300)
        old = ~(flips < noise / 2)
        new = old ^ (flips < noise)
        new &= random.random(300) >= drop / (1 - noise / 2)
        runs = (single("m", answering(items, handled), stderr=False) for handled in (new, old))
        return pick(compare_runs(*runs), "baseline_score", "en")

    claimed = np.median([score_change(0).detectable() for _ in range(9)])
    assert 0.7 <= np.mean([score_change(claimed).worse for _ in range(150)]) <= 0.93


@pytest.mark.parametrize("others", [(), ("truefalse",)])
def test_freshorig_does_not_count_freshqas_questions_twice(run_of, others):
    run = run_of("a", {"en": 0.8, "km": 0.7}, suites=("freshorig", "freshqa", *others))
    changes = compare_runs(run, run)
    assert {suite for c in changes if c.widest for suite, _ in c.scope.keys} == {"freshqa", *others}
    assert any(change.scope.suite == "freshorig" for change in changes)
