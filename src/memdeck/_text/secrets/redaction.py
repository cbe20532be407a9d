"""Take secrets out of a text, and know its lines again in a file that still has them."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Collection

from ..encoding import split_lines
from ..patterns import on_first_use
from . import secrets
from .judging import is_plain_word

REDACTED = "REDACTED"
_UNMISTAKABLE = 12  # From this length a value counts within a longer word too, and in any letter case.
_SHORTEST_PART = 4
_CUT_OFF = on_first_use(r"\S+(?=…|\.\.\.)")


class Redaction:
    """A password that is a plain word goes only where the text gives it as a password."""

    def __init__(self, values: Collection[str]) -> None:
        self._words = set(filter(is_plain_word, values))
        lines = {line.strip() for value in set(values) - self._words for line in value.split("\n")} - {"", REDACTED}
        self._values = sorted({each for line in lines for each in spellings(line)}, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_pattern, self._values)) or "(?!)")

    def __call__(self, text: str) -> str:
        for start, end in reversed(given_as_passwords(self._words, text)):
            text = text[:start] + REDACTED + text[end:]
        lower = text.lower()
        if any(value.lower() in lower for value in self._values):
            text = self._pattern.sub(REDACTED, text)
        return _CUT_OFF.sub(self._without_opening, text) if self._values and ("…" in text or "..." in text) else text

    def _without_opening(self, match: re.Match[str]) -> str:
        """A label or an index line may end in the middle of a secret."""
        word = match[0]
        for value in self._values:
            start = word.find(value[:_SHORTEST_PART])
            if start >= 0 and value.startswith(word[start:]) and len(value) > _SHORTEST_PART:
                return word[:start] + REDACTED
        return word


def given_as_passwords(words: Collection[str], text: str) -> list[tuple[int, int]]:
    found = secrets(text) if any(word in text for word in words) else ()
    return [(start, end) for _, start, end in found if text[start:end].rstrip("_") in words]


def _pattern(value: str) -> str:
    if len(value) >= _UNMISTAKABLE:
        return f"(?i:{re.escape(value)})"
    return rf"(?:(?<![A-Za-z0-9])|(?<=\\[nt])){re.escape(value)}(?![A-Za-z0-9])"


def spellings(text: str) -> set[str]:
    """As it is, in JSON, and in JSON within JSON, as when one chat has read another."""
    once = {json.dumps(text, ensure_ascii=is_ascii)[1:-1] for is_ascii in (False, True)}
    return {text, *once, *(json.dumps(each, ensure_ascii=False)[1:-1] for each in once)}


def unredacted(old: str, new: str, present: str) -> str | None:
    """If `old` is `present` redacted: `new`, with the lines that it shares with `old` as `present` has them."""
    old_lines, present_lines = split_lines(old), split_lines(present)
    if len(old_lines) != len(present_lines):
        return None
    whole: defaultdict[str, deque[str]] = defaultdict(deque)
    for line, original in zip(old_lines, present_lines, strict=True):
        if line != original and not _is_redaction(line, original):
            return None
        whole[line].append(original)
    return "".join(whole[line].popleft() if whole[line] else line for line in split_lines(new))


def _is_redaction(line: str, original: str) -> bool:
    first, *rest = line.split(REDACTED)
    if not rest or not original.startswith(first):
        return False
    at = len(first)
    for part in rest[:-1]:
        if (found := original.find(part, at + 1)) < 0:
            return False
        at = found + len(part)
    return original[at + 1 :].endswith(rest[-1])
