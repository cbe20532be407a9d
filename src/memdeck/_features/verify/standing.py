"""What is left of each verdict now that time has passed: its fact may be kept or gone, and its evidence lapsed."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..._agents.memory import MemoryFile, Role
from ..._core.place import AnyFact, FileFact, Place, Waiting
from ..._core.snapshot import Snapshot
from ..._markdown.bans import ban_over, forbids_by_itself
from ..._markdown.document import Block, Document
from .code import Code
from .confirmed import Confirmed
from .stored import StoredVerdicts
from .verdict import CALL_FOR_A_FIX, Evidence, FactName, Ruling, Verdict, file_name, hashed_fact, path_of

_VERIFIED_ROLES = (Role.INSTRUCTIONS, Role.IMPORT, Role.INDEX, Role.NOTE)
_BY_HASH: WeakKeyDictionary[Document, dict[str, Block]] = WeakKeyDictionary()


class Lapse(NamedTuple):
    was: Evidence
    why: str


class Standing(NamedTuple):
    ruling: Ruling
    verdict: Verdict | None = None  # None for a fact that is kept.
    evidence: Sequence[Evidence] = ()  # Where it is now; as it was, if it has lapsed.
    lapses: Sequence[Lapse] = ()
    other: AnyFact | None = None


class Verdicts:
    """With the `code` of an earlier one, only the verdicts are read again, and no evidence that it has checked."""

    def __init__(self, snapshot: Snapshot, code: Code | None = None) -> None:
        self.snapshot = snapshot
        self.stored = StoredVerdicts(snapshot)
        self.confirmed = Confirmed(snapshot)
        self.code = code or Code(snapshot)
        self._file_names: dict[Path, str] = {}

    def name_of(self, place: AnyFact) -> FactName:
        return FactName(self._file_name(path_of(self.snapshot, place)), hashed_fact(place.fact.text))

    def is_kept(self, place: AnyFact) -> bool:
        """A verdict that was asked for afterwards overrules that."""
        name = self.name_of(place)
        entry = self.stored.latest.get(name)
        return self.confirmed.since_ns.get(name.text_hash, -1) > (entry.stored_ns if entry else 0)

    def of(self, place: AnyFact) -> Standing | None:
        if not self.stored.latest and not self.confirmed.since_ns:
            return None
        if self.is_kept(place):
            return Standing(Ruling.KEPT)
        entry = self.stored.latest.get(self.name_of(place))
        return self._standing(entry.verdict) if entry else None

    def of_all(self, places: Sequence[AnyFact], checkpoint: Callable[[], None] = lambda: None) -> list[Standing | None]:
        entries = (self.stored.latest.get(self.name_of(place)) for place in (places if self.stored.latest else ()))
        self.code.look_for(item for entry in entries if entry for item in entry.verdict.evidence)
        found = []
        for place in places:
            checkpoint()
            found.append(self.of(place))
        return found

    def refute(self, item: Waiting) -> bool:
        """Whether a verdict speaks against a fact that the change adds."""
        standings = (self.of(Place(item, fact)) for fact in item.change.facts)
        return any(standing and standing.ruling in CALL_FOR_A_FIX for standing in standings)

    def in_files(
        self, *given: Ruling, checkpoint: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[FileFact, Standing]]:
        """The facts that were once given one of these rulings, in their files' order, with how each stands now."""
        names = (name for name, entry in self.stored.latest.items() if entry.verdict.ruling in given)
        order = {name: at for at, name in enumerate(self._files)} if self.stored.latest else {}
        found = sorted(
            (order[name.file], place.fact.start, place) for name in names if (place := self._in_its_file(name))
        )
        places = [place for _, _, place in found]
        for place, standing in zip(places, self.of_all(places, checkpoint), strict=True):
            if standing:
                yield place, standing

    def _standing(self, verdict: Verdict) -> Standing | None:
        other = verdict.other and (self._in_its_file(verdict.other) or self._waiting.get(verdict.other))
        if verdict.other and not other:
            return None
        rechecked = [(item, self.code.rechecked(item, verdict.commit)) for item in verdict.evidence]
        lapses = [Lapse(was, now) for was, now in rechecked if isinstance(now, str)]
        evidence = [was if isinstance(now, str) else now for was, now in rechecked]
        return Standing(Ruling.LAPSED if lapses else verdict.ruling, verdict, evidence, lapses, other)

    def _in_its_file(self, name: FactName) -> FileFact | None:
        file = self._files.get(name.file)
        if file is None:
            return None
        if file.document not in _BY_HASH:
            _BY_HASH[file.document] = {hashed_fact(fact.text): fact for fact in reversed(file.document.facts)}
        fact = _BY_HASH[file.document].get(name.text_hash)
        return Place(file, fact) if fact else None

    def _file_name(self, path: Path) -> str:
        if path not in self._file_names:
            self._file_names[path] = file_name(self.code.root, path)
        return self._file_names[path]

    @cached_property
    def _files(self) -> dict[str, MemoryFile]:
        return {self._file_name(file.content.path): file for file in self.snapshot.files}

    @cached_property
    def _waiting(self) -> dict[FactName, AnyFact]:
        places = (Place(item, fact) for item in self.snapshot.waiting() for fact in item.change.facts)
        return {self.name_of(place): place for place in places}


@lru_cache(maxsize=1)  # The inbox, the checks and an action all ask.
def verdicts_of(snapshot: Snapshot) -> Verdicts:
    return Verdicts(snapshot)


def is_verified(file: MemoryFile) -> bool:
    """Whether it is memory of this project that memdeck may edit."""
    return file.role in _VERIFIED_ROLES and not file.locked


def facts_in(files: Sequence[MemoryFile]) -> list[FileFact]:
    return [Place(file, fact) for file in files if is_verified(file) for fact in file.document.facts]


def not_kept(snapshot: Snapshot) -> list[FileFact]:
    verdicts = verdicts_of(snapshot)
    return [place for place in facts_in(snapshot.files) if not verdicts.is_kept(place)]


def is_ban(place: AnyFact) -> bool:
    return forbids_by_itself(place.fact) or bool(not place.waiting and ban_over(place.file.document, place.fact))
