"""Seeded suites, tiny models, and the plain forward pass that dumps are compared with."""

import random
from copy import deepcopy
from functools import cache

import numpy as np
import torch
from tiny_models import tiny_model, tiny_tokenizer

from mkb_tasks.core.items import Item, Suite, fingerprint
from mkb_tasks.model.hf.backend import MkbHF
from probes.dump import Dump

WORDS = {
    "en": ["Which ", "country ", "is ", "the ", "city ", "user", "helpful.", "\n"],
    "th": ["เมือง", "หลวง", "ของ", "ประเทศ", "อะไร"],
    "km": ["តើ", "រាជធានី", "នៃ", "ប្រទេស", "ណា"],
}
_tokenizer = cache(tiny_tokenizer)


def suite_of(texts, name="quiz", parallel=True):
    """`texts` is a list for each language."""
    items = {
        language: [
            Item(str(n), language, text, "premise", n % 2 == 1, f"g{n // 2}", facets={"topic": f"t{n % 3}"})
            for n, text in enumerate(some)
        ]
        for language, some in texts.items()
    }
    whole = fingerprint(item for some in items.values() for item in some)
    return Suite(name, "premise", parallel, items, {"file": "quiz.csv", "fingerprint": whole})


def random_suite(count=8, seed=0, name="quiz"):
    """Few words make shared prefixes, repeated texts and texts that begin with other texts."""
    rng = random.Random(seed)

    def text(words):
        return "".join(rng.choices(words, k=rng.randint(1, 4))) + rng.choice(["?", "?", ""])

    return suite_of(
        {language: [text(words) for _ in range(count)] for language, words in WORDS.items()}, name
    )


def new_tokenizer(template=None):
    tokenizer = deepcopy(_tokenizer())
    tokenizer.chat_template = template or tokenizer.chat_template
    return tokenizer


def tiny_lm(folder, architecture="llama", *, seed=0, tokenizer=None, config=None, **arguments):
    tokenizer = tokenizer or new_tokenizer()
    model = tiny_model(tokenizer, architecture, seed, **config or {})
    return MkbHF(model, tokenizer=tokenizer, dump=folder, **arguments)


def plain_states(lm, text, *, chat):
    """[pooling, layer, width] from one unbatched pass, with the text's tokens found by character offsets."""
    prompt = text
    if chat:
        prompt = lm.apply_chat_template([{"role": "user", "content": text}])
        prompt = prompt[: prompt.rindex("<|im_end|>")]
    start = len(prompt) - len(text)
    encoded = lm.tokenizer(prompt, return_offsets_mapping=True)
    count = sum(end > start for _, end in encoded["offset_mapping"])
    with torch.no_grad():
        hidden = lm.model(
            input_ids=torch.tensor([encoded["input_ids"]]), output_hidden_states=True
        ).hidden_states
    states = torch.stack([layer[0, -count:].float() for layer in hidden])
    return torch.stack([states[:, -1], states.mean(dim=1)]).numpy()


def all_states(dump, language):
    """[item, pooling, layer, width]"""
    states = [[dump.states(language, layer, pooling) for layer in dump.layers] for pooling in dump.poolings]
    return np.array(states).transpose(2, 0, 1, 3)


def largest_error(lm, folder, suite, *, chat):
    """The largest relative error of any stored state."""
    dump, errors = Dump.open(folder, suite.name), []
    for language, items in suite.items.items():
        assert list(dump.items(language)["text"]) == [item.text for item in items]
        expected = np.array([plain_states(lm, item.text, chat=chat) for item in items])
        expected = expected[:, : len(dump.poolings), dump.layers]
        difference = np.linalg.norm(all_states(dump, language) - expected, axis=-1)
        errors.append((difference / np.linalg.norm(expected, axis=-1)).max())
    return np.max(errors)


def assert_same_dump(folder, other, tolerance=0.0):
    assert Dump.suites(folder) == Dump.suites(other)
    for suite in Dump.suites(folder):
        one, two = Dump.open(folder, suite), Dump.open(other, suite)
        assert (one.fingerprint, one.languages, one.parallel) == (
            two.fingerprint,
            two.languages,
            two.parallel,
        )
        for language in one.languages:
            assert one.items(language).equals(two.items(language))
            states = all_states(one, language)
            assert np.abs(states - all_states(two, language)).max() <= tolerance * np.abs(states).max()


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }
