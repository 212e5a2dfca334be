"""Whether a response holds one of an item's reference answers."""

import re
import unicodedata
from collections.abc import Iterable

_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_SPELLINGS = (
    {word: str(value) for value, word in enumerate(_NUMBERS.split())}
    | {month[:3]: month for month in _MONTHS.split("|")}
    | {"sept": "september"}
)
_DROPPED = frozenset(("a", "an", "the"))
# Thai, Lao, Myanmar, Khmer, kana and Han put no space between words.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
_IGNORED = re.compile(
    rf"(?<=\d)[,:](?=\d)|[*\u00ad\u200b-\u200f\u2060\ufeff]|(?<={_UNSPACED}) (?={_UNSPACED})"
)
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
_DIGIT = re.compile(r"(?![0-9])\d")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_DAY_FIRST = re.compile(rf" (\d{{1,2}}) (?:of )?({_MONTHS})(?= )")


def contains_answer(response: str, answers: Iterable[str]) -> bool:
    """Whether an answer appears as whole words, whatever its case, accents, articles and punctuation.

    "Eight" matches "8", and "9 Nov 1989" matches "November 9, 1989". Nothing is translated or paraphrased, so this
    undercounts right answers; it also counts an answer that the response mentions only to dismiss it.
    """
    said = _comparable(response)
    return any(_holds(said, _comparable(answer)) for answer in answers)


def _holds(said: str, answer: str) -> bool:
    if not answer.strip():
        return False
    if not re.search(_UNSPACED, said):
        return answer in said
    # Beside Thai or Chinese letters a word needs no space, but "12" is still not in "2012".
    before = "(?<![a-z0-9])" if answer[1].isascii() else ""
    after = "(?![a-z0-9])" if answer[-2].isascii() else ""
    return re.search(before + re.escape(answer.strip()) + after, said) is not None


def _comparable(text: str) -> str:
    if not text.isascii():
        text = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text))
        text = _DIGIT.sub(lambda digit: str(int(digit[0])), text)
    # Thousands separators go, so 1,500 is 1500. The point must stay, or 1.5 would be 15.
    text = _IGNORED.sub("", _DECIMAL_POINT.sub("point", text)).casefold().replace("្ដ", "្ត")
    words = "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in text).split()
    kept = [_SPELLINGS.get(word, word) for word in words if word not in _DROPPED] or [
        w for w in words if w.isalpha()
    ]
    return _DAY_FIRST.sub(r" \2 \1", _ORDINAL.sub("", f" {' '.join(kept)} "))
