"""What the app offers when it opens."""

from ..._agents.memory import Role, Tier
from ..._features.edit import unsaved
from ..shell import Shell


async def greet(app: Shell) -> None:
    snapshot = app.state.snapshot
    for path, typed in unsaved.kept(snapshot.env.state_folder):
        if typed.project == snapshot.project:
            from .unsaved import offer_kept_text  # Keys wait for this function, and the editors take 50 ms.

            await offer_kept_text(app, path, typed)
    own = (file for file in snapshot.files if file.tier in (Tier.PROJECT, Tier.PRIVATE))
    if all(file.role in (Role.FOREIGN, Role.LINKED) for file in own) and not snapshot.waiting():
        from .projects import offer_projects  # It brings the rules along, which take 80 ms.

        await offer_projects(app)
