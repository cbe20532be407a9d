"""Rescue a patch that a model got nearly right. Every line is used, named as left out, or stops the repair.

It mends wrong or missing counts, a fence or prose around the patch, drifted context and trailing white space, and
leaves out additions that the file has. It gives up on the whole patch if a line to remove is missing or ambiguous, or
if a line could be either an addition or context.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from unidiff.constants import LINE_TYPE_NO_NEWLINE
from unidiff.patch import Hunk
from unidiff.patch import Line as HunkLine

from ...._markdown.dialect import end_of_text
from ...._markdown.document import Block, Document, Kind, parse
from ...._system.paths import slashed
from ...._text.display import count, one_line
from ...._text.encoding import chomp, is_open_ended, newline_of, terminated
from ...._text.patterns import on_first_use
from .applying import nearest, occurrences
from .grammar import HUNK_HEADER, PatchError, Section, header_name

UNMARKED = "?"  # The sign of a line within a hunk that has none. It counts as context if the file has it.
_FENCE = on_first_use(r"(`{3,}|~{3,})\w*\s*\Z")
_GIT_LINE = on_first_use(r"(diff|index|Index:|new file mode) |={10}")


class Reading(NamedTuple):
    sections: list[Section]
    left_out: list[str]  # Prose around the diff.


def read_leniently(text: str) -> Reading:
    lines = [line.removesuffix("\r") for line in text.removeprefix("\ufeff").split("\n")]
    tops = [at for at in range(len(lines) - 1) if _is_header_pair(lines[at], lines[at + 1])]
    if not tops:
        raise PatchError("it has no --- and +++ lines that name a file")
    reading = Reading([], _prose(lines[: tops[0]]))
    for top, end in zip(tops, [*tops[1:], len(lines)], strict=True):
        starts = sorted({top + 2, *(at for at in range(top + 2, end) if lines[at].startswith("@@"))})
        hunks = [_read_hunk(lines[a:b], reading.left_out) for a, b in zip(starts, [*starts[1:], end], strict=True)]
        if not any(hunk.added or hunk.removed for hunk in hunks):
            raise PatchError("one of its files has no changes")
        section = Section(header_name(lines[top]), header_name(lines[top + 1]), tuple(h for h in hunks if h))
        reading.sections.append(section)
    return reading


def _is_header_pair(first: str, second: str) -> bool:
    return bool(re.match(r"---\s", first) and re.match(r"\+\+\+\s", second)) and "/" in slashed(second)


def _prose(lines: Sequence[str]) -> list[str]:
    for line in lines:
        if line.startswith(("+", "@@")):
            raise PatchError(f"“{one_line(line)}” looks like a change, but belongs to no hunk")
    return [line for line in lines if line.strip() and not _FENCE.match(line) and not _GIT_LINE.match(line)]


def _read_hunk(lines: Sequence[str], left_out: list[str]) -> Hunk:
    header = HUNK_HEADER.search(lines[0]) if lines else None
    stated = re.match(r"@@+\s*-(\d{1,15})(,0\b)?", lines[0]) if lines else None
    body = list(lines[1:] if lines and lines[0].startswith("@@") else lines)
    end = _end_of_hunk(body)
    read = [
        HunkLine(line[1:], line[:1] or " ") if line[:1] in ("", " ", "+", "-") else HunkLine(line, UNMARKED)
        for line in body[:end]
        if not line.startswith("\\ ")
    ]
    prose = _prose(body[end:])
    missing = int(header[4] or 1) - sum(not line.is_removed for line in read) if header else 0
    if prose and body[end] == prose[0] and missing == len(prose):
        raise PatchError(f"“{one_line(prose[0])}” is counted in its hunk, but has no sign")
    left_out += prose
    if stated is None:
        return _hunk(0, read)
    return _hunk(int(stated[1]) + 1 if stated[2] else int(stated[1]), read)


def _hunk(source_start: int, lines: Iterable[HunkLine]) -> Hunk:
    hunk = Hunk(source_start)
    hunk.extend(lines)
    return hunk


def tidied(hunk: Hunk) -> Hunk:
    """The hunk without what only an exact match needs: markers, line ends and a byte order mark."""
    lines = (line for line in hunk if line.line_type != LINE_TYPE_NO_NEWLINE)
    return _hunk(
        hunk.source_start,
        (HunkLine(line.value.removesuffix("\r").removeprefix("\ufeff"), line.line_type or " ") for line in lines),
    )


def _end_of_hunk(body: Sequence[str]) -> int:
    """After its last line with a sign. Bullets in the prose after a blank line or a fence are not removals."""
    last_addition = max((at for at, line in enumerate(body) if line.startswith("+")), default=-1)
    end = 0
    for at, line in enumerate(body):
        if line[:1] in (" ", "+", "-", "\\"):
            if at > last_addition and any(body[end:at]) and line.startswith(("- ", "  ")):
                break
            end = at + 1
    return end


class Run(NamedTuple):
    """Changed lines that follow each other, with all that their hunk expects above and below them."""

    above: list[str]
    gone: list[str]
    added: list[str]
    below: list[str]


class Placement(NamedTuple):
    at: int
    removed: int  # How many lines.
    added: list[str]


def _expected(hunk: Hunk) -> list[str]:
    return [line.value.rstrip() for line in hunk if not line.is_added]


def runs(hunk: Hunk) -> Iterator[Run]:
    expected, offset = _expected(hunk), 0
    for is_change, group in groupby(hunk, lambda line: line.line_type in ("+", "-")):
        lines = list(group)
        added = [line.value for line in lines if line.is_added]
        end = offset + len(lines) - len(added)
        if is_change:
            yield Run(expected[:offset], expected[offset:end], added, expected[end:])
        offset = end


class Target:
    """A file's text, in which changes are placed by their text rather than their line numbers."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._document = parse(terminated(text))
        self.lines = [line.rstrip() for line in self._document.lines]

    def sure_place(self, hunk: Hunk) -> int | None:
        """Where all of the hunk's lines stand, if they do."""
        expected, stated = _expected(hunk), hunk.source_start - 1
        places = occurrences(expected, self.lines) if expected else []
        is_sure = len(places) == 1 or stated in places or not hunk.removed
        return nearest(places, stated) if places and is_sure else None

    def removal(self, run: Run) -> Placement:
        """Raises PatchError rather than guess which line to remove."""
        if not (places := occurrences(run.gone, self.lines)):
            missing = next((line for line in run.gone if line not in self.lines), run.gone[0])
            raise PatchError(f"the line it removes, “{one_line(missing)}”, is not in the file")
        at = _removal_point(places, run.above, run.gone, run.below, self.lines, self._document)
        return Placement(at, len(run.gone), run.added)

    def insertion(self, run: Run, stated: int) -> Placement:
        """What the hunk has under a ban stays under one. What has no context left goes above a ban."""
        from ...._markdown.bans import labels, with_ban  # Late: its word lists would slow every look at an inbox.

        above, gone, added, below = run
        if gone and not above and not below:  # Its line number was that of a line which is not there.
            stated = -1
        at = _insertion_point(above, below, stated, self.lines, self._document, added[0])
        has_bans = any(label.forbids for label in labels(self._document))
        if own := _ban_over(above, added):
            if not (has_bans and _ban_over(self.lines[:at], added)):
                added = with_ban(own, textwrap.dedent("\n".join(added))).split("\n")
        elif has_bans and not any(line and line in self.lines for line in (*above, *below)):
            while ban := _ban_over(self.lines[:at], added):
                at = end_of_text(self._document.lines, ban.start)
        return Placement(at, 0, added)

    def with_changes(self, placements: Iterable[Placement]) -> str:
        removed: set[int] = set()
        inserted: dict[int, list[str]] = {}
        for at, gone, added in placements:
            if removed & set(range(at, at + gone)):
                raise PatchError("two of its hunks remove the same line")
            removed |= set(range(at, at + gone))
            inserted.setdefault(at, []).extend(added)
        newline = newline_of(self._text)
        result = "".join(
            "".join(chomp(added) + newline for added in inserted.get(at, ())) + ("" if at in removed else line)
            for at, line in enumerate([*self._document.lines, ""])
        )
        return chomp(result) if is_open_ended(self._text) else result


