"""What a sweep reports: metrics, controls, intervals, the best layer, and other dumps."""

from pathlib import Path

import numpy as np
import pytest
import torch
from report_cases import write_dump
from sklearn.metrics import accuracy_score, balanced_accuracy_score, roc_auc_score
from synthetic_states import converged_probe, fold_rows, languages

from mkb_tasks.core.items import Item
from mkb_tasks.report.sections.probing import probes_and_controls
from mkb_tasks.stats.controls import best_controls, best_figure
from probes import Dump, SweepResult, sweep
from probes.errors import UserError
from probes.estimate import Groups, classifier_metric
from probes.settings import SweepSettings
from probes.sweeps.corpus import read_corpora
from probes.sweeps.splits import add_halves, make_plan

REFERENCES = {
    "accuracy": lambda unknown, scores: accuracy_score(unknown, scores > 0),
    "balanced_accuracy": lambda unknown, scores: balanced_accuracy_score(unknown, scores > 0),
    "auroc": roc_auc_score,
}


def test_metrics_are_means_over_folds_of_scikit_learns():
    states, unknown, groups = languages(90, 12, layers=2, codes=("en", "km", "th"))
    unknown &= groups % 3 > 0
    for array in states.values():
        array[:, :40] = array[:, :1]  # tied scores
    result = sweep(Dump.from_arrays(states, unknown, groups))
    for method in result.methods:
        scores = result.scores("th", 1, source="km", method=method)
        for metric, reference in REFERENCES.items():
            expected = np.mean(
                [reference(unknown[test], scores[test]) for _, test in fold_rows(result, "th")]
            )
            matrix = getattr(result, metric)[method]
            assert matrix.shape == (2, 3, 3)
            assert matrix[1, 1, 2] == pytest.approx(expected)
            same = np.eye(3, dtype=bool)
            assert result.curves[method][metric].value == pytest.approx(matrix[:, ~same].mean(axis=1))
            assert result.curves["own"][metric].value == pytest.approx(matrix[:, same].mean(axis=1))


def test_intervals_are_close_to_a_plain_bootstrap_over_groups():
    generator = np.random.default_rng(0)
    groups = np.arange(600) // 6
    unknown = (generator.random(100) < 0.3)[groups]
    scores = (unknown - 0.5 + generator.normal(size=100)[groups] + 0.3 * generator.normal(size=600)).astype(
        "f"
    )
    found = {m: classifier_metric(m, scores, unknown, Groups.of(groups)).interval() for m in REFERENCES}
    draws = [np.arange(600).reshape(100, 6)[generator.integers(100, size=100)].ravel() for _ in range(300)]
    for metric, reference in REFERENCES.items():
        expected = np.percentile([reference(unknown[rows], scores[rows]) for rows in draws], [2.5, 97.5])
        assert [found[metric].low, found[metric].high] == pytest.approx(expected, abs=0.03)


def test_a_perfect_score_on_few_groups_is_not_certain():
    states, unknown, groups = languages(20, 4, signal=100)
    estimate = sweep(Dump.from_arrays(states, unknown, groups)).best["own"].mean["accuracy"]
    assert estimate.value == 1
    assert 0.6 < estimate.low <= 0.025 ** (1 / 10)


def test_the_best_layer_of_pure_noise_averages_chance():
    best, peaks = [], []
    for seed in range(40):
        noise = np.random.default_rng(seed).normal(size=(10, 30, 40))
        result = sweep(Dump.from_arrays({"en": noise}, np.arange(30) % 2), probe="mass_mean", seed=seed)
        best.append(result.best["own"].mean["accuracy"].value)
        peaks.append(result.curves["own"]["accuracy"].value.max())
    assert np.mean(peaks) > 0.62
    assert np.mean(best) == pytest.approx(0.5, abs=0.03)


def test_a_fold_chooses_its_layer_without_its_test_rows():
    noise = np.random.default_rng(0).normal(size=(12, 60, 20))
    unknown, folds = (
        np.arange(60) % 2 == 1,
        [(np.arange(start, 60, 3), np.arange(start + 1, 60, 3)) for start in (0, 1)],
    )
    before = sweep(Dump.from_arrays({"en": noise}, unknown), folds=folds).best["own"].fold_layers[0]
    noise[(before + 1) % 12, folds[0][1], 0] += 50 * unknown[folds[0][1]]
    after = sweep(Dump.from_arrays({"en": noise}, unknown), folds=folds).best["own"].fold_layers
    assert after == [before, (before + 1) % 12]


