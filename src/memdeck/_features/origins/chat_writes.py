"""Find the write in a transcript that first brought a fact's lines."""

import contextlib
import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from ..._agents.transcripts import EventKind, Turn
from ..._compare.line_keys import line_key
from ..._core.place import FileFact
from ..._markdown.document import Document
from ..._text.secrets import start_of
from .chat_cache import CachedEvent, hashed_path
from .chat_index import ChatIndex

TURNS_KEPT = 30
_PROMPTS_KEPT = 2  # The last is often "yes please".
_LONGEST_TURN = 20_000


@lru_cache(maxsize=8)  # Spares a cursor key 11 ms in a file of 2,700 lines.
def _line_counts(document: Document) -> Counter[str]:
    return Counter(map(line_key, document.lines))


def own_line_keys(located: FileFact) -> list[str]:
    """Of the fact's lines that its file has once. Of twins, nothing tells which one a write added."""
    file, fact = located
    keys = map(line_key, file.document.lines[fact.start : fact.end])
    return [key for key in keys if key and _line_counts(file.document)[key] == 1]


def last_write(
    index: ChatIndex, names: Collection[Path], keys: Sequence[str], before: float = math.inf
) -> list[CachedEvent]:
    """The copies of the call that completed these lines. Empty unless an agent added every one of them."""
    latest = []
    for key in keys:
        events = [e for e in index.cache.events(None, key) if e.kind != EventKind.PROPOSED and e.agent in index.readers]
        if not (copies := _adding(index, events, set(map(hashed_path, names)), before)):
            return []
        latest.append(copies)
    return max(latest, key=lambda copies: copies[0].time, default=[])


def _adding(
    index: ChatIndex, events: Sequence[CachedEvent], targets: Collection[int], before: float
) -> list[CachedEvent]:
    """The copies of the call that added the line. One taken out and put in after one prompt was only moved."""
    own = [event for event in events if event.target in targets and event.time < before]
    if not own or own[0].kind == EventKind.REMOVED:
        return []
    added = own[0]
    for other in events:
        is_removal = other.kind == EventKind.REMOVED and other.transcript == added.transcript
        if is_removal and other.time < before and _follow_one_prompt(index, other, added):
            return _adding(index, events, [other.target], other.time)
    return [event for event in own if event.call == added.call]


def _follow_one_prompt(index: ChatIndex, *events: CachedEvent) -> bool:
    with contextlib.suppress(OSError):
        chats = (index.readers[each.agent].turns_before(each.transcript, each.position) for each in events)
        one, other = ([turn for turn in up_to_last_prompts(chat) if turn.is_user] for chat in chats)
        return one == other
    return False


def up_to_last_prompts(backwards: Iterable[Turn]) -> list[Turn]:
    """In their order. Of what the model said in between, only the latest."""
    kept: list[Turn] = []
    for turn in backwards:
        if turn.is_user or len(kept) < TURNS_KEPT:
            kept.append(turn._replace(text=start_of(turn.text, _LONGEST_TURN)))
        if sum(each.is_user for each in kept) == _PROMPTS_KEPT:
            break
    return kept[::-1]
