"""What the user last saw of each global and private file. Format 1.

A file's baseline is one line of JSON, then its text as UTF-8. The JSON has the file's path, and its encoding if that is
not plain UTF-8. If an agent has converted the file, `guessed` is the codec in which the lines that it lost were read.
A folder's marker lists the files seen in it.
Baselines change through plans like any file, so they are atomic with the edit and follow an undo.
"""

import codecs
import contextlib
import json
import os
import time
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from .._compare.units import merge
from .._disk.content import Content
from .._disk.draft import PRIVATE_FILE, Draft
from .._disk.plan import File, Plan, Purpose
from .._disk.reading import read_content
from .._disk.view import Disk
from .._system.paths import child_of
from .._text.encoding import UTF8, Encoding, decode_alike, named, split_lines
from .._text.guessed_encodings import Reading
from .._text.structured import json_object, string, strings
from .store.history import digest

VERSION = 1
_CLOCK_TICK_SECONDS = 0.02  # A file's time may lag the clock by this much.


class Baselines:
    def __init__(self, state_folder: Path, disk: Disk) -> None:
        self.folder = child_of(state_folder, "baselines")
        self.disk = disk

    def _entry(self, path: Path) -> Path:
        return child_of(self.folder, f"{digest(path)}.seen")

    def _marker(self, folder: Path) -> Path:
        return child_of(self.folder, f"{digest(folder)}.json")

    def has(self, path: Path) -> bool:
        """Whether the file has a baseline. One that is damaged, or from a newer memdeck, counts and is left alone."""
        return self.disk.read(self._entry(path)).exists

    def is_unchanged(self, path: Path) -> bool:
        """Whether the file has its baseline's very bytes, which is quicker to tell than comparing their texts."""
        return _is_baseline_of(self.disk.read(self._entry(path)), self.disk.read(path))

    def text(self, path: Path) -> str | None:
        seen = self.seen(path)
        return seen.text if seen else None

    def seen(self, path: Path) -> Reading | None:
        """The baseline, read as its bytes would be now, so that another guess or name of the encoding is no change."""
        seen, present = _unpacked(self.disk.read(self._entry(path))), self.disk.read(path)
        if seen is None or seen.text == present.text:
            return seen
        if codec := self._guessed_codec(path):
            return self._with_lost_lines_read_again(seen, named(codec))
        now = present.encoding
        if seen.encoding.bom or not (now.is_legacy or seen.encoding.is_legacy):
            return seen
        if not now.is_legacy:
            now = named(self.disk.codec) if self.disk.codec else seen.encoding._replace(is_guess=True)
        if now.is_wide == seen.encoding.is_wide:
            with contextlib.suppress(UnicodeError):
                return Reading(seen.path, now.decode(seen.encoding.encode(seen.text)), now)
        return seen

    def _guessed_codec(self, path: Path) -> str:
        heading = (self.disk.read(self._entry(path)).data or b"").partition(b"\n")[0]
        with contextlib.suppress(ValueError, LookupError):
            return codecs.lookup(string(json_object(heading.decode()).get("guessed"))).name
        return ""

    def _with_lost_lines_read_again(self, seen: Reading, guessed: Encoding) -> Reading:
        """In the encoding that the user has named. Without one, they are still a guess."""
        if not self.disk.codec:
            return seen._replace(encoding=guessed._replace(is_guess=True))
        lost, lines = self._lost_lines(seen.path, seen.text), split_lines(seen.text)
        for number, line in enumerate(lines):
            with contextlib.suppress(UnicodeError):  # Then it was never read in that encoding.
                lines[number] = named(self.disk.codec).decode(guessed.encode(line)) if line in lost else line
        return seen._replace(text="".join(lines))

    def _lost_lines(self, path: Path, text: str) -> frozenset[str]:
        """Those beyond ASCII that the file does not have."""
        present = self.disk.read(path).text
        return frozenset(line for line in split_lines(text) if not line.isascii() and line.strip() not in present)

    def encoding(self, path: Path) -> Encoding:
        """The file's own, or if the file is gone, the one that it had."""
        content = self.disk.read(path)
        if content.exists:
            return content.encoding
        seen = _unpacked(self.disk.read(self._entry(path))) if self._guessed_codec(path) else self.seen(path)
        return seen.encoding if seen else content.encoding

    def has_visited(self, folder: Path) -> bool:
        return self.disk.exists(self._marker(folder))

    def listed(self, folder: Path) -> list[str] | None:
        """The files seen in `folder`; None if it has never been visited."""
        marker = self.disk.json_or_empty(self._marker(folder))
        return strings(marker.get("files")) if marker.get("version") == VERSION else None

    def visited_folders(self) -> dict[Path, list[str]]:
        """Each with the files seen in it."""
        names = (name for name in self.disk.names(self.folder) if name.endswith(".json"))
        markers = (self.disk.json_or_empty(self.folder / name) for name in names)
        return {Path(string(marker.get("folder"))): strings(marker.get("files")) for marker in markers}

    def is_as_seen(self, folder: Path, seen: Collection[str]) -> bool:
        """Whether it has no other Markdown file, and each has its baseline's very bytes."""
        present = (os.path.join(inside, name) for inside, _, names in os.walk(folder) for name in names)
        if any(path.lower().endswith(".md") and path not in seen for path in present):
            return False
        return all(_is_baseline_of(read_content(self._entry(path)), read_content(path)) for path in map(Path, seen))

    def since(self, folder: Path) -> float:
        """When the folder was first visited."""
        since = self.disk.json_or_empty(self._marker(folder)).get("since")
        return since if isinstance(since, float) else 0.0

    def set(self, draft: Draft, path: Path, text: str | None, encoding: Encoding | None = None) -> None:
        if text is None:
            draft.remove(self._entry(path), Purpose.OWN)
        else:
            heading: dict[str, object] = {"version": VERSION, "path": str(path)}
            if (encoding := encoding or self.encoding(path)) != UTF8:
                heading["encoding"] = [encoding.name, encoding.codec, encoding.bom.hex()]
            earlier = None if encoding.is_legacy or text.isascii() else self.seen(path)
            if earlier and earlier.encoding.is_guess and self._lost_lines(path, earlier.text) & {*split_lines(text)}:
                heading["guessed"] = earlier.encoding.codec
            data = f"{json.dumps(heading)}\n{text}".encode("utf-8", "surrogatepass")
            draft.write_bytes(self._entry(path), data, Purpose.OWN, PRIVATE_FILE)

    def set_listed(self, draft: Draft, folder: Path, files: Iterable[Path]) -> None:
        version = self.disk.json_or_empty(self._marker(folder)).get("version")
        if not isinstance(version, int) or version <= VERSION:
            since = self.since(folder) or time.time() - _CLOCK_TICK_SECONDS
            marker = {"version": VERSION, "folder": str(folder), "since": since, "files": sorted(map(str, files))}
            draft.write_bytes(self._marker(folder), json.dumps(marker).encode(), Purpose.OWN, PRIVATE_FILE)

    def every(self) -> Iterator[Reading]:
        return filter(None, (_unpacked(self.disk.read(self.folder / name)) for name in self.disk.names(self.folder)))

    @staticmethod
    def opened(path: Path, data: bytes) -> tuple[bytes, Reading] | None:
        """If these are the bytes of a baseline: its first line, and what it says."""
        seen = _unpacked(Content(path, data)) if path.suffix == ".seen" else None
        return seen and (data[: data.index(b"\n") + 1], seen)

    def following(self, plan: Plan) -> Plan:
        """`plan`, making its own edits in the baselines too, so that they never show up as the agent's."""
        draft = Draft(self.disk)
        planned = {step.path for step in plan.steps}
        for path, before, after, purpose in plan.steps:
            if purpose is not Purpose.MEMORY or self._entry(path) in planned:
                continue
            seen = self.text(path)
            is_watched = any(self.listed(folder) is not None for folder in path.parents[:2])
            if seen is None and (path.suffix.lower() != ".md" or self.has(path) or not is_watched):
                continue
            if isinstance(after, File):
                data = before.data if isinstance(before, File) else b""
                old, new, encoding = decode_alike(data, after.data, self.disk.codec)
                self.set(draft, path, merge(old, seen or "", new), encoding)
            else:
                self.set(draft, path, None)
        steps = [step for step in draft.plan("").steps if step.path not in planned]
        return plan._replace(steps=(*plan.steps, *steps))

    def after(self, plan: Plan) -> dict[Path, str | None]:
        """The text of each baseline that `plan` changes, by the file that it is of."""
        found: dict[Path, str | None] = {}
        for step in self.following(plan).steps:
            state = step.after or step.before
            if (
                step.path.parent == self.folder
                and isinstance(state, File)
                and (seen := _unpacked(Content(step.path, state.data)))
            ):
                found[seen.path] = seen.text if step.after else None
        return found

    def listing_new_files(self, plan: Plan) -> Plan:
        """Add each file that `plan` gave its first baseline to its folder's marker, so that its removal shows."""
        draft = Draft(self.disk)
        added: dict[Path, set[Path]] = {}
        for step in plan.steps:
            is_new = step.before is None and step.path.suffix == ".seen"
            if is_new and (seen := _unpacked(self.disk.read(step.path))):
                added.setdefault(seen.path.parent, set()).add(seen.path)
        for folder, paths in added.items():
            if (listed := self.listed(folder)) is not None and not paths <= (known := set(map(Path, listed))):
                self.set_listed(draft, folder, paths | known)
        return draft.plan("Note new files")._replace(is_recorded=False)


def _is_baseline_of(entry: Content, file: Content) -> bool:
    if entry.data is None or file.data is None:
        return False
    return len(entry.data) - entry.data.find(b"\n") - 1 == len(file.data) and entry.data.endswith(file.data)


def _unpacked(content: Content) -> Reading | None:
    first, _, rest = (content.data or b"").partition(b"\n")
    try:
        heading = json.loads(first)
        name, codec, bom = heading.get("encoding", (UTF8.name, UTF8.codec, ""))
        encoding = Encoding(name, codecs.lookup(codec).name, bytes.fromhex(bom))
        if heading["version"] == VERSION:
            return Reading(Path(heading["path"]), rest.decode("utf-8", "surrogatepass"), encoding)
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    return None
