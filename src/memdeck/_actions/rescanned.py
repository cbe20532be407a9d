"""What the user chose in an earlier scan, as it is now."""

from __future__ import annotations

from .._model.display import quoted
from .._model.errors import LeftAlone, Outdated
from .._workspace.snapshot import Located, Snapshot, Waiting
from .action import find_again, refreshed


def still_waiting(snapshot: Snapshot, item: Waiting) -> Waiting:
    current = next((other for other in snapshot.waiting() if other.key == item.key), None)
    if current is None:
        raise Outdated("That change is no longer in the inbox as it was.")
    return current


def still_editable(snapshot: Snapshot, located: Located) -> Located:
    """With any children that it has gained."""
    file = refreshed(snapshot, located.file)
    if file.why_read_only:
        raise LeftAlone(file.path, file.why_read_only)
    fact = find_again(file, located.fact)
    if fact is None:
        raise Outdated(f"{quoted(located.fact.text)} is no longer in {file.path.name}.")
    return Located(file, fact)
