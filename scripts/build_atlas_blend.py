"""Invented names: two real names swap their second halves, so that no spelling tells real from invented."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

import regex

_VOWEL = r"[aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüýăąęıơưĩũ\u1ea0-\u1ef9аеёиоуыэюяієї]"
_CONSONANT = rf"(?:(?!{_VOWEL}|[ьъйğ])[\p{{Latin}}\p{{Cyrillic}}])"
_ONSET = rf"(?:[bdfgkpt]r|[бгдкпт]р|[cpst]h|sch|[cs]z|{_CONSONANT})"
_INDIC = r"[\u0915-\u0939\u0995-\u09b9\u0b95-\u0bb9]"
_THAI_LEADING = "[เแโใไເແໂໃໄ]"
_KHMER = r"[\u1780-\u17a2]"
_ABJAD_VOWEL = "[اآويیےאוי]"
_ABJAD_CONSONANT = rf"(?:(?!{_ABJAD_VOWEL}|[ءئؤةھں])(?=\p{{L}})[\p{{Arabic}}\p{{Hebrew}}])"

SYLLABLE_START = regex.compile(
    "|".join(
        [
            r"(?<=[ -])",
            # Alphabets: ka|ra, kan|da, bang|kok.
            rf"(?<={_VOWEL}(?:{_CONSONANT}|[ьйğ]){{0,2}})(?={_ONSET}{_VOWEL})(?!(?<={_CONSONANT})h|(?<=[cs])z)",
            # Abugidas: before a consonant that carries a vowel, written or not.
            rf"(?={_INDIC}[\u093c\u09bc]?+(?:[\u094d\u09cd][रর])?+[^\u094d\u09cd\u0bcd])(?!য\u09bc|(?<=\u09cd)[যব])",
            rf"(?<!{_THAI_LEADING})(?={_THAI_LEADING})",
            rf"(?<![ัົັ]|{_THAI_LEADING})(?=[ก-ฮກ-ຮ][ะ-ูະ-ົอ])(?!(?<=[กคปพทตบกຄປພທຕບຟฟหຫ])[รลวຣລວ]|[อย]|(?<=[หຫ]).)",
            rf"(?<!\u17d2)(?={_KHMER}(?:\u17d2{_KHMER})?[\u17c9\u17ca]?[\u17b6-\u17c6\u17d0])",
            r"(?<!\u1039)(?=[\u1000-\u1021](?!\u1037?[\u1039\u103a]|\u103e\u103a))",
            # Abjads leave short vowels to the reader, so any consonant can begin a syllable.
            rf"(?={_ABJAD_CONSONANT})",
            # Scripts in which a sign is a syllable.
            r"(?<!ッ)(?=[\p{Han}\p{Hangul}\p{Katakana}])(?![ンッァィゥェォャュョ])",
        ]
    ),
    regex.IGNORECASE,
)
_CODA = regex.compile(rf"(?:{_CONSONANT}+|.[\u094d\u09cd\u0bcd]|.)$", regex.IGNORECASE)
_SYLLABIC = regex.compile(r"[\p{Han}\p{Hangul}\p{Katakana}]")
_MIXED = regex.compile(r"\p{Han}.*\p{Katakana}|\p{Katakana}.*\p{Han}")


@cache
def cuts(name: str) -> list[int]:
    """Where a syllable begins, the first apart. The last letter alone is no syllable in an alphabet or abjad."""
    shortest = 1 if _SYLLABIC.search(name) else 2
    found = {match.start() for match in SYLLABLE_START.finditer(name)}
    return sorted(cut for cut in found if shortest <= cut <= len(name) - shortest)


def blends(a: str, b: str, *, real: str) -> Iterator[tuple[str, str]]:
    """Every swap of second halves, those that cut nearest to both middles first.

    So that it can be pronounced, the letters that meet at the seam must also meet in the `real` names.
    """
    for i, j in sorted(
        product(cuts(a), cuts(b)), key=lambda at: abs(at[0] / len(a) - 0.5) + abs(at[1] / len(b) - 0.5)
    ):
        first, second = _join(a[:i], b[j:]), _join(b[:j], a[i:])
        if all(_sounds_right(name, seam, real) for name, seam in ((first, i), (second, j))):
            yield first, second


def _sounds_right(name: str, seam: int, real: str) -> bool:
    if _SYLLABIC.search(name):
        return not _MIXED.search(name)
    # Take in the whole run of consonants, or the one before a sign that removes its vowel.
    before = _CODA.search(name[:seam])[0]
    return (before + name[seam]).casefold() in real


def _join(head: str, tail: str) -> str:
    return head + (tail[0].upper() if head[-1] == " " else tail[0].lower()[0]) + tail[1:]


def invent(one: str, other: str, *, real: str, is_real: Callable[[str], bool]) -> tuple[str, str] | None:
    """The first swap whose two names are neither real nor a misspelling of the names that they came from."""
    for names in blends(one, other, real=real):
        if not any(_resembles(name, source) for name in names for source in (one, other)) and not any(
            map(is_real, names)
        ):
            return names
    return None


def _resembles(name: str, real: str) -> bool:
    """Whether the name keeps the real one whole, or more than three quarters of it."""
    name, real = name.casefold(), real.casefold()
    start, end = (len(os.path.commonprefix([name[::step], real[::step]])) for step in (1, -1))  # noqa: RUF071
    return start + end > 0.75 * len(real)
