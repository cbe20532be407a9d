"""What the app offers when it opens."""

from ..._agents.memory import Role, Tier
from ..._features.audit.confirmed import Confirmed, is_audited
from ..._features.edit import unsaved
from ..keys import Command
from ..shell import Shell
from .projects import offer_projects

_BYTES_WORTH_AN_AUDIT = 2_000


async def greet(app: Shell) -> None:
    snapshot = app.state.snapshot
    for path, typed in unsaved.kept(snapshot.env.state_folder):
        if typed.project == snapshot.project:
            from .unsaved import offer_kept_text  # Keys wait for this function, and the editors take 50 ms.

            await offer_kept_text(app, path, typed)
    own = (file for file in snapshot.files if file.tier in (Tier.PROJECT, Tier.PRIVATE))
    if all(file.role in (Role.FOREIGN, Role.LINKED) for file in own) and not snapshot.waiting():
        await offer_projects(app)
    elif not snapshot.waiting() and not app.messages.last:
        _offer_audit(app)


def _offer_audit(app: Shell) -> None:
    """Point to the audit, until something has been done in this project."""
    state = app.state
    size = sum(file.content.size for file in state.snapshot.files if is_audited(file))
    if size >= _BYTES_WORTH_AN_AUDIT and not Confirmed(state.snapshot) and not state.workspace.history.entries():
        app.say(f"The memory here has never been reviewed. `{app.keymap.first(Command.AUDIT)}` starts an audit.")
