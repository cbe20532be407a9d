"""Lists of words in many languages, as patterns."""

import re
from functools import cached_property
from pathlib import Path

_UNSPACED_LANGUAGES = ("zh", "ja", "ko")
# Letters that continue a word. Chinese, Japanese and Korean may follow a Latin word without a space.
LETTER = r"[0-9A-Za-z_\u00c0-\u052f]"


class WordLists:
    """A TOML file with a table for each kind of word, and in it a list for each language."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _lists(self) -> dict[str, dict[str, list[str]]]:
        import tomli  # Late: the first paint reads no list.

        return tomli.loads(self._path.read_text("utf-8"))

    def listed(self, kind: str) -> list[str]:
        """In every language."""
        return [word for words in self._lists[kind].values() for word in words]

    def any_of(self, kind: str) -> str:
        """A pattern for any word of this kind, in any language. It is for text in lower case."""
        spaced: list[str] = []
        unspaced: list[str] = []
        for language, words in self._lists[kind].items():
            (unspaced if language in _UNSPACED_LANGUAGES else spaced).extend(map(_pattern, words))
        whole_word = rf"(?<!{LETTER})(?<!-)(?:{'|'.join(spaced)})(?!{LETTER})"
        return f"(?:{'|'.join([whole_word, *unspaced])})"


def _pattern(word: str) -> str:
    return re.escape(word).replace(r"\*", r"\w*").replace("'", "['’]").replace(r"\ ", r"\s")
