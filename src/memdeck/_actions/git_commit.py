"""Commit one memory file to git. This is git's write, so it is no plan and has no undo."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from .._model.errors import Refusal
from .._store.git import Git
from .._workspace.workspace import Workspace

NOTHING_TO_COMMIT = "No tracked memory file has changes to commit."


def file_to_commit(candidates: Iterable[Path], git_states: Mapping[Path, str]) -> Path | None:
    return next((path for path in candidates if git_states.get(path) == "modified"), None)


def default_message(path: Path) -> str:
    return f"Update {path.name}"


def commit_file(workspace: Workspace, path: Path, message: str) -> str:
    """Returns the short hash."""
    git = Git.at(path.parent, workspace.env)
    if git is None:
        raise Refusal(NOTHING_TO_COMMIT)
    return git.commit_alone(path, message.strip() or default_message(path))
