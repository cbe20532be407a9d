"""Set, add or remove one value in a JSON file that a person keeps, and leave every other character as it is."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .encoding import newline_of
from .patterns import on_first_use
from .structured import json_object

_TOKEN = on_first_use(r'//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|("(?:[^"\\]|\\.)*"|[{}\[\],:]|[\w.+-]+)')

Keys = Sequence[str | int]  # The way to a value. A number is a place in a list.


class _Member(NamedTuple):
    """Of an object or a list."""

    key: str | int
    key_start: int  # In a list, where the value starts.
    start: int
    end: int
    after: int  # Where the comma or the closing bracket is.


def with_value(text: str, keys: Keys, value: object, comments: bool = False) -> str:
    """What is missing on the way to it is made, in a list at the end. Raises ValueError with the cause."""
    text = text if text.strip() else "{}\n"
    json_object(text, comments)
    opening = _top(text)
    for depth, key in enumerate(keys):
        bracket, kind = ("{", "an object") if isinstance(key, str) else ("[", "a list")
        if text[opening] != bracket:
            raise ValueError(f"its {keys[depth - 1]} is not {kind}")
        members = list(_members(text, opening))
        found = _last(members, key)
        if found is None:
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _inserted(text, opening, members, key, value)
        opening, end = found.start, found.end
    return text[:opening] + json.dumps(value) + text[end:]


def without_value(text: str, keys: Keys) -> str:
    """The exact reverse of adding it. The text has to be valid, and to hold the value."""
    inner = _top(text)
    for key in keys:
        opening, members = inner, list(_members(text, inner))
        found = _last(members, key)
        assert found
        inner = found.start
    assert found
    at = members.index(found)
    lead = members[at - 1].after + 1 if at else opening + 1
    start, end = len(text[: found.key_start].rstrip()), found.end
    if text[found.after] == ",":
        text = text[: found.after] + text[found.after + 1 :]
        if start == found.key_start and text[end] == " ":
            end += 1
    elif start == opening + 1:
        closing_line = newline_of(text) + _indent_at(text, opening)
        end += len(closing_line) if text.startswith(closing_line, end) else 0
    if "//" in text[lead:start] and text[end:].partition("\n")[0].strip():
        start = found.key_start  # Or the rest of its line would join the comment above.
    text = text[:start] + text[end:]
    return text[: lead - 1] + text[lead:] if at and found is members[-1] else text


def _top(text: str) -> int:
    return next(match.start() for match in _TOKEN.finditer(text) if match[1])


def _last(members: Sequence[_Member], key: str | int) -> _Member | None:
    return next((member for member in reversed(members) if member.key == key), None)


def _members(text: str, opening: int) -> Iterator[_Member]:
    depth = number = 0
    tokens: list[re.Match[str]] = []
    for token in (match for match in _TOKEN.finditer(text, opening + 1) if match[1]):
        if depth == 0 and token[1] in (",", "}", "]"):
            if tokens:
                key, value = (json.loads(tokens[0][1]), tokens[2]) if text[opening] == "{" else (number, tokens[0])
                yield _Member(key, tokens[0].start(), value.start(), tokens[-1].end(), token.start())
            if token[1] != ",":
                return
            tokens, number = [], number + 1
        else:
            depth += (token[1] in ("{", "[")) - (token[1] in ("}", "]"))
            tokens.append(token)


def _inserted(text: str, opening: int, members: Sequence[_Member], key: str | int, value: object) -> str:
    """First in an object, where no comma has to be fitted in before a comment. Last in a list, whose order counts."""
    name = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    head, tail = text[: opening + 1], text[opening + 1 :]
    is_one_line = members and "\n" not in text[opening : members[0].key_start]
    outer, newline = _indent_at(text, opening), newline_of(text)
    step = _indent_at(text, members[0].key_start).removeprefix(outer) if members else "  "
    lines = textwrap.indent(name + json.dumps(value, indent=step), outer + step)
    entry = f"\n{lines}".replace("\n", newline)
    if not members:
        return f"{head}{entry}{newline}{outer}{tail}"
    if name:
        return f"{head}{name}{json.dumps(value)}, {tail}" if is_one_line else f"{head}{entry},{tail}"
    last = members[-1]
    if is_one_line:
        return f"{text[: last.end]}, {json.dumps(value)}{text[last.end :]}"
    remarks = text[last.end : last.after].rstrip()
    return f"{text[: last.end]},{remarks}{entry}{text[last.end + len(remarks) :]}"


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]
