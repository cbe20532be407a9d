"""A text as the terms by which it is compared: stems, the parts of identifiers, and runs of characters."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from Stemmer import Stemmer

_CHARACTERS_READ = 4000
_HAN = "\u3005\u3400-\u9fff"
_HIRAGANA = "\u3040-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_HANGUL = "\uac00-\ud7a3"
_MARKS = "\u0300-\u036f\u0900-\u0963"  # To `re`, accents and Devanagari's vowel signs are not letters.
_SMALL = rf"(?:[a-z0-9{_MARKS}]+|[^\W_A-Z{_HAN}{_HIRAGANA}{_KATAKANA}{_HANGUL}])"
# A word ends where a capital begins the next. Hiragana is left out: between other scripts it is mostly grammar.
_WORD = rf"([A-Z]+(?=[A-Z][a-z]{{2}})|[A-Z]+{_SMALL}*+|{_SMALL}++|[{_HAN}]|[{_KATAKANA}]+|[{_HANGUL}]+)"
_CAMEL_CASE = r"(?<![A-Za-z0-9])([A-Z]*+[a-z0-9]++[A-Z][A-Za-z0-9]*)"
# Nothing marks where a Chinese word ends, and most are one or two characters long.
_HAN_PAIR = rf"(?=([{_HAN}]{{2}}))"
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_ENGLISH, _RUSSIAN = Stemmer("english", maxCacheSize=0), Stemmer("russian", maxCacheSize=0)
# A small memory is too little evidence that these are common. Negations are here so that opposites meet.
_GRAMMAR = """
    a about after all also always an and any are as at be been before but by can d did do does doesn don each for from
    had has have i if in instead into is isn it its ll m may me must my never no not of on only or our re s should so t
    than that the their them then there these they this those to us use used uses using ve via was we were what when
    where which while who will with would you your
    的 了 是 在 和 不 要 请 用 使 使用 不要
"""
_STOP_WORDS = frozenset(_GRAMMAR.split())


def terms(text: str) -> tuple[str, ...]:
    """Each as often as the text has it."""
    words: list[str] = []
    for pattern in _patterns(text):
        words += pattern.findall(text, 0, _CHARACTERS_READ)
    return tuple(filter(None, map(_term, words)))


def shared_spans(text: str, other: str) -> list[tuple[int, int]]:
    """Where `text` has a term of `other`: in order, and with those that touch joined."""
    wanted = set(terms(other))
    matches = (match for pattern in _patterns(text) for match in pattern.finditer(text, 0, _CHARACTERS_READ))
    spans: list[tuple[int, int]] = []
    for start, end in sorted(match.span(1) for match in matches if _term(match[1]) in wanted):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _patterns(text: str) -> tuple[re.Pattern[str], ...]:
    return _compiled(_WORD, _CAMEL_CASE) if text.isascii() else _compiled(_WORD, _CAMEL_CASE, _HAN_PAIR)


@cache
def _compiled(*patterns: str) -> tuple[re.Pattern[str], ...]:
    """Not at import, since whole scripts take milliseconds to compile."""
    return tuple(map(re.compile, patterns))


@cache
def _term(word: str) -> str:
    """Empty for a word that says nothing of the subject."""
    folded = unicodedata.normalize("NFKC", word).lower()
    if folded != word:
        return _term(folded)
    if word in _STOP_WORDS:
        return ""
    # Particles and endings are joined to a stem, which most often has two syllables.
    if _HANGUL[0] <= word[0] <= _HANGUL[-1]:
        return word[:2]
    return str((_RUSSIAN if _CYRILLIC.match(word) else _ENGLISH).stemWord(word))
