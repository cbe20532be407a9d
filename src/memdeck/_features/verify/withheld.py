"""What git ignores is kept from the agent that verifies, since that is where a project's keys and passwords lie."""

from pathlib import Path

from ..._agents.agent import Agent
from ..._agents.headless import RunFailed
from ..._core.snapshot import Snapshot
from ..._git import Git, GitFailed
from ..._system.environment import is_below
from .verdict import code_folder

# They lie beside the code by the thousand, and would only use up the limit.
_COMPILED = ("__pycache__/", ".pyc", ".o", ".obj", ".class", ".DS_Store")


def withheld(snapshot: Snapshot) -> list[str]:
    """From the code's folder, the nearest first: an agent takes only so many. A folder's name ends in `/`."""
    folder = code_folder(snapshot)
    git = Git.at(folder, snapshot.env)
    if git is None or git.root != folder:
        return []
    try:
        names = [name for name in git.all_ignored() if not name.endswith(_COMPILED)]
    except GitFailed as error:
        raise RunFailed(f"Nothing was sent, since what git ignores could not be kept from the agent. {error}") from None
    # A link gives no access of its own, and denying it would deny its target. An ignored project is still the code.
    names = [
        name for name in names if not (folder / name).is_symlink() and not is_below(snapshot.project, folder / name)
    ]
    return sorted(names, key=lambda name: len(Path(name).parts))


def left_readable(snapshot: Snapshot, agent: Agent) -> list[str]:
    """What git ignores, and the agent cannot be denied."""
    headless = agent.headless()
    try:
        return headless.fit(code_folder(snapshot), withheld(snapshot)).readable if headless else []
    except RunFailed:  # The run then fails in the same way, before it sends anything.
        return []
