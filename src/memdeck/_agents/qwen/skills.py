"""The skills that Qwen Code lists at startup, but for its own."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..._markdown.front_matter import front_matter
from ..._text.structured import lookup, string, strings
from ..finder import Finder
from ..memory import MemoryFile, Status, Tier, Verdict, not_loaded
from ..skills import ONLY_BY_HAND, Skill, escaped, first_of_each_name, skill_files
from .settings import Settings

_ROOM = 8000 - 5850  # In characters: its budget, less the skills that come with 0.24.4.


def skills(finder: Finder, config: Path, settings: Settings) -> list[MemoryFile]:
    """Past its budget, it keeps the first line of each description."""
    places = dict.fromkeys([finder.project / ".qwen", finder.project / ".agents"], Tier.PROJECT)
    places |= dict.fromkeys([config, finder.env.home / ".agents"], Tier.GLOBAL)
    disabled = {
        name.lower() for layer in settings.layers for name in strings(lookup(layer.values, "skills", "disabled"))
    }

    def candidates(is_brief: bool) -> Iterator[Skill]:
        for place, tier in places.items():
            yield from (
                _skill(finder, tier, path, disabled, is_brief) for path in skill_files(finder, place / "skills")
            )

    whole = list(first_of_each_name(finder, candidates(is_brief=False)))
    if sum(len(file.description) for file in whole) <= _ROOM:
        return whole
    return list(first_of_each_name(finder, candidates(is_brief=True)))


def _skill(finder: Finder, tier: Tier, path: Path, disabled: set[str], is_brief: bool) -> Skill:
    fields, instead = front_matter(finder.disk.read(path).text), None
    name, description, when = (string(fields.get(key)) for key in ("name", "description", "when_to_use"))
    if not description or not re.fullmatch(r"[\w:.-]+", name):
        instead = not_loaded("Qwen Code skips a skill without a description and a name of one word.", "invalid")
    elif name.lower() in disabled:
        instead = not_loaded("skills.disabled lists it.", "disabled")
    elif fields.get("disable-model-invocation") == "true":
        instead = ONLY_BY_HAND
    elif patterns := strings(fields.get("paths")):
        reason = f"A skill that is listed once a file matching {', '.join(patterns)} is read."
        instead = Verdict(Status.ON_DEMAND, reason, "skill")
    said = description.partition("\n")[0].strip() if is_brief else " — ".join(filter(None, [description, when]))
    level = "user" if tier is Tier.GLOBAL else "project"
    parts = {"name": name, "description": f"{escaped(said)} ({level})", "location": level}
    inner = "".join(f"<{tag}>\n{text}\n</{tag}>\n" for tag, text in parts.items())
    return Skill(tier, path, "skill", name, f"<skill>\n{inner}</skill>\n", instead)
