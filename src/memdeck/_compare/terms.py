"""A text as the terms by which it is compared: stems, the parts of identifiers, and runs of characters."""

import re
import unicodedata
from functools import lru_cache

from .words import ACCENTS, HAN, HANGUL, KATAKANA, TOKEN, UNSPACED, stem

_CHARACTERS_READ = 4000
_SMALL = rf"(?:[a-z0-9{ACCENTS}]+|[^\W_A-Z{UNSPACED}{HANGUL}])"
_PARTS = (
    # One ends where a capital begins the next. Hiragana is left out: between other scripts it is mostly grammar.
    rf"([A-Z]+(?=[A-Z][a-z]{{2}})|[A-Z]+{_SMALL}*+|{_SMALL}++|[{HAN}]|[{KATAKANA}]+|[{HANGUL}]+)",
    r"(?<![A-Za-z0-9])([A-Z]*+[a-z0-9]++[A-Z][A-Za-z0-9]*)",  # A name in camel case counts whole as well.
    rf"(?=([{HAN}]{{2}}))",  # Nothing marks where a Chinese word ends, and most are one or two characters long.
)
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
    """The terms of the text, each as often as it has it."""
    return tuple(term for token in re.findall(TOKEN, text[:_CHARACTERS_READ]) for term, _, _ in _terms_in(token))


def shared_spans(text: str, other: str) -> list[tuple[int, int]]:
    """Where `text` has a term of `other`: in order, and with those that touch joined."""
    wanted = set(terms(other))
    shared = (
        (token.start() + start, token.start() + end)
        for token in re.finditer(TOKEN, text[:_CHARACTERS_READ])
        for term, start, end in _terms_in(token[0])
        if term in wanted
    )
    spans: list[tuple[int, int]] = []
    for start, end in sorted(shared):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


@lru_cache(maxsize=1 << 12)  # Most words of a text are common ones.
def _terms_in(token: str) -> tuple[tuple[str, int, int], ...]:
    """Each with where it starts and ends in the token."""
    parts = (part for pattern in _PARTS for part in re.finditer(pattern, token))
    folded = ((unicodedata.normalize("NFKC", part[1]).lower(), part.span(1)) for part in parts)
    return tuple((stem(word), *span) for word, span in folded if word not in _STOP_WORDS)
