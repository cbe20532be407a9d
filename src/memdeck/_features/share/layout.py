"""One choice of source: the text that it would hold, what stays in each other twin, and how wires change that."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..._agents.finder import looks_accidental
from ..._agents.memory import MemoryFile, Role, Tier
from ..._agents.parts import Wire
from ..._disk.draft import Draft
from ..._disk.plan import Link
from ..._markdown.dialect import end_of_text
from ..._markdown.document import Document, Kind, parse
from ..._markdown.markers import comments_in, tools_block_at
from ..._markdown.nodes import tree_of
from ..._markdown.splice import Splice, spliced
from ..._system.environment import is_below, real
from ..._system.paths import path_from
from ..._text.encoding import newline_of, terminated, with_newlines
from ..._text.errors import Refusal
from ..writing.action import Action
from ..writing.harms.edits import gist
from ..writing.links import carried_to
from .coverage import Wanted
from .disagreements import Choices
from .merge import merged
from .pairing import title_node
from .twins import Twins


class Layout:
    def __init__(self, twins: Twins, choices: Choices, source: MemoryFile) -> None:
        self.twins, self.source = twins, source
        self.rests: dict[Path, str] = {}  # Of each other twin. An empty one goes, unless it carries a wire.
        self.reasons: dict[Path, list[str]] = {}  # What stays in each.
        self.joining: list[MemoryFile] = []
        self._titles: dict[Path, str] = {}
        self.document = choices.applied_to(twins.unwired(source.document, source.path))
        self._originals = [self.document]
        for file in twins.files:
            if file.content.identity != source.content.identity:
                self._take_in(file, choices)
        self._quote_stray_imports()

    def _take_in(self, file: MemoryFile, choices: Choices) -> None:
        document = self.twins.unwired(file.document, file.path)
        title = title_node(tree_of(document), file.path.name)
        self._titles[file.path] = "".join(document.lines[title.block.start : title.block.end]) if title else ""
        self.rests[file.path] = "" if document.text.strip() == self._titles[file.path].strip() else document.text
        if file not in self.twins.holders:
            return
        facts, document = len(document.facts), choices.applied_to(document)
        known = {block.key for block in (*self.document.facts, *comments_in(self.document))}
        moving, rest, self.reasons[file.path] = self.twins.parted(document, file.path, known)
        if len(parse(rest).facts) < facts:
            moving = parse(carried_to(Action(self.twins.snapshot), moving.text.lstrip("\r\n"), file, self.source))
            if not self.document.blocks:
                moving = _retitled(moving, file.path.name, self.source.path.name)
            self.document = merged(self.document, moving, file.path.name, self.twins.parts)
            self.rests[file.path] = rest
            self.joining.append(file)
            self._originals.append(moving)

    def _quote_stray_imports(self) -> None:
        """An agent may take a word such as `@types/node` for an import, and send an error in its place."""
        twins, document = self.twins, self.document
        readers = ((agent, path) for agent in twins.agents for path in agent.twin_paths(twins.tier, twins.folder)[:1])
        stray = {found for agent, path in readers for found in agent.imports(document.text, path) if found.garbles}
        lines = list(document.lines)
        for line, written, _ in stray:
            block, word = document.block_at(line), written.rstrip(".,;:!?)]'\"*").removesuffix("'s")
            is_prose = block and block.kind is not Kind.CODE and not tools_block_at(document, line)
            if is_prose and looks_accidental(word[1:]):
                lines[line] = re.sub(rf"(?<!\S)({re.escape(word)})(?![\w/-])", r"`\1`", lines[line])
        self.document = parse("".join(lines))

    @cached_property
    def wanted(self) -> dict[str, Wanted]:
        """As it would stand once written."""
        documents = {path: parse(rest) for path, rest in self.rests.items() if path in self.reasons}
        found = wanted_of(self.twins, {self.source.path: self.document, **documents})
        most: Counter[str] = Counter()
        for document in self._originals:
            most |= Counter(fact.key for fact in document.facts)
        return {key: each._replace(times=most[key] or each.times) for key, each in found.items()}

    def can_take(self, wire: Wire) -> bool:
        content = self.twins.snapshot.disk.read(wire.path)
        if wire.edit:
            return not content.problem and not self.twins.snapshot.view.why_link_is_left_alone(wire.path)
        is_taken = wire.path in self.twins.others or content.identity == self.source.content.identity
        return not is_taken and bool(wire.line or not self.rests.get(wire.path, "").strip())

    def write(self, draft: Draft, wires: Sequence[Wire]) -> None:
        draft.write(self.source.path, self.document.text)
        if self.source.content.encoding.is_wide:  # Agents would read it as noise.
            draft.convert_to_utf8(self.source.path)
        for path in self._emptied():
            if all(wire.path != path for wire in wires):
                self._write_twin(draft, path, self.rests.get(path, ""))
        for wire in wires:
            if wire.edit:
                try:
                    draft.write(wire.path, wire.edit(draft.text(wire.path) or ""))
                except ValueError as error:
                    raise Refusal(f"Cannot edit {wire.path}: {error}.") from None
            elif not wire.line:
                draft.replace(wire.path, Link(path_from(real(wire.path.parent), self.source.content.path)))
            elif not self._is_wired_already(wire.path):
                text = self.rests.get(wire.path) or self._titles.get(wire.path, "")
                self._write_twin(draft, wire.path, _with_import(text, wire.line))

    def _emptied(self) -> Iterator[Path]:
        """The other twins, and the links to them."""
        for path, file in self.twins.named.items():
            is_own = file.content.exists and path not in self.twins.others
            if is_own and file.content.identity != self.source.content.identity:
                yield path

    def _is_wired_already(self, path: Path) -> bool:
        file = self.twins.named[path]
        return file in self.twins.files and file not in self.joining and self.twins.imports(file, self.source.path)

    def _write_twin(self, draft: Draft, path: Path, text: str) -> None:
        file = self.twins.named[path]
        if not text.strip():
            draft.remove(path)
        elif text == file.content.text:
            return
        elif os.path.islink(path) and (file not in self.twins.files or self.twins.tier is Tier.PROJECT):
            draft.replace(path, text.encode(errors="surrogatepass"))
        else:  # As plain UTF-8: behind a byte order mark, an import on the first line may go unnoticed.
            draft.write_bytes(path, text.encode(errors="surrogatepass"))


def wanted_of(twins: Twins, documents: dict[Path, Document]) -> dict[str, Wanted]:
    """The facts of these documents, of the twins that a tool generates, and of the project's files that they import."""
    others = (twins.named[path] for path in twins.others if twins.repository(path))
    found: dict[str, Wanted] = {}
    for path, document in [*documents.items(), *((file.path, file.document) for file in (*others, *_imports(twins)))]:
        for key, (fact, *copies) in document.by_key.items():
            if gist(fact) and not fact.is_lead_in:
                known = found.setdefault(key, Wanted(twins.snapshot.disk.read(path).path, fact, 0))
                found[key] = known._replace(times=max(known.times, len(copies) + 1))
    return found


