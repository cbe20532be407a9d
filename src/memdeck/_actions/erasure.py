"""Deleting for good: what leaves memdeck's own state with a fact, and what still holds it afterwards."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from .._disk.draft import Draft
from .._disk.environment import real
from .._disk.repository import repository_root
from .._disk.view import Disk
from .._model.display import count, first_few
from .._model.document import parse
from .._model.plan import Erased, File, Plan
from .._model.splice import without
from .._model.text import decode, split_lines
from .._store.baselines import Baselines
from .._store.commit import RESCUED
from .._store.forgotten import ForgottenList
from .._store.history import project_folders, records_in
from .._store.records import Unreadable, read_record
from .._store.unsaved import UNSAVED
from .._workspace.leftovers import Leftovers
from .._workspace.projects import Projects
from .._workspace.snapshot import Snapshot
from .._workspace.traces import Traces

_LINES_NAMED = 10
_LOGS_NAMED = 20
_NOT_FOUND = (
    "These exact words are in none of the agents' transcripts, logs and copies. "
    "To look for a part of them, such as a password, run `memdeck traces` with that part."
)


def with_erasure(plan: Plan, facts: Sequence[str], snapshot: Snapshot) -> Plan:
    """`plan` without undo, taking the facts out of every baseline and every project's history too."""
    traces, state = Traces(facts), snapshot.env.state_folder
    baselines = Baselines(state, Disk())
    texts = _Afterwards(plan, snapshot.disk)
    cleared, watched = _cleared_baselines(plan, baselines, traces, texts)
    erased, kept = _records(state, traces)
    places = [*_memory_files(snapshot, facts, traces), *watched, *_kept_copies(state, baselines.disk)]
    remains = [*_holding(places, traces, texts), *kept, *_logs(snapshot, {*places, *texts.planned}, facts, traces)]
    if any(repository_root(path.parent) for path in plan.memory_paths):
        remains.append("Your git history may still hold it.")
    unlisting = Draft(baselines.disk)
    ForgottenList(state, baselines.disk).drop(
        unlisting, None, lambda e: traces.are_listed(e) or traces.are_mentioned(e.text)
    )
    return plan._replace(
        steps=(*plan.steps, *cleared.steps, *unlisting.steps),
        is_recorded=False,
        erased=tuple(erased),
        remains=tuple(remains),
    )


class _Afterwards:
    """Files as they will be once the plan is carried out."""

    def __init__(self, plan: Plan, disk: Disk) -> None:
        self.planned: Mapping[Path, object] = {step.path: step.after for step in plan.steps}
        self._disk = disk

    def text(self, path: Path) -> str:
        content = self._disk.read(path)
        if content.path not in self.planned:
            return content.text
        after = self.planned[content.path]
        return decode(after.data)[0] if isinstance(after, File) else ""


def _cleared_baselines(plan: Plan, baselines: Baselines, traces: Traces, texts: _Afterwards) -> tuple[Plan, list[Path]]:
    """Also gives the files that they are of. A line that its file still has stays, or it would show up as new."""
    draft, watched = Draft(baselines.disk), []
    followed = baselines.after(plan)
    for seen in baselines.every():
        text = followed.get(seen.path, seen.text)
        if text is None:
            continue
        watched.append(seen.path)
        if traces.are_in(seen.path, text):
            document, present = parse(text), set(split_lines(texts.text(seen.path)))
            doomed = []
            for block in (*document.blocks, *document.whole_paragraphs):
                lines = document.lines[block.start : block.end]
                if not present.issuperset(lines) and traces.are_in(seen.path, "".join(lines).lstrip(" \t")):
                    doomed.append(block._replace(stop=block.end))
            if doomed:
                baselines.set(draft, seen.path, without(document.lines, doomed))
    return draft.plan(""), watched


def _records(state: Path, traces: Traces) -> tuple[list[Erased], list[str]]:
    """Those that go, and a sentence for each that only mentions the text."""
    erased, kept = [], []
    for path in (
        path for folder in (*filter(os.path.isdir, project_folders(state)), state) for path in records_in(folder)
    ):
        try:
            heading, plan = read_record(path)
            name = f"entry {heading.entry} of {heading.project}: {heading.label}"
            states = {(step.path, state.data) for step in plan.steps for state in step[1:3] if isinstance(state, File)}
            texts = [(of, decode(data)[0]) for of, data in states]
        except Unreadable:
            name, texts = f"the unreadable {path}", [(path, path.read_bytes().decode("utf-8", "replace"))]
        if any(traces.are_in(*text) for text in texts):
            erased.append(Erased(path, name))
        elif any(traces.are_mentioned(text) for _, text in texts):
            kept.append(name)
    if not kept:
        return erased, []
    return erased, [f"Still within other facts, in {count(len(kept), 'history record')}: {first_few(kept)}"]


def _memory_files(snapshot: Snapshot, facts: Sequence[str], traces: Traces) -> Iterator[Path]:
    """This project's, with what waits in its inboxes, and those of other projects that may mention the facts."""
    projects = Projects(snapshot)
    for each in (snapshot, *map(projects.open, projects.mentioning(*traces.secrets, *facts))):
        for agent in each.agents:
            yield from (file.content.path for file in agent.files)
            for proposal in agent.proposals:
                yield from (proposal.path, *(content.path for content in proposal.attachments))


def _logs(snapshot: Snapshot, judged: Collection[Path], facts: Sequence[str], traces: Traces) -> list[str]:
    """The agents' transcripts, logs and copies."""
    leftovers = Leftovers(snapshot, [*traces.secrets, *facts])
    found = [path for path in leftovers.with_the_agents() if real(path) not in judged]
    lines = [f"Still in {path}, which memdeck never edits" for path in found[:_LOGS_NAMED]]
    if len(found) > _LOGS_NAMED:
        lines.append(f"And in {len(found) - _LOGS_NAMED:,} more such files. `memdeck traces` lists them all.")
    return [*lines, *leftovers.gaps()] or [_NOT_FOUND]


def _kept_copies(state: Path, disk: Disk) -> Iterator[Path]:
    """Each is the only copy of someone's text, so it is named and not erased."""
    return (path for name in (RESCUED, UNSAVED) for path in disk.files_below(state / name))


def _holding(paths: Sequence[Path], traces: Traces, texts: _Afterwards) -> Iterator[str]:
    for path in dict.fromkeys(paths):
        text = texts.text(path)
        if traces.are_mentioned(text):
            lines = [str(number) for number, line in enumerate(split_lines(text), 1) if traces.are_mentioned(line)]
            yield f"Still in {path}:{first_few(lines, _LINES_NAMED)}" if lines else f"Still in {path}"
