import json
import shutil
from pathlib import Path

import pytest
from compare_cases import compare_runs

from mkb_tasks.compare.gate.baseline import read_baseline
from mkb_tasks.core.secrets import without_secrets
from mkb_tasks.runs.run import find_runs
from mkb_tasks.stats import metrics as scoring
from probes.errors import UserError
from probes.result import SweepResult
from probes.tensor_tree import unflatten

FORMAT_1 = Path(__file__).parent / "format_1"
"""Written by `lm_eval --log_samples --output_path`. Every later release must read it."""


def test_format_1_opens_whole():
    (run,) = find_runs([FORMAT_1])
    assert set(dict(run.tasks.keys())) == {"custom", "choice_custom"}
    for task in run.tasks.values():
        recomputed = scoring.metrics(task.record.outcomes)
        assert task.metrics == pytest.approx({name: recomputed[name] for name in task.metrics}, nan_ok=True)
        assert list(task.samples()) == list(task.record.outcomes.ids)
    assert {len(sample.responses) for sample in run.tasks["custom", "en"].samples().values()} == {2}


@pytest.fixture
def results(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    return next(tmp_path.rglob("results_*.json"))


def edited(results, change, name=None):
    content = json.loads(results.read_text())
    for config in content["configs"].values():
        change(config["metadata"]["mkb"])
    results.with_name(name or results.name).write_text(json.dumps(content))


def test_the_newest_result_counts_and_checkpoints_stay_apart(results):
    edited(results, lambda record: record.update(judge="newer"), "results_2099-01-01T00-00-00.json")
    edited(
        results, lambda record: record["model"].update(weights="other"), "results_2098-01-01T00-00-00.json"
    )
    runs = find_runs([results.parent, results.parent])
    assert {
        run.model.weights == "other": run.tasks["custom", "en"].record.judge == "newer" for run in runs
    } == {
        True: False,
        False: True,
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda record: record.update(format=3), "format version 3"),
        (lambda record: record.pop("model"), "damaged"),
        (lambda record: record["outcomes"].update(unknown="1"), "damaged"),
    ],
)
def test_damaged_or_newer_results_are_named(results, change, message):
    edited(results, change)
    with pytest.raises(UserError, match=f"{results.name}.*{message}"):
        find_runs([results.parent])


def test_a_shortened_samples_file_is_refused(results):
    task = find_runs([results])[0].tasks["custom", "en"]
    task.samples_path.write_text(task.samples_path.read_text().split("\n", 1)[1])
    with pytest.raises(UserError, match="holds 5 of the run's 6 items"):
        task.samples()


def test_secrets_are_dropped_and_settings_kept():
    kept = {"max_tokens": 5, "tokenizer": "gpt2", "think_end_token": "</think>"}
    secret = {"token": "s", "api_key": "s", "auth_token": "s", "header": {"X": "s"}, "HF_TOKEN": "s"}
    url = {"base_url": "https://user:s@example.org/v1?key=s"}
    assert without_secrets(kept | secret | url) == kept | {"base_url": "https://example.org/v1"}


def test_a_format_1_baseline_and_sweep_open_whole():
    folder = FORMAT_1.with_name("format_1_probed")
    (run,) = find_runs([folder])
    tested = compare_runs(run, read_baseline(folder / "baseline.json", run))
    assert len(tested) == 27 and all(one.difference.paired and one.drop == 0 for one in tested)
    sweep = SweepResult.load(folder)
    assert sweep.best["own"].mean["auroc"].value == 1 and sweep.items["de"].shape == (80, 7)


def test_a_format_1_checkpoint_of_a_fine_tuning_job_opens():
    stored = {"dict": [["weights", [{"tensor": "0"}]], [0, {"tuple": [0.9, None]}]]}
    assert unflatten(stored, {"0": "a tensor"}.get) == {"weights": ["a tensor"], 0: (0.9, None)}
