"""Edits collected in memory, on top of the disk as a scan saw it, until they become a plan."""

import os
import stat
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from .._markdown.splice import Splice, carried_over
from .._system.attributes import attributes_of
from .._system.environment import real
from .._system.paths import why_impossible
from .._text.encoding import UTF8, Encoding, decode
from .._text.errors import CannotEncode, LeftAlone, Refusal
from .._text.guessed_encodings import Reading, guesses
from .content import Content
from .links import why_dead
from .plan import File, FileDiff, Folder, Imagined, Link, Plan, Purpose, State, Step, files_after
from .view import Disk

PRIVATE_FILE = 0o600
_UMASK = os.umask(0o077)
os.umask(_UMASK)


def state_of(path: Path) -> State:
    """What is at `path` now, a link not followed. Raises OSError."""
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(status.st_mode):
        return Link(os.readlink(path))
    if stat.S_ISDIR(status.st_mode):
        return Folder(stat.S_IMODE(status.st_mode))
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "it is a pipe or a device, not a file", str(path))
    return File(path.read_bytes(), stat.S_IMODE(status.st_mode))


def _require_possible(path: Path) -> None:
    for name in path.parts[1:]:
        if reason := why_impossible(name):
            raise Refusal(f"Cannot create {path}: {reason}.")


def _reading(content: Content) -> Reading:
    return Reading(content.path, "" if content.problem else content.text, content.encoding)


