"""A patch in Gemini CLI's inbox."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from unidiff.patch import Hunk

from ...._compare.changes import Change, ChangeKind, ChangeSet
from ...._compare.delta import Delta
from ...._compare.units import merge
from ...._disk.draft import Draft
from ...._disk.plan import Purpose
from ...._text.diff import unified
from ...._text.display import count, one_line, percent
from ...._text.encoding import UTF8, Encoding
from ...._text.errors import Refusal
from ...memory import Tier
from ...proposal import Decision, Proposal, Readiness
from ..layout import INDEX, Layout
from ..notes import INDEX_HEADING, pointer_to
from .applying import apply_hunks
from .grammar import PatchError, Section, parse_patch
from .targets import NEW_FILE, checked_target, require_editable
from .unplaced import Unplaced, preamble, read_preamble

_BOM = "\ufeff"
Texts = dict[Path, str]
Reader = Callable[[Path], str | None]


class Patch(Proposal):
    def __init__(self, layout: Layout, path: Path, tier: Tier | None) -> None:
        """`tier` is None for a skill update."""
        identifier = path.relative_to(layout.memory_folder).as_posix()
        super().__init__(layout.finder.disk, layout.finder.agent, identifier, tier or Tier.GLOBAL, path)
        self.kind = f"{tier}-patch" if tier else "skill-update"
        self.is_skill = tier is None
        self._index = self.disk.real(layout.memory_folder) / INDEX if tier is Tier.PRIVATE else None
        self._sections: list[Section] = []
        self._names: dict[Path, str] = {}  # Each target, as the patch spells it.
        self._displaced_bom: dict[Path, bytes] = {}
        self._set = ChangeSet({})
        self._unplaced: list[Unplaced] = []
        self.title = identifier.removeprefix(".inbox/")
        try:
            texts = self._proposed(layout)
            if self._index in texts:  # A new note's pointer goes there without the patch naming it.
                require_editable(layout, layout.memory_folder / INDEX)
            self._split(texts)
        except Refusal as error:
            self._fail(Readiness.BLOCKED, str(error))
        except PatchError:
            self._fail(self.status, self.reason)

    def _proposed(self, layout: Layout) -> Texts:
        content = self.disk.read(self.path)
        try:
            self.status = Readiness.BROKEN
            if content.error:
                raise PatchError(content.error)
            self._sections = parse_patch(content.as_utf8)
            self._check_targets(layout)
            self._unplaced = read_preamble(content.text, self._names)
            self.status = Readiness.STALE
            texts = self._apply_exactly(self._on_disk)
            self.status, self.reason = Readiness.READY, "Gemini CLI would apply it."
            return texts
        except PatchError as error:
            verb = "hides" if self.status is Readiness.BROKEN else "would refuse"
            self.reason = f"Gemini CLI {verb} it: {error}."
        try:
            return self._repaired(layout)
        except PatchError as error:
            self.reason = f"{self.reason} It cannot be repaired: {error}."
            if self.status is Readiness.BROKEN or self.is_skill:  # Those have no lines that are sure to be facts.
                raise
        from .salvage import salvaged  # Late, like `repair`: most patches need neither.

        self.is_salvaged = True
        return self._apply_loosely(self._on_disk, lambda path, text, hunks: salvaged(path, text, hunks, self._unplaced))

    def _repaired(self, layout: Layout) -> Texts:
        from .repair import read_leniently

        notes: list[str] = []
        if self.status is Readiness.BROKEN:
            self._sections, prose = read_leniently(self.disk.read(self.path).text)
            self._check_targets(layout)
            if prose:
                notes.append(f"{count(len(prose), 'line')} of prose left out, from “{one_line(prose[0], 40)}”")
        texts = self._apply_leniently(self._on_disk, notes)
        self.repair = "; ".join(["Placed by its text rather than its line numbers", *notes]) + "."
        return texts

    def _check_targets(self, layout: Layout) -> None:
        for section in self._sections:
            path, self.tier = checked_target(layout, section, None if self.is_skill else self.tier)
            self._names.setdefault(path, section.new_name)

    def _target(self, name: str) -> Path:
        return self.disk.read(Path(os.path.abspath(name))).path

    def _on_disk(self, path: Path) -> str | None:
        content = self.disk.read(path)
        return content.text if content.exists else None

    def _apply_exactly(self, read: Reader) -> Texts:
        texts: Texts = {}
        for old, new, hunks in self._sections:
            path = self._target(new)
            encoding, text = self.disk.read(path).encoding, texts.get(path)
            if text is None:
                text = read(path)
                if (text is None) != (old == NEW_FILE):
                    raise PatchError(f"{path.name} {'does not exist' if text is None else 'exists already'}")
                if encoding.is_wide:
                    raise PatchError(f"{path.name} is saved as {encoding.name}, which it cannot read")
                text = (_BOM if encoding.bom else "") + (text or "")
            texts[path] = apply_hunks(text, hunks, _as_gemini_reads(encoding))
        marked = [path for path in texts if self.disk.read(path).encoding.bom]
        texts = self._with_pointers(texts, read)
        for path in marked:
            # The mark is text to Gemini CLI, so a patch can move or remove it. A whole patch does so here too.
            if not texts[path].startswith(_BOM) and read == self._on_disk:
                self._displaced_bom[path] = UTF8.encode(texts[path])
            texts[path] = texts[path].replace(_BOM, "", 1)
        return texts

    def _apply_leniently(self, read: Reader, notes: list[str]) -> Texts:
        from .repair import place_leniently

        return self._apply_loosely(read, lambda _, text, hunks: place_leniently(text, hunks, notes))

    def _apply_loosely(self, read: Reader, place: Callable[[Path, str, Sequence[Hunk]], str]) -> Texts:
        from .repair import as_new_file, tidied

        texts: Texts = {}
        for old, new, hunks in self._sections:
            path = self._target(new)
            text = texts.get(path, read(path)) or ""
            tidy = list(map(tidied, hunks))
            texts[path] = place(path, text, as_new_file(tidy, text) if old == NEW_FILE else tidy)
        return self._with_pointers(texts, read)

    def _with_pointers(self, texts: Texts, read: Reader) -> Texts:
        """A new note that the index does not name gets a line at its end."""
        index = self._index
        for note in list(texts) if index else ():
            if index and read(note) is None and note.name.lower() != index.name.lower():
                text = texts.get(index, read(index))
                text = INDEX_HEADING if text is None else text
                if note.name not in text:
                    texts[index] = text.removesuffix("\n") + "\n" + pointer_to(note)
        return texts

    def _split(self, texts: Texts) -> None:
        deltas = {}
        for path, new in texts.items():
            old = self._on_disk(path)
            is_main = path == self._index or self.kind == "global-patch"
            is_whole = not is_main and (old is None or not path.name.lower().endswith(".md"))
            deltas[path] = Delta(old, new, whole=is_whole)
        self._set = ChangeSet(deltas, self._index)
        nothing = Change(self.id, ChangeKind.REWORD, f"{self.path.name} (changes nothing)", self.path)
        alone = (each.as_change() for each in self._unplaced if not any(map(each.belongs_to, self._set.changes)))
        self.changes = [*self._set.changes, *dict.fromkeys(alone)] or [nothing]

    def _unplaced_of(self, change: Change) -> list[Unplaced]:
        return [each for each in self._unplaced if each.belongs_to(change) or each.as_change() == change]

    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        for path, text in self._set.texts({change.key for change in changes}).items():
            old, current = self._set.deltas[path].old, draft.text(path)
            if path in self._displaced_bom and len(changes) == len(self.changes) and current == old:
                draft.write_bytes(path, self._displaced_bom[path])
            elif text != old:
                draft.write(path, merge(old or "", current or "", text or ""))
        for each in (each for change in changes for each in self._unplaced_of(change)):
            # One change is decided with its remark in view, and several are not.
            if each.places_in(text := self._on_disk(each.path) or "") or len(changes) > 1:
                draft.warnings.append(each.remark(text))

    def settle(self, draft: Draft, decision: Decision) -> None:
        waiting = decision.waiting(self.changes)
        if not waiting:
            draft.remove(self.path, Purpose.BOOKKEEPING)
        elif decision.reworded and not self._set.changes:
            draft.write(self.path, decision.reworded[self.id], Purpose.BOOKKEEPING)
        elif decision or self._is_unsettled_by(draft):
            wanted = self._wanted(draft, decision, waiting)
            if decision or self.status is not Readiness.READY or not self._still_gives(wanted, draft):
                if remainder := self._remainder(draft, wanted, self._still_unplaced(draft, decision, waiting)):
                    draft.write_bytes(self.path, UTF8.encode(remainder), Purpose.BOOKKEEPING)
                else:
                    draft.remove(self.path, Purpose.BOOKKEEPING)
        draft.keep_time(self.path)

    def _is_unsettled_by(self, draft: Draft) -> bool:
        """One that cannot be repaired does not become ready behind the user's back, as long as its files are there."""
        if self.is_salvaged:
            return any(path in draft.renamed for path in self._set.deltas)
        return any(map(draft.touches, self._set.deltas)) and not (self.repair and self.survives(draft))

    def _still_unplaced(self, draft: Draft, decision: Decision, waiting: Sequence[Change]) -> list[Unplaced]:
        found = []
        for change in waiting:
            first = decision.reworded.get(change.key, "").strip().partition("\n")[0].strip()
            for path, lines, successor in self._unplaced_of(change):
                found.append(Unplaced(draft.renamed.get(path, path), lines, first or successor))
        return list(dict.fromkeys(found))

    def _remainder(self, draft: Draft, wanted: Texts, unplaced: Sequence[Unplaced]) -> str:
        """A file that has only unplaced removals left is named with a hunk that changes nothing."""
        sections = {path: self._section(path, draft.text(path), text) for path, text in wanted.items()}
        for path in (each.path for each in unplaced if draft.text(each.path) is not None):
            sections.setdefault(path, "--- {0}\n+++ {0}\n@@ -0,0 +0,0 @@\n".format(self._name_of(path)))
        return preamble([each for each in unplaced if each.path in sections]) + "".join(sections.values())

    def _wanted(self, draft: Draft, decision: Decision, waiting: Sequence[Change]) -> Texts:
        """Each file that the waiting changes still alter, as it will be after them."""
        now = self._set.texts(decision.taken)
        final = self._set.texts(decision.taken | {change.key for change in waiting}, decision.reworded)
        merged: Texts = {}
        for path in final:
            target = draft.renamed.get(path, path)
            base, wanted = (draft.reworded_alike(path, texts[path] or "") for texts in (now, final))
            merged[target] = merge(base, merged.get(target, draft.text(target) or ""), wanted)
        return {path: text for path, text in merged.items() if text != (draft.text(path) or "")}

    def survives(self, draft: Draft) -> bool:
        try:
            if any(map(draft.touches, self._set.deltas)) and not self.is_salvaged:
                self._apply_leniently(draft.text, []) if self.repair else self._apply_exactly(draft.text)
        except PatchError:
            return False
        return True

    def _still_gives(self, wanted: Texts, draft: Draft) -> bool:
        try:
            given = self._apply_exactly(draft.text)
        except PatchError:
            return False
        has_automatic_pointer = self._index in given and self._index not in self._names
        if has_automatic_pointer and self._index in wanted:  # It goes to the end, wherever that is now.
            wanted = {**wanted, self._index: given[self._index]}
        return given == wanted

    def _name_of(self, path: Path) -> str:
        return self._names.get(path, str(path)).replace("\\", "\\\\")

    def _section(self, path: Path, old: str | None, new: str) -> str:
        name, encoding = self._name_of(path), self.disk.read(path).encoding
        bom = _BOM if encoding.bom and not encoding.is_wide else ""
        return unified(
            NEW_FILE if old is None else name, name, bom + (old or ""), bom + new, _as_gemini_reads(encoding)
        )

    def is_redundant(self, change: Change) -> bool:
        return self._set.is_redundant(change)

    def remarks(self, change: Change) -> list[str]:
        if unplaced := self._unplaced_of(change):
            return list(dict.fromkeys(each.remark(self._on_disk(each.path) or "") for each in unplaced))
        delta = self._set.deltas.get(change.path)
        if delta and change.removed and delta.old and len(delta.new or "") * 2 < len(delta.old):
            share = 1 - len(delta.new or "") / len(delta.old)
            return [f"The whole proposal removes most of {change.path.name} ({percent(share)})."]
        return []


def _as_gemini_reads(encoding: Encoding) -> Callable[[str], str]:
    def read(text: str) -> str:
        try:
            return text.encode(encoding.codec, "surrogateescape").decode("utf-8", "replace")
        except UnicodeEncodeError:
            return text

    return str if encoding.is_wide or encoding == UTF8 else read
