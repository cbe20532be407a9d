"""Reword a fact and its copies, or replace a file's text."""

from collections.abc import Sequence

from ..._agents.memory import MemoryFile
from ..._compare.units import merge
from ..._core.finding_again import find_again, refreshed
from ..._disk.plan import ActionKind
from ..._markdown.document import Block, Kind
from ..._text.display import count, quoted
from ..._text.encoding import decode_alike
from ..._text.errors import LeftAlone, Refusal
from ..writing.action import Action
from ..writing.chosen import reword_within
from ..writing.copies import Copy, by_holder
from ..writing.echoes import rewrite_echo
from ..writing.insert import require_valid, warn_of_imports
from ..writing.places import Destination
from ..writing.unmasking import with_secrets
from .add import add_fact


def reword(action: Action, copies: Sequence[Copy], text: str, is_another_fact: bool = False) -> str:
    """Give the copies new text.

    A waiting change to the fact follows it to its new words, unless those are another fact.
    """
    if not text.strip():
        raise Refusal("A fact cannot be empty. Delete it instead.")
    if not is_another_fact:
        action.kind = ActionKind.REWORDING
    text = with_secrets(text, [copy.text for copy in copies if not copy.echoes])
    for place, facts in by_holder(action, [copy for copy in copies if not copy.echoes]):
        if place.waiting:
            reword_within(action, place.waiting, facts, text)
        else:
            _reword_in_file(action, place.file, facts, text, is_another_fact)
    for copy in copies:
        if copy.echoes:
            rewrite_echo(action, copy, text)
    return f"Edit {quoted(text)}" + (f" in {count(len(copies), 'place')}" if len(copies) > 1 else "")


def reword_or_add(action: Action, copies: Sequence[Copy], text: str) -> str:
    """Reword them, or add the text as a new fact if the first copy went while the user typed."""
    place = copies[0].place
    if place.waiting or place.fact is None or find_again(refreshed(action.snapshot, place.file), place.fact):
        return reword(action, copies, text)
    action.warn("The fact was changed or removed while you were editing. Add your text as a new one?")
    return add_fact(
        action, Destination(copies[0].agent or action.snapshot.agent(place.agent), place.file), text, may_repeat=True
    )


def _reword_in_file(action: Action, file: MemoryFile, facts: Sequence[Block], text: str, is_another_fact: bool) -> None:
    document = action.document(file)
    require_valid(text, facts[0].text)
    if any(fact.kind is Kind.ROW for fact in facts) and "|" not in text:
        action.warn(f"In {file.path.name} it is a table's row, and the new text has no columns.")
    splices = [file.dialect.reword(document, action.find(file, fact), text) for fact in facts]
    action.splice(file, splices)
    if not is_another_fact:
        action.draft.note_rewording(file.source, document.lines, splices)
    warn_of_imports(action, action.agent_of(file), file, text, facts[0].text)


def rewrite_file(action: Action, file: MemoryFile, edited: str | bytes, base: str | None = None) -> str:
    """Replace the file's text.

    The editor started from `base`, by default `file`'s text. An outside editor's bytes are kept as they are.
    """
    if file.locked:
        raise LeftAlone(file.path, file.locked)
    action.asked.typed_files.add(file.content.path)
    base = file.content.text if base is None else base
    current = action.draft.text(file.source)
    original, codec = file.content.data or b"", action.snapshot.disk.codec
    text = edited if isinstance(edited, str) else decode_alike(original, edited, codec)[1]
    if current is not None and current != base:
        action.warn(f"{file.path.name} changed while you were editing. Your changes are merged with it.")
        action.draft.write(file.source, merge(base, current, text, file.dialect))
    elif isinstance(edited, bytes):
        action.draft.write_bytes(file.source, edited)
    else:
        action.draft.write(file.source, text, encoding=file.content.encoding)
    if file.content.exists and current is None:
        action.warn(f"{file.path.name} was removed while you were editing. This writes it again.")
    warn_of_imports(action, action.snapshot.agent(file.agent), file, text, base)
    return f"Edit {file.path.name}"


def convert_to_utf8(action: Action, file: MemoryFile) -> str:
    action.document(file)  # Refuses a file that memdeck may not edit.
    action.draft.convert_to_utf8(file.source)
    return f"Convert {file.path.name} to UTF-8"
