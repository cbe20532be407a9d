"""The word lists of wording.toml, as patterns."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files

_UNSPACED_LANGUAGES = ("zh", "ja", "ko")
# Letters that continue a word. Chinese, Japanese and Korean may follow a Latin word without a space.
LETTER = r"[0-9A-Za-z_\u00c0-\u052f]"


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))


def listed(kind: str) -> list[str]:
    """In every language."""
    return [word for words in _lists()[kind].values() for word in words]


def any_of(kind: str) -> str:
    """A pattern for any word of this kind, in any language. It is for text in lower case."""
    spaced: list[str] = []
    unspaced: list[str] = []
    for language, words in _lists()[kind].items():
        (unspaced if language in _UNSPACED_LANGUAGES else spaced).extend(map(_pattern, words))
    whole_word = rf"(?<!{LETTER})(?<!-)(?:{'|'.join(spaced)})(?!{LETTER})"
    return f"(?:{'|'.join([whole_word, *unspaced])})"


def _pattern(word: str) -> str:
    return re.escape(word).replace(r"\*", f"{LETTER}*").replace("'", "['’]").replace(r"\ ", r"\s")
