"""A snapshot in, findings out. Each module is a family of rules; docs/rules.md says what they report."""

from __future__ import annotations

from collections.abc import Callable

from .._model.document import parse
from .._model.finding import RULES, Finding, Remedy
from .._model.secrets import masked
from .._store.dismissals import Dismissals
from .._workspace.snapshot import Snapshot
from . import commands, files, paths, pointers, repeats, text
from .scope import Scope

FAMILIES = (text.check, files.check, pointers.check, repeats.check, commands.check, paths.check)


def check(
    snapshot: Snapshot, with_dismissed: bool = False, checkpoint: Callable[[], None] = lambda: None
) -> list[Finding]:
    """Worst first, one for each rule and place. `checkpoint` is called often, and may pause or raise to stop."""
    scope = Scope(snapshot, checkpoint)
    dismissed = Dismissals(snapshot.env.state_folder, snapshot.disk)
    locked = {file.source for file in snapshot.files if file.locked}
    found: dict[object, Finding] = {}
    for family in FAMILIES:
        for finding in family(scope):
            place = finding.place
            key = finding.rule, snapshot.disk.read(place.path).identity, place.line, place.change
            if key not in found and (with_dismissed or not _is_dismissed(snapshot, finding, dismissed)):
                remedy = Remedy.DISCARD if place.change else finding.remedy
                if place.path in locked and remedy is not Remedy.KEEP_ONE:
                    remedy = None
                found[key] = finding._replace(message=masked(finding.message), remedy=remedy)
    return sorted(found.values(), key=lambda f: (RULES.index(f.rule), str(f.place.path), f.place.line or 0))


def _is_dismissed(snapshot: Snapshot, finding: Finding, dismissed: Dismissals) -> bool:
    """A dismissal may name the fact together with the lines that touch it, as CommonMark reads them."""
    if not dismissed:
        return False
    if finding.identity in dismissed:
        return True
    place = finding.place
    if place.fact is None:
        return False
    if place.change:
        added = next((item.change.added for item in snapshot.waiting() if item.change.key == place.change), "")
        document = parse(added)
    else:
        document = file.document if (file := snapshot.file_at(place.path)) else parse("")
    unbroken = place.fact._replace(text=document.unbroken_text(place.fact))
    return finding._replace(place=place._replace(fact=unbroken)).identity in dismissed
