"""The difference between two versions of one file, as edits that can be made one at a time."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from .._markdown.dialect import MARKDOWN, Dialect
from .._markdown.document import Block, Kind, plain_head
from .._text.diff import Span, differences
from .._text.encoding import chomp, is_open_ended, newline_of, terminated, with_newlines
from .._text.secrets import remember_secrets
from .units import Units, units
from .words import overlap, words

_PAIRING_WINDOW = 10
_REWORDED_FROM = 0.3
_SPELLING_COMPARED_UP_TO = 80


class Piece:
    """A removed or added unit, or a stretch of unchanged ones."""

    def __init__(self, sign: str, text: str, block: Block | None = None) -> None:
        self.sign = sign
        self.text = text
        self.block = block
        self.is_blank = sign != " " and not text.strip()
        self.owner: int | None = None
        self.serves: list[int] = []  # For a heading and the like: the edits that stand below it.


class Edit(NamedTuple):
    removed: list[Piece]
    added: list[Piece]


class Delta:
    """`old` or `new` is None for a file that is absent. A `whole` delta is a single edit."""

    def __init__(self, old: str | None, new: str | None, dialect: Dialect = MARKDOWN, whole: bool = False) -> None:
        self.old = old
        self.new = new
        self.dialect = dialect
        self.edits: list[Edit] = []
        self._pieces: list[Piece] = []
        self.head = plain_head(old or "", new or "")  # Unchanged, and not counted in the pieces' line numbers.
        if old != new and not whole:
            remember_secrets(old or "", new or "")  # The title that gives one away may be in the head.
            # A last line without its end gets the same one on both sides, or it would seem to differ.
            newline = newline_of(old or "", new or "")
            rests = [terminated(text[len(self.head) :], newline) for text in (old or "", new or "")]
            if not any(dialect.parse(rest).problem for rest in rests):
                self._keep([self.head] if self.head else [])
                self._split(*(units(rest, dialect) for rest in rests))
        # This also catches a difference in blank lines alone; otherwise those go with the last edit.
        self.whole = old != new and not self.edits
        if self.whole:
            self.edits = [Edit([Piece("-", old)] if old else [], [Piece("+", new)] if new else [])]

    def text(self, chosen: Collection[int], reworded: Mapping[int, str] | None = None) -> str | None:
        """The file with only the `chosen` edits made, some of them in other words."""
        complete = len(chosen) == len(self.edits)
        if not chosen:
            return self.old
        if complete and not reworded:
            return self.new
        if reworded and self.whole:
            return reworded[0]
        text = "".join(self._spaced(list(self._present(chosen, reworded or {}, complete))))
        return chomp(text) if is_open_ended(self.new or "") else text

    def _present(self, chosen: Collection[int], reworded: Mapping[int, str], complete: bool) -> Iterator[Piece | None]:
        """The pieces to write, with None where a blank line belongs if there is text on both sides."""

        def is_done(piece: Piece) -> bool:
            if piece.owner is not None:
                return piece.owner in chosen
            wanted = [edit in chosen for edit in piece.serves]
            return any(wanted) and (piece.sign == "+" or piece.is_blank or all(wanted))

        for piece in self._pieces:
            done = complete or is_done(piece)
            if piece.sign == " ":
                yield piece
            elif done and piece.sign == "+" and piece.owner is not None and piece.owner in reworded:
                if piece is self.edits[piece.owner].added[0]:
                    yield Piece("+", with_newlines(reworded[piece.owner], newline_of(piece.text)), piece.block)
            elif done and piece.is_blank and piece.owner is None and not complete:
                yield None
            elif done == (piece.sign == "+"):
                yield piece

    def _spaced(self, pieces: Sequence[Piece | None]) -> Iterator[str]:
        newline = newline_of(self.old or self.new or "")
        previous: Piece | None = None
        gap = False
        for piece in pieces:
            if piece is None:
                gap = True
                continue
            if previous and (gap or _would_run_together(previous, piece)) and not _has_gap(previous.text, piece.text):
                yield newline
            yield piece.text
            previous, gap = piece, False

    def _split(self, old: Units, new: Units) -> None:
        removed: dict[int, Piece] = {}
        added: dict[int, Piece] = {}
        partners: dict[Piece, Piece] = {}
        at = 0
        for span in differences(old.texts, new.texts):
            self._keep(old.texts[at : span.old_start])
            removed |= {n: Piece("-", old.texts[n], old.blocks[n]) for n in range(span.old_start, span.old_end)}
            added |= {n: Piece("+", new.texts[n], new.blocks[n]) for n in range(span.new_start, span.new_end)}
            partners |= self._interleave(span, removed, added)
            at = span.old_end
        self._keep(old.texts[at:])
        self._assign_facts(partners)
        self._assign_structure(removed, old)
        self._assign_structure(added, new)
        self._assign_blanks()
        for piece in self._pieces:
            if piece.owner is not None:
                edit = self.edits[piece.owner]
                (edit.added if piece.sign == "+" else edit.removed).append(piece)

    def _keep(self, texts: Sequence[str]) -> None:
        if texts:
            self._pieces.append(Piece(" ", "".join(texts)))

    def _interleave(self, span: Span, removed: dict[int, Piece], added: dict[int, Piece]) -> dict[Piece, Piece]:
        """Lay a span's pieces out with each rewording right after what it replaces, and return those pairs."""
        gone = [removed[n] for n in range(span.old_start, span.old_end)]
        come = [added[n] for n in range(span.new_start, span.new_end)]
        pairs = _rewordings(gone, come)
        from_old = from_new = 0
        for to_old, to_new in [*pairs, (len(gone), len(come))]:
            sides = gone[from_old:to_old], come[from_new:to_new]
            # Children of the fact above come first, or a neighbour that is not chosen would adopt them.
            nested = [list(takewhile(lambda piece: piece.block and piece.block.parent >= 0, side)) for side in sides]
            self._pieces += nested[0] + nested[1] + sides[0][len(nested[0]) :] + sides[1][len(nested[1]) :]
            self._pieces += gone[to_old : to_old + 1] + come[to_new : to_new + 1]
            from_old, from_new = to_old + 1, to_new + 1
        return {come[new]: gone[old] for old, new in pairs}

    def _new_edit(self) -> int:
        self.edits.append(Edit([], []))
        return len(self.edits) - 1

    def _assign_facts(self, partners: Mapping[Piece, Piece]) -> None:
        replaced = set(partners.values())
        parents: dict[tuple[str, int], int] = {}
        for piece in self._pieces:
            if piece in partners:
                piece.owner = partners[piece].owner
            elif piece in replaced:
                piece.owner = self._new_edit()
            elif piece.block and (piece.block.is_fact or (piece.sign, piece.block.parent) in parents):
                inherited = parents.get((piece.sign, piece.block.parent))
                piece.owner = parents[piece.sign, piece.block.start] = (
                    self._new_edit() if inherited is None else inherited
                )

    def _assign_structure(self, changed: Mapping[int, Piece], side: Units) -> None:
        for at, piece in changed.items():
            if piece.owner is None and not piece.is_blank:
                piece.serves = list(_edits_below(at, changed, side))
                if not piece.serves:
                    piece.owner = self._new_edit()

    def _assign_blanks(self) -> None:
        above = Piece(" ", "")
        blanks: list[Piece] = []
        for piece in [*self._pieces, Piece(" ", "")]:
            if piece.is_blank:
                blanks.append(piece)
                continue
            for blank in blanks:
                if above.owner == piece.owner and above.sign == piece.sign == blank.sign:
                    blank.owner = piece.owner
                blank.serves = [e for p in (above, piece) for e in (p.serves if p.owner is None else [p.owner])]
            above, blanks = piece, []


