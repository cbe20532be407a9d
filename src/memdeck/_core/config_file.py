"""config.yaml. Format 1."""

from pathlib import Path
from typing import Any

from .._disk.reading import read_content
from .._system.environment import Environment
from .._text.structured import require_version, yaml_mapping

VERSION = 1
SETTINGS = ("version", "theme", "keys", "meaning", "transcripts")
ON, OFF = ("true", "yes", "on"), ("false", "no", "off")


def config_path(env: Environment) -> Path:
    return env.config_folder / "config.yaml"


def read_settings(env: Environment) -> dict[str, Any]:
    """Raises ValueError."""
    content = read_content(config_path(env))
    if content.problem:
        raise ValueError(content.problem)
    settings = yaml_mapping(content.text) if content.exists else {}
    require_version(settings, VERSION)
    return settings


def why_transcripts_are_not_read(env: Environment) -> str:
    """Empty if they are. A setting that cannot be read may have been meant to turn them off."""
    try:
        value = str(read_settings(env).get("transcripts", "true")).lower()
    except ValueError as error:
        return f"Transcripts are not read, since {config_path(env)} cannot be used: {error}."
    if value in ON:
        return ""
    how = "turns that off" if value in OFF else "has neither true nor false for transcripts"
    return f"Transcripts are not read: {config_path(env)} {how}."
