"""Take entries off the list of what is forgotten."""

from collections.abc import Collection

from ..._core.snapshot import Snapshot
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..forgotten.recognising import forgotten_list, recogniser_for
from ..forgotten.stored import Forgotten
from ..writing.action import Action


def listed(snapshot: Snapshot) -> list[Forgotten]:
    """Each text once, with its latest decision."""
    latest: dict[str, Forgotten] = {}
    for entry in recogniser_for(snapshot).entries:
        latest.setdefault(entry.text, entry)
    return list(latest.values())


def unlist(action: Action, texts: Collection[str]) -> str:
    snapshot = action.snapshot
    forgotten_list(snapshot).drop(action.draft, snapshot.project, lambda entry: entry.text in texts)
    if not action.draft.steps:
        raise Refusal("The list of what is forgotten has nothing to clear.")
    what = quoted(next(iter(texts))) if len(texts) == 1 else count(len(texts), "fact")
    return f"Take {what} off the list of what is forgotten"
