"""Which language a text is in."""

import math
import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from mkb_tasks.languages import codes, language
from probes.guard import LOOKALIKES

# Names make one sentence of English look like Frisian, or Chinese like Wu. So another language must be this
# many times likelier than all the expected ones. benchmarks/guard_languages.py measures both kinds of mistake.
_ODDS = math.exp(1.5)
_CERTAIN = math.exp(4)
_MOST_CHARACTERS = 2000
_FEWEST_BYTES = 16


def detect(text: str, languages: Collection[str], odds: float = _ODDS) -> str | None:
    """The likeliest of `languages`, unless the text is clearly in another. None when nothing tells."""
    ranking = _ranking(text)
    best, top = ranking[0]
    # With no features to go by, all languages are equal, apart from those that have two scripts.
    if best == "zxx" or top <= _ODDS * ranking[-1][1]:
        return None
    covered = (code for code, probability in ranking if code in languages and probability * odds >= top)
    return next(covered, best)


def common_language(texts: Sequence[str]) -> str | None:
    """The language of all the texts. English when nothing tells, and None when a second is nearly as likely."""
    if detect(joined := _joined(texts), ["en"], _ODDS**2) in ("en", None):
        return "en"
    found, likelihood = detect(joined, codes()) or "", dict(_ranking(joined))
    rival = max(likelihood.get(code, 0) for code in codes() if code != found)
    return found if likelihood[found] > rival * _ODDS**2 else None


def is_foreign(texts: Sequence[str], language: str) -> bool:
    """Whether the texts are beyond doubt not in this language. Never, for one that the detector lacks."""
    best, top = (ranking := _ranking(joined := _joined(texts)))[0]
    if best == "zxx" or top <= _CERTAIN * dict(ranking).get(language, top):
        return False
    # A name in another script can outweigh the sentence around it.
    parts = (re.sub(letters, "", joined) for letters in ("[A-Za-z]", "[^ -~]"))
    return not any(len(p.strip().encode()) >= _FEWEST_BYTES and _ranking(p)[0][0] == language for p in parts)


def _joined(texts: Sequence[str]) -> str:
    chosen = texts[:: len(texts) // 30 + 1]
    return " ".join(text[: _MOST_CHARACTERS // len(chosen)] for text in chosen)


def reply_language(response: str, asked: str) -> str | None:
    """The question's language unless the response is clearly in another. None when it is too short to tell."""
    if verdict := bare_verdict(response, asked):
        return verdict[0]
    if len((letters := _letters(response)).replace(" ", "").encode()) < _FEWEST_BYTES:
        return None
    # Among all that the detector knows, short English is often Frisian or Nigerian Pidgin.
    ranking = [(code, p) for code, p in _ranking(letters) if code in (asked, *codes())]
    own = [p for code, p in ranking if code in (asked, lookalike(asked))]
    if not own:
        return None
    return asked if max(own) * _ODDS >= ranking[0][1] else ranking[0][0]


def bare_verdict(response: str, asked: str) -> tuple[str, bool] | None:
    """For a response that is only a verdict word, of the question's language or English: which, and is it "true"."""
    word = _letters(response).strip().casefold()
    for code in (code for code in (asked, "en") if code in codes()):
        if word in (verdicts := [verdict.casefold() for verdict in language(code).verdicts]):
            return code, word == verdicts[0]
    return None


@lru_cache(maxsize=1)  # Several checks read one text in turn.
def _letters(text: str) -> str:
    return "".join(sign if unicodedata.category(sign)[0] in "LM" else " " for sign in text[:_MOST_CHARACTERS])


def lookalike(language: str) -> str | None:
    """The language that detection mistakes for this one."""
    return next(code for code in LOOKALIKES if code != language) if language in LOOKALIKES else None


@lru_cache(maxsize=1)
def _ranking(text: str) -> list[tuple[str, float]]:
    return [("fil" if code == "tl" else code, p) for code, p in _detector().rank(text[:_MOST_CHARACTERS])]


@cache
def _detector() -> LanguageIdentifier:
    """Our own instance, as the module's shared one can be limited to some languages by anyone."""
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
