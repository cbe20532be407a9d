"""The skills that Codex CLI lists at startup, but for its own. 0.177.3 sends each one's name and path, and no more."""

from collections.abc import Iterator
from pathlib import Path

from ..._markdown.front_matter import front_matter
from ..._text.structured import lookup, string
from ..finder import Finder
from ..memory import MemoryFile, Role, Status, Tier, Verdict, not_loaded
from .settings import Settings

_DEEPEST = 6
_LISTED = Verdict(Status.ON_DEMAND, "A skill: its name is sent at startup, and the rest when it is used.", "skill")


def skills(finder: Finder, settings: Settings) -> Iterator[MemoryFile]:
    """Those of a project count even where it is not trusted, and two may have one name."""
    tops = {folder / name: Tier.PROJECT for folder in settings.folders for name in (".codex", ".agents")}
    tops |= dict.fromkeys((settings.home, finder.env.home / ".agents"), Tier.GLOBAL)
    for top, tier in tops.items():
        for path in _below(finder, top / "skills", _DEEPEST):
            fields = front_matter(finder.disk.read(path).text)
            name = string(fields.get("name")) or path.parent.name
            instead = _why_unlisted(finder, settings, path, name, string(fields.get("description")))
            entry = "" if instead else f"- {name}: (file: {path.relative_to(top / 'skills').as_posix()})\n"
            yield finder.file(
                tier, path, instead or _LISTED, role=Role.SKILL, locked="it is a skill", description=entry
            )


def _below(finder: Finder, folder: Path, depth: int) -> Iterator[Path]:
    for name, is_folder, _ in sorted(finder.disk.entries(folder)):
        if name == "SKILL.md":
            yield folder / name
        elif is_folder and depth and not name.startswith("."):
            yield from _below(finder, folder / name, depth - 1)


def _why_unlisted(finder: Finder, settings: Settings, path: Path, name: str, description: str) -> Verdict | None:
    if not description:
        return not_loaded("Codex CLI skips a skill without a description.", "invalid")
    rules = settings.value("skills", "config")
    for rule in rules if isinstance(rules, list) else ():
        is_meant = lookup(rule, "name") == name or Path(string(lookup(rule, "path"))) == path
        if is_meant and lookup(rule, "enabled") is False:
            return not_loaded("skills.config disables it.", "disabled")
    own = front_matter(f"---\n{finder.disk.read(path.parent / 'agents/openai.yaml').text}\n---\n")
    is_offered = lookup(own, "policy", "allow_implicit_invocation"), settings.value("skills", "include_instructions")
    if "false" in (string(each).lower() for each in is_offered):
        return Verdict(Status.ON_DEMAND, "A skill that is sent only when you name it.", "skill")
    return None
