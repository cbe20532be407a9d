"""The sources of a generated memory file."""

from __future__ import annotations

from os.path import normcase
from pathlib import Path

from .._markdown.document import Document, is_markdown
from .._markdown.markers import generators_header, named_sources
from .._system.environment import is_below
from .._text.globs import name_matches
from .snapshot import Snapshot


def sources_of(snapshot: Snapshot, path: Path, document: Document) -> list[Path]:
    """The Markdown files that its comments name, by their real paths. A file cannot send memdeck out of its project."""
    disk, found = snapshot.disk, []
    top = snapshot.top if is_below(path, snapshot.top) else path.parent
    for name in named_sources(document):
        for base in dict.fromkeys([path.parent, top]):
            named = base / name / "*" if name.endswith("/") else base / name
            if is_below(disk.real(named.parent), top):
                names = (
                    each for each in disk.names(named.parent) if name_matches(normcase(each), normcase(named.name))
                )
                found += [disk.read(named.parent / each) for each in names if is_markdown(Path(each))]
    sources = (each for each in found if not each.problem and each.path != path and is_below(each.path, top))
    return list(dict.fromkeys(each.path for each in sources if not _is_generated(snapshot, each.path)))


def _is_generated(snapshot: Snapshot, path: Path) -> bool:
    file = snapshot.file_at(path)
    return file is not None and generators_header(file.document) is not None
