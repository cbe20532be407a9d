"""Start the app. This joins the two front ends, which do not import each other."""

from __future__ import annotations

from ._core.workspace import Workspace


def open_app(workspace: Workspace | None) -> int:
    """Without a workspace, on a throwaway sample home. Returns the exit status."""
    from ._tui.app import run

    if workspace is not None:
        return run(workspace)
    from ._demo import sample_workspace

    with sample_workspace() as sample:
        return run(sample)
