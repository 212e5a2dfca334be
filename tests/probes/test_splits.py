"""Nothing is fitted on what is scored, in any way of splitting."""

from dataclasses import replace

import numpy as np
import pytest
from report_cases import MODEL, write_dump
from sklearn.model_selection import KFold, ShuffleSplit
from synthetic_states import languages, recipe

from mkb_tasks.core.items import Item
from probes import Dump, sweep
from probes.errors import UserError
from probes.settings import SweepSettings
from probes.solvers.folds import assign_folds
from probes.sweeps.corpus import read_corpora
from probes.sweeps.splits import make_plan


def plan_of(dump, test_on=None, align_on=None, **options):
    return make_plan(read_corpora(dump, test_on, align_on, None), SweepSettings(**options), None)


def values(corpus, rows, column):
    return {value for code, some in rows.items() for value in corpus.items[code][column].iloc[some]}


def assert_no_leak(plan):
    assert len(plan.inner) == len(plan.folds)
    for column in ("group", "text"):
        for fold, inner in zip(plan.folds, plan.inner, strict=True):
            scored, checked = (values(plan.scored, split.test, column) for split in (fold, inner))
            assert scored and checked and not scored & checked
            for split, unseen in ((fold, scored), (inner, scored | checked)):
                assert not values(plan.training, split.train, column) & unseen
                assert not values(plan.aligning, split.align, column) & unseen


@pytest.mark.parametrize("seed", range(10))
def test_folds_keep_groups_whole_and_classes_even(seed):
    generator = np.random.default_rng(seed)
    groups = generator.integers(80, size=300)
    unknown = generator.random(300) < 0.25
    folds = assign_folds(groups, unknown, 5, seed)
    assert all(len(set(folds[groups == group])) == 1 for group in set(groups))
    for label in (True, False):
        assert np.ptp(np.bincount(folds[unknown == label], minlength=5)) <= 4


@pytest.mark.parametrize(
    "options", [{}, {"disjoint_aligners": True}, {"hold_out": "topic"}, {"hold_out": "topic=b"}]
)
@pytest.mark.parametrize("parallel", [True, False])
def test_no_split_leaks(stored, options, parallel):
    assert_no_leak(plan_of(Dump.open(stored(parallel=parallel)), **options))


@pytest.mark.parametrize("role", ["test_on", "align_on"])
@pytest.mark.parametrize("prefix", ["", "renamed"], ids=["shared groups", "shared texts only"])
def test_items_in_two_dumps_do_not_leak(stored, role, prefix):
    other = Dump.open(stored("other", numbers=range(40, 120), prefix=prefix))
    assert_no_leak(plan_of(Dump.open(stored()), **{role: other}))


def test_groups_hold_across_languages_that_are_not_parallel():
    states, unknown, groups = languages(60, 8)
    by_language = {"en": groups, "km": groups[::-1]}
    result = sweep(Dump.from_arrays(states, {"en": unknown, "km": unknown}, by_language), controls=False)
    fold_of = [dict(zip(items["group"], items["fold"], strict=True)) for items in result.items.values()]
    assert fold_of[0] == fold_of[1]


def test_disjoint_aligners_never_see_the_probes_items(stored):
    plan = plan_of(Dump.open(stored()), disjoint_aligners=True)
    for split in plan.splits:
        assert not values(plan.training, split.train, "group") & values(plan.aligning, split.align, "group")


@pytest.mark.parametrize(
    "topic", [None, lambda number: "abc"[number % 3]], ids=["own subjects", "shared subjects"]
)
def test_a_held_out_topic_is_never_trained_on(stored, topic):
    plan = plan_of(Dump.open(stored(numbers=range(120), topic=topic)), hold_out="topic")
    assert_no_leak(plan)
    for fold in plan.folds:
        assert values(plan.scored, fold.test, "topic") == {fold.held_out}
        assert fold.held_out not in values(plan.training, fold.train, "topic")
    assert sorted(np.concatenate([fold.test["en"] for fold in plan.folds])) == list(range(120))


@pytest.mark.parametrize("width", [8, 100])
@pytest.mark.parametrize("options", [{}, {"C": "cv"}, {"probe": "mass_mean"}])
def test_a_score_depends_on_no_other_test_row_or_label(width, options):
    states, unknown, groups = languages(60, width)
    folds = [(np.arange(40), np.arange(40, 60))]
    before = sweep(Dump.from_arrays(states, unknown, groups), folds=folds, **options)
    for array in states.values():
        array[:, 41:] *= -3
    unknown[40:] ^= True
    after = sweep(Dump.from_arrays(states, unknown, groups), folds=folds, **options)
    for method in before.methods:
        old, new = (result.scores("km", 0, source="en", method=method)[0] for result in (before, after))
        assert new == pytest.approx(old, abs=0.02)


