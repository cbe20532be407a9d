"""What the right side shows of a row that is not a change: the evidence, and the fix or the fact."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from ..._core.place import AnyPlace
from ..._core.snapshot import Snapshot
from ..._features.checks.finding import LAPSED, Finding
from ..._features.checks.fixes.fix import fix, what_it_does
from ..._features.checks.rules import RULES
from ..._features.writing.action import Action
from ..._markdown.document import Block
from ..._text.encoding import chomp, split_lines
from ..._text.errors import Refusal
from ..._text.secrets import secret_values
from ..queue.rows import Queued
from ..widgets.lines import INDENT, Line, Span, Styler
from ..widgets.stylers import changed_from, markdown, matching
from . import draw
from .diffs import diff_lines

_CHARACTERS_BEFORE = 60
_WORDS_BEFORE = 4
_LINES_OF_A_FILE = 40
_FEW_PLACES = 3
_ROWS_PER_PLACE = 4
_FIXES_SHOWN = 20
_FACTS_SHOWN = 12
_NEIGHBOURS = 2


def where(snapshot: Snapshot, place: AnyPlace) -> str:
    name = draw.place_name(snapshot, place.file)
    return f"{name}:{place.fact.start + 1}" if place.fact else name


def problem_lines(snapshot: Snapshot, row: Queued, height: int) -> list[Line]:
    """All but its fix."""
    findings = row.findings_here
    told = [each for each in findings if each.rule != LAPSED]  # The verdict itself follows, with the code.
    lines = [*map(draw.finding_line, told), *(Line(doubt, "warning", [draw.FLAG]) for doubt in row.doubts)]
    if not row.findings and not row.doubts:
        lines.append(Line("No reason for doubt was found.", "muted"))
    lines += [Line()] if lines else []
    elsewhere = [] if row.has_rivals else [place for each in findings if not each.place.fact for place in each.others]
    if elsewhere:
        lines += _facts_elsewhere(snapshot, elsewhere)
    elif len(row.places) > 1 and (row.has_rivals or not row.fixes):
        lines += _places(snapshot, row, max(height // _ROWS_PER_PLACE, _FEW_PLACES))
    elif not row.fixes:
        lines += _in_its_context(snapshot, row.place, findings)
    return lines


def _places(snapshot: Snapshot, row: Queued, shown: int) -> list[Line]:
    first = max(min(row.chosen - 1, len(row.places) - shown), 0)
    lines = []
    for at, place in enumerate(row.places[first : first + shown], first):
        is_chosen = at == row.chosen
        gutter = [("▸ ", "accent")] if is_chosen else INDENT
        lines.append(
            Line(where(snapshot, place), "strong" if is_chosen else "muted", gutter, wraps=False, keeps_end=True)
        )
        other = row.places[at - 1 if is_chosen else row.chosen]
        own = [each for each in row.findings if each.place.spot == place.spot]
        if row.asks_which_is_right and place.fact and own and own[0].subject and not secret_values(place.fact.text):
            lines.append(_count_line(place.fact.text, own[0].subject))
        elif row.has_rivals and place.fact and other.fact:
            ours, theirs = row.code_at_issue(place) or place.fact.text, row.code_at_issue(other) or other.fact.text
            lines.append(Line(ours, "text", INDENT, styler=_differing_from(theirs), most_rows=4))
        elif place.fact:
            lines.append(_fact_line(place.fact, own))
    return [*lines, Line()]


def _count_line(text: str, count: str) -> Line:
    """From a few words before the count."""
    before, _, after = text.partition(count)
    words = re.split(" +", before.rpartition("\n")[2])
    start = " ".join(words if len(words) <= _WORDS_BEFORE else ["…", *words[-_WORDS_BEFORE:]])
    rest = after.partition("\n")[0]
    return Line(f"{start}{count}{rest}", "text", INDENT, styler=matching(count), wraps=False)


def _facts_elsewhere(snapshot: Snapshot, places: Sequence[AnyPlace]) -> list[Line]:
    """What a file as a whole is held against."""
    lines = []
    facts = {(place.path, place.fact.start): place.fact for place in places if place.fact}
    for path, own in groupby(sorted(facts), key=lambda spot: spot[0]):
        spots = list(own)
        lines.append(Line(f"In {snapshot.short(path)}:", "muted", wraps=False, keeps_end=True))
        for spot in spots[:_FACTS_SHOWN]:
            lines.append(
                Line(facts[spot].text, "text", [(f"{spot[1] + 1:>4} ", "muted")], styler=markdown, most_rows=2)
            )
        if spots[_FACTS_SHOWN:]:
            lines.append(Line(f"And {len(spots) - _FACTS_SHOWN:,} more.", "muted", INDENT))
        lines.append(Line())
    return lines


def _in_its_context(snapshot: Snapshot, place: AnyPlace, findings: Sequence[Finding]) -> list[Line]:
    if place.fact is None:
        source = split_lines(snapshot.disk.read(place.path).text)[findings[0].line or 0 :]
        return [Line(chomp(line)) for line in source[:_LINES_OF_A_FILE]]
    blocks = place.file.document.blocks
    at = bisect_left(blocks, place.fact.start, key=lambda block: block.start)
    around = 0 if any(each.rule == LAPSED for each in findings) else _NEIGHBOURS  # The code needs the room.
    before, after = blocks[max(at - around, 0) : at], blocks[at + 1 : at + 1 + around]
    return [
        *(Line(block.text, "muted", INDENT, wraps=False) for block in before),
        _fact_line(place.fact, findings)._replace(gutter=[("▸ ", "accent")]),
        *(Line(block.text, "muted", INDENT, wraps=False) for block in after),
    ]


def _fact_line(fact: Block, findings: Sequence[Finding]) -> Line:
    named = [finding for finding in findings if RULES[finding.rule].marks_subject]
    if not named:
        return Line(fact.text, "text", INDENT, styler=markdown)
    return Line(_from_its_subject(named[0], fact), "text", INDENT, styler=matching(named[0].subject))


def fix_lines(snapshot: Snapshot, findings: Sequence[Finding]) -> list[Line]:
    """Drafted, but not judged: what it would harm is previewed once it is asked for."""
    action = Action(snapshot, convert=True)
    try:
        fix(action, findings[:_FIXES_SHOWN])
    except Refusal as error:
        return [Line(f"**The fix** cannot be made. {error}", "alert", styler=markdown)]
    lines = [Line(f"**The fix:** {what_it_does(snapshot, findings[0])}.", styler=markdown)]
    diffs = [diff for diff in action.draft.diffs() if diff[1] != diff[2]]
    more = [Line(f"And {len(findings) - _FIXES_SHOWN:,} more.", "muted")] if findings[_FIXES_SHOWN:] else []
    return [*lines, *diff_lines(snapshot, diffs, 1), *more]


def _from_its_subject(finding: Finding, fact: Block) -> str:
    """A long fact is shown from just before what the finding is about."""
    text = fact.text
    if secret_values(text):  # The end of one would not be recognised, and so not masked.
        return text
    line_start = len(text) - len(text.split("\n", (finding.line or 0) - fact.start)[-1])
    at = max(text.find(finding.subject, line_start), line_start)
    gap = text.rfind(" ", 0, max(at - _CHARACTERS_BEFORE, 0))
    return f"…{text[gap:]}" if gap > _CHARACTERS_BEFORE else text


def _differing_from(other: str) -> Styler:
    def style(text: str, role: str) -> list[Span]:
        return [(part, role if own == role else "match") for part, own in changed_from(other)(text, role)]

    return style
