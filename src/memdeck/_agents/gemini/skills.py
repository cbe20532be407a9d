"""The skills and subagents that Gemini CLI describes in its system prompt. Its commands are not described there.

A subagent counts in the form that Gemini 3 models get, which is a little longer than the older one. Its tool names are
not validated. What an administrator turns off, and what is remote, is not known.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..._markdown.front_matter import front_matter
from ..._text.structured import lookup, string
from ..memory import MemoryFile, Status, Tier, Verdict, not_loaded
from ..skills import Skill, as_element, first_of_each_name, skill_files
from .extensions import Extension
from .layout import Layout

_SUBAGENT_FIELDS = "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins"


def skills_and_subagents(layout: Layout, extensions: Sequence[Extension]) -> Iterator[MemoryFile]:
    finder, home = layout.finder, layout.folder.parent
    own: list[tuple[Tier, Path, Verdict | None]] = [(Tier.GLOBAL, home, None)]
    if finder.disk.real(home) != finder.project:
        own.insert(0, (Tier.PROJECT, finder.project, layout.settings.untrusted))
    added = [
        (Tier.EXTENSION, root, verdict if verdict.status is Status.NOT_LOADED else None)
        for root, verdict, _ in extensions
    ]
    shared = [(tier, top / name, off) for tier, top, off in own for name in (".agents", ".gemini")]
    skills = (
        _skill(layout, tier, path, off)
        for tier, folder, off in [*shared, *reversed(added)]
        for path in _skill_paths(layout, folder / "skills")
    )
    yield from first_of_each_name(finder, skills)
    subagents = (
        _subagent(layout, tier, folder / "agents" / entry.name, entry.is_link, off)
        for tier, folder, off in [*((tier, top / ".gemini", off) for tier, top, off in own), *added]
        for entry in sorted(finder.disk.entries(folder / "agents"))
        if entry.name.endswith(".md") and not entry.name.startswith("_")
    )
    yield from first_of_each_name(finder, subagents)


def _skill_paths(layout: Layout, folder: Path) -> list[Path]:
    lone = [folder / "SKILL.md"] if "SKILL.md" in layout.finder.disk.names(folder) else []
    return [*lone, *(path for path in skill_files(layout.finder, folder) if not path.parent.name.startswith("."))]


def skill_name(fields: dict[str, Any]) -> str:
    """From its front matter. Empty if Gemini CLI skips the skill."""
    return re.sub(r'[:\\/<>*?"|]', "-", string(fields.get("name"))) if "description" in fields else ""


def _skill(layout: Layout, tier: Tier, path: Path, off: Verdict | None) -> Skill:
    settings = layout.settings
    fields = front_matter(layout.finder.disk.read(path).text)
    name = skill_name(fields)
    if not name:
        off = off or not_loaded("Gemini CLI skips a skill without a name and a description.", "invalid")
    elif settings.value("skills", "enabled") is False:
        off = off or not_loaded("skills.enabled is false.", "disabled")
    elif name.lower() in map(str.lower, settings.from_every_file("skills", "disabled")):
        off = off or not_loaded("skills.disabled lists it.", "disabled")
    entry = as_element("skill", name=name, description=string(fields.get("description")), location=str(path))
    return Skill(tier, path, "skill", name, entry, off)


def _subagent(layout: Layout, tier: Tier, path: Path, is_link: bool, off: Verdict | None) -> Skill:
    settings, content = layout.settings, layout.finder.disk.read(path)
    fields = front_matter(content.text)
    name, description = string(fields.get("name")), string(fields.get("description"))
    unknown = [] if "agent_card_url" in fields else sorted(set(fields) - set(_SUBAGENT_FIELDS.split()))
    if is_link:
        off = off or not_loaded("Gemini CLI skips a subagent that is a link.", "link")
    elif not re.fullmatch(r"[a-z0-9_-]+", name) or not description:
        off = off or not_loaded("Gemini CLI skips a subagent without a lower-case name and a description.", "invalid")
    elif unknown or not isinstance(fields.get("tools", []), list):
        off = off or not_loaded(f"Gemini CLI rejects its field {(unknown or ['tools'])[0]}.", "invalid")
    elif settings.value("experimental", "enableAgents") is False:
        off = off or not_loaded("experimental.enableAgents is false.", "disabled")
    elif settings.value("agents", "overrides", name, "enabled") is False:
        off = off or not_loaded("agents.overrides disables it.", "disabled")
    elif tier is Tier.PROJECT and not _is_acknowledged(layout, name, content.as_utf8):
        off = off or not_loaded("Gemini CLI asks you to acknowledge a new or changed subagent.", "not acknowledged")
    return Skill(tier, path, "subagent", name, as_element("subagent", name=name, description=description), off)


def _is_acknowledged(layout: Layout, name: str, text: str) -> bool:
    known = layout.finder.disk.json_or_empty(layout.folder / "acknowledgments/agents.json")
    return bool(lookup(known, str(layout.finder.project), name) == hashlib.sha256(text.encode()).hexdigest())
