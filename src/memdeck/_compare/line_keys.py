"""Follow a fact through writes that are only known line by line."""

from collections import Counter
from collections.abc import Iterable

from .._markdown.matching import LIST_MARKER, same_key
from .words import phrase


def line_key(line: str) -> str:
    """The same under another list marker or indent. Empty for a line that says nothing of its own."""
    marker = LIST_MARKER.match(line)
    text = (line[marker.end() :] if marker else line).strip().removeprefix("\ufeff")
    return same_key(text) if any(map(str.isalnum, text)) and not text.startswith(("```", "~~~")) else ""


def gained_and_lost(old: Iterable[str], new: Iterable[str]) -> tuple[set[str], set[str]]:
    """The keys of the lines that a write added, and of those that it removed. One that only moved is neither."""
    before, after = Counter(old), Counter(new)
    gained, lost = (Counter(map(line_key, lines.elements())) for lines in (after - before, before - after))
    return set(gained - lost) - {""}, set(lost - gained) - {""}


def only_wrapped_anew(gained: set[str], lost: set[str], old: Iterable[str], new: Iterable[str]) -> set[str]:
    """Those of `gained` that join old lines, or are a piece of one that was split."""
    before, after = (phrase(" ".join(lines)) for lines in (old, new))
    gone = list(map(phrase, lost))
    split = [line for line in gone if line in after]

    def is_old(words: str) -> bool:
        is_joined = words in before and any(line in words for line in gone)
        return is_joined or any(words in line for line in split)

    return {key for key in gained if is_old(phrase(key))}
