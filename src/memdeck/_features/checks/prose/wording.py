"""The word lists of wording.toml."""

from pathlib import Path

from ...._text.word_lists import WordLists

_WORDS = WordLists(Path(__file__).with_name("wording.toml"))
any_of, listed = _WORDS.any_of, _WORDS.listed
