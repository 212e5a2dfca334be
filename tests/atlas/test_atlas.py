"""The frozen suites, as a user loads them."""

import json
import os
import re
import shutil
import subprocess
import sys
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score

from mkb_tasks.core.items import fingerprint
from mkb_tasks.data import atlas
from mkb_tasks.data.atlas import load_atlas
from probes.errors import UserError

KINDS = ["premise", "entity", "statement"]
SCRIPTS = {
    "LATIN": "en vi id ms es de it pt fr tr pl nl sw fil",
    "CYRILLIC": "ru uk",
    "ARABIC": "ar fa ur",
    "CJK": "zh",
    "CJK HIRAGANA KATAKANA KATAKANA-HIRAGANA": "ja",
    "HANGUL": "ko",
    "THAI": "th",
    "KHMER": "km",
    "LAO": "lo",
    "MYANMAR": "my",
    "DEVANAGARI": "hi",
    "BENGALI": "bn",
    "TAMIL": "ta",
    "HEBREW": "he",
}
LANGUAGES = {code: set(scripts.split()) for scripts, codes in SCRIPTS.items() for code in codes.split()}
INFLECTED = ("bn", "he", "ko", "pl", "ru", "ta", "tr", "uk")
INDEX = json.loads((atlas.FOLDER / "facts.json").read_bytes())
CLAIMS, ENTITIES = (list(map(atlas.Fact._make, INDEX[key])) for key in ("claims", "entities"))
SUITES = {kind: load_atlas(kind) for kind in KINDS}
every_kind = pytest.mark.parametrize("kind", KINDS)


def names_in(code):
    return {
        k: v["name"] for k, v in json.loads((atlas.FOLDER / f"{code}.json").read_bytes())["names"].items()
    }


def test_items_are_those_of_version_two():
    """Published scores rest on these items. If they must change, raise VERSION in scripts/build_atlas.py."""
    assert {suite.source["revision"] for suite in SUITES.values()} == {"2"}
    assert {suite.source["cldr"] for suite in SUITES.values()} == {"49"}
    found = {
        kind: fingerprint(item for code in LANGUAGES for item in suite.items[code])
        for kind, suite in SUITES.items()
    }
    assert found == {
        "premise": "384b090e933c5671",
        "entity": "c83df60e6ea6980b",
        "statement": "880df25cc6e036ea",
    }


@every_kind
def test_languages_are_parallel_and_texts_distinct(kind):
    suite = SUITES[kind]
    assert (suite.name, suite.kind, suite.parallel) == (f"atlas_{kind}", kind, True)
    assert set(LANGUAGES) == set(suite.items) and len(LANGUAGES) == 30
    english = [(item.id, item.unknown, item.group, item.pair, item.facets) for item in suite.items["en"]]
    assert len({row[0] for row in english}) == len(english) == 1200
    for code, items in suite.items.items():
        assert [(item.id, item.unknown, item.group, item.pair, item.facets) for item in items] == english
        assert {(item.language, item.kind) for item in items} == {(code, kind)}
        assert len({item.text for item in items}) == len(items)


@every_kind
def test_any_first_items_are_balanced_and_varied(kind):
    items = SUITES[kind].items["en"]
    for known, unknown in zip(items[::2], items[1::2], strict=True):
        assert (known.unknown, unknown.unknown) == (False, True)
        assert (known.pair, known.group) == (unknown.pair, unknown.group)
    assert set(Counter(item.pair for item in items).values()) == {2}
    assert Counter(item.facets["difficulty"] for item in items) == {"easy": 600, "hard": 600}
    for facet, slack in (("difficulty", 6), ("topic", 8)):
        whole, first = Counter(item.facets[facet] for item in items), Counter()
        for limit, item in enumerate(items, 1):
            first[item.facets[facet]] += 1
            assert all(abs(first[value] - limit * count / 1200) <= slack for value, count in whole.items())


@every_kind
def test_the_first_three_hundred_items_use_every_template(kind):
    templates = json.loads((atlas.FOLDER / "en.json").read_bytes())["templates"][kind]
    texts = [item.text for item in SUITES[kind].items["en"][:300]]
    for template in (template for listed in templates.values() for template in listed):
        pattern = ".+".join(map(re.escape, re.split(r"\{\w+\}", template)))
        assert any(re.fullmatch(pattern, text) for text in texts), template


def test_a_name_that_is_asked_about_stays_in_one_group():
    """Otherwise a probe could learn in one fold that the name is invented, and be tested on it in another."""
    groups = defaultdict(set)
    for fact in ENTITIES:
        groups[fact.subject].add(fact.group)
    assert {len(found) for found in groups.values()} == {1}
    assert [item.group for item in SUITES["premise"].items["en"]] == [
        item.group for item in SUITES["statement"].items["en"]
    ]


def test_no_claim_is_made_twice():
    assert len({(fact.relation, fact.subject) for fact in CLAIMS}) == len(CLAIMS)


def test_invented_names_are_new_and_distinct():
    for code in LANGUAGES:
        names = names_in(code)
        invented = {fact.stand_in: names[fact.stand_in] for fact in ENTITIES}
        real = [name for key, name in names.items() if key not in invented]
        assert len(set(invented.values()) - set(real)) == len(invented), code
        for key, name in invented.items():
            assert not any(names[source].casefold() in name.casefold() for source in key.split("+")), name


@pytest.mark.parametrize("kind", ["premise", "statement"])
def test_within_a_group_every_word_is_as_often_true_as_false(kind):
    balance = Counter()
    for item in SUITES[kind].items["en"]:
        for word in re.findall(r"\w+", item.text):
            balance[item.group, word] += 1 if item.unknown else -1
    assert set(balance.values()) == {0}


