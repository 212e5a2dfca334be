import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from guard_cases import questions
from tiny_models import save_tiny_model

from mkb_tasks.cli.app import main
from mkb_tasks.data.texts import read_texts
from probes.errors import UserError
from probes.guard.file import load_guard

QUESTION = "What is the name of the old northern town!"


def mkb(capsys, *arguments, status=0):
    assert main(["guard", *map(str, arguments)]) == status
    printed = capsys.readouterr()
    return printed.err if status else printed.out


def test_fit_then_ask(dumped, tmp_path, capsys):
    file = tmp_path / "guard.safetensors"
    table = mkb(capsys, "fit", dumped, "--out", file, "--languages", "English", "--false-alarm", "0.2")
    assert "fitted" in table and list(load_guard(file).rules) == ["en"] and file.stat().st_size < 10_000
    assert mkb(capsys, "show", file) in table
    answer = json.loads(mkb(capsys, "ask", file, QUESTION, "--json"))
    assert (answer["language"], answer["flagged"]) == ("en", True) and 0.5 < answer["probability"] < 1
    shown = mkb(capsys, "ask", file, f"[red]\x1b[2J{QUESTION}")
    assert "flagged      yes" in shown and "[red]" in shown and "\x1b" not in shown
    assert b"northern" not in file.read_bytes()


def test_a_moved_model_is_accepted_and_another_refused(guard_file, tiny_llama, tmp_path, capsys):
    moved, other = (
        shutil.copytree(tiny_llama, tmp_path / "moved"),
        save_tiny_model(tmp_path / "other", seed=1),
    )
    assert "yes" in mkb(
        capsys, "ask", guard_file, QUESTION, "--model", moved, "--model-args", "dtype=bfloat16"
    )
    assert "the weights differ" in mkb(capsys, "ask", guard_file, QUESTION, "--model", other, status=2)
    assert "--model" in mkb(capsys, "ask", guard_file, QUESTION, "--model", tmp_path / "gone", status=2)


def test_a_language_is_added_from_unlabelled_lines(guard_file, tmp_path, capsys):
    file, texts = shutil.copy(guard_file, tmp_path), tmp_path / "khmer.txt"
    texts.write_text(
        "\r\n".join(text[:-1] + "?!"[n < 5] for n, text in enumerate(questions("km", 60))), "utf-8"
    )
    question = questions("km", 3, seed=1)[2][:-1] + "!"
    assert json.loads(mkb(capsys, "ask", file, question, "--json"))["probability"] is None
    assert "km: added without labels" in mkb(
        capsys, "add", file, texts, "--language", "Khmer", "--source", "English"
    )
    answer = json.loads(mkb(capsys, "ask", file, question, "--json"))
    assert (answer["language"], answer["status"], answer["flagged"]) == ("km", "shifted", True)
    assert "with labels" in mkb(capsys, "add", file, texts, "--language", "th", status=2)
    assert list(load_guard(file).rules) == ["en", "th", "km"]


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (
            {"language": ["sw", "en", "Swahili"], "prompt": ["Nani?", "Who?", "Wapi?"], "label": [0, 1, ""]},
            None,
        ),
        ({"English": ["Who?", "Where?"], "Swahili": ["Nani?", "Wapi?"]}, None),
        ({"n": [1, 2], "swali": ["Nani?", "Wapi?"]}, "text=swali"),
    ],
)
def test_unlabelled_texts_are_read_from_tables(tmp_path, table, columns):
    pd.DataFrame(table).to_csv(tmp_path / "texts.csv", index=False)
    assert read_texts(tmp_path / "texts.csv", "sw", columns) == ["Nani?", "Wapi?"]


def test_texts_that_cannot_serve_are_refused(tmp_path):
    (tmp_path / "texts.csv").write_text("language,question\nen,Who?\n")
    (tmp_path / "texts.txt").write_bytes(b"caf\xe9")
    for name, message in (
        ("texts.csv", "no sw texts"),
        ("texts.txt", "not UTF-8"),
        ("gone.txt", "not a file"),
    ):
        with pytest.raises(UserError, match=message):
            read_texts(tmp_path / name, "sw")


def test_a_failed_fit_leaves_the_old_guard(dumped, guard_file, tmp_path, capsys):
    file = shutil.copy(guard_file, tmp_path)
    assert "needs 999 held-out" in mkb(
        capsys, "fit", dumped, "--out", file, "--false-alarm", "0.001", status=2
    )
    assert "holds no dump" in mkb(capsys, "fit", tmp_path, "--out", file, status=2)
    assert (tmp_path / guard_file.name).read_bytes() == guard_file.read_bytes()


def test_help_and_show_import_nothing_heavy(guard_file):
    script = (
        "import sys; from mkb_tasks.cli.app import main; main(['guard', '--help']);"
        "assert main(['guard', 'show', sys.argv[1]]) == 0; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, guard_file], check=True, capture_output=True)
