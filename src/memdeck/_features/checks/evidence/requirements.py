"""The versions of languages and packages that a project's manifests ask for."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import tomli

from ...._text.structured import json_object, lookup, string, strings
from ..gaps import Gap, broken_manifest
from ..scope import Scope
from .repository import is_borrowed

Version = tuple[int, ...]
Listed = Iterator[tuple[str, object]]  # Each name, with its range.
_LANGUAGES = {"node", "python", "go", "rust", "php", "ruby", "bun"}
_LOWEST = re.compile(r"(?:[\^~=]+>?|>=?)? *v?(\d{1,6})(?:\.(\d{1,6}))?")


class Requirement(NamedTuple):
    lowest: Version  # Major and minor.
    name: str
    written: str
    source: str

    @property
    def is_minimum_for_users(self) -> bool:
        return self.name in _LANGUAGES


def spelled(name: str) -> str:
    """Equal for `Next.js` and `next`, and for `Tailwind CSS` and `tailwindcss`."""
    name = re.sub(r"[\s_-]", "", name.lower())
    return re.sub(r"(?<=\w{3})(\.?js|css|/core|/framework)\Z", "", name.removeprefix("@"))


class Unread(NamedTuple):
    """A manifest that could not be read, with whatever text it has."""

    gap: Gap
    text: str


def requirements(scope: Scope) -> tuple[dict[str, Requirement], list[Unread]]:
    """By `spelled` name. Where manifests differ, the oldest counts: a fact may be about any of them."""
    found: dict[str, Requirement] = {}
    unread = []
    for file_name, read in _READERS.items():
        for path in scope.tree.named(file_name):
            scope.checkpoint()
            source = path.relative_to(scope.top).as_posix()
            if is_borrowed(source):
                continue
            content = scope.snapshot.disk.read(path)
            try:
                listed = list(read(content.text))
            except (ValueError, RecursionError):
                unread.append(Unread(broken_manifest(source, content.problem or "it is not valid"), content.text))
                continue
            for name, value in listed:
                written = string(value) or string(lookup(value, "version"))
                if lowest := _lowest(written):
                    requirement = Requirement(lowest, name, written, source)
                    found[spelled(name)] = min(requirement, found.get(spelled(name), requirement))
    return found, unread


def _lowest(written: str) -> Version:
    """Empty if the range has no lower end."""
    ends = []
    for alternative in written.split("|"):
        if match := next(filter(None, (_LOWEST.match(part.strip()) for part in alternative.split(","))), None):
            ends.append(tuple(int(part) for part in match.groups() if part))
    return min(ends, default=())


def _entries(data: Any, *keys: str) -> Listed:
    table = lookup(data, *keys)
    return iter(table.items() if isinstance(table, dict) else ())


def _package_json(text: str) -> Listed:
    data = json_object(text, comments=True)
    for field in ("dependencies", "devDependencies", "peerDependencies", "engines", "require", "require-dev"):
        yield from _entries(data, field)
    manager, _, version = string(data.get("packageManager")).partition("@")
    yield manager, version.partition("+")[0]


def _pyproject(text: str) -> Listed:
    data = tomli.loads(text)
    yield "python", lookup(data, "project", "requires-python")
    yield from _entries(data, "tool", "poetry", "dependencies")
    yield from _requirement_lines("\n".join(strings(lookup(data, "project", "dependencies"))))


def _requirement_lines(text: str) -> Listed:
    yield from re.findall(r"(?m)^([A-Za-z][\w.-]*)(?:\[[^\]]*\])? *([=~<>][^;#\s]*)", text)


def _cargo(text: str) -> Listed:
    data = tomli.loads(text)
    for table in (data, data.get("workspace")):
        yield "rust", lookup(table, "package", "rust-version")
        yield from _entries(table, "dependencies")


def _go_mod(text: str) -> Listed:
    yield from re.findall(r"(?m)^(go) +(\S+)", text)


def _gemfile(text: str) -> Listed:
    yield from re.findall(r"""(?m)^\s*gem +["']([\w-]+)["'], *["']([^"']+)""", text)
    yield from re.findall(r"""(?m)^(ruby) +["']([^"']+)""", text)


_READERS: dict[str, Callable[[str], Listed]] = {
    "package.json": _package_json,
    "composer.json": _package_json,
    "pyproject.toml": _pyproject,
    "requirements.txt": _requirement_lines,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "Gemfile": _gemfile,
}