def test_given_folds_may_overlap_and_are_told_when_they_split_groups():
    states, unknown, groups = languages(60, 8)
    folds = list(ShuffleSplit(3, test_size=30, random_state=0).split(unknown))
    result = sweep(Dump.from_arrays(states, unknown, groups), folds=folds)
    expected = [
        (
            (recipe(states["en"][0], states["km"][0], unknown, train, test)["projection"] > 0)
            == unknown[test]
        ).mean()
        for train, test in folds
    ]
    assert result.accuracy["projection"][0, 0, 1] == pytest.approx(np.mean(expected))
    assert len(result.items["km"]) == 90
    assert "both sides" in result.notices[0]
    assert not sweep(Dump.from_arrays(states, unknown, groups), folds=KFold(3).split(unknown)).notices


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "2 or more"),
        ({"folds": 2.5}, "2 or more"),
        ({"folds": []}, "at least one"),
        ({"folds": [([0, 1, 2], [2, 3])]}, "twice"),
        ({"folds": [([0, 1], [-1])]}, "from 0 to 79"),
        ({"folds": [([True, False], [False, True])]}, "row numbers"),
        ({"folds": [([0, 2], [1, 3])]}, "no unknown en items to train on"),
        ({"methods": ["lasso"]}, "no method 'lasso'"),
        ({"methods": []}, "No method"),
        ({"layers": [9]}, "no layer 9"),
        ({"languages": ["th"]}, "no th states"),
        ({"C": 0}, "positive"),
        ({"C": float("nan")}, "positive"),
        ({"probe": "mass_mean", "C": 2}, "no penalty"),
        ({"pooling": "mean"}, "pooling=mean"),
        ({"hold_out": "colour"}, "It has: topic"),
        ({"hold_out": "topic=z"}, "a, b, c"),
    ],
)
def test_bad_options_are_explained(stored, options, message):
    with pytest.raises(UserError, match=message):
        sweep(Dump.open(stored()), **options)


@pytest.mark.parametrize("role", ["test_on", "align_on"])
def test_another_models_dump_is_refused(stored, role):
    dump, other = stored(), stored("other", model=replace(MODEL, weights="f" * 16))
    with pytest.raises(UserError, match="the weights differ"):
        sweep(Dump.open(dump), **{role: Dump.open(other)})
    with pytest.raises(UserError, match="same as the first"):
        sweep(Dump.open(dump), **{role: Dump.open(dump)})


@pytest.mark.parametrize("count", [4, 6, 8, 12, 20])
@pytest.mark.parametrize("options", [{}, {"C": "cv"}, {"probe": "mass_mean"}])
def test_small_dumps_work(stored, count, options):
    result = sweep(Dump.open(stored(numbers=range(count))), layers=[0, 2], **options)
    assert result.items["en"]["fold"].nunique() == min(5, count // 2)
    assert all(np.isfinite(values).all() for values in result.auroc.values())
    assert bool(result.best) == (count > 4)
    assert bool(result.notices) == (count < 10)


def test_one_group_is_too_few(stored):
    with pytest.raises(UserError, match="at least 2 groups"):
        sweep(Dump.open(stored(numbers=range(2))))


def table_dump(folder, suite, texts, language="en"):
    """As a file without ids is dumped: its rows' numbers are the ids and the groups."""
    items = [Item(str(n), language, text, "premise", n % 2 == 1, str(n)) for n, text in enumerate(texts)]
    return Dump.open(write_dump(folder, {language: items}, suite=suite), suite)


@pytest.mark.parametrize(
    ("language", "text", "shared"),
    [("km", "ផ្សេង {}", 0), ("km", "ទន្លេ\u200bណា {}", 20), ("en", "Which river {}", 20)],
    ids=["unrelated", "a zero-width space apart", "translations"],
)
def test_row_numbers_link_two_files_only_where_they_may_be_the_same_items(tmp_path, language, text, shared):
    first = table_dump(tmp_path, "a", [f"ទន្លេណា {n}" for n in range(20)], "km")
    order = range(20) if language == "en" else range(19, -1, -1)
    training, scored, _ = read_corpora(
        first, table_dump(tmp_path, "b", map(text.format, order), language), None, None
    )
    assert len(np.intersect1d(training.groups["km"], scored.groups[language])) == shared
