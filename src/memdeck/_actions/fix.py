"""The remedy that a finding offers, as a plan."""

from __future__ import annotations

import re

from .._agents.memory import MemoryFile, Tier
from .._disk.repository import repository_root
from .._model.document import Block
from .._model.errors import Outdated, Refusal
from .._model.finding import Finding, Place, Remedy
from .._model.plan import Plan
from .._store.dismissals import Dismissals
from .._workspace.snapshot import Snapshot
from .action import Action
from .copies import Copy
from .edit import convert_to_utf8, find_again, insert
from .forget import remove
from .review import main_file


def located(snapshot: Snapshot, place: Place) -> tuple[MemoryFile, Block | None]:
    """The place as it is now: its fact may have moved since the check, or be gone."""
    file = snapshot.file_at(place.path)
    fact = find_again(file, place.fact) if file and place.fact else None
    if file is None or (place.fact and fact is None):
        raise Outdated(f"{place.path} has changed since it was checked.")
    return file, fact


def fix(action: Action, finding: Finding) -> Plan:
    """For the remedies that need nothing more from the user."""
    snapshot, place = action.snapshot, finding.place
    file, fact = located(snapshot, place)
    match finding.remedy:
        case Remedy.CONVERT:
            return convert_to_utf8(action, file)
        case Remedy.ADD_POINTER:
            agent = snapshot.agent(place.agent)
            insert(action, agent, main_file(agent, Tier.PRIVATE), agent.pointer(file.path, file.content.text))
        case Remedy.DELETE | Remedy.REMOVE_POINTER | Remedy.DELETE_FILE:
            _delete(action, [Copy(file, fact)])
        case Remedy.KEEP_ONE:
            twins = [located(snapshot, other) for other in finding.others]
            _delete(action, [Copy(*twin) for twin in twins if twin != (file, fact) and not twin[0].locked])
        case Remedy.BACKTICKS | Remedy.NEW_PATH | Remedy.STRIP:
            moved = fact.start - place.fact.start if fact and place.fact else 0
            _replace_in_line(action, file, (place.line or 0) + moved, finding)
        case _:
            raise Refusal("This finding has no automatic fix.")
    return action.plan(f"Fix {finding.rule} in {file.tier} memory: {finding.remedy.value}")


def dismiss(action: Action, finding: Finding) -> Plan:
    Dismissals(action.snapshot.env.state_folder).add(action.draft, finding.identity, finding.rule, finding.place.path)
    return action.plan(f"Dismiss {finding.rule} in {finding.place.path.name}")


def _delete(action: Action, copies: list[Copy]) -> None:
    remove(action, copies)
    for copy in copies:
        if copy.fact is None:
            action.draft.warnings.append(f"This deletes all of {copy.path}.")
        elif copy.children:
            action.draft.warnings.append(f"In {copy.path.name}, the facts nested below it are deleted too.")


def _replace_in_line(action: Action, file: MemoryFile, number: int, finding: Finding) -> None:
    lines = list(action.editable(file).lines)
    if number >= len(lines) or finding.subject not in lines[number]:
        raise Outdated(f"{file.path} has changed since it was checked.")
    if finding.remedy is Remedy.STRIP:
        lines[number] = lines[number].replace(finding.subject, finding.replacement)
    else:
        # Whole words only, and not one that has its backticks already.
        root = re.escape(f"{repository_root(action.snapshot.project)}/")
        before = r"(?<!\S)" if finding.remedy is Remedy.BACKTICKS else rf"(?:(?<={root})|(?<![\w-])(?<!\w/))"
        lines[number] = re.sub(
            before + re.escape(finding.subject) + r"(?![\w-])", lambda _: finding.replacement, lines[number]
        )
    action.draft.write(file.source, "".join(lines))
