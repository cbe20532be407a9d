"""What Gemini CLI loads and Antigravity does not: plain imports, and the private memory."""

from collections.abc import Iterator
from pathlib import Path

from ..._disk.repository import top_of
from ..._system.environment import is_below, real
from ..._system.paths import path_from, slashed
from ..agent import Agent
from ..gemini.imports import numbered_imports
from ..gemini.layout import INDEX, Layout
from ..memory import MemoryFile, Role, Status, Tier, not_loaded
from ..parts import LeftBehind
from .includes import NAMES, Includes

_RULE = ".agents/rules/gemini-memory.local.md"


def private_memory(agent: Agent) -> Iterator[MemoryFile]:
    verdict = not_loaded("It is Gemini CLI's private memory, which Antigravity does not read.", "left behind")
    return agent.finder.existing(Tier.PRIVATE, Layout(agent.finder).memory_source / INDEX, verdict)


def lost_memory(agent: Agent) -> Iterator[LeftBehind]:
    for file in agent.memory_files:
        if file.tier is Tier.PRIVATE and not file.is_sent and file.document.facts:
            home, rule = agent.env.home, agent.project / _RULE
            folder = file.path.parent
            address = f"~/{path_from(home, folder)}" if is_below(folder, home) else slashed(folder)
            text = f"---\ntrigger: always_on\n---\n@[Private memory]({address}/{INDEX})\n\n"
            text += f"The notes that this memory links to are in `{address}/`.\n"
            message = "Antigravity does not load this private memory of Gemini CLI's."
            yield LeftBehind(file, message, text, new_file=None if agent.disk.exists(rule) else rule)


def lost_imports(agent: Agent, includes: Includes) -> Iterator[LeftBehind]:
    """The fix keeps each import, which other agents follow. It names nested ones too, as an include goes one deep."""
    loading = [file for file in agent.memory_files if file.status is not Status.NOT_LOADED]
    at_startup = {file.content.path for file in loading if file.is_sent}
    for file in loading:
        if file.path.name not in NAMES or file.role is Role.IMPORT or "@" not in file.content.text:
            continue
        labelled = [(each.line, each.written, each.name) for each in includes.mentions(file.content.text)]
        plain = [(line, match[0], match[1]) for line, match in numbered_imports(file.content.text)]
        had = at_startup if file.is_sent else set(at_startup)
        had |= {file.content.path, *(real(includes.target(file.path, name)) for _, _, name in labelled)}
        bound = real(agent.config) if file.tier is Tier.GLOBAL else top_of(agent.project)
        for line, written, name in sorted([*labelled, *plain]):
            reached = _reached(includes, includes.target(file.path, name), bound)
            if lost := [path for path in reached if real(path) not in had]:
                had.update(map(real, lost))
                names = [path_from(file.path.parent, path) for path in lost]
                message = f"Antigravity follows only @[label](path), one deep, so it does not load {', '.join(names)}."
                mended = " ".join([written, *(f"@[{Path(name).stem}]({name})" for name in names)])
                yield LeftBehind(file, message, mended, line, written)


def _reached(includes: Includes, first: Path, bound: Path) -> list[Path]:
    """A file and all that it imports. Gemini CLI imports nothing from beyond `bound`, so no fix may."""
    found: dict[Path, Path] = {}
    waiting = [first]
    while waiting:
        path = waiting.pop()
        if "\0" in str(path) or not is_below(real(path), bound):
            continue
        content = includes.finder.disk.read(path)
        if content.is_readable and content.path not in found:
            found[content.path] = path
            waiting += reversed([includes.target(path, match[1]) for _, match in numbered_imports(content.text)])
    return list(found.values())
