"""Where an index line or a note's description repeats a fact, as a clause of its own."""

import re
from collections.abc import Collection

from .._markdown.matching import same_key

_BOUNDARY = re.compile(r"\A|\s*[—–|→]\s*|\s+(?:-{1,2}|->)\s+|[:;]\s+|(?<=[.!?])\s+|[：；]|(?<=。)|\s*\(|\)|\[|\]|\Z")
_MOST_BOUNDARIES = 24
_SHORTEST_CUT_OFF = 20


def echo_in(line: str, keys: Collection[str]) -> tuple[int, int] | None:
    """The span of the clause, or of the run of clauses, that is one of the facts with these keys."""
    boundaries = [match.span() for match in _BOUNDARY.finditer(line[:2000])][:_MOST_BOUNDARIES]
    for number, (_, start) in enumerate(boundaries):
        for end in (edge for span in boundaries[number + 1 :] for edge in span):
            clause = line[start:end]
            if clause.strip() and not line.endswith("](", 0, start) and _says(clause, keys):
                return start, start + len(clause.rstrip())
    return None


def _says(clause: str, keys: Collection[str]) -> bool:
    key = same_key(clause)
    # A long fact is cut short to fit a description or an index line.
    is_cut_off = clause.endswith(("…", "...")) and len(key) >= _SHORTEST_CUT_OFF
    return key in keys or (is_cut_off and any(whole.startswith(key) for whole in keys))


def with_echo_replaced(line: str, span: tuple[int, int], new: str, name: str) -> str:
    """Without `new` the clause goes, with what set it off. A link or a description then has the note's `name`."""
    before, after = line[: span[0]], line[span[1] :]
    if new or (before.endswith("[") and after.startswith("]")):
        return before + (" ".join(new.split()) or name) + after
    if before.endswith("(") and after.startswith(")"):
        return before[:-1].rstrip() + after[1:]
    rest = re.sub(r"\A[\s—–:;：；→-]+", "", after)
    return (before + rest if rest else before.rstrip(" —–:;：；→->")) or name
