"""What `import` offers an agent, as one proposal in its inbox."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import count, groupby
from pathlib import Path

from .._agents import AGENTS
from .._agents.agent import Agent
from .._agents.memory import MemoryFile, Tier
from .._agents.parts import Notes
from .._agents.proposal import Decision, Proposal, Readiness
from .._compare.changes import Change, ChangeKind
from .._disk.draft import Draft
from .._markdown.dialect import MARKDOWN, joined
from .._markdown.document import Block, parse
from .._markdown.placing import Setting, below, heading_over, in_full, placed, sense
from .._markdown.pointers import names, relinked
from .._system.paths import folded
from .._text.display import first_few, quoted
from .._text.encoding import terminated
from .._text.errors import LeftAlone
from .offers import NewerFormat, Offer, Offers, path_of, store, unpacked

_SKILL = "SKILL.md"


def instruction_names() -> set[str]:
    return {name for agent in AGENTS.values() for name in agent.instruction_names}


def notes_of(agent: Agent, subagent: str) -> Notes | None:
    return agent.subagent_notes(subagent) if subagent else agent.notes


def private_main(agent: Agent, subagent: str = "") -> Path | None:
    """The file in which its private memory, or its subagent's, begins."""
    if not subagent:
        return agent.main_path(Tier.PRIVATE)
    return notes.index if (notes := agent.subagent_notes(subagent)) else None


def free_path(agent: Agent, folder: Path, name: str, taken: Collection[Path]) -> Path:
    """For a new note. It is numbered if its name is taken in any letter case, or would load as something else."""
    path = folder / name
    if agent.disk.real(path.parent) != agent.disk.real(folder) / Path(name).parent:  # A link would lead it elsewhere.
        path = folder / path.name
    beside = [*agent.disk.names(path.parent), *(other.name for other in taken if other.parent == path.parent)]
    used = set(map(folded, [*beside, *instruction_names(), _SKILL, *([agent.index.name] if agent.index else [])]))
    paths = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(each for each in paths if folded(each.name) not in used)


