"""What an agent has no need to be offered: it gets it, it waits for it, or the user has turned it down."""

from collections.abc import Iterator
from pathlib import Path

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Status, Tier
from ..._core.imported import Imported
from ..._core.snapshot import Snapshot
from ..._disk.draft import Draft
from ..._markdown.document import Block, Document, parse
from ..._markdown.matching import same_key
from ..._markdown.placing import in_full
from ..._system.paths import slashed
from ..._text.secrets.redaction import REDACTED
from ..forgotten.recognising import recogniser_for
from .export import without_secrets
from .pages import private_files

_NOT_MEMORY = (Role.DERIVED, Role.LINKED, Role.DIGEST, Role.SKILL, Role.FOREIGN, Role.SHADOWED)


class Known:
    """Of the agent as it would be with all that waits applied."""

    def __init__(self, snapshot: Snapshot, agent: Agent, folder: Path, subagent: str) -> None:
        draft, waiting = Draft(snapshot.disk, convert=True), Imported(agent)
        waiting.take(draft, waiting.changes)
        self.agent = type(agent)(snapshot.view.imagining(draft.files()))
        self.files = private_files(self.agent, subagent)
        self._recogniser = recogniser_for(snapshot)
        self._folder = folder
        self._senses: set[str] = set()
        self._redacted: set[str] | None = None
        self._texts: list[str] = []
        proposed = (parse(change.added) for proposal in agent.proposals for change in proposal.changes)
        for document in (*(file.document for file in self._gotten(subagent)), *proposed):
            self.add(document)

    def _gotten(self, subagent: str) -> Iterator[MemoryFile]:
        own = {file.path for file in self.files.values()}
        for file in self.agent.memory_files:
            is_read = file.status is not Status.NOT_LOADED and file.role not in _NOT_MEMORY and not file.subagent
            if (is_read and not subagent) or file.path in own:
                yield file

    def add(self, document: Document) -> None:
        self._texts += [in_full(document, fact) for fact in document.facts]
        self._senses |= self.senses(document)
        self._redacted = None

    def senses(self, document: Document) -> set[str]:
        return {self.sense(document, fact) for fact in document.facts}

    def sense(self, document: Document, fact: Block) -> str:
        return self._key(in_full(document, fact))

    def _key(self, text: str) -> str:
        """Whether a path into the memory folder is written in full makes no difference."""
        return same_key(slashed(text).replace(f"{slashed(self._folder)}/", ""))

    def has(self, document: Document, fact: Block) -> bool:
        if REDACTED in fact.text and self._redacted is None:
            self._redacted = {self._key(without_secrets(text)) for text in self._texts}
        sense = self.sense(document, fact)
        return sense in self._senses or sense in (self._redacted or ())

    def is_turned_down(self, fact: Block) -> bool:
        return bool(self._recogniser.turned_down(fact, Tier.PRIVATE))

    def document_of(self, path: Path) -> Document:
        file = self.files.get(path.relative_to(self._folder).as_posix())
        return file.document if file else parse("")
