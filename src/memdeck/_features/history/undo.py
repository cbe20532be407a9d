"""Undo, redo, and emptying the history."""

import contextlib
from pathlib import Path

from ..._agents.proposal import Decision
from ..._core.snapshot import Snapshot
from ..._core.store.history import records_in
from ..._core.workspace import Workspace
from ..._disk.draft import Draft
from ..._disk.plan import Erased, File, Link, Plan, Purpose, Step, Verb
from ..._disk.view import Disk
from ..._system.environment import real
from ..._text.encoding import decode_alike
from ..._text.errors import Refusal
from ..._text.secrets import secret_values
from ..forgotten.stored import ForgottenList


def replay(workspace: Workspace, verb: Verb, entry: int | None = None) -> Plan:
    """Undo or redo the entry, or the next one in turn."""
    history = workspace.history
    if entry is None:
        entry = history.to_undo() if verb == "undo" else history.to_redo()
    done = history.plan(entry, is_undone=verb == "redo")
    plan = done.reversed() if verb == "undo" else done
    snapshot = workspace.scan(nested=False)
    steps = tuple(_with_remaining_secrets(step, snapshot.disk) for step in plan.steps)
    return _sparing_proposals(snapshot, plan._replace(steps=steps, verb=verb, entry=entry))


def _with_remaining_secrets(step: Step, disk: Disk) -> Step:
    """The step with the secrets that its file still has. One that went for good elsewhere is in no record."""
    from ..._text.secrets.redaction import REDACTED, unredacted

    before, after, present = step.before, step.after, disk.read(step.path)
    if not isinstance(before, File) or present.data is None:
        return step
    codec = present.encoding.codec if present.encoding.is_legacy else disk.codec
    old, new, encoding = decode_alike(before.data, after.data if isinstance(after, File) else b"", codec)
    if REDACTED not in old or (text := unredacted(old, new, present.text)) is None:
        return step
    if isinstance(after, File) and text != new:
        after = after._replace(data=(present.encoding if new.isascii() else encoding).encode(text))
    return step._replace(before=before._replace(data=present.data), after=after)


def _sparing_proposals(snapshot: Snapshot, plan: Plan) -> Plan:
    """The plan, with each patch that arrived after the action fitted to the files that its undo or redo leaves."""
    draft, planned = Draft(snapshot.disk), {step.path for step in plan.steps}
    with contextlib.suppress(Refusal):
        relinked = {path: after for path, before, after, _ in plan.steps if Link in (type(before), type(after))}
        for path, _, text in plan.diffs(Purpose.MEMORY):
            if isinstance(state := relinked.get(path), File | Link):  # Written through, the link's target would change.
                draft.replace(path, state.data if isinstance(state, File) else state)
            else:
                draft.write(path, text)
        for proposal in (proposal for agent in snapshot.agents for proposal in agent.proposals):
            if real(proposal.path) not in planned and not proposal.survives(draft):
                proposal.settle(draft, Decision())
    return plan._replace(steps=(*plan.steps, *(step for step in draft.steps if step.purpose is Purpose.BOOKKEEPING)))


def clear_history(workspace: Workspace) -> Plan:
    erased = tuple(Erased(path, path.name) for path in records_in(workspace.history.folder))
    # A secret must not outlive the history, and one may have been listed before memdeck could recognise it.
    draft = Draft(Disk.of(workspace.env))
    forgotten = ForgottenList(workspace.env.state_folder, draft.disk)
    forgotten.drop(draft, workspace.project, lambda entry: bool(secret_values(entry.text)))
    return Plan("Empty this project's history", tuple(draft.steps), is_recorded=False, erased=erased)


class Trail:
    """The projects in which one sitting's steps were made, so that undo and redo can go back through them in turn."""

    def __init__(self) -> None:
        self._done: list[Path] = []
        self._undone: list[Path] = []

    def next_project(self, verb: Verb) -> Path | None:
        projects = self._done if verb == "undo" else self._undone
        return projects[-1] if projects else None

    def note(self, project: Path, plan: Plan) -> None:
        if not plan.is_recorded:
            return
        if plan.verb == "do":
            self._undone.clear()
        source, target = (self._done, self._undone) if plan.verb == "undo" else (self._undone, self._done)
        if source[-1:] == [project]:
            source.pop()
        target.append(project)