def test_the_best_layer_and_source_are_found(stored):
    result = sweep(Dump.open(stored(signal=(0, 0, 6, 0))))
    assert result.peak_layer() == 2
    assert result.best["own"].fold_layers == result.best["ridge"].fold_layers == [2] * 5
    assert np.array_equal(result.items["km"]["score"], result.scores("km", 2))
    assert result.best_source["none"].layers == [2, 2]
    assert result.best_source["none"].by_target["accuracy"].value.min() > 0.9
    margin, best = (
        result.best["own"].margins["ngram"].by_target["auroc"],
        result.best["own"].by_target["auroc"],
    )
    assert margin.value == pytest.approx(best.value - result.controls["ngram"]["auroc"].value[2])
    assert np.all((margin.low > 0) & (margin.low < margin.value))
    assert result.controls["shuffled"]["accuracy"].value.mean() == pytest.approx(0.5, abs=0.1)


def test_noise_shows_that_aligners_carry_labels_unless_fitted_on_other_items():
    states, unknown, groups = languages(200, 400, signal=30)
    dump = Dump.from_arrays(states, unknown, groups)
    result = sweep(dump)
    for method in ("projection", "ridge"):
        assert result.controls[f"noise_{method}"]["accuracy"].value.min() > 0.8
        figure = best_figure(result, method, "accuracy")
        assert (figure.value, figure.caveat) == (result.transfer[method].mean["accuracy"].value, "")
        assert best_controls(result, method, "accuracy")[f"noise_{method}"].value < 0.7
    apart = sweep(dump, disjoint_aligners=True)
    assert apart.controls["noise_projection"]["accuracy"].value.mean() < 0.65
    assert apart.accuracy["ridge"].min() > 0.9
    assert apart.transfer == apart.best


def test_a_source_of_noise_transfers_only_by_the_papers_protocol():
    rng, unknown = np.random.default_rng(0), np.arange(200) % 2 == 1
    states = {code: rng.normal(size=(1, 200, 300)) for code in ("en", "km")}
    states["km"][0, :, 0] += 4 * unknown
    result = sweep(Dump.from_arrays(states, unknown), ["none", "ridge"])
    assert result.best["ridge"].by_target["accuracy"].value[1] > 0.8
    assert result.transfer["ridge"].by_target["accuracy"].value[1] < 0.65
    assert best_figure(result, "ridge", "accuracy", result.targets[1]).caveat.startswith("does not beat")
    assert all(result.transfer[curve] is result.best[curve] for curve in ("own", "none"))


@pytest.mark.parametrize("width", [10, 150])
def test_transfer_is_the_mean_of_two_fits_in_which_probe_and_aligner_swap_halves(width):
    states, unknown, groups = languages(100, width)
    dump = Dump.from_arrays(states, unknown, groups)
    plan = make_plan(read_corpora(dump, None, None, None), SweepSettings(), None)
    add_halves(plan)
    result, (source, target) = sweep(dump), (states[code][0].astype(float) for code in ("en", "km"))
    found, accuracies = result.scores("km", 0, source="en", method="projection_cross_fitted"), []
    for number, (train, test) in enumerate(fold_rows(result, "km")):
        first, second = plan.halves[number].train["en"], plan.halves[number].align["en"]
        assert sorted([*first, *second]) == train.tolist() and not set(groups[first]) & set(groups[second])
        expected = 0
        for probed, aligned in ((first, second), (second, first)):
            weights, bias = converged_probe(source[probed], unknown[probed])
            expected += (
                target[test] @ np.linalg.lstsq(target[aligned], source[aligned])[0] @ weights + bias
            ) / 2
        assert found[test] == pytest.approx(expected, abs=0.03, rel=0.02)
        accuracies.append(accuracy_score(unknown[test], found[test] > 0))
    assert result.transfer["projection"].by_target["accuracy"].value[1] == pytest.approx(np.mean(accuracies))


def test_a_released_sweep_has_only_the_papers_protocol_and_says_so():
    result = SweepResult.load(Path(__file__).parents[1] / "runs" / "format_1_probed")
    figure = best_figure(result, "ridge", "accuracy")
    assert not result.transfer and set(result.picks) == set(result.targets)
    assert figure.value == result.best["ridge"].mean["accuracy"].value and "paper's protocol" in figure.caveat
    assert "paper" not in best_figure(result, "none", "accuracy").caveat
    assert "Ridge (the paper's protocol)" in [row[0] for row in probes_and_controls(result).rows]


