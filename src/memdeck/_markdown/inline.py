"""The code spans, emphasis and links within a text, as markdown-it reads them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache, partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from .._text import limits
from .._text.patterns import on_first_use

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.parser_inline import RuleFuncInlineType
    from markdown_it.rules_inline import StateInline

_MARK = on_first_use(r"`|\*|\\|\[|_(?<![A-Za-z0-9/]_)")
# Where emphasis begins and ends. CommonMark finds it in `src/*/lib/*` and `__init__.py`, and not in `**「注意」**です`.
_OPENS = on_first_use(r"(?<![A-Za-z0-9])\*{2,}+(?![\s/])|(?<![A-Za-z0-9/\\*_])(?:\*++|_++)(?![\s./*_])")
_CLOSES = on_first_use(r"(?<!\s)\*{2,}+(?!\d|(?<=/\*\*)[/.]\S)|(?<![\s/])(?:\*++|_++)(?![A-Za-z0-9]|\.\w)")
_SPACED_ADDRESS = on_first_use(r"(?<=\]\()(?![<\s])(?:(?! [\"'])[^()\[\n]|\([^()\n]{0,100}\)){1,1000}+(?<! )")
_WINDOWS_PATH = on_first_use(r"\\(?:[^\W_]|\*\.\w)")


class Look(Enum):
    PLAIN = "text"
    CODE = "code"
    LINK = "link"
    STRONG = "strong"
    ITALIC = "italic"


class Span(NamedTuple):
    """`text[outer]` has its marks, and `text[inner]` is what they enclose. An escaped character looks plain."""

    look: Look
    outer: slice
    inner: slice
    address: slice = slice(0, 0)  # Of a link.

    @property
    def marks(self) -> tuple[slice, slice]:
        return slice(self.outer.start, self.inner.start), slice(self.inner.stop, self.outer.stop)


def spans(text: str, *looks: Look) -> list[Span]:
    """Those with one of these looks, in the order in which they begin."""
    if not 0 < len(_MARK.findall(text)) <= limits.INLINE_MARKS:  # Text without marks needs no parser.
        return []
    # Models write `[Deploy](deploy steps.md)`, which is no link to CommonMark. Only positions are read from the result.
    source = _SPACED_ADDRESS.sub(lambda address: address[0].replace(" ", "-"), text)
    return sorted((span for span in _parsed(source) if span.look in looks), key=lambda span: span.outer.start)


def replaced(text: str, parts: Iterable[tuple[slice, str]]) -> str:
    """With other text for each part. One that lies within another goes with that one."""
    pieces: list[str] = []
    at = 0
    for part, new in sorted(parts, key=lambda pair: pair[0].start):
        if part.start >= at:
            pieces += text[at : part.start], new
            at = part.stop
    return "".join(pieces) + text[at:]


def without_code(text: str, stand_in: str = " ") -> str:
    return replaced(text, [(span.outer, stand_in) for span in spans(text, Look.CODE)])


def unlinked(text: str) -> str:
    """With each link's text in its place."""
    return replaced(text, [(mark, "") for link in spans(text, Look.LINK) for mark in link.marks])


def link_targets(text: str) -> list[str]:
    return [text[link.address] for link in spans(text, Look.LINK)]


def runs(text: str) -> list[tuple[str, Look]]:
    """The text as a reader sees it. Marks give way to a look, but backticks stay: they decide what an agent imports."""
    shown = [span for span in spans(text, *Look) if _is_shown(span, text)]
    if not shown:  # As for most text. Spares each row that is drawn a pass over its characters.
        return [(text, Look.PLAIN)]
    looks: list[Look | None] = [Look.PLAIN] * len(text)
    for span in shown:
        if span.look is not Look.PLAIN:
            looks[span.outer] = [span.look] * len(text[span.outer])
        for mark in span.marks if span.look is not Look.CODE else ():
            looks[mark] = [None] * len(text[mark])
    groups = groupby((pair for pair in zip(text, looks, strict=True) if pair[1]), key=lambda pair: pair[1])
    return [("".join(character for character, _ in group), look) for look, group in groups if look]


