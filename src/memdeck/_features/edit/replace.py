"""Replace a word wherever memory has it."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._agents.proposal import Decision
from ..._core.other_files import OtherFile, other_files
from ..._core.projects import Projects
from ..._core.snapshot import Snapshot
from ..._core.unreviewed import Unreviewed
from ..._markdown.document import Block, Kind
from ..._markdown.front_matter import field_of, with_field
from ..._markdown.matching import LIST_MARKER
from ..._markdown.outline import outline, slug
from ..._markdown.pointers import pointers
from ..._markdown.splice import Splice
from ..._text.display import count, quoted
from ..._text.errors import Outdated, Refusal
from ..._text.secrets import secrets
from ..._text.structured import yaml_mapping
from ..._text.whole_words import Whole, in_fitting_case, part_of, whole_words, wholes
from ..writing.action import Action
from ..writing.copies import doubt_about
from ..writing.insert import require_valid, warn_of_imports
from ..writing.links import readdress_anchors

_NAME_OF_A_NOTE = re.compile(r"\Aname:.*|\[\[([^\]|#\n]{1,200})")
_FIRST_MARK = 0x10FF00  # From here on they are for private use: YAML takes one as it takes a letter.
_INSTALLED = {"plugins", "extensions"}
Span = tuple[int, int]


class Swap(NamedTuple):
    start: int
    end: int
    text: str


class Hit(NamedTuple):
    """Places in one line that are taken or left together."""

    agent: Agent
    file: MemoryFile
    block: Block
    line: int
    old: str
    spans: tuple[Swap, ...]
    doubt: str = ""  # Why it is left out unless the user takes it in.
    is_part: bool = False  # The only doubt is that the text is a part of something longer.

    @property
    def new(self) -> str:
        rewrite = _as_yaml if self.block.kind is Kind.FRONT_MATTER and self.spans else _replaced
        return rewrite(self.old, self.spans)

    @property
    def is_selected(self) -> bool:
        return not self.doubt and not self.file.locked

    def doubted(self, reason: str) -> "Hit":
        """With one more reason to leave it out, if there is one."""
        return self._replace(doubt=", ".join(filter(None, [reason, self.doubt])), is_part=False) if reason else self

    @property
    def where(self) -> str:
        return f"{self.file.source}:{self.line + 1}"


def hits(snapshot: Snapshot, old: str, new: str, named: Sequence[MemoryFile] = ()) -> list[Hit]:
    """In the files that are `named`, else in all of this project's memory.

    Those in another letter case, or in one of the user's own skills, start unselected.
    """
    whole_words(old)
    if "\n" in new or "\r" in new:
        raise Refusal("The new text has to be on one line.")
    require_valid(new)
    if new == old:
        raise Refusal("The new text is the same as the old.")
    found = []
    own = (OtherFile(f, snapshot.agent(f.agent), "" if named else doubt_about(f)) for f in named or snapshot.files)
    for file, agent, doubt in (*own, *(() if named else other_files(snapshot))):
        in_file = list(_in_file(snapshot, agent, file, old, new))
        if in_file and _is_own_skill(snapshot, file):
            doubt, file = file.locked, file._replace(locked="")
        found += [hit._replace(file=file).doubted(doubt) for hit in in_file]
    return found


def _is_own_skill(snapshot: Snapshot, file: MemoryFile) -> bool:
    """Or a command, a subagent or an output style. A link in the user's folder may lead to one that was installed."""
    if file.role is not Role.SKILL or snapshot.view.why_link_is_left_alone(file.path):
        return False
    every = (other for agent in (*snapshot.agents, *snapshot.unchosen_agents) for other in agent.files)
    is_installed = any(each.tier is Tier.EXTENSION and each.content.identity == file.content.identity for each in every)
    beyond_the_link = set(file.content.path.parts) - set(file.path.parts)
    return not is_installed and file.tier is not Tier.EXTENSION and not beyond_the_link & _INSTALLED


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
        in_file = [_joined(list(same)) for _, same in groupby(group, lambda hit: hit.line)]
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
        action.draft.note_rewording(file.source, lines, splices)
        if any(hit.block.kind is Kind.HEADING for hit in in_file):
            titles = {section.start: section.title for section in outline(action.document(file))}
            anchors = {slug(s.title): f"#{slug(titles[s.start])}" for s in outline(before) if s.start in titles}
            readdress_anchors(action, file, anchors)
        if "@" in new:
            warn_of_imports(action, agent, file, action.document(file).text, file.content.text)
    _keep_unreviewed_waiting(action, chosen)
    lines_changed = {(hit.file.content.identity, hit.line) for hit in chosen}
    return f"Replace {quoted(old)} with {quoted(new)} in {count(len(lines_changed), 'line')}"


