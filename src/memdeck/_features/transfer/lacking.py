"""What a source has and an agent lacks, as offers in that agent's own form."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..._agents.agent import Agent
from ..._agents.memory import Role, Tier
from ..._agents.parts import Notes
from ..._core.imported import free_path, notes_of
from ..._core.offers import Offer
from ..._core.snapshot import Snapshot
from ..._markdown.bans import labels
from ..._markdown.dialect import MARKDOWN, joined
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.front_matter import field_of, front_matter, with_field
from ..._markdown.outline import title_of
from ..._markdown.placing import Setting, governors, setting_of
from ..._markdown.pointers import names, pointers, referrers
from ..._text.display import count, first_few
from ..writing.places import main_file
from .adapting import flattened, for_a_rebuilt_index, own_pointer, own_words, says_more, with_notes_moved
from .known import Known
from .pages import Page, Source, local


class Lacking:
    def __init__(self, snapshot: Snapshot, agent: Agent, subagent: str = "") -> None:
        self._agent, self._home, self._notes = agent, agent.env.home, notes_of(agent, subagent)
        self._main = agent.index_file(self._notes) if subagent and self._notes else main_file(agent, Tier.PRIVATE)
        self._folder = self._main.path.parent
        self._known = Known(snapshot, agent, self._folder, subagent)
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
        notes, is_own_form = self._notes, source.agent == self._agent.name
        offers = list(self._with_notes(notes, pages, is_own_form) if notes else self._without_notes(pages))
        for page in pages:
            self._known.add(parse(page.text))
        return list(map(for_a_rebuilt_index, offers)) if notes and notes.is_rebuilt else offers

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

    def _with_notes(self, notes: Notes, pages: Sequence[Page], is_own_form: bool) -> Iterator[Offer]:
        """A new note is offered whole, and one that the agent has a version of fact by fact."""
        usable = self._usable([page for page in pages if page.is_note])
        twins = {page.name: twin for page in usable if (twin := self._twin(page))}
        new = [page for page in usable if page.name not in twins and self._is_wanted(parse(page.text))]
        paths = {name: self._folder / twin for name, twin in twins.items()} | {p.name: self._place(p) for p in new}
        moves = {self._folder / name: path for name, path in paths.items() if path != self._folder / name}
        texts = {p.name: with_notes_moved(p.text, self._folder / p.name, self._home, moves) for p in pages}
        every = {paths.get(p.name, self._folder / p.name): texts[p.name] for p in pages if p.is_note}
        whole = {paths[p.name]: self._note(notes, p, paths[p.name], texts[p.name], is_own_form) for p in new}
        if bare := [path.name for path in whole if front_matter(every[path]) and not front_matter(whole[path].text)]:
            self._said.append(f"{self._agent.title} reads no front matter, so it is left out of {first_few(bare)}.")

        def pointer_to(path: Path, line: str = "") -> str:
            if line and (is_own_form or line.startswith("|")):
                return line
            return own_pointer(notes, self._home, path, whole[path].text, line, field_of(every[path], "description"))

        indexes, unpointed = [texts[page.name] for page in pages if not page.is_note], set(whole)
        for document in map(parse, indexes):
            instead: dict[Block, Offer | None] = {}
            for fact, path in self._pointers_in(document, every):
                if path in unpointed:
                    unpointed.remove(path)
                    headings, leads = self._setting(document, fact, "")
                    pointer = pointer_to(path, MARKDOWN.extract(document, fact))
                    instead[fact] = whole[path]._replace(pointer=pointer, headings=headings, leads=leads)
                elif path not in paths.values() or not self._adds_to_pointers(fact, path):
                    instead[fact] = None
            yield from self._facts(document, "", instead)
        reached = referrers(self._main.path, "\n".join(indexes), list(every), every.__getitem__, self._home)
        for path in sorted(unpointed):
            yield whole[path] if path in reached else whole[path]._replace(pointer=pointer_to(path))
        for name, twin in twins.items():
            yield from self._facts(parse(texts[name]), twin, {})

    def _note(self, notes: Notes, page: Page, path: Path, text: str, is_own_form: bool) -> Offer:
        if path.name != Path(page.name).name:
            text = with_field(text, "name", path.stem)
        name = path.relative_to(self._folder).as_posix()
        return Offer(text if is_own_form else notes.adopted(path.stem, text), name, is_note=True)

    def _pointers_in(self, index: Document, notes: Mapping[Path, str]) -> Iterator[tuple[Block, Path]]:
        """The lines that name one note and no other."""
        for fact in (fact for fact in index.facts if fact.parent < 0 and fact.kind is not Kind.CODE):
            if len(named := self._named_in(fact.text, notes)) == 1:
                yield fact, named[0]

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
        if any(self._is_new(note, fact) for fact in facts):
            return True
        for fact in facts:
            self._leave_out(note, fact)
        return not facts and bool(note.blocks)

    def _is_new(self, document: Document, fact: Block) -> bool:
        return not self._known.has(document, fact) and not self._known.is_turned_down(fact)

    def _leave_out(self, document: Document, fact: Block) -> None:
        (self._had if self._known.has(document, fact) else self._turned_down).add(fact.key)

    def _named_in(self, text: str, notes: Mapping[Path, str]) -> list[Path]:
        found = {each.target for each in pointers(text, self._folder, self._home)}.intersection(notes)
        return sorted(found) or [note for note in notes if "[[" in text and names(text, note, self._folder)]

    def _adds_to_pointers(self, pointer: Block, note: Path) -> bool:
        """Whether the index lacks a pointer to the note, or what this one says."""
        index = self._known.document_of(self._main.path)
        own = [fact.text for fact in index.facts if note.stem in fact.text and names(fact.text, note, self._folder)]
        note_text = self._known.document_of(note).text
        return not own or pointer.has_children or says_more(pointer.text, note, " ".join([*own, note_text]))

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
                self._leave_out(document, whole[-1])
                # The children of a fact that is known may be new. Those of one that is turned down go with it.
                done = whole[-1].end if self._known.has(document, whole[-1]) else whole[-1].stop
            elif not fact.has_children or not fact.is_lead_in or self._has_new_children_only(document, fact):
                done = whole[-1].stop
                text = joined([MARKDOWN.extract(document, block) for block in whole])
                yield Offer(text, name, False, "", *self._setting(document, fact, name))

    def _has_new_children_only(self, document: Document, label: Block) -> bool:
        return all(self._is_new(document, child) for child in document.children(label) if child.is_fact)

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