def as_read(text: str) -> str:
    return "".join(run for run, _ in runs(text))


def _is_shown(span: Span, text: str) -> bool:
    """Marks stay where they may be part of a name: in `__init__`, `C:\\app\\_build` and `[[note]](an aside)`."""
    inner = text[span.inner]
    if span.look is Look.PLAIN:
        return inner in "*_[]" and not _WINDOWS_PATH.search(text)
    if span.look is Look.LINK:
        return bool(inner) and not inner.startswith("[")
    return text[span.outer.start] != "_"


def _parsed(source: str) -> Iterator[Span]:
    openings: list[int] = []
    for token in _parser().inline.parse(source, _parser(), {}, []):
        if token.type in ("em_open", "strong_open"):
            openings.append(token.meta["at"] + 1)
        elif token.type in ("em_close", "strong_close"):
            start, end, width = openings.pop(), token.meta["at"], len(token.markup)
            yield Span(Look.STRONG if width == 2 else Look.ITALIC, slice(start - width, end + width), slice(start, end))
        elif "span" in token.meta:
            yield token.meta["span"]


@cache
def _parser() -> MarkdownIt:
    """Its tokens do not say where they stand, so each rule is wrapped in one that notes it."""
    from markdown_it import MarkdownIt, rules_inline  # Spares `list` 24 ms of 120, if its memory has no marks.

    parser = MarkdownIt("zero").enable(["escape", "backticks", "emphasis", "link", "image"]).disable("fragments_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # Nothing is opened, and `file:` is common.
    parser.inline.ruler.at("escape", partial(_noting_span, rules_inline.escape, Look.PLAIN))
    parser.inline.ruler.at("backticks", partial(_noting_span, rules_inline.backtick, Look.CODE))
    parser.inline.ruler.at("link", partial(_noting_span, rules_inline.link, Look.LINK))
    parser.inline.ruler.at("image", partial(_noting_span, rules_inline.image, Look.LINK))
    parser.inline.ruler.at("emphasis", partial(_noting_emphasis, rules_inline.emphasis.tokenize))
    return parser


def _noting_span(rule: RuleFuncInlineType, look: Look, state: StateInline, silent: bool) -> bool:
    start, tokens_before = state.pos, len(state.tokens)
    if not rule(state, silent):
        return False
    if len(state.tokens) > tokens_before:
        token, outer = state.tokens[-1], slice(start, state.pos)
        if look is Look.LINK:
            token.meta["span"] = _link(state, outer)
        elif look is Look.CODE:
            token.meta["span"] = Span(look, outer, slice(start + len(token.markup), state.pos - len(token.markup)))
        else:
            token.meta["span"] = Span(look, outer, slice(start + 1, state.pos))
    return True


def _link(state: StateInline, outer: slice) -> Span:
    bracket = state.src.index("[", outer.start)
    label = slice(bracket + 1, state.md.helpers.parseLinkLabel(state, bracket))
    start = outer.stop - len(state.src[label.stop + len("](") : outer.stop].lstrip(" \t\n"))
    end = max(state.md.helpers.parseLinkDestination(state.src, start, outer.stop).pos, start)
    return Span(Look.LINK, outer, label, slice(start + 1, end - 1) if state.src[start] == "<" else slice(start, end))


def _noting_emphasis(rule: RuleFuncInlineType, state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not rule(state, silent):
        return False
    opens, closes = bool(_OPENS.match(state.src, start)), bool(_CLOSES.match(state.src, start))
    for at, delimiter in enumerate(state.delimiters[start - state.pos :], start):
        delimiter.open, delimiter.close = opens, closes
        state.tokens[delimiter.token].meta["at"] = at
    return True
