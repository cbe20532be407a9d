"""A folder of Qwen Code's notes. It rebuilds the index from them, so an edit holds only in a note."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, count, groupby, takewhile
from pathlib import Path
from urllib.parse import quote

from ..._compare.words import words
from ..._disk.draft import Draft
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Document
from ..._markdown.front_matter import field_of, front_matter, split_front_matter
from ..._markdown.placing import in_full
from ..._markdown.pointers import names
from ..._markdown.splice import Splice, removals, spliced
from ..._system.environment import is_below
from ..._system.paths import folded
from ..._text.display import one_line, topic
from ..._text.encoding import chomp, newline_of, split_lines, with_newlines
from ..._text.secrets import masked
from ..._text.structured import lookup, string, yaml_mapping, yaml_scalar
from ..finder import Finder
from ..folders import markdown_below
from ..javascript import js_trim, utf16_units
from ..memory import Gauge, MemoryFile, Role, Tier, Verdict, loaded, not_loaded, on_demand, unlinked
from ..parts import Notes

INDEX = "MEMORY.md"
_WARNING = f"WARNING: {INDEX} "
_TYPES = ("user", "feedback", "project", "reference")
_LINES, _CHARACTERS = 200, 25_000
_FIELD_WIDTH, _LINE_WIDTH = 120, 150
_POINTER = r"\[(?P<name>.*?)\]\((?P<address>[^)]*)\)?(?: — (?P<description>.*?))?(?: \(also: .*)?"


class Notebook(Notes):
    is_rebuilt = True

    def __init__(self, finder: Finder, tier: Tier, folder: Path, off: Verdict | None) -> None:
        self._finder = finder
        self._disk = finder.disk
        self.tier = tier
        self.folder = folder
        self.index = folder / INDEX
        self.off = off

    @cached_property
    def _notes(self) -> list[Path]:
        return sorted(path for path in markdown_below(self._disk, self.folder) if path.name != INDEX)

    def files(self) -> Iterator[MemoryFile]:
        text = self._disk.read(self.index).as_utf8
        verdict = loaded("Qwen Code rebuilds this index from the notes, so memdeck makes each edit in a note too.")
        if not js_trim(text):
            verdict = not_loaded("It is empty.", "empty")
        for index in self._finder.existing(self.tier, self.index, self.off or verdict, role=Role.INDEX):
            yield _with_limits(index) if index.is_sent else index
        for path in self._notes:
            yield self._finder.file(self.tier, path, self.off or self._verdict(path, text), role=Role.NOTE)

    def _verdict(self, note: Path, index_text: str) -> Verdict:
        if _is_note(self._disk.read(note).text):
            return on_demand("Before each turn a model picks notes by their descriptions, in the index or not.")
        reason = f"Its front matter has none of the types {', '.join(_TYPES)}, so a rebuilt {INDEX} has no line for it."
        return on_demand(reason) if names(index_text, note, self.folder) else unlinked(reason)

    def sent_text(self) -> str:
        text = self._disk.read(self.index).as_utf8
        if self.off or not js_trim(text):
            return ""
        kept = js_trim(text)[: _kept_length(js_trim(text))]
        warning = "\n\n[Qwen Code warns the model here that it cut the rest.]" if kept != js_trim(text) else ""
        return f"## {self.index}\n\n{kept}{warning}"

    def describe(self, note: MemoryFile) -> str:
        return " · ".join(filter(None, (_field(note.content.text, key) for key in ("type", "description"))))

    def as_reviewed(self, seen: str | None, text: str | None) -> str | None:
        """Each rebuild sorts and rewrites the pointers, and it is the notes that are reviewed. Other lines count."""
        old, lines = (seen or "").splitlines(), split_lines(text or "")
        kept = [line for line in lines if chomp(line) in old or _is_generated(line)]
        gone = [line for line in old if not _is_generated(line) and line not in map(chomp, lines)]
        lost = [line for line in gone if not any(line.strip() in self._disk.read(note).text for note in self._notes)]
        return "".join([*(f"{line}\n" for line in lost), *kept]) or (seen and "")

    def pointer(self, note: Path, text: str) -> str:
        """As Qwen Code writes it, but that the address is never cut."""
        kind = _field(text, "type")
        name = _shown(_field(text, "name") or _field(text, "title")) or kind or note.stem
        link = f"- [{name}]({quote(note.relative_to(self.folder).as_posix(), errors='replace')})"
        hook = _shown(_field(text, "description")) or kind
        return f"{link} — {_cut(hook, max(_LINE_WIDTH - len(link) - 3, 1))}\n" if hook else f"{link}\n"

    def new_note(self, name: str, body: str) -> str:
        """With whichever it lacks of the three fields that Qwen Code reads."""
        text = body
        document = MARKDOWN.parse(text)  # The description loads without the note, so it has to say its own ban.
        first = next((in_full(document, fact) for fact in document.facts), name)
        description = one_line(first, _FIELD_WIDTH) if masked(first) == first else topic(name)
        kind = "user" if self.tier is Tier.GLOBAL else "project"
        for key, value in {"name": name, "description": description}.items():
            text = text if _field(text, key) else _with_field(text, key, value)
        return text if _is_note(text) else _with_field(text, "type", kind)

    def adopted(self, name: str, text: str) -> str:
        kind = string(lookup(front_matter(text), "metadata", "type"))  # Where Claude Code has it.
        for key in ("name", "description"):
            if re.fullmatch(r"[>|][+-]?", _field(text, key)):  # It would not read the lines below.
                text = _with_field(text, key, field_of(text, key))
        return self.new_note(name, _with_field(text, "type", kind) if kind in _TYPES and not _is_note(text) else text)

    def complete(self, draft: Draft) -> None:
        folder = self._disk.real(self.folder)
        drafted = [self.folder / s.path.relative_to(folder) for s in draft.steps if is_below(s.path, folder)]
        touched = [path for path in dict.fromkeys([*self._notes, self.index, *drafted]) if draft.touches(path)]
        if not touched or self._disk.read(self.index).problem:
            return
        new = [path for path in touched if path.suffix == ".md" and path.name != INDEX and path not in self._notes]
        notes = [*self._notes, *new]
        if draft.text(self.index) is not None:
            self._give_notes_to_new_facts(draft, notes)
        before = self._lines(self._disk.read(self.index).document(MARKDOWN), notes)
        after = self._lines(MARKDOWN.parse(draft.text(self.index) or ""), notes)
        for note in notes:
            old, line = (lines[note].text if note in lines else "" for lines in (before, after))
            if (draft.touches(note) or line != old) and not self._disk.read(note).problem:
                self._keep_together(draft, note, old, line)

    def _lines(self, index: Document, notes: list[Path]) -> dict[Path, Block]:
        """The first line that begins with a link to each note."""
        by_address = {note.relative_to(self.folder).as_posix(): note for note in notes}
        by_address |= {quote(address, errors="replace"): note for address, note in by_address.items()}
        pointers = ((re.match(_POINTER, fact.text), fact) for fact in reversed(index.facts))
        return {by_address[at["address"]]: fact for at, fact in pointers if at and at["address"] in by_address}

    def _give_notes_to_new_facts(self, draft: Draft, notes: list[Path]) -> None:
        """Each run of lines that this action wrote into the index, other than pointers, becomes a note."""
        index = MARKDOWN.parse(draft.text(self.index) or "")
        known = {block.text for block in self._disk.read(self.index).document(MARKDOWN).blocks}

        pointers = set(self._lines(index, notes).values())

        def is_new(block: Block) -> bool:
            return block.text not in known and block not in pointers and not block.text.startswith(_WARNING)

        splices: list[Splice] = []
        for run in (list(run) for is_run, run in groupby(index.blocks, is_new) if is_run):
            start, stop = run[0].start, max(block.stop for block in run)
            facts = [block.text for block in run if block.is_fact]
            if facts and start >= max((splice.stop for splice in splices), default=0):
                note = self._free_name(facts[0], notes)
                text = self.new_note(note.stem, textwrap.dedent("".join(index.lines[start:stop])).rstrip() + "\n")
                draft.write(note, text, mode=self._disk.read(self.index).mode)
                notes.append(note)
                splices.append(Splice(start, stop, with_newlines(self.pointer(note, text), newline_of(index.text))))
        if splices:
            draft.write(self.index, spliced(index.lines, splices))

    def _free_name(self, fact: str, notes: list[Path]) -> Path:
        plain = [word for word in words(fact) if word.isascii() and word.isalnum()] if masked(fact) == fact else []
        stem, taken = "-".join(["note", *plain[:3]])[:32], {folded(note.name) for note in notes}
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(self.folder / f"{each}.md" for each in stems if folded(f"{each}.md") not in taken)

    def _keep_together(self, draft: Draft, note: Path, old_line: str, line: str) -> None:
        """Make an edit of a note's line in the note, and an edit of its fields in its line."""
        old, text = self._disk.read(note).text, draft.text(note)
        if text is None:
            self._set_line(draft, note, "")
            return
        if draft.creates(note) or (line and not old_line):
            text = _with_hook_of(self.new_note(note.stem, text), line)
        elif _is_note(text) and old_line and line != old_line and self.pointer(note, text) == self.pointer(note, old):
            text = _with_words_of(text, old_line, line)
            if not line:
                draft.warnings.append(
                    f"Qwen Code lists every note, so {note.name} keeps a line, without its description. "
                    "Delete the note to be rid of it."
                )
        if text != draft.text(note):
            draft.write(note, text)
        if _is_note(text) and self.pointer(note, text) != self.pointer(note, old):
            self._set_line(draft, note, self.pointer(note, text))

    def _set_line(self, draft: Draft, note: Path, pointer: str) -> None:
        index = MARKDOWN.parse(draft.text(self.index) or "")
        if line := self._lines(index, [note]).get(note):
            splices = [MARKDOWN.reword(index, line, pointer)] if pointer else removals(index.lines, [line])
        else:
            splices = [MARKDOWN.add(index, pointer)] if pointer else []
        if splices:
            draft.write(self.index, spliced(index.lines, splices))


