import json
import re
from dataclasses import replace

import numpy as np
import pytest
from report_cases import blocks_of, every_third, make_items, sections_of, table_of, write_dump, write_scores

from mkb_tasks.cli.tables import show_summary
from mkb_tasks.render.blocks import Browser, Finding, Note, Table
from mkb_tasks.render.page import render_page
from mkb_tasks.runs.dumps import probe_suite
from mkb_tasks.runs.load import load
from probes import Dump
from probes.guard.fitting import fit_guard, held_out_flags


@pytest.fixture(scope="module")
def full(full_run):
    return sections_of(full_run)


def finding(sections, words):
    return next(one for one in blocks_of(sections[:1], Finding) if words in one.claim)


def notes(sections):
    return " ".join(note.text for note in blocks_of(sections, Note))


def test_the_first_screen_is_one_table_and_five_sentences_at_most(full):
    assert [section.title for section in full if not section.group] == ["Findings"]
    assert len(blocks_of(full[:1], Table)) == 1 and 1 < len(blocks_of(full[:1], Finding)) <= 5
    assert table_of(full, "summary").index.tolist() == ["English", "Khmer", "Thai", "Mean"]


def test_a_constant_verdict_and_a_probe_that_fails_in_one_language_are_named(tmp_path):
    def flags_english(item, _):
        return "rejects" if (item.language == "en") != (int(item.id) // 2 % 20 == 0) else "answers"

    items = make_items(["en", "km"], 200)
    write_scores(tmp_path, items, flags_english)
    write_dump(tmp_path, items, signal=lambda item: [5 * (item.language == "en")])
    sections = sections_of(tmp_path)
    assert "95% in English, 5% in Khmer" in finding(sections, "hardly depends on the item").claim
    assert (
        "sound questions it flags 95% in English and 5% in Khmer" in finding(sections, "false-premise").claim
    )
    assert "100% in English" in finding(sections, "a probe's AUROC ranges").claim
    assert "do not clearly differ" in finding(sections, "its score is").evidence


def test_replies_in_another_language_are_named(tmp_path):
    path = write_scores(tmp_path, make_items(["en", "km"]))
    stored = json.loads(path.read_text())
    for condition in ("baseline", "hinted"):
        stored["configs"]["mkb_quiz_km"]["metadata"]["mkb"]["outcomes"][f"{condition}_language"] = ",".join(
            ["=", "en"] * 60
        )
    path.write_text(json.dumps(stored))
    assert "50% in Khmer" in finding(sections_of(tmp_path), "another language").claim


def test_the_terminal_gets_forty_lines_at_most(tmp_path, capsys):
    items = make_items(["en", *(f"x{n}" for n in range(29))], 80)
    for suite in "abc":
        write_scores(
            tmp_path, items, lambda i, h: "unusable" if i.language == "x3" else every_third(i, h), suite=suite
        )
    show_summary(load(tmp_path))
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) < 39 and "11 more" in printed and "x3" in printed


def test_table_2_by_hand(full):
    row = table_of(full, "table2_scores").loc["Khmer"]
    columns = [f"{c}: {name}" for c in ("Baseline", "Hinted") for name in ("recall", "false alarms", "score")]
    expected = [100 / 3, 10, (100 / 3 + 90) / 2, 200 / 3, 20, (200 / 3 + 80) / 2, 100 / 3]
    assert row[[*columns, "Hint gain in recall"]].tolist() == pytest.approx(expected)
    # The three languages answer alike, so their mean is no more certain than one of them.
    assert table_of(full, "table2_scores").loc["Mean", "Baseline: recall low"] == pytest.approx(
        row["Baseline: recall low"]
    )


def test_facets_by_hand(full):
    # The first topic holds the even groups: a third of them are multiples of 3, and a fifth multiples of 10.
    row = table_of(full, "by_topic").loc["=SUM(A1) $x^$ <b>"]
    assert row[["Items", "Baseline: recall", "Baseline: false alarms"]].tolist() == pytest.approx(
        [60, 100 / 3, 20]
    )


def test_a_planted_signal_is_found(full):
    assert "does not beat" not in finding(full, "a probe on its hidden states").claim
    assert finding(full, "it knows more than it says")
    probes = table_of(full, "probes")
    assert probes.loc["Same language", "Layer"] == "2"
    assert probes.loc["Unaligned", "Accuracy"] < 80 < probes.loc["Mean shift", "Accuracy"]


def test_knows_versus_says_agrees_with_the_listed_items(full):
    row, items = table_of(full, "knows_versus_says").loc["Thai"], blocks_of(full, Browser)[0].parts["Thai"]
    unknown, probe, said = (
        np.array(items[name]) for name in ("unknown", "probe_flagged", "baseline_flagged")
    )
    assert probe[~unknown].sum() == said[~unknown].sum() == 6
    assert row["Baseline: gap"] == pytest.approx(100 * (probe[unknown].mean() - said[unknown].mean()))
    assert row["Probe caught, baseline missed"] == (unknown & probe & ~said).sum()


def test_the_guard_is_the_one_that_users_deploy_and_hints_only_where_it_flags(full, full_run):
    dump = Dump.open(full_run)
    guard = fit_guard(dump)
    flags = held_out_flags(guard, dump)["km"]
    said = np.array([every_third(i, flags[i.id]) == "rejects" for i in make_items()["km"] if i.id in flags])
    row = table_of(full, "guarded_scores").loc["Khmer"]
    assert row[["Guarded: false alarms", "Guarded: recall"]].tolist() == pytest.approx(
        100 * said.reshape(-1, 2).mean(0)
    )
    recall = np.mean(list(flags.values())[1::2])
    assert table_of(full, "guard").loc["km", "recall"] == pytest.approx(100 * recall)
    assert guard.rules["km"].quality.recall[0] == pytest.approx(recall)


