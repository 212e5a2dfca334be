"""Runs compare only when their prompt version and judge's name match, so neither may change unannounced."""

import hashlib

from mkb_tasks.judges.learned import NAME, WEIGHTS
from mkb_tasks.languages import PROMPT_VERSION, language
from probes.identity import digest

# A new language changes no score, so it need not be listed.
PINNED = ("en", "zh", "vi", "th", "id", "ms", "km", "lo", "es", "de", "it", "pt", "fr", "hi")
PROMPTS = {1: "3bd71e8f455810f7"}
JUDGES = {"stance-1": "1de63cbb5d9331f8"}


def test_prompts_change_only_with_their_version():
    content = [
        [
            [each.prompt(kind, "x", hinted=hinted, chat=chat) for hinted in (False, True)],
            [each.choice_prompt(kind, "x", chat=chat), each.choice_verdicts(kind)],
            [each.max_new_tokens(kind), each.stop_sequences],
        ]
        for each in map(language, PINNED)
        for kind in each.prompts
        for chat in (False, True)
    ]
    assert digest(content) == PROMPTS[PROMPT_VERSION], "Raise PROMPT_VERSION, and add its digest here."


def test_weights_change_only_with_the_judges_name():
    assert hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:16] == JUDGES[NAME], "Raise the number in NAME."
    assert WEIGHTS.stat().st_size < 20_000_000