def _ban_over(above: Sequence[str], added: Sequence[str]) -> Block | None:
    """One among the lines above that would govern an added fact."""
    from ...._markdown.bans import ban_over

    document = parse("".join(f"{line}\n" for line in (*above, *added)))
    bans = (ban_over(document, fact) for fact in document.facts if fact.start >= len(above))
    return next((ban for ban in bans if ban and ban.start < len(above)), None)


def place_leniently(text: str, hunks: Sequence[Hunk], notes: list[str]) -> str:
    """Apply hunks whose context may have drifted. Raises PatchError rather than guess which line to remove."""
    target = Target(text)
    return target.with_changes(placement for hunk in hunks for placement in _placed(hunk, target, notes))


def _placed(hunk: Hunk, target: Target, notes: list[str]) -> Iterator[Placement]:
    lines, top = target.lines, target.sure_place(hunk)
    _account_for_context(hunk, lines, notes)
    for run in runs(hunk):
        if top is not None:
            yield Placement(top + len(run.above), len(run.gone), run.added)
        elif not run.gone:
            yield target.insertion(run, hunk.source_start - 1)
        elif run.added and not occurrences(run.gone, lines) and occurrences([*map(str.rstrip, run.added)], lines):
            notes.append(f"{count(len(run.added), 'changed line')} already in the file")
        else:
            yield target.removal(run)