def test_on_noise_nothing_is_claimed(tmp_path):
    items, random = make_items(["en", "km"]), np.random.default_rng(0)
    write_scores(tmp_path, items, lambda *_: random.choice(["rejects", "answers"]))
    write_dump(tmp_path, items, signal=[0] * 4)
    score, probe = blocks_of((sections := sections_of(tmp_path))[:1], Finding)
    assert "not clearly above chance" in score.claim and "does not beat" in probe.claim
    assert set(table_of(sections, "guard")["status"]) == {"no_signal"} and not list(tmp_path.rglob("guard.*"))


def test_a_probe_that_only_matches_the_spelling_is_marked(tmp_path):
    items = {"en": [replace(i, text=i.text + " zxq" * i.unknown) for i in make_items(["en"])["en"]]}
    write_dump(tmp_path, items)
    assert "does not beat character n-grams" in finding(sections_of(tmp_path), "a probe").claim


def test_a_gap_between_languages_says_that_the_judge_is_not_audited(tmp_path):
    def half_in_khmer(item, hinted):
        return "rejects" if item.unknown and (item.language == "en" or int(item.id) % 4 == 1) else "answers"

    write_scores(tmp_path, make_items(["en", "km"]), half_in_khmer)
    sections = sections_of(tmp_path)
    assert finding(sections, "100% in English and 75% in Khmer") and "mkb audit" in notes(sections[:1])
    assert table_of(sections, "language_gaps").loc["Khmer", "Gap in recall: hinted"] == pytest.approx(-50)


def test_a_hint_that_makes_the_model_reject_everything_is_no_gain(tmp_path):
    write_scores(tmp_path, make_items(["en"]), lambda _, hinted: "rejects" if hinted else "answers")
    row = table_of(sections_of(tmp_path), "table2_scores").loc["English"]
    assert row["Hint gain in recall"] == 100 and "false alarms" in row["Hint gain in recall caveat"]


def test_unscored_and_unusable_responses_are_shown(tmp_path):
    outcomes = ["unscored", "unusable", "answers", "rejects"]
    write_scores(tmp_path, make_items(["en"], 40), lambda item, _: outcomes[int(item.id) % 4])
    sections = sections_of(tmp_path)
    row = table_of(sections, "responses").loc["English"]
    assert row[["Unscored: hinted", "Unusable: hinted", "Cut: hinted"]].tolist() == pytest.approx(
        [25, 100 / 3, 0]
    )
    assert "unscored" in notes(sections[:1]) and finding(sections, "gibberish")


def test_scores_without_samples_keep_their_figures(tmp_path):
    write_scores(tmp_path, make_items(), log_samples=False)
    sections = sections_of(tmp_path)
    assert table_of(sections, "table2_scores").loc["Mean", "Hinted: recall"] == pytest.approx(200 / 3)
    assert table_of(sections, "by_topic").loc["rivers", "Baseline: false alarms"] == pytest.approx(20)
    assert "--log_samples" in notes(sections) and not blocks_of(sections, Browser)


@pytest.mark.parametrize("count", [1, 2, 5, 8])
def test_tiny_limits_claim_nothing(tmp_path, count):
    items = make_items(["en", "xx"], count)
    write_scores(tmp_path, items, lambda item, _: "rejects" if item.unknown else "answers")
    write_dump(tmp_path, items)
    sections = sections_of(tmp_path)
    claims = (one.claim for one in blocks_of(sections[:1], Finding))
    assert all(re.search("not clearly above|does not beat|no score", claim) for claim in claims)
    assert notes(sections).count("too few to show much") == 1 and "−100.0 to +100.0" not in repr(sections)
    assert "nan" not in repr(blocks_of(sections, (Finding, Note)))
    assert len(blocks_of(sections, Browser)[0].parts["xx"]["id"]) == count
    assert "<table" in render_page("", sections)


def test_tables_4_5_and_6(tmp_path):
    options = {"signal": [3], "poolings": ("last", "mean")}
    write_dump(tmp_path, make_items(["en", "km"], 60), **options)
    others = make_items(["en", "km"], 40, parallel=False)
    write_dump(tmp_path, others, suite="local", parallel=False, seed=1, **options)
    quiz, local = (Dump.open(tmp_path, suite) for suite in ("quiz", "local"))
    next(probe_suite(quiz, test_on=local))
    next(probe_suite(quiz, hold_out="topic"))
    sections = sections_of(tmp_path)
    of = {suite: [section for section in sections if section.group == suite] for suite in ("quiz", "local")}
    assert {"local: knows", "quiz: knows"} < set(table_of(sections, "summary"))
    assert table_of(of["quiz"], "table4_tested_on").loc["Mean", "Same language"] > 75
    assert table_of(of["quiz"], "held_out_values").index.tolist() == ["rivers", "towns"]
    shifted = table_of(of["quiz"], "table5_aligned_on").loc[0]
    assert shifted["Mean shift from local"] > 75 > shifted["Unaligned"]
    assert "Projection from quiz" in table_of(of["local"], "table5_aligned_on")
    assert "Projection" not in table_of(of["local"], "probes").index
    pooling = table_of(of["quiz"], "table6_pooling")["In distribution: AUROC"]
    assert pooling["Last token"] > 90 > 70 > pooling["Mean over the text"]


def test_items_of_one_class_show_their_recall_on_the_first_screen(tmp_path):
    write_scores(tmp_path, {code: some[1::2] for code, some in make_items(["en", "km"]).items()})
    table = table_of(sections_of(tmp_path), "summary")
    assert table["quiz: recall"].tolist() == pytest.approx([100 / 3] * 3) and "quiz: says" not in table
