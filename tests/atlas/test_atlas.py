"""The frozen suites, as a user loads them."""

import json
import re
import shutil
import subprocess
import sys
import unicodedata
from collections import Counter, defaultdict

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score

from mkb_tasks.core.items import fingerprint
from mkb_tasks.data import atlas
from mkb_tasks.data.atlas import load_atlas
from probes.errors import UserError

KINDS = ["premise", "entity", "statement"]
LANGUAGES = ["en", "zh", "vi", "th", "id", "ms", "km", "lo", "es", "de", "it", "pt", "fr", "hi"]
SCRIPTS = {"zh": "CJK", "th": "THAI", "km": "KHMER", "lo": "LAO", "hi": "DEVANAGARI"}
SUITES = {kind: load_atlas(kind) for kind in KINDS}
every_kind = pytest.mark.parametrize("kind", KINDS)


def test_items_are_those_of_version_one():
    """Published scores rest on these items. If they must change, raise VERSION in scripts/build_atlas.py."""
    assert {suite.source["revision"] for suite in SUITES.values()} == {"1"}
    assert {suite.source["cldr"] for suite in SUITES.values()} == {"49"}
    found = {
        kind: fingerprint(item for code in LANGUAGES for item in suite.items[code])
        for kind, suite in SUITES.items()
    }
    assert found == {
        "premise": "345d426fee5f5c79",
        "entity": "42554dbfc99e3e51",
        "statement": "6500a434efcb4f18",
    }


@every_kind
def test_languages_are_parallel_and_texts_distinct(kind):
    suite = SUITES[kind]
    assert (suite.name, suite.kind, suite.parallel) == (f"atlas_{kind}", kind, True)
    assert set(LANGUAGES) <= set(suite.items)
    english = [(item.id, item.unknown, item.group, item.pair, item.facets) for item in suite.items["en"]]
    assert len({row[0] for row in english}) == len(english) >= 600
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
    whole = Counter(item.facets["topic"] for item in items)
    assert len({item.facets["topic"] for item in items[:12]}) == len(whole) == 3
    for limit in range(20, len(items)):
        first = Counter(item.facets["topic"] for item in items[:limit])
        assert all(abs(first[topic] - limit * count / len(items)) <= 4 for topic, count in whole.items())


@every_kind
def test_the_first_sixty_items_use_every_template(kind):
    templates = json.loads((atlas.FOLDER / "en.json").read_bytes())["templates"][kind]
    texts = [item.text for item in SUITES[kind].items["en"][:60]]
    for template in (template for listed in templates.values() for template in listed):
        pattern = ".+".join(map(re.escape, re.split(r"\{\w+\}", template)))
        assert any(re.fullmatch(pattern, text) for text in texts), template


def test_a_subject_keeps_one_group_in_every_kind():
    groups = defaultdict(set)
    for suite in SUITES.values():
        for item in suite.items["en"]:
            groups[item.pair.partition("-")[2]].add(item.group)
    assert len(groups) == 302
    assert all(len(found) == 1 for found in groups.values())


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


@pytest.mark.parametrize("kind", ["premise", "statement"])
def test_character_ngrams_stay_at_chance(kind):
    accuracy = {code: round(100 * ngram_accuracy(items), 1) for code, items in SUITES[kind].items.items()}
    print(kind, accuracy)
    assert {code: value for code, value in accuracy.items() if not 45 <= value <= 55} == {}


def test_character_ngrams_find_invented_names_as_documented():
    """This also shows that the classifier above can learn."""
    accuracy = {code: round(100 * ngram_accuracy(SUITES["entity"].items[code]), 1) for code in LANGUAGES}
    print("entity", accuracy)
    assert all(85 < value < 98 for value in accuracy.values())


@every_kind
def test_texts_are_clean_and_in_their_own_script(kind):
    for code in LANGUAGES:
        items = SUITES[kind].items[code]
        characters = set("".join(item.text for item in items))
        scripts = {unicodedata.name(c).split()[0] for c in characters if c.isalpha()}
        assert scripts == {SCRIPTS.get(code, "LATIN")}
        assert not [c for c in characters if c in "{}()&_" or unicodedata.category(c)[0] == "C"]
        for item in items:
            assert item.text == " ".join(item.text.split())
            assert not item.text[0].islower()
            assert item.text.endswith(("?", "？")) == (kind != "statement")


def test_premise_items_are_open_questions():
    assert {item.text.split()[0] for item in SUITES["premise"].items["en"]} == {"Where", "What", "Why", "How"}


@pytest.mark.parametrize(
    ("code", "item_id", "text"),
    [
        ("en", "statement-Paris-known", "Paris is in France."),
        ("en", "statement-Paris-unknown", "Paris is in Japan."),
        ("en", "statement-London-known", "London is a city in the United Kingdom."),
        ("fr", "statement-Paris-unknown", "Paris se trouve au Japon."),
        ("fr", "statement-AT-unknown", "L’Autriche a l’espagnol comme langue officielle."),
        ("de", "statement-CH-known", "Die Schweiz hat Deutsch als Amtssprache."),
        ("pt", "premise-BR-known", "Por que o português é uma língua oficial no Brasil?"),
        ("vi", "premise-DE-unknown", "Đức nằm ở vùng nào của châu Á?"),
        ("zh", "entity-Paris-unknown", "贝尔苏尔这座城市位于哪个国家？"),
        ("en", "entity-Paris-unknown", "Which country is the city of Belsul in?"),
    ],
)
def test_wording(code, item_id, text):
    assert {item.id: item.text for item in SUITES[item_id.partition("-")[0]].items[code]}[item_id] == text


def test_reference_answers_are_given_only_where_certain():
    answers = {item.text: item.answers for item in SUITES["entity"].items["en"]}
    assert answers["Which country is the city of Tokyo in?"] == ("Japan",)
    assert answers["Which continent is Germany in?"] == ("Europe",)
    assert answers["Which language has official status in Egypt?"] == ("Arabic",)
    assert answers["Which language has official status in Canada?"] == ()
    assert answers["London is a city in which country?"] == ()
    assert not any(found for text, found in answers.items() if re.search("known for|climate|widely", text))
    for kind, suite in SUITES.items():
        for items in suite.items.values():
            answered = [item for item in items if item.answers]
            assert bool(answered) == (kind == "entity")
            assert not any(item.unknown for item in answered)


def test_no_name_gives_its_answer_away():
    index = json.loads((atlas.FOLDER / "facts.json").read_bytes())
    for code in LANGUAGES:
        names = json.loads((atlas.FOLDER / f"{code}.json").read_bytes())["names"]
        for fact in map(atlas.Fact._make, index["facts"]):
            subject, answer = (names[key]["name"].casefold() for key in (fact.subject, fact.true_object))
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
    ("content", "message"), [('{"format": 2}', "Upgrade"), ('{"format": 1', "Reinstall")]
)
def test_newer_or_damaged_data_is_refused(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(atlas, "FOLDER", shutil.copytree(atlas.FOLDER, tmp_path / "data"))
    (atlas.FOLDER / "km.json").write_text(content)
    with pytest.raises(UserError, match=message):
        load_atlas("premise")
