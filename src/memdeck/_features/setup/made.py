"""What setting up has made on the way, so that removing takes away that and no more. Format 1.

There is one JSON file for each file, folder, and object or list in a settings file, that was not there before.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..._core.store.history import digest
from ..._disk.draft import PRIVATE_FILE
from ..._disk.plan import Purpose
from ..._system.environment import real
from ..._text.errors import Refusal
from ..._text.json_edit import Keys, with_value, without_value
from ..._text.structured import json_object, json_or_empty
from ..writing.action import Action

VERSION = 1


def note_made(action: Action, path: Path, keys: Keys = (), **more: object) -> None:
    record = {"version": VERSION, "path": str(path), "keys": keys, **more}
    action.draft.write(_record(action, path, keys), json.dumps(record), Purpose.OWN, PRIVATE_FILE)


def take_made(action: Action, path: Path, keys: Keys = ()) -> dict[str, Any]:
    """Its record, which goes. Empty if setting up did not make it."""
    record = json_or_empty(action.draft.text(_record(action, path, keys)) or "")
    if record.get("version") != VERSION:
        return {}
    action.draft.remove(_record(action, path, keys), Purpose.OWN)
    return record


def _record(action: Action, path: Path, keys: Keys) -> Path:
    return action.snapshot.env.state_folder / "setup" / f"{digest([str(path), *keys])}.json"


def put_file(action: Action, path: Path, text: str) -> None:
    for folder in path.parents:
        if not os.path.lexists(folder):
            note_made(action, folder)
    action.draft.write(path, text)


def take_file(action: Action, path: Path) -> None:
    """With the folders that were made for it, if they hold nothing else."""
    action.draft.remove(path)
    for folder in path.parents:
        going = {step.path for step in action.draft.steps if step.after is None}
        rest = {real(folder) / name for name in action.snapshot.disk.names(folder)} - going
        if rest or os.path.islink(folder) or not take_made(action, folder):
            break
        action.draft.remove(folder)


def put_setting(action: Action, path: Path, keys: Keys, value: object, comments: bool) -> None:
    before = action.draft.text(path)
    try:
        text = with_value(before or "", keys, value, comments)
    except ValueError as error:
        raise Refusal(f"Cannot edit {path}: {error}.") from None
    settings = json_object(before, comments) if before and before.strip() else None
    for depth in range(len(keys)):
        if _at(settings, keys[:depth]) is None:
            note_made(action, path, keys[:depth], **({} if depth else {"was": before}))
    put_file(action, path, text)


def take_setting(action: Action, path: Path, keys: Sequence[str | int]) -> None:
    """With the objects and lists that were made for it, and the file too, if they hold nothing else."""
    text = without_value(action.draft.text(path) or "", keys)
    while (keys := keys[:-1]) and not _at(json_object(text, comments=True), keys) and take_made(action, path, keys):
        text = without_value(text, keys)
    record = take_made(action, path) if text.strip() == "{}" else {}
    was = record.get("was", text)
    if isinstance(was, str):
        action.draft.write(path, was)
    else:
        take_file(action, path)


def _at(value: Any, keys: Keys) -> Any:
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
