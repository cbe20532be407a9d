"""The instruction files that Bolt reads, its own and other agents'."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..._text.structured import lookup
from ..finder import Finder
from ..folders import GLOBAL_INSTRUCTIONS, folders_up, nested_folders
from ..memory import MemoryFile, Tier, loaded, not_loaded, on_demand
from ..settings import Layer, LayeredSettings

NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")
_SETTINGS = ("opencode.json", "opencode.jsonc", "bolt.json", "bolt.jsonc")
_OTHER_AGENTS = ("GEMINI.md", "QWEN.md", "CONVENTIONS.md", ".rules", ".cursorrules", ".github/copilot-instructions.md")


def instruction_files(finder: Finder, config: Path, root: Path) -> Iterator[MemoryFile]:
    read = finder.disk.read
    own, borrowed = config / NAMES[0], finder.env.home / ".claude/CLAUDE.md"
    yield from finder.existing(Tier.GLOBAL, own, GLOBAL_INSTRUCTIONS)
    if not read(own).exists:
        yield from finder.existing(Tier.GLOBAL, borrowed, loaded(f"Bolt reads it because there is no {own}."))
    folders = folders_up(finder.project, root)
    first = next((name for name in NAMES if any(read(folder / name).exists for folder in folders)), None)
    reads_others = _reads_other_agents_rules(finder, [config, *reversed(folders)])
    sent: set[bytes | None] = set()
    for name in (*NAMES, *(_OTHER_AGENTS if reads_others else ())):
        for path in (folder / name for folder in folders if read(folder / name).exists):
            if name == first:
                verdict = loaded(f"It is the first of {', '.join(NAMES)} that this project has.")
            elif name in NAMES:
                verdict = not_loaded(f"Bolt reads {first} instead.", f"hidden by {first}")
            elif read(path).data in sent:
                verdict = not_loaded("Another file with the same content loads.", "identical")
            else:
                verdict = loaded("Bolt reads other agents' rules too, unless its compat setting is false.")
            file = finder.file(Tier.PROJECT, path, verdict, locked="" if name.endswith(".md") else "it is not Markdown")
            if file.is_sent:
                sent.add(file.content.data)
            yield file
    verdict = on_demand("It is attached when a file below its folder is read.")
    for folder in nested_folders(finder.view, NAMES):
        yield from islice((file for name in NAMES for file in finder.existing(Tier.PROJECT, folder / name, verdict)), 1)


def _reads_other_agents_rules(finder: Finder, folders: list[Path]) -> bool:
    paths = (folder / name for folder in folders for name in _SETTINGS)
    layers = [Layer(path, finder.read_json(path, "memdeck takes Bolt's defaults.", comments=True)) for path in paths]
    compat = LayeredSettings(layers).value("compat")
    return compat is not False and lookup(compat, "rules") is not False
