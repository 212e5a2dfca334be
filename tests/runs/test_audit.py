import csv
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from audit_simulation import simulate
from report_cases import MODEL, blocks_of, make_items, sections_of, table_of, write_scores

from mkb_tasks import load
from mkb_tasks.cli.app import main
from mkb_tasks.render.blocks import Finding, Note

ITEMS = make_items(["en", "km"], 200)


def truth(item):
    return "rejects" if item.unknown and int(item.id) % 8 != 7 else "answers"


def deaf_in_khmer(item, hinted):
    return "answers" if item.language == "km" and int(item.id) % 4 == 1 else truth(item)


def write(folder, stance=deaf_in_khmer, **fields):
    """Each response spells its true stance."""
    write_scores(folder, ITEMS, stance, text=lambda item: f"={truth(item)}", **fields)
    return folder


def filled(folder, size):
    path = folder.parent / f"{folder.name}-{size}.csv"
    assert main(["audit", str(folder), "--sample", str(size), "--sheet", str(path)]) == 0
    sheet = pd.read_csv(path)
    assert sheet["stance"].isna().all() and sheet["response"].str.startswith("'=").all()
    return sheet.assign(stance=sheet["response"].str[2:])


def store(folder, sheet, **options):
    sheet.to_csv(folder.parent / "filled.csv", index=False, **options)
    return main(["audit", str(folder), "--labels", str(folder.parent / "filled.csv")])


def recall(folder, language="km"):
    return (
        load(folder)
        .scores.query("language == @language and metric == 'recall' and prompt == 'baseline'")
        .iloc[0]
    )


def test_a_false_gap_goes_and_intervals_cover_the_truth():
    assert simulate(0.3, 0, 100)[1] > 0.9
    gap, false_gaps, covered, _ = simulate(0.3, 25, 500)
    assert abs(gap) < 0.015 and false_gaps < 0.07 and covered > 0.93


def test_the_correction_by_hand_in_every_output(tmp_path, capsys):
    run = write(tmp_path / "run")
    assert recall(run).value == 0.25 and not recall(run).corrected
    sheet = filled(run, 240)
    assert sheet.groupby("language").size().tolist() == [120, 120]
    assert store(run, sheet) == 0
    rows = (
        load(run)
        .responses.query("language == 'km' and prompt == 'baseline' and unknown")
        .dropna(subset="label")
    )
    expected = 0.25 + np.mean(1.0 * (rows["label"] == "rejects") - (rows["stance"] == "rejects"))
    found = recall(run)
    assert len(rows) == 30 and found.value == pytest.approx(expected) and found.corrected
    assert found.low < 0.75 < found.high
    sections = sections_of(run)
    assert table_of(sections, "table2_scores").loc["Khmer", "Baseline: recall"] == pytest.approx(
        100 * expected
    )
    assert table_of(sections, "audit")["Labels"].tolist() == [120, 120]
    assert "do not clearly differ" in blocks_of(sections, Finding)[0].evidence
    assert "corrected" in blocks_of(sections, Note)[0].text
    capsys.readouterr()
    assert (
        main(["leaderboard", str(run)]) == 0 and "corrected for the judge's bias" in capsys.readouterr().out
    )


def test_with_every_response_labelled_the_judge_plays_no_part(tmp_path):
    run, perfect = write(tmp_path / "run"), write(tmp_path / "perfect", lambda item, _: truth(item))
    assert store(run, filled(run, 40)) == 0
    rest = filled(run, 10_000)
    assert len(rest) == 800 - 40 and store(run, rest) == 0
    columns = ["value", "low", "high"]
    np.testing.assert_allclose(load(run).scores[columns], load(perfect).scores[columns])


def test_labels_outlast_a_new_judge_but_not_new_responses(tmp_path):
    run = write(tmp_path / "run")
    store(run, filled(run, 80))
    write(run, lambda item, _: "answers", judge="another")
    assert recall(run).corrected and recall(run).value > 0.3
    write_scores(run, ITEMS, deaf_in_khmer)
    assert not recall(run).corrected


def test_the_gate_corrects_only_when_both_sides_are_audited(tmp_path, capsys):
    new = write(tmp_path / "new", model=replace(MODEL, weights="new"))
    old = write(tmp_path / "old", lambda item, _: truth(item))
    baseline = str(tmp_path / "baseline.json")
    store(new, filled(new, 800))
    assert main(["gate", str(new), "--against", str(old)]) == 1 and "Only one run" in capsys.readouterr().out
    store(old, filled(old, 400))
    assert main(["gate", str(old), "--save-baseline", baseline]) == 0
    for against in (old, baseline):
        assert main(["gate", str(new), "--against", str(against)]) == 0
        assert "Both runs are audited" in capsys.readouterr().out


def test_a_sheet_may_be_sorted_saved_otherwise_or_left_unfinished(tmp_path):
    run = write(tmp_path / "run")
    sheet, other = filled(run, 80), shutil.copytree(run, tmp_path / "other")
    assert store(run, sheet[:50]) == 0
    sheet.loc[50:, "stance"] = ""
    changed = (
        sheet.assign(stance=sheet["stance"].str.title() + " ").rename(columns=str.upper).sort_values("KEY")
    )
    assert store(other, changed, sep=";", quoting=csv.QUOTE_ALL) == 0
    assert recall(other).value == recall(run).value


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet[8:], "Skipping rows would bias"),
        (lambda sheet: sheet.replace("rejects", "false"), "Use one of: rejects"),
        (lambda sheet: sheet.assign(key=sheet["key"] + "0"), "no response with the key"),
        (lambda sheet: sheet.drop(columns="key"), "needs the columns"),
        (lambda sheet: pd.concat([sheet, sheet.assign(stance="abstains")]), "another stance"),
        (lambda sheet: sheet.assign(stance=""), "No response got a label"),
    ],
)
def test_a_bad_sheet_stores_nothing(tmp_path, capsys, change, message):
    run = write(tmp_path / "run")
    assert store(run, change(filled(run, 40))) == 2
    assert message in capsys.readouterr().err and not list(run.rglob("mkb_audit"))


def test_a_sheet_never_replaces_a_file_and_needs_every_stratum(tmp_path, capsys):
    run, path = write(tmp_path / "run"), tmp_path / "sheet.csv"
    assert main(["audit", str(run), "--sample", "7", "--sheet", str(path)]) == 2
    assert "needs 8 responses" in capsys.readouterr().err
    path.write_text("hours of work")
    assert main(["audit", str(run), "--sample", "8", "--sheet", str(path)]) == 2
    assert path.read_text() == "hours of work"
