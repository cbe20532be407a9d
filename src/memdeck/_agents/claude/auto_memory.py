"""Claude Code's auto memory: an index, and the topic files that it points to."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ..._disk.content import Content
from ..._disk.draft import Draft
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Document
from ..._markdown.front_matter import field_of, front_matter, with_field
from ..._markdown.pointers import names, referrers
from ..._markdown.splice import spliced
from ..._text.display import count, one_line
from ..._text.secrets import masked, secret_values
from ..._text.structured import lookup, string, yaml_scalar
from ..finder import Finder
from ..folders import markdown_below
from ..memory import MemoryFile, Role, Verdict, loaded, not_loaded, on_demand, unlinked
from ..parts import Notes
from .markdown import Numbered, cut_index, index_gauge, kept_lines
from .settings import Settings

INDEX = "MEMORY.md"
_GENERATED_LINES = 140
_GENERATED_WIDTH = 150
_HOOK = " — "


class AutoMemory(Notes):
    def __init__(self, finder: Finder, settings: Settings, folder: Path) -> None:
        self._finder = finder
        self._settings = settings
        self._disk = finder.disk
        self.folder = folder
        self.index = folder / INDEX

    @cached_property
    def topics(self) -> list[Path]:
        found = (path for path in markdown_below(self._disk, self.folder) if path != self.index)
        return sorted(path for path in found if "/." not in f"/{path.relative_to(self.folder).as_posix()}")

    @cached_property
    def _newest(self) -> list[Path]:
        return sorted(self.topics, key=lambda path: -self._disk.read(path).modified)[:_GENERATED_LINES]

    @cached_property
    def generated_index(self) -> str:
        """What Claude Code writes at startup when there are topic files and no index."""
        return "".join(
            _index_line(path, self._address(path), field_of(self._disk.read(path).text, "description"))
            for path in self._newest
        )

    def _address(self, note: Path) -> str:
        return note.relative_to(self.folder).as_posix()

    def pointer(self, note: Path, text: str) -> str:
        address, hook = self._address(note), field_of(text, "description")
        address = f"<{address}>" if re.search(r"[\s()]", address) else address
        return _index_line(note, address, "" if secret_values(hook) else hook)

    def first_index(self) -> str:
        # An index of one line would stop Claude Code from listing the other topic files.
        return "".join(self.pointer(path, self._disk.read(path).text) for path in self._newest)

    def new_note(self, name: str, body: str) -> str:
        first = next((block.text for block in MARKDOWN.parse(body).blocks), name)
        description = yaml_scalar(name if secret_values(first) else one_line(first, 100))
        return f"---\nname: {yaml_scalar(name)}\ndescription: {description}\nmetadata:\n  type: project\n---\n\n{body}"

    def describe(self, note: MemoryFile) -> str:
        fields = front_matter(note.content.text)
        parts = string(lookup(fields, "metadata", "type") or fields.get("type")), string(fields.get("description"))
        return " · ".join(filter(None, parts))

    def lines_of(self, text: str) -> Numbered:
        """What counts of an index."""
        return kept_lines(text)

    def _why_off(self) -> Verdict | None:
        return self._settings.loads_nothing or self._switched_off()

    def _switched_off(self) -> Verdict | None:
        switch = self._settings.auto_memory()
        return None if switch.is_on else not_loaded(f"Auto memory is off: {switch.reason}", "memory is off")

    def _verdict(self) -> Verdict:
        return loaded(f"Auto memory is on. {self._settings.auto_memory().reason}")

    def files(self) -> Iterator[MemoryFile]:
        finder, off = self._finder, self._why_off()
        content = self._disk.read(self.index)
        if content.exists:
            lines = self.lines_of(content.as_utf8)
            verdict = off or (self._verdict() if lines else not_loaded("It is empty.", "empty"))
            file = finder.file(self.tier, self.index, verdict, role=Role.INDEX)
            yield file if off else file._replace(cut=cut_index(lines)[1], gauge=index_gauge(lines))
        elif self.generated_index and not off:
            content = Content(self.index, self.generated_index.encode("utf-8", "replace"))
            verdict = loaded("There is no index, so Claude Code will write this one from the topic files at startup.")
            yield finder.file(
                self.tier, self.index, verdict, content=content, role=Role.DERIVED, locked="it is not written yet"
            )
        else:
            yield from finder.existing(self.tier, self.index, self._verdict(), role=Role.INDEX)  # A dead link.
        reached = referrers(self.index, content.text, self.topics, self._text, finder.env.home)
        for path in self.topics:
            if path in reached:
                verdict = on_demand(
                    f"The model reads this topic file when it follows the line in {reached[path].name}."
                )
            else:
                reason = f"Nothing links it: {INDEX} does not name it, nor does a topic file that it leads to."
                verdict = unlinked(reason)
            yield finder.file(self.tier, path, off or verdict, role=Role.NOTE)

    def _text(self, path: Path) -> str:
        return self._disk.read(path).text

    def sent_text(self, content: Content) -> str:
        sent, cut = cut_index(self.lines_of(content.as_utf8))
        lines = [re.sub(r"<(?=/?system-reminder)", r"<\\", re.sub("[\r\u200b]", "", line)) for line in sent]
        if cut is not None:
            lost = self.lines_of(content.as_utf8)[len(sent) :]
            first = f", from “{masked(lost[0][1].strip())[:80]}”" if lost else ""
            lines += ["", f"[Claude Code warns the model here that it cut {count(len(lost), 'line')}{first}.]"]
        return "\n".join(f"> {line}" for line in lines)

    def complete(self, draft: Draft) -> None:
        for topic in self.topics:
            if draft.touches(topic) or draft.touches(self.index):
                self._keep_together(draft, topic)
        if not draft.touches(self.index):
            return
        text = draft.text(self.index)
        has_topics = any(not draft.touches(topic) or draft.text(topic) is not None for topic in self.topics)
        if text is None and has_topics and self.generated_index:
            draft.write(self.index, "")
            draft.warnings.append(f"An empty {INDEX} stays, or Claude Code would rebuild it from the topic files.")

    def _keep_together(self, draft: Draft, topic: Path) -> None:
        """Where an index line repeats its topic's description, an edit of one is made in the other."""
        old_topic, old_index = self._disk.read(topic), self._disk.read(self.index)
        if old_topic.problem or old_index.problem or not old_topic.text.startswith("---"):
            return
        text, index = draft.text(topic), MARKDOWN.parse(draft.text(self.index) or "")
        old_line, line = self._line(old_index.document(MARKDOWN), topic), self._line(index, topic)
        if text is None or not old_line or not line or (line.text == old_line.text) == (text == old_topic.text):
            return
        was, description = field_of(old_topic.text, "description"), field_of(text, "description")
        link, _, hook = line.text.partition(_HOOK)
        if description != was and hook == was:
            draft.write(self.index, spliced(index.lines, [MARKDOWN.reword(index, line, f"{link}{_HOOK}{description}")]))
        elif description != was:
            draft.warnings.append(f"The line for {topic.name} in {INDEX} has its own words, and stays as it is.")
        elif hook and hook != was and old_line.text.partition(_HOOK)[2] == was:
            draft.write(topic, with_field(text, "description", hook))

    def _line(self, index: Document, topic: Path) -> Block | None:
        return next(
            (fact for fact in index.facts if topic.stem in fact.text and names(fact.text, topic, self.folder)), None
        )


def _index_line(note: Path, address: str, hook: str) -> str:
    link = f"- [{note.stem}]({address})"
    room = max(_GENERATED_WIDTH - len(link) - len(_HOOK), 20)
    return f"{link}{_HOOK}{one_line(hook, room)}\n" if hook else f"{link}\n"
