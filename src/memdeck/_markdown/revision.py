"""A file on its way through one action, and the check that each edit changes only what was asked."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence

from .._text.diff import Span, differences
from .._text.encoding import is_open_ended, newline_of, split_lines, terminated
from .dialect import Dialect
from .document import Block, Document, Kind, plain_head
from .splice import Splice, spliced

Imports = Callable[[str], Collection[tuple[int, str]]]  # Of a text: the line and the spelling of each.
_PROSE = (Kind.ITEM, Kind.PARAGRAPH)
_PADDINGS = ((False, True), (True, False), (True, True))  # Whether a blank line goes above, and below.


class Revision:
    """`disturbed` gathers the blocks that an edit left alone, and that read differently after it all the same."""

    def __init__(self, original: Document, dialect: Dialect, imports: Imports = lambda _: ()) -> None:
        self.document = original
        self.disturbed: list[Block] = []
        self.dialect = dialect
        self._imports = imports
        self._edits: list[_Edit] = []

    def find(self, block: Block) -> Block | None:
        """What has become of a block of the original; None if it is gone."""
        line = block.start
        for edit in self._edits:
            span = edit.span_at(line)
            if span and (span.old_start != line or span.new_start == span.new_end):
                return None
            line = span.new_start if span else edit.moved(line)
        return self.document.by_start.get(line)

    def splice(self, splices: Sequence[Splice]) -> None:
        """Make memdeck's own edits, with a blank line wherever that keeps their neighbours what they are."""
        splices = sorted(splices, key=lambda splice: splice[:2])
        edit = self._tried(splices)
        for padding in _PADDINGS:
            if not (suspects := edit.beside_disturbed()):
                break
            padded = [self._padded(s, *padding) if at in suspects else s for at, s in enumerate(splices)]
            if cured := suspects - self._tried(padded).beside_disturbed():
                splices = [padded[at] if at in cured else splice for at, splice in enumerate(splices)]
                edit = self._tried(splices)
        self._keep(edit)

    def become(self, text: str) -> None:
        """Take a text that an agent or a person wrote, byte for byte."""
        if text != self.document.text:
            new = self.dialect.parse(text)
            spans = differences(self.document.lines, new.lines)
            self._keep(_Edit(self.document, new, spans, self._imports, is_guessed=True))

    def _keep(self, edit: _Edit) -> None:
        self.disturbed += edit.disturbed
        self.document = edit.new
        self._edits.append(edit)

    def _tried(self, splices: Sequence[Splice]) -> _Edit:
        spans, shift = [], 0
        for start, stop, text in splices:
            length = len(split_lines(text))
            spans.append(Span(start, stop, start + shift, start + shift + length))
            shift += length - (stop - start)
        return _Edit(self.document, self.dialect.parse(spliced(self.document.lines, splices)), spans, self._imports)

    def _padded(self, splice: Splice, above: bool, below: bool) -> Splice:
        lines = self.document.lines
        neighbours = [*lines[max(splice.start - 1, 0) : splice.start], *lines[splice.stop : splice.stop + 1]]
        newline = newline_of("".join(neighbours))
        is_quote = len(neighbours) == 2 and all(line.startswith(">") for line in neighbours)
        blank = f">{newline}" if is_quote else newline
        text = blank + splice.text if above else splice.text
        if below and splice.stop < len(lines) and not is_open_ended(text):
            text = terminated(text) + blank
        return splice._replace(text=text)


def revision_between(old: str, new: str, dialect: Dialect, imports: Imports) -> Revision:
    """The revision of a text that is written whole. Only the part that can differ is parsed."""
    head = 0 if "@" in old else len(plain_head(old, new))  # An import can hang on all that is above it.
    revision = Revision(dialect.parse(old[head:]), dialect, imports)
    revision.become(new[head:])
    return revision


