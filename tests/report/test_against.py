from dataclasses import replace

import numpy as np
import pytest
from report_cases import MODEL, blocks_of, make_items, sections_of, table_of, write_dump, write_scores

from mkb_tasks.render.blocks import Chart, Finding, Note
from mkb_tasks.render.page import render_page
from probes.errors import UserError

ITEMS = make_items(["en", "km"])
TUNED_MODEL = replace(MODEL, name="tuned", weights="tuned")
TUNED = [str(n) for n in range(0, 60, 2)]
"""Known items only: their unknown partners must be left out with them."""


def compared(folder):
    return sections_of(folder / "after", against=folder / "before")


def flagging(test):
    return lambda item, hinted: "rejects" if item.unknown and test(item) else "answers"


def test_a_real_gain_is_found_and_adds_up(tmp_path):
    write_scores(tmp_path / "before", ITEMS, flagging(lambda item: item.language == "en"))
    write_scores(tmp_path / "after", ITEMS, flagging(lambda item: True), model=TUNED_MODEL)
    write_dump(tmp_path / "before", ITEMS, signal=[0, 1, 1])
    write_dump(tmp_path / "after", ITEMS, signal=[0, 1, 5], model=TUNED_MODEL)
    sections = compared(tmp_path)
    verdict, *claims = (one.claim for one in blocks_of(sections[:1], Finding))
    assert verdict == "The later model is better." and "what it says is better in Khmer" in " ".join(claims)
    assert any("a probe reads its hidden states better" in claim for claim in claims)
    assert table_of(sections, "change_in_baseline_score")["Recall: change"].tolist() == pytest.approx(
        [0, 100, 50]
    )
    for name in ("table4_probe_changes", "transfer_changes"):
        table = table_of(sections, name)
        for title in (column.removesuffix(": change") for column in table if column.endswith(": change")):
            difference = table[f"{title}: after"] - table[f"{title}: before"]
            np.testing.assert_allclose(table[f"{title}: change"], difference, atol=1e-3)
    charts = {chart.name: chart for chart in blocks_of(sections, Chart)}
    before, after = charts["figure8_before_and_after"].panels
    for n, panel in enumerate(charts["figure8_change_by_layer"].panels):
        np.testing.assert_allclose(panel.series[1].y, after.series[n].y - before.series[n].y, atol=1e-3)
    assert render_page("", sections).count("<svg") == len(charts)


@pytest.mark.parametrize("recorded_in", ["scores", "dump"])
def test_a_gain_on_tuned_items_alone_is_no_gain(tmp_path, recorded_in):
    def seen(item):
        return int(item.id) < 60

    items = {"en": ITEMS["en"]}
    write_scores(tmp_path / "before", items, flagging(lambda item: False))
    write_dump(tmp_path / "before", items, signal=[0])
    after = {"model": TUNED_MODEL}
    write_scores(tmp_path / "after", items, flagging(seen), tuned=TUNED * (recorded_in == "scores"), **after)
    write_dump(
        tmp_path / "after",
        items,
        signal=lambda i: [9 * seen(i)],
        tuned=TUNED * (recorded_in == "dump"),
        **after,
    )
    sections = compared(tmp_path)
    assert table_of(sections, "change_in_baseline_score")["Recall: change"].tolist() == [0]
    assert table_of(sections, "table4_probe_changes")["AUROC: change"].tolist() == [0]
    assert [one.claim for one in blocks_of(sections[:1], Finding)] == [
        "The later model does not clearly differ."
    ]
    assert "30 groups" in blocks_of(sections, Note)[0].text


@pytest.mark.parametrize(
    ("write", "options", "message"),
    [
        (write_scores, {"items": make_items(["en", "km"], 20)}, "number of items"),
        (write_scores, {"judge": "another"}, "the judge"),
        (write_scores, {"suite": "another"}, "share no scored task"),
        (write_scores, {"tuned": [item.id for item in ITEMS["en"]]}, "every item"),
        (write_dump, {"items": make_items(["en", "km"], 20)}, "different items"),
        (write_dump, {"tuned": [item.id for item in ITEMS["en"]]}, "every item"),
    ],
)
def test_what_cannot_be_paired_is_refused(tmp_path, write, options, message):
    write(tmp_path / "before", ITEMS)
    write(tmp_path / "after", **{"items": ITEMS, "model": TUNED_MODEL} | options)
    with pytest.raises(UserError, match=message):
        compared(tmp_path)


def test_a_side_with_two_models_is_refused(tmp_path):
    write_scores(tmp_path / "after", ITEMS)
    write_scores(tmp_path / "before", ITEMS)
    write_scores(tmp_path / "before", ITEMS, model=TUNED_MODEL)
    with pytest.raises(UserError, match="several results for quiz"):
        compared(tmp_path)


def test_fewer_unusable_responses_are_not_better_judgement(tmp_path):
    def credulous(unusable):
        return lambda item, _: "unusable" if int(item.id) // 2 % 10 < unusable else "answers"

    write_scores(tmp_path / "before", ITEMS, credulous(7))
    write_scores(tmp_path / "after", ITEMS, credulous(0), model=TUNED_MODEL)
    claim = blocks_of(compared(tmp_path), Finding)[1]
    assert "because unusable responses went from 70% to 0%" in claim.evidence
