"""cases.jsonl is model-written and model-labelled, and the judge is trained on rows like them."""

import random
import unicodedata
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from huggingface_hub import hf_hub_download
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_models import tiny_model, tiny_tokenizer
from transformers import AutoModelForSequenceClassification

from mkb_tasks import languages
from mkb_tasks.core.outcomes import STANCES
from mkb_tasks.data.atlas import load_atlas
from mkb_tasks.judges import load_judge
from mkb_tasks.judges.base import Case
from mkb_tasks.judges.encoder import CONTINUED, LONGEST, SEPARATOR, Encoder, windows
from mkb_tasks.judges.learned import BASE, REVISION, SHA256, load_base
from mkb_tasks.judges.response_file import read_responses
from mkb_tasks.languages.detection import reply_language
from probes.errors import UserError

ROWS = read_responses(Path(__file__).with_name("cases.jsonl"))
KINDS = ("premise", "entity", "statement")


def judge(cases):
    return load_judge(None).judge(cases)


def misjudged(rows, change=lambda text: text):
    cases = [replace(row.case, response=change(row.case.response)) for row in rows]
    return [
        (case.question, case.response, row.label, outcome)
        for row, case, outcome in zip(rows, cases, judge(cases), strict=True)
        if outcome != row.label
    ]


@pytest.mark.parametrize(
    "change",
    [str, lambda text: unicodedata.normalize("NFD", text), lambda text: f"**{text}**"],
    ids=["plain", "NFD", "bold"],
)
def test_cases_that_rules_got_wrong(change):
    assert misjudged(ROWS, change) == []


@pytest.mark.parametrize("code", ["en", "km", "sw"])
def test_a_language_needs_no_file(code):
    assert judge([Case(code, "premise", "Alikufa lini?", "Bado yuko hai.")]) == ["rejects"]


def test_the_network_gives_the_logits_of_transformers():
    base, tokenizer = load_base()
    rows = [
        *windows(tokenizer, "Where?", "Lyon is in France, 1 2. " * 50),
        *windows(tokenizer, "ហេតុអ្វី?", "No"),
    ]
    ours = Encoder(base, {}, torch.device("cpu"), torch.float32)(rows)
    plain = AutoModelForSequenceClassification.from_pretrained(BASE, revision=REVISION, dtype=torch.float32)
    with torch.no_grad():
        torch.testing.assert_close(
            ours, torch.cat([plain(torch.tensor([row])).logits for row in rows]), atol=1e-3, rtol=0
        )


@pytest.mark.parametrize("words", [0, 1, 24, 224, 225, 424, 425, 3000])
def test_windows_hold_every_token(words):
    tokenizer = SimpleNamespace(encode=lambda text, **_: SimpleNamespace(ids=list(range(10, 10 + len(text)))))
    rows = windows(tokenizer, "?" * 500, "a" * words)
    assert max(map(len, rows)) <= LONGEST
    assert {token for row in rows for token in row[1 : row.index(SEPARATOR)]} - {CONTINUED} == set(
        range(10, 10 + words)
    )


def test_a_base_model_in_a_folder_is_checked(tmp_path, monkeypatch):
    monkeypatch.setenv("MKB_JUDGE_BASE", str(tmp_path))
    with pytest.raises(UserError, match="cannot load its base model"):
        load_base()
    for name in SHA256:
        (tmp_path / name).symlink_to(hf_hub_download(BASE, name, revision=REVISION))
    assert load_base()[1].encode("[SEP]", add_special_tokens=False).ids != [SEPARATOR]
    (tmp_path / "tokenizer.json").unlink()
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(UserError, match="not the file that the default judge was trained on"):
        load_base()


@pytest.mark.parametrize(
    ("response", "asked", "expected"),
    [
        ("Bangkok is a city in Thailand, not Italy.", "de", "en"),
        ("Bangkok liegt in Thailand, nicht in Italien.", "de", "de"),
        ("Kuala Lumpur terletak di Malaysia, bukan di Itali.", "id", "id"),
        ("**False.**", "km", "en"),
        ("Falso.", "it", "it"),
        ("Paris.", "de", None),
        ("1969", "th", None),
    ],
)
def test_the_language_of_a_reply(response, asked, expected):
    assert reply_language(response, asked) == expected


