"""What is changed besides memory: an agent's switch, the theme, and kept text that is no longer needed."""

from pathlib import Path

from .._agents.agent import Agent
from .._disk.draft import Draft
from .._disk.plan import Plan, Purpose
from .._disk.view import Disk
from .._text.errors import Refusal
from .._text.structured import require_version, yaml_mapping, yaml_scalar
from .._text.yaml_edit import with_value
from .writing.action import Action


def flip_switch(action: Action, agent: Agent) -> str:
    switch = agent.switch()
    if switch.flip is None:
        raise Refusal(f"memdeck cannot switch that. {switch.reason}")
    switch.flip(action.draft)
    return f"Turn {agent.title}'s {switch.name.lower()} {'off' if switch.is_on else 'on'}"


def remember_theme(config: Path, version: int, theme: str) -> Plan:
    """Save it in config.yaml, where nothing else changes."""
    draft = Draft(Disk())
    text = draft.text(config) or f"version: {version}\n"
    try:
        require_version(settings := yaml_mapping(text), version)
        edited = with_value(text, "theme", yaml_scalar(theme))
        if yaml_mapping(edited) != {**settings, "theme": theme}:
            raise ValueError("its theme is not on a line of its own")
    except ValueError as error:
        raise Refusal(f"The theme is not saved in {config}: {error}.") from None
    draft.write(config, edited, Purpose.OWN)
    return draft.plan("Choose a theme")._replace(is_recorded=False)


def drop_unsaved(kept: Path) -> Plan:
    draft = Draft(Disk())
    draft.remove(kept, Purpose.OWN)
    return draft.plan("Drop the kept text")._replace(is_recorded=False)