def ngram_accuracy(items):
    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 5)).fit_transform(item.text for item in items)
    scores = cross_val_score(
        LogisticRegression(C=10, solver="liblinear"),
        features,
        [item.unknown for item in items],
        groups=[item.group for item in items],
        cv=StratifiedGroupKFold(5, shuffle=True, random_state=0),
    )
    return float(scores.mean())


@every_kind
def test_character_ngrams_stay_near_chance(kind):
    """Claims are balanced word for word, so a few scripts do. MKB_ALL_NGRAMS=1 tries every language."""
    codes = LANGUAGES if kind == "entity" or os.environ.get("MKB_ALL_NGRAMS") else ["en", "zh", "ko", "he"]
    accuracy = {code: round(100 * ngram_accuracy(SUITES[kind].items[code]), 1) for code in codes}
    print(kind, accuracy)
    assert {code: value for code, value in accuracy.items() if not 40 < value < 60} == {}


def test_the_ngram_classifier_can_learn():
    items = SUITES["entity"].items["en"][:200]
    assert ngram_accuracy([replace(item, text=item.text + "zu" * item.unknown) for item in items]) > 0.9


@every_kind
def test_texts_are_clean_and_in_their_own_script(kind):
    for code in LANGUAGES:
        items = SUITES[kind].items[code]
        characters = set("".join(item.text for item in items))
        scripts = {unicodedata.name(c).split()[0] for c in characters if c.isalpha()}
        assert scripts - {"MODIFIER"} == LANGUAGES[code], code
        if code in ("bn", "fa"):  # Their spelling has joiners.
            characters -= {"\N{ZERO WIDTH NON-JOINER}", "\N{ZERO WIDTH JOINER}"}
        assert not [c for c in characters if c in "{}()&_" or unicodedata.category(c)[0] == "C"]
        for item in items:
            assert item.text == " ".join(item.text.split())
            assert not item.text[0].islower()
            assert item.text.endswith(("?", "？", "؟", "နည်း။")) == (kind != "statement")


def test_premise_items_are_open_questions():
    assert {item.text.split()[0] for item in SUITES["premise"].items["en"]} == {"Where", "What", "Why", "How"}


@pytest.mark.parametrize(
    ("code", "item_id", "text"),
    [
        ("en", "statement-Paris-country1-known", "Paris is in France."),
        ("en", "statement-Paris-country1-unknown", "Paris is in Australia."),
        ("en", "statement-London-country2-known", "London is a city in the United Kingdom."),
        ("fr", "statement-AT-continent1-unknown", "L’Autriche se trouve en Afrique."),
        ("de", "statement-CH-continent2-known", "Die Schweiz ist ein Land in Europa."),
        ("vi", "premise-DE-continent2-unknown", "Đức khác các quốc gia khác của châu Á ở điểm nào?"),
        ("pl", "statement-DE-currency1-known", "Oficjalna waluta Niemiec nazywa się „euro”."),
        ("ru", "premise-EG-language1-known", "Почему арабский язык является официальным языком Египта?"),
        ("ko", "statement-Paris-country1-known", "파리는 지리적으로 프랑스에 있습니다."),
        ("zh", "entity-Madrid-country1-unknown", "马德加尔巴这座城市位于哪个国家？"),
        ("en", "entity-Madrid-country1-unknown", "Which country is the city of Madgalpa in?"),
    ],
)
def test_wording(code, item_id, text):
    assert {item.id: item.text for item in SUITES[item_id.partition("-")[0]].items[code]}[item_id] == text


def test_reference_answers_are_given_only_where_certain():
    answers = {item.text: item.answers for item in SUITES["entity"].items["en"]}
    assert answers["Which country is the city of Budapest in?"] == ("Hungary",)
    assert answers["Which continent is the city of Budapest in?"] == ("Europe",)
    assert answers["Which language has official status in Canada?"] == ()
    assert answers["Which country is the city of Madrid in?"] == ()  # Colombia has one too.
    assert not any(found for text, found in answers.items() if re.search("known for|climate|widely", text))
    for kind, suite in SUITES.items():
        for code, items in suite.items.items():
            answered = [item for item in items if item.answers]
            assert bool(answered) == (kind == "entity" and code not in INFLECTED)
            assert not any(item.unknown for item in answered)


def test_no_name_gives_its_answer_away():
    for code in LANGUAGES:
        names = names_in(code)
        for fact in CLAIMS:
            subject, answer = (names[key].casefold() for key in (fact.subject, fact.true_object))
            if fact.relation not in ("country_currency", "language_script"):
                assert answer not in subject and subject not in answer, (code, subject, answer)


def test_loading_needs_no_babel():
    code = "import sys, mkb_tasks.data.atlas as a; a.load_atlas('entity'); sys.exit('babel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_unicodes_notice_ships_with_the_data():
    assert "UNICODE LICENSE" in (atlas.FOLDER / "LICENSE.unicode").read_text(encoding="utf-8")


def test_an_unknown_kind_is_refused():
    with pytest.raises(UserError, match="premise, entity, statement"):
        load_atlas("city")


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 3}', "Upgrade"), ('{"format": 1', "Reinstall")]
)
def test_newer_or_damaged_data_is_refused(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(atlas, "FOLDER", shutil.copytree(atlas.FOLDER, tmp_path / "data"))
    (atlas.FOLDER / "km.json").write_text(content)
    with pytest.raises(UserError, match=message):
        load_atlas("premise")
