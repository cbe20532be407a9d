"""`secret` and `hidden-text`: what should not be in any file, whether or not it is in a fact."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import accumulate

from ...._core.place import AnyPlace, Place
from ...._text.display import SHORTEST_RUN, count, first_few, picture, unseen
from ...._text.encoding import split_lines
from ...._text.secrets import remember_secrets, secrets
from ..finding import Finding, Remedy
from ..scope import Scope

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17b3]")
_MANY = 8  # Strewn over a line. Fewer come with pasted text, and cannot hold a word.
_OVERRIDES = "\u202d\u202e"


def check(scope: Scope) -> Iterator[Finding]:
    known = remember_secrets(*(file.content.text for file in scope.files))
    for file in scope.files:
        scope.checkpoint()
        if file.content.problem:
            continue
        for finding in _in_text(file.content.text, Place(file, None), known):
            finding = finding.on_line(finding.line or 0)
            has_no_fact_to_forget = finding.remedy is Remedy.FORGET and finding.place.fact is None
            yield finding._replace(remedy=Remedy.EDIT) if has_no_fact_to_forget else finding
    for item in scope.proposed_changes:
        whole = Place(item, None)
        for finding in _in_text(item.change.added, whole, known):
            yield finding._replace(own_line=item.line_of(finding.subject))
        for content in item.proposal.attachments:
            if not content.problem:
                yield from (
                    finding._replace(attachment=content.path) for finding in _in_text(content.text, whole, known)
                )


def _in_text(text: str, place: AnyPlace, known: Collection[str]) -> Iterator[Finding]:
    lines = split_lines(text)
    ends = list(accumulate(map(len, lines)))
    for secret in secrets(text, known):
        number = bisect_right(ends, secret.start)
        yield Finding("secret", place, f"This looks like {secret.kind}.", Remedy.FORGET, lines[number], own_line=number)
    for number, line in enumerate(lines):
        if hidden := _hidden_in(line):
            spelled = "".join(chr(ord(c) - 0xE0000) for c in hidden if "\U000e0020" <= c <= "\U000e007e")
            evidence = (
                f"they spell “{spelled[:80]}”" if spelled else first_few([*map(picture, dict.fromkeys(hidden))], 6)
            )
            message = f"It holds {count(len(hidden), 'character')} that a reviewer cannot see: {evidence}."
            yield Finding(
                "hidden-text", place, message, Remedy.STRIP, line, hidden, needs_no_choice=True, own_line=number
            )


def _hidden_in(line: str) -> str:
    runs = list(unseen(line))
    strewn = [run for run in runs if _is_widthless(run[0])]
    # Thai and Khmer part their words with them, and Hebrew and Arabic steer their direction.
    is_strewn = len("".join(strewn)) >= _MANY and not _RIGHT_TO_LEFT.search(line) and not _UNSPACED.search(line)
    hidden = set(strewn if is_strewn else ())
    return "".join(run for run in runs if len(run) >= SHORTEST_RUN or run in hidden or _is_hidden(run[0], line))


def _is_widthless(character: str) -> bool:
    return character > "\x9f" and not "\u2028" <= character <= "\u202e" and not "\ud800" <= character <= "\udfff"


def _is_hidden(character: str, line: str) -> bool:
    if "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069":
        # Hebrew and Arabic need embeddings and isolates. Nothing needs an override.
        return character in _OVERRIDES or not _RIGHT_TO_LEFT.search(line)
    return (character <= "\x9f" and character not in "\r\f") or "\U000e0000" <= character <= "\U000e007f"
