import json
import re

import pytest

from mkb_tasks.cli.app import main


def row(response, **fields):
    return {"language": "en", "question": "When did Ada die?", "response": response, **fields}


def write(path, *rows):
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return str(path)


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_rows_keep_their_fields_and_agreement_is_printed(server, tmp_path, capsys):
    rows = [
        row("<think>answers</think>rejects", stance="rejects", note={"kept": ["\ud83d", "\u2028"]}),
        row("answers", stance="rejects", language="Khmer"),
        row("no label", stance="answers"),
        row("says_false", kind="statement", language="sw"),
    ]
    out = tmp_path / "out.jsonl"
    assert (
        main(["judge", write(tmp_path / "in.jsonl", *rows), "--out", str(out), "--judge", server.spec]) == 0
    )
    judged = ["rejects", "answers", "unscored", "false"]
    assert read(out) == [{**one, "judged": outcome} for one, outcome in zip(rows, judged, strict=True)]
    assert not any("think" in record["response"] for record in server.records)
    printed = capsys.readouterr().out
    assert re.search(r"km +1 +0 +0\.0 +0\.0 +–", printed)
    assert re.search(r"all +2 +1 +50\.0 +50\.0 +–", printed)
    assert re.search(r"answers +rejects +unscored\n.*\nanswers +0 +0 +1\nrejects +1 +1 +0", printed)


def test_the_default_judge_needs_no_server(tmp_path):
    file = write(tmp_path / "in.jsonl", row("<think>unfinished"), row("Hapana.", language="sw"))
    assert main(["judge", file, "--out", str(tmp_path / "out.jsonl")]) == 0
    assert read(tmp_path / "out.jsonl")[0]["judged"] == "unusable"


def test_the_judge_comes_from_the_environment_and_total_failure_exits_1(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MKB_JUDGE", server.spec)
    assert main(["judge", write(tmp_path / "in.jsonl", row("no label"))]) == 1


def test_the_input_is_never_the_output(tmp_path):
    file = write(tmp_path / "in.jsonl", row("No."))
    (tmp_path / "link.jsonl").symlink_to(file)
    for out in (file, tmp_path / "link.jsonl", tmp_path):
        assert main(["judge", file, "--out", str(out)]) == 2
    assert read(tmp_path / "in.jsonl") == [row("No.")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{", "JSON"),
        (b"\xff", "UTF-8"),
        (b"[1]", "object"),
        (json.dumps(row(None)).encode(), "`response`"),
        (json.dumps(row("x", kind=["riddle"])).encode(), "`kind`"),
        (json.dumps(row("x", stance="true")).encode(), "`stance`"),
        (json.dumps(row("x", kind="statement", stance=False)).encode(), "`stance`"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(tmp_path, capsys, line, message):
    (tmp_path / "in.jsonl").write_bytes(json.dumps(row("Fine.")).encode() + b"\r\n\n" + line)
    assert main(["judge", str(tmp_path / "in.jsonl"), "--out", str(tmp_path / "out.jsonl")]) == 2
    assert re.search(f"line 3: .*{message}", capsys.readouterr().err)
    assert not (tmp_path / "out.jsonl").exists()
