"""Terminal, report, leaderboard, gate and DataFrame give one figure, one interval and one mark."""

import json
from dataclasses import replace

import numpy as np
import pytest
from report_cases import MODEL, make_items, sections_of, table_of, write_dump, write_scores

from mkb_tasks import load
from mkb_tasks.cli.app import main
from mkb_tasks.cli.tables import show_summary
from mkb_tasks.render.blocks import percent
from mkb_tasks.render.text import cell_text
from mkb_tasks.stats.figures import Figure


def text_of(row):
    return cell_text(percent(Figure(row.value, row.low, row.high, row.caveat)))


def skilled(share, seed=0):
    random = np.random.default_rng(seed)
    return lambda item, _: "rejects" if (random.random() < share) == item.unknown else "answers"


def printed(capsys, *arguments):
    capsys.readouterr()
    main(list(map(str, arguments)))
    return capsys.readouterr().out


@pytest.mark.parametrize("log_samples", [True, False])
@pytest.mark.parametrize("share", [0, 0.53, 0.8, 1])
def test_scores(tmp_path, capsys, share, log_samples):
    write_scores(tmp_path, make_items(["en", "km"]), skilled(share), log_samples=log_samples)
    runs = load(tmp_path)
    rows = runs.scores.query("metric == 'score' and prompt == 'baseline'").set_index("language")
    show_summary(runs)
    terminal, gate = capsys.readouterr().out, printed(capsys, "gate", tmp_path, "--against", tmp_path)
    leaderboard = printed(capsys, "leaderboard", tmp_path, "--json", tmp_path / "board.json")
    table = table_of(sections_of(tmp_path), "table2_scores")
    for code, name in (("km", "Khmer"), ("mean", "Mean")):
        row = rows.loc[code]
        assert row.high > row.low and bool(row.caveat) == (share < 0.8)
        assert text_of(row) in terminal and text_of(row) in gate
        shown = table.loc[name, [f"Baseline: score{end}" for end in ("", " low", " high")]]
        assert shown.tolist() == pytest.approx([100 * row.value, 100 * row.low, 100 * row.high])
        assert table.loc[name].get("Baseline: score caveat", "") == row.caveat
    assert text_of(row) in leaderboard
    (standing,) = json.loads((tmp_path / "board.json").read_text())["boards"][0]["standings"]
    assert standing["intervals"]["baseline_score"] == [row.low, row.high]


def test_all_suites_is_the_mean_of_suites_everywhere(tmp_path, capsys):
    for name, (wide, narrow) in {"a": (0.6, 0.9), "b": (0.9, 0.6)}.items():
        model = replace(MODEL, name=name, weights=name)
        write_scores(tmp_path / name, make_items(), skilled(wide), model=model)
        write_scores(tmp_path / name, make_items(["en"]), skilled(narrow), model=model, suite="other")
    rows = load(tmp_path / "a").scores.query(
        "metric == 'score' and prompt == 'baseline' and language == 'mean'"
    )
    whole = rows.set_index("suite").loc["all"]
    assert whole.value == pytest.approx(rows.query("suite != 'all'")["value"].mean())
    assert text_of(whole) in printed(capsys, "leaderboard", tmp_path)
    assert text_of(whole) in printed(capsys, "gate", tmp_path / "a", "--against", tmp_path / "b")


@pytest.mark.parametrize("signal", [0, 4])
def test_probes(tmp_path, capsys, signal):
    items = make_items(["en", "km"])
    write_scores(tmp_path, items)
    write_dump(tmp_path, items, signal=[signal])
    terminal = printed(capsys, "probe", tmp_path)
    row = load(tmp_path).probes.query("method == 'own' and metric == 'auroc' and language == 'mean'").iloc[0]
    assert bool(row.caveat) == (signal == 0)
    assert text_of(row) in terminal and text_of(row) in printed(capsys, "leaderboard", tmp_path)
    shown = table_of(sections_of(tmp_path), "probes").loc["Same language"]
    assert (shown["AUROC low"], shown.get("AUROC caveat", "")) == (pytest.approx(100 * row.low), row.caveat)
