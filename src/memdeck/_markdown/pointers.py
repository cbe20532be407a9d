"""How a line of an index names a note: by an absolute path, a relative one, a Markdown link or a wiki link."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from .._system.paths import DRIVE, SEPARATORS, folded, folder_pattern, is_absolute, path_from, path_key, slashed
from .._text.patterns import on_first_use
from .front_matter import field_of
from .inline import Look, replaced, spans, without_code

_WIKI_LINK = on_first_use(r"(?<!\[)\[\[(\w[^\[\]|#\n,\"$=]{0,200})(?:[|#][^\[\]\n]{0,200})?\]\](?![(\]])")
_NEXT_BLOCK = on_first_use(r"\n(?=[ \t\r]*(?:\n|[-*+|] |\d+[.)] ))")
_BARE = on_first_use(
    rf"(?<![\w.~%:*<>{{}}${SEPARATORS}-]){DRIVE}[\w.~%{SEPARATORS}-]{{1,1000}}\.md(?![\w-]|\.\w)", re.IGNORECASE
)
_CONTINUES_NAME = on_first_use(r"[\w-]|\.\w")
_PATH_SO_FAR = on_first_use(r"[\w./~-]*\Z")


class Pointer(NamedTuple):
    target: Path
    written: str
    is_explicit: bool  # A link or a full path. A bare name may as well be a file of the project.


def names(text: str, note: Path, folder: Path) -> bool:
    """Whether `text`, which stands in a file in `folder`, names `note`."""
    return any(_named(text, [note], folder))


def _named(text: str, notes: Iterable[Path], folder: Path) -> Iterator[Path]:
    prefix, spellings = f"{path_key(folder)}/", _spellings(text)
    for note in notes:
        relative = path_key(note).removeprefix(prefix)
        is_written_out = any(_holds(spelling, relative, prefix) for spelling in spellings)
        if is_written_out or not {wiki_name(relative), wiki_name(note.name)}.isdisjoint(_wiki_names_in(text)):
            yield note


@lru_cache(maxsize=16)  # An index is asked about each of its notes.
def _spellings(text: str) -> tuple[str, ...]:
    return (path_key(text), path_key(unquote(text))) if "%" in text else (path_key(text),)


def _holds(text: str, name: str, folder: str) -> bool:
    at = -1
    while (at := text.find(name, at + 1)) >= 0:
        if not _CONTINUES_NAME.match(text, at + len(name)) and _leads_to(text, at, folder):
            return True
    return False


def _leads_to(text: str, end: int, folder: str) -> bool:
    if text.endswith(folder, 0, end):
        return True
    before = text[max(0, end - 300) : end].rpartition("\n")[2]
    if before.endswith(" ") and re.search(rf"(\]\(|{re.escape(folder)})((?!\.md)[^)])*\Z", before):
        return False  # The last word of a longer name.
    lead = _PATH_SO_FAR.search(before)
    assert lead is not None
    return lead[0] in ("", "./") or (lead[0].startswith("~/") and folder.endswith(lead[0][1:]))


def pointers(text: str, folder: Path, home: Path) -> Iterator[Pointer]:
    """Every Markdown file that `text` names."""
    if ".md" not in text.lower():
        return
    addresses, rest = _without_links(text)
    # A note's name may hold spaces, so a path into the folder runs up to its extension.
    inside = re.compile(folder_pattern(folder) + r"[^\n`]{1,255}?\.md(?![\w-])", re.IGNORECASE)
    found = [(written, False) for written in (*addresses, *inside.findall(rest))]
    found += [(written, True) for written in _BARE.findall(inside.sub(" ", rest))]
    for written, is_bare in found:
        path = slashed(unquote(without_scheme(written)))
        if "://" not in path:
            target = home / path[2:] if path.startswith("~/") else folder / path
            is_explicit = not is_bare or is_absolute(path) or path.startswith(("~/", "./"))
            yield Pointer(Path(os.path.normpath(target)), written, is_explicit)


def relinked(text: str, folder: Path, home: Path, moves: Mapping[Path, Path]) -> str:
    """`text`, which stands in a file in `folder`, with each pointer to a note that moves leading to its new place."""
    found = pointers(text, folder, home) if any(old != new for old, new in moves.items()) else ()
    addresses = {
        each.written: str(new) if is_absolute(without_scheme(each.written)) else path_from(folder, new)
        for each in found
        if (new := moves.get(each.target))
    }

    def address(match: re.Match[str]) -> str:
        return addresses[match[0]].replace(" ", "%20") if "%20" in match[0] else addresses[match[0]]

    either = "|".join(map(re.escape, addresses))
    return re.sub(rf"(?<![\w.~%{SEPARATORS}-])(?:{either})(?![\w-])", address, text) if addresses else text


def _without_links(text: str) -> tuple[list[str], str]:
    """The addresses of its links to Markdown files, and the text around all of its links."""
    addresses, rest = [], []
    for block in _NEXT_BLOCK.split(text):  # A stray backtick must not hide the links of the next item.
        links = spans(block, Look.LINK) if "](" in block else []
        addresses += [block[link.address].partition("#")[0] for link in links]
        rest.append(replaced(block, [(link.outer, " ") for link in links]))
    return [address for address in addresses if address.lower().endswith(".md")], "\n".join(rest)


def without_scheme(written: str) -> str:
    """The path of a `file:` address, which has a slash even before a drive."""
    path = written.removeprefix("file://")
    return path[1:] if path != written and os.path.splitdrive(path[1:])[0] else path


def wiki_links(text: str) -> list[str]:
    """What each `[[link]]` names. In code, double brackets are the shell's or TOML's."""
    return [name.strip() for name in _WIKI_LINK.findall(without_code(text))] if "[[" in text else []


def wiki_name(name: str) -> str:
    """One spelling of a note's name. Models write `[[deploy-steps]]` for `deploy_steps.md`, and find it."""
    return re.sub(r"[\s_-]+", "-", folded(name).removesuffix(".md"))


@lru_cache(maxsize=16)  # An index is asked about each of its notes.
def _wiki_names_in(text: str) -> frozenset[str]:
    return frozenset(map(wiki_name, wiki_links(text)))


def wiki_names(note: Path, text: str, folder: Path) -> set[str]:
    """What a wiki link may call a note: its file's name, or the `name:` in its front matter."""
    spellings = note.name, slashed(note).removeprefix(f"{slashed(folder)}/"), field_of(text, "name")
    return {wiki_name(spelling) for spelling in spellings if spelling}


def referrers(
    index: Path, index_text: str, notes: Collection[Path], text_of: Callable[[Path], str], home: Path
) -> dict[Path, Path]:
    """For each note that a reader can get to from the index, the file that leads there."""
    folder = index.parent
    found = dict.fromkeys(_named(index_text, notes, folder), index)
    unreached = set(notes).difference(found)
    if not unreached:
        return found
    by_wiki_name: dict[str, list[Path]] = {}
    if "[[" in index_text or any("[[" in text_of(note) for note in notes):
        for note in sorted(unreached):
            for name in wiki_names(note, text_of(note), folder):
                by_wiki_name.setdefault(name, []).append(note)
    by_key = {path_key(note): note for note in unreached}
    waiting = [index, *found]
    for source in waiting:
        text = index_text if source == index else text_of(source)
        targets = [note for link in wiki_links(text) for note in by_wiki_name.get(wiki_name(link), ())]
        if source != index:
            targets += [by_key.get(path_key(each.target), each.target) for each in pointers(text, source.parent, home)]
        for target in filter(unreached.__contains__, targets):
            unreached.remove(target)
            found[target] = source
            waiting.append(target)
    return found
