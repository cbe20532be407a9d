"""Keep links, link definitions and imports working when text goes, moves or is renamed."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from ..._agents.memory import MemoryFile, Role
from ..._markdown.dialect import end_of_text
from ..._markdown.document import Document
from ..._markdown.links import address_of, carried, definitions, definitions_used, readdressed
from ..._markdown.outline import outline, slug
from ..._markdown.splice import Splice
from ..._system.paths import is_absolute, path_from
from ..._text.encoding import newline_of, split_lines, with_newlines
from .action import Action


def keep_definitions(action: Action, file: MemoryFile, before: Document) -> None:
    """Keep the link definitions of a deleted section: they gather at a file's end, and serve all of it."""
    document = action.document(file)
    present = definitions(document)
    needed = [line for label, line in definitions_used(before, document.text).items() if label not in present]
    _append(action, file, needed)


def bring_definitions(action: Action, markdown: str, source: MemoryFile, target: MemoryFile) -> None:
    """Copy the link definitions of `source` that `markdown` uses, now that it is in `target`."""
    earlier, present = definitions(target.document), definitions(action.document(target))
    used = {
        label: carried(line, source.path, target.path, action.snapshot.top)
        for label, line in definitions_used(source.document, markdown).items()
    }
    for label, line in used.items():
        if _address(earlier.get(label, line)) != _address(line):
            action.harm(f"{target.path.name} has another address for [{label}], so that link would lead elsewhere.")
    _append(action, target, [line for label, line in used.items() if label not in present])


def _address(definition: str) -> str:
    return definition.partition("]:")[2].split()[0]


def _append(action: Action, file: MemoryFile, lines: Sequence[str]) -> None:
    if lines:
        document = action.document(file)
        end = end_of_text(document.lines, len(document.lines))
        action.splice(file, [Splice(end, end, with_newlines("\n" + "".join(lines), newline_of(document.text)))])


def readdress_anchors(
    action: Action, file: MemoryFile, anchors: Mapping[str, str], moved_to: MemoryFile | None = None
) -> None:
    """Links, in any file, to headings that `file` no longer has. `anchors` has the new `#anchor` for each."""
    still_there = {slug(section.title) for section in outline(action.document(file))}
    # A pointer keeps the heading of the section that it stands for, so a link to that still leads somewhere.
    gone = {anchor: new for anchor, new in anchors.items() if anchor not in still_there}
    target = moved_to or file
    others = (each for each in action.snapshot.files if "#" in each.content.text and each.role is not Role.FOREIGN)
    linking = [each for each in others if quote(file.path.name) in each.content.text and not each.why_read_only]
    for holder in {each.content.path: each for each in (*linking, target, file)}.values():
        wanted = anchors if holder is target and moved_to else gone
        splices = readdressed(action.document(holder), partial(_followed, action, holder, file, target, wanted))
        if splices:
            action.splice(holder, splices)


def _followed(
    action: Action, holder: MemoryFile, file: MemoryFile, target: MemoryFile, anchors: Mapping[str, str], address: str
) -> str:
    path, _, anchor = address.partition("#")
    top, home = action.snapshot.top, action.snapshot.env.home
    folder = home if path.startswith("~/") else holder.path.parent
    linked = Path(os.path.normpath(folder / unquote(path.removeprefix("~/")))) if path else holder.path
    if unquote(anchor) not in anchors or action.snapshot.disk.read(linked).path != file.content.path:
        return address
    if target is not file:
        path = "" if holder is target else address_of(target.path, holder.path, top)
        if holder.path.is_relative_to(top):  # Others may read that file, and the path would name the user.
            path = path.replace(f"{address_of(home, holder.path, top)}/", "~/", 1) if is_absolute(path) else path
    return path + anchors[unquote(anchor)]


def carried_to(
    action: Action, markdown: str, source: MemoryFile, target: MemoryFile, anchors_left: Collection[str] = ()
) -> str:
    """With its links and imports leading from `target` to where they did from `source`."""
    lines = split_lines(carried(markdown, source.path, target.path, action.snapshot.top, anchors_left))
    old, new = source.path.parent, target.path.parent
    agents = (agent for agent in action.readers if old != new and agent.name == source.agent)
    for line, written, _ in next((agent.imports("".join(lines), source.path) for agent in agents), ()):
        name = written[1:].rstrip(".,;:!?)")
        if not is_absolute(name) and not name.startswith("~") and os.path.isfile(old / name):
            lines[line] = lines[line].replace(f"@{name}", f"@{path_from(new, old / name)}", 1)
    return "".join(lines)
