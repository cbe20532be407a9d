"""`secret` and `hidden-text`: what should not be in any file, whether or not it is in a fact."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from .._model.display import count, unseen, visible
from .._model.finding import Finding, Place, Remedy
from .._model.secrets import secrets
from .._model.text import split_lines
from .scope import Scope

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_OVERRIDES = "\u202d\u202e"


def check(scope: Scope) -> Iterator[Finding]:
    for file in scope.files:
        scope.checkpoint()
        if file.content.problem:
            continue
        for finding in _in_text(file.content.text, Place(file.agent, file.source)):
            fact = file.document.fact_at(finding.place.line or 0)
            remedy = Remedy.EDIT if finding.remedy is Remedy.FORGET and fact is None else finding.remedy
            yield finding._replace(place=finding.place._replace(fact=fact), remedy=remedy)
    for item in scope.proposed_changes:
        whole = Place(item.proposal.agent, item.proposal.path, change=item.change.key)
        for finding in _in_text(item.change.added, whole):
            yield finding._replace(place=scope.place_in(item, finding.subject))
        for content in item.proposal.attachments:
            if not content.problem:
                yield from _in_text(content.text, whole._replace(path=content.path))


def _in_text(text: str, place: Place) -> Iterator[Finding]:
    found = list(secrets(text))
    if not found and not any(unseen(text.replace("\r", ""))):
        return
    lines = split_lines(text)
    ends = list(accumulate(map(len, lines)))
    for secret in found:
        number = bisect_right(ends, secret.start)
        yield Finding(
            "secret", place._replace(line=number), f"This looks like {secret.kind}.", Remedy.FORGET, lines[number]
        )
    for number, line in enumerate(lines):
        if hidden := [character for character in unseen(line) if _is_hidden(character, line)]:
            spelled = "".join(chr(ord(c) - 0xE0000) for c in hidden if "\U000e0020" <= c <= "\U000e007e")
            evidence = f"they spell “{spelled[:80]}”" if spelled else visible("".join(dict.fromkeys(hidden)))
            message = f"It holds {count(len(hidden), 'character')} that a reviewer cannot see: {evidence}."
            yield Finding(
                "hidden-text",
                place._replace(line=number),
                message,
                Remedy.STRIP,
                line,
                "".join(hidden),
                needs_no_choice=True,
            )


def _is_hidden(character: str, line: str) -> bool:
    if "\u202a" <= character <= "\u2069":
        # Hebrew and Arabic need embeddings and isolates. Nothing needs an override.
        return character in _OVERRIDES or not _RIGHT_TO_LEFT.search(line)
    return (character <= "\x9f" and character not in "\r\f") or character >= "\U000e0000"