def _edits_below(at: int, changed: Mapping[int, Piece], side: Units) -> Iterator[int]:
    """The edits in the unbroken run of changed facts that a heading, a table head or a rule introduces."""
    top = side.blocks[at]
    level = top.depth if top and top.kind is Kind.HEADING else 0
    for number in range(at + 1, len(side.texts)):
        block, piece = side.blocks[number], changed.get(number)
        if block is None:
            continue
        if piece is None or (block.kind is Kind.HEADING and block.depth <= level):
            return
        if top and top.kind is Kind.TABLE_HEAD and block.kind is not Kind.ROW:
            return
        if block.is_fact and piece.owner is not None:
            yield piece.owner


def _rewordings(gone: Sequence[Piece], come: Sequence[Piece]) -> list[tuple[int, int]]:
    """Pairs of a removed and an added piece that are alike: the closest first, and none crossing another."""
    scored = []
    for old, piece in enumerate(gone):
        middle = old * len(come) // len(gone)
        window = _PAIRING_WINDOW if len(gone) > _PAIRING_WINDOW else len(come)
        for new in range(max(0, middle - window), min(len(come), middle + window + 1)):
            if (score := _likeness(piece.block, come[new].block)) >= _REWORDED_FROM:
                scored.append((-score, old, new))
    pairs: dict[int, int] = {}
    for _, old, new in sorted(scored):
        if old not in pairs and all((old - other) * (new - theirs) > 0 for other, theirs in pairs.items()):
            pairs[old] = new
    return sorted(pairs.items())


def _likeness(old: Block | None, new: Block | None) -> float:
    if not old or not new or (old.kind, old.depth) != (new.kind, new.depth):
        return 0.0
    score = overlap(frozenset(words(old.text)), frozenset(words(new.text)))
    if score < _REWORDED_FROM and max(len(old.text), len(new.text)) <= _SPELLING_COMPARED_UP_TO:
        spelling = SequenceMatcher(None, old.text, new.text)
        if spelling.quick_ratio() >= 0.7 and spelling.ratio() >= 0.7:
            return _REWORDED_FROM
    return score if old.is_fact else max(score, _REWORDED_FROM)


def _would_run_together(above: Piece, below: Piece) -> bool:
    """A kept removal and a chosen addition were never neighbours, and a paragraph would absorb the other."""
    if {above.sign, below.sign} != {"-", "+"} or not above.block or not below.block:
        return False
    return Kind.PARAGRAPH in (above.block.kind, below.block.kind)


def _has_gap(above: str, below: str) -> bool:
    last = chomp(above)[-200:].rpartition("\n")[2]
    return not last.strip() or not below[:200].partition("\n")[0].strip()
