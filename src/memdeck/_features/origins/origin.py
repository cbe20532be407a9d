"""Who put a fact there, when, and after which words. Where that is not certain, it is unknown."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..._agents.memory import MemoryFile
from ..._agents.transcripts import EventKind, Session, Turn
from ..._compare.line_keys import line_key
from ..._compare.ranking import Ranking
from ..._compare.terms import terms
from ..._core.place import AnyPlace, FileFact, Place, Waiting
from ..._core.snapshot import Snapshot
from ..._git import Blame, Git, GitFailed
from ..._text.encoding import split_lines
from .chat_cache import CachedEvent
from .chat_index import ChatIndex
from .chat_writes import TURNS_KEPT, last_write, own_line_keys, up_to_last_prompts
from .guess import says_most_of
from .own_history import OwnHistory, OwnStep

_TURNS_RANKED = 5_000


class Source(StrEnum):
    SESSION = "session"
    PROPOSAL = "proposal"
    MEMDECK = "memdeck"
    GIT = "git"
    UNKNOWN = "unknown"


class Chat(NamedTuple):
    session: Session | None
    turns: Sequence[Turn]  # In their order.

    @property
    def prompts(self) -> list[str]:
        return [turn.text for turn in self.turns if turn.is_user]


class Origin(NamedTuple):
    source: Source = Source.UNKNOWN
    time: float | None = None
    agent: str = ""
    chat: Chat | None = None  # What led up to the write. For a proposal it is a guess.
    chats_read: Sequence[Session] = ()  # By the run that proposed it.
    commit: Blame | None = None
    steps: Sequence[OwnStep] = ()  # What memdeck has done with it, in order.
    imported_from: str = ""


class Origins:
    def __init__(
        self, index: ChatIndex, state_folder: Path, blame: Callable[[MemoryFile], Mapping[int, Blame]]
    ) -> None:
        self._index = index
        self._history = OwnHistory(state_folder)
        self._blame = blame

    def of(self, snapshot: Snapshot, place: AnyPlace) -> Origin:
        """Of a waiting change, or of a fact in a file."""
        if place.waiting:
            return self.of_change(snapshot, place.waiting)
        return self.of_fact(Place(place.file, place.fact)) if place.fact else Origin()

    def of_fact(self, located: FileFact) -> Origin:
        file, fact = located
        keys = own_line_keys(located)
        origin = self._traced({file.path, file.content.path}, file.content.path, keys, math.inf) if keys else Origin()
        if origin.source is not Source.UNKNOWN:
            return origin
        lines = self._blame(file)
        if not all(number in lines for number in range(fact.start, fact.end)):
            return origin
        commit = max((lines[number] for number in range(fact.start, fact.end)), key=lambda each: each.time)
        return Origin(Source.GIT, commit.time, commit=commit)

    def of_change(self, snapshot: Snapshot, item: Waiting) -> Origin:
        proposal, change = item
        if source := proposal.imported_from(change):
            return Origin(Source.PROPOSAL, proposal.proposed_at(change), imported_from=source)
        names = {change.path, *(file.path for file in snapshot.files if file.content.path == change.path)}
        keys = list(filter(None, map(line_key, split_lines(change.added))))
        if proposal.has_happened:
            write = last_write(self._index, names, keys)
            return self._of_write(write) if write else Origin()
        events = (event for key in keys for event in self._index.cache.events(names, key))
        return self._of_proposal(events, change.added) or Origin()

    def _traced(self, names: Collection[Path], path: Path, keys: Sequence[str], before: float) -> Origin:
        write = last_write(self._index, names, keys, before)
        steps = (self._history.last(path, key, write[0].time if write else 0, before) for key in keys)
        step = max(filter(None, steps), key=lambda each: each.time, default=None)
        if step and step.is_removal:  # So whatever put it back left no record.
            return Origin()
        if step and step.earlier:
            source, key = step.earlier
            origin = self._traced(names if source == path else [source], source, [key], step.time)
        elif step and not step.proposed_for:
            origin = Origin()
        elif write and not step:
            origin = self._of_write(write)
        else:
            places = [*names, *(step.proposed_for if step else ())]
            events = [e for e in self._index.cache.events(places, keys[0]) if e.time < before]
            origin = self._of_proposal(events, " ".join(keys)) or Origin()
        if step is None:
            return origin
        if origin.source is Source.UNKNOWN:
            origin = Origin(Source.MEMDECK, step.time)
        return origin._replace(steps=(*origin.steps, step))

    def _of_write(self, copies: Sequence[CachedEvent]) -> Origin:
        """A fork copies its chat's rows. If nothing tells which is the original, no session is named."""
        first = copies[0]
        reader = self._index.readers[first.agent]
        chat = Chat(None, ())
        with contextlib.suppress(OSError):
            rivals = (e for e in copies if (e.may_be_copy, e.began) == (first.may_be_copy, first.began))
            sessions = {session.id: session for e in rivals if (session := reader.session(e.transcript, e.position))}
            session = sessions.popitem()[1] if len(sessions) == 1 else None
            chat = Chat(session, up_to_last_prompts(reader.turns_before(first.transcript, first.position)))
        return Origin(Source.SESSION, first.time, first.agent, chat)

    def _of_proposal(self, events: Iterable[CachedEvent], text: str) -> Origin | None:
        proposals = (e for e in events if e.kind == EventKind.PROPOSED and e.agent in self._index.readers)
        run = max(proposals, key=lambda event: event.time, default=None)
        if run is None:
            return None
        reader = self._index.readers[run.agent]
        sessions, chats = [], []
        with contextlib.suppress(OSError):
            paths = filter(Path.is_file, reader.chats_read_in(run.transcript))
            for path in sorted(paths, key=lambda path: -(reader.began(path) or 0)):
                if session := reader.session(path, 0):
                    sessions.append(session)
                    chats += _at_each_prompt(session, list(islice(reader.turns_before(path, None), _TURNS_RANKED)))
        return Origin(Source.PROPOSAL, run.time, run.agent, _likeliest(chats, sessions, text), sessions)


def _at_each_prompt(session: Session, backwards: Sequence[Turn]) -> list[Chat]:
    prompts = (at for at, turn in enumerate(backwards) if turn.is_user)
    return [Chat(session, up_to_last_prompts(backwards[at : at + TURNS_KEPT])) for at in prompts]


def _likeliest(chats: Sequence[Chat], latest_first: Sequence[Session | None], text: str) -> Chat | None:
    """By shared words. A run is set off by its newest chats, so of the prompts that fit about as well, theirs wins."""
    ranked = Ranking([terms(chat.prompts[-1]) for chat in chats]).closest(terms(text), lambda _: True)
    strong = [(chats[at], score) for at, score in ranked if says_most_of(chats[at].prompts[-1], text)]
    fitting = (chat for chat, score in strong if score >= strong[0][1] / 2)
    return min(fitting, key=lambda chat: latest_first.index(chat.session), default=None)


def blame_of(snapshot: Snapshot, file: MemoryFile) -> Mapping[int, Blame]:
    """In whichever repository has the file, such as that of the user's dotfiles."""
    git = Git.at(file.content.path.parent, snapshot.env)
    with contextlib.suppress(GitFailed):
        return git.blame(file.content.path) if git else {}
    return {}
