"""Regular expressions that cost nothing until they are used."""

import re
from typing import cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self._source = pattern, flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(*self._source), name)
        setattr(self, name, value)
        return value


def on_first_use(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """In place of `re.compile`, in a module that every start imports. Most starts use few of its patterns."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))
