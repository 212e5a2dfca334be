import numpy as np
import pytest
from guard_cases import World, rates
from scipy.special import expit
from sklearn.calibration import _sigmoid_calibration
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from synthetic_states import converged_probe

from probes import RidgeAligner
from probes.dump import Dump
from probes.errors import UserError
from probes.guard.calibration import HeldOut, known_needed, threshold_for
from probes.guard.choice import Choice, Part, fit_vector
from probes.guard.familiarity import UNFAMILIAR, Region
from probes.guard.fitting import _split, fit_guard
from probes.guard.rules import with_language
from probes.sweeps.corpus import read_corpora


@pytest.mark.parametrize(("count", "share"), [(9, 0.1), (16, 0.1), (50, 0.05), (200, 0.2)])
@pytest.mark.parametrize("draw", ["random", "exponential", "standard_cauchy"])
def test_a_threshold_is_exceeded_as_often_as_asked_and_no_more(count, share, draw):
    sample = getattr(np.random.default_rng(0), draw)
    thresholds = [threshold_for(scores, share) for scores in sample(size=(1500, count))]
    rate = 1 - np.searchsorted(np.sort(sample(size=100_000)), thresholds).mean() / 100_000
    assert 0.8 * share < rate < 1.06 * share


def test_tied_scores_stay_below_the_threshold_after_rounding():
    assert threshold_for(np.full(50, 3.0), 0.1) > 3.0 + 1e-5


def test_probabilities_equal_platt_scaling_in_scikit_learn():
    rng = np.random.default_rng(0)
    unknown = rng.random(200) < 0.3
    scores = rng.normal(size=200) + 2 * unknown + 5
    line = HeldOut(scores, unknown, np.arange(200)).logit_line()
    assert line == pytest.approx(-np.array(_sigmoid_calibration(scores, unknown)), rel=1e-3)


def test_the_shipped_vector_keeps_its_false_alarm_rate_and_probabilities_on_new_items():
    false_alarms, covered, errors = [], [], []
    for seed in range(16):
        world = World(seed)
        rule = fit_guard(world.dump(240), layers=[1, 2], seed=seed).rules["km"]
        states, unknown = world.draw(2000)
        false_alarm, recall = rates(rule, states["km"], unknown)
        assert (rule.standing, rule.layer) == ("fitted", 1) and recall > 0.3
        false_alarms.append(false_alarm)
        covered.append(rule.quality.false_alarm[1] <= false_alarm <= rule.quality.false_alarm[2])
        probability = expit(rule.logits(states["km"][1]))
        errors.append(
            [(probability - unknown)[side].mean() for side in (probability < 0.3, probability > 0.7)]
        )
    assert np.mean(false_alarms) == pytest.approx(0.1, abs=0.025)
    assert sum(covered) >= 14
    assert np.abs(np.mean(errors, axis=0)).max() < 0.04


