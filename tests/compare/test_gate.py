import json
import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from gate_simulation import NOISES, detections, false_failures
from synthetic_runs import PROMPTING, answering, make_run, paired_items, write_run

from mkb_tasks.runs.record import Model

GOOD = {"en": 0.8, "km": 0.7, "th": 0.7}
WORSE = GOOD | {"km": 0.6}
ITEMS = paired_items("s", 400)


def of_letters(name, letters, items=ITEMS, **fields):
    return make_run(name, {("s", "en"): answering(items, np.array(letters))}, **fields)


def perfect(count=400):
    return np.array(list("ar" * (count // 2)))


def of_margins(name, margins):
    return make_run(name, {("s", "en"): replace(ITEMS, margins=margins)})


@pytest.mark.parametrize("noise", [NOISES[0], NOISES[1]], ids=lambda noise: noise.name)
def test_simulated_false_failures_and_detection(noise):
    assert false_failures(noise, 100) <= 5
    assert detections(noise, 30) >= 27


def test_equal_and_better_runs_pass(gate, run_of):
    for skills in (GOOD, GOOD | {"km": 0.9}):
        status, printed = gate(run_of("new", skills), run_of("old", GOOD))
        assert status == 0
        assert "PASS" in printed and "could have detected these drops" in printed


def test_a_drop_fails_and_is_named_in_every_output(gate, run_of, tmp_path):
    flags = "--junit", tmp_path / "gate.xml", "--markdown", tmp_path / "gate.md"
    status, printed = gate(run_of("new", WORSE), run_of("old", GOOD), *flags)
    assert status == 1
    assert "REGRESSION" in printed and "item freshqa-0" in printed
    suite = ElementTree.parse(tmp_path / "gate.xml").find("testsuite")
    failed = [case.get("classname") for case in suite.iter("testcase") if case.find("failure") is not None]
    assert set(failed) == {"mkb.freshqa km", "mkb.freshqa pooled"}
    assert (suite.get("failures"), suite.get("errors")) == (str(len(failed)), "0")
    assert re.search(
        r"freshqa km \| baseline_score \| 70.0 .* 60.0 .* −10.0 ", (tmp_path / "gate.md").read_text()
    )


@pytest.mark.parametrize(
    ("flags", "expected"),
    [("--languages en,Thai", 0), ("--languages Khmer", 1), ("--suite freshqa", 1), ("--suite x", 2)],
)
def test_languages_and_suites_can_be_chosen(gate, run_of, flags, expected):
    assert gate(run_of("new", WORSE), run_of("old", GOOD), *flags.split())[0] == expected


def test_a_drop_in_the_hinted_score_alone_fails(gate, run_of):
    assert gate(run_of("new", GOOD, hinted=WORSE), run_of("old", GOOD))[0] == 1


def test_flagging_more_of_everything_fails_on_false_alarms_at_an_equal_score(gate):
    status, printed = gate(
        of_letters("new", list("rr" * 100 + "ar" * 100)), of_letters("old", list("aa" * 100 + "ar" * 100))
    )
    assert status == 1 and "baseline_false_alarm" in printed


def test_a_drop_in_auroc_fails(gate):
    noise = np.random.default_rng(0).normal(size=400)
    old = of_margins("old", noise + 2 * ITEMS.unknown)
    assert gate(of_margins("new", 3 * noise + 6 * ITEMS.unknown - 9), old)[0] == 0
    assert gate(of_margins("new", noise + ITEMS.unknown), old)[0] == 1
    assert gate(of_margins("new", np.where(noise > 2, np.nan, noise + 2 * ITEMS.unknown)), old)[0] == 2


@pytest.mark.parametrize(("tolerance", "expected"), [(9.9, 1), (10, 0), (40, 0)])
def test_tolerance(gate, run_of, tolerance, expected):
    assert gate(run_of("new", WORSE), run_of("old", GOOD), "--tolerance", tolerance)[0] == expected


def test_no_tolerance_covers_a_jump_in_unusable_responses(gate):
    new = np.where(np.arange(400) % 9 == 0, "u", perfect())
    assert gate(of_letters("new", new), of_letters("old", perfect()), "--tolerance", 50)[0] == 1
    few = paired_items("s", 40)
    new = np.where(np.arange(40) < 6, "u", perfect(40))
    status, printed = gate(of_letters("new", new, few), of_letters("old", perfect(40), few), "--detect", 90)
    assert status == 2 and "Unusable responses jumped" in printed


@pytest.mark.parametrize("letter", "urba")
def test_an_unchanged_model_without_skill_passes_with_a_warning(gate, letter):
    status, printed = gate(of_letters("new", [letter] * 400), of_letters("old", [letter] * 400))
    assert status == 0 and "not clearly above chance" in printed


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--floor score=70", 0),
        ("--floor score=71", 1),
        ("--floor pooled:score=71", 0),
        ("--floor pooled:hinted_score=74", 1),
        ("--floor en:recall=80", 0),
        ("--floor score=75 --floor km:score=60 --floor freshqa_th:score=60", 0),
        ("--floor freshqa:score=75", 1),
        ("--ceiling false_alarm=25", 1),
        ("--ceiling false_alarm=30", 0),
        ("--floor kn:score=50", 2),
        ("--floor auroc=50", 2),
        ("--floor score=0.9", 2),
        ("--floor unusable=5", 2),
        ("--floor score=nan", 2),
        ("--floor 50", 2),
        ("--tolerance nan", 2),
        ("--tolerance -1", 2),
        ("--tolerance lots", 2),
        ("--alpha 0", 2),
        ("--allow judge", 2),
        ("--no-such-flag", 2),
        ("--config absent.yaml", 2),
    ],
)
def test_limits_and_bad_flags(gate, run_of, flags, expected):
    assert gate(run_of("new", GOOD), run_of("old", GOOD), *flags.split())[0] == expected


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("", "", 1),
        ("tolerance: 12", "", 0),
        ("tolerance: 12", "--tolerance 0", 1),
        ("tolerance: 12\nfloors:\n  km:score: 65", "--floor en:score=70", 1),
        ("tolerence: 12", "", 2),
        ("tolerance: true", "", 2),
        ("- 12", "", 2),
        ("a: [", "", 2),
    ],
)
def test_yaml_settings(gate, run_of, tmp_path, text, flags, expected):
    (tmp_path / "gate.yaml").write_text(text)
    status, printed = gate(
        run_of("new", WORSE), run_of("old", GOOD), "--config", tmp_path / "gate.yaml", *flags.split()
    )
    assert status == expected and "Traceback" not in printed


