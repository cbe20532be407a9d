"""Tell what a fact is about from whether it is negated."""

import re
from functools import cache

from ...._compare.words import HANGUL, UNSPACED, stem, words
from .wording import listed

_UNSPACED_OR_KOREAN = re.compile(f"[{UNSPACED}{HANGUL}]")
_KANA = "\u3041-\u309f"
# Japanese negates in the ending of a sentence's last word. Twice, as in しなければならない, it means "must".
_ENDING = re.compile(rf"[{_KANA}]+(?=[。！、.!)）]|\s*\Z)")
_IN_AN_ENDING = re.compile(r"な[いくけ]|ません|ず\Z|るな\Z|うな\Z|だめ")
_PARTICLE = re.compile(rf"(?<![{_KANA}])(?:[のをはが]|[にで]は)(?![{_KANA}])")
# Korean negates with words of their own, and a helping verb may follow them.
_KOREAN_NEGATION = re.compile(
    r"(?<!\w)(?:않\w*|없\w*|아니\w*|금지\w*|마(?:세요|십시오|라)?|말[고아라]?\w?|안|못)(?!\w)"
)
_KOREAN_HELPER = re.compile(r"(?<!\w)(?:것|[한된]다|[합됩]니다|하세요|돼요?|있\w*)(?!\w)")


@cache
def _words(kind: str) -> frozenset[str]:
    return frozenset(listed(kind))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(listed(kind)))


def subject_and_negation(text: str, its_words: list[str]) -> tuple[str, bool]:
    """The stems of all but the words that negate or insist, and whether it is negated. The text is in lower case."""
    negations = 0
    if not text.isascii() and _UNSPACED_OR_KOREAN.search(text):
        text, negations = without_negations(text)
        its_words = words(text)
    negating, insisting = _words("negation"), _words("insistence")
    negations += sum(map(negating.__contains__, its_words))
    subject = [stem(word) for word in its_words if word not in negating and word not in insisting]
    return " ".join(subject), bool(negations % 2)


def without_negations(text: str) -> tuple[str, int]:
    """Without the words that negate or insist in Chinese, Japanese and Korean, and how many negated."""
    text, chinese = _pattern("unspaced negation").subn("", text)
    text = _pattern("unspaced insistence").sub("", text)
    japanese = sum(len(_IN_AN_ENDING.findall(ending)) for ending in _ENDING.findall(text))
    text, korean = _KOREAN_NEGATION.subn("", _PARTICLE.sub("", _ENDING.sub("", text)))
    return _KOREAN_HELPER.sub("", text), chinese + japanese + korean
