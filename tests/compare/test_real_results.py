"""The two commands on what lm-eval and `mkb run` really write."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from lm_eval.loggers import EvaluationTracker
from markdown_it import MarkdownIt
from scripted import ScriptedLM, evaluate, oracle

from mkb_tasks.runs.dumps import saved_sweeps
from probes.dump.reader import Dump

TASKS = ["mkb_atlas_statement_en", "mkb_atlas_statement_de"]
HOSTILE = "True. <b>x</b> | [a](b) \x1b[2J\x00\n::error::"


def credulous_in_german(doc, hinted):
    return HOSTILE if doc["language"] == "de" else oracle(doc, hinted)


def save(folder, name, respond, *, log_samples=True, cache=None):
    """With lm-eval's own writer, as `lm_eval --output_path folder` does."""
    results = evaluate(ScriptedLM(respond, name=name), TASKS, limit=120, log_samples=log_samples)
    samples = results.pop("samples", {})
    tracker = EvaluationTracker(output_path=str(folder))
    tracker.general_config_tracker.log_experiment_args("scripted", f"model={name}", None, None, False)
    tracker.save_results_aggregated(results | {"config": {"use_cache": cache}}, samples)
    for task, rows in samples.items():
        tracker.save_results_samples(task, rows)
    return folder


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return save(tmp_path_factory.mktemp("old"), "old", oracle)


def test_a_regression_shows_its_items_and_responses_as_text(mkb, old, tmp_path):
    new = save(tmp_path / "new", "new", credulous_in_german)
    status, printed = mkb(
        "gate", new, "--against", old, "--junit", tmp_path / "x", "--markdown", tmp_path / "m"
    )
    assert status == 1
    assert "old: false: False." in printed and "True. <b>x</b> | [a](b)" in printed
    assert "\x1b" not in printed and "\n::error" not in printed
    assert any("<b>x</b>" in (one.text or "") for one in ElementTree.parse(tmp_path / "x").iter("failure"))
    html = MarkdownIt().enable("table").render((tmp_path / "m").read_text())
    assert "&lt;b&gt;x&lt;/b&gt; | [a](b)" in html and "<a " not in html
    for samples in new.rglob("samples_*"):
        samples.write_text("{")
    assert mkb("gate", new, "--against", old)[0] == 1


def test_results_without_samples_are_gated_and_ranked(mkb, old, tmp_path):
    new = save(tmp_path / "new", "new", credulous_in_german, log_samples=False)
    status, printed = mkb("gate", new, "--against", old)
    assert status == 1 and "weaker" in printed
    assert mkb("leaderboard", new, old, "--json", tmp_path / "board.json")[0] == 0
    (board,) = json.loads((tmp_path / "board.json").read_text())["boards"]
    assert [(row["model"], row["rank"]) for row in board["standings"]] == [("old", 1), ("new", 2)]


def test_a_cache_is_suspect_for_equal_texts_but_not_for_equal_verdicts(mkb, old, tmp_path):
    assert mkb("gate", old, "--save-baseline", tmp_path / "b.json")[0] == 0
    replayed = save(tmp_path / "replayed", "new", oracle, cache="c.db")
    reworded = save(tmp_path / "reworded", "new", lambda *asked: oracle(*asked).lower(), cache="c.db")
    for against in (old, tmp_path / "b.json"):
        assert [mkb("gate", new, "--against", against)[0] for new in (replayed, reworded)] == [2, 0]


def test_probe_auroc_joins_by_weights_and_items(mkb, tiny_llama, tmp_path):
    def languages(*folders):
        status, printed = mkb(
            "leaderboard", *(tmp_path / name for name in folders), "--json", tmp_path / "b.json"
        )
        assert status == 0
        return json.loads((tmp_path / "b.json").read_text())["boards"][0]["standings"][0][
            "languages"
        ], printed

    items = "--suite", "atlas_statement", "--languages", "en,de", "--limit"
    moved = shutil.copytree(tiny_llama, tmp_path / "same_weights")
    assert mkb("run", tiny_llama, *items, 40, "--choice", "--no-dump", "--out", tmp_path / "scores")[0] == 0
    assert mkb("dump", moved, *items, 40, "--out", tmp_path / "dump")[0] == 0
    assert mkb("dump", moved, *items, 36, "--out", tmp_path / "other_items")[0] == 0
    assert "run mkb probe" in languages("scores", "dump")[1]
    assert "lacks some of their items" in languages("scores", "other_items")[1]

    assert mkb("probe", tmp_path / "dump")[0] == 0
    sweep = saved_sweeps(Dump.open(tmp_path / "dump"))[0]
    expected = pytest.approx(sweep.best["own"].by_target["auroc"].value, abs=1e-6)
    found, printed = languages("scores", "dump")
    assert [found[code]["probe_auroc"] for code in sweep.targets] == expected and "Probe AUROC" in printed

    assert mkb("dump", moved, *items[:3], "fr", "--limit", 40, "--out", tmp_path / "dump")[0] == 0
    assert "run mkb probe" in languages("scores", "dump")[1]