def _is_generated(line: str) -> bool:
    """Whether a rebuilt index may have such a line."""
    return bool(re.match(rf"[-*] \[.*?\]\((?!\w+://)|> {_WARNING}|\s*\Z", line))


def _with_words_of(note: str, old_line: str, line: str) -> str:
    """The note, with the name and the description that its line has been given."""
    was, now = re.fullmatch(_POINTER, old_line, re.DOTALL), re.fullmatch(_POINTER, line, re.DOTALL)
    for key in ("name", "description") if now else ("description",):
        before, after = (" ".join(((match and match[key]) or "").split()) for match in (was, now))
        whole = " ".join(_field(note, key).split())
        if before.endswith("…") and after.endswith("…") and _shown(whole).startswith(before[:-1]):
            after = after[:-1] + whole[len(before) - 1 :]  # The part that the line had no room for.
        if after != before:
            note = _with_field(note, key, after)
    return note


def _with_hook_of(note: str, line: str) -> str:
    """A line that comes with its note, as from another agent, may say more than the description."""
    match, description = re.fullmatch(_POINTER, line, re.DOTALL), field_of(note, "description")
    hook = " ".join(((match and match["description"]) or "").split())
    if hook.endswith("…") or set(words(note)).issuperset(words(hook)):
        return note
    return _with_field(note, "description", f"{description.rstrip('.')}; {hook}")


