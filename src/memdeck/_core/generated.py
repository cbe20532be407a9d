"""The sources of a generated memory file, and what a tool would overwrite."""

from os.path import normcase
from pathlib import Path

from .._agents.memory import MemoryFile
from .._markdown.document import Document, is_markdown
from .._markdown.generated import generators_header, named_sources
from .._markdown.markers import markers, tools_block_at
from .._system.environment import is_below
from .._text.encoding import split_lines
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
                pattern = normcase(named.name)
                names = (each for each in disk.names(named.parent) if name_matches(normcase(each), pattern))
                found += [disk.read(named.parent / each) for each in names if is_markdown(Path(each))]
    sources = (each for each in found if not each.problem and each.path != path and is_below(each.path, top))
    return list(dict.fromkeys(each.path for each in sources if not _is_generated(snapshot, each.path)))


def would_be_overwritten(snapshot: Snapshot, file: MemoryFile, line: int | None) -> bool:
    """Whether another tool writes this line, and no source has it. Without a line, it is asked of added text."""
    document = file.document
    if line is not None and tools_block_at(document, line):
        return True
    if generators_header(document) is None:
        return False
    sources = sources_of(snapshot, file.content.path, document)
    if line is None:
        return not sources
    if any(pair.is_the_users and pair.holds(line) for pair in markers(document).pairs):
        return False
    wanted = "".join(document.lines[line : line + 1]).rstrip()
    return not any(wanted in map(str.rstrip, split_lines(snapshot.disk.read(source).text)) for source in sources)


def _is_generated(snapshot: Snapshot, path: Path) -> bool:
    file = snapshot.file_at(path)
    return file is not None and generators_header(file.document) is not None
