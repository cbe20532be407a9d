"""Run the rules over a snapshot, and give the findings that are wanted and not dismissed."""

import contextlib
from collections.abc import Callable, Iterator
from functools import cache

from ..._core.generated import would_be_overwritten
from ..._core.place import Place
from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._git import GitFailed
from ..._markdown.document import parse
from ..._text.encoding import UTF8, named
from ..._text.secrets import masked_remark, secret_values
from .dismissals import dismissed_digests
from .finding import UNCHECKED, Finding, Remedy
from .gaps import git_gap
from .problems import grouped
from .rules import RULES, finders
from .scope import Scope, Selection

_OTHERS_QUOTED = 2
_EVERYTHING = Selection()


def check(
    snapshot: Snapshot,
    selection: Selection = _EVERYTHING,
    checkpoint: Callable[[], None] = lambda: None,
) -> list[Finding]:
    """The findings: worst first, one for each problem and place.

    `checkpoint` is called often, and may pause or raise to stop.
    """
    scope = Scope(snapshot, selection, {name: rule.needs for name, rule in RULES.items()}, checkpoint)
    dismissed = dismissed_digests(snapshot)

    def is_dismissed(finding: Finding) -> bool:
        return any(_is_dismissed(scope, each, dismissed) for each in _readings(snapshot, finding))

    locked = {file.source for file in snapshot.files if file.locked}
    secrets_in, masked = cache(secret_values), cache(masked_remark)  # Copies share their text and their message.
    found = []
    for finding in grouped(_unique(scope), checkpoint):
        checkpoint()
        if _is_selected(scope, finding) and (selection.with_dismissed or not is_dismissed(finding)):
            if finding.place.waiting and finding.rule != UNCHECKED:
                finding = finding._replace(remedy=Remedy.DISCARD, needs_no_choice=False)
            elif finding.path in locked and finding.remedy is not Remedy.KEEP_ONE:
                finding = finding._replace(remedy=None, needs_no_choice=False)
            elif finding.needs_no_choice and _would_change_another_tools_text(snapshot, finding):
                finding = finding._replace(needs_no_choice=False)
            quoted = (finding.place, *finding.others[:_OTHERS_QUOTED]) if RULES[finding.rule].may_quote else ()
            values = frozenset(value for place in quoted if place.fact for value in secrets_in(place.fact.text))
            found.append(finding._replace(message=masked(finding.message, values)))
    return sorted(found, key=lambda f: (RULES[f.rule].rank, str(f.path), f.line or 0))


def _unique(scope: Scope) -> list[Finding]:
    """Each wanted finding once. Two agents may read one file, and a line may hold two dead paths."""
    wanted = {UNCHECKED, *(scope.selection.rules or RULES)} - scope.team.ignored
    found: dict[object, Finding] = {}
    for finding in _found(scope):
        scope.checkpoint()
        line = None if finding.rule == UNCHECKED else finding.line  # Once for each file and cause.
        spot = scope.snapshot.disk.read(finding.path).identity, line, finding.change_key
        what = (finding.group, finding.subject) if finding.group else None
        if finding.rule in wanted:
            found.setdefault((finding.rule, spot, what), finding)
    return list(found.values())


def _found(scope: Scope) -> Iterator[Finding]:
    for find in finders(scope):
        try:
            yield from find(scope)
        except GitFailed as error:
            for file in scope.files_about_the_project:
                if file.document.facts:
                    yield git_gap(error).at(Place(file, None), "What it says of the code")


def _would_change_another_tools_text(snapshot: Snapshot, finding: Finding) -> bool:
    """That is a harm, for which the user's word is needed, and with it every other fix of the same step would wait."""
    place = finding.place
    if finding.remedy is Remedy.KEEP_ONE:
        going = (other for other in finding.others if other.spot != place.spot)
        return any(would_be_overwritten(snapshot, other.file, other.line) for other in going)
    if finding.remedy is Remedy.ADD_POINTER:
        agent = snapshot.agent(place.agent)
        notes = agent.notes_holding(place.file.path)
        return notes is not None and would_be_overwritten(snapshot, agent.index_file(notes), None)
    return finding.line is not None and would_be_overwritten(snapshot, place.file, finding.line)


def _is_selected(scope: Scope, finding: Finding) -> bool:
    selection = scope.selection
    if selection.tiers and finding.place.tier not in selection.tiers:
        return False
    names = (finding.path, scope.snapshot.disk.read(finding.path).path) if selection.paths else ()
    return not names or any(name.is_relative_to(path) for name in names for path in selection.paths)


def _readings(snapshot: Snapshot, finding: Finding) -> Iterator[Finding]:
    """The finding as each encoding would have it.

    A dismissal names the text as it was read then, and the bytes of a legacy file may be read in another way now.
    """
    yield finding
    place, content = finding.place, snapshot.disk.read(finding.path)
    if content.data and content.encoding.is_legacy and not place.waiting:
        with contextlib.suppress(UnicodeError):
            data = content.encoding.encode(place.fact.text if place.fact else finding.subject)
            for encoding in (UTF8, named("cp1252")):
                text = encoding.decode(data)
                fact = place.fact and place.fact._replace(text=text)
                yield finding._replace(subject=text, place=place._replace(fact=fact))


def _is_dismissed(scope: Scope, finding: Finding, dismissed: set[str]) -> bool:
    """A dismissal may name the fact together with the lines that touch it, as CommonMark reads them."""
    if scope.team.dismissed and scope.team.has_dismissed(finding):
        return True
    if not dismissed:
        return False
    if digest(finding.identity) in dismissed:
        return True
    place = finding.place
    if place.fact is None:
        return False
    document = parse(place.waiting.change.added) if place.waiting else place.file.document
    unbroken = place.fact._replace(text=document.unbroken_text(place.fact))
    return digest(finding._replace(place=place._replace(fact=unbroken)).identity) in dismissed
