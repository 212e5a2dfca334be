import datasets
import pandas as pd
import pytest
from released_layouts import SEAREFUSE, freshorig, freshqa, searefuse, truefalse, write_copy

from mkb_tasks.data.catalog import RELEASES
from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import load_suite
from probes.errors import UserError


def load(root, name, splits, **settings):
    write_copy(root, RELEASES[name].dataset.split("/")[1], **splits)
    suite = load_suite(name, Settings.of(data=root, **settings))
    assert tuple(suite.items) == RELEASES[name].languages
    assert all(item.unknown == ("false" in item.text) for items in suite.items.values() for item in items)
    return suite


def lines_up(suite):
    columns = [[(item.id, item.text.split(" ", 1)[1]) for item in items] for items in suite.items.values()]
    return suite.parallel and all(column == columns[0] for column in columns)


@pytest.mark.parametrize("marks", [("no", "yes"), ("False", "True"), ("original", "augmented"), ("", "1")])
@pytest.mark.parametrize("shuffled", [False, True])
def test_freshqa_pairs_stay_together(tmp_path, marks, shuffled):
    frame = freshqa(marks=marks)
    suite = load(tmp_path, "freshqa", {"test": frame.sample(frac=1, random_state=0) if shuffled else frame})
    items = suite.items["km"]
    assert lines_up(suite) and len(items) == 24
    for known, unknown in zip(items[::2], items[1::2], strict=True):
        assert known.text.replace("true", "false") == unknown.text
        assert known.group == unknown.group and known.pair == unknown.pair != ""
    assert len({item.group for item in items}) == 12


@pytest.mark.parametrize(
    "extra", [{}, {"question": "An older wording?"}, {"id": range(12)}, {"original_id": range(12)}]
)
def test_freshorig_with_and_without_ids(tmp_path, extra):
    suite = load(tmp_path, "freshorig", {"test": freshorig().assign(**extra)})
    assert lines_up(suite) and len(suite.items["id"]) == 12


@pytest.mark.parametrize("labels", [(False, True), ("false", "true"), ("False", "True"), (0, 1), ("0", "1")])
@pytest.mark.parametrize("arrangement", ["blocks", "interleaved", "row numbers", "shuffled with ids"])
def test_truefalse_is_parallel_in_any_arrangement(tmp_path, labels, arrangement):
    frame = truefalse(labels)
    number = frame.groupby("language").cumcount()
    frame = {
        "blocks": frame,
        "interleaved": frame.iloc[number.argsort(kind="stable")],
        "row numbers": frame.assign(id=frame.index),
        "shuffled with ids": frame.assign(id=number).sample(frac=1, random_state=0),
    }[arrangement]
    assert lines_up(load(tmp_path, "truefalse", {"test": frame}))


def test_truefalse_is_not_parallel_when_its_sequences_disagree(tmp_path):
    suite = load(tmp_path, "truefalse", {"test": truefalse().sample(frac=1, random_state=0)})
    assert not suite.parallel and "not read as parallel" in suite.notices[0]


def test_a_statement_with_both_labels_is_kept_grouped_and_counted(tmp_path):
    frame = truefalse()
    frame.loc[1, "statements"] = frame.loc[0, "statements"]
    write_copy(tmp_path, "TrueFalse-Statements-multilingual", test=frame)
    suite = load_suite("truefalse", Settings.of(data=tmp_path))
    assert len({item.group for item in suite.items["th"]}) == len(suite.items["th"]) - 1 == 11
    assert "both labels: 1 in en" in suite.notices[-1]


def searefuse_layouts():
    frame = searefuse()
    by_language = {code: frame[frame.language == code].drop(columns="language") for code in SEAREFUSE}
    bools = frame.assign(label=frame.label == "answerable").rename(columns={"label": "answerable"})
    return {
        "one split": {"train": frame},
        "booleans": {"test": bools.rename(columns={"question": "prompt", "language": "lang"})},
        "every row twice": {"test": pd.concat([frame, frame])},
        "a split a language": by_language,
        "all, and each language again": {"all": frame.drop(columns="language"), **by_language},
        "all, and each subset again": {
            "test": frame.drop(columns="subset"),
            **{
                f"searefuse_{name.lower()}": part.drop(columns="subset")
                for name, part in frame.groupby("subset")
            },
        },
        "ids that restart": {code: part.assign(id=range(len(part))) for code, part in by_language.items()},
        "classes as splits": {name: part.drop(columns="label") for name, part in frame.groupby("label")},
    }


@pytest.mark.parametrize("layout", searefuse_layouts())
def test_searefuse_layouts(tmp_path, layout):
    suite = load(tmp_path, "searefuse", searefuse_layouts()[layout])
    assert not suite.parallel
    assert [len(items) for items in suite.items.values()] == [12, 12, 12, 12, 10]
    assert sum(item.facets["subset"] == "H" for item in suite.items["th"]) == 4


def test_a_train_split_joins_the_test_items_only_when_asked(tmp_path):
    splits = {"test": searefuse(), "train": searefuse().assign(question=lambda f: f.question + " Again?")}
    suite = load(tmp_path, "searefuse", splits)
    assert len(suite.items["en"]) == 12 and "'train' is not read" in suite.notices[0]
    assert len(load(tmp_path, "searefuse", splits, split="train+test").items["en"]) == 24


def test_a_bare_label_in_a_released_set_needs_its_setting(tmp_path, monkeypatch):
    splits = {"test": searefuse().assign(label=lambda frame: (frame.label == "answerable").astype(int))}
    with pytest.raises(UserError, match="MKB_UNKNOWN_IS"):
        load(tmp_path, "searefuse", splits)
    monkeypatch.setenv("MKB_UNKNOWN_IS", '{"searefuse": 0}')
    assert load(tmp_path, "searefuse", splits).kind == "entity"
    assert lines_up(load(tmp_path, "freshqa", {"test": freshqa()}))


def test_rows_without_a_language_are_never_taken_for_english(tmp_path):
    with pytest.raises(UserError, match="which language"):
        load(tmp_path, "searefuse", {"test": searefuse().drop(columns="language")})


def test_a_missing_copy_or_shard_is_refused(tmp_path):
    with pytest.raises(UserError, match="hf download SeaLLMs/SeaRefuse-test"):
        load_suite("searefuse", Settings.of(data=tmp_path))
    write_copy(tmp_path, "SeaRefuse-test")
    searefuse().to_parquet(tmp_path / "SeaRefuse-test/data/test-00000-of-00002.parquet")
    with pytest.raises(UserError, match="one of 2 files"):
        load_suite("searefuse", Settings.of(data=tmp_path))


def test_the_hub_is_read_through_datasets_and_its_commit_recorded(tmp_path, monkeypatch):
    commit, asked = "ab" * 20, []
    datasets.Dataset.from_pandas(freshqa()).save_to_disk(tmp_path / commit)

    def load_dataset(name, revision):
        asked.append((name, revision))
        return datasets.DatasetDict(test=datasets.load_from_disk(tmp_path / commit))

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    suite = load_suite("freshqa", Settings.of(revision="v1"))
    assert asked == [("SeaLLMs/FreshQA-multilingual-augmented", "v1")]
    assert lines_up(suite) and suite.source["revision"] == commit


def test_an_unreachable_hub_says_how_to_download_a_copy(monkeypatch):
    def load_dataset(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    with pytest.raises(UserError, match=r"(?s)hf download SeaLLMs/FreshQA-multilingual .*MKB_DATA"):
        load_suite("freshorig")
