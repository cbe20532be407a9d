"""Markdown as facts and structure, each with its lines."""

from __future__ import annotations

import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .._text import limits
from .._text.diff import shared_head
from .._text.encoding import split_lines, with_newlines
from .._text.patterns import on_first_use
from .._text.secrets import remember_secrets
from .matching import code_key, same_key

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
_PLAIN_BULLET = r"[-*+] (?:[^\W\d_]|\*\*\w|`[^`]|\[)"
_NOT_PLAIN = on_first_use(rf"\n(?!{_PLAIN_BULLET}|#{{1,6}} \w[^#\n]*(?:\n|\Z)|\n|\Z)")
_BULLET_LINE = on_first_use(r"\n[-*+]")
_PASTED_MARKER = on_first_use(r"(?m)^[ \xa0]*(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \xa0]")
_RAW_HTML = on_first_use(r"<(?:!--|(?:pre|script|style|textarea)\b)")
_LONE_TAG = on_first_use(r"</?[A-Za-z][\w-]*(?:\s[^<>]*)?/?>\s*")
_MERGE_MARKER = on_first_use(r"(?m)^(?:[<>|]{7} .*|={7})$")
_LABEL = r"(?:\*\*[^*]+(?::\*\*|\*\*:).*|\*\*[^*]+\*\*|__[^_]+(?::__|__:?)|[^\W\da-z_][^.:`]{0,40}[:：])"
_IMPORT_LINE = r"@\S+"
_STANDS_ALONE = on_first_use(rf"(?:{_LABEL}|{_IMPORT_LINE})[ \t]*")
_SENTENCE = on_first_use(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?。！？।؟][*_)\"'”’」）]{0,3}\s*\Z")


class Kind(Enum):
    ITEM = "item"
    PARAGRAPH = "paragraph"
    ROW = "row"
    CODE = "code"
    HEADING = "heading"
    TABLE_HEAD = "table head"
    FRONT_MATTER = "front matter"
    MARKUP = "markup"


_FACT_KINDS = (Kind.ITEM, Kind.PARAGRAPH, Kind.ROW, Kind.CODE)


class Block(NamedTuple):
    """Lines count from 0. `start:end` are the block's own, and `start:stop` takes in its children."""

    kind: Kind
    start: int
    end: int
    stop: int
    text: str
    depth: int = 0  # For a heading, its level.
    parent: int = -1  # The first line of the item that it is nested in.
    shares_paragraph: bool = False  # With the line above, in a paragraph of one sentence a line.

    @property
    def is_fact(self) -> bool:
        return self.kind in _FACT_KINDS

    @property
    def is_section(self) -> bool:
        """A heading that stands for its section, which `stop` then takes in."""
        return self.kind is Kind.HEADING and self.has_children

    @property
    def is_lead_in(self) -> bool:
        """As `**Never:**` is."""
        return self.text.rstrip("*_").endswith((":", "："))

    @property
    def has_children(self) -> bool:
        return self.stop > self.end

    @property
    def key(self) -> str:
        return code_key(self.text) if self.kind is Kind.CODE else same_key(self.text)

    def shifted(self, lines: int) -> Block:
        return Block(self.kind, self.start + lines, self.end + lines, self.stop + lines, self.text, self.depth)


class Document:
    def __init__(self, lines: Sequence[str], blocks: Sequence[Block], problem: str = "") -> None:
        self.lines = lines
        self.blocks = blocks
        self.problem = problem

    @cached_property
    def facts(self) -> list[Block]:
        return [block for block in self.blocks if block.kind in _FACT_KINDS]

    @cached_property
    def by_key(self) -> dict[str, list[Block]]:
        found: dict[str, list[Block]] = {}
        for fact in self.facts:
            found.setdefault(fact.key, []).append(fact)
        return found

    @cached_property
    def by_start(self) -> dict[int, Block]:
        return {block.start: block for block in self.blocks}

    @cached_property
    def lead_ins(self) -> dict[int, Block]:
        """For the first line of each top-level item, the paragraph that introduces its list, if one does."""
        found, lead_in = {}, None
        for block in (block for block in self.blocks if block.parent < 0):
            if block.kind is not Kind.ITEM:
                lead_in = block if block.kind is Kind.PARAGRAPH and block.is_lead_in else None
            elif lead_in:
                found[block.start] = lead_in
        return found

    @property
    def text(self) -> str:
        return "".join(self.lines)

    def facts_with(self, keys: Iterable[str]) -> list[Block]:
        return [fact for key in keys for fact in self.by_key.get(key, ())]

    def children(self, fact: Block) -> list[Block]:
        return [self.by_start[line] for line in range(fact.end, fact.stop) if line in self.by_start]

    def unbroken_text(self, fact: Block) -> str:
        """The fact with the lines that touch it, which plain CommonMark takes for one paragraph."""
        first = fact
        while first.kind is Kind.PARAGRAPH:
            above = self.fact_at(first.start - 1)
            if above is None or above.kind not in (Kind.ITEM, Kind.PARAGRAPH):
                break
            first = above
        touching = [first]
        while (below := self.by_start.get(touching[-1].end)) and below.kind is Kind.PARAGRAPH:
            touching.append(below)
        return "\n".join(block.text for block in touching)

    def fact_at(self, line: int) -> Block | None:
        block = self.block_at(line)
        return block if block and block.is_fact else None

    def block_at(self, line: int) -> Block | None:
        at = bisect_right(self.blocks, line, key=attrgetter("start")) - 1
        return self.blocks[at] if at >= 0 and line < self.blocks[at].end else None

    def heading_above(self, line: int) -> Block | None:
        return next((b for b in reversed(self.blocks) if b.kind is Kind.HEADING and b.start < line), None)

    def is_numbered(self, fact: Block) -> bool:
        return fact.kind is Kind.ITEM and self.lines[fact.start].lstrip()[:1].isdigit()

    def parent_key(self, fact: Block) -> str:
        return self.by_start[fact.parent].key if fact.parent in self.by_start else ""


