"""The remedy that a finding offers, as a plan."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._disk.repository import repository_root
from .._model.document import Block
from .._model.errors import Outdated, Refusal
from .._model.finding import Finding, Place, Remedy
from .._model.memory import MemoryFile, Role
from .._model.splice import Splice
from .._store.dismissals import Dismissals
from .._workspace.snapshot import Located, Snapshot, Waiting
from . import review
from .action import Action, find_again
from .add import add_pointer
from .copies import Copy
from .edit import convert_to_utf8
from .forget import remove


def subject_of(snapshot: Snapshot, place: Place) -> Waiting | Located | MemoryFile:
    """What stands at a finding's place now. Its fact may have moved since the check, or be gone."""
    if place.change:
        return _change_at(snapshot, place)
    file, fact = _located(snapshot, place)
    return Located(file, fact) if fact else file


def deletable(snapshot: Snapshot, place: Place) -> Waiting | Located | MemoryFile:
    subject = subject_of(snapshot, place)
    if isinstance(subject, MemoryFile) and (place.line is not None or subject.role not in (Role.NOTE, Role.SHADOWED)):
        raise Refusal("This finding is not about a fact or a note, so there is nothing to delete.")
    return subject


def fix(action: Action, finding: Finding) -> str:
    """For the remedies that need nothing more from the user."""
    snapshot, place = action.snapshot, finding.place
    if finding.remedy is Remedy.DISCARD:
        return review.discard(action, [_change_at(snapshot, place)])
    file, fact = _located(snapshot, place)
    agent = snapshot.agent(place.agent)
    match finding.remedy:
        case Remedy.CONVERT:
            return convert_to_utf8(action, file)
        case Remedy.ADD_POINTER if agent.notes:
            add_pointer(action, agent, agent.notes.pointer(file.path, file.content.text))
        case Remedy.DELETE | Remedy.REMOVE_POINTER | Remedy.DELETE_FILE:
            _delete(action, [Copy(file, fact)])
        case Remedy.KEEP_ONE:
            twins = [_located(snapshot, other) for other in finding.others]
            _delete(action, [Copy(*twin) for twin in twins if twin != (file, fact) and not twin[0].locked])
        case Remedy.BACKTICKS | Remedy.NEW_PATH | Remedy.STRIP:
            moved = action.find(file, fact).start - place.fact.start if fact and place.fact else 0
            _replace_in_line(action, file, (place.line or 0) + moved, finding)
        case _:
            raise Refusal("This finding has no automatic fix.")
    return f"Fix {finding.rule} in {file.tier} memory: {finding.remedy.value}"


def dismiss(action: Action, finding: Finding) -> str:
    dismissals = Dismissals(action.snapshot.env.state_folder, action.snapshot.disk)
    dismissals.add(action.draft, finding.identity, finding.rule, finding.place.path)
    return f"Dismiss {finding.rule} in {finding.place.path.name}"


def still_open(findings: Sequence[Finding], settled: Finding, was_dismissed: bool) -> list[Finding]:
    """Until the next check is in, the other half of a pair must not be offered for deletion too."""
    places = {settled.place} if was_dismissed else {settled.place, *settled.others}
    return [finding for finding in findings if finding.rule != settled.rule or finding.place not in places]


def _located(snapshot: Snapshot, place: Place) -> tuple[MemoryFile, Block | None]:
    file = snapshot.file_at(place.path)
    fact = find_again(file, place.fact) if file and place.fact else None
    if file is None or (place.fact and fact is None):
        raise Outdated(f"{place.path} has changed since it was checked.")
    return file, fact


def _change_at(snapshot: Snapshot, place: Place) -> Waiting:
    for item in snapshot.waiting():
        paths = item.proposal.path, *(content.path for content in item.proposal.attachments)
        if item.change.key == place.change and place.path in paths:
            return item
    raise Refusal("That change is no longer in the inbox.")


def _delete(action: Action, copies: list[Copy]) -> None:
    remove(action, copies)
    for copy in copies:
        if copy.fact is None:
            action.warn(f"This deletes all of {copy.path}.")
        elif copy.children:
            action.warn(f"In {copy.path.name}, the facts nested below it are deleted too.")


def _replace_in_line(action: Action, file: MemoryFile, number: int, finding: Finding) -> None:
    lines = action.document(file).lines
    if number >= len(lines) or finding.subject not in lines[number]:
        raise Outdated(f"{file.path} has changed since it was checked.")
    if finding.remedy is Remedy.STRIP:
        edited = lines[number].replace(finding.subject, finding.replacement)
    else:
        # Whole words only, and not one that has its backticks already.
        root = re.escape(f"{repository_root(action.snapshot.project)}/")
        before = r"(?<!\S)" if finding.remedy is Remedy.BACKTICKS else rf"(?:(?<={root})|(?<![\w-])(?<!\w/))"
        edited = re.sub(
            before + re.escape(finding.subject) + r"(?![\w-])", lambda _: finding.replacement, lines[number]
        )
    action.splice(file, [Splice(number, number + 1, edited)])
