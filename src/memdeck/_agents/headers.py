"""The front matter of many files, quickly: a hundred skills through the YAML parser would hold up the first screen."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .._markdown.front_matter import split_front_matter

_CLOSING = re.compile(r"\n---[ \t]*\r?\n")
_PLAIN_FIELD = re.compile(r'([A-Za-z][\w-]*): +(?:"([^"\\]*)"|(?!.*(?::\s|:$|\s#))(\w.*))')


def fields_in(text: str, parse: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """`parse` is the agent's own way to read a file's front matter. It is asked only if that is not plain."""
    closing = _CLOSING.search(text)
    return _fields(text[: closing.end()] if closing else text, parse)


@lru_cache(maxsize=2048)
def _fields(head: str, parse: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    lines = filter(None, map(str.rstrip, split_front_matter(head)[0].split("\n")))
    found = [_PLAIN_FIELD.fullmatch(line) for line in lines]
    return {field[1]: field[3] or field[2] for field in found if field} if all(found) else parse(head)
