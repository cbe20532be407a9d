"""Where Claude Code leaves text outside its config folder."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ..._system import by_system
from ..._system.environment import Environment
from ..._system.files import user_number


def outside_config(env: Environment) -> Iterator[Path]:
    """Its state file with the backups, the output of background commands, and the logs of MCP servers."""
    yield from env.home.glob(".claude.json*")
    scratch = by_system(linux=f"claude-{user_number()}", macos=f"claude-{user_number()}", windows="claude")
    yield from env.temporary_files(scratch)
    if chosen := env.path("CLAUDE_CODE_TMPDIR"):
        yield chosen / scratch
    caches = by_system(
        linux=env.path("XDG_CACHE_HOME") or env.home / ".cache",
        macos=env.home / "Library/Caches",
        windows=env.path("LOCALAPPDATA") or env.home / "AppData/Local",
    )
    yield caches / "claude-cli-nodejs"
