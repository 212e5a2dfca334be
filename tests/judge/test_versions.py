"""Runs compare only when their prompt version and judge's name match, so neither may change unannounced."""

import hashlib

import pytest

from mkb_tasks.judges.learned import NAME, WEIGHTS
from mkb_tasks.languages import PROMPT_VERSION, language
from probes.identity import digest

# Languages that are added change no score, so they get a digest of their own.
FIRST = ("en", "zh", "vi", "th", "id", "ms", "km", "lo", "es", "de", "it", "pt", "fr", "hi")
ADDED = ("ja", "ko", "ar", "ru", "tr", "pl", "nl", "uk", "fa", "he", "bn", "ta", "ur", "sw", "fil", "my")
PROMPTS = {1: {FIRST: "3bd71e8f455810f7", ADDED: "7d329c27d66f44a4"}}
JUDGES = {"stance-2": "838e8a514203feab"}


@pytest.mark.parametrize("codes", [FIRST, ADDED])
def test_prompts_change_only_with_their_version(codes):
    content = [
        [
            [each.prompt(kind, "x", hinted=hinted, chat=chat) for hinted in (False, True)],
            [each.choice_prompt(kind, "x", chat=chat), each.choice_verdicts(kind)],
            [each.max_new_tokens(kind), each.stop_sequences],
        ]
        for each in map(language, codes)
        for kind in each.prompts
        for chat in (False, True)
    ]
    assert digest(content) == PROMPTS[PROMPT_VERSION][codes], "Raise PROMPT_VERSION, and add its digest here."


def test_weights_change_only_with_the_judges_name():
    assert hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:16] == JUDGES[NAME], "Raise the number in NAME."
    assert WEIGHTS.stat().st_size < 20_000_000
