"""`mkb probe`, and the results that it saves."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from mkb_tasks.cli.app import main
from mkb_tasks.runs.dumps import probe_suite, saved_sweeps
from probes import Dump, SweepResult, sweep
from probes.errors import UserError


def test_it_prints_curves_controls_and_a_matrix(stored, capsys):
    folder = stored()
    assert main(["probe", str(folder)]) == 0
    output = capsys.readouterr().out
    result = saved_sweeps(Dump.open(folder))[0]
    row = next(line.split() for line in output.splitlines() if line.startswith("2 "))
    assert row[1] == f"{100 * result.curves['own']['accuracy'].value[2]:.1f}"
    for words in ("Accuracy at layer 2, unaligned", "noise_projection", "noise_ridge", "ngram", "majority"):
        assert words in output


def test_a_saved_result_loads_as_it_was(stored, tmp_path):
    result = sweep(Dump.open(stored()))
    result.save(tmp_path / "result")
    loaded = SweepResult.load(tmp_path / "result")
    assert (loaded.settings, loaded.methods, loaded.sources) == (
        result.settings,
        result.methods,
        result.sources,
    )
    pd.testing.assert_frame_equal(loaded.to_frame(), result.to_frame())
    pd.testing.assert_frame_equal(loaded.items["km"], result.items["km"])
    assert loaded.transfer["ridge"].mean["auroc"].low == result.transfer["ridge"].mean["auroc"].low
    assert loaded.best["ridge"].mean["auroc"].low == result.best["ridge"].mean["auroc"].low
    assert np.array_equal(loaded.scores("km", 0), result.scores("km", 0))
    with pytest.raises(UserError, match="No scores for layer 0"):
        loaded.scores("km", 0, source="en")

    figures = pd.read_parquet(tmp_path / "result" / "figures.parquet").set_index(
        ["method", "metric", "layer", "source", "target"]
    )
    assert figures.loc["ridge", "auroc", 1, "en", "km"]["value"] == result.auroc["ridge"][1, 0, 1]
    scores = pd.read_parquet(tmp_path / "result" / "scores.parquet").query(
        "method == 'ridge' and target == 'km'"
    )
    assert np.array_equal(scores["score"], result.scores("km", 2, source="en", method="ridge"))


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:-1] + b"\x7f", lambda data: b""]
)
def test_a_damaged_result_is_refused(stored, damage):
    folder = stored()
    list(probe_suite(Dump.open(folder), controls=False))
    (path,) = folder.rglob("sweep.safetensors")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UserError, match=r"damaged.*mkb probe"):
        SweepResult.load(path.parent)


def test_variants_are_saved_beside_the_default(stored, capsys):
    folder, other = (
        stored(poolings=("last", "mean")),
        stored("other", numbers=range(100, 140), suite="second"),
    )
    assert main(["probe", str(folder)]) == 0
    default = (folder / "dump" / "probes" / "quiz" / "sweep.safetensors").read_bytes()
    for options in (
        ["--test-on", str(other)],
        ["--align-on", str(other)],
        ["--hold-out", "topic", "--pooling", "last"],
    ):
        assert main(["probe", str(folder), *options]) == 0
    assert "held-out value" in capsys.readouterr().out
    assert (folder / "dump" / "probes" / "quiz" / "sweep.safetensors").read_bytes() == default
    variants = sorted(
        result.settings.variant.split()[0]
        for result in saved_sweeps(Dump.open(folder, "quiz"), variants=True)
    )
    assert variants == ["align_on=second", "hold_out=topic", "pooling=mean", "test_on=second"]


def test_results_of_a_dump_that_has_grown_are_not_used(stored):
    folder = stored(codes=["en"])
    list(probe_suite(Dump.open(folder)))
    stored(codes=["km"])
    assert saved_sweeps(Dump.open(folder)) == []


def test_a_suite_that_is_too_small_stops_no_other(stored, capsys):
    stored(suite="a", numbers=range(2))
    folder = stored(suite="../b")
    assert main(["probe", str(folder)]) == 2
    assert "a has no probes" in capsys.readouterr().err
    assert saved_sweeps(Dump.open(folder, "../b"))
    assert [path.parent.parent.name for path in folder.rglob("sweep.safetensors")] == ["probes"]


def test_a_suite_is_aligned_on_another_of_its_dump(stored):
    stored(suite="pairs", numbers=range(100, 140))
    folder = stored(suite="loose", parallel=False)
    assert (
        main(["probe", str(folder), "--align-suite", "pairs", "--languages", "English,km", "--layers", "1-2"])
        == 0
    )
    ((suite, result),) = [
        (s, r) for s in Dump.suites(folder) for r in saved_sweeps(Dump.open(folder, s), variants=True)
    ]
    assert (suite, result.layers, result.methods[-1]) == ("loose", [1, 2], "ridge")


@pytest.mark.parametrize(
    "options", [["--C", "big"], ["--methods", "lasso"], ["--layers", "9"], ["--suite", "x"]]
)
def test_bad_options_exit_with_a_message(stored, capsys, options):
    assert main(["probe", str(stored()), *options]) == 2
    assert capsys.readouterr().err.startswith("mkb: ")


def test_the_library_imports_nothing_heavy_until_used():
    code = "import sys, probes; print(sorted({'torch', 'sklearn', 'mkb_tasks', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