class Draft:
    """With `convert`, a file whose encoding cannot hold its new text becomes UTF-8.

    `why_left_alone` is asked before a write goes through a link.
    """

    def __init__(self, disk: Disk, convert: bool = False, why_left_alone: Callable[[Path], str] = why_dead) -> None:
        self.disk = disk
        self._why_left_alone = why_left_alone
        self.warnings: list[str] = []
        self.locks: set[Path] = set()
        self.renamed: dict[Path, Path] = {}  # So that what waits for a file can follow it.
        self._rewordings: list[tuple[Path, Sequence[str], Sequence[Splice]]] = []
        self._convert = convert
        self._steps: dict[Path, Step] = {}
        self._texts: dict[Path, Reading] = {}
        self._consulted: dict[Path, Content] = {}
        self._other_sources: list[Reading] = []

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    def _step(self, path: Path) -> Step | None:
        return self._steps.get(path) or self._steps.get(self.disk.read(path).path)

    def touches(self, path: Path) -> bool:
        step = self._step(path)
        return step is not None and step.before != step.after

    def creates(self, path: Path) -> bool:
        step = self._step(path)
        return step is not None and step.before is None and step.after is not None

    def text(self, path: Path) -> str | None:
        """The file as drafted so far; None if it is absent."""
        step = self._step(path)
        if step is None:
            content = self._editable(path)
            return content.text if content.exists else None
        if isinstance(step.after, Link) and step.before:
            return self.text(real(step.path.parent / step.after.target))
        if not isinstance(step.after, File):
            return None
        written = self._texts.get(step.path)
        return written.text if written else decode(step.after.data, self.disk.codec)[0]

    def write(
        self,
        path: Path,
        text: str | None,
        purpose: Purpose = Purpose.MEMORY,
        mode: int = 0,
        encoding: Encoding = UTF8,
    ) -> None:
        """Writes through a link. `mode` and `encoding` are for a new file; others keep theirs. None removes it."""
        if text is None:
            self.remove(path, purpose)
            return
        _require_possible(path)
        content = self._editable(path)
        if content.path in self._texts:
            encoding = self._texts[content.path].encoding
        elif content.data is not None:
            encoding = content.encoding
        try:
            data = encoding.encode(text)
        except UnicodeEncodeError as error:
            if not self._convert:
                raise CannotEncode(content.path, encoding, error.object[error.start]) from None
            self.warnings.append(f"{content.path.name} is converted from {encoding.name} to UTF-8.")
            encoding, data = UTF8, UTF8.encode(text)
        self.write_bytes(path, data, purpose, mode)
        self._texts[content.path] = Reading(content.path, text, encoding)

    def convert_to_utf8(self, path: Path) -> None:
        text, target = self.text(path) or "", self.disk.read(path).path
        self.write_bytes(path, text.encode(errors="surrogatepass"))
        self._texts[target] = Reading(target, text, UTF8)

    def draws_on(self, source: Reading) -> None:
        """Text that may get into a file, and that was not read through this draft."""
        self._other_sources.append(source)

    def write_bytes(self, path: Path, data: bytes, purpose: Purpose = Purpose.MEMORY, mode: int = 0) -> None:
        _require_possible(path)
        content = self._editable(path)
        if content.path != path and (reason := self._why_left_alone(path)):
            raise LeftAlone(path, reason)
        before = None if content.data is None else File(content.data, content.mode)
        after = File(data, before.mode if before else mode or 0o666 & ~_UMASK)
        if not before and not mode and (earlier := self._steps.get(content.path)) and isinstance(earlier.after, File):
            after = earlier.after._replace(data=data)
        self._put(Step(content.path, before, after, purpose))

    def remove(self, path: Path, purpose: Purpose = Purpose.MEMORY) -> None:
        """Removes a file, a link but not its target, or a folder with everything in it."""
        for name, state in (self._contents(path) or {path: None}).items():
            self._put(Step(real(name.parent) / name.name, state, None, purpose))

    def replace(self, path: Path, by: bytes | Link) -> None:
        """Puts a file or a link in the place of whatever is there. Unlike `write`, it does not follow a link."""
        _require_possible(path)
        after = by if isinstance(by, Link) else File(by, 0o666 & ~_UMASK)
        self._put(Step(real(path.parent) / path.name, self._contents(path).get(path), after))

    def note_rewording(self, path: Path, lines: Sequence[str], splices: Sequence[Splice]) -> None:
        """These splices leave the same facts in other words, so that what waits for one of them can follow it."""
        self._rewordings.append((self.disk.read(path).path, lines, splices))

    def reworded_alike(self, path: Path, version: str) -> str:
        """Another version of the file, with the noted rewordings."""
        for reworded, lines, splices in self._rewordings:
            if reworded == path:
                version = carried_over(lines, splices, version)
        return version

    def make_private(self, path: Path) -> None:
        step = self._steps[path]
        if isinstance(step.after, File):
            self._steps[path] = step._replace(after=step.after._replace(mode=PRIVATE_FILE))

    def keep_time(self, path: Path) -> None:
        """For a file whose time is shown as something else, such as when it was proposed. Undo keeps it too."""
        step, modified = self._step(path), self.disk.read(path).modified
        if step and isinstance(step.before, File):
            after = step.after._replace(modified=modified) if isinstance(step.after, File) else step.after
            self._steps[step.path] = step._replace(before=step.before._replace(modified=modified), after=after)

    def copy(self, source: Path, target: Path) -> None:
        """Copies a file or a whole folder, with modes, attributes and links as they are."""
        if reason := why_dead(target):
            raise Refusal(f"Cannot create {target}: {reason}.")
        target = real(target.parent) / target.name
        for name, state in self._contents(source).items():
            if isinstance(state, File | Folder):
                state = state._replace(attributes=attributes_of(name))
            self._put(Step(target / name.relative_to(source), None, state))

    def files(self) -> Imagined:
        return files_after(self.steps)

    def diffs(self) -> list[FileDiff]:
        """Of the memory files that it writes as text."""
        return [
            FileDiff(path, self.disk.read(path).text if before else None, self.text(path))
            for path, before, _, purpose in self.steps
            if purpose is Purpose.MEMORY
        ]

    def plan(self, label: str) -> Plan:
        # An unchanged file of our own stays in the plan, so that undo knows it was thought of.
        steps = {p: step for p, step in self._steps.items() if step.before != step.after or step.purpose is Purpose.OWN}
        for old, new in self.renamed.items():
            if (step := steps.get(new)) and step.before is None and isinstance(step.after, File):
                steps[new] = step._replace(after=step.after._replace(attributes=attributes_of(old)))
        for step in list(steps.values()):
            is_private = isinstance(step.after, File) and step.after.mode == PRIVATE_FILE
            for folder in step.path.parents if step.before is None and step.after is not None else ():
                if folder in steps or os.path.lexists(folder):
                    break
                steps[folder] = Step(folder, None, Folder(0o700 if is_private else 0o777 & ~_UMASK), step.purpose)
        warnings, locks = tuple(dict.fromkeys(self.warnings)), tuple(sorted(self.locks))
        return Plan(label, tuple(steps.values()), warnings, locks, guesses=self._guesses(), codec=self.disk.codec)

    def _guesses(self) -> tuple[str, ...]:
        """Bytes that were written as such, say by the user's editor, rest on no guess."""
        rewrites: dict[Path, tuple[Reading, Reading]] = {}
        for path, before, after, purpose in self.steps:
            if purpose is Purpose.MEMORY and (path in self._texts or (isinstance(before, File) and after is None)):
                old = _reading(self.disk.read(path))
                rewrites[path] = old, self._texts.get(path, old._replace(text=""))
        for source, target in self.renamed.items():
            if source in rewrites and target in rewrites and self.creates(target):
                rewrites[target] = rewrites.pop(source)[0], rewrites[target][1]
        return guesses(list(rewrites.values()), chain(map(_reading, self._consulted.values()), self._other_sources))

    def _put(self, step: Step) -> None:
        earlier = self._steps.get(step.path)
        self._steps[step.path] = step._replace(before=earlier.before) if earlier else step
        self._texts.pop(step.path, None)

    def _editable(self, path: Path) -> Content:
        content = self.disk.read(path)
        if content.error:
            raise Refusal(f"Cannot change {path}: {content.error}.")
        self._consulted[content.path] = content
        return content

    def _contents(self, path: Path) -> dict[Path, State]:
        if os.path.islink(path):
            return {path: state_of(path)}
        if os.path.isdir(path):
            found = {path: state_of(path)}
            for name in sorted(os.listdir(path)):
                found |= self._contents(path / name)
            return found
        content = self._editable(path)
        return {} if content.data is None else {path: File(content.data, content.mode)}
