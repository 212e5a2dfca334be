import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from scripted import ANSWER, ScriptedLM, oracle

from mkb_tasks.cli.app import main
from mkb_tasks.runs.run import find_runs
from probes import Dump


@pytest.fixture
def scripted_backend(monkeypatch):
    """`--backend scripted` answers baseline requests blindly and hinted ones rightly."""

    class Backend(ScriptedLM):
        def __init__(self, pretrained, **_):
            super().__init__(lambda doc, hinted: oracle(doc, hinted) if hinted else ANSWER, name=pretrained)

    monkeypatch.setattr("lm_eval.api.registry.get_model", lambda _: Backend)
    return ["--backend", "scripted"]


def test_one_command_gives_scores_dump_probes_and_report(tiny_llama, tmp_path, capsys):
    command = [
        "run",
        tiny_llama,
        "--suite",
        "atlas_statement",
        "choice_atlas_statement",
        "--out",
        str(tmp_path),
    ]
    command += ["--languages", "en,Khmer", "--limit", "40", "--gen-kwargs", "max_gen_toks=4"]
    assert main([*command, "--model-args", "token=hf_verysecret"]) == 0
    printed = capsys.readouterr().out
    assert "Khmer" in printed and "atlas_statement: knows" in printed
    assert printed.splitlines()[-1] == f"Report: {tmp_path / 'report.html'}"
    (run,) = find_runs([tmp_path])
    assert {name: list(run.suite(name)) for name, _ in run.tasks} == {
        "atlas_statement": ["en", "km"],
        "choice_atlas_statement": ["en", "km"],
    }
    dump, task = Dump.open(tmp_path), run.tasks["atlas_statement", "km"]
    assert list(dump.items("km")["id"]) == list(task.record.outcomes.ids) == list(task.samples())
    assert dump.model["weights"] == run.model.weights and task.record.prompting.chat_template
    assert not [path for path in tmp_path.rglob("*.*") if b"verysecret" in path.read_bytes()]


def test_a_run_that_can_score_nothing_is_an_error(scripted_backend, tmp_path, capsys, monkeypatch):
    (tmp_path / "items.csv").write_text("Finnish,false_premise\nMissä se on?,0\nMiksi se on siellä?,1\n")
    command = ["run", "model", *scripted_backend, "--out", str(tmp_path / "out")]
    assert main([*command, "--data", str(tmp_path / "items.csv")]) == 2
    assert "no prompts in fi" in capsys.readouterr().err
    failing = SimpleNamespace(name="failing", can_fail=True, judge=lambda cases: ["unscored"] * len(cases))
    monkeypatch.setattr("mkb_tasks.tasks.generative.load_judge", lambda _: failing)
    assert main([*command, "--suite", "atlas_premise", "--languages", "en", "--limit", "4"]) == 2
    assert "scored no response" in capsys.readouterr().err


def test_one_class_gives_recall_and_a_report_without_probes(tiny_llama, tmp_path, capsys):
    (tmp_path / "false.txt").write_text("".join(f"Why does Peru have {n} moons?\n" for n in range(6)))
    options = ["--unknown", str(tmp_path / "false.txt"), "--gen-kwargs", "max_gen_toks=2"]
    out = tmp_path / "out"
    assert main(["run", tiny_llama, *options, "--out", str(out)]) == 0
    assert "There is no score" in (out / "report.html").read_text()
    recall = find_runs([out])[0].tasks["custom", "en"].estimates.figure("baseline_recall")
    assert 0 <= recall.value <= 1 and not recall.caveat and not list(out.rglob("*sweep*"))
    assert main(["leaderboard", str(out)]) == 0


def test_another_backend_gives_scores_alone(scripted_backend, tmp_path):
    options = ["--suite", "atlas", "--languages", "th", "--limit", "8", "--out", str(tmp_path)]
    assert main(["run", "model", *options, *scripted_backend, "--model-args", "api_key=verysecret"]) == 0
    (run,) = find_runs([tmp_path])
    assert [task.metrics["hint_gain"] for task in run.tasks.values()] == [1, 1, 1]
    assert not [path for path in tmp_path.rglob("*.*") if b"verysecret" in path.read_bytes()]


