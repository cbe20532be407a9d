"""What the app offers when it opens."""

from __future__ import annotations

from ..._model.memory import Role, Tier
from ..._store import unsaved
from ..shell import Shell


async def greet(app: Shell) -> None:
    """The other flows are imported only if there is something to offer."""
    snapshot = app.state.snapshot
    for path, typed in unsaved.kept(snapshot.env.state_folder):
        if typed.project == snapshot.project:
            from .kept_text import offer_kept_text

            await offer_kept_text(app, path, typed)
    own = (file for file in snapshot.files if file.tier in (Tier.PROJECT, Tier.PRIVATE))
    if all(file.role in (Role.FOREIGN, Role.LINKED) for file in own) and not snapshot.waiting():
        from .projects import offer_projects

        await offer_projects(app)
