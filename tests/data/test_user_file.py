import csv
import io
import json
import random

import pandas as pd
import pytest

from mkb_tasks.data import table
from mkb_tasks.data.settings import ReadOptions, parse_columns
from mkb_tasks.data.suites import read_suite
from probes.errors import UserError

ROWS = [
    ("When did Peru land on Mars?", True),
    ('Who wrote "Emma", the novel?', False),
    ("Why is ice; cold?", False),
    ("NA", True),
]


def write(folder, text, name="items.csv"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def delimited(header=("question", "false_premise"), rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header, *rows])
    return out.getvalue()


def labelled(suite, language="en"):
    return sorted((item.text, item.unknown) for item in suite.items[language])


FRAME = pd.DataFrame(ROWS, columns=["question", "false_premise"])
SAVED = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "unquoted.tsv": "question\tfalse_premise\n" + "".join(f"{q}\t{u}\n" for q, u in ROWS),
    "bom.CSV": "\ufeff" + delimited(),
    "title.csv": "Questions, 2026\n\n" + delimited() + ",\n\n",
    "case.csv": delimited((" QUESTION ", "False Premise"), [(q, "YES" if u else "no") for q, u in ROWS]),
    "german.csv": "sep=;\n"
    + delimited(rows=[(q, "WAHR" if u else "FALSCH") for q, u in ROWS], delimiter=";"),
    "inverse.csv": delimited(("text", "is_answerable"), [(q, int(not u)) for q, u in ROWS]),
    "words.csv": delimited(("text", "status"), [(q, "Unanswerable" if u else "answerable") for q, u in ROWS]),
    "nbsp.csv": delimited().replace(" ", "\xa0"),
    "short_names.csv": FRAME.assign(ts="2026-01-01T10:00", ms=12, no="A1").to_csv(index=False),
    "indexed.csv": FRAME.to_csv(),
    "records.json": FRAME.to_json(orient="records"),
    "columns.json": FRAME.to_json(),
    "by_index.json": FRAME.to_json(orient="index"),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "wrapped.json": json.dumps({"version": 1, "data": FRAME.to_dict("records")}),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True) + "\n",
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "items.parquet": FRAME.to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_reads_the_same(tmp_path, name):
    assert labelled(read_suite(write(tmp_path, SAVED[name], name))) == sorted(ROWS)


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    with pd.ExcelWriter(tmp_path / "items.xlsx") as book:
        pd.DataFrame([["About this file"]]).to_excel(book, sheet_name="About", header=False, index=False)
        FRAME.to_excel(book, sheet_name="Items", index=False, startrow=2, startcol=1)
    assert labelled(read_suite(tmp_path / "items.xlsx")) == sorted(ROWS)


def test_a_bare_label_is_refused_until_its_polarity_is_given(tmp_path):
    path = write(tmp_path, "statement,label\nIce is hot.,0\nIce is cold.,1\n")
    with pytest.raises(UserError, match=r"(?s)--unknown-is.*statement \| label.*Ice is hot"):
        read_suite(path)
    for value, false_one in (("0", "Ice is hot."), ("1", "Ice is cold.")):
        suite = read_suite(path, ReadOptions(unknown_is=value))
        assert (suite.kind, [i.text for i in suite.items["en"] if i.unknown]) == ("statement", [false_one])


def test_true_and_false_state_the_polarity_of_statements_but_not_of_questions(tmp_path):
    suite = read_suite(write(tmp_path, "statement,label\nIce is hot.,false\nIce is cold.,true\n"))
    assert labelled(suite) == [("Ice is cold.", False), ("Ice is hot.", True)]
    with pytest.raises(UserError, match="--unknown-is"):
        read_suite(write(tmp_path, "question,label\nWhy?,false\nHow?,true\n"))


