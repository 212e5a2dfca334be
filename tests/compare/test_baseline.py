import json
from dataclasses import replace

import numpy as np
import pytest
from compare_cases import compare_runs
from synthetic_runs import FRESHQA_ITEMS, FRESHQA_LANGUAGES, answering, make_run, paired_items, write_run

from mkb_tasks.compare.gate.baseline import read_baseline, save_baseline

GOOD = {"en": 0.8, "km": 0.7}


@pytest.fixture
def saved(mkb, run_of, tmp_path):
    write_run(run_of("old", GOOD), tmp_path / "first")
    assert mkb("gate", tmp_path / "first", "--save-baseline", tmp_path / "baseline.json")[0] == 0
    return tmp_path / "baseline.json"


@pytest.mark.parametrize("seed", range(3))
def test_a_baseline_gives_the_same_tests_as_its_run(tmp_path, seed):
    random, items = np.random.default_rng(seed), paired_items("s", 700)

    def random_run(name):
        mixed = items.take(random.permutation(700))
        generated = answering(mixed, *random.choice(list("rabu?"), (2, 700)))
        return make_run(
            name,
            {("s", "en"): generated, ("s", "km"): replace(mixed, margins=random.normal(size=700).round(2))},
        )

    new, old = random_run("new"), random_run("old")
    save_baseline(old, tmp_path / "b.json")
    restored = compare_runs(new, read_baseline(tmp_path / "b.json", new))
    assert all(change.difference.paired for change in restored)
    assert [c.difference.p_value for c in restored] == pytest.approx(
        [c.difference.p_value for c in compare_runs(new, old)]
    )


def test_a_baseline_is_small_repeatable_and_names_no_items(run_of, tmp_path):
    run = run_of(
        "old", dict.fromkeys(FRESHQA_LANGUAGES, 0.7), count=FRESHQA_ITEMS, source={"file": "private.csv"}
    )
    for name in "ab":
        save_baseline(run, tmp_path / name)
    text = (tmp_path / "a").read_text()
    assert text == (tmp_path / "b").read_text()
    assert len(text) < 25_000 and "freshqa-0" not in text and "private" not in text


@pytest.mark.parametrize(
    ("skills", "fields", "cache", "expected"),
    [
        (GOOD, {}, None, 0),
        (GOOD, {"outcomes": None}, None, 0),
        (GOOD | {"km": 0.6}, {}, None, 1),
        ({"en": 0.8}, {}, None, 2),
        (GOOD, {"count": 300}, None, 2),
        (GOOD, {}, "responses.db", 2),
    ],
)
def test_gating_against_a_baseline_replaces_it_only_on_a_pass(
    mkb, run_of, saved, tmp_path, skills, fields, cache, expected
):
    before = saved.read_bytes()
    write_run(run_of("new", skills, **fields), tmp_path / "new", cache=cache)
    assert mkb("gate", tmp_path / "new", "--against", saved, "--save-baseline", saved)[0] == expected
    assert (saved.read_bytes() != before) == (expected == 0)


@pytest.mark.parametrize("damage", ["cut", "newer", "empty", "outcomes"])
def test_a_damaged_baseline_cannot_be_compared(mkb, saved, tmp_path, damage):
    stored = json.loads(saved.read_text())
    tasks = stored["tasks"]
    if damage == "outcomes":
        tasks["freshqa en"]["outcomes"] = tasks["freshqa km"]["outcomes"]
    text = json.dumps(stored | {"newer": {"mkb_baseline": 99}, "empty": {"tasks": {}}}.get(damage, {}))
    saved.write_text(text[:500] if damage == "cut" else text)
    status, printed = mkb("gate", tmp_path / "first", "--against", saved)
    assert status == 2 and "Traceback" not in printed


def test_a_run_with_a_nan_is_not_saved(mkb, run_of, tmp_path):
    run = run_of("old", GOOD)
    run.tasks["freshqa", "km"].metrics["baseline_score"] = float("nan")
    assert mkb("gate", write_run(run, tmp_path), "--save-baseline", tmp_path / "b.json")[0] == 2
    assert not (tmp_path / "b.json").exists()
