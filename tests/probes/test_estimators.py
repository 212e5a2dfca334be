"""The estimators against scikit-learn, NumPy and the sweep."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator
from synthetic_states import converged_probe, fold_rows, languages

from probes import (
    Dump,
    LogisticProbe,
    MassMeanProbe,
    MeanShiftAligner,
    ProjectionAligner,
    RidgeAligner,
    sweep,
)
from probes.errors import UserError

ALIGNERS = {"mean_shift": MeanShiftAligner, "projection": ProjectionAligner, "ridge": RidgeAligner}


def pair(count=80, width=120, **options):
    states, unknown, groups = languages(count, width, **options)
    return states["en"][0].astype(float), states["km"][0].astype(float), unknown, groups


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("probe", [LogisticProbe(), MassMeanProbe()])
def test_probes_pass_scikit_learns_checks(probe):
    check_estimator(probe)


@pytest.mark.parametrize("width", [10, 120])
def test_the_logistic_probe_has_scikit_learns_weights(width):
    source, _, unknown, _ = pair(width=width)
    weights, bias = converged_probe(source, unknown, C=0.3)
    probe = LogisticProbe(0.3).fit(source, np.where(unknown, "unknown", "known"))
    assert probe.coef_[0] == pytest.approx(weights, abs=2e-3)
    assert np.array_equal(probe.predict(source) == "unknown", source @ weights + bias > 0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(40))
def test_no_scale_stops_the_solver_short_of_the_optimum(seed):
    """Separable classes with very wide margins make Newton's steps look small long before the end."""
    generator = np.random.default_rng(seed)
    count, width = generator.choice([10, 40, 120]), generator.choice([3, 16, 60])
    states, _, unknown, _ = pair(count, width, signal=generator.choice([0, 1, 10]), seed=seed)
    states *= 10.0 ** generator.integers(-2, 3)
    states[:, 0] *= generator.choice([1, 100])

    def objective(weights, bias):
        return (
            weights @ weights / 2
            + np.logaddexp(0, np.where(unknown, -1, 1) * (states @ weights + bias)).sum()
        )

    probe = LogisticProbe().fit(states, unknown)
    assert objective(probe.coef_[0], probe.intercept_[0]) < 1.0005 * objective(
        *converged_probe(states, unknown)
    )


def test_states_too_long_for_the_penalty_are_refused():
    source, _, unknown, _ = pair()
    with pytest.raises(UserError, match="Choose a C below"):
        LogisticProbe().fit(source * 1e6, unknown)
    assert LogisticProbe("cv").fit(source * 1e6, unknown).score(source * 1e6, unknown) > 0.9


def test_the_mass_mean_probe_cuts_halfway_between_the_class_means():
    source, _, unknown, groups = pair()
    unknown &= groups % 2 == 0
    high, low = source[unknown].mean(axis=0), source[~unknown].mean(axis=0)
    ratios = MassMeanProbe().fit(source, unknown).decision_function(source) / (
        (source - (high + low) / 2) @ (high - low)
    )
    assert ratios[0] > 0
    assert ratios == pytest.approx(ratios[0])


def test_cross_validation_picks_a_small_C_for_noise_and_follows_the_scale():
    source, _, unknown, groups = pair(signal=3)
    chosen = [LogisticProbe("cv").fit(source * scale, unknown, groups).C_ for scale in (10, 100)]
    assert chosen[0] == pytest.approx(100 * chosen[1])
    noise = np.random.default_rng(0).normal(size=source.shape)
    assert LogisticProbe("cv").fit(noise, unknown).C_ <= 0.1


@pytest.mark.parametrize("width", [10, 120])
def test_aligners_equal_numpy_and_scikit_learn(width):
    source, target, _, _ = pair(width=width)
    fitted, new = (target[:60], source[:60]), target[60:]
    assert ProjectionAligner().fit(*fitted).transform(new) == pytest.approx(
        new @ np.linalg.lstsq(*fitted)[0], abs=1e-4
    )
    assert RidgeAligner(5.0).fit(*fitted).transform(new) == pytest.approx(
        Ridge(5.0).fit(*fitted).predict(new)
    )
    shifted = MeanShiftAligner().fit(target, source[:30]).transform(target)
    assert shifted == pytest.approx(target - target.mean(axis=0) + source[:30].mean(axis=0))


def test_aligners_keep_thin_factors():
    source, target, _, _ = pair(40, 300)
    assert ProjectionAligner().fit(target, source).left_.shape == (300, 40)
    assert RidgeAligner(rank=5).fit(target, source).right_.shape == (5, 300)


def test_flipped_partners_do_not_lower_the_ridge_penalty():
    """The languages are unrelated, so only a partner's row could make a light penalty look good."""
    source, _, _, groups = pair(seed=1)
    _, target, _, _ = pair(seed=2)
    assert (
        RidgeAligner().fit(target, source, groups).penalty_ > 30 * RidgeAligner().fit(target, source).penalty_
    )


@pytest.mark.parametrize("method", ALIGNERS)
@pytest.mark.parametrize(
    ("probe", "options"), [(LogisticProbe("cv"), {"C": "cv"}), (MassMeanProbe(), {"probe": "mass_mean"})]
)
def test_a_pipeline_gives_the_sweeps_scores(method, probe, options):
    source, target, unknown, groups = pair(40, 60)
    result = sweep(
        Dump.from_arrays({"en": source[None], "km": target[None]}, unknown, groups),
        [method],
        controls=False,
        **options,
    )
    train, test = next(fold_rows(result, "km"))
    aligner = ALIGNERS[method]().fit(target[train], source[train], groups[train])
    probe.fit(source[train], unknown[train], groups[train])
    scores = make_pipeline(aligner, probe).decision_function(target[test])
    assert scores == pytest.approx(result.scores("km", 0, source="en", method=method)[test], abs=0.02)
    weights, bias = aligner.pull_back(probe.coef_[0], probe.intercept_[0])
    assert target[test] @ weights + bias == pytest.approx(scores)


@pytest.mark.parametrize("method", ALIGNERS)
def test_an_aligner_keeps_its_fit_only_when_frozen(method):
    source, target, unknown, _ = pair(160, 10, signal=3)
    aligner = ALIGNERS[method]().fit(target[:80], source[:80])
    assert not hasattr(clone(aligner), "offset_")
    with pytest.raises(UserError, match="FrozenEstimator"):
        cross_val_score(make_pipeline(aligner, LogisticProbe()), target, unknown, error_score="raise")
    pipeline = make_pipeline(FrozenEstimator(aligner), LogisticProbe())
    assert cross_val_score(pipeline, target[80:], unknown[80:], error_score="raise").mean() > 0.8


def test_misuse_is_explained():
    source, target, unknown, _ = pair()
    for aligner in (RidgeAligner(), RidgeAligner().fit(target, source).set_params(penalty=1.0)):
        with pytest.raises(UserError, match=r"fit\(X_target, X_source\)"):
            make_pipeline(aligner, LogisticProbe()).fit(target, unknown)
    with pytest.raises(UserError, match="same items"):
        ProjectionAligner().fit(target, source[:10])
    with pytest.raises(UserError, match="positive"):
        RidgeAligner(-1.0).fit(target, source)