def _imports(twins: Twins) -> Iterable[MemoryFile]:
    found: dict[Path, MemoryFile] = {}
    for agent in twins.agents if twins.tier is Tier.PROJECT else ():
        importer = None
        for file in agent.memory_files:
            importer = importer if file.depth else file.path
            is_shared = importer in twins.named and importer not in twins.others and file.path not in twins.named
            if is_shared and file.role is Role.IMPORT and file.is_sent and is_below(file.path, twins.snapshot.top):
                found.setdefault(file.path, file)
    return found.values()


def _retitled(document: Document, old: str, new: str) -> Document:
    titles = (block for block in document.blocks[:1] if block.kind is Kind.HEADING and block.text == old)
    splices = [Splice(title.start, title.start + 1, document.lines[title.start].replace(old, new)) for title in titles]
    return parse(spliced(document.lines, splices))


def _with_import(text: str, line: str) -> str:
    """Below the front matter and the title, where it is in no list."""
    document = parse(text)
    at = 0
    for block in document.blocks[:2]:
        if block.kind is not Kind.FRONT_MATTER and (block.kind is not Kind.HEADING or block.depth > 1):
            break
        at = block.end
    above, below = "".join(document.lines[: end_of_text(document.lines, at)]), "".join(document.lines[at:])
    parts = [terminated(above) if above else "", f"{line}\n", below.lstrip("\r\n")]
    return with_newlines("\n".join(part for part in parts if part.strip()), newline_of(text))
