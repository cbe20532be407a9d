"""The instruction files that Bolt reads, its own and other agents'."""

from collections.abc import Iterator
from pathlib import Path

from ..._text.structured import lookup
from ..finder import Finder
from ..folders import folders_up, why_not_edited
from ..memory import MemoryFile, Tier, loaded, not_loaded
from ..opencode.inherited import files_of_one_name, global_file, nested_files
from ..settings import Layer, LayeredSettings

_SETTINGS = ("opencode.json", "opencode.jsonc", "bolt.json", "bolt.jsonc")
_OTHER_AGENTS = ("GEMINI.md", "QWEN.md", "CONVENTIONS.md", ".rules", ".cursorrules", ".github/copilot-instructions.md")


def instruction_files(finder: Finder, config: Path, root: Path) -> Iterator[MemoryFile]:
    yield from global_file(finder, config)
    folders = folders_up(finder.project, root)
    own = files_of_one_name(finder, folders)
    yield from own
    sent = {file.content.data for file in own if file.is_sent}
    names = _OTHER_AGENTS if _reads_other_agents_rules(finder, [config, *reversed(folders)]) else ()
    for path in (folder / name for name in names for folder in folders):
        content = finder.disk.read(path)
        verdict = loaded("Bolt reads other agents' rules too, unless its compat setting is false.")
        if content.data in sent:
            verdict = not_loaded("Another file with the same content loads.", "identical")
        if content.exists:
            file = finder.file(Tier.PROJECT, path, verdict, locked=why_not_edited(content, path))
            if file.is_sent:
                sent.add(content.data)
            yield file
    yield from nested_files(finder)


def _reads_other_agents_rules(finder: Finder, folders: list[Path]) -> bool:
    paths = (folder / name for folder in folders for name in _SETTINGS)
    layers = [Layer(path, finder.read_json(path, "memdeck takes Bolt's defaults.", comments=True)) for path in paths]
    compat = LayeredSettings(layers).value("compat")
    return compat is not False and lookup(compat, "rules") is not False
