import random
from collections import Counter
from dataclasses import replace

import pytest
from tiny_models import tiny_tokenizer

from mkb_tasks.core.items import Item, Suite
from mkb_tasks.data.settings import ReadOptions, parse_columns
from mkb_tasks.model.tuned_items import text_digest, tuned_texts
from mkb_tasks.sft.examples import Example, collate, make_examples, training_order
from mkb_tasks.sft.pairs import Pairs, pairs_from_file, pairs_from_suite
from mkb_tasks.sft.recipe import Recipe, Resources
from probes.errors import UserError

EXPECTED = [("Apa itu?", "What is it?"), ("Siapa dia?", "Who is she?")]


def read(tmp_path, text, **options):
    (tmp_path / "pairs.csv").write_text(text)
    return pairs_from_file(tmp_path / "pairs.csv", source="Indonesian", target="en", **options)


@pytest.mark.parametrize(
    "text",
    [
        "id,en\nApa itu?,What is it?\nSiapa dia?,Who is she?\nApa itu?,What is it?",
        "id,English,Indonesian\n1,What is it?,Apa itu?\n2,Who is she?,Siapa dia?",
        "id,language,prompt\na,id,Apa itu?\nb,id,Siapa dia?\nb,en,Who is she?\na,en,What is it?",
        "lang,text\nen,What is it?\nen,Who is she?\nind,Apa itu?\nind,Siapa dia?",
    ],
)
def test_wide_and_long_files_give_the_same_pairs(tmp_path, text):
    assert read(tmp_path, text).texts == EXPECTED


def test_columns_can_be_named(tmp_path):
    options = ReadOptions(columns=parse_columns("ind=src,en=tgt"))
    assert read(tmp_path, "src,tgt\nApa itu?,What is it?", options=options).texts == EXPECTED[:1]


def test_half_pairs_are_reported_and_other_translations_count_as_seen(tmp_path):
    pairs = read(tmp_path, "id,en,de\nApa itu?,What is it?,Was ist es?\nSiapa dia?,,Wer ist sie?")
    assert pairs.seen == set(map(text_digest, ["Apa itu?", "What is it?", "Was ist es?"]))
    assert "row 3" in pairs.notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("de,en\nWas ist es?,What is it?", "no texts in 'id'"),
        ("question,label\nWhat is it?,1", "a column for each language"),
        ("lang,text\nen,What?\nen,Who?\nid,Siapa?", "differ in length"),
        ("id,lang,text\n1,en,What?\n1,en,Who?\n1,id,Siapa?", "row 3, column 'id'"),
    ],
)
def test_a_file_that_cannot_be_paired_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text)


def test_multiq_gives_its_questions_in_every_language(shared_data):
    pairs = pairs_from_file(shared_data / "multiq" / "multiq_14.csv", source="km", target="en")
    assert 190 < len(pairs.texts) <= 200
    assert len(pairs.seen) > 12 * len(pairs.texts)


def suite_of(groups):
    items = {
        code: [
            Item(str(n), code, f"{code} {n}", "premise", n % 2 == 1, group) for n, group in enumerate(groups)
        ]
        for code in ("en", "km", "th")
    }
    return Suite("made_up", "premise", True, items)


@pytest.mark.parametrize("seed", range(5))
def test_a_suites_groups_are_wholly_seen_or_wholly_held_out(seed):
    rng = random.Random(seed)
    suite = suite_of([f"g{rng.randrange(20)}" for _ in range(80)])
    pairs = pairs_from_suite(suite, source="km", target="en", limit=rng.choice([None, 3, 10]))
    trained = {item.group for item in suite.items["km"] if (item.text, f"en {item.id}") in pairs.texts}
    assert 0 < len(trained) <= 10
    for items in suite.items.values():
        assert all((text_digest(item.text) in pairs.seen) == (item.group in trained) for item in items)
    assert pairs.seen <= pairs_from_suite(suite, source="th", target="km").seen


def test_a_suite_must_be_parallel_and_keep_something_back():
    suite = suite_of("abcd")
    with pytest.raises(UserError, match="not parallel"):
        pairs_from_suite(replace(suite, parallel=False), source="km", target="en")
    with pytest.raises(UserError, match="--hold-out"):
        pairs_from_suite(suite, source="km", target="en", hold_out=0)
    with pytest.raises(UserError, match="different"):
        pairs_from_suite(suite, source="km", target="Khmer")


@pytest.mark.parametrize("chat", [True, False])
def test_only_the_translation_and_its_end_carry_loss(chat):
    tokenizer = tiny_tokenizer() if chat else tiny_tokenizer(None)
    texts = [("តើ {x} ជាអ្វី?", "The question?"), ("end", "end")]
    batch = collate(make_examples(Pairs("km", "en", texts, frozenset(), {}), tokenizer))
    for labels, (_, target) in zip(batch["labels"], texts, strict=True):
        assert tokenizer.decode(labels[labels != -100]).lstrip(" ") == f"{target}<|im_end|>"


def test_a_text_cannot_end_the_turn():
    with pytest.raises(UserError, match="control tokens"):
        make_examples(Pairs("km", "en", [("a<|im_end|>", "b")], frozenset(), {}), tiny_tokenizer())


def test_every_step_is_full_and_every_pair_is_read_each_epoch():
    examples = [Example([0] * (n % 4 + 1), n) for n in range(23)]
    order = training_order(examples, steps=Recipe(batch_size=5).steps(23), batch_size=5, seed=0)
    assert Counter(Counter(example.prompt_length for example in order).values()) == {3: 22, 4: 1}


def test_the_defaults_are_the_papers():
    assert (Recipe().learning_rate, Recipe(method="full").learning_rate) == (1e-4, 1e-5)
    assert Resources().split_batch(Recipe().batch_size, devices=32) == (8, 2)
    assert Resources(device_batch_size=3).split_batch(512, devices=1) == (2, 256)
    with pytest.raises(UserError, match="--batch-size 510"):
        Resources().split_batch(512, devices=6)


@pytest.mark.parametrize("content", ["{", "[]", '{"format": 1}', '{"format": 3, "tuned_texts": []}'])
def test_an_unreadable_record_never_passes_for_an_untuned_model(tmp_path, content):
    assert tuned_texts(tmp_path) == frozenset()
    (tmp_path / "mkb_sft.json").write_text(content)
    with pytest.raises(UserError):
        tuned_texts(tmp_path)
