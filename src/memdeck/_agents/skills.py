"""Skills, commands and subagents. The model is told of each at startup, and reads the rest when it is used."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .finder import Finder
from .memory import MemoryFile, Role, Status, Tier, Verdict, not_loaded

SKILLS_HEADING = "Descriptions of skills:"
ONLY_BY_HAND = Verdict(Status.ON_DEMAND, "A skill that only you can start.", "skill")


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


def as_element(tag: str, **children: str) -> str:
    inner = "".join(f"    <{name}>{text}</{name}>\n" for name, text in children.items())
    return f"  <{tag}>\n{inner}  </{tag}>\n"


def escaped(text: str) -> str:
    for character, name in zip("&<>\"'", ("amp", "lt", "gt", "quot", "apos"), strict=True):
        text = text.replace(character, f"&{name};")
    return text


def with_skills(text: str, files: Iterable[MemoryFile]) -> str:
    listed = "".join(file.description for file in files if file.role is Role.SKILL).rstrip()
    return "\n\n".join(filter(None, [text, listed and f"{SKILLS_HEADING}\n{listed}"]))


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
