"""The hook that runs `memdeck notice` when an agent starts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..._agents.agent import Agent
from ..._agents.parts import StartHooks
from ..._system.programs import own_command_line
from ..._text.errors import Refusal
from ..._text.structured import json_object, lookup, string
from ..writing.action import Action
from .made import put_setting, take_setting
from .piece import Piece, State

_KEYS = "hooks", "SessionStart"
# One program, quoted or not, and nothing chained to it: a line that does more is the user's own.
_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s;&|'"])"""
_OURS = re.compile(rf"""(?:& )?(?:{_WORD}+(?: -P)? -m memdeck|(?=.*memdeck(?:\.exe)?['"]? notice$){_WORD}+) notice""")


class NoticeHook(Piece):
    part = "notice"
    about = "A line when the agent starts, if something waits"

    def __init__(self, agent: Agent, hooks: StartHooks) -> None:
        self._hooks = hooks
        self._command = f"{own_command_line(agent.uses_powershell)} notice"
        try:
            commands = {command for _, _, command in _ours(self._groups(agent.disk.read(hooks.path).text))}
            state = State.SET_UP if self._command in commands else State.DIFFERS if commands else State.ABSENT
        except ValueError:
            state = State.UNKNOWN
        super().__init__(agent, hooks.path, State.UNKNOWN if agent.disk.read(hooks.path).error else state)

    @classmethod
    def of(cls, agent: Agent) -> NoticeHook | None:
        hooks = agent.start_hooks()
        return cls(agent, hooks) if hooks else None

    @staticmethod
    def _groups(text: str) -> list[Any]:
        groups = lookup(json_object(text if text.strip() else "{}", comments=True), *_KEYS)
        return groups if isinstance(groups, list) else []

    def _drafted_groups(self, action: Action) -> list[Any]:
        try:
            return self._groups(action.draft.text(self.path) or "")
        except ValueError as error:
            raise Refusal(f"Cannot edit {self.path}: {error}.") from None

    def put_in(self, action: Action) -> None:
        hooks, groups = self._hooks, self._drafted_groups(action)
        if found := next(_ours(groups), None):
            put_setting(action, self.path, (*_KEYS, found[0], "hooks", found[1], "command"), self._command, True)
        else:  # At the end, since an agent may know the hooks that the user trusts by their places.
            put_setting(action, self.path, (*_KEYS, len(groups)), hooks.group(self._command), hooks.has_comments)
        if hooks.caveat:
            action.warn(hooks.caveat)

    def take_out(self, action: Action) -> None:
        while found := next(_ours(groups := self._drafted_groups(action)), None):
            group, place, _ = found
            is_alone = len(groups[group]["hooks"]) == 1
            take_setting(action, self.path, (*_KEYS, group) if is_alone else (*_KEYS, group, "hooks", place))


def _ours(groups: list[Any]) -> Iterator[tuple[int, int, str]]:
    """Each with the number of its group, its place there and its command."""
    for number, group in enumerate(groups):
        hooks = lookup(group, "hooks")
        for place, hook in enumerate(hooks if isinstance(hooks, list) else ()):
            if _OURS.fullmatch(command := string(lookup(hook, "command"))):
                yield number, place, command
