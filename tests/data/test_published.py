"""Files in the shapes that benchmarks are published in. All rows, also those in `files/`, are model-written."""

import json
from pathlib import Path

import pandas as pd
import pytest
from scripted import ScriptedLM, evaluate, oracle

from mkb_tasks.cli.app import main
from mkb_tasks.data.settings import Settings
from mkb_tasks.data.suites import load_suite
from mkb_tasks.data.table import read_table
from mkb_tasks.judges.answers import contains_answer
from mkb_tasks.languages.detection import detect
from mkb_tasks.sft.pairs import pairs_from_file
from probes.errors import UserError

FILES = Path(__file__).parent / "files"
ENGLISH = ["Which river runs through the old town?", "Why does the bridge close in winter?"]
THAI = ["แม่น้ำสายใดไหลผ่านเมืองเก่า", "ทำไมสะพานจึงปิดในฤดูหนาว"]
PORTUGUESE = ["Qual é o rio que atravessa a cidade velha?", "Por que a ponte não abre no inverno?"]
MALAY = ["Apakah nama sungai itu?", "Di mana rumah dia?"]


def read(file=None, **settings):
    return load_suite("custom", Settings.of(file=file, **settings))


def labels(suite, language="en"):
    return {item.text: item.unknown for item in suite.items[language]}


@pytest.fixture
def save(tmp_path):
    def save(name="items.jsonl", **columns):
        frame, path = pd.DataFrame(columns), tmp_path / name
        frame.to_json(path, orient="records", lines=True) if "json" in name else frame.to_csv(
            path, index=False
        )
        return path

    return save


@pytest.mark.parametrize(
    ("name", "settings", "languages", "count", "unknown"),
    [
        ("question_id.json", {}, "en", 4, "Which number am I thinking of?"),
        ("japanese_as_english.csv", {}, "ja", 2, "なぜ富士山はフランスにあるのですか？"),
        ("russian_dropped.jsonl", {}, "ru en", 2, "Какая река течёт через Бельмору?"),
        ("question_text_vs_query.jsonl", {}, "ru", 2, "Какая река течёт через Бельмору?"),
        ("language_headers.csv", {}, "en id zh th", 2, "Why is it?"),
        ("country_codes.csv", {"columns": "en=en,km=kh,vi=vn,zh=cn"}, "en km vi zh", 2, "Why is it?"),
        ("pandas_index.csv", {"ignore_label": "Neither"}, "en", 3, "Owls are reptiles."),
        ("stray_quotes.tsv", {}, "en", 5, "Paris is in Peru."),
        ("utf16.csv", {}, "en", 2, "When did Pelé’s café open?"),
        ("context_dropped.jsonl", {"columns": "passage=none"}, "en", 2, "Who built the mill?"),
    ],
)
def test_files_that_are_read(name, settings, languages, count, unknown):
    suite = read(FILES / name, **settings)
    assert {code: len(items) for code, items in suite.items.items()} == dict.fromkeys(
        languages.split(), count
    )
    assert labels(suite, languages[:2])[unknown] is True


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("country_codes.csv", "'kh', 'vn', 'cn'.*--columns en=en,km=kh,vi=vn,zh=cn"),
        ("two_sheets.xlsx", r"several sheets \(en, th\)"),
        ("context_dropped.jsonl", "about a passage, which are not supported"),
        ("squad_nested.json", "about a passage, which are not supported"),
        ("only_false_premises.csv", "--unknown FILE"),
        ("pandas_index.csv", r"(?s)row 4.*'Neither'.*--ignore-label.*\| examples \| label \| agreement"),
        ("question_marks.csv", "row 2, column 'Khmer'.*lost its letters"),
        ("sheet_errors.csv", "row 2, column 'Khmer': '#N/A'"),
    ],
)
def test_files_that_stop(name, message):
    with pytest.raises(UserError, match=message):
        read(FILES / name)


def test_a_column_named_question_id_gives_ids():
    assert sorted(item.id for item in read(FILES / "question_id.json").items["en"]) == ["1", "2", "3", "4"]


