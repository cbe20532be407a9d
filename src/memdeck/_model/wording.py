"""Find literal text at the edges of words, as a reader sees them."""

from __future__ import annotations

import re
import unicodedata

from .errors import Refusal

# Scripts that put no space between a word and the next, or its particle: Thai, Lao, Hangul, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])"


def whole_words(text: str) -> re.Pattern[str]:
    """`npm` is not in `pnpm` or `npm_config`, and is in `_npm_` and `npmを使う`."""
    if not text.strip():
        raise Refusal("The text to replace is empty.")
    if "\n" in text or "\r" in text:
        raise Refusal("The text to replace has to be on one line.")
    forms = dict.fromkeys([text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)])
    before = rf"(?<!{_LETTER})(?<!{_LETTER}_)(?<!{_LETTER}__)" if re.match(_LETTER, text) else ""
    after = rf"(?!_{{0,2}}{_LETTER})" if re.match(_LETTER, text[-1]) else ""
    return re.compile(f"{before}(?:{'|'.join(map(re.escape, forms))}){after}")
