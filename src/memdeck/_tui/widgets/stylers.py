"""Light styling within a line: Markdown, changed words and search matches."""

from __future__ import annotations

import re

from ..._model.diff import differences
from .lines import Span, Styler

_INLINE = re.compile(
    r"(?<!`)`(?P<code>[^`]{1,500})`(?!`)|\*\*(?P<strong>[^*\s][^*]{0,500})\*\*|(?<![\w*])\*(?P<italic>\w[^*`]{0,200}?)(?<!\s)\*(?![\w*])"
)


def markdown(text: str, role: str) -> list[Span]:
    """Backticks stay, as they decide what the agent imports; emphasis marks give way to weight."""
    spans, at = [], 0
    for match in _INLINE.finditer(text):
        kind = match.lastgroup or role
        inner = match[0] if kind == "code" else match[kind]
        spans += [(text[at : match.start()], role), (inner, kind if role == "text" else role)]
        at = match.end()
    return [*spans, (text[at:], role)]


def changed_from(other: str) -> Styler:
    def style(text: str, role: str) -> list[Span]:
        ours, theirs = (re.findall(r"\w+|\s+|.", each)[:1000] for each in (text, other))
        changed = {at for span in differences(theirs, ours) for at in range(span.new_start, span.new_end)}
        if len(changed) * 3 > len(ours) * 2:
            return [(text, role)]
        changed -= {at for at in changed if ours[at].isspace() and not {at - 1, at + 1} <= changed}
        spans = [(word, f"{role} word" if at in changed else role) for at, word in enumerate(ours)]
        return [*spans, (text[sum(map(len, ours)) :], role)]

    return style


def matching(query: str) -> Styler:
    terms = "|".join(map(re.escape, query.split()))

    def style(text: str, role: str) -> list[Span]:
        parts = re.split(f"({terms})", text, flags=re.IGNORECASE) if terms else [text]
        return [(part, "match" if at % 2 else role) for at, part in enumerate(parts)]

    return style
