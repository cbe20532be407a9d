"""Count what verdicts have put in a project's inbox, at next to no cost where there are none."""

from ..._core.snapshot import Snapshot
from ..._core.workspace import Workspace
from ..verify.stored import VERDICTS, StoredVerdicts


def fixes_waiting(snapshot: Snapshot, agent: str | None) -> int:
    """The snapshot need not have the nested files, nor every agent."""
    if not snapshot.disk.exists(snapshot.env.state_folder / VERDICTS) or not StoredVerdicts(snapshot).latest:
        return 0
    from ..verify.fixes import Fixes  # Late: these bring every action along, which would double the time of `notice`.
    from ..verify.standing import Verdicts

    return len(Fixes(Verdicts(Workspace(snapshot.env, snapshot.project, agent).scan())).changes)
