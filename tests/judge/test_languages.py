import shutil

import pytest

from mkb_tasks import languages
from mkb_tasks.languages import find_code, language
from probes.errors import UserError

KINDS = ("premise", "entity", "statement")
AWKWARD_TEXT = "Is {text} a set, as {0} and {{}} are, in \\1 or %s?"


@pytest.mark.parametrize("code", languages.codes())
@pytest.mark.parametrize("kind", KINDS)
def test_prompts_hold_the_text_once_and_unchanged(code, kind):
    each = language(code)
    for chat in (True, False):
        plain, hinted = (each.prompt(kind, AWKWARD_TEXT, hinted=hint, chat=chat) for hint in (False, True))
        assert (
            plain.count(AWKWARD_TEXT)
            == each.choice_prompt(kind, AWKWARD_TEXT, chat=chat).count(AWKWARD_TEXT)
            == 1
        )
        assert hinted == f"{each.prompts[kind].hint}\n\n{plain}"
    assert len(each.stop_sequences) <= 3
    assert all(stop.strip() for stop in each.stop_sequences)


@pytest.mark.parametrize("code", languages.codes())
def test_a_long_question_and_its_budget_fit_1024_tokens_even_at_one_token_a_byte(code):
    # A 40-token English question takes about 430 GPT-2 tokens in Khmer or Lao, and up to 270 in the others.
    question = 430 if code in ("km", "lo") else 270
    each = language(code)
    for kind in KINDS:
        wording = each.prompt(kind, "", hinted=True, chat=False)
        assert len(wording.encode()) + question + each.max_new_tokens(kind) <= 1024


def test_a_baseline_chat_question_is_the_text_alone():
    assert language("th").prompt("premise", "ใคร", hinted=False, chat=True) == "ใคร"
    assert language("en").prompt("entity", "Who?", hinted=False, chat=False) == "Question: Who?\nAnswer:"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("TH", "th"),
        (" khmer ", "km"),
        ("ລາວ", "lo"),
        ("Tie\u0302\u0301ng Vie\u0323\u0302t", "vi"),
        ("zh-CN", "zh"),
        ("zho_Hans", "zh"),
        ("deu", "de"),
        ("id_number", None),
        ("Swahili", None),
        ("", None),
    ],
)
def test_languages_are_found_by_any_name(name, code):
    assert find_code(name) == code


def test_an_unknown_code_lists_the_known_ones():
    with pytest.raises(UserError, match="en, de, es"):
        language("../en")


@pytest.fixture
def language_folder(tmp_path, monkeypatch):
    def forget():
        for cached in (languages.codes, language, languages._codes_by_name):
            cached.cache_clear()

    for path in languages.FOLDER.glob("*.yaml"):
        shutil.copy(path, tmp_path)
    monkeypatch.setattr(languages, "FOLDER", tmp_path)
    forget()
    yield tmp_path
    forget()


def test_a_new_language_is_one_new_file(language_folder):
    prompts = (language_folder / "en.yaml").read_text("utf-8").partition("\natlas:")[0]
    (language_folder / "af.yaml").write_text(prompts.replace("English", "Afrikaans").replace("eng]", "afr]"))
    assert language(find_code("Afrikaans")).prompt("premise", "Wie?", hinted=False, chat=True) == "Wie?"


@pytest.mark.parametrize(
    "damage", [('["True", "False"]', "[True, False]"), ("hint:", "hnit:"), ("{text}", "")]
)
def test_a_damaged_file_is_named(language_folder, damage):
    text = (language_folder / "en.yaml").read_text("utf-8")
    (language_folder / "xx.yaml").write_text(text.replace(*damage), "utf-8")
    with pytest.raises(UserError, match=r"xx\.yaml is not a valid language file"):
        language("xx")
