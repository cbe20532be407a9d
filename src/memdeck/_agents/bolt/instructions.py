"""The instruction files that Bolt reads, its own and other agents'."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ..._system.environment import is_below
from ..._text.structured import lookup
from ..finder import Finder
from ..memory import MemoryFile, Tier, loaded, not_loaded, on_demand

NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")
_OTHER_AGENTS = ("GEMINI.md", "QWEN.md", "CONVENTIONS.md", ".rules", ".cursorrules", ".github/copilot-instructions.md")


def instruction_files(finder: Finder, config: Path, root: Path) -> Iterator[MemoryFile]:
    read = finder.disk.read
    own, borrowed = config / NAMES[0], finder.env.home / ".claude/CLAUDE.md"
    yield from finder.existing(Tier.GLOBAL, own, loaded("Global instructions load in every project."))
    if not read(own).exists:
        yield from finder.existing(Tier.GLOBAL, borrowed, loaded(f"Bolt reads it because there is no {own}."))
    folders = [folder for folder in (finder.project, *finder.project.parents) if is_below(folder, root)]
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
    nested = {path.parent: path for name in reversed(NAMES) for path in finder.tree.named(name) if path.name == name}
    for path in sorted(path for folder, path in nested.items() if folder != finder.project):
        yield finder.file(Tier.PROJECT, path, on_demand("It is attached when a file below its folder is read."))


def _reads_other_agents_rules(finder: Finder, folders: list[Path]) -> bool:
    compat = None
    for path in (
        folder / f"{stem}.{suffix}"
        for folder in folders
        for stem in ("opencode", "bolt")
        for suffix in ("json", "jsonc")
    ):
        settings = finder.read_json(
            path, "memdeck takes Bolt's defaults.", lambda path: finder.disk.json(path, comments=True)
        )
        compat = settings.get("compat", compat)
    return compat is not False and lookup(compat, "rules") is not False
