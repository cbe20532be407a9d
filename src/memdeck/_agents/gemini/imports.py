"""Expand `@path` imports into the text that Gemini CLI gives its model."""

import errno
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path

from ..._disk.content import Content
from ..._disk.view import Disk
from ..._system.environment import is_below, real
from ..._text import limits
from ..._text.encoding import split_lines
from ..._text.patterns import on_first_use
from ..finder import looks_accidental
from ..javascript import js_trim
from ..memory import Fault

_DEPTH = 5
_IMPORT = on_first_use(r"(?<![^ \t\r\n])@([./A-Za-z][^ \t\r\n]*)")
_OUTSIDE = "Path traversal attempt"
# Node's words for what went wrong, which end up in the model's context.
_NODE_ERRORS = {
    errno.ENOENT: "ENOENT: no such file or directory, access '{}'",
    errno.ENOTDIR: "ENOTDIR: not a directory, access '{}'",
    errno.ENAMETOOLONG: "ENAMETOOLONG: name too long, access '{}'",
    errno.EACCES: "EACCES: permission denied, open '{}'",
    errno.EISDIR: "EISDIR: illegal operation on a directory, read",
    errno.ELOOP: _OUTSIDE,
}


class _TooMuch(Exception):
    pass


def find_imports(text: str) -> list[re.Match[str]]:
    return imports_outside(text, code_regions(text))


def imports_outside(text: str, regions: Iterator[tuple[int, int]]) -> list[re.Match[str]]:
    """`regions` are in order, and are taken only as far as needed."""
    outside, end = [], (-1, -1)
    for match in _IMPORT.finditer(text) if "@" in text else ():
        while end[1] <= match.start():
            end = next(regions, (len(text), len(text)))
        if match.start() < end[0]:
            outside.append(match)
    return outside


def numbered_imports(
    text: str, find: Callable[[str], list[re.Match[str]]] = find_imports
) -> Iterator[tuple[int, re.Match[str]]]:
    """Each import, with the number of its line."""
    ends = list(accumulate(map(len, split_lines(text))))
    return ((bisect_right(ends, match.start()), match) for match in islice(find(text), limits.IMPORTS))


def code_regions(text: str) -> Iterator[tuple[int, int]]:
    """A run of backticks up to the next run as long; failing that, the longest part of it that has a match."""
    runs = [match.span() for match in re.finditer("`+", text)]
    longest_after = [0] * len(runs)
    for number in reversed(range(len(runs) - 1)):
        longest_after[number] = max(longest_after[number + 1], runs[number + 1][1] - runs[number + 1][0])
    at = 0
    for (start, end), longest in zip(runs, longest_after, strict=True):
        while (at := max(at, start)) < end:
            length = max(min(end - at, longest), (end - at) // 2)
            if not length:
                return
            opening, at = at, text.find("`" * length, at + length) + length
            yield opening, at


class Expansion:
    """One root file with its imports. Past a limit, `why_unexpanded` says which and `text` is the file unexpanded."""

    guards_its_root = False  # Gemini CLI lets an import bring the root file in once more.
    find = staticmethod(find_imports)

    def __init__(self, disk: Disk, path: Path, content: Content, boundary: Callable[[], Path], is_flat: bool) -> None:
        self._disk = disk
        self._find_boundary = boundary
        self._characters = self._count = 0
        self._root = path if self.guards_its_root else None
        self.imported: dict[Path, int] = {}  # With its depth.
        self.faults: dict[Path, dict[tuple[int, str], Fault]] = {}
        self.why_unexpanded = ""
        try:
            if is_flat:
                self.text = "\n\n".join(self._flat(path, content, 1, {path.parent}))
            else:
                self.text = self._tree(path, content, ())
        except _TooMuch as error:
            self.text, self.why_unexpanded = content.as_utf8, str(error)

    @cached_property
    def _boundary(self) -> Path:
        """The folder that imports must stay in. Finding it only if needed spares the project list 190 ms of 1,420."""
        return real(self._find_boundary())

    def _tree(self, path: Path, content: Content, chain: tuple[Path, ...]) -> str:
        text = content.as_utf8
        parts, at = [], 0
        for match in self.find(text):
            if len(chain) >= _DEPTH:
                self._fault(path, match, f"it is more than {_DEPTH} imports deep, so it stays as text")
                continue
            written = match[1]
            target, error = self._resolve(path, match, len(chain) + 1)
            if error:
                insert = self.failure(written, error)
            elif target in (*chain, self._root):
                insert = f"<!-- File already processed: {written} -->"
            else:
                inner = self._tree(target, self._disk.read(target), (*chain, target))
                insert = f"<!-- Imported from: {written} -->\n{inner}\n<!-- End of import from: {written} -->"
            parts += [text[at : match.start()], insert]
            at = match.end()
        return "".join(parts) + text[at:]

    def failure(self, written: str, error: str) -> str:
        """What the model gets in place of an import that fails."""
        return f"<!-- Import failed: {written} - {error} -->"

    def _flat(self, path: Path, content: Content, depth: int, seen: set[Path]) -> Iterator[str]:
        if depth > limits.NESTING:
            raise _TooMuch(f"they go more than {limits.NESTING} deep, memdeck's limit")
        name = path.parent if depth == 1 else path  # Gemini CLI names the root file by its folder.
        yield f"--- File: {name} ---\n{js_trim(content.as_utf8)}\n--- End of File: {name} ---"
        for match in reversed(self.find(content.as_utf8)):
            target, error = self._resolve(path, match, depth)
            if not error and target not in seen:
                seen.add(target)
                yield from self._flat(target, self._disk.read(target), depth + 1, seen)

    def _resolve(self, importer: Path, match: re.Match[str], depth: int) -> tuple[Path, str]:
        """The target, and Gemini CLI's error if it fails."""
        self._count += 1
        if self._count > limits.IMPORTS:
            raise _TooMuch(f"there are more than {limits.IMPORTS:,}, memdeck's limit")
        target = Path(os.path.normpath(importer.parent / match[1]))
        if "\0" in match[1] or re.match(r"(file|https?)://", match[1]) or not is_below(real(target), self._boundary):
            self._fault(importer, match, f"it is outside {self._boundary}")
            return target, _OUTSIDE
        content = self._disk.read(target)
        if not content.is_readable:
            self._fault(importer, match, content.error or "there is no such file")
            return target, _NODE_ERRORS.get(content.code, content.error).format(target)
        self.imported.setdefault(target, depth)
        self._characters += content.size
        if content.data is None or self._characters > limits.EXPANDED_CHARACTERS:
            raise _TooMuch(f"{target.name} takes them past memdeck's size limit")
        return target, ""

    def _fault(self, path: Path, match: re.Match[str], reason: str) -> None:
        faults = self.faults.setdefault(path, {})
        if len(faults) < 100:
            line = len(split_lines(match.string[: match.start() + 1])) - 1
            faults[line, match[1]] = Fault(line, f"@{match[1]}", reason, looks_accidental(match[1]))
