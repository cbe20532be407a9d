"""Change one setting in an agent's JSON file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._disk.draft import Draft
from .._text.errors import Refusal
from .._text.json_edit import with_value


def write_setting(draft: Draft, path: Path, keys: Sequence[str], value: object, comments: bool = False) -> None:
    try:
        draft.write(path, with_value(draft.text(path) or "", keys, value, comments))
    except ValueError as error:
        raise Refusal(f"Cannot edit {path}: {error}.") from None
