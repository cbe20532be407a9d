"""What an agent wrote to its memory since the user last saw it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path

from .._agents.agent import Agent
from .._agents.memory import MemoryFile, Role, Tier
from .._agents.proposal import Decision, Proposal
from .._compare.changes import Change, ChangeSet
from .._compare.delta import Delta
from .._compare.units import merge
from .._disk.draft import Draft
from .._disk.plan import FileDiff
from .._markdown.dialect import MARKDOWN
from .._system.environment import is_below
from .baselines import Baselines
from .recent_saves import Saves, is_recent, text_before

_WATCHED_ROLES = (Role.INSTRUCTIONS, Role.INDEX, Role.NOTE, Role.IMPORT)


class Unreviewed(Proposal):
    kind = "unreviewed"
    reason = "It is in memory already, written since you last looked."
    has_happened = True
    spans_tiers = True

    def __init__(self, agent: Agent, baselines: Baselines, listed_elsewhere: Collection[Path] = ()) -> None:
        super().__init__(agent.disk, agent.name, self.kind, Tier.PRIVATE, agent.project / agent.name)
        self._baselines = baselines
        deltas: dict[Path, Delta] = {}
        for folder, files in _watched(agent):
            listed = baselines.listed(folder)
            if listed is None:
                continue
            present = {file.content.path: file for file in files}
            spelled = set(map(str, present))
            others = (Path(path) for path in listed if path not in spelled)
            gone = (path for path in others if not agent.disk.read(path).exists)
            for path in (*filterfalse(baselines.is_unchanged, present), *gone):
                file, content = present.get(path), agent.disk.read(path)
                seen, text = baselines.text(path), content.text if content.exists else None
                if file and file.role is Role.INDEX and (notes := agent.notes_holding(file.path)):
                    seen = notes.as_reviewed(seen, text)
                is_unknown = seen is None and (baselines.has(path) or not file or not _is_new(file, folder, baselines))
                if seen != text and not is_unknown and path not in listed_elsewhere:
                    is_new_note = not seen and text and file is not None and file.role is Role.NOTE
                    dialect = file.dialect if file else MARKDOWN
                    deltas[path] = Delta(
                        None if is_new_note else seen, text, dialect, bool(is_new_note) or text is None
                    )
        indexes = (agent.disk.real(notes.index) for notes in agent.notebooks)
        self._set = ChangeSet(deltas, next((index for index in indexes if index in deltas), None))
        self.changes = self._set.changes
        self.time = max((agent.disk.read(path).modified for path in deltas), default=0.0)

    def take(self, draft: Draft, changes: Sequence[Change], to: Tier | None = None) -> None:
        """The files have them already."""

    def settle(self, draft: Draft, decision: Decision) -> None:
        if not decision:
            self._follow_rewordings(draft)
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
                earlier, encoding = self._baselines.seen(path), self._baselines.encoding(path)
                is_restored_as_it_was = current is None and encoding.is_legacy
                if earlier and earlier.encoding.is_guess and not is_restored_as_it_was:
                    draft.draws_on(earlier)
                draft.write(path, text, encoding=encoding)
            if text != delta.new or seen[path] != delta.old:
                self._baselines.set(draft, path, seen[path])

    def _follow_rewordings(self, draft: Draft) -> None:
        """Reword the baselines alike: a word replaced in a line that nobody has reviewed does not review it."""
        for path, delta in self._set.deltas.items():
            if delta.new and (base := draft.reworded_alike(path, delta.new)) != delta.new:
                if delta.old is None:
                    self._baselines.set(draft, path, "")
                else:
                    seen = draft.reworded_alike(path, delta.old)
                    self._baselines.set(draft, path, merge(base, seen, draft.text(path) or "", delta.dialect))

    def preview(self, changes: Sequence[Change]) -> list[FileDiff]:
        texts = self._set.texts({change.key for change in changes})
        return [
            FileDiff(path, delta.old, texts[path])
            for path, delta in self._set.deltas.items()
            if texts[path] != delta.old
        ]


def unvisited(agent: Agent, baselines: Baselines) -> list[list[Path]]:
    """For each folder that has never been visited, the files in which a recent chat may have saved something."""
    return [_recent(files, baselines) for folder, files in _watched(agent) if not baselines.has_visited(folder)]


def _recent(files: Sequence[MemoryFile], baselines: Baselines) -> list[Path]:
    return [f.content.path for f in files if is_recent(f.content.modified) and not baselines.has(f.content.path)]


def take_first_look(agent: Agent, baselines: Baselines, draft: Draft, saves: Saves | None) -> None:
    """Draft the baselines of a folder that has never been visited, and note each file that has one.

    They lack the `saves`, which then wait. While those are not known, a folder that may have some is left for later.
    """
    for folder, files in _watched(agent):
        earlier = baselines.listed(folder)
        if earlier is None and saves is None and _recent(files, baselines):
            continue
        known = set(map(Path, earlier or ()))
        listed = set(filter(baselines.has, known))
        for file in files:
            if baselines.has(file.content.path):
                listed.add(file.content.path)
            elif earlier is None or not _is_new(file, folder, baselines):
                baselines.set(draft, file.content.path, text_before(file, saves or {}))
                listed.add(file.content.path)
        if earlier is None or listed - known:
            baselines.set_listed(draft, folder, listed)


def _is_new(file: MemoryFile, folder: Path, baselines: Baselines) -> bool:
    """Whether the agent made it. An import, a link's target and what has only come into view are the user's own."""
    is_own = file.role is Role.IMPORT or not is_below(file.content.path, folder)
    return not is_own and file.content.changed >= baselines.since(folder)


def _watched(agent: Agent) -> Iterator[tuple[Path, list[MemoryFile]]]:
    """Each folder that the agent writes to, with its files."""
    for tier, folder in agent.written_folders():
        # A folder that the agent has yet to copy into place is first visited once it is there.
        if not any(file.awaits_copy for file in agent.memory_files if file.tier is tier):
            files = [f for f in agent.memory_files if f.tier is tier and f.role in _WATCHED_ROLES and not f.locked]
            # Imports from elsewhere are not this folder's to review.
            yield (
                agent.disk.real(folder),
                [f for f in files if f.content.exists and not f.content.problem and is_below(f.source, folder)],
            )
