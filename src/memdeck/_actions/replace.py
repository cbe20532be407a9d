"""Replace a word wherever memory has it."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from .._agents.agent import Agent
from .._model.display import count, first_few, quoted
from .._model.document import Block, Kind
from .._model.errors import Outdated, Refusal
from .._model.front_matter import field_of, with_field
from .._model.matching import LIST_MARKER
from .._model.memory import MemoryFile
from .._model.outline import outline, slug
from .._model.pointers import pointers
from .._model.splice import Splice
from .._model.structured import yaml_mapping
from .._model.wording import whole_words
from .._workspace.projects import Projects
from .._workspace.snapshot import Snapshot
from .action import Action
from .add import require_valid, warn_of_imports
from .copies import doubt_about
from .surroundings import readdress_anchors

_NAME_OF_A_NOTE = re.compile(r"\Aname:.*|\[\[([^\]|#\n]{1,200})")
_WEB_ADDRESS = re.compile(r"https?://[^\s<>()\[\]`\"']+")


class Hit(NamedTuple):
    """One line that would change."""

    agent: Agent
    file: MemoryFile
    block: Block
    line: int
    old: str
    new: str
    doubt: str = ""  # Why it is left out unless the user takes it in.

    @property
    def is_selected(self) -> bool:
        return not self.doubt and not self.file.locked

    @property
    def where(self) -> str:
        return f"{self.file.source}:{self.line + 1}"


def hits(snapshot: Snapshot, old: str, new: str, named: Sequence[MemoryFile] = ()) -> list[Hit]:
    """In the files that are `named`, else in all of this project's memory."""
    pattern = whole_words(old)
    if "\n" in new or "\r" in new:
        raise Refusal("The new text has to be on one line.")
    require_valid(new)
    if new == old:
        raise Refusal("The new text is the same as the old.")
    return [
        hit if named else hit._replace(doubt=doubt_about(file) or hit.doubt)
        for file in named or snapshot.files
        for hit in _in_file(snapshot, file, pattern, new)
    ]


def hits_elsewhere(snapshot: Snapshot, old: str, new: str, agent: str | None = None) -> Iterator[list[Hit]]:
    """Those of each other project in turn, leaving out files that an earlier one had."""
    projects = Projects(snapshot, agent)
    seen = {file.content.identity for file in snapshot.files if not doubt_about(file)}
    for project in projects.all:
        other = projects.open(project)
        files = [file for file in other.files if file.content.identity not in seen and not doubt_about(file)]
        seen |= {file.content.identity for file in files}
        yield hits(other, old, new, files) if files else []


def replace(action: Action, chosen: Sequence[Hit], old: str, new: str) -> str:
    for _, group in groupby(chosen, lambda hit: hit.file.content.identity):
        in_file = list(group)
        agent, file = in_file[0].agent, in_file[0].file
        action.involve(agent)
        before = action.document(file)
        lines = before.lines
        splices = []
        for hit, block in zip(in_file, action.find_all(file, [hit.block for hit in in_file]), strict=True):
            at = block.start + hit.line - hit.block.start if block else len(lines)
            if lines[at : at + 1] != [hit.old]:
                raise Outdated(f"{file.path} has changed since, so nothing was written.")
            splices.append(Splice(at, at + 1, hit.new))
        action.splice(file, splices)
        if any(hit.block.kind is Kind.HEADING for hit in in_file):
            titles = {section.start: section.title for section in outline(action.document(file))}
            anchors = {slug(s.title): f"#{slug(titles[s.start])}" for s in outline(before) if s.start in titles}
            readdress_anchors(action, file, anchors)
        if "@" in new:
            warn_of_imports(action, agent, file, action.document(file).text, file.content.text)
    if not re.search(r"[./:\d]", old):  # Whoever replaces a host, a path or a port means the addresses too.
        _warn_of_web_addresses(action, chosen)
    return f"Replace {quoted(old)} with {quoted(new)} in {count(len(chosen), 'line')}"


def _warn_of_web_addresses(action: Action, chosen: Sequence[Hit]) -> None:
    changed = dict.fromkeys(
        address for hit in chosen for address in _WEB_ADDRESS.findall(hit.new) if address not in hit.old
    )
    if changed:
        action.warn(f"It rewrites web addresses, which may then lead nowhere: {first_few(list(changed))}")


def _in_file(snapshot: Snapshot, file: MemoryFile, pattern: re.Pattern[str], new: str) -> Iterator[Hit]:
    if file.content.problem or not pattern.search(file.content.text):
        return
    document = file.document
    for number, line in enumerate(document.lines):
        if pattern.search(line) and (block := document.block_at(number)):
            lead = LIST_MARKER.match(line) if block.kind is Kind.ITEM and number == block.start else None
            marker = [lead.span()] if lead else []
            if (replaced := _replaced_outside(line, pattern, new, marker)) == line:
                continue
            hit = Hit(snapshot.agent(file.agent), file, block, number, line, replaced)
            if block.kind in (Kind.ROW, Kind.TABLE_HEAD) and _columns(hit.new) != _columns(line):
                hit = hit._replace(doubt="it would change the table's columns")
            spared = _replaced_outside(line, pattern, new, [*marker, *_names_of_files(snapshot, hit)])
            if spared == line:
                yield hit._replace(doubt="it names a file that keeps its name")
            else:
                yield hit._replace(
                    new=_as_yaml(line, spared, pattern, new) if block.kind is Kind.FRONT_MATTER else spared
                )


def _columns(row: str) -> int:
    return row.count("|") - row.count("\\|")


def _names_of_files(snapshot: Snapshot, hit: Hit) -> Iterator[tuple[int, int]]:
    """The spans of links and imports that work now, and would not after the replacement."""
    folder, home = hit.file.path.parent, snapshot.env.home

    def working(line: str) -> list[str]:
        found = (each for base in (folder, snapshot.project) for each in pointers(line, base, home))
        return [each.written for each in found if os.path.isfile(each.target)]

    if len(names := working(hit.old)) > len(working(hit.new)):
        yield from (match.span() for name in names for match in re.finditer(re.escape(name), hit.old))
    for match in _NAME_OF_A_NOTE.finditer(hit.old):
        is_a_name = os.path.isfile(folder / f"{match[1]}.md") if match[1] else hit.block.kind is Kind.FRONT_MATTER
        if is_a_name:
            yield match.span()


def _replaced_outside(line: str, pattern: re.Pattern[str], new: str, spared: Sequence[tuple[int, int]]) -> str:
    return pattern.sub(lambda match: match[0] if any(a <= match.start() < b for a, b in spared) else new, line)


def _as_yaml(line: str, replaced: str, pattern: re.Pattern[str], new: str) -> str:
    """A description is quoted if its new words need that."""
    before = f"---\n{line}---\n"
    wanted = pattern.sub(lambda _: new, field_of(before, "description"))
    with contextlib.suppress(ValueError):
        if yaml_mapping(replaced).get("description") == wanted:
            return replaced
    return with_field(before, "description", wanted)[4:-4] if wanted else replaced
