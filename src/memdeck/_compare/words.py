"""The words of a text in any script, and their stems."""

import re
import sys
import unicodedata
from collections.abc import Callable, Collection
from functools import cache

HAN = "\u3005\u3400-\u9fff"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HANGUL = "\uac00-\ud7a3"
UNSPACED = f"{HAN}\u3040-\u309f{KATAKANA}"
ACCENTS = "\u0300-\u036f\u0900-\u0963"  # To `re`, these and Devanagari's vowel signs are not letters.
_SPACED = rf"(?:[^\W{UNSPACED}]++|[{ACCENTS}])++(?:['’][a-z]{{1,2}}\b)?"
TOKEN = f"[{UNSPACED}]+|{_SPACED}"  # A run of Chinese or Japanese, or else a word or an identifier.


def words(text: str) -> list[str]:
    """The words in lower case. Where no space marks the end of a word, two characters count as one."""
    return re.findall(f"[{UNSPACED}]{{1,2}}|{_SPACED}", unicodedata.normalize("NFC", text).lower())


def overlapping_words(text: str) -> list[str]:
    """Like `words`, with every two neighbouring characters as one: so one more character does not shift the rest."""
    runs = re.findall(TOKEN, unicodedata.normalize("NFC", text).lower())
    pairs = (re.findall(f"(?=([{UNSPACED}]{{2}}))", run) or [run] for run in runs)
    return [word for each in pairs for word in each]


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+(?=[^a-z\s])|(?<=[。！？])(?=.)", text)


def stem(word: str) -> str:
    """What the forms of an English, Russian or Korean word share. The word is in lower case."""
    if HANGUL[0] <= word[0] <= HANGUL[-1]:  # Particles and endings are joined to a stem, most often of two syllables.
        return word[:2]
    return sys.intern(_stemmer("russian" if "\u0400" <= word[0] <= "\u04ff" else "english")(word))


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem_word: Callable[[str], str] = Stemmer(language, 0).stemWord  # Its cache would take 2 MB, and spare no time.
    return stem_word


def phrase(text: str) -> str:
    """The words alone, spaced so that `in` matches whole words."""
    return f" {' '.join(words(text))} "


def overlap(one: frozenset[str], other: Collection[str]) -> float:
    """The share of all their distinct words that both have."""
    shared = len(one.intersection(other))
    return shared / (len(one) + len(other) - shared) if shared else 0.0
