"""How a line of an index names a note: by an absolute path, a relative one or a Markdown link."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

_LINK = re.compile(r"\]\(\s*<?([^<>\n]{1,1000}?\.md)(?:#[^\s)>]*)?>?(?:\s+\"[^\"]*\")?\s*\)", re.IGNORECASE)
_BARE = re.compile(r"(?<![\w./~%:*<>{}$-])[\w./~%-]{1,1000}\.md(?![\w-]|\.\w)", re.IGNORECASE)
_CONTINUES_NAME = re.compile(r"[\w-]|\.\w")
_PATH_SO_FAR = re.compile(r"[\w./~-]*\Z")


class Pointer(NamedTuple):
    target: Path
    written: str
    is_explicit: bool  # A link or a full path. A bare name may as well be a file of the project.


def names(text: str, note: Path, folder: Path) -> bool:
    """Whether `text`, which stands in a file in `folder`, names `note`."""
    prefix = f"{folder}/"
    relative = str(note).removeprefix(prefix)
    return _holds(text, relative, prefix) or ("%" in text and _holds(unquote(text), relative, prefix))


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
    # A note's name may hold spaces, so a path into the folder runs up to its extension.
    inside = re.compile(re.escape(f"{folder}/") + r"[^\n`]{1,255}?\.md(?![\w-])", re.IGNORECASE)
    for pattern in (_LINK, inside, _BARE):
        for match in pattern.finditer(text):
            written = match[match.lastindex or 0]
            path = unquote(written.removeprefix("file://"))
            if "://" not in path:
                target = home / path[2:] if path.startswith("~/") else folder / path
                explicit = pattern is not _BARE or path.startswith(("/", "~/", "./"))
                yield Pointer(Path(os.path.normpath(target)), written, explicit)
        text = pattern.sub(" ", re.sub(r"\[[^\[\]\n]{0,300}(?=\]\()", "", text))