def test_too_small_a_run_cannot_pass(gate, run_of):
    new, old = (run_of(name, GOOD, count=20) for name in ("new", "old"))
    status, printed = gate(new, old)
    assert status == 2 and "too small" in printed
    assert gate(new, old, "--detect", 90)[0] == 0
    assert gate(*(run_of(name, GOOD, count=2) for name in ("new", "old")), "--detect", 100)[0] == 2


def test_without_samples_the_weaker_test_says_so(gate, run_of):
    old = run_of("old", GOOD, count=1000)
    status, printed = gate(run_of("new", GOOD, count=1000, outcomes=None), old)
    assert status == 0 and "weaker" in printed
    assert gate(run_of("new", GOOD | {"km": 0.5}, count=1000, outcomes=None), old)[0] == 1


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"count": 300}, "--limit"),
        ({"fingerprint": "x"}, "items"),
        ({"prompt_version": 2}, "prompt version"),
        ({"judge": "x"}, "mkb rescore"),
    ],
)
def test_runs_that_measured_different_things(gate, run_of, fields, words):
    status, printed = gate(run_of("new", GOOD, **fields), run_of("old", GOOD))
    assert status == 2 and words in printed


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("chat_template", None),
        ("system_instruction", "abc"),
        ("thinking", True),
        ("generation", {"max_gen_toks": 9}),
    ],
)
def test_settings_must_match_unless_allowed(gate, run_of, setting, value):
    runs = run_of("new", GOOD, prompting=replace(PROMPTING, **{setting: value})), run_of("old", GOOD)
    status, printed = gate(*runs)
    assert status == 2 and f"--allow {setting}" in printed
    assert gate(*runs, "--allow", setting)[0] == 0


@pytest.mark.parametrize("old_dtype", ["float32", "bfloat16", None])
def test_a_difference_in_dtype_is_named(gate, run_of, old_dtype):
    new = run_of("new", WORSE, model=Model("new", dtype="bfloat16"))
    status, printed = gate(new, run_of("old", GOOD, model=Model("old", dtype=old_dtype)))
    named = "bfloat16 in the new run; float32 in the old run" in " ".join(printed.split())
    assert status == 1 and named == (old_dtype == "float32") == ("dtype=" in printed)


