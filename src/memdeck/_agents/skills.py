"""Skills, commands and subagents. The model is told of each at startup, and reads the rest when it is used."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .finder import Finder
from .memory import MemoryFile, Role, Status, Tier, Verdict, not_loaded


class Skill(NamedTuple):
    tier: Tier
    path: Path
    kind: str
    name: str
    entry: str  # Its lines in the list that the model is sent.
    instead: Verdict | None = None  # Why it is not in that list.


def skill_files(finder: Finder, folder: Path) -> list[Path]:
    paths = (folder / name / "SKILL.md" for name in finder.disk.names(folder))
    return [path for path in paths if finder.disk.read(path).exists]


def first_of_each_name(finder: Finder, candidates: Iterable[Skill]) -> Iterator[MemoryFile]:
    used: dict[str, Path] = {}
    for tier, path, kind, name, entry, instead in candidates:
        is_usable = instead is None or instead.status is not Status.NOT_LOADED
        if is_usable and used.setdefault(name, path) != path:
            instead = not_loaded(f"{used[name]} has the same name, and is used instead.", "name taken")
        reason = f"A {kind}: its description is sent at startup, and the rest is read when it is used."
        verdict = instead or Verdict(Status.ON_DEMAND, reason, kind)
        description = "" if instead else entry
        yield finder.file(tier, path, verdict, role=Role.SKILL, locked=f"it is a {kind}", description=description)
