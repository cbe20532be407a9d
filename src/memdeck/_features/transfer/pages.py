"""Private memory apart from its machine: files by their names in the memory folder, with stand-ins for full paths."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._core.imported import private_main
from ..._system.environment import is_below, real
from ..._system.paths import SEPARATORS, folder_pattern, slashed

MEMORY, PROJECT, HOME = "$MEMDECK_MEMORY", "$MEMDECK_PROJECT", "$MEMDECK_HOME"
_NAME = r"(?=_*(?:MEMORY|PROJECT|HOME)\b)"
_SUBAGENTS = "_subagents"
_COPIED = (Role.INDEX, Role.NOTE, Role.INSTRUCTIONS, Role.IMPORT)


class Page(NamedTuple):
    name: str
    text: str
    is_note: bool


class Source(NamedTuple):
    """One agent's pages."""

    title: str
    agent: str  # Empty for a copied folder.
    pages: Sequence[Page]


def memory_folder(agent: Agent, subagent: str = "") -> Path | None:
    main = private_main(agent, subagent)
    return main.parent if main else None


def private_files(agent: Agent, subagent: str = "") -> dict[str, MemoryFile]:
    """Those in its memory folder, or in its subagent's, by their names there."""
    folder = memory_folder(agent, subagent)
    own = (file for file in agent.memory_files if file.tier is Tier.PRIVATE and file.role in _COPIED)
    inside = (file for file in own if folder and is_below(file.path, folder) and file.content.exists)
    return {file.path.relative_to(folder or "").as_posix(): file for file in inside}


def exported_files(agent: Agent) -> dict[str, MemoryFile]:
    """`private_files`, and each subagent's under a name that `own_name` takes apart again."""
    found = private_files(agent)
    for subagent in sorted({file.subagent for file in agent.memory_files} - {""}):
        found |= {f"{_SUBAGENTS}/{subagent}/{name}": file for name, file in private_files(agent, subagent).items()}
    return found


def own_name(exported: str) -> tuple[str, str]:
    """The subagent, if the file is of one, and its name in the memory folder."""
    within = re.fullmatch(f"{_SUBAGENTS}/([^/]+)/(.+)", exported)
    return (within[1], within[2]) if within else ("", exported)


def by_subagent(pages: Sequence[Page]) -> dict[str, list[Page]]:
    """The agent's own are under the empty name."""
    found: dict[str, list[Page]] = {}
    for page in pages:
        subagent, name = own_name(page.name)
        found.setdefault(subagent, []).append(page._replace(name=name))
    return found


def private_files_elsewhere(agent: Agent) -> list[MemoryFile]:
    inside = {file.path for file in exported_files(agent).values()}
    own = (file for file in agent.memory_files if file.tier is Tier.PRIVATE and file.role in _COPIED)
    return [file for file in own if file.path not in inside and memory_folder(agent)]


def _places(agent: Agent) -> dict[str, Path]:
    places = {MEMORY: memory_folder(agent), PROJECT: agent.project, HOME: agent.env.home}
    return {stand_in: path for stand_in, path in places.items() if path}


def escaped(text: str) -> str:
    """Text that only looks like a stand-in gets one more underscore, which `local` takes away."""
    return re.sub(rf"\$MEMDECK_{_NAME}", "$MEMDECK__", text)


def portable(agent: Agent, text: str) -> str:
    text = escaped(text)
    spellings = {(path, stand_in) for stand_in, place in _places(agent).items() for path in (place, real(place))}
    for path, stand_in in sorted(spellings, key=lambda each: (-len(each[0].parts), each[1] == HOME)):
        for spelled in {str(path), str(path).replace(" ", "%20")} if path.name else ():
            text = re.sub(rf"(?<![\w.~$-]){_pattern(spelled)}(?![\w-]|\.\w)", stand_in, text)
    return re.sub(rf"\$MEMDECK_{_NAME}[A-Z]+[{SEPARATORS}][^\s`]*", lambda path: slashed(path[0]), text)


def _pattern(folder: str) -> str:
    """Without the separator at its end."""
    return re.sub(r"(?:\[/\\\\\]|/)(\)?)\Z", r"\1", folder_pattern(folder))


def local(agent: Agent, text: str) -> str:
    """The opposite of `portable`."""
    places = _places(agent)

    def path(match: re.Match[str]) -> str:
        whole = slashed(places[match["place"]]) + match["rest"]
        if match["link"]:
            return match["link"] + whole.replace(" ", "%20")
        return whole.replace("/", str(Path("/")))

    either = "|".join(map(re.escape, places))
    text = re.sub(rf"(?P<link>\]\(|file://)?(?P<place>{either})\b(?P<rest>(?:/[\w.-]+)*/?)", path, text)
    return re.sub(rf"\$MEMDECK__{_NAME}", "$MEMDECK_", text)