@lru_cache(maxsize=4)  # Each of 200 waiting changes asks for the same file, which takes 3 ms at 300 KB.
def parse(text: str) -> Document:
    remember_secrets(text)
    return _parsed(text)


def count_facts(text: str) -> int:
    """No fact is given out, so the text's secrets need not be noted, nor a plain file's blocks be built."""
    if _is_plain(text) and text.count("\n") < limits.FILE_LINES:
        return len(_BULLET_LINE.findall(f"\n{text}"))
    return len(_parsed(text).facts)


def _is_plain(text: str) -> bool:
    """Whether it has only headings and one-line bullets."""
    return "\r" not in text and not _NOT_PLAIN.search(f"\n{text}")


def _parsed(text: str) -> Document:
    lines = split_lines(text)
    if len(lines) > limits.FILE_LINES:
        return Document(lines, [], f"it has more than {limits.FILE_LINES:,} lines, memdeck's limit")
    if _is_plain(text):
        return Document(lines, list(_plain_blocks(lines)))
    body = front_matter_length(lines)
    source = "\n" * body + with_newlines("".join(lines[body:]), "\n")
    if "\xa0" in source:  # A list pasted from a web page has no-break spaces around its markers.
        source = _PASTED_MARKER.sub(lambda marker: marker[0].replace("\xa0", " "), source)
    if "<<<<<<< " in source:  # A merge's markers part facts as a rule does, and make no heading or quote.
        source = _MERGE_MARKER.sub("***", source)
    tokens = _parser().parse(source)
    if any(token.level > 2 * limits.NESTING for token in tokens):
        return Document(lines, [], f"it nests more than {limits.NESTING} levels deep, memdeck's limit")
    blocks = [Block(Kind.FRONT_MATTER, 0, body, body, _source(lines, 0, body))] if body else []
    blocks += _blocks(tokens, lines)
    return Document(lines, blocks)


def front_matter_length(lines: Sequence[str]) -> int:
    if lines and lines[0].rstrip() == "---":
        return next((number + 1 for number in range(1, len(lines)) if lines[number].rstrip() == "---"), 0)
    return 0


def plain_head(old: str, new: str) -> str:
    """The start that two texts share, cut before a top-level item so that the rest parses the same without it.

    Leaving it unparsed spares applying a change 14 ms, on top of its 34.
    """
    head = old[: shared_head(old, new, "\n- ", 2)]
    may_run_on = head.startswith("---") or any(mark[0] in head and mark in head for mark in ("```", "~~~", "<"))
    return "" if may_run_on else head


