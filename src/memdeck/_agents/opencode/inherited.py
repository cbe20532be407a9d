"""OpenCode's folders and its choice among instruction files, which its fork Bolt has kept."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ..._disk.project_view import ProjectView
from ..._system.environment import Environment
from ..finder import Finder
from ..folders import GLOBAL_INSTRUCTIONS, nested_folders
from ..memory import MemoryFile, Tier, loaded, not_loaded, on_demand

NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")


def usual_config(env: Environment) -> Path:
    return (env.path("XDG_CONFIG_HOME") or env.home / ".config") / "opencode"


def config_folder(env: Environment) -> Path:
    return env.path("OPENCODE_CONFIG_DIR") or usual_config(env)


def data_home(env: Environment) -> Path:
    return env.path("XDG_DATA_HOME") or env.home / ".local/share"


def state_home(env: Environment) -> Path:
    return env.path("XDG_STATE_HOME") or env.home / ".local/state"


def is_disabled(env: Environment, part: str) -> bool:
    return env.variables.get(f"OPENCODE_DISABLE_{part}", "").lower() in ("1", "true")


def has_bolt_run(view: ProjectView) -> bool:
    """The `opencode` folders alone do not say which of the two made them, and another program is named `bolt` too."""
    data, config, exists = data_home(view.env), config_folder(view.env), view.disk.exists
    if any(map(exists, (data / "opencode/memory", data / "bolt", config / "bolt.json", config / "bolt.jsonc"))):
        return True
    return exists(data / "opencode") and _is_on_the_path(view, "bolt") and not has_opencode(view)


def has_opencode(view: ProjectView) -> bool:
    return view.disk.exists(view.env.home / ".opencode/bin") or _is_on_the_path(view, "opencode")


def _is_on_the_path(view: ProjectView, name: str) -> bool:
    from ..._system.programs import find_program  # Late: most starts are without these two agents.

    return bool(find_program(name, view.env.variables))


def global_file(finder: Finder, config: Path, names: Sequence[str] = NAMES) -> Iterator[MemoryFile]:
    own, borrowed = config / NAMES[0], finder.env.home / ".claude/CLAUDE.md"
    yield from finder.existing(Tier.GLOBAL, own, GLOBAL_INSTRUCTIONS)
    if borrowed.name in names and not finder.disk.read(own).exists:
        verdict = loaded(f"{finder.title} reads it because there is no {own}.")
        yield from finder.existing(Tier.GLOBAL, borrowed, verdict)


def files_of_one_name(finder: Finder, folders: Sequence[Path], names: Sequence[str] = NAMES) -> list[MemoryFile]:
    """The first name that any of the folders has hides the other names in all of them."""
    found = [folder / name for name in names for folder in folders if finder.disk.read(folder / name).exists]
    first = found[0].name if found else ""
    chosen = loaded(f"It is the first of {', '.join(names)} that this project has.")
    hidden = not_loaded(f"{finder.title} reads {first} instead.", f"hidden by {first}")
    return [finder.file(Tier.PROJECT, path, chosen if path.name == first else hidden) for path in found]


def nested_files(finder: Finder, names: Sequence[str] = NAMES) -> Iterator[MemoryFile]:
    verdict = on_demand("It is attached when a file below its folder is read.")
    for folder in nested_folders(finder.view, names):
        yield from islice((file for name in names for file in finder.existing(Tier.PROJECT, folder / name, verdict)), 1)
