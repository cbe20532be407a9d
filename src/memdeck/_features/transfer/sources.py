"""Read what is to be imported: another agent's private memory, an export, or a copied memory folder."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from ..._agents import AGENTS
from ..._agents.memory import Role, Tier
from ..._core.imported import instruction_names
from ..._core.snapshot import Snapshot
from ..._disk.content import Content
from ..._disk.view import Disk
from ..._markdown.dialect import MARKDOWN, Dialect
from ..._markdown.document import Kind, parse
from ..._system.environment import real
from ..._system.paths import folded, why_unsafe
from ..._text import limits
from ..._text.display import one_line, size
from ..._text.encoding import with_newlines
from ..._text.errors import Refusal
from ..._text.secrets import remember_secrets
from .manifest import NAME, is_behind_a_link, read_manifest
from .pages import MEMORY, Page, Source, escaped, own_name, portable, private_files

_PATH_PART = r"[/\\][^\s/\\`()]+(?: [^\s/\\`()]+)?"


class Reading:
    def __init__(self, snapshot: Snapshot) -> None:
        self.warnings: list[str] = []
        self._snapshot = snapshot
        self._disk = Disk(codec=snapshot.disk.codec)  # The app need not watch the folder.
        self._agents = {name: kind(snapshot.view) for name, kind in AGENTS.items()}
        self._bytes = 0

    def of_agent(self, name: str) -> list[Source]:
        agent = self._agents[name]
        pages = [
            Page(name, portable(agent, _as_markdown(file.content.text, file.dialect)), file.role is Role.NOTE)
            for name, file in private_files(agent).items()
            if self._is_usable(name, why_unsafe(name) or _why_no_text(file.content))
        ]
        if not pages:
            raise Refusal(" ".join([f"{agent.title} has no private memory of this project.", *self.warnings]))
        return [Source(agent.title, agent.name, pages)]

    def of_folder(self, folder: Path) -> list[Source]:
        if not os.path.isdir(folder):
            raise Refusal(f"{folder} is not a folder, nor the name of an agent ({', '.join(AGENTS)}).")
        folder = real(folder)
        entries = read_manifest(self._disk, folder)
        if entries is None:
            sources = [self._copied(folder)]
        else:
            texts = self._texts(folder, iter(entries))
            pages: dict[str, list[Page]] = {}
            for key, text in texts.items():
                agent, _, name = key.partition("/")
                pages.setdefault(agent, []).append(Page(name, self._plain(name, text) or text, entries[key].is_note))
            title = self._snapshot.short(folder)
            sources = [Source(title, agent, own) for agent, own in pages.items()]
        self.warnings += [f"{path} cannot be listed: {why}." for path, why in self._disk.unlisted.items()]
        if not any(source.pages for source in sources):
            raise Refusal(" ".join([f"{folder} holds no memory.", *self.warnings]))
        return sources

    def _copied(self, folder: Path) -> Source:
        texts = self._texts(folder, self._markdown_below(folder, folder))
        if not os.path.isfile(folder.parent / NAME):  # One agent's part of an export has stand-ins.
            texts = {name: escaped(text) for name, text in texts.items()}
        indexes = {folded(agent.index.name) for agent in self._agents.values() if agent.index}
        own_syntax = {name: plain for name, text in texts.items() if (plain := self._plain(name, text))}
        if own_syntax and indexes.isdisjoint(map(folded, texts)):
            pages = [Page(name, text, is_note=False) for name, text in own_syntax.items()]
        else:
            pages = [
                Page(
                    name,
                    _with_stand_ins(text, folder, texts),
                    folded(own_name(name)[1]) not in indexes and name not in instruction_names(),
                )
                for name, text in texts.items()
            ]
        return Source(self._snapshot.short(folder), "", pages)

    def _markdown_below(self, top: Path, folder: Path) -> Iterator[str]:
        for name, is_folder, is_link in sorted(self._disk.entries(folder)):
            relative = (folder / name).relative_to(top)
            if name.startswith("."):
                continue
            if is_folder and not is_link:
                if self._is_usable(relative.as_posix(), "it is too deep" * (len(relative.parts) > limits.NESTING)):
                    yield from self._markdown_below(top, folder / name)
            elif is_folder or name.endswith(".md"):
                yield relative.as_posix()

    def _texts(self, folder: Path, found: Iterator[str]) -> dict[str, str]:
        names = list(islice(found, limits.IMPORTED_FILES + 1))
        if len(names) > limits.IMPORTED_FILES:
            raise Refusal(f"{folder} has more than {limits.IMPORTED_FILES:,} Markdown files, memdeck's limit.")
        texts = {}
        for name in names:
            reason = "it is a link" if is_behind_a_link(folder, name) else why_unsafe(name)
            if self._is_usable(name, reason or _why_no_text(self._disk.read(folder / name))):
                content = self._disk.read(folder / name)
                self._bytes += content.size
                if self._bytes > limits.IMPORTED_BYTES:
                    raise Refusal(f"{folder} has more than {size(limits.IMPORTED_BYTES)} of text, memdeck's limit.")
                texts[name] = _as_markdown(content.text, MARKDOWN)
        remember_secrets(*texts.values())
        return texts

    def _plain(self, name: str, text: str) -> str:
        """As Markdown, if it has the name and the syntax of a file that some agent writes in its own way."""
        for agent in self._agents.values():
            dialect = agent.new_file(Tier.PRIVATE, agent.config / name).dialect
            if dialect is not MARKDOWN and 2 * len(dialect.parse(text).facts) > len(parse(text).facts):
                return _as_markdown(text, dialect)
        return ""

    def _is_usable(self, name: str, reason: str) -> bool:
        if reason:
            self.warnings.append(f"{one_line(name)} is left out: {reason}.")
        return not reason


def _why_no_text(content: Content) -> str:
    if not content.exists:
        return "it is missing"
    if content.encoding.is_guess or re.search("[\ud800-\udfff]", content.text):
        return content.problem or "it is not UTF-8, and its encoding has not been named"
    return content.document(MARKDOWN).problem


def _as_markdown(text: str, dialect: Dialect) -> str:
    if dialect is MARKDOWN:
        return with_newlines(text, "\n")
    document = dialect.parse(text)
    return "".join(
        dialect.extract(document, block) if block.is_fact else f"\n{'#' * block.depth} {block.text}\n"
        for block in document.blocks
        if block.is_fact or block.kind is Kind.HEADING
    )


def _with_stand_ins(text: str, folder: Path, names: Mapping[str, str]) -> str:
    """A copied folder's pointers still have the path at which it was, which is known only by its last part."""

    def pointer(match: re.Match[str]) -> str:
        name = match["name"].replace("\\", "/")
        return f"{MEMORY}/{name}" if name in names or name.replace("%20", " ") in names else match[0]

    start, last = r"(?<![\w.:/\\~])(?:file://)?(?:~|[A-Za-z]:)?", rf"[/\\](?:memory|{re.escape(folder.name)})[/\\]"
    return re.sub(rf"{start}(?:{_PATH_PART}){{0,40}}?{last}(?P<name>[^\n`]{{1,255}}?\.md)", pointer, text)
