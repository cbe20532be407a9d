"""Offer an agent, in its inbox, what the sources have and it lacks."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..._agents import AGENTS
from ..._agents.agent import Agent
from ..._agents.memory import Role, Tier
from ..._core.imported import Imported, free_path
from ..._core.offers import Offer
from ..._core.snapshot import Snapshot
from ..._markdown.bans import labels
from ..._markdown.dialect import MARKDOWN, joined
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.front_matter import field_of, with_field
from ..._markdown.outline import title_of
from ..._markdown.placing import Setting, governors, setting_of
from ..._markdown.pointers import names, pointers, referrers
from ..._text import limits
from ..._text.display import count, first_few
from ..._text.errors import LeftAlone, NeedsAgent, Refusal
from ..writing.action import Action
from ..writing.places import main_file
from .adapting import flattened, own_pointer, own_words, says_more, with_notes_moved
from .export import UpToDate
from .known import Known
from .pages import Page, Source, local, memory_folder

Routes = Mapping[str, Sequence[Source]]  # By the name of the agent that is to get them.


def receivers(snapshot: Snapshot, giver: str = "") -> list[Agent]:
    return [agent for agent in snapshot.agents if agent.name != giver and memory_folder(agent)]


def routes(snapshot: Snapshot, sources: Sequence[Source], giver: str = "", chosen: str = "") -> Routes:
    """Unless an agent is `chosen`, an export goes back to the agents that it came from, and else to the only one."""
    if chosen and chosen == giver:
        raise Refusal(f"{AGENTS[giver].title} has its own memory already. Choose another agent to get it.")
    able = [agent.name for agent in receivers(snapshot, giver)]
    if chosen or len(able) == 1:
        name = chosen or able[0]
        return {name: sorted(sources, key=lambda source: source.agent != name)}
    if all(source.agent in able for source in sources):
        return {source.agent: [source] for source in sources}
    raise NeedsAgent(f"Which agent is to get it: {' or '.join(able)}?" if able else "No agent here could take it.")


def offer(action: Action, found: Routes, warnings: Sequence[str] = ()) -> str:
    action.draft.warnings += warnings
    labels = [label for name, sources in found.items() if (label := _offer_to(action, name, sources))]
    if not labels:
        titles = " and ".join(AGENTS[name].title for name in found)
        raise UpToDate(" ".join([f"There is nothing new for {titles}.", *action.draft.warnings]))
    return f"Offer {' and '.join(labels)}"


def _offer_to(action: Action, name: str, sources: Sequence[Source]) -> str:
    agent = action.snapshot.agent(name)
    if memory_folder(agent) is None:
        raise Refusal(f"{agent.title} has no private memory of this project to write to. {agent.why_no_private_memory}")
    if (main := main_file(agent, Tier.PRIVATE)).why_read_only:
        raise LeftAlone(main.path, main.why_read_only)
    waiting = Imported(agent)
    if not waiting.can_apply:
        raise Refusal(f"An earlier import is {waiting.status}. {waiting.reason}")
    lacking = _Lacking(action.snapshot, agent)
    offers = [each._replace(source=source.title, time=time.time()) for source in sources for each in lacking.of(source)]
    if len(offers) > limits.IMPORTED_CHANGES:
        raise Refusal(f"That makes {len(offers):,} changes, and memdeck's limit is {limits.IMPORTED_CHANGES:,}.")
    action.draft.warnings += lacking.remarks()
    if offers:
        waiting.extend(action.draft, offers)
        after = Imported(type(agent)(agent.view.imagining(action.draft.files())))
        action.draft.warnings += (
            text for each in after.changes[-len(offers) :] for text in after.import_warnings(each)
        )
    return f"{agent.title} {count(len(offers), 'change')}" if offers else ""


class _Lacking:
    def __init__(self, snapshot: Snapshot, agent: Agent) -> None:
        self._agent, self._home = agent, agent.env.home
        self._main = main_file(agent, Tier.PRIVATE)
        self._folder = self._main.path.parent
        self._known = Known(snapshot, agent, self._folder)
        self._new_notes: list[Path] = []
        self._had: set[str] = set()
        self._turned_down: set[str] = set()
        self._long_code: list[str] = []
        self._said: list[str] = []

    def remarks(self) -> Iterator[str]:
        title = self._agent.title
        if self._had:
            yield f"Not offered: {count(len(self._had), 'fact')} that {title} has, or has in its inbox."
        if self._turned_down:
            yield f"Not offered: {count(len(self._turned_down), 'fact')} that you have deleted or discarded before."
        if self._long_code:
            yield f"{title} keeps one line for each fact, so longer code is left out: {first_few(self._long_code)}."
        yield from self._said

    def of(self, source: Source) -> list[Offer]:
        pages = [page._replace(text=local(self._agent, page.text)) for page in source.pages]
        offers = list(self._with_notes(source, pages) if self._agent.notes else self._without_notes(pages))
        for page in pages:
            self._known.add(parse(page.text))
        return offers

    def _without_notes(self, pages: Sequence[Page]) -> Iterator[Offer]:
        notes = {self._folder / page.name: page.text for page in pages if page.is_note}
        for page in pages:
            document = parse(flattened(page, self._long_code).text)
            lines = list(document.lines)
            for fact in document.facts:
                if named := self._named_in(fact.text, notes):
                    is_worth_it = says_more(fact.text, named[0], notes[named[0]])
                    lines[fact.start] = own_words(lines[fact.start]) if is_worth_it else ""
            file = self._agent.new_file(Tier.PRIVATE, self._folder / page.name)
            is_own = file.dialect is not MARKDOWN and not page.is_note and file.path != self._main.path
            yield from self._facts(parse("".join(lines)), page.name if is_own else "", {})

    def _with_notes(self, source: Source, pages: Sequence[Page]) -> Iterator[Offer]:
        notes = self._agent.notes
        assert notes is not None
        usable = self._usable([page for page in pages if page.is_note])
        twins = {page.name: twin for page in usable if (twin := self._twin(page))}
        new = [page for page in usable if page.name not in twins and self._is_wanted(parse(page.text))]
        paths = {name: self._folder / twin for name, twin in twins.items()} | {p.name: self._place(p) for p in new}
        moves = {self._folder / name: path for name, path in paths.items() if path != self._folder / name}
        texts = {p.name: with_notes_moved(p.text, self._folder / p.name, self._home, moves) for p in pages}
        every = {paths.get(p.name, self._folder / p.name): texts[p.name] for p in pages if p.is_note}
        indexes = [page for page in pages if not page.is_note]
        index_text = "\n".join(texts[page.name] for page in indexes)
        reached = referrers(self._main.path, index_text, list(every), every.__getitem__, self._home)
        waiting: dict[Path, Offer] = {}
        for page in new:
            path, text = paths[page.name], texts[page.name]
            text = with_field(text, "name", path.stem) if path.name != Path(page.name).name else text
            text = text if source.agent == self._agent.name else notes.adopted(path.stem, text)
            waiting[path] = Offer(text, path.relative_to(self._folder).as_posix(), is_note=True)

        def pointer_to(path: Path, line: str = "") -> str:
            if line and source.agent == self._agent.name:
                return line
            return own_pointer(notes, self._home, path, waiting[path].text, line, field_of(every[path], "description"))

        for page in indexes:
            document, instead = parse(texts[page.name]), dict[Block, Offer | None]()
            for fact in (fact for fact in document.facts if fact.parent < 0 and fact.kind is not Kind.CODE):
                named, line = self._named_in(fact.text, every), MARKDOWN.extract(document, fact)
                if len(named) == 1 and named[0] in waiting:
                    headings, leads = self._setting(document, fact, "")
                    pointer = pointer_to(named[0], line) if fact.kind is not Kind.ROW else line
                    instead[fact] = waiting.pop(named[0])._replace(pointer=pointer, headings=headings, leads=leads)
                elif len(named) == 1 and not self._is_worth_offering(fact, named[0], named[0] in paths.values()):
                    instead[fact] = None
            yield from self._facts(document, "", instead)
        for path, note in waiting.items():
            yield note if path in reached else note._replace(pointer=pointer_to(path))
        for name, twin in twins.items():
            yield from self._facts(parse(texts[name]), twin, {})

    def _usable(self, pages: Sequence[Page]) -> list[Page]:
        """Those that the agent would take for notes, and not for a skill or the like."""
        paths = {page.name: free_path(self._agent, self._folder, page.name, ()) for page in pages}
        files = {self._agent.disk.real(paths[page.name]): page.text.encode() for page in pages}
        imagined = type(self._agent)(self._agent.view.imagining(files))
        notes = {file.path for file in imagined.own_files if file.role is Role.NOTE and file.tier is Tier.PRIVATE}
        if others := [page.name for page in pages if paths[page.name] not in notes]:
            self._said.append(f"Left out, as {self._agent.title} would not take it for a note: {first_few(others)}.")
        return [page for page in pages if page.name not in others]

    def _twin(self, page: Page) -> str:
        """The agent's own version of a note: under its name or a numbered one, with a fact or the description alike."""
        document, description = parse(page.text), field_of(page.text, "description")
        senses = {self._known.sense(document, fact) for fact in document.facts if not fact.is_lead_in}
        named = re.compile(rf"{re.escape(page.name.removesuffix('.md'))}(-\d+)?\.md")
        for name, file in self._known.files.items():
            if file.role is Role.NOTE and named.fullmatch(name) and not file.why_read_only:
                is_described_alike = description and description == field_of(file.content.text, "description")
                if is_described_alike or file.content.text == page.text or senses & self._known.senses(file.document):
                    return name
        return ""

    def _place(self, page: Page) -> Path:
        self._new_notes.append(path := free_path(self._known.agent, self._folder, page.name, self._new_notes))
        if path != self._folder / page.name:
            self._said.append(f"The name {page.name} is not free, so that note is offered as {path.name}.")
        return path

    def _is_wanted(self, note: Document) -> bool:
        facts = [fact for fact in note.facts if not fact.is_lead_in] or note.facts
        if not facts:
            return bool(note.blocks)
        return any(self._is_new(note, fact, is_counted=False) for fact in facts) or any(
            self._is_new(note, fact) for fact in facts
        )

    def _is_new(self, document: Document, fact: Block, is_counted: bool = True) -> bool:
        is_had = self._known.has(document, fact)
        if not is_had and not self._known.is_turned_down(fact):
            return True
        if is_counted:
            (self._had if is_had else self._turned_down).add(fact.key)
        return False

    def _named_in(self, text: str, notes: Mapping[Path, str]) -> list[Path]:
        found = {each.target for each in pointers(text, self._folder, self._home)}.intersection(notes)
        return sorted(found) or [note for note in notes if "[[" in text and names(text, note, self._folder)]

    def _is_worth_offering(self, pointer: Block, note: Path, is_there: bool) -> bool:
        """A line about a note that is not offered whole."""
        index = self._known.document_of(self._main.path)
        own = [fact.text for fact in index.facts if note.stem in fact.text and names(fact.text, note, self._folder)]
        note_text = self._known.document_of(note).text
        return is_there and (not own or pointer.has_children or says_more(pointer.text, note, f"{own} {note_text}"))

    def _facts(self, document: Document, name: str, instead: Mapping[Block, Offer | None]) -> Iterator[Offer]:
        """A fact goes with its children, and a lead-in with each fact that it governs."""
        leads = {block for fact in document.facts for block in governors(document, fact) if not block.has_children}
        done = 0
        for number, fact in enumerate(document.facts):
            if fact.start < done or fact in leads:
                continue
            if fact in instead:
                done = fact.stop
                yield from filter(None, [instead[fact]])
                continue
            whole = [fact, *_code_introduced(fact, document.facts[number + 1 : number + 2])]
            if not self._is_new(document, whole[-1]):
                # The children of a fact that is known may be new. Those of one that is turned down go with it.
                done = whole[-1].end if self._known.has(document, whole[-1]) else whole[-1].stop
            elif not fact.has_children or not fact.is_lead_in or self._has_new_children_only(document, fact):
                done = whole[-1].stop
                text = joined([MARKDOWN.extract(document, block) for block in whole])
                yield Offer(text, name, False, "", *self._setting(document, fact, name))

    def _has_new_children_only(self, document: Document, label: Block) -> bool:
        return all(self._is_new(document, child, False) for child in document.children(label) if child.is_fact)

    def _setting(self, document: Document, fact: Block, name: str) -> Setting:
        """Beside its parent, if the file has that. A title comes along only into an empty file."""
        target = self._known.document_of(self._folder / name if name else self._main.path)
        setting, parent = setting_of(document, fact), document.by_start.get(fact.parent)
        for twin in target.by_key.get(parent.key, ()) if parent and not parent.is_lead_in else ():
            if parent and self._known.sense(target, twin) == self._known.sense(document, parent):
                return setting._replace(headings=setting_of(target, twin).headings)
        title = title_of(document)
        is_ban = title and any(label.block == title.heading for label in labels(document))
        if title and title.start < fact.start and not is_ban and (target.blocks or self._main.first_text):
            return setting._replace(headings=setting.headings[1:])
        return setting


def _code_introduced(fact: Block, following: Sequence[Block]) -> list[Block]:
    is_open = fact.kind is Kind.PARAGRAPH and fact.is_lead_in
    return [block for block in following if is_open and block.kind is Kind.CODE and block.parent == fact.parent]
