"""Find the last version of the code that defined a name, without reading all of a long history.

It samples the old versions, and so can miss a short-lived name.
"""

import math
import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable

from ...._git.past import Past, Replaced
from .repository import SOURCE, is_borrowed

_MOST_VERSIONS = 1_500
_MOST_BYTES = 30 * 1024 * 1024
_NOT_THE_PRODUCT = re.compile(
    r"(?i)(?:^|/)(?:examples?|samples?|demos?|docs?|archived?|templates?)/|\.(min|d)\.[jt]s\Z"
)
_TEST = re.compile(r"(?i)(?:^|/|_|\.)(?:tests?|specs?|mocks?)(?:/|_|\.)")
# How a line that defines {0} begins: with a keyword, as a constant, as a member, as a method, or as an assignment.
_DEFINITIONS = (
    r"[\w \t()]*?\b(?:def|defp|class|function\*?|fn|func|fun|struct|enum|interface|trait|object|record|protocol)"
    r" +(?:\([^)]*\) *|<[^>]*> *|\w+\.)?{0}\b",
    r"(?:export |pub )?type +{0}\b",
    r"(?:export +)?(?:const|let|var) +{0}\b(?!.*\b(?:require|import)\()",
    r"(?: {{0,4}}|\t)(?:(?:public|private|internal|override|pub|static|const) +)*(?:val|const val|static) +{0}\b",
    r"[ \t]*(?:public|private|protected|internal|static) [^=(]*\b{0} *(?:\(|\{{ *get)",
    r"[ \t]*(?:async +)?{0} *\([^()]*\)(?: *:[^=;]+)? *(?:\{{|->)\s*$",
    r"{0} *(?::[^=]+)?=[^=]| {{2,4}}{0}(?:: [^=]+)? += ",
)
_DEFINITION = re.compile("|".join(_DEFINITIONS).format("THE_NAME").encode())
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte == ord("_") else ord(" ") for byte in range(128)) + b" " * 128
Read = Callable[[str], bytes]


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_WORD_BYTES).split()


class Definitions:
    def __init__(self, past: Past, checkpoint: Callable[[], None]) -> None:
        self.last: dict[str, Replaced] = {}  # Its commit is the one that removed the definition.
        self._past = past
        self._checkpoint = checkpoint
        by_path: dict[str, list[Replaced]] = {}
        for version in past.versions:
            by_path.setdefault(version.path, []).append(version)
        self._versions = {path: versions for path, versions in by_path.items() if _is_own_source(path)}

    def look_at(self, names: Collection[str], ages: Collection[int]) -> None:
        """Search the code as it was at the commits of these ages. A file unchanged since cannot hold the names."""
        self._search(names, {version for path in self._versions for age in ages if (version := self._at(path, age))})

    def look_throughout(self, names: Collection[str]) -> None:
        stride = max(math.ceil(sum(map(len, self._versions.values())) / _MOST_VERSIONS), 1)
        self._search(names, [version for versions in self._versions.values() for version in versions[::stride]])

    def _at(self, path: str, age: int) -> Replaced | None:
        versions = self._versions.get(path, [])
        newer = bisect_left(versions, age, key=lambda version: version.commit.age)
        return versions[newer - 1] if newer else None

    def _search(self, names: Collection[str], versions: Iterable[Replaced]) -> None:
        missing, room = {name.encode() for name in names if name not in self.last}, _MOST_BYTES
        with self._past.git.blobs() as read:
            for version in sorted(versions, key=lambda version: (version.commit.age, version.path)):
                self._checkpoint()
                if not missing or room < 0:
                    break
                data = read(version.blob)
                room -= len(data)
                for name in map(bytes.decode, missing.intersection(words_in(data))):
                    if _defines(data, name, version.path):
                        self.last[name] = self._followed(read, name, version)
                        missing.remove(name.encode())

    def _followed(self, read: Read, name: str, version: Replaced) -> Replaced:
        """On to the file's last version that defines it, and through each move to another file."""

        def defines(version: Replaced) -> bool:
            self._checkpoint()
            return _defines(read(version.blob), name, version.path)

        while True:
            versions = self._versions[version.path]
            version = versions[bisect_left(versions, True, hi=versions.index(version), key=defines)]
            file_name = posixpath.basename(version.path)
            written = sorted(self._past.written_in(version.commit), key=lambda path: not path.endswith(file_name))
            others = (self._at(path, version.commit.age) for path in written)
            moved = next(filter(defines, filter(None, others)), None)
            if moved is None:
                return version
            version = moved


def _is_own_source(path: str) -> bool:
    return bool(SOURCE.search(path)) and not is_borrowed(path) and not _NOT_THE_PRODUCT.search(path)


def _defines(data: bytes, name: str, path: str) -> bool:
    """A test defines stand-ins for other people's names, so there only a test's own name counts."""
    word = name.encode()
    if word not in data or (_TEST.search(path) and "test" not in name.lower()):
        return False
    lines = (line.replace(word, b"THE_NAME") for line in data.splitlines() if word in line and len(line) < 500)
    return any(map(_DEFINITION.match, lines))
