"""A verdict with the code that it cites."""

from collections.abc import Sequence

from ..._core.place import Waiting
from ..._features.verify.fixes import Fixes
from ..._features.verify.questions import waiting_facts
from ..._features.verify.quotes import Source
from ..._features.verify.sentences import headline, other_fact, saving, suggestion
from ..._features.verify.standing import Standing, Verdicts
from ..._features.verify.verdict import Quote, Ruling
from ..widgets.lines import INDENT, Line

_CONTEXT = 2
_MOST_CITED_LINES = 12
_VERDICTS_SHOWN = 3
_ITEMS_BELOW_A_FACT = 2
_ROLES = {Ruling.HOLDS: "added", Ruling.STALE: "alert", Ruling.CONTRADICTS: "alert"}


def about_change(verdicts: Verdicts, item: Waiting) -> list[Line]:
    """The verdict that a fix comes from, or those on the facts of any other change."""
    proposal, change = item
    if isinstance(proposal, Fixes):
        fix = proposal.behind(change)
        return [*in_full(verdicts, fix.standing), *(Line(text, "muted", INDENT) for text in saving(fix))]
    lines = []
    for standing in [each for each in map(verdicts.of, waiting_facts([item])) if each][:_VERDICTS_SHOWN]:
        lines += [*in_full(verdicts, standing), *(Line(text, "added", INDENT) for text in suggestion(standing))]
    return lines


def in_brief(standing: Standing) -> list[Line]:
    evidence = [] if standing.lapses else standing.evidence[:_ITEMS_BELOW_A_FACT]
    cited = (Line(str(item), "muted", INDENT, wraps=False) for item in evidence)
    return [_headline(standing)._replace(most_rows=2), *cited]


def in_full(verdicts: Verdicts, standing: Standing) -> list[Line]:
    lapsed, commit = {lapse.was for lapse in standing.lapses}, standing.verdict.commit if standing.verdict else ""
    lines = [Line(), _headline(standing)]
    # What is new comes first, since a short terminal shows little more.
    for item in sorted(standing.evidence, key=lambda item: item not in lapsed):
        if not isinstance(item, Quote):
            lines.append(Line(f"{'It was so: ' if item in lapsed else ''}{item}", "text", INDENT))
            continue
        name, source = verdicts.code.source_of(item, commit) or (item.path, None)
        if source:
            cited = source.find_again(item) or source.in_place_of(item)
            aside, context = ("as it is", 1) if item in lapsed else ("", _CONTEXT)
            lines += [_file_line(name, aside), *excerpt(source, cited, context)]
        if item in lapsed:
            lines += [_file_line(item.path, "as it was"), *_as_it_was(item)]
    return [*lines, *(Line(text, "text", INDENT) for text in other_fact(verdicts.snapshot, standing, whole=True))]


def excerpt(source: Source, cited: range, context: int = _CONTEXT) -> list[Line]:
    stop = min(cited.stop + context, cited.start + _MOST_CITED_LINES + context, len(source.lines))
    return [_code_line(at + 1, source.lines[at], at in cited) for at in range(max(cited.start - context, 0), stop)]


def _as_it_was(quote: Quote) -> Sequence[Line]:
    texts = quote.quote.split("\n")[:_MOST_CITED_LINES]
    cited = [_code_line(number, text, is_cited=True) for number, text in enumerate(texts, quote.line)]
    above, below = ([_code_line("", text, is_cited=False)] if text else [] for text in (quote.above, quote.below))
    return [*above, *cited, *below]


def _headline(standing: Standing) -> Line:
    is_quiet = standing.ruling in (Ruling.NOT_CHECKABLE, Ruling.KEPT)
    return Line(headline(standing), "muted" if is_quiet else "text", [("◆ ", _ROLES.get(standing.ruling, "accent"))])


def _file_line(name: str, aside: str) -> Line:
    return Line(name, "strong", INDENT, [(aside, "muted")], wraps=False, keeps_end=True)


def _code_line(number: int | str, text: str, is_cited: bool) -> Line:
    gutter = [("▌ " if is_cited else "  ", "warning"), (f"{number:>4}  ", "muted")]
    if is_cited:
        return Line(text, "strong", gutter, fill="selection", most_rows=3)
    return Line(text, "muted", gutter, wraps=False)
