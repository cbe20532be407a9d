"""What governs each fact: does one leave a ban, or come under one?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...._markdown.bans import ban_over, label_over, labels
from ...._markdown.document import Block, Document
from ...._text.display import quoted
from .edits import Asked, Edit, gist, some, surplus


class _Governed(NamedTuple):
    edit: Edit
    fact: Block
    ban: Block | None

    @property
    def sense(self) -> tuple[str, bool]:
        return gist(self.fact), self.ban is not None


def inversions(edits: Sequence[Edit], asked: Asked) -> Iterator[str]:
    edits = [edit for edit in edits if edit.path not in asked.typed_files]
    if not any(label.forbids for edit in edits for label in (*labels(edit.old), *labels(edit.new))):
        return
    left: list[_Governed] = []
    arrived: list[_Governed] = []
    for edit in edits:
        old, new = _governed(edit, edit.old), _governed(edit, edit.new)
        left += _lacking_in(new, old)
        arrived += _lacking_in(old, new)
    origins = {each.sense: each for each in left}
    harmed: dict[str, list[Block]] = {}
    for now in arrived:
        before = origins.get((gist(now.fact), now.ban is None))
        if now.sense in origins or (before and _has_a_reworded_label(before, now)) or _is_under_an_emptied_parent(now):
            continue
        if before and before.ban:
            harmed.setdefault(f"would leave the ban {quoted(before.ban.text)}", []).append(now.fact)
        elif now.ban and now.ban.key not in asked.bans and (before or _is_a_stranger(now, left)):
            harmed.setdefault(f"would come under the ban {quoted(now.ban.text)}", []).append(now.fact)
    yield from (f"{some(facts)} {what}, and so say the opposite." for what, facts in harmed.items())


def _governed(edit: Edit, document: Document) -> list[_Governed]:
    return [_Governed(edit, fact, ban_over(document, fact)) for fact in document.facts]


def _lacking_in(others: Sequence[_Governed], facts: Sequence[_Governed]) -> list[_Governed]:
    more = Counter(each.sense for each in facts) - Counter(each.sense for each in others)
    return [each for each in facts if each.sense in more]


def _has_a_reworded_label(before: _Governed, now: _Governed) -> bool:
    """Whoever turns "Never:" into "Always:" means it."""
    edit, ban = now.edit, before.ban or now.ban
    if before.edit is not edit or ban is None:
        return False
    gone = [block for block in surplus(edit.old.blocks, edit.new.blocks) if block.start < before.fact.start]
    written = [block for block in surplus(edit.new.blocks, edit.old.blocks) if block.start < now.fact.start]
    own, others = (gone, written) if before.ban else (written, gone)
    return ban in own and any(other.kind is ban.kind for other in others)


def _is_under_an_emptied_parent(now: _Governed) -> bool:
    """The item "Never:" has lost its last child, and was never meant for the items beside it."""
    ban = now.ban
    return bool(ban and not ban.has_children and any(f.has_children and f.text == ban.text for f in now.edit.old.facts))


def _is_a_stranger(now: _Governed, left: Sequence[_Governed]) -> bool:
    """A new fact, that neither brought its ban along nor rewords one that stood there."""
    assert now.ban is not None
    if now.ban in surplus(now.edit.new.blocks, now.edit.old.blocks):
        return False
    replaced = (label_over(each.edit.old, each.fact.start) for each in left if each.edit is now.edit)
    return not any(label and label.block.text == now.ban.text for label in replaced)


def other_lead_ins(edits: Sequence[Edit], asked: Asked) -> Iterator[str]:
    """A lead-in that is no ban, such as "In staging:", still says something of its items. Each is named once."""
    first: dict[tuple[Path, Block], str] = {}
    for path, lead_in, sentence in _changed_lead_ins(edits, asked):
        first.setdefault((path, lead_in), sentence)
    return iter(first.values())


def _changed_lead_ins(edits: Sequence[Edit], asked: Asked) -> Iterator[tuple[Path, Block, str]]:
    before = {fact.text: edit.old.lead_ins.get(fact.start) for edit in edits for fact in edit.left}
    for edit in (edit for edit in edits if edit.path not in asked.typed_files):
        path = edit.path
        introduced = {edit.old.by_start[line].text: lead_in for line, lead_in in edit.old.lead_ins.items()}
        for fact in edit.new.facts if edit.left and not edit.arrived else ():
            if (was := introduced.get(fact.text)) in edit.left and was:
                yield path, was, f"In {path.name}, {quoted(fact.text)} stays, without its lead-in {quoted(was.text)}."
        for fact in edit.arrived:
            was, now = before.get(fact.text), edit.new.lead_ins.get(fact.start)
            if was and not now and not ban_over(edit.new, fact):
                yield path, was, f"{quoted(fact.text)} leaves its lead-in {quoted(was.text)} behind."
            if now and not edit.left and now not in edit.arrived and not (was and was.key == now.key):
                yield path, now, f"In {path.name}, {quoted(fact.text)} comes under {quoted(now.text)}."
