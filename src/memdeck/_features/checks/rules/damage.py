"""`damaged`: what a merge, a careless rewrite, a file sync or a checkout without links has left behind."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...._agents.memory import MemoryFile, Role
from ...._core.place import Place
from ...._markdown.dialect import missing_fence
from ...._markdown.document import Kind, is_markdown
from ...._markdown.markers import markers
from ..finding import Finding, Remedy
from ..scope import Scope

_WHAT = r"(?:file|document|contents?|sections?|text|memory|memories|entries|notes|instructions|rules)"
_PLACEHOLDER = re.compile(
    r"(?i)(?P<opening>[\W_]*)(?:"
    rf"(?:the )?(?:rest|remainder) of (?:the |this )?(?:existing |original )?{_WHAT}(?: contents?)?"
    rf"|(?:keep |all )?(?:existing|previous|remaining|other|original) {_WHAT}"
    r")(?P<kept>,? (?:(?:remains?|stays?|is|are) )?(?:unchanged|the same|as before|omitted|here|preserved))?"
    r"(?: for brevity)?[\W_]*"
)
_SYNC_SUFFIX = re.compile(r"(?i)\.sync-conflict-[\w-]+| \([^()]*conflict[^()]*\)|[_-]conflict-\d[\d-]+")
# iCloud, Google Drive and OneDrive give plainer names, which count only beside the original.
_COPY_SUFFIX = re.compile(r"(?: [2-9]| \(\d\)|-(?:DESKTOP|LAPTOP)-\w+)\Z")


def check(scope: Scope) -> Iterator[Finding]:
    listed = {file.source for file in scope.snapshot.files}
    copies: dict[Path, dict[str, str]] = {}
    for file in scope.files:
        scope.checkpoint()
        if file.content.problem or file.role is Role.SHADOWED:
            continue
        yield from _merge_markers(file)
        yield from _placeholders(file)
        yield from _open_fence(file)
        yield from _lone_markers(file)
        yield from _link_as_text(scope, file)
        folder, whole = file.source.parent, Place(file, None)
        if folder not in copies:
            copies[folder] = sync_copies(scope, folder)
        for copy, original in copies[folder].items():
            if copy == file.source.name:
                message = f"A file sync left this copy of {original}. Move what only it has, then delete it."
                yield Finding("damaged", whole, message, None, file.content.text)
            elif original == file.source.name and folder / copy not in listed:
                message = f"A file sync left {copy} beside it, which no agent reads. Move what only that has."
                yield Finding("damaged", whole, message, None, copy)


def sync_copies(scope: Scope, folder: Path) -> dict[str, str]:
    """The name of each conflict copy in a folder, with its original's."""
    names = {name for name in scope.snapshot.disk.names(folder) if name.lower().endswith(".md")}
    found = {}
    for name in sorted(names):
        stem, suffix = name[:-3], name[-3:]
        if _SYNC_SUFFIX.search(stem):
            found[name] = _SYNC_SUFFIX.sub("", stem) + suffix
        elif (original := _COPY_SUFFIX.sub("", stem) + suffix) != name and original in names:
            found[name] = original
    return found


def _merge_markers(file: MemoryFile) -> Iterator[Finding]:
    """In a code block they may be a lesson about merges."""
    document, is_inside = file.document, False
    for number, line in enumerate(document.lines):
        if not line.startswith(("<<<<<<< ", ">>>>>>> ")):
            continue
        block = document.block_at(number)
        is_shown = block is not None and block.kind is Kind.CODE
        if not is_shown and (line[0] == "<" or not is_inside):
            message = "A merge left its markers here, and the agent reads both sides."
            yield Finding("damaged", Place(file, None), message, Remedy.EDIT, line.strip(), own_line=number)
        is_inside = line[0] == "<"


def _open_fence(file: MemoryFile) -> Iterator[Finding]:
    for block in file.document.blocks:
        if block.kind is Kind.CODE and block.parent < 0 and missing_fence(block.text):
            message = "This fence is never closed, so all that follows reads as code. Is there a code block within one?"
            yield Finding("damaged", Place(file, None), message, Remedy.EDIT, "open fence", own_line=block.start)


def _lone_markers(file: MemoryFile) -> Iterator[Finding]:
    for marker in markers(file.document).lone:
        message = "This marker has no partner, so its tool may overwrite your text, or write its own twice."
        yield Finding("damaged", Place(file, None), message, Remedy.EDIT, marker.text).on_line(marker.start)


def _placeholders(file: MemoryFile) -> Iterator[Finding]:
    for block in file.document.blocks:
        match = _PLACEHOLDER.fullmatch(block.text) if len(block.text) < 100 and block.kind is not Kind.CODE else None
        is_set_apart = match and re.search(r"[\[(<…]|\.\.\.", match["opening"]) and "[ ]" not in match["opening"]
        if match and (is_set_apart or (match["kept"] and "rest of" in block.text.lower())):
            message = "This looks like a placeholder that a rewrite left where text was. Restore that text."
            yield Finding("damaged", Place(file, None), message, Remedy.EDIT, block.text).on_line(block.start)


def _link_as_text(scope: Scope, file: MemoryFile) -> Iterator[Finding]:
    """Where git cannot make a link, it writes the target's path into a plain file."""
    target = file.content.text.strip()
    if not re.fullmatch(r"[\w./ -]{1,255}", target) or not is_markdown(Path(target)):
        return
    other = scope.snapshot.disk.read(file.source.parent / target)
    if other.is_readable and other.identity != file.content.identity:
        message = f"It holds only the path {target}, as a link does that was checked out as a text file."
        yield Finding(
            "damaged", Place(file, None), f"{message} That file does not load through it.", Remedy.EDIT
        ).on_line(0)