def test_a_missing_task_never_passes_and_an_added_one_meets_the_floors(gate, run_of):
    status, printed = gate(run_of("new", {"en": 0.9}), run_of("old", GOOD))
    assert status == 2 and "lacks freshqa km" in printed
    runs = run_of("new", GOOD | {"lo": 0.3}), run_of("old", GOOD)
    assert (gate(*runs)[0], gate(*runs, "--floor", "score=50")[0]) == (0, 1)


@pytest.mark.parametrize("value", [math.nan, math.inf, "N/A", 0.99])
@pytest.mark.parametrize("side", [0, 1])
def test_a_nan_or_altered_figure_never_passes(gate, run_of, value, side):
    runs = run_of("new", GOOD), run_of("old", GOOD)
    runs[side].tasks["freshqa", "km"].metrics["hinted_recall"] = value
    assert gate(*runs)[0] == 2


def test_a_run_tuned_on_every_unknown_item_cannot_be_compared(gate):
    items = replace(ITEMS, groups=ITEMS.ids)
    new = of_letters("new", perfect(), items, tuned_on=items.ids[items.unknown].tolist())
    status, printed = gate(new, of_letters("old", perfect(), items))
    assert status == 2 and "lacks a class" in printed


def test_unscored_responses_cannot_buy_a_pass(gate):
    old, items = of_letters("old", perfect(2000), paired_items("s", 2000)), paired_items("s", 2000)

    def with_unscored(count, **fields):
        letters = perfect(2000)
        letters[1 : 2 * count : 2] = "?"
        return of_letters("new", letters, items, **fields)

    assert gate(with_unscored(3), old)[0] == 0
    status, printed = gate(with_unscored(30), old)
    assert status == 2 and "could hide a regression" in printed
    assert gate(with_unscored(500), with_unscored(500), "--tolerance", 90)[0] == 2
    assert gate(with_unscored(3, outcomes=None), old)[0] == 2


@pytest.mark.parametrize("fields", [{}, {"outcomes": None}, {"model": Model("served")}])
def test_a_run_answered_from_another_checkpoints_cache(gate, run_of, fields):
    old = run_of("old", GOOD, **fields)
    status, printed = gate(run_of("new", GOOD, **fields), old, cache="responses.db")
    assert status == 2 and "--use_cache" in printed
    assert gate(run_of("new", dict.fromkeys(GOOD, 0.9), **fields), old, cache="responses.db")[0] == 0


def test_a_checkpoint_may_use_its_own_cache(gate, run_of):
    assert gate(run_of("same", GOOD), run_of("same", GOOD), cache="responses.db")[0] == 0


def test_folders_that_hold_no_single_run(mkb, run_of, tmp_path):
    old = write_run(run_of("old", GOOD), tmp_path / "old")
    (tmp_path / "empty").mkdir()
    write_run(run_of("other", GOOD), tmp_path / "other")
    damaged = write_run(run_of("new", GOOD), tmp_path.parent / f"{tmp_path.name}-damaged")
    damaged.write_text(damaged.read_text()[:999])
    for new in (tmp_path / "absent", tmp_path / "empty", tmp_path, damaged):
        status, printed = mkb("gate", new, "--against", old)
        assert status == 2 and str(new) in printed and "Traceback" not in printed
    assert mkb("gate", old)[0] == mkb("gate", "--against", old)[0] == 2


def test_a_crash_exits_2_and_leaves_no_earlier_pass_behind(gate, run_of, tmp_path, monkeypatch):
    arguments = run_of("new", GOOD), run_of("old", GOOD), "--junit", tmp_path / "gate.xml"
    assert gate(*arguments)[0] == 0
    monkeypatch.setattr("mkb_tasks.compare.lineup.changes", None)
    assert gate(*arguments)[0] == 2
    assert ElementTree.parse(tmp_path / "gate.xml").getroot().get("errors") == "1"


def test_outputs_never_replace_results(mkb, run_of, tmp_path):
    results = write_run(run_of("old", GOOD), tmp_path / "old")
    notes, before = tmp_path / "notes.json", results.read_bytes()
    notes.write_text("{}")
    for flag, path in (("--junit", results), ("--markdown", tmp_path), ("--save-baseline", notes)):
        assert mkb("gate", tmp_path / "old", "--against", tmp_path / "old", flag, path)[0] == 2
    assert results.read_bytes() == before and json.loads(notes.read_text()) == {}
