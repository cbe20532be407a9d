"""Set one value in a JSON file that a person keeps, and leave every other character as it is."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .encoding import newline_of
from .structured import json_object

_TOKEN = re.compile(r'//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|("(?:[^"\\]|\\.)*"|[{}\[\],:]|[\w.+-]+)')


class _Member(NamedTuple):
    key: str
    key_start: int
    start: int
    end: int


def with_value(text: str, keys: Sequence[str], value: object, comments: bool = False) -> str:
    """Objects on the way to it are made where they are missing. Raises ValueError with the cause."""
    text = text if text.strip() else "{}\n"
    json_object(text, comments)
    opening = next(match.start() for match in _TOKEN.finditer(text) if match[1])
    for depth, key in enumerate(keys):
        if text[opening] != "{":
            raise ValueError(f"its {keys[depth - 1]} is not an object")
        members = list(_members(text, opening))
        found = next((member for member in reversed(members) if member.key == key), None)
        if found is None:
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _inserted(text, opening, members, key, value)
        opening, end = found.start, found.end
    return text[:opening] + json.dumps(value) + text[end:]


def _members(text: str, opening: int) -> Iterator[_Member]:
    depth = 0
    tokens: list[re.Match[str]] = []
    for token in (match for match in _TOKEN.finditer(text, opening + 1) if match[1]):
        if depth == 0 and token[1] in (",", "}"):
            if tokens:
                yield _Member(json.loads(tokens[0][1]), tokens[0].start(), tokens[2].start(), tokens[-1].end())
            if token[1] == "}":
                return
            tokens = []
        else:
            depth += (token[1] in ("{", "[")) - (token[1] in ("}", "]"))
            tokens.append(token)


def _inserted(text: str, opening: int, members: Sequence[_Member], key: str, value: object) -> str:
    """As the first member, where no comma has to be fitted in before a comment."""
    head, tail = text[: opening + 1], text[opening + 1 :]
    if members and "\n" not in text[opening : members[0].key_start]:
        return f"{head}{json.dumps(key)}: {json.dumps(value)}, {tail}"
    outer = _indent_at(text, opening)
    inner = _indent_at(text, members[0].key_start) if members else f"{outer}  "
    entry = textwrap.indent(f"{json.dumps(key)}: {json.dumps(value, indent=inner.removeprefix(outer))}", inner)
    added = f"\n{entry}," if members else f"\n{entry}\n{outer}"
    return head + added.replace("\n", newline_of(text)) + tail


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]
