"""The agents that memdeck knows, and enough of each to tell that it is not in use without importing it."""

from pathlib import Path
from typing import NamedTuple

from .._disk.project_view import ProjectView
from .._system.paths import child_of


class Known(NamedTuple):
    """Wherever the agent is present, one of the variables is set or one of the paths exists. A test holds that."""

    module: str
    class_name: str
    variables: tuple[str, ...]
    in_home: tuple[str, ...]
    in_project: tuple[str, ...] = ()  # Or at the top of its repository.

    def has_left_a_sign(self, view: ProjectView, top: Path) -> bool:
        if any(map(view.env.variables.get, self.variables)):
            return True
        paths = [child_of(view.env.home, name) for name in self.in_home]
        paths += [child_of(folder, name) for folder in {view.project, top} for name in self.in_project]
        return any(map(view.disk.exists, paths))


_OPENCODES_VARIABLES = ("OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
_OPENCODES_FOLDERS = (".config/opencode", ".local/share/opencode")

KNOWN = {
    "gemini": Known(".gemini.agent", "GeminiCli", ("GEMINI_CLI_HOME",), (".gemini",), ("GEMINI.md", ".gemini")),
    "claude": Known(
        ".claude.agent", "ClaudeCode", ("CLAUDE_CONFIG_DIR",), (".claude",), ("CLAUDE.md", "CLAUDE.local.md", ".claude")
    ),
    "bolt": Known(".bolt.agent", "Bolt", _OPENCODES_VARIABLES, (*_OPENCODES_FOLDERS, ".local/share/bolt")),
    "codex": Known(".codex.agent", "Codex", ("CODEX_HOME",), (".codex",), (".codex",)),
    "antigravity": Known(
        ".antigravity.agent",
        "Antigravity",
        (),
        (".gemini/config", ".gemini/antigravity", ".gemini/antigravity-cli"),
        (".agents/rules", ".agent/rules"),
    ),
    "copilot": Known(
        ".copilot",
        "Copilot",
        ("COPILOT_HOME",),
        (".copilot",),
        (".github/copilot-instructions.md", ".github/instructions"),
    ),
    "opencode": Known(
        ".opencode.agent",
        "OpenCode",
        _OPENCODES_VARIABLES,
        _OPENCODES_FOLDERS,
        ("opencode.json", "opencode.jsonc", ".opencode"),
    ),
    "qwen": Known(".qwen.agent", "QwenCode", ("QWEN_HOME",), (".qwen",), ("QWEN.md", ".qwen")),
    "cursor": Known(".cursor", "Cursor", (), (".cursor",), (".cursor", ".cursorrules")),
}