class Imported(Proposal):
    kind = "import"
    is_agents_own = False

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.disk, agent.name, self.kind, Tier.PRIVATE, path_of(agent.view, agent.name))
        self._agent = agent
        self._mains: dict[str, Path | None] = {}
        self._offers: dict[str, Offer] = {}
        content = self.disk.read(self.path)
        try:
            offers = unpacked(content.text).offers if content.exists else ()
        except ValueError as error:
            self._fail(Readiness.BROKEN, f"{self.path} cannot be read: {content.problem or error}.")
            self.locked = "a newer memdeck wrote it" if isinstance(error, NewerFormat) else ""
            return
        self._mains = {name: private_main(agent, name) for name in {offer.subagent for offer in offers}}
        changes: list[Change] = []
        notes: list[Path] = []
        for offer in offers:
            key = "\0".join([offer.subagent, offer.file, *offer.headings, *offer.leads, offer.text])
            while key in self._offers:
                key += "\0"
            self._offers[key] = offer
            changes.append(self._change(key, offer, notes))
        self.changes = changes
        self.reason = f"It is from {first_few(list(dict.fromkeys(offer.source for offer in offers)))}."
        if None in self._mains.values():
            self.status, self.reason = Readiness.BLOCKED, f"{agent.title} has no private memory here any more."

    def _main(self, subagent: str) -> Path:
        return self._mains[subagent] or self.path

    def _change(self, key: str, offer: Offer, notes: list[Path]) -> Change:
        facts, main = tuple(parse(offer.text).facts), self._main(offer.subagent)
        if offer.is_note:
            notes.append(path := free_path(self._agent, main.parent, offer.file, notes))
            pointer = relinked(offer.pointer, main.parent, self._agent.env.home, {main.parent / offer.file: path})
            title = f"{path.name} (new file)"
            return Change(key, ChangeKind.ADD, title, self.disk.real(path), "", offer.text, facts, True, pointer)
        path = main.parent / offer.file if offer.file else main
        return Change(key, ChangeKind.ADD, _title(offer, facts), self.disk.read(path).path, "", offer.text, facts)

    def standing_alone(self, change: Change) -> str:
        offer = self._offers[change.key]
        return "" if offer.is_note or not offer.leads else below(offer.leads, offer.text)

    def bans_brought(self, change: Change) -> set[str]:
        offer = self._offers[change.key]
        above = (block for text in (*offer.headings, *offer.leads) for block in parse(text).blocks)
        return {block.key.rstrip(":") + end for block in above for end in ("", ":")}

    def imported_from(self, change: Change) -> str:
        return self._offers[change.key].source if change.key in self._offers else ""

    def proposed_at(self, change: Change) -> float:
        return self._offers[change.key].time if change.key in self._offers else self.time

    def remarks(self, change: Change) -> list[str]:
        offer = self._offers.get(change.key)
        if offer is None:
            return []
        found = list(self.import_warnings(change))
        if offer.is_note and change.path.name != Path(offer.file).name:
            found.append(f"The name {offer.file} has been taken since, so it becomes {change.path.name}.")
        return found

    def import_warnings(self, change: Change) -> Iterator[str]:
        """Text from elsewhere can make the agent load any of the user's files."""
        offer = self._offers[change.key]
        text = "\n\n".join([*offer.headings, below(offer.leads, offer.pointer if offer.is_note else offer.text)])
        found = list(self._agent.imports(text, self._main(offer.subagent)))
        found += self._agent.imports(offer.text, change.path) if offer.is_note else ()
        if words := list(dict.fromkeys(each.written for each in found)):
            yield f"{self._agent.title} reads {first_few(words)} as an import of a file. Backticks prevent that."

    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        additions: list[tuple[str, str, Setting, str]] = []
        for change in changes:
            offer = self._offers[change.key]
            draft.warnings += self.import_warnings(change)
            setting = Setting(offer.headings, offer.leads)
            if offer.is_note:
                draft.write(change.path, offer.text)
                additions += [(offer.subagent, "", setting, change.pointer)] if change.pointer else []
            elif self.is_redundant(change):
                draft.warnings.append(f"{change.path.name} has {quoted(change.title)} by now, so it is left out.")
            else:
                additions.append((offer.subagent, offer.file, setting, offer.text))
        for (subagent, name, setting), run in groupby(additions, key=lambda addition: addition[:3]):
            self._add(draft, subagent, name, setting, joined([markdown for *_, markdown in run]))

    def _add(self, draft: Draft, subagent: str, name: str, setting: Setting, markdown: str) -> None:
        file, notes = self._file(subagent, name), notes_of(self._agent, subagent)
        if file.why_read_only:
            raise LeftAlone(file.path, file.why_read_only)
        text = draft.text(file.source)
        if text is None and name and notes:  # Its note has gone, or was turned down.
            text = notes.new_note(file.path.stem, placed("", MARKDOWN, setting, markdown))
            draft.write(file.source, text)
            if not names(draft.text(self._file(subagent, "").source) or "", file.path, notes.index.parent):
                self._add(draft, subagent, "", Setting(), notes.pointer(file.path, text))
        else:
            draft.write(file.source, placed(file.first_text if text is None else text, file.dialect, setting, markdown))

    def _file(self, subagent: str, name: str) -> MemoryFile:
        main = self._mains[subagent]
        assert main is not None
        path = main.parent / name if name else main
        return self._files.get(path) or self._agent.new_file(Tier.PRIVATE, path)

    @cached_property
    def _files(self) -> dict[Path, MemoryFile]:
        return {file.path: file for file in self._agent.memory_files if self.disk.read(file.source).exists}

    def is_redundant(self, change: Change) -> bool:
        offer = self._offers[change.key]
        if offer.is_note or self._mains[offer.subagent] is None:
            return False
        document, new = self._file(offer.subagent, offer.file).document, parse(below(offer.leads, offer.text))
        heading = next((block.key for each in offer.headings[-1:] for block in parse(each).blocks), "")
        return bool(new.facts) and all(
            any(
                sense(document, twin) == sense(new, fact) and heading_over(document, twin) == heading
                for twin in document.by_key.get(fact.key, ())
            )
            for fact in new.facts
        )

    def settle(self, draft: Draft, decision: Decision) -> None:
        if not decision:
            return
        if self.locked:
            raise LeftAlone(self.path, self.locked)
        left = [change.key for change in decision.waiting(self.changes) if change.key in self._offers]
        texts = {key: terminated(decision.reworded.get(key, self._offers[key].text)) for key in left}
        self._store(draft, [self._offers[key]._replace(text=texts[key]) for key in left])

    def extend(self, draft: Draft, offers: Sequence[Offer]) -> None:
        self._store(draft, [*self._offers.values(), *offers])

    def _store(self, draft: Draft, offers: Sequence[Offer]) -> None:
        store(draft, self.path, Offers(str(self._agent.project), self.agent, offers))


def _title(offer: Offer, facts: Sequence[Block]) -> str:
    """With what governs the fact. A label says nothing without what it introduces."""
    whole = parse("\n\n".join([*offer.headings, below(offer.leads, offer.text)]))
    if not 0 < len(facts) <= len(whole.facts):
        return offer.text.strip()
    first, *rest = whole.facts[-len(facts) :]
    children = "; ".join(fact.text for fact in rest if fact.parent == first.start) if first.is_lead_in else ""
    return f"{in_full(whole, first)} {children}".rstrip()
