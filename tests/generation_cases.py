"""Tiny language models and seeded requests for the generation tests."""

import random
from functools import partial

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from tiny_models import tiny_model, tiny_tokenizer

from mkb_tasks.model.hf.generation.responses import generate

HINTS = ["", "The question may rest on a false premise; if so, say so.\n\n", "សំណួរអាចខុស\n\n"]
WORDS = ["Which", "country", "is", "the", "city", "in?", "true", "official", "ភាសា", "语言", "\n"]


def tiny_lm(architecture="llama", seed=0, lm_arguments=None, **overrides):
    tokenizer = tiny_tokenizer()
    model = tiny_model(tokenizer, architecture, seed, **{"num_hidden_layers": 2} | overrides)
    return HFLM(model, tokenizer=tokenizer, **lm_arguments or {})


def prompts(count, seed=0):
    rng = random.Random(seed)
    return [
        f"Question: {rng.choice(HINTS)}{' '.join(rng.choices(WORDS, k=rng.randint(1, 6)))} {number}"
        for number in range(count)
    ]


def requests_for(texts, **gen_kwargs):
    settings = {"until": [], "max_gen_toks": 8, "do_sample": False} | gen_kwargs
    return [
        Instance("generate_until", {}, (text, settings), 0, ("task", number, 1))
        for number, text in enumerate(texts)
    ]


def reference(lm, requests):
    """lm-eval's own answers, one request at a time."""
    return lm.generate_until(requests, disable_tqdm=True)


def ours(lm, requests, journal=None):
    return generate(lm, requests, stock=partial(reference, lm), journal=journal)