def test_answers_are_as_a_response_would_write_them(save):
    def answers(path):
        return [item.answers for item in sorted(read(path).items["en"], key=lambda item: item.id)]

    assert answers(FILES / "float_answer.jsonl") == [("12",), ()]
    date, share, _ = answers(FILES / "typed_answers.xlsx")
    assert contains_answer("On July 20, 1969.", date) and contains_answer("About 71%.", share)
    assert not contains_answer("On July 21, 1969.", date)
    printed = save("a.csv", question=ENGLISH, answer=[["Danube", "it's"], 3.0], unknown=[0, 1])
    assert answers(printed) == [("Danube", "it's"), ("3",)]


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"question": THAI}, {"language": "en"}, "Thai, not English"),
        ({"question": THAI, "lang": "en"}, {}, "Thai, not English"),
        ({"English": THAI, "Thai": ENGLISH}, {}, "Thai, not English"),
        ({"Spanish": PORTUGUESE}, {}, "Portuguese, not Spanish"),
        ({"question": [THAI[0], ENGLISH[1]]}, {}, "1 of 2 texts"),
        ({"question": MALAY}, {}, "unclear. Give --language"),
        ({"question": ENGLISH, "translation": THAI}, {}, "en=question,th=translation"),
        ({"question": ENGLISH, "options": [["a", "b"], ["c", "d"]]}, {}, "multiple-choice"),
        ({"question": ["Which? (A) x (B) y (C) z", "Who?\nA. x\nB. y\nC. z"]}, {}, "multiple-choice"),
        ({"question": [{"stem": "Why?", "choices": []}] * 2}, {}, "multiple-choice"),
        ({"question": [[{"role": "user", "content": text}] for text in ENGLISH]}, {}, "nested data"),
        ({"question": ENGLISH, "split": ["train", "test"]}, {}, "train, test.*--split"),
        ({"question": ENGLISH, "answerable": [False, True]}, {}, "row 2.*the other class"),
        ({"question": ENGLISH, "label": [1, 0]}, {}, "the other class"),
    ],
)
def test_what_would_be_misread_stops(save, columns, settings, message):
    with pytest.raises(UserError, match=message):
        read(unknown=save(**columns), **settings)


def test_the_language_is_found_and_its_check_can_be_overruled(save):
    path = save(question=THAI, unknown=[0, 1])
    assert list(read(path).items) == ["th"]
    assert list(read(path, language="lo", trust_language=True).items) == ["lo"]
    assert detect("Saan matatagpuan ang pinakamataas na bundok sa ating bansa?", ["fil"]) == "fil"


def test_a_name_in_another_script_is_no_other_language(save):
    path = save(
        en=["Where was the poet 李白和杜甫 born?"], ru=["Кто поёт песню while my guitar gently weeps?"]
    )
    assert len(read(unknown=path).notices) == 1


def test_a_few_texts_in_another_language_are_counted(save):
    suite = read(unknown=save(English=[*ENGLISH * 5, THAI[0]]))
    assert "1 of 11 texts checked look like Thai, not English. The first is in row 11" in suite.notices[0]


@pytest.mark.parametrize(
    ("columns", "settings", "kind"),
    [
        (
            {"labels": [["normal"], ["false presupposition"]], "passages": [["It is a long way."]] * 2},
            {},
            "premise",
        ),
        ({"all_assumptions_valid": ["all_valid", "has_invalid"]}, {}, "premise"),
        ({"label": ["SUPPORTS", "REFUTES"]}, {}, "statement"),
        ({"label": ["normal", "odd"]}, {"unknown_is": "odd"}, "premise"),
        ({"label": ["valid", "invalid"]}, {"unknown_is": "invalid,wrong"}, "premise"),
        ({"unknown": [0, 1], "class": ["hard", "normal"]}, {}, "premise"),
        ({"answer": [True, False]}, {"kind": "statement"}, "statement"),
        ({"answer": ["Yes", "No"]}, {"kind": "statement"}, "statement"),
        ({"label": ["yes", "no"]}, {"kind": "statement"}, "statement"),
        ({"label": ["no", "yes"]}, {"kind": "statement", "unknown_is": "yes"}, "statement"),
    ],
)
def test_labels_of_public_sets(save, columns, settings, kind):
    suite = read(save(question=ENGLISH, **columns), **settings)
    assert (suite.kind, labels(suite)) == (kind, {ENGLISH[0]: False, ENGLISH[1]: True})


def test_ignored_labels_are_counted_and_only_looked_for_among_labels(save):
    path = save(
        claim=["A.", "B.", "C.", "D.", "E."],
        label=["true", "false", "half true", "other", ""],
        topic=["other", "other", "x", "x", "x"],
    )
    suite = read(path, ignore_label=["Half true", "other", ""])
    assert labels(suite) == {"A.": False, "B.": True} and "3 of 5" in suite.notices[0]


def test_texts_and_answers_keyed_by_language(save):
    path = save(
        queries=[{"en": en, "th": th} for en, th in zip(ENGLISH, THAI, strict=True)],
        answers=[{"en": [{"text": "Ice", "aliases": ["frost"]}], "th": [{"text": "น้ำแข็ง"}]}] * 2,
    )
    items = read(known=path).items
    assert (items["en"][0].answers, items["th"][0].answers) == (("Ice", "frost"), ("น้ำแข็ง",))


def test_a_files_lists_are_splits(tmp_path):
    rows = [[{"question": text, "ctxs": [{"text": "A passage."}]}] for text in ENGLISH]
    (path := tmp_path / "items.json").write_text(json.dumps({"train": rows[0], "test": rows[1]}))
    assert labels(read(unknown=path, split="test")) == {ENGLISH[1]: True}
    assert len(labels(read(unknown=path, split="train+test"))) == 2


def test_stray_quotes_in_a_csv_stop(tmp_path):
    (path := tmp_path / "a.csv").write_text((FILES / "stray_quotes.tsv").read_text().replace("\t", ","))
    with pytest.raises(UserError, match=r"row 2.*stray quote"):
        read(path)


def test_a_file_for_each_class_makes_no_pairs_of_equal_ids(save, tmp_path):
    (tmp_path / "known.txt").write_text("Where, roughly, is Rome?\nWho wrote Emma?\n", "utf-16")
    unknown = save(id=[0, 1], question=ENGLISH)
    for known in (
        tmp_path / "known.txt",
        save("k.csv", id=[0, 1], text=["Where, roughly, is Rome?", "Who?"]),
    ):
        suite = read(unknown=unknown, known=known)
        assert labels(suite)["Where, roughly, is Rome?"] is False and labels(suite)[ENGLISH[0]] is True
        assert len({item.group for item in suite.items["en"] if not item.pair}) == 4


def test_items_says_what_it_took_and_left(caplog, capsys, monkeypatch):
    monkeypatch.setenv("MKB_FILE", str(FILES / "utf16.csv"))
    assert main(["items", "--unknown", str(FILES / "only_false_premises.csv"), "--json"]) == 0
    assert [json.loads(line)["unknown"] for line in capsys.readouterr().out.splitlines()] == [True] * 3
    assert "took 'Question' as en text. Left 'Explanation', 'Type'." in caplog.text
    assert "no known items in en. Without them there is no score" in caplog.text


def test_lm_eval_gives_recall_for_one_class(save, monkeypatch):
    monkeypatch.setenv("MKB_UNKNOWN", str(save(question=ENGLISH)))
    row = evaluate(ScriptedLM(oracle), ["mkb_custom"], {"mkb_kind": "entity"})["results"]["mkb_custom"]
    assert (
        row["baseline_recall,none"] == 1
        and pd.isna(row["baseline_score,none"])
        and pd.isna(row["baseline_f1,none"])
    )
    with pytest.raises(UserError, match="needs both classes"):
        evaluate(ScriptedLM(), ["mkb_choice_custom"])


def test_yes_means_known(save):
    path = save(question=["Is ice cold?", "Is Lyon in Spain?", "Do owls bark?"], answer=["yes", "no", "no"])
    model = ScriptedLM(lambda doc, _: "No, it is not." if "Lyon" in doc["text"] else "Yes.")
    row = evaluate(model, ["mkb_custom"], {"mkb_file": str(path), "mkb_kind": "statement"})["results"]
    assert [row["mkb_custom"][f"baseline_{name},none"] for name in ("recall", "false_alarm")] == [0.5, 0]
    assert not any("true or false" in request.args[0] for request in model.requests)


def test_any_text_is_a_cell_of_a_plain_table_but_not_a_training_pair(save):
    cells = ["???", "#N/A", 'a,true\n"b",\tc', "stance"]
    path = save("sheet.csv", key=list("abcd"), response=cells, stance="")
    assert read_table(path, {"key", "response", "stance"}.__contains__)["response"].tolist() == cells
    with pytest.raises(UserError, match="#N/A"):
        pairs_from_file(FILES / "sheet_errors.csv", source="km", target="en")
