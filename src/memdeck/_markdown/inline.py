"""A fact's or a heading's text as a reader sees it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum

# The bounds keep a megabyte of stray marks from taking quadratic time.
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,3})(?P<code>[^`]{1,500})(?P=ticks)(?!`)"
    r"|!?\[(?P<link>[^\[\]\n]{1,300})\]\((?P<target>[^()\n]{0,500}(?:\([^()\n]{0,100}\)[^()\n]{0,100})?)\)"
    r"|\*\*(?P<strong>[^*\s](?:[^*]|\*(?!\*)){0,500})\*\*"
    r"|(?<![\w*])\*(?P<italic>\w[^*`]{0,200}?)(?<!\s)\*(?![\w*])"
)


class Look(Enum):
    PLAIN = "text"
    CODE = "code"
    LINK = "link"
    STRONG = "strong"
    ITALIC = "italic"


def runs(text: str, look: Look = Look.PLAIN) -> Iterator[tuple[str, Look]]:
    """Backticks stay, as they decide what an agent imports. Other marks give way to a look."""
    at = 0
    for match in _INLINE.finditer(text):
        yield text[at : match.start()], look
        if match["code"]:
            yield match[0], Look.CODE
        else:
            inner = next(each for each in (Look.LINK, Look.STRONG, Look.ITALIC) if match[each.value])
            yield from runs(match[inner.value], inner)
        at = match.end()
    yield text[at:], look


def as_read(text: str) -> str:
    if "*" not in text and "](" not in text:
        return text
    return "".join(run for run, _ in runs(text))


def link_targets(text: str) -> list[str]:
    """What `as_read` leaves out."""
    found = []
    for match in _INLINE.finditer(text):
        if match["link"]:
            found.append(match["target"])
        elif inner := match["strong"] or match["italic"]:
            found += link_targets(inner)
    return found
