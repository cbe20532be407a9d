"""`left-behind`: memory that did not come along in a move from one agent to its successor."""

from collections.abc import Iterator

from ...._agents.memory import Tier
from ...._core.place import Place
from ..finding import Finding, Remedy
from ..scope import Scope


def check(scope: Scope) -> Iterator[Finding]:
    snapshot = scope.snapshot
    for agent in snapshot.agents:
        for lost in (lost for lost in agent.left_behind() if scope.takes_in(lost.file)):
            finding = Finding("left-behind", Place(lost.file, None), lost.message, None)
            if lost.line is not None:
                finding = finding._replace(remedy=Remedy.IMPORT, subject=lost.written, replacement=lost.mended)
                yield finding._replace(group=f"{lost.file.path} {lost.written}").on_line(lost.line)
            # That a team's repository has files for an agent does not mean that this user has moved to it.
            elif lost.file.tier is not Tier.PRIVATE or agent.has_run() or len(snapshot.agents) == 1:
                yield finding._replace(remedy=Remedy.ADD_RULE if lost.new_file else None)
