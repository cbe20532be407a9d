"""Keep the list of what is forgotten in step with an action, within the same plan, so that undo takes it back."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._core.snapshot import Snapshot
from ..._disk.draft import Draft
from ..._disk.plan import Purpose
from ..._markdown.dialect import MARKDOWN
from ..._text.secrets import secret_values
from .recognising import forgotten_list, recogniser_for
from .stored import Forgotten, How


class TurnedDown(NamedTuple):
    text: str
    how: How
    project: Path
    is_global: bool


def put_on_list(snapshot: Snapshot, draft: Draft, agents: Sequence[Agent], texts: Sequence[TurnedDown]) -> None:
    """Note facts as unwanted. One with a secret is left off, since the list outlives the history."""
    lists: defaultdict[Path | None, dict[tuple[str, How], Forgotten]] = defaultdict(dict)
    remaining: dict[Path | None, set[str]] = {}
    folders: dict[Path | None, tuple[str, ...]] = {}
    for text, how, project, is_global in (each for each in texts if not secret_values(each.text)):
        names = tuple(agent.name for agent in agents if agent.project == project)
        for scope in (project, None) if is_global else (project,):
            if scope not in remaining:
                files = [f for agent in agents if agent.project == project for f in agent.files if _is_memory(f)]
                remaining[scope] = set(_keys_after(draft, [f for f in files if scope or f.tier is Tier.GLOBAL]))
                folders[scope] = tuple(sorted({str(file.content.path.parent) for file in files if scope}))
            entry = Forgotten(text, how, time.time(), names, scope is None, str(project), folders[scope])
            if remaining[scope].isdisjoint(entry.keys):
                lists[scope][text, how] = entry
            elif how is not How.DELETED:  # Deleting one copy of several says nothing against the fact.
                lists[scope][text, how] = entry._replace(agents=())
    for scope, entries in lists.items():
        forgotten_list(snapshot).add(draft, scope, list(entries.values()))


def _is_memory(file: MemoryFile) -> bool:
    """A copy that the user could not delete was not left on purpose."""
    return not file.locked and file.role not in (Role.DERIVED, Role.LINKED, Role.FOREIGN, Role.SKILL)


def _keys_after(draft: Draft, files: Sequence[MemoryFile]) -> Iterator[str]:
    for file in files:
        is_written = draft.touches(file.source)
        yield from (file.dialect.parse(draft.text(file.source) or "") if is_written else file.document).by_key


def take_off_list(snapshot: Snapshot, draft: Draft, accepted: Collection[str]) -> None:
    """What the user writes, or accepts from an inbox, is no longer forgotten. `accepted` are the keys of the latter."""
    if not recogniser_for(snapshot).entries:
        return
    keys = set(accepted)
    for path, _, _, purpose in draft.steps:
        if purpose is Purpose.MEMORY and (text := draft.text(path)):
            old = set(snapshot.disk.read(path).text.split("\n"))
            new = [line for line in text.split("\n") if line not in old]
            dialect = file.dialect if (file := snapshot.file_at(path)) else MARKDOWN
            keys.update(dialect.parse("\n".join(new)).by_key)
    forgotten_list(snapshot).drop(draft, snapshot.project, lambda entry: not keys.isdisjoint(entry.keys))
