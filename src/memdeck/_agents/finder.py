"""What every agent's loading has in common: files with their verdicts, and a list of what could not be read."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from .._disk.content import Content
from .._disk.links import why_dead
from .._disk.project_view import ProjectView
from .._disk.repository import repository_root
from .._markdown.document import MARKDOWN_SUFFIXES
from .._system.environment import is_below, real
from .._system.paths import slashed
from .memory import MemoryFile, Role, Status, Tier, Verdict, not_loaded


class Finder:
    def __init__(self, agent: str, title: str, view: ProjectView) -> None:
        self.agent = agent
        self.title = title
        self.view = view
        self.env, self.project, self.disk, _ = view
        self.problems: list[str] = []  # Each names a file and what is wrong with it.
        self.imports_left: dict[Path, str] = {}  # The files whose imports are past a limit, and why.

    def file(self, tier: Tier, path: Path, verdict: Verdict, content: Content | None = None, **more: Any) -> MemoryFile:
        content = content or self.disk.read(path)
        if content.error and not content.is_readable:
            verdict = not_loaded(f"It cannot be read: {content.error}.", "unreadable")
        elif content.error:
            verdict = verdict._replace(reason=f"{verdict.reason} It is not shown here: {content.error}.")
        file = MemoryFile(self.agent, tier, path, content, *verdict, **more)
        return file if str(content.path) == str(path) else self._linked(file)

    def _linked(self, file: MemoryFile) -> MemoryFile:
        file = file._replace(locked=file.locked or self.view.why_link_is_left_alone(file.path))
        if not os.path.islink(file.path):
            return file
        target = file.content.path
        if why_dead(file.path):
            file = file.with_verdict(not_loaded("Its target does not exist.", "dead link"))
        return file._replace(reason=f"{file.reason} It is a link to {target}.", link_target=target)

    def withholding(self, file: MemoryFile) -> MemoryFile:
        """Hide the text of an outside file that does not load. A repository can import or link to any of the user's."""
        if file.status is not Status.NOT_LOADED or not file.content.exists or is_below(file.content.path, self._top):
            return file
        is_imported = file.role is Role.IMPORT and file.tier is Tier.PROJECT
        is_linked = file.tier is not Tier.GLOBAL and is_below(file.path, self._top)
        if not is_imported and not is_linked:
            return file
        return file._replace(
            content=Content(file.content.path, b""),
            reason=f"{file.reason} It is outside the project, so its text is not shown.",
            locked=file.locked or "it is outside the project, and does not load",
            faults=(),
            is_withheld=True,
        )

    @cached_property
    def _top(self) -> Path:
        """The folder that counts as inside the project. A repository of dotfiles does not make that the whole home."""
        root = repository_root(self.project)
        return root if root and not is_below(real(self.env.home), root) else self.project

    def existing(self, tier: Tier, path: Path, verdict: Verdict, **more: Any) -> Iterator[MemoryFile]:
        """The file, if there is anything by that name."""
        content = self.disk.read(path)
        if content.exists or (content.path != path and os.path.islink(path)):
            yield self.file(tier, path, verdict, **more)

    def never_read(self, tier: Tier, path: Path) -> Iterator[MemoryFile]:
        """A file that people put where the agent does not look."""
        verdict = not_loaded(f"{self.title} does not look for {path.name} in this folder.", "never read")
        return self.existing(tier, path, verdict, role=Role.SHADOWED)

    def wrong_case(self, tier: Tier, folder: Path, names: Sequence[str]) -> Iterator[MemoryFile]:
        for name in names:
            for other in self.disk.names(folder):
                if other not in names and other.lower() == name.lower():
                    path = folder / other
                    # Where the file system ignores case, or a link has the right name, it is read after all.
                    if not self.is_also(path, folder / name):
                        reason = f"{self.title} looks for {name}, and the letter case must match."
                        yield self.file(tier, path, not_loaded(reason, "wrong case"), role=Role.SHADOWED)

    def is_also(self, path: Path, other: Path) -> bool:
        return self.disk.read(path).identity == self.disk.read(other).identity

    def read_json(self, path: Path, consequence: str, comments: bool = False) -> dict[str, Any]:
        """The settings in a JSON file. One that cannot be read counts as empty, and is reported."""
        return self.read_settings(path, consequence, lambda path: self.disk.json(path, comments))

    def read_settings(self, path: Path, consequence: str, read: Callable[[Path], dict[str, Any]]) -> dict[str, Any]:
        """Likewise in any format. `read` raises ValueError with the cause."""
        try:
            return read(path)
        except ValueError as error:
            self.report(f"{path}: {error}. {consequence}")
            return {}

    def report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)


def looks_accidental(written: str) -> bool:
    """Whether an `@word` is a mention, a decorator or a package rather than a file's name."""
    name = slashed(written).rstrip(".,;:!?)]'\"")
    return not name.startswith(("./", "../", "/", "~/")) and not name.lower().endswith((*MARKDOWN_SUFFIXES, ".txt"))
