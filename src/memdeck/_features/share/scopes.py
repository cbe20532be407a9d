"""Whether words confine a fact to one part of a project, one platform or one environment."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ..._compare.words import words

# For each kind of scope, its members, each with its other names.
_KINDS = {
    "part": "frontend/client/ui/web backend/server/api mobile desktop cli sdk worker infra/infrastructure firmware",
    "platform": "windows macos/mac/osx linux/ubuntu ios android",
    "environment": "production/prod staging development/dev/local/locally ci",
    "language": "python typescript/javascript rust go/golang java kotlin swift ruby php",
}
_SCOPES = {name: (kind, each) for kind, all_ in _KINDS.items() for each in all_.split() for name in each.split("/")}
_PATH = re.compile(r"(?<![\w/.-])(?:(?:apps|packages|services|crates|libs|src)/[\w./-]+|[\w./-]+/(?![\w.-]))")
_COMPONENT = re.compile(r"(?:the )?(\w+) (?:service|package|module|crate|app|component)")
_CONDITION = re.compile(r"(?i)\W*(?:if|when|unless|while|before|after|during|only|for|on|in)\b")
_HOLDS_PARTS = ("", "apps", "packages", "services", "crates", "libs")
# As headings, these are topics.
_USUAL_FOLDERS = {
    "build",
    "config",
    "deploy",
    "doc",
    "docs",
    "examples",
    "scripts",
    "test",
    "testing",
    "tests",
    "tools",
}


def parts_of(project: Path) -> set[str]:
    """The names of its folders that a heading may stand for."""
    folders = (folder for holder in _HOLDS_PARTS for folder in (project / holder).glob("[!.]*/"))
    return {" ".join(words(folder.name)) for folder in folders} - _USUAL_FOLDERS


def are_apart(headings: Iterable[str], others: Iterable[str], parts: Collection[str]) -> bool:
    """As "Backend" and "Frontend" are. "Commands" and "Build commands" are two names for one topic."""
    ours, theirs = ({scope for text in each for scope in _scopes(text, parts)} for each in (headings, others))
    return bool({kind for kind, _ in ours - theirs} & {kind for kind, _ in theirs - ours})


def is_a_condition(lead_in: str, parts: Collection[str]) -> bool:
    """As "In CI:" is, and "Key rules:" is not."""
    return bool(_CONDITION.match(lead_in)) or any(_scopes(lead_in, parts))


def _scopes(text: str, parts: Collection[str]) -> Iterator[tuple[str, str]]:
    said = re.sub(r"\b(front|back) end\b", r"\1end", " ".join(words(text)))
    names = [path.strip("/").rpartition("/")[2].lower() for path in _PATH.findall(text)]
    names += [component[1]] if (component := _COMPONENT.fullmatch(said)) else [said] * (said in parts)
    yield from (_SCOPES.get(name, ("part", name)) for name in names)
    yield from (_SCOPES[word] for word in said.split() if word in _SCOPES)
