"""Delete facts and notes, wherever they are, as one step."""

from collections.abc import Collection, Sequence

from ..._core.snapshot import Snapshot
from ..._markdown.document import Kind, parse
from ..._text.display import count, one_line, quoted
from ..._text.errors import HasChildren, Refusal
from ..._text.secrets import secret_values
from ..writing.action import Action
from ..writing.copies import Copy
from ..writing.masks import unmasked_even_if_gone
from ..writing.remove import blocks_of, remove, turn_down
from .for_good import with_erasure
from .unwanted import Unwanted


def forget(action: Action, copies: Sequence[Copy], for_good: bool = False) -> str:
    action.asked.is_deletion = True
    remove(action, copies)
    turn_down(action, copies)
    if for_good:
        _erase(action, _texts_of(copies))
    first = copies[0].place
    what = quoted(copies[0].text) if first.fact else first.path.name
    if first.fact and first.fact.kind is Kind.HEADING:
        what = f"the section {what}"
    return f"Delete {what}" + (f" and {count(len(copies) - 1, 'other')}" if len(copies) > 1 else "")


def erase_forgotten(action: Action, text: str) -> str:
    """Erase from memdeck's own state a fact that no file has any more."""
    text = unmasked_even_if_gone(action.snapshot, text)
    facts = [fact.text for fact in parse(text).facts]
    texts = [text, *facts] if len(facts) == 1 else [text]
    if holders := _facts_with_secret(action.snapshot, Unwanted(texts)):
        raise Refusal("\n".join(["That secret is still in memory. Forget the whole fact that holds it:", *holders]))
    _erase(action, texts)
    return f"Clear {quoted(text)} from memdeck's own state"


def _erase(action: Action, texts: Sequence[str]) -> None:
    action.erase = lambda plan: with_erasure(plan, texts, action.snapshot)


def require_no_other_children(copies: Sequence[Copy], keys: Collection[str]) -> None:
    for copy in copies:
        if any(child.key not in keys for child in copy.children):
            children = count(len(copy.children), "child", "children")
            raise HasChildren(f"In {copy.place.where} it has {children}, which would go too.")


def holds_secret(copy: Copy) -> bool:
    return any(secret_values(text) for text in _texts_of([copy]))


def _texts_of(copies: Sequence[Copy]) -> list[str]:
    """Every fact that goes with these copies."""
    texts = [copy.echoes for copy in copies if copy.echoes]
    blocks = (block for copy in copies if not copy.echoes for block in blocks_of(copy))
    return texts + [block.text for block in blocks if block.is_fact or secret_values(block.text)]


def _facts_with_secret(snapshot: Snapshot, unwanted: Unwanted) -> list[str]:
    found = [
        f"  {file.source}:{block.start + 1}: {one_line(block.text, 80)}"
        for file in snapshot.files
        if unwanted.has_secret(file.content.text)
        for block in file.document.blocks
        if unwanted.has_secret(block.text)
    ]
    for proposal, change in snapshot.waiting():
        if not proposal.has_happened and unwanted.has_secret(change.added):
            found.append(f"  {proposal.path}: {one_line(change.title, 80)}")
    return found
