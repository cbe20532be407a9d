"""The remedy that a finding offers, as a plan."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ...._agents.memory import MemoryFile, Tier, is_personal
from ...._core.finding_again import find_again
from ...._core.place import AnyPlace, Place, Waiting
from ...._core.snapshot import Snapshot
from ...._disk.plan import ActionKind
from ...._git import Git
from ...._markdown.document import Block
from ...._system.environment import is_below
from ...._text.display import count, first_few, quoted
from ...._text.errors import Outdated, Refusal
from ...edit.reword import convert_to_utf8
from ...inbox import review
from ...inbox.waiting import proposals_of
from ...writing.action import Action
from ...writing.copies import Copy, headings_left_empty
from ...writing.remove import remove
from ..dismissals import add_dismissal
from ..finding import Finding, Remedy
from ..problems import problems
from ..rules import RULES
from ..team_settings import TeamSettings
from .lines import LINE_REMEDIES, mend_lines, warn_of_other_mentions
from .pointers import add_pointers, keep_notes_reachable

_FILES_NAMED = 8


def fix(action: Action, findings: Sequence[Finding]) -> str:
    """Apply, as one step, remedies that need nothing more from the user."""
    snapshot = action.snapshot
    if not findings or not all(finding.has_fix for finding in findings):
        raise Refusal("This finding has no automatic fix.")
    changes = [_change_at(snapshot, finding.place) for finding in _with(findings, Remedy.DISCARD)]
    label = review.discard(action, list({item.key: item for item in changes}.values())) if changes else ""
    doomed = {place.spot: place for finding in findings for place in _doomed(snapshot, finding)}
    _mend_lines(action, _with(findings, *LINE_REMEDIES), doomed)
    if doomed:
        _delete(action, list(doomed.values()))
        keep_notes_reachable(action)
    if len(findings) == 1 and (staying := _other_copies_staying(snapshot, findings[0])):
        names = dict.fromkeys(map(snapshot.short, staying))
        action.warn(f"Besides the chosen copy, it stays in {first_few(list(names), _FILES_NAMED)}.")
    for loss in filter(None, dict.fromkeys(finding.loss for finding in findings)):
        action.harm(loss)
    orphans = [_in_its_file(snapshot, finding.place).file for finding in _with(findings, Remedy.ADD_POINTER)]
    for agent in snapshot.agents:
        add_pointers(action, agent, [note for note in orphans if note.agent == agent.name])
    _add_rules(action, {finding.path for finding in _with(findings, Remedy.ADD_RULE)})
    if renamed := _with(findings, Remedy.NEW_PATH):
        warn_of_other_mentions(action, renamed)
    # Last, because every other write keeps a file's encoding.
    for finding in _with(findings, Remedy.CONVERT):
        label = convert_to_utf8(action, _in_its_file(snapshot, finding.place).file)
    if len(changes) < len(findings):
        action.kind = ActionKind.OTHER  # It does more than discard.
    return label if label and len(findings) == 1 else _label(snapshot, findings)


def dismiss(action: Action, findings: Sequence[Finding]) -> str:
    for finding in findings:
        add_dismissal(action.snapshot, action.draft, finding)
    return f"Dismiss {_named(findings)}"


def dismiss_for_everyone(action: Action, findings: Sequence[Finding]) -> str:
    """Dismiss them in the team's settings.

    A place that only this user has is dismissed privately, so that none of its text gets into the repository.
    """
    snapshot = action.snapshot
    team = TeamSettings(snapshot, RULES)
    shared = _in_the_repository(snapshot, {finding.path for finding in findings})
    public = [finding for finding in findings if finding.path in shared]
    if not public:
        raise Refusal("Only a finding in the repository's own files can be dismissed for everyone.")
    team.dismiss(action.draft, public)
    if private := [finding for finding in findings if finding.path not in shared]:
        dismiss(action, private)
    return f"Dismiss {_named(findings)} for everyone"


def _in_the_repository(snapshot: Snapshot, paths: Collection[Path]) -> set[Path]:
    """Neither the name nor the text of these is news to the team. A link may lead to a file that is not there."""
    files = [file for file in snapshot.files if file.source in paths and file.tier is Tier.PROJECT]
    real = {file.source: file.content.path for file in files if is_below(file.source, snapshot.top)}
    inside = {path for path in real.values() if is_below(path, snapshot.top) and not is_personal(path)}
    git = Git.at(snapshot.project, snapshot.env)
    shared = git.shared(inside) if git else inside
    return {path for path, target in real.items() if target in shared and not is_personal(path)}


def still_open(findings: Sequence[Finding], settled: Sequence[Finding]) -> list[Finding]:
    """The findings that remain. Until the next check is in, the last of some copies must not be offered too."""
    pairs = {finding.group for finding in settled if finding.rule == "duplicate"}
    places = {(finding.group, finding.spot) for finding in settled}
    return [each for each in findings if each.group not in pairs and (each.group, each.spot) not in places]


def _with(findings: Sequence[Finding], *remedies: Remedy) -> list[Finding]:
    return [finding for finding in findings if finding.remedy in remedies]


def _named(findings: Sequence[Finding]) -> str:
    if len(several := problems(findings)) > 1:
        return count(len(several), "finding")
    names = list(dict.fromkeys(finding.path.name for finding in findings))
    return f"{findings[0].rule} in {first_few(names)}"


def _label(snapshot: Snapshot, findings: Sequence[Finding]) -> str:
    first = findings[0]
    if all(finding.remedy in (Remedy.NEW_NUMBER, Remedy.DELETE_OPPOSITE) for finding in findings):
        return f"Correct {count(len({finding.place.spot for finding in findings}), 'other place')}"
    if len(findings) > 1 or first.remedy is None:
        return f"Fix {_named(findings)}"
    return f"Fix {first.rule} in {_in_its_file(snapshot, first.place).tier} memory: {what_it_does(snapshot, first)}"


def what_it_does(snapshot: Snapshot, finding: Finding) -> str:
    """A duplicate is one within what one agent reads, so its fix may leave the copies that others read."""
    if not (staying := _other_copies_staying(snapshot, finding)):
        return finding.remedy.value if finding.remedy else ""
    going = _doomed(snapshot, finding)
    names, others = (
        first_few(list(dict.fromkeys(map(snapshot.short, paths)))) for paths in ([each.path for each in going], staying)
    )
    return f"keep this copy, delete it from {names}, and leave {others} alone"


def _other_copies_staying(snapshot: Snapshot, finding: Finding) -> list[Path]:
    fact = finding.place.fact
    if finding.remedy is not Remedy.KEEP_ONE or fact is None:
        return []
    places = (_in_its_file(snapshot, finding.place), *_doomed(snapshot, finding))
    settled = {(place.file.content.path, place.line) for place in places}
    copies = ((file, copy) for file in snapshot.files for copy in file.document.by_key.get(fact.key, ()))
    return [file.path for file, copy in copies if (file.content.path, copy.start) not in settled]


def _doomed(snapshot: Snapshot, finding: Finding) -> list[AnyPlace]:
    if finding.remedy in (Remedy.DELETE, Remedy.DELETE_OPPOSITE, Remedy.REMOVE_POINTER, Remedy.DELETE_FILE):
        return [_in_its_file(snapshot, finding.place)]
    if finding.remedy is not Remedy.KEEP_ONE:
        return []
    kept = _in_its_file(snapshot, finding.place)
    twins = [_in_its_file(snapshot, other) for other in finding.others]
    return [twin for twin in twins if twin.spot != kept.spot and not twin.file.locked]


def _mend_lines(action: Action, findings: Sequence[Finding], doomed: Collection[object]) -> None:
    by_file: dict[Path, tuple[MemoryFile, dict[int, list[Finding]]]] = {}
    for finding in findings:
        place = finding.place
        file, fact = _in_its_file(action.snapshot, place)
        if fact is None or Place(file, fact).spot not in doomed:
            moved = action.find(file, fact).start - place.fact.start if fact and place.fact else 0
            by_line = by_file.setdefault(file.source, (file, {}))[1]
            by_line.setdefault((finding.line or 0) + moved, []).append(finding)
    for file, by_line in by_file.values():
        mend_lines(action, file, by_line)


def _add_rules(action: Action, for_files: Collection[Path]) -> None:
    for lost in (lost for agent in action.snapshot.agents if for_files for lost in agent.left_behind()):
        if lost.new_file and lost.file.path in for_files:
            action.draft.write(lost.new_file, lost.mended)
            action.warn(
                f"{lost.new_file.name} has none of the memory's text, but is for you alone: keep it out of git."
            )


def _in_its_file(snapshot: Snapshot, place: AnyPlace) -> Place[MemoryFile, Block | None]:
    file = snapshot.file_at(place.path)
    fact = find_again(file, place.fact) if file and place.fact else None
    if file is None or (place.fact and fact is None):
        raise Outdated(f"{place.path} has changed since it was checked.")
    return Place(file, fact)


def _change_at(snapshot: Snapshot, place: AnyPlace) -> Waiting:
    for item in (Waiting(proposal, change) for proposal in proposals_of(snapshot) for change in proposal.changes):
        if item.key == place.holder_key:
            return item
    raise Refusal("That change is no longer in the inbox.")


def _delete(action: Action, places: list[AnyPlace]) -> None:
    copies = [Copy(place) for place in places]
    headings = list(headings_left_empty(copies))
    remove(action, [*copies, *headings])
    for each in headings:
        action.warn(f"In {each.place.path.name}, the heading {quoted(each.text)} is left without facts, and goes too.")
    for place in places:
        if place.fact is None:
            action.warn(f"This deletes all of {place.path}.")
        elif place.children:
            action.warn(f"In {place.path.name}, the facts nested below it are deleted too.")