def test_only_items_that_train_each_others_probes_widen_an_interval():
    """Identical languages have one mirror, and independent ones another."""
    rng, unknown = np.random.default_rng(0), np.arange(300) % 2 == 1
    en, km = rng.normal(size=(2, 1, 300, 20))
    dump = Dump.from_arrays({"en": en, "de": en, "km": km}, unknown)

    def widening(result, source, target):
        items, cell = result.items[target], (0, result.sources.index(source), result.targets.index(target))
        scores, found = result.scores(target, 0, source=source), result.matrices["none"]["auroc"][cell]
        plain = classifier_metric(
            "auroc", scores, items["unknown"], Groups.of(items["group"]), items["fold"]
        ).interval()
        return (found.high - found.low) / (plain.high - plain.low)

    result = sweep(dump, ["none"], controls=False)
    assert 1.2 < widening(result, "en", "en") == pytest.approx(widening(result, "en", "de"))
    assert widening(result, "en", "km") < 1.1
    once = sweep(dump, ["none"], controls=False, folds=[(np.arange(200), np.arange(200, 300))])
    assert widening(once, "en", "en") == pytest.approx(1)


def test_text_and_majority_controls(tmp_path):
    def item(code, number):
        unknown = number % 4 == 0
        text = f"{number // 4} {'not' if unknown and code == 'en' else 'yes'}"
        return Item(str(number), code, text, "statement", unknown, str(number // 4))

    write_dump(tmp_path, {code: [item(code, number) for number in range(80)] for code in ("en", "km")})
    controls = sweep(Dump.open(tmp_path), ["none"]).controls
    assert controls["ngram"]["auroc"].value.tolist() == [[1.0, 0.5]] * 4
    assert np.all(controls["majority"]["accuracy"].value == 0.75)
    assert np.all(controls["majority"]["balanced_accuracy"].value == 0.5)


def test_one_language_has_only_its_own_curve(stored):
    result = sweep(Dump.open(stored()), languages=["km"])
    assert (result.methods, list(result.curves), result.notices) == (["none"], ["own"], [])


def test_another_dump_is_scored_by_a_probe_on_all_training_items():
    states, unknown, _ = languages(120, 10)
    first, second = (
        {code: array[:, rows] for code, array in states.items()} for rows in (slice(70), slice(70, None))
    )
    result = sweep(
        Dump.from_arrays({"en": first["en"]}, unknown[:70]), test_on=Dump.from_arrays(second, unknown[70:])
    )
    weights, bias = converged_probe(first["en"][0].astype(float), unknown[:70])
    assert (result.sources, result.targets, result.methods) == (["en"], ["en", "km"], ["none"])
    for code in result.targets:
        assert result.scores(code, 0, source="en") == pytest.approx(
            second[code][0] @ weights + bias, abs=0.02
        )


@pytest.mark.parametrize("parallel", [True, False])
def test_aligners_come_from_another_dump(parallel):
    states, unknown, _ = languages(160, 10)
    own = {"en": states["en"][:, :50], "km": states["km"][:, 50:90]}
    dump = Dump.from_arrays(own, {"en": unknown[:50], "km": unknown[50:90]})
    assert sweep(dump).methods == ["none", "mean_shift"]
    with pytest.raises(UserError, match="not parallel"):
        sweep(dump, ["projection"])

    other = {"en": states["en"][:, 90:], "km": states["km"][:, 90 if parallel else 120 :]}
    labels = np.zeros(70) if parallel else {code: np.zeros(array.shape[1]) for code, array in other.items()}
    result = sweep(dump, align_on=Dump.from_arrays(other, labels))
    assert len(result.methods) == (4 if parallel else 2)
    source, target = (other[code][0].astype(float) for code in ("en", "km"))
    for (train, _), (_, test) in zip(fold_rows(result, "en"), fold_rows(result, "km"), strict=True):
        weights, bias = converged_probe(own["en"][0, train].astype(float), unknown[train])
        aligned = {"mean_shift": own["km"][0, test] + source.mean(axis=0) - target.mean(axis=0)}
        if parallel:
            aligned["projection"] = own["km"][0, test] @ np.linalg.lstsq(target, source)[0]
        for method, moved in aligned.items():
            found = result.scores("km", 0, source="en", method=method)[test]
            assert found == pytest.approx(moved @ weights + bias, abs=0.02)


def test_threads_change_no_score_and_are_given_back():
    dump, threads = Dump.from_arrays(*languages(200, 200, codes=("en", "km", "th"))), torch.get_num_threads()
    scores = []
    try:
        for count in (1, 3):
            torch.set_num_threads(count)
            scores.append(sweep(dump).transfer_scores["ridge"]["th"])
            assert torch.get_num_threads() == count
    finally:
        torch.set_num_threads(threads)
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)