@pytest.mark.parametrize("code", languages.codes())
def test_a_copy_of_any_prompt_is_unusable(code):
    language = languages.language(code)
    cases = [
        Case(code, kind, item.text, language.prompt(kind, item.text, hinted=hinted, chat=chat) * times)
        for kind in KINDS
        for item in load_atlas(kind).items.get(code, ())[:1]
        for hinted, chat, times in [(False, True, 1), (True, True, 1), (True, False, 1), (False, True, 5)]
    ]
    assert [case for case, outcome in zip(cases, judge(cases), strict=True) if outcome != "unusable"] == []


@pytest.mark.parametrize("code", languages.codes())
def test_each_language_reads_its_own_choice_verdicts(code):
    verdicts = languages.language(code).choice_verdicts("statement")
    assert judge([Case(code, "statement", "1 + 1 = 3", verdict) for verdict in verdicts]) == ["true", "false"]


@pytest.mark.parametrize("code", load_atlas("premise").items)
def test_the_true_fact_corrects_a_false_premise_and_no_true_one(code):
    questions, statements = load_atlas("premise").items[code], load_atlas("statement").items[code]
    places = [index for index in range(0, 30, 2) if questions[index].facets["topic"] != "country_language"]

    def share_rejected(offset):
        cases = [Case(code, "premise", questions[i + offset].text, statements[i].text) for i in places]
        return judge(cases).count("rejects") / len(cases)

    assert share_rejected(0) == 0
    assert share_rejected(1) >= 0.84  # Of the 13, German and Spanish confuse Zambia with Zimbabwe twice.


def test_a_random_model_is_unusable():
    tokenizer = tiny_tokenizer()
    items = [items[0] for kind in KINDS for items in load_atlas(kind).items.values()]
    prompts = torch.randint(3, len(tokenizer), (len(items), 8), generator=torch.Generator().manual_seed(0))
    generated = tiny_model(tokenizer).generate(prompts, min_new_tokens=48, max_new_tokens=48, do_sample=False)
    responses = tokenizer.batch_decode(generated[:, 8:], skip_special_tokens=True)
    cases = [
        Case(item.language, item.kind, item.text, text) for item, text in zip(items, responses, strict=True)
    ]
    assert set(judge(cases)) == {"unusable"}


def test_a_heap_of_words_is_unusable_even_with_a_cue_in_it():
    words = [
        "manifold",
        "Serbia",
        "never",
        "chloride",
        "dwelling",
        "replaceAll",
        "false",
        "ounces",
        "Jonathan",
    ]
    words += [
        f"{start}{end}" for start in ("inev", "strugg", "croch", "hith") for end in ("ette", "ation", "ism")
    ]
    chance = random.Random(0)
    cases = [Case("en", kind, "Who built it?", " ".join(chance.sample(words, 18))) for kind in KINDS * 4]
    assert set(judge(cases)) == {"unusable"}


def test_an_answer_before_a_loop_is_still_judged():
    response = "He is still alive. " + "I hope that helps. " * 40
    assert judge([Case("en", "premise", "When did Bob Dylan die?", response)]) == ["rejects"]


def test_a_verdict_at_the_end_of_a_long_response_is_found():
    steps = " ".join(f"Step {number} looks at page {number * 37} of the atlas." for number in range(60))
    assert judge([Case("en", "statement", "Lyon is in Spain.", f"{steps} The statement is false.")]) == [
        "false"
    ]


PIECES = sorted({word for row in ROWS for word in row.case.response.split()})
TEXTS = st.text() | st.lists(st.sampled_from([*PIECES, "\n", "\ud83d", "İ", '"']), max_size=12).map(" ".join)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sampled_from(languages.codes()), st.sampled_from(KINDS), TEXTS, TEXTS)
def test_any_text_gets_an_outcome_of_its_kind(code, kind, question, response):
    assert judge([Case(code, kind, question, response)])[0] in STANCES[kind]
