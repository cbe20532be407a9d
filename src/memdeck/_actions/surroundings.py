"""What a removal does to the text around it, beyond how that parses."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from .._model.dialect import end_of_text
from .._model.display import quoted
from .._model.document import Block, Document, Kind
from .._model.links import definitions
from .._model.memory import MemoryFile
from .._model.splice import Splice
from .._model.text import newline_of, with_newlines
from .action import Action


def warn_of_lead_ins(action: Action, file: MemoryFile, going: Sequence[Block]) -> None:
    """Without its "Never:", a list reads as part of the one above."""
    blocks = action.document(file).blocks
    lead_ins = {block.start for block in going if block.kind is Kind.PARAGRAPH and block.is_lead_in}
    gone = {line for block in going for line in range(block.start, block.stop)} if lead_ins else set()
    for at, block in enumerate(blocks if lead_ins else ()):
        if block.start in lead_ins:
            introduced = takewhile(lambda other: other.kind not in (Kind.HEADING, Kind.PARAGRAPH), blocks[at + 1 :])
            if left := next((other for other in introduced if other.is_fact and other.start not in gone), None):
                action.warn(
                    f"In {file.path.name}, {quoted(left.text)} stays, without its lead-in {quoted(block.text)}."
                )


def keep_definitions(action: Action, file: MemoryFile, before: Document) -> None:
    """Link definitions gather at a file's end, in its last section, and serve all of the file."""
    document = action.document(file)
    text, present = document.text.casefold(), definitions(document)
    needed = [line for label, line in definitions(before).items() if label not in present and f"[{label}]" in text]
    if needed:
        end = end_of_text(document.lines, len(document.lines))
        action.splice(file, [Splice(end, end, with_newlines("\n" + "".join(needed), newline_of(document.text)))])