def test_held_out_items_have_no_part_in_the_choice_or_the_direction():
    states, unknown = World(0).draw(240)
    dump = Dump.from_arrays(states, unknown, np.arange(240) // 2)
    before = fit_guard(dump)
    held = _split(read_corpora(dump, None, None, None)[0], 0.1, 42)[1].rows["en"]
    for array in states.values():
        array[2, held, 3] += 50 * unknown[held]
        array[1, held, 0] += unknown[held]
    after = fit_guard(dump)
    for code, rule in after.rules.items():
        old = before.rules[code]
        assert (rule.layer, rule.source, rule.method) == (old.layer, old.source, old.method)
        assert np.corrcoef(rule.weights, old.weights)[0, 1] > 1 - 1e-9
        assert rule.quality.auroc[0] > old.quality.auroc[0]


@pytest.mark.parametrize("method", ["projection", "ridge"])
def test_the_one_vector_equals_aligning_and_then_probing(method):
    dump = World(1).dump(120)
    corpus = read_corpora(dump, None, None, None)[0]
    weights = fit_vector(Part(corpus, corpus.all_rows), ["km"], Choice(1, "en", method), 0)
    source, target = (dump.states(code, 1).astype(np.float64) for code in ("en", "km"))
    if method == "ridge":
        penalty = RidgeAligner().fit(target, source, corpus.groups["km"]).penalty_
        mapping = Ridge(penalty).fit(target, source).coef_.T
    else:
        mapping = np.linalg.lstsq(target, source)[0]
    expected = mapping @ converged_probe(source, corpus.unknown["en"])[0]
    assert np.linalg.norm(weights - expected) < 0.01 * np.linalg.norm(expected)


def test_a_language_with_noisy_labels_borrows_another_probe():
    world = World(2, twist=0, signal=3)
    (english, labels), (khmer, truth) = world.draw(600), world.draw(90)
    khmer["km"][:, :, 1:] *= 4
    dump = Dump.from_arrays({"en": english["en"], "km": khmer["km"]}, {"en": labels, "km": truth})
    rule = fit_guard(dump).rules["km"]
    assert (rule.layer, rule.source, rule.method) == (1, "en", "mean_shift")


def test_noise_gives_the_base_rate_and_no_flags():
    rules = [rule for seed in range(6) for rule in fit_guard(World(seed, signal=0).dump(160)).rules.values()]
    silent = [rule for rule in rules if rule.standing == "no_signal"]
    assert len(silent) >= 11
    states = 100 * np.random.default_rng(0).normal(size=(50, 48))
    for rule in silent:
        assert expit(rule.logits(states)) == pytest.approx(0.5)
        assert not (rule.logits(states) > rule.threshold).any()


def test_states_unlike_the_fitted_ones_are_never_flagged_and_familiar_ones_pass():
    passed = []
    for seed in range(4):
        world = World(seed, codes=("en", "lo"))
        guard = fit_guard(world.dump(300), languages=["en"], layers=[1])
        guard = with_language(guard, "lo", 200, world.draw(200)[0]["lo"].__getitem__)
        for code, rule in guard.rules.items():
            states = world.draw(1000)[0][code][1]
            strange = states + 2 * world.rng.normal(size=states.shape)
            assert (rule.logits(strange) > rule.threshold).mean() > 0.1
            assert not rule.familiar(strange).any() and not rule.flags(strange).any()
            passed.append(rule.familiar(states).mean())
    assert min(passed) > 0.9 and np.mean(passed) == pytest.approx(1 - UNFAMILIAR, abs=0.02)


def test_the_distance_is_that_of_scikit_learns_probabilistic_pca():
    rng = np.random.default_rng(0)
    states = 5 + rng.normal(size=(400, 40)) * np.where(np.arange(40) < 16, 10, 1)
    region, pca = Region.fit(states[:300], states[300:]), PCA(16).fit(states[:300])
    centred = states[300:] - pca.mean_
    expected = np.sqrt(pca.noise_variance_ * (centred @ pca.get_precision() * centred).sum(axis=1))
    assert region.distances(states[300:]) == pytest.approx(expected, rel=1e-3)


def test_equal_states_give_no_signal():
    dump = Dump.from_arrays({"en": np.ones((1, 80, 8))}, np.arange(80) % 2)
    assert fit_guard(dump).rules["en"].standing == "no_signal"


def test_malay_and_indonesian_share_a_rule_that_holds_in_both():
    world = World(3, codes=("en", "id", "ms"))
    guard = fit_guard(world.dump(900))
    states, unknown = world.draw(2000)
    assert rates(guard.rules["id"], states["ms"], unknown)[0] != pytest.approx(0.1, abs=0.07)
    for code in ("id", "ms"):
        assert guard.rule_for(code, detected=False) is guard.rules[code]
        false_alarm, recall = rates(guard.rule_for(code, detected=True), states[code], unknown)
        assert false_alarm == pytest.approx(0.1, abs=0.05) and recall > 0.7


def test_a_shared_rule_is_silent_unless_it_works_in_both_languages():
    world = World(3, codes=("id", "ms"), signal=4)
    states, unknown = world.draw(400)
    states["ms"] = World(4, codes=("ms",), signal=0).draw(400)[0]["ms"]
    guard = fit_guard(Dump.from_arrays(states, unknown, np.arange(400) // 2), layers=[1])
    assert guard.lookalikes.quality.auroc[1] > 0.5
    assert (guard.rules["id"].standing, guard.lookalikes.standing) == ("fitted", "no_signal")


def test_items_that_the_model_was_tuned_on_are_left_out(monkeypatch):
    monkeypatch.setattr(Dump, "tuned_on", frozenset(map(str, range(30))))
    assert fit_guard(World(0).dump(120), layers=[1]).rules["en"].quality.known == 15


@pytest.mark.parametrize("share", [0.0, 0.5])
def test_a_mean_shift_covers_a_language_without_labels(share):
    world = World(4, codes=("en", "km", "lo"), twist=0.2)
    guard = fit_guard(world.dump(600), languages=["en", "km"])
    states, unknown = world.draw(800)
    texts = states["lo"][:, slice(None) if share else ~unknown]
    added = with_language(guard, "lo", texts.shape[1], texts.__getitem__, unknown_share=share)
    states, unknown = world.draw(2000)
    false_alarm, recall = rates(added.rules["lo"], states["lo"], unknown)
    assert false_alarm < 0.15 and recall > 0.7
    assert expit(added.rules["lo"].logits(states["lo"][1])).mean() == pytest.approx(0.5, abs=0.05)
    assert added.rules["lo"].standing == "shifted" and "lo" not in guard.rules


def test_unknown_texts_among_ordinary_ones_only_make_a_shifted_language_more_cautious():
    world = World(5, codes=("en", "lo"))
    states, unknown = world.draw(600)
    added = with_language(fit_guard(world.dump(240), languages=["en"]), "lo", 600, states["lo"].__getitem__)
    assert rates(added.rules["lo"], states["lo"], unknown)[0] < 0.05


@pytest.mark.parametrize(
    ("language", "count", "options", "message"),
    [
        ("en", 50, {}, "fitted for en with labels"),
        ("lo", 8, {}, "at least 9 different"),
        ("lo", 50, {"unknown_share": 1}, "below 1"),
        ("lo", 50, {"source": "th"}, "no 'th' probe"),
    ],
)
def test_a_bad_mean_shift_is_refused(language, count, options, message):
    with pytest.raises(UserError, match=message):
        with_language(fit_guard(World(0).dump(120)), language, count, None, **options)


@pytest.mark.parametrize(
    ("count", "false_alarm", "message"),
    [
        (120, 0.01, r"needs 99 held-out known items, and en has 30, which allow 0.0323"),
        (6, 0.5, "at least 4"),
        *((120, rate, "between 0 and 1") for rate in (0, 1, 5, -0.1, float("nan"), "0.1")),
        (120, 1e-320, "between 0 and 1|held-out known"),
    ],
)
def test_a_rate_that_the_items_cannot_hold_is_refused(count, false_alarm, message):
    with pytest.raises(UserError, match=message):
        fit_guard(World(0).dump(count), false_alarm=false_alarm)


def test_the_lowest_rate_that_a_refusal_names_is_accepted():
    assert [known_needed(rate) for rate in (0.1, 0.05, 0.0323)] == [9, 19, 30]
    assert fit_guard(World(0).dump(120), false_alarm=0.0323).rules["en"].quality.known == 30