def _blocks(tokens: Sequence[Token], lines: Sequence[str]) -> Iterator[Block]:
    items: list[int] = []
    for index, token in enumerate(tokens):
        if token.type == "list_item_close":
            items.pop()
        if token.map is None:
            continue
        start, end = _span(token, lines)
        depth, parent = len(items), items[-1] if items else -1
        if token.type == "list_item_open":
            items.append(start)
        elif token.type == "paragraph_open" and tokens[index - 1].type == "list_item_open":
            first, stop = _span(tokens[index - 1], lines)
            parent = items[-2] if depth > 1 else -1
            yield Block(Kind.ITEM, first, end, stop, tokens[index + 1].content, depth - 1, parent)
        elif token.type == "paragraph_open":
            yield from _sentences(Block(Kind.PARAGRAPH, start, end, end, tokens[index + 1].content, depth, parent))
        elif token.type == "heading_open":
            yield Block(Kind.HEADING, start, end, end, tokens[index + 1].content, int(token.tag[1]), parent)
        elif token.type == "table_open":
            yield Block(Kind.TABLE_HEAD, start, start + 2, start + 2, _source(lines, start, start + 2), depth, parent)
            for row in range(start + 2, end):
                yield Block(Kind.ROW, row, row + 1, row + 1, lines[row].lstrip("> \t").strip(), depth, parent)
        elif token.type in ("fence", "code_block", "html_block", "lone_tag", "hr"):
            yield _verbatim(token, _source(lines, start, end), start, end)._replace(depth=depth, parent=parent)


def _sentences(paragraph: Block) -> list[Block]:
    """One fact a line if every line is whole; a hard-wrapped paragraph stays one."""
    texts = [text.strip() for text in paragraph.text.split("\n")]
    if len(texts) == 1 or len(texts) != paragraph.end - paragraph.start or not _are_whole(texts):
        return [paragraph]
    return [
        paragraph._replace(start=line, end=line + 1, stop=line + 1, text=text, shares_paragraph=line > paragraph.start)
        for line, text in enumerate(texts, paragraph.start)
    ]


def _are_whole(lines: Sequence[str]) -> bool:
    # `**Why:** some words` may run on into the next line, unless that begins something new.
    return all(
        _SENTENCE.search(line[-12:]) or (_STANDS_ALONE.fullmatch(line) and _ends_at(line, below))
        for line, below in zip(lines, [*lines[1:], ""], strict=True)
    )


def _ends_at(line: str, below: str) -> bool:
    if line.startswith("@") or not below or _STANDS_ALONE.fullmatch(below):
        return True
    return line.rstrip("*_").endswith((":", "：")) and not below[0].islower()


def _plain_blocks(lines: Sequence[str]) -> Iterator[Block]:
    """Of a file of headings and one-line bullets. Spares `list` 24 ms of 120, and a file of 170 KB 54 ms more."""
    for number, line in enumerate(lines):
        if line[0] == "#":
            marks, _, text = line.partition(" ")
            yield Block(Kind.HEADING, number, number + 1, number + 1, text.strip(), len(marks))
        elif line[0] in "-*+":
            yield Block(Kind.ITEM, number, number + 1, number + 1, line[2:].strip())


def _verbatim(token: Token, text: str, start: int, end: int) -> Block:
    kind = Kind.MARKUP
    if token.type == "fence":
        kind = Kind.CODE
    elif token.type == "code_block":
        kind, text = Kind.CODE, textwrap.indent(text, "    ")
    elif token.type == "html_block" and not text.startswith("<!--"):
        kind = Kind.PARAGRAPH
    return Block(kind, start, end, end, text)


def _span(token: Token, lines: Sequence[str]) -> tuple[int, int]:
    assert token.map is not None
    start, end = token.map
    while end > start + 1 and not lines[end - 1].strip(" \t\r\n"):
        end -= 1
    return start, end


def _source(lines: Sequence[str], start: int, end: int) -> str:
    return textwrap.dedent(with_newlines("".join(lines[start:end]), "\n")).rstrip("\n")


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # Spares `list` 24 ms of 120, if its files are plain.

    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING + 10})
    # A link definition is text that the agent reads, so it stays a paragraph.
    # Without "normalize", a stray NUL stays as it is; the line ends are LF already.
    parser.enable("table").disable(["normalize", "inline", "text_join", "reference"])
    parser.block.ruler.at("html_block", _html, {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.before("paragraph", "end_of_item", _ends_item, {"alt": ["paragraph"]})
    return parser


def _ends_item(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """To CommonMark, an unindented label or import below an item is more of its text. To a reader it is not."""
    span = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    is_unindented = state.sCount[line] == 0 < state.blkIndent
    return silent and is_unindented and bool(_STANDS_ALONE.fullmatch(state.src, *span))


def _html(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """People wrap lists in tags like `<rules>`. As HTML, the tag would swallow the facts below it."""
    from markdown_it.rules_block.html_block import html_block

    span = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if _RAW_HTML.match(state.src, *span):
        return html_block(state, line, last, silent)
    if not _LONE_TAG.fullmatch(state.src, *span):
        return False
    if not silent:
        state.line = line + 1
        state.push("lone_tag", "", 0).map = [line, line + 1]
    return True


def is_markdown(path: Path) -> bool:
    return path.name.lower().endswith(MARKDOWN_SUFFIXES)
