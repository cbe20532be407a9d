"""The skills that OpenCode lists at startup, but for its own. Of two with one name, 1.19.5 takes either."""

from collections.abc import Iterator
from pathlib import Path

from ..._disk.repository import repository_root
from ..._markdown.front_matter import front_matter
from ..._text.structured import string
from ..finder import Finder
from ..folders import folders_up
from ..memory import MemoryFile, Tier, not_loaded
from ..skills import Skill, as_element, first_of_each_name
from .inherited import config_folder, is_disabled, usual_config


def skills(finder: Finder) -> Iterator[MemoryFile]:
    places = _places(finder)
    found = ((tier, path) for place, tier in places.items() for path in finder.disk.files_below(place, True))
    listed = (_skill(finder, tier, path) for tier, path in found if path.name == "SKILL.md")
    return first_of_each_name(finder, listed)


def _places(finder: Finder) -> dict[Path, Tier]:
    env = finder.env
    borrowed = [] if is_disabled(env, "EXTERNAL_SKILLS") else [".agents/skills", ".claude/skills"]
    if is_disabled(env, "CLAUDE_CODE") or is_disabled(env, "CLAUDE_CODE_SKILLS"):
        borrowed = borrowed[:1]
    own = [".opencode/skills", ".opencode/skill"]
    in_project = borrowed if is_disabled(env, "PROJECT_CONFIG") else own + borrowed
    folders = folders_up(finder.project, repository_root(finder.project))
    users = [config / name for config in (config_folder(env), usual_config(env)) for name in ("skills", "skill")]
    users += [env.home / name for name in own + borrowed]
    projects = (folder / name for folder in folders for name in in_project)
    return dict.fromkeys(projects, Tier.PROJECT) | dict.fromkeys(users, Tier.GLOBAL)


def _skill(finder: Finder, tier: Tier, path: Path) -> Skill:
    fields = front_matter(finder.disk.read(path).text)
    name, description = string(fields.get("name")), string(fields.get("description"))
    invalid = not_loaded(f"{finder.title} lists no skill without a name and a description.", "invalid")
    entry = as_element("skill", name=name, description=description, location=str(path))
    return Skill(tier, path, "skill", name, entry, None if name and description else invalid)