class _Edit:
    """With `is_guessed`, the spans come from a diff, so that they may begin or end within a fact."""

    def __init__(
        self, old: Document, new: Document, spans: Sequence[Span], imports: Imports, is_guessed: bool = False
    ) -> None:
        self.new = new
        self._old = old
        self._spans = spans
        self._ends = [span.old_end for span in spans]
        self._is_guessed = is_guessed
        found = [block for block in old.blocks if self._is_untouched(block) and not self._reads_the_same(block)]
        found += self._with_other_imports(imports)
        if not is_guessed:  # Whoever writes a heading in an editor or a patch means it to head what follows.
            found += self._under_other_headings()
        self.disturbed = list(dict.fromkeys(found))

    def span_at(self, line: int) -> Span | None:
        at = bisect_right(self._ends, line)
        return self._spans[at] if at < len(self._spans) and self._spans[at].old_start <= line else None

    def moved(self, line: int) -> int:
        """The new number of a line that is outside every span."""
        at = bisect_right(self._ends, line)
        return line + self._spans[at - 1].new_end - self._ends[at - 1] if at else line

    def beside_disturbed(self) -> set[int]:
        """The numbers of the spans that touch a disturbed block."""
        starts, ends = {block.start for block in self.disturbed}, {block.end for block in self.disturbed}
        return {at for at, span in enumerate(self._spans) if span.old_start in ends or span.old_end in starts}

    def _is_untouched(self, block: Block) -> bool:
        at = bisect_right(self._ends, block.start)
        return at == len(self._spans) or self._spans[at].old_start >= block.end

    def _reads_the_same(self, block: Block) -> bool:
        line = self.moved(block.start)
        twin = self.new.by_start.get(line)
        if twin and twin.text == block.text and twin.kind is block.kind:
            has_fused = twin.shares_paragraph and not block.shares_paragraph and not self._is_guessed
            return not has_fused and self._is_same_line(block.parent, twin.parent)
        holder = self.new.block_at(line)
        return self._is_guessed and holder is not None and holder.kind in _PROSE and self._has_new_lines(holder)

    def _has_new_lines(self, block: Block) -> bool:
        return any(max(span.new_start, block.start) < min(span.new_end, block.end) for span in self._spans)

    def _is_same_line(self, old: int, new: int) -> bool:
        """Or a rewording of it. -1 stands for no line."""
        if old < 0 or new < 0:
            return old == new
        span = self.span_at(old)
        return span.new_start <= new < span.new_end if span else self.moved(old) == new

    def _with_other_imports(self, imports: Imports) -> Iterator[Block]:
        """Whether an `@word` is an import can hang on a backtick far above it."""
        before, after = set(imports(self._old.text)), set(imports(self.new.text))
        for line, text in enumerate(self._old.lines if before or after else ()):
            if "@" in text and (block := self._old.block_at(line)) and self._is_untouched(block):
                moved = self.moved(line)
                if {word for at, word in before if at == line} != {word for at, word in after if at == moved}:
                    yield block

    def _under_other_headings(self) -> Iterator[Block]:
        after = _headings_above(self.new)
        for line, heading in _headings_above(self._old).items():
            block = self._old.by_start[line]
            is_comment = block.kind is Kind.MARKUP or block.text.startswith("[//]: #")
            is_text = not is_comment and self._is_untouched(block)
            if is_text and not self._is_same_line(heading, after.get(self.moved(line), heading)):
                yield block


def _headings_above(document: Document) -> dict[int, int]:
    """For the first line of each block, that of the heading whose section it is in; -1 for none."""
    found: dict[int, int] = {}
    open_sections: list[Block] = []
    for block in document.blocks:
        is_heading = block.kind is Kind.HEADING
        while is_heading and open_sections and open_sections[-1].depth >= block.depth:
            open_sections.pop()
        found[block.start] = open_sections[-1].start if open_sections else -1
        if is_heading:
            open_sections.append(block)
    return found
