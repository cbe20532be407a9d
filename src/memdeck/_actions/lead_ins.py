"""A list's lead-in, such as `**Never:**`, is part of what its items mean."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from .._model.display import quoted
from .._model.document import Block, Document, Kind
from .._model.memory import MemoryFile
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


def lead_in_key(document: Document, fact: Block) -> str:
    lead_in = document.lead_ins.get(fact.start)
    return lead_in.key if lead_in else ""


def twins_under_its_lead_in(source: Document, fact: Block, target: Document) -> list[Block]:
    """Under "Always:" and under "Never:", the same words are two rules."""
    own = lead_in_key(source, fact)
    return [twin for twin in target.same_as(fact.key) if twin.parent < 0 and lead_in_key(target, twin) == own]


def warn_of_new_lead_ins(action: Action, file: MemoryFile, before: Document) -> None:
    """For an item that has come under a lead-in since `before`."""
    document = action.document(file)
    known = {(before.by_start[line].text, lead_in.key) for line, lead_in in before.lead_ins.items()}
    old_lead_ins = {block.key for block in before.facts if block.is_lead_in}
    for line, lead_in in document.lead_ins.items():
        text = document.by_start[line].text
        if lead_in.key in old_lead_ins and (text, lead_in.key) not in known:
            action.warn(f"In {file.path.name}, {quoted(text)} comes under {quoted(lead_in.text)}.")
            return


def warn_of_lead_in_left(action: Action, source: Document, fact: Block, target: Document) -> None:
    """`target` has the fact by now."""
    lead_in = source.lead_ins.get(fact.start)
    if lead_in and all(lead_in_key(target, twin) != lead_in.key for twin in target.same_as(fact.key)):
        action.warn(f"{quoted(fact.text)} leaves its lead-in {quoted(lead_in.text)} behind.")
