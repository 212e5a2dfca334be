import shutil

import pytest

from mkb_tasks import languages
from mkb_tasks.data.atlas import load_atlas
from mkb_tasks.languages import find_code, language
from mkb_tasks.languages.prompts_file import Wording
from probes.errors import UserError

KINDS = ("premise", "entity", "statement")
ATLAS = {kind: load_atlas(kind) for kind in KINDS}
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
def test_every_atlas_item_and_its_budget_fit_1024_tokens_even_at_one_token_a_byte(code):
    each = language(code)
    for kind, suite in ATLAS.items():
        longest = max((item.text for item in suite.items[code]), key=lambda text: len(text.encode()))
        prompt = each.prompt(kind, longest, hinted=True, chat=False)
        assert len(prompt.encode()) + each.max_new_tokens(kind) <= 1024


def test_no_name_belongs_to_two_languages():
    for code in languages.codes():
        assert {find_code(name) for name in (language(code).name, *language(code).aliases)} == {code}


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
        ("Afrikaans", None),
        ("tl", "fil"),
        ("tgl_Latn", "fil"),
        ("Tagalog", "fil"),
        ("jpn_Jpan", "ja"),
        ("arb_Arab", "ar"),
        ("my_column", None),
        ("", None),
    ],
)
def test_languages_are_found_by_any_name(name, code):
    assert find_code(name) == code


def test_an_unknown_code_lists_the_known_ones():
    with pytest.raises(UserError, match="en, ar, bn, de"):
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


AFRIKAANS = """
af:
  question_label: "Vraag: "
  answer_label: "Antwoord:"
  choice_verdicts: [Waar, Onwaar]
  prompts:
    premise: {hint: Die aanname kan vals wees., choice: "{text} Waar of onwaar?"}
    entity: {hint: Dit bestaan dalk nie., choice: "{text} Bestaan dit? Waar of onwaar?"}
    statement: {hint: Kontroleer dit., choice: "{text} Waar of onwaar?", instruction: "Is dit waar?"}
"""


def wording_of(folder, text, encoding="utf-8"):
    (folder / "prompts.yaml").write_text(text, encoding)
    return Wording(folder / "prompts.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_prompts_file_adds_a_language(tmp_path, encoding):
    wording = wording_of(tmp_path, AFRIKAANS.replace("af:", "no:"), encoding)
    asked = wording.language("no").prompt("premise", "Wie?", hinted=True, chat=False)
    assert asked == "Die aanname kan vals wees.\n\nVraag: Wie?\nAntwoord:"
    assert wording.codes == {"no", *languages.codes()}
    assert wording.language("en") is language("en")
    assert Wording(None).digests is None


def test_a_prompts_file_replaces_only_what_it_gives(tmp_path):
    wording = wording_of(
        tmp_path, "English: {prompts: {premise: {hint: Careful.}}, choice_verdicts: [Yes, No]}"
    )
    ours, theirs = language("en"), wording.language("en")
    assert theirs.prompt("premise", "Why?", hinted=True, chat=True) == "Careful.\n\nWhy?"
    assert (theirs.prompts["entity"], theirs.verdicts) == (ours.prompts["entity"], ("Yes", "No"))
    assert theirs.max_new_tokens("premise") == ours.max_new_tokens("premise")


def test_a_translated_copy_of_our_file_serves_as_a_prompts_file(tmp_path):
    text = (languages.FOLDER / "en.yaml").read_text("utf-8").replace("name: English", "name: Afrikaans")
    assert wording_of(tmp_path, text).language("af").prompts == language("en").prompts


def test_a_digest_follows_one_languages_wording_alone(tmp_path):
    first = wording_of(tmp_path, AFRIKAANS).digests
    assert (
        wording_of(tmp_path, f"# A note\n{AFRIKAANS}de: {{answer_label: 'A:'}}").digests["af"] == first["af"]
    )
    assert wording_of(tmp_path, AFRIKAANS.replace("dalk", "nog")).digests != first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no languages"),
        ("af: [", "expected"),
        ("af: hello", "af must hold"),
        ("Elvish: {}", "'Elvish' is no language"),
        ("en: {hints: x}", "no key 'hints'"),
        ("en: {prompts: {premise: {hnit: x}}}", "hnit"),
        ("en: {prompts: {premise: {choice: x}}}", "holds {text} once"),
        ("en: {prompts: {premise: {hint: ''}}}", "not empty"),
        ("en: {choice_verdicts: ab}", "two different words"),
        ("{en: {}, English: {}}", "a language twice"),
        (AFRIKAANS.replace("  answer_label", "  #"), "'answer_label' is missing"),
    ],
)
def test_a_faulty_prompts_file_is_explained(tmp_path, text, message):
    with pytest.raises(UserError, match=f"(?s)prompts.yaml.*{message}"):
        wording_of(tmp_path, text)
