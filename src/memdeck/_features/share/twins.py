"""The instruction files of a tier that do the same job for different agents, and what may leave each."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ..._agents import AGENTS
from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Tier
from ..._compare.words import sentences
from ..._core.snapshot import Snapshot
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.generated import generators_header
from ..._markdown.links import edited_blocks
from ..._markdown.markers import markers
from ..._markdown.nodes import Node, tree_of
from ..._markdown.splice import spliced, without
from ..._system.environment import is_below
from ..._system.paths import slashed
from ..._text.errors import Refusal
from ..._text.secrets import secrets
from ..writing.harms.sharing import repository_sharing
from .scopes import parts_of

_IMPORT = re.compile(r"(?<![^\s*])@(?:\[[^\]\n]*\]\(([^)\n]+)\)|([\w./~\\-]*\w))")
_UNSENT = "the comments that its agent does not send"
_ABOUT_ITSELF = re.compile(r"(?i)this (?:file|document) ")


class Twins:
    """`files` can be merged, and its `holders` have facts of their own. `others` are left as they are."""

    def __init__(self, snapshot: Snapshot, tier: Tier) -> None:
        self.snapshot, self.tier = snapshot, tier
        _ = snapshot.known_secrets
        self.agents = [*snapshot.agents, *snapshot.unchosen_agents]
        self.folder = self._folder()
        owners = self.agents if tier is Tier.GLOBAL else [kind(snapshot.view) for kind in AGENTS.values()]
        owners.sort(key=lambda agent: agent.name not in {present.name for present in self.agents})
        named = [(agent, path) for agent in owners for path in agent.twin_paths(tier, self.folder)]
        self.named = {path: agent.new_file(tier, path) for agent, path in reversed(named)}
        self._hiding_comments = {path for agent, path in named if agent.drops_comments}
        self.parts = parts_of(self.folder) if tier is Tier.PROJECT else set()
        self.paths = list(dict.fromkeys(path for _, path in named))
        self.others: dict[Path, str] = {}  # With the reason.
        self._repositories: dict[Path, Path | None] = {}
        everywhere = (path for agent in self.agents for path in agent.twin_paths(Tier.GLOBAL, self.folder))
        self._global_files = {snapshot.disk.read(path).path for path in everywhere}
        self.files = self._mergeable()
        self.holders = [file for file in self.files if not self._is_stub(file.document, file.path)]

    def _folder(self) -> Path:
        """The nearest one that has any, from where the agents start up to the top of the repository."""
        project, top = self.snapshot.project, self.snapshot.top
        names = {name for kind in AGENTS.values() for name in kind.twin_names}
        folders = (folder for folder in (project, *project.parents) if is_below(folder, top))
        return next((folder for folder in folders if any(os.path.isfile(folder / name) for name in names)), project)

    def _mergeable(self) -> list[MemoryFile]:
        files: dict[object, MemoryFile] = {}
        for file in sorted(map(self.named.__getitem__, self.paths), key=lambda file: os.path.islink(file.path)):
            if reason := self._why_left_alone(file):
                self.others[file.path] = reason
            elif file.content.exists:
                files.setdefault(file.content.identity, file)
        if self.tier is Tier.PROJECT and any(self.repository(file.path) for file in files.values()):
            private = (path for path, file in self.named.items() if file.content.exists and not self.repository(path))
            self.others |= dict.fromkeys(private, "git ignores it, so its text is yours alone")
        return [file for file in files.values() if file.path not in self.others]

    def _why_left_alone(self, file: MemoryFile) -> str:
        if self.tier is Tier.PROJECT and not is_below(file.content.path, self.snapshot.top):
            return "it is a link that leads out of the project" if file.content.exists else "its folder is elsewhere"
        if self.tier is Tier.PROJECT and file.content.path in self._global_files:
            return "it is an agent's global file"
        if generators_header(file.document):
            return "another tool generates it"
        return file.why_read_only

    def repository(self, path: Path) -> Path | None:
        """The one that shares the file's text with others."""
        if path not in self._repositories:
            self._repositories[path] = repository_sharing(self.snapshot.disk.read(path).path, self.snapshot.env)
        return self._repositories[path]

    def leave_alone(self, file: MemoryFile, reason: str) -> None:
        names = (path for path, named in self.named.items() if named.content.identity == file.content.identity)
        self.others |= dict.fromkeys(names, reason)
        self.files.remove(file)
        self.holders.remove(file)

    def sources(self) -> list[MemoryFile]:
        """The files that could hold everything, the likeliest first. None gives a text to more readers."""
        if not self.holders:
            left = "".join(f" {self.snapshot.short(path)} is left alone: {why}." for path, why in self.left_alone)
            raise Refusal(f"There is no {self.tier} instruction file to share.{left}")
        repositories = {self.repository(file.path) for file in self.holders}
        allowed = repositories if len(repositories) == 1 else {None}
        found: dict[Path, MemoryFile] = {}
        for path in self.paths:
            file = self.named[path]
            file = next((own for own in self.files if own.content.identity == file.content.identity), file)
            is_private = self.tier is Tier.GLOBAL and not self.repository(path)
            if path not in self.others and (is_private or self.repository(path) in allowed):
                found[path] = file
        holders = [file for file in self.holders if file.path in found]
        if self.tier is Tier.GLOBAL:
            sources = [*holders, *found.values()]
        elif common := found.get(self.folder / Agent.twin_names[0]):
            # Most agents read this one, those that memdeck does not know too.
            sources = [common] if common.content.exists or holders[1:] else [*holders, common]
        else:
            sources = holders
        if not sources:
            raise Refusal("These files are kept in different repositories, so none can take in the others' text.")
        sources = [file for file in sources if not self._has_unsent_comment(file)] or sources
        return list({file.path: file for file in sources}.values())

    def _has_unsent_comment(self, file: MemoryFile) -> bool:
        return any(self._is_unsent_comment(block, file.path) for block in file.document.blocks)

    def _is_unsent_comment(self, block: Block, path: Path) -> bool:
        is_comment = block.kind is Kind.MARKUP and block.text.startswith("<!--") and "-->" in block.text
        return is_comment and block.parent < 0 and path in self._hiding_comments

    @property
    def left_alone(self) -> list[tuple[Path, str]]:
        return [(path, reason) for path, reason in self.others.items() if os.path.lexists(path)]

    def _is_stub(self, document: Document, path: Path) -> bool:
        """Whether it only sends the reader to another of the files."""
        own = self.snapshot.disk.read(path).path
        names = {other.name for other in self.paths if self.snapshot.disk.read(other).path != own}

        def points_on(fact: Block) -> bool:
            is_about_files = any(name in fact.text for name in names) or _ABOUT_ITSELF.match(fact.text)
            return bool(is_about_files) and fact.kind is not Kind.CODE and len(sentences(fact.text)) == 1

        return all(points_on(fact) or self._is_wiring(fact, path) for fact in document.facts)

    def _is_wiring(self, fact: Block, path: Path) -> bool:
        """An import of a twin and no more, or a twin's bare name, as git leaves of a link on Windows."""
        match = _IMPORT.fullmatch(fact.text)
        written = (match[1] or match[2]) if match else fact.text
        return not fact.has_children and "\n" not in written and self._target(written, path) in self.named

    def unwired(self, document: Document, path: Path) -> Document:
        """Without its imports of twins. One within a sentence becomes a plain name."""

        def defused(match: re.Match[str]) -> str:
            return f"`{match[1] or match[2]}`" if self._target(match[1] or match[2], path) in self.named else match[0]

        def is_the_users(line: int) -> bool:
            return not any(pair.holds(line) for pair in markers(document).pairs)

        lone = [fact for fact in document.facts if self._is_wiring(fact, path) and is_the_users(fact.start)]
        if lone:
            document = parse(without(document.lines, lone).lstrip("\r\n"))
        splices = edited_blocks(document, lambda text: _IMPORT.sub(defused, text))
        return parse(spliced(document.lines, [splice for splice in splices if is_the_users(splice.start)]))

    def imports(self, file: MemoryFile, source: Path) -> bool:
        return source in {target for fact in file.document.facts for target in self._imported(fact, file.path)}

    def parted(self, document: Document, path: Path, known: Collection[str]) -> tuple[Document, str, list[str]]:
        """What may join the source, what has to stay, and why. `known` are the keys of the source's blocks."""
        root, lone = tree_of(document), markers(document).lone
        reasons = {node: why for node in root.below() if (why := self._why_it_stays(node, path, lone, known))}
        # What stays keeps its headings and lead-ins, and they go too unless it is all that they have.
        kept = {each for node in reasons for each in (node, *node.above(), *_own_part(node))}
        needed = {each for node, why in reasons.items() if why != _UNSENT for each in (node, *node.above())}
        idle = [node for node in kept - needed if node.block.is_fact and reasons.keys() & node.below()]
        staying = {each for node in reasons for each in (node, *_own_part(node))}
        emptied = [node for node in kept if _is_emptied(node, staying)]
        gone = [_own_lines(node) for node in reasons] + [node for node in emptied if node.parent]
        # A lead-in would lead nowhere if it stayed for a comment alone.
        leaving = [node for node in root.below() if node not in kept] + [Node(each.block, root) for each in idle]
        rest = root.text(document, leaving) if reasons else ""
        return parse(root.text(document, gone)), rest, list(dict.fromkeys(filter(str.strip, reasons.values())))

    def _why_it_stays(self, node: Node, path: Path, lone: Collection[Block], known: Collection[str]) -> str:
        block = node.block
        if block.kind is Kind.FRONT_MATTER:
            return "its front matter"
        if node.is_sealed or block in lone:
            return "another tool's block"
        if block.key in known:
            return ""
        if self._is_unsent_comment(block, path):
            return _UNSENT
        if any(secrets(block.text, self.snapshot.known_secrets)):
            return "what holds a secret"
        imported = (target for target in self._imported(block, path) if os.path.isfile(target))
        if any(self.tier is Tier.GLOBAL or not self._is_the_projects(target, path) for target in imported):
            return "an import of a file of your own"
        return ""

    def _is_the_projects(self, target: Path, importer: Path) -> bool:
        return is_below(target, self.snapshot.top) and self.repository(target) == self.repository(importer)

    def _imported(self, block: Block, path: Path) -> Iterator[Path]:
        matches = () if block.kind is Kind.CODE else _IMPORT.finditer(block.text)
        return (self._target(match[1] or match[2], path) for match in matches)

    def _target(self, written: str, path: Path) -> Path:
        name = slashed(written)
        return Path(os.path.normpath(self.snapshot.env.home / name[2:] if name[:2] == "~/" else path.parent / name))


def _own_part(node: Node) -> Iterator[Node]:
    """The user's text below a tool's heading is still the user's."""
    return iter(()) if node.is_sealed else node.below()


def _own_lines(node: Node) -> Node:
    return Node(node.block, node.parent) if node.is_sealed else node


def _is_emptied(node: Node, staying: Collection[Node]) -> bool:
    is_frame = not node.block.is_fact or node.block.is_lead_in
    below = (_is_emptied(child, staying) for child in node.children)
    return (node in staying or (is_frame and bool(node.children))) and all(below)
