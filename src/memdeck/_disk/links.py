"""Which symbolic links memdeck writes through."""

import os
from pathlib import Path

from .._markdown.document import is_markdown
from .._system.environment import is_below, real
from .repository import top_of


def why_dead(path: Path) -> str:
    """Which link on the way to `path` is dead. Writing through it would create a file wherever its maker chose."""
    for link in (path, *path.parents):
        if os.path.lexists(link):
            if os.path.exists(link):
                break
            subject = "it" if link == path else link
            return f"{subject} is a link to {real(link)}, which does not exist"
    return ""


def why_foreign(path: Path, project: Path, home: Path) -> str:
    """Why a link is not to be followed: it may lead to a shell's start-up file. One to Markdown keeps working."""
    target = real(path)
    if not os.path.islink(path) or is_markdown(target):
        return ""
    top = top_of(project)
    if is_below(target, top) and not is_below(real(home), top) and ".git" not in target.parts:
        return ""
    return f"it is a link to {target}, which is outside the project and is not Markdown"