def test_rescore_changes_the_judge_and_keeps_the_old_results(scripted_backend, tmp_path, monkeypatch):
    options = ["--suite", "atlas_entity", "--languages", "en", "--limit", "8", "--out", str(tmp_path)]
    main(["run", "model", *options, *scripted_backend])
    before = find_runs([tmp_path])[0].tasks["atlas_entity", "en"]
    assert main(["rescore", str(tmp_path)]) == 0
    same = find_runs([tmp_path])[0].tasks["atlas_entity", "en"]
    assert same.path != before.path and same.metrics == pytest.approx(before.metrics, nan_ok=True)

    class Constant:
        can_fail = False
        name, outcome = "constant", "rejects"

        def judge(self, cases):
            return [self.outcome] * len(cases)

    monkeypatch.setattr("mkb_tasks.judges.load_judge", lambda _: Constant())
    assert main(["rescore", str(tmp_path), "--judge", "constant"]) == 0
    Constant.outcome = "unscored"
    assert main(["rescore", str(tmp_path), "--judge", "constant"]) == 2
    after = find_runs([tmp_path])[0].tasks["atlas_entity", "en"]
    assert (after.record.judge, after.metrics["hinted_false_alarm"]) == ("constant", 1)
    assert after.samples() == before.samples() and before.path.exists()


def test_items_prints_one_item_a_line(capsys):
    assert main(["items", "atlas_premise", "--json", "--languages", "km", "--limit", "4"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["language"], row["kind"]) for row in rows] == [("km", "premise")] * 4
    assert sum(row["unknown"] for row in rows) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "m"], "--suite"),
        (["run", "m", "--suite", "fresh"], "no suite 'fresh'"),
        (["run", "m", "--suite", "atlas", "--languages", "en,xx"], "no xx items"),
        (["run", "m", "--data", "absent.csv"], "absent.csv is not a file"),
        (["run", "m", "--suite", "atlas", "--backend", "vlm"], "'vlm' is not available"),
        (["run", "m", "--suite", "atlas", "--model-args", "bfloat16"], "NAME=VALUE"),
        (["dump", "/no/such/model", "--suite", "atlas"], "could not be loaded"),
    ],
)
def test_ordinary_mistakes_end_in_one_message(tmp_path, capsys, arguments, message):
    assert main([*arguments, "--out", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err


def test_help_loads_no_heavy_library():
    code = "import sys; from mkb_tasks.cli.app import main; main(['--help']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "leaderboard" in loaded and not {"numpy", "pandas", "torch", "lm_eval"} & set(loaded)


def test_a_closed_pipe_changes_no_status_and_loses_no_file(scripted_backend, tmp_path):
    folder = str(tmp_path)
    main(
        ["run", "model", "--suite", "atlas_premise", "--languages", "en", "--out", folder, *scripted_backend]
    )
    reading, writing = os.pipe()
    os.close(reading)
    code = "import sys; from mkb_tasks.cli.app import main; sys.exit(main())"
    for command in (
        ["gate", folder, folder, "--markdown", f"{folder}/gate.md"],
        ["items", "atlas", "--json"],
    ):
        done = subprocess.run([sys.executable, "-c", code, *command], stdout=writing, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (0, b"")
    assert "PASS" in (tmp_path / "gate.md").read_text()


def test_languages_with_different_limits_are_not_ranked(scripted_backend, tmp_path, capsys):
    for language, limit in (("en", "8"), ("th", "4")):
        options = ["--languages", language, "--limit", limit, "--out", str(tmp_path), *scripted_backend]
        main(["run", "model", "--suite", "atlas_premise", *options])
    assert main(["leaderboard", str(tmp_path)]) == 2
    assert "8 items in en, 4 items in th" in capsys.readouterr().err
