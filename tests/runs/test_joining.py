import json
from dataclasses import replace

import pytest
from report_cases import MODEL, make_items, write_dump, write_scores

from mkb_tasks.report import write_report
from mkb_tasks.report.suite import suites_of
from mkb_tasks.runs.load import load
from mkb_tasks.runs.record import Prompting, server_digest
from probes.dump.manifest import Manifest

ITEMS = make_items(count=8)
UNSEEN = replace(MODEL, weights=None)


def suites_in(folders):
    return suites_of(load(*folders))


def joined(tmp_path, scored=MODEL, dumped=MODEL, items=ITEMS):
    write_scores(tmp_path / "a", ITEMS, model=scored)
    write_dump(tmp_path / "b", items, model=dumped)
    return suites_in([tmp_path / "a", tmp_path / "b"])


def test_the_same_weights_join_under_any_name(tmp_path):
    [one] = joined(tmp_path, dumped=replace(MODEL, name="a copy"))
    assert one.dump and one.scores and not one.notices


def test_a_backend_that_hides_its_weights_joins_by_name_and_says_so(tmp_path):
    [one] = joined(tmp_path, scored=UNSEEN, dumped=replace(MODEL, revision="main"))
    assert one.dump and "by name" in one.notices[0]


def changed(**fields):
    return ITEMS | {"km": [replace(ITEMS["km"][0], **fields), *ITEMS["km"][1:]]}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"dumped": replace(MODEL, weights="other")}, "other weights"),
        ({"scored": UNSEEN, "dumped": replace(MODEL, name="other")}, "it is of other"),
        ({"scored": UNSEEN, "dumped": replace(MODEL, adapter="lora")}, "lora"),
        ({"scored": replace(UNSEEN, revision="step1"), "dumped": replace(MODEL, revision="step2")}, "step2"),
        ({"scored": UNSEEN, "dumped": replace(MODEL, revision="step1000")}, "step1000, and they are of main"),
        ({"items": {code: some[:6] for code, some in ITEMS.items()}}, "items in en, km, th"),
        ({"items": changed(text="another text")}, "items in km"),
        ({"items": make_items(["de"], 8)}, "none of their languages"),
    ],
)
def test_another_model_or_other_items_never_join(tmp_path, options, reason):
    scored, dumped = joined(tmp_path, **options)
    assert scored.dump is None and not dumped.scores
    assert reason in scored.notices[0]


def test_a_name_that_two_checkpoints_have_joins_neither(tmp_path):
    write_scores(tmp_path / "a", ITEMS, model=UNSEEN)
    for name in "bc":
        write_dump(tmp_path / name, ITEMS, model=replace(MODEL, weights=name))
    scored, *dumps = suites_in([tmp_path / name for name in "abc"])
    assert scored.dump is None and len(dumps) == 2 and "several checkpoints" in scored.notices[0]


def test_each_model_finds_its_own_dump(tmp_path):
    for name in "ab":
        write_scores(tmp_path / "scores" / name, ITEMS, model=replace(MODEL, weights=name))
        write_dump(tmp_path / "dumps" / name, ITEMS, model=replace(MODEL, weights=name))
    found = suites_in([tmp_path, tmp_path / "scores"])
    assert [(one.run.model.weights, one.dump.model["weights"]) for one in found] == [("a", "a"), ("b", "b")]


def test_languages_of_separate_commands_merge_only_when_prompted_alike(tmp_path):
    write_scores(tmp_path / "a", {"en": ITEMS["en"]})
    write_scores(tmp_path / "b", {"km": ITEMS["km"]})
    write_scores(
        tmp_path / "c", {"th": ITEMS["th"]}, prompting=Prompting("template", "an instruction", False)
    )
    assert [list(one.scores) for one in suites_in([tmp_path])] == [["en", "km"], ["th"]]


@pytest.mark.parametrize("log_samples", [True, False])
def test_a_dump_may_hold_more_items(tmp_path, log_samples):
    write_scores(tmp_path, {code: some[:4] for code, some in ITEMS.items()}, log_samples=log_samples)
    write_dump(tmp_path, ITEMS)
    [run] = load(tmp_path)
    assert run.dumps and not run.notices["quiz"]


@pytest.mark.parametrize(
    "other",
    [
        {"prompting": Prompting(None, None, False)},
        {"model": replace(UNSEEN, server="another")},
        {"source": {"file": "unrelated.csv"}},
        {"judge": "another"},
    ],
    ids=lambda other: next(iter(other)),
)
@pytest.mark.parametrize("folder", ["a", "b"])
def test_languages_that_were_measured_otherwise_make_no_gap(tmp_path, other, folder):
    write_scores(tmp_path / "a", {"en": ITEMS["en"]}, model=UNSEEN)
    write_scores(tmp_path / folder, {"km": ITEMS["km"]}, **{"model": UNSEEN} | other)
    scores = load(tmp_path).scores.query("language in ('en', 'km')")
    assert scores.groupby(["model", "suite"])["language"].nunique().tolist() == [1, 1]


@pytest.mark.parametrize(
    "second", [{"file": "b.csv", "fingerprint": "2"}, {"file": "a.csv", "fingerprint": "2"}]
)
def test_a_second_file_replaces_nothing(tmp_path, second):
    for source in ({"file": "a.csv", "fingerprint": "1"}, second, second):
        write_scores(tmp_path, ITEMS, suite="custom", source=source)
    [run] = load(tmp_path, suites="custom")
    assert len(run.tasks) == 6 and all(suite.startswith("custom (") for suite, _ in run.tasks)


def test_suites_may_be_prompted_differently(tmp_path):
    write_scores(tmp_path, ITEMS)
    write_scores(tmp_path, ITEMS, None, prompting=Prompting(None, None, False))
    assert [len(run.tasks) for run in load(tmp_path)] == [6]


def test_format_1_tells_servers_apart_by_the_models_arguments(tmp_path):
    for code, arguments in (("en", {"base_url": "http://a/v1"}), ("km", "model=m,base_url=http://b/v1,x=1")):
        path = write_scores(tmp_path, {code: ITEMS[code]}, model=UNSEEN)
        path.write_text(json.dumps(json.loads(path.read_text()) | {"config": {"model_args": arguments}}))
    assert {run.model.server for run in load(tmp_path)} == {
        server_digest(f"http://{host}/v1") for host in "ab"
    }


def test_an_interrupted_suite_blocks_no_other(tmp_path):
    write_scores(tmp_path, ITEMS)
    folder = write_dump(tmp_path, ITEMS)
    replace(Manifest.read(folder), unfinished=["other"]).write(folder)
    runs = load(tmp_path)
    assert list(runs[0].dumps) == ["quiz"] and "other" in runs.notices[0]
    assert "is unfinished" in write_report([tmp_path]).read_text("utf-8")