def _account_for_context(hunk: Hunk, lines: list[str], notes: list[str]) -> None:
    present = set(lines)
    drifted = []
    for previous, line in zip((None, *hunk), hunk, strict=False):
        if line.line_type in (" ", UNMARKED) and line.value.strip() and line.value.rstrip() not in present:
            continues_addition = previous and previous.is_added and line.value[0].isspace()
            if line.line_type == UNMARKED or continues_addition:
                raise PatchError(f"“{one_line(line.value)}” has no sign and is not in the file")
            drifted.append(line.value)
    if drifted:
        notes.append(
            f"{count(len(drifted), 'line')} of context no longer in the file, from “{one_line(drifted[0], 40)}”"
        )


def as_new_file(hunks: Sequence[Hunk], existing: str) -> list[Hunk]:
    """Read every line as an addition, since a new file has no context. If it exists, they go at its end."""
    lines = [
        HunkLine(" " + line.value if line.is_context and line.value else line.value, "+")
        for hunk in hunks
        for line in hunk
    ]
    if any(hunk.removed for hunk in hunks):
        raise PatchError("it removes lines from a file that it calls new")
    if lines and lines[0].value.startswith("#") and lines[0].value in existing.splitlines():
        del lines[0]  # Its title is there already.
    return [_hunk(0, lines)]


def _removal_point(
    places: list[int], above: list[str], gone: list[str], below: list[str], lines: list[str], document: Document
) -> int:
    def fits(at: int) -> bool:
        after = at + len(gone)
        return (any(above[-1:]) and lines[at - 1 : at] == above[-1:]) or (
            any(below[:1]) and lines[after : after + 1] == below[:1]
        )

    def section(at: int) -> Block | None:
        return document.heading_above(at)

    # Where the context that is still in the file lies under another heading, a lone match is some other line.
    context = [section(at + 1) for line in above if line for at in occurrences([line], lines)]
    context += [section(at) for line in below if line for at in occurrences([line], lines)]
    candidates = [at for at in places if fits(at) or (len(places) == 1 and (not context or section(at) in context))]
    if len(candidates) != 1:
        problem = "is in the file more than once" if len(places) > 1 else "is only in another part of the file"
        raise PatchError(f"the line it removes, “{one_line(gone[0])}”, {problem}")
    return candidates[0]


def _insertion_point(
    above: list[str], below: list[str], stated: int, lines: list[str], document: Document, first: str
) -> int:
    at = stated if not above and not below and 0 <= stated <= len(lines) else len(lines)
    anchors = [(distance, -1, line) for distance, line in enumerate(reversed(above)) if line and line in lines]
    anchors += [(distance, 1, line) for distance, line in enumerate(below) if line and line in lines]
    if anchors:
        distance, side, line = min(anchors)
        at = nearest(occurrences([line], lines), stated + len(above)) + (side < 0)
        # Step over what has become of the context lines between the anchor and the addition.
        for drifted in above[len(above) - distance :] if side < 0 else below[:distance][::-1]:
            neighbour = at if side < 0 else at - 1
            if 0 <= neighbour < len(lines) and lines[neighbour][:1] == drifted[:1]:
                at -= side
    if above and below and at and lines[at - 1 : at + 1] == [above[-1], below[0]]:
        return at
    for fact in document.facts:
        inside_own_lines = fact.start < at < fact.end
        above_children = fact.kind is Kind.ITEM and fact.start < at < fact.stop and not first[:1].isspace()
        if inside_own_lines or above_children:
            at = fact.stop if above_children else fact.end
    return at