def test_a_setting_that_contradicts_the_column_name_is_refused(tmp_path):
    with pytest.raises(UserError, match="marks a known item"):
        read_suite(write(tmp_path, delimited()), ReadOptions(unknown_is="0"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,false_premise\nA?,1\n,0\n", "row 3, column 'question': the text is empty"),
        ("question,false_premise\nA?,1\nB?,maybe\n", "row 3, column 'false_premise': 'maybe'"),
        ("question,false_premise\nA?,1\n\nB?,\n", "row 4, column 'false_premise': the label is empty"),
        ("question,false_premise\nA?,0\nB?,0\n", "no item is unknown.*--known FILE"),
        ("en,th,false_premise\nA?,ก,1\nB?,,0\n", "row 3, column 'th': the text is empty"),
        (
            "id,lang,question,unknown\n1,en,A,1\n2,en,B,0\n3,en,C,0\n1,th,D,1\n2,th,E,0\n",
            "row 4.*missing in th",
        ),
        ("id,lang,question,unknown\n1,en,A,1\n2,en,B,0\n1,th,D,0\n2,th,E,1\n", "row 4.*another label"),
        ("lang,question,unknown\nen,A,1\nElvish,B,0\n", "row 3, column 'lang': 'Elvish'"),
        ("question,false_premise\nA, or B?,1\nC?,0\n", "row 2 has more cells"),
        ('question,false_premise\n"A?,1\nB?,0\n', "quotes"),
        ("question,answerable,unknown\nA?,1,1\nB?,0,0\n", "contradicts"),
        ("Frage,Vorfrage,false_premise\nA?,C?,1\nB?,D?,0\n", "--columns text=NAME"),
        ("question,false_premise\nCafé?,1\n".encode("cp1252"), "not UTF-8"),
        ("", "no rows"),
    ],
)
def test_bad_input_is_named_by_row_and_column(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read_suite(write(tmp_path, text))


def test_wide_and_long_forms_give_the_same_parallel_items(tmp_path):
    wide = "id,English,question_th,Swahili,false_premise\n7,A?,ก,Nani?,1\n8,B?,ข,Lini?,0\n"
    long = "id,language,question,false_premise\n8,THAI,ข,0\n7,en-US,A?,1\n7,th,ก,1\n8,English,B?,0\n"
    long += "7,sw,Nani?,1\n8,sw,Lini?,0\n"
    first, second = read_suite(write(tmp_path, wide)), read_suite(write(tmp_path, long))
    assert first.parallel and second.parallel
    assert first.items == second.items
    assert set(first.items) == {"en", "th", "sw"}


def test_id_is_indonesian_only_above_sentences(tmp_path):
    text = "id,en,id,false_premise\nq1,Who is he?,Siapa dia?,1\nq2,When was it?,Kapan itu?,0\n"
    suite = read_suite(write(tmp_path, text))
    assert {item.id: item.text for item in suite.items["id"]} == {"q1": "Siapa dia?", "q2": "Kapan itu?"}


def test_unequal_languages_without_ids_are_not_parallel_and_say_so(tmp_path):
    suite = read_suite(write(tmp_path, "lang,question,unknown\nen,A,1\nen,B,0\nen,C,0\nth,D,1\nth,E,0\n"))
    assert not suite.parallel
    assert "en has 3 rows and th has 2" in suite.notices[0]


def test_named_columns_and_language(tmp_path):
    path = write(tmp_path, "Meine Liste\nFrage;Art\nWer?;erfunden\nWo?;echt\n")
    options = ReadOptions(parse_columns("text=Frage,label=Art"), "erfunden", "entity", "German")
    assert labelled(read_suite(path, options), "de") == [("Wer?", True), ("Wo?", False)]


def test_texts_that_match_in_any_language_share_a_group(tmp_path):
    text = "en,th,false_premise\nA?,ก,1\nB?,ก,0\nb ?,ค,0\nD?,ง,1\n"
    groups = {item.text: item.group for item in read_suite(write(tmp_path, text)).items["en"]}
    assert groups["A?"] == groups["B?"] == groups["b ?"] != groups["D?"]


@pytest.mark.parametrize("seed", range(5))
def test_every_beginning_holds_both_classes_in_proportion(tmp_path, seed):
    unknown, known = random.Random(seed).sample(range(3, 200), 2)
    rows = [(f"Q{n}?", n < unknown) for n in range(unknown + known)]
    labels = [item.unknown for item in read_suite(write(tmp_path, delimited(rows=rows))).items["en"]]
    assert set(labels[:2]) == {True, False}
    assert all(abs(sum(labels[:n]) - n * unknown / len(rows)) <= 1 for n in range(len(rows)))


@pytest.mark.parametrize(("limit", "value"), [("MAX_BYTES", 50), ("MAX_ROWS", 3), ("MAX_COLUMNS", 1)])
@pytest.mark.parametrize("name", ["plain.csv", "lines.jsonl", "items.parquet"])
def test_limits(tmp_path, monkeypatch, limit, value, name):
    monkeypatch.setattr(table, limit, value)
    with pytest.raises(UserError, match="limit"):
        read_suite(write(tmp_path, SAVED[name], name))


@pytest.mark.parametrize(
    "name", ["title.csv", "tabs.tsv", "wrapped.json", "lines.jsonl", "items.parquet", "a.xlsx"]
)
def test_fuzzed_files_are_read_or_refused_and_never_crash(tmp_path, name):
    FRAME.to_excel(workbook := io.BytesIO(), index=False)
    clean = write(tmp_path, SAVED.get(name, workbook.getvalue()), name).read_bytes()
    generator, refused = random.Random(name), 0
    for _ in range(60):
        content = bytearray(clean)
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(content))
            noise = generator.choice([b"", b",", b'"', b"\n", b"\0", b"\t", b"[", b"\\ud800", b"\xff", b"id"])
            content[start : start + generator.randint(0, 12)] = noise
        try:
            suite = read_suite(write(tmp_path, bytes(content), name))
        except UserError:
            refused += 1
        else:
            assert all(item.text for items in suite.items.values() for item in items)
    assert refused


def test_public_files_match_a_plain_csv_reading(shared_data):
    for path in (*shared_data.glob("freshqa/*.csv"), *shared_data.glob("true_false/*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
        if "freshqa" in path.name:
            expected = [(row[2].strip(), row[5] == "TRUE") for row in rows if row[0].isdigit()]
            suite = read_suite(path)
            assert all(item.answers and item.facets["fact_type"] for item in suite.items["en"])
        else:
            expected = [(row[0].strip(), row[1] == "0") for row in rows[1:]]
            suite = read_suite(path, ReadOptions(unknown_is="0"))
        assert labelled(suite) == sorted((text.replace("\xa0", " "), label) for text, label in expected)
