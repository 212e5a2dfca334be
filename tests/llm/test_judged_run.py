from report_cases import make_items, write_scores

from mkb_tasks.cli.app import main
from mkb_tasks.judges import load_judge
from mkb_tasks.runs.load import load
from mkb_tasks.runs.run import find_runs

KEY = "made-up-key-123"


def run(model, out, spec):
    items = [
        "--suite",
        "atlas_premise",
        "--languages",
        "en",
        "--limit",
        "8",
        "--no-dump",
        "--gen-kwargs",
        "max_gen_toks=8",
    ]
    return main(["run", model, *items, "--out", str(out), "--judge", spec])


def stances(out):
    (task,) = find_runs([out])[0].tasks.values()
    return set(task.record.outcomes.stances("baseline")) - {"unusable"}


def test_a_judge_that_dies_loses_no_generation_and_rescoring_completes_the_run(
    server, tiny_llama, tmp_path, monkeypatch
):
    monkeypatch.setenv("MKB_JUDGE_API_KEY", KEY)
    server.script = lambda record: (500, {"error": KEY})
    assert run(tiny_llama, tmp_path / "run", server.spec) == 2
    assert stances(tmp_path / "run") == {"unscored"}

    server.script = lambda record: "rejects"
    load_judge.cache_clear()
    assert main(["rescore", str(tmp_path / "run"), "--judge", server.spec]) == 0
    assert stances(tmp_path / "run") == {"rejects"}
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_a_refused_key_stops_a_run_before_it_generates(server, tiny_llama, tmp_path, capsys):
    server.refuse = lambda body: (401, {})
    assert run(tiny_llama, tmp_path / "run", server.spec) == 2
    assert "MKB_JUDGE_API_KEY" in capsys.readouterr().err
    assert not list(tmp_path.glob("run/**/*.*"))


def test_an_llm_audits_a_run_that_another_judge_read(server, tmp_path):
    write_scores(tmp_path, make_items(["en"], 40), lambda *_: "answers", text=lambda item: "abstains")
    assert main(["audit", str(tmp_path), "--sample", "20", "--judge", server.spec]) == 0
    assert len(server.records) <= 20
    assert set(load(tmp_path).scores.query("metric == 'score'")["value"]) == {0}