def _joined(in_line: Sequence[Hit]) -> Hit:
    return in_line[0]._replace(spans=tuple(span for hit in in_line for span in hit.spans))


def _keep_unreviewed_waiting(action: Action, chosen: Sequence[Hit]) -> None:
    """What an agent wrote unasked settles only if the action has a decision on it, be that an empty one."""
    for agent in dict.fromkeys(hit.agent for hit in chosen):
        if (unreviewed := Unreviewed(agent, action.snapshot.baselines)).changes:
            action.decisions[unreviewed] = Decision()


def _in_file(snapshot: Snapshot, agent: Agent, file: MemoryFile, old: str, new: str) -> Iterator[Hit]:
    exact = whole_words(old)
    pattern = re.compile(exact.pattern, re.IGNORECASE)
    if file.content.problem or not pattern.search(file.content.text):
        return
    document = file.document
    keys = list(secrets(document.text))  # Of the whole file, since a private key takes many lines.
    offsets = accumulate(map(len, document.lines), initial=0)
    for number, (line, offset) in enumerate(zip(document.lines, offsets, strict=False)):
        if pattern.search(line) and (block := document.block_at(number)):
            lead = LIST_MARKER.match(line) if block.kind is Kind.ITEM and number == block.start else None
            start = lead.end() if lead else 0
            same = tuple(Swap(*match.span(), new) for match in exact.finditer(line, start))
            other = tuple(
                Swap(*match.span(), in_fitting_case(new, old, match[0]))
                for match in pattern.finditer(line, start)
                if not any(each.start < match.end() and match.start() < each.end for each in same)
            )
            own_keys = [Whole("a key", key.start - offset, key.end - offset) for key in keys]
            for spans, doubt in ((same, ""), (other, "in another letter case")):
                in_line = _sorted_out(snapshot, Hit(agent, file, block, number, line, spans), own_keys) if spans else ()
                yield from (hit.doubted(doubt) for hit in in_line)


def _sorted_out(snapshot: Snapshot, every: Hit, keys: Sequence[Whole]) -> Iterator[Hit]:
    """One hit for the places in a line that are plainly meant, and one for those of each kind of doubt."""
    names, candidates = list(_names_of_files(snapshot, every)), [*keys, *wholes(every.old), *_record_key(every)]
    groups: dict[tuple[str, bool], list[Swap]] = {("", False): []}
    for swap in every.spans:
        start, end, _ = swap
        if any(first <= start < last for first, last in names):
            doubt = "it names a file that keeps its name", False
        elif kind := part_of(candidates, start, end):
            doubt = f"it is part of {kind}", True
        else:
            doubt = "", False
        groups.setdefault(doubt, []).append(swap)
    for (reason, is_part), spans in groups.items():
        hit = every._replace(spans=tuple(spans), doubt=reason, is_part=is_part)
        if hit.block.kind in (Kind.ROW, Kind.TABLE_HEAD) and _columns(hit.new) != _columns(hit.old):
            yield hit._replace(doubt="it would change the table's columns", is_part=False)
        elif hit.new != hit.old:
            yield hit


def _record_key(hit: Hit) -> Iterator[Whole]:
    """What an agent writes between the list marker and the fact, and finds the fact by."""
    if hit.block.kind is Kind.ITEM and (end := hit.old.rfind(hit.block.text)) > 0:
        yield Whole("the fact's key", 0, end)


def _columns(row: str) -> int:
    return row.count("|") - row.count("\\|")


def _names_of_files(snapshot: Snapshot, hit: Hit) -> Iterator[Span]:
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


def _replaced(line: str, swaps: Iterable[Swap]) -> str:
    pieces, at = [], 0
    for start, end, text in sorted(swaps):
        pieces += [line[at:start], text]
        at = end
    return "".join(pieces) + line[at:]


def _as_yaml(line: str, swaps: Sequence[Swap]) -> str:
    """A description is quoted if its new words need that."""
    texts = list(dict.fromkeys(swap.text for swap in swaps))
    marks = (swap._replace(text=chr(_FIRST_MARK + texts.index(swap.text))) for swap in swaps)
    replaced, marked = _replaced(line, swaps), f"---\n{_replaced(line, marks)}---\n"
    wanted = field_of(marked, "description").translate(dict(enumerate(texts, _FIRST_MARK)))
    with contextlib.suppress(ValueError):
        if yaml_mapping(replaced).get("description") == wanted:
            return replaced
    return with_field(f"---\n{line}---\n", "description", wanted)[4:-4] if wanted else replaced
