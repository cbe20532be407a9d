"""What an agent wrote to global and private memory since the user last saw it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from .._agents.agent import Agent
from .._agents.memory import MemoryFile, Role, Tier
from .._agents.proposal import Decision, Proposal
from .._disk.draft import Draft
from .._disk.environment import is_below, real
from .._model.changes import Change, ChangeSet
from .._model.delta import Delta
from .._model.dialect import MARKDOWN
from .._model.plan import FileDiff
from .._model.units import merge
from .._store.baselines import Baselines

_WATCHED_ROLES = (Role.INSTRUCTIONS, Role.INDEX, Role.NOTE, Role.IMPORT)


class Unreviewed(Proposal):
    kind = "unreviewed"
    reason = "It is in memory already, written since you last looked."
    has_happened = True

    def __init__(self, agent: Agent, baselines: Baselines) -> None:
        super().__init__(agent.disk, agent.name, self.kind, Tier.PRIVATE, agent.project / agent.name)
        self._baselines = baselines
        index = real(agent.index) if agent.index else None
        deltas: dict[Path, Delta] = {}
        for folder, files in _watched(agent):
            known = baselines.known(folder)
            if known is None:
                continue
            now = {file.content.path: file for file in files}
            for path in dict.fromkeys([*now, *known]):
                file, content = now.get(path), agent.disk.read(path)
                if baselines.equals(content) or (content.exists and file is None):
                    continue
                seen, text = baselines.text(path), content.text if content.exists else None
                # An import is the user's own file however new it is; and an unreadable baseline says nothing.
                is_unknown = seen is None and (baselines.has(path) or file is None or file.role is Role.IMPORT)
                if seen != text and not is_unknown:
                    is_whole = text is None or (seen is None and file is not None and file.role is Role.NOTE)
                    deltas[path] = Delta(seen, text, file.dialect if file else MARKDOWN, whole=is_whole)
        self._set = ChangeSet(deltas, index)
        self.changes = self._set.changes
        self.time = max((agent.disk.read(path).modified for path in deltas), default=0.0)

    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        """The files have them already."""

    def settle(self, draft: Draft, decision: Decision) -> None:
        if not decision:
            return
        reworded = decision.reworded
        kept = self._set.texts({change.key for change in self.changes} - decision.dropped, reworded)
        seen = self._set.texts(decision.taken | set(reworded), reworded)
        for path, delta in self._set.deltas.items():
            text, current = kept[path], draft.text(path)
            if current != delta.new:  # The same action also wrote here, as when a fact is moved.
                text = merge(delta.new or "", current or "", text or "", delta.dialect)
                seen[path] = merge(delta.new or "", seen[path] or "", current or "", delta.dialect)
            if text != current:
                draft.write(path, text)
            if text != delta.new or seen[path] != delta.old:
                self._baselines.set(draft, path, seen[path])

    def preview(self, changes: Sequence[Change]) -> list[FileDiff]:
        texts = self._set.texts({change.key for change in changes})
        return [
            FileDiff(path, delta.old, texts[path])
            for path, delta in self._set.deltas.items()
            if texts[path] != delta.old
        ]


def take_first_look(agent: Agent, baselines: Baselines, draft: Draft) -> None:
    """Draft the baselines of a folder that has never been visited, and note each file that has one."""
    for folder, files in _watched(agent):
        known = baselines.known(folder)
        listed = {path for path in known or () if baselines.has(path)}
        for file in files:
            if baselines.has(file.content.path):
                listed.add(file.content.path)
            elif known is None or file.role is Role.IMPORT:
                baselines.set(draft, file.content.path, file.content.text)
                listed.add(file.content.path)
        if known is None or listed - set(known):
            baselines.set_known(draft, folder, listed)


def _watched(agent: Agent) -> Iterator[tuple[Path, list[MemoryFile]]]:
    """The global and the private folder, each with its files."""
    for tier in (Tier.GLOBAL, Tier.PRIVATE):
        main = agent.main_path(tier)
        if main is not None:
            files = [f for f in agent.files if f.tier is tier and f.role in _WATCHED_ROLES and not f.locked]
            # Imports from the project, and files still in an old folder, are not this folder's to review.
            folder = main.parent
            yield (
                real(folder),
                [f for f in files if f.content.exists and not f.content.problem and is_below(f.source, folder)],
            )
