"""The script that freezes atlas."""

import copy
import importlib
import json
from pathlib import Path

import pytest

from mkb_tasks.data.atlas import FOLDER
from probes.errors import UserError


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    module = importlib.import_module("build_atlas")
    if module.get_cldr_version() != module.CLDR:
        pytest.skip("this Babel has another CLDR release than atlas was built from")
    return module


@pytest.fixture
def sections(script):
    return copy.deepcopy(script.language_sections())


def frozen_files():
    return {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.json")}


def test_frozen_data_equals_a_rebuild(script, sections):
    assert script.build(sections) == frozen_files()


def test_a_new_language_changes_no_other(script, sections, monkeypatch):
    monkeypatch.setattr("build_atlas_names.invented_names", lambda code, kind, one, other: (one, other))
    rebuilt, frozen = script.build({"en": sections["en"], "af": sections["id"]}), frozen_files()
    assert json.loads(rebuilt["af.json"])["names"]["FR"]["name"] == "Frankryk"
    assert json.loads(rebuilt["facts.json"])["claims"] == json.loads(frozen["facts.json"])["claims"]
    assert rebuilt["en.json"] == frozen["en.json"]


@pytest.mark.parametrize(
    ("code", "message"), [("bo", "CLDR has no Tibetan name for the"), ("xx", "CLDR has no locale 'xx'")]
)
def test_a_language_never_falls_back_to_english_names(script, sections, code, message):
    with pytest.raises(UserError, match=message):
        script.build({"en": sections["en"], code: sections["id"]})


@pytest.mark.parametrize(
    ("templates", "message"),
    [
        (["{city} di {country}."], "needs 2 atlas templates for statement.city_country"),
        (["{city} di sini.", "{city} di {country}."], "must hold {city} and {country}"),
        (["{city} di {land}.", "{city} di {country}."], "must hold {city} and {country}"),
        (["{city} di {country.", "{city} di {country}."], "must hold {city} and {country}"),
    ],
)
def test_templates_must_match_the_english_ones(script, sections, templates, message):
    sections["id"]["templates"]["statement"]["city_country"] = templates
    with pytest.raises(UserError, match=message):
        script.build({code: sections[code] for code in ("en", "id")})


def test_another_cldr_release_is_refused(script, sections, monkeypatch):
    monkeypatch.setattr(script, "get_cldr_version", lambda: "50")
    with pytest.raises(UserError, match="has CLDR 50"):
        script.build(sections)


def test_cldr_bears_out_every_frozen_claim(script):
    relations = importlib.import_module("build_atlas_facts").RELATIONS
    for relation, subject, true, false, *_ in json.loads(frozen_files()["facts.json"])["claims"]:
        assert (relations[relation](subject, true), relations[relation](subject, false)) == (True, False)


@pytest.mark.parametrize(
    ("relation", "subject", "candidate"),
    [
        ("city_country", "Asia/Atlantis", "FR"),
        ("country_language", "NL", "en"),
        ("country_language", "MX", "es"),
        ("country_continent", "RU", "150"),
        ("country_currency", "FR", "franc"),
        ("country_currency", "PA", "dollar"),
    ],
)
def test_an_arguable_claim_is_neither_true_nor_false(script, relation, subject, candidate):
    assert importlib.import_module("build_atlas_facts").RELATIONS[relation](subject, candidate) is None


def test_a_listed_fact_that_cldr_does_not_bear_out_is_refused(script, tmp_path):
    listed = importlib.import_module("build_atlas_facts").SELECTION.read_text(encoding="utf-8")
    (tmp_path / "facts.yaml").write_text(listed.replace("shilling: KE", "shilling: ET KE"), encoding="utf-8")
    with pytest.raises(UserError, match=r"not clearly true: country_currency\(ET, shilling\)"):
        script.Selection(list, tmp_path / "facts.yaml")


@pytest.mark.parametrize(
    "syllables",
    [
        "Kam|pa|la",
        "Bang|kok",
        "Ду|шан|бе",
        "กัม|ปา|ลา",
        "ไน|โร|บี",
        "កំ|ប៉ា|ឡា",
        "कं|पा|ला",
        "ကမ်|ပါ|လာ",
        "カン|パ|ラ",
        "캄|팔|라",
    ],
)
def test_names_are_cut_between_syllables(script, syllables):
    parts = syllables.split("|")
    assert script.cuts("".join(parts)) == [len("".join(parts[:n])) for n in range(1, len(parts))]


def test_a_blend_is_neither_real_nor_a_misspelling_of_its_sources(script):
    invent = importlib.import_module("build_atlas_blend").invent
    assert invent("Managua", "Lusaka", real="", is_real=lambda name: False) is None
    assert invent("Managua", "Lusaka", real="as un", is_real=lambda name: False) == ("Masaka", "Lunagua")
    assert invent("Managua", "Lusaka", real="as un", is_real="Masaka".__eq__) is None
    assert invent("Kampala", "Kigala", real="al", is_real=lambda name: False) is None
