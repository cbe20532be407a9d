"""Work on a waiting change or a fact that the user chose, perhaps in an earlier scan."""

from collections.abc import Sequence

from ..._compare.changes import Change
from ..._core.finding_again import find_again, refreshed
from ..._core.place import FileFact, Place, Waiting
from ..._core.snapshot import Snapshot
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Document
from ..._markdown.splice import spliced
from ..._text.display import quoted
from ..._text.encoding import split_lines
from ..._text.errors import LeftAlone, Outdated
from .action import Action


def still_waiting(snapshot: Snapshot, item: Waiting) -> Waiting:
    current = next((other for other in snapshot.waiting() if other.key == item.key), None)
    if current is None:
        raise Outdated("That change is no longer in the inbox as it was.")
    return current


def still_editable(snapshot: Snapshot, located: FileFact) -> FileFact:
    """The fact as it is now, with any children that it has gained. Refuses one that is gone or read-only."""
    file = refreshed(snapshot, located.file)
    if file.why_read_only:
        raise LeftAlone(file.path, file.why_read_only)
    fact = find_again(file, located.fact)
    if fact is None:
        raise Outdated(f"{quoted(located.fact.text)} is no longer in {file.path.name}.")
    return Place(file, fact)


def warn_of_pointer(action: Action, change: Change) -> None:
    if change.pointer:
        action.warn(f"{change.path.name} is not created, so its line is left out too: {quoted(change.pointer)}")


def reword_within(action: Action, item: Waiting, facts: Sequence[Block], text: str) -> None:
    """Reword some of the facts that a change adds."""
    proposal, change = item
    document = Document(split_lines(change.added), change.facts)
    splices = sorted(MARKDOWN.reword(document, fact, text) for fact in facts)
    action.decisions[proposal].reworded[change.key] = spliced(document.lines, splices)