def _field(text: str, key: str) -> str:
    """Qwen Code reads no YAML: a value is the rest of its line, quotes and all."""
    match = re.search(rf"(?m)^{key}:(.*)$", split_front_matter(text)[0])
    return match[1].strip() if match else ""


def _with_field(text: str, key: str, value: str) -> str:
    newline, body = newline_of(text), split_front_matter(text)[1]
    if body == text:
        text = f"---{newline}---{newline}{newline}{text}"
        body = newline + body
    *head, rule = split_lines(text[: len(text) - len(body)])
    at = next((number for number, line in enumerate(head) if line.startswith(f"{key}:")), len(head))
    run_on = len(list(takewhile(lambda line: line[0] in " \t", head[at + 1 :])))
    head[at : at + 1 + run_on] = [f"{key}: {_as_yaml(value)}".rstrip() + newline]
    return "".join([*head, rule, body])


def _as_yaml(value: str) -> str:
    """Other readers need YAML. Qwen Code shows quotes and escapes as they are, so there are as few as can be."""
    with suppress(ValueError):
        read = yaml_mapping(f"key: {value}", typed=True)["key"]
        if not value or read == value or (isinstance(read, str) and value[0] == value[-1] in "\"'"):
            return value
    has_escapes = ('"' in value or "\\" in value) and value.isprintable()
    return "'{}'".format(value.replace("'", "''")) if has_escapes else yaml_scalar(value)


def _is_note(text: str) -> bool:
    return _field(text, "type") in _TYPES


def _shown(value: str) -> str:
    return _cut(" ".join(value.replace("`", "'").replace("](", "] (").split()), _FIELD_WIDTH)


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1].rstrip()}…"


def _length(text: str) -> int:
    return len(utf16_units(text)) // 2


def _kept_length(trimmed: str) -> int:
    """How much of an index is sent: whole lines, unless the first alone is too long."""
    lines = trimmed.split("\n")[:_LINES]
    ends = accumulate(_length(line) + 1 for line in lines)
    kept = [line for line, end in zip(lines, ends, strict=True) if end - 1 <= _CHARACTERS]
    return len("\n".join(kept)) if kept else _CHARACTERS


def _with_limits(index: MemoryFile) -> MemoryFile:
    text = index.content.as_utf8
    trimmed = js_trim(text)
    gauges = Gauge(trimmed.count("\n") + 1, _LINES, "lines"), Gauge(_length(trimmed), _CHARACTERS, "characters")
    kept = _kept_length(trimmed)
    cut = text[: text.index(trimmed) + kept + 1].count("\n") if kept < len(trimmed) else None
    return index._replace(cut=cut, gauge=max(gauges, key=lambda gauge: gauge.share))
