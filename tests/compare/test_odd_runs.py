"""Seeded mixtures of everything awkward: few items, one class, unscored and tuned-on items, missing tasks."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from synthetic_runs import answering, make_run, paired_items, write_run


def odd_run(name, items, random):
    tasks, count = {}, len(items.ids)
    for key in [(suite, code) for suite in ("freshorig", "freshqa", "z") for code in ("km", "en")]:
        if tasks and random.random() < 0.05:
            continue
        if key[0] == "z":
            tasks[key] = replace(items, margins=random.integers(3, size=count) + 3.0 * items.unknown)
        else:
            letters = random.choice(list("rabu?"), (2, count), p=[0.45, 0.45, 0.05, 0.049, 0.001])
            tasks[key] = answering(items, *letters)
    fields = [{}, {}, {}, {"outcomes": None}, {"tuned_on": items.ids[: random.integers(count)].tolist()}]
    return make_run(name, tasks, **fields[random.integers(len(fields))])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(25))
def test_every_output_agrees_with_the_exit_status(mkb, tmp_path, seed):
    random = np.random.default_rng(seed)
    count = int(random.choice([2, 3, 8, 60, 200]))
    items = replace(
        paired_items("s", count),
        unknown=random.random(count) < random.choice([0.03, 0.5, 0.5]),
        groups=random.integers(random.choice([1, 3, 500, 500]), size=count).astype(str),
    )
    for name in ("new", "old"):
        write_run(odd_run(name, items, random), tmp_path / name)

    reports = "--junit", tmp_path / "x", "--markdown", tmp_path / "m"
    status, printed = mkb("gate", tmp_path / "new", "--against", tmp_path / "old", *reports)
    assert "Traceback" not in printed and " nan" not in printed
    assert ("PASS", "REGRESSION", "CANNOT COMPARE")[status] in (tmp_path / "m").read_text()
    junit = ElementTree.parse(tmp_path / "x").getroot()
    assert (status == 0) == (junit.get("failures") == junit.get("errors") == "0")

    status, printed = mkb("leaderboard", tmp_path, "--out", tmp_path / "board")
    assert status == 0 or "tuned" in printed
    for board in (
        json.loads((tmp_path / "board/leaderboard.json").read_text())["boards"] if status == 0 else ()
    ):
        ranks = [row["rank"] for row in board["standings"] if row["rank"]]
        assert ranks in ([], [1], [1, 1], [1, 2])
        for row in board["standings"]:
            assert (row["rank"] is None) == (not row["averages"] or board["ranked_by"] is None)
            assert board["ranked_by"] or "baseline_score" not in row["averages"]
