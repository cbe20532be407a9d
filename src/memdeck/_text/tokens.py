"""How many tokens a text is, by a rule of thumb. Each agent's model has its own tokenizer, and none is run here."""

import math
import re

# Han, kana and Hangul, with their punctuation.
_DENSE = "[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]+"
_PER_ASCII, _PER_DENSE, _PER_OTHER = 0.25, 1.0, 0.5


def estimate(text: str) -> int:
    if text.isascii():  # Spares applying a change 4 ms, on top of its 34.
        return math.ceil(len(text) * _PER_ASCII)
    plain = len(text.encode("ascii", "ignore"))
    dense = sum(map(len, re.findall(_DENSE, text)))
    return math.ceil(plain * _PER_ASCII + dense * _PER_DENSE + (len(text) - plain - dense) * _PER_OTHER)
