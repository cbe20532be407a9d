"""Light styling within a line: Markdown, changed words and search matches."""

import re

from ..._compare.words import TOKEN
from ..._markdown.inline import as_read, runs
from ..._text.diff import differences
from .lines import Span, Styler


def markdown(text: str, role: str) -> list[Span]:
    """Text that has a colour of its own keeps it."""
    return [(run, look.value if role == "text" else role) for run, look in runs(text)]


def first_sentence_strong(text: str, role: str) -> list[Span]:
    first, stop, rest = text.partition(".")
    return [(first + stop, "strong"), *markdown(rest, role)]


def changed_from(other: str) -> Styler:
    def style(text: str, role: str) -> list[Span]:
        ours, theirs = (re.findall(rf"{TOKEN}|\s+|.", each)[:1000] for each in (text, other))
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


def sharing_words_with(other: str) -> Styler:
    from ..._compare.terms import shared_spans

    def style(text: str, role: str) -> list[Span]:
        text, spans, at = as_read(text), [], 0
        for start, end in shared_spans(text, other):
            spans += [(text[at:start], role), (text[start:end], "match")]
            at = end
        return [*spans, (text[at:], role)]

    return style
