"""Copy the project's private memory to a folder, or bring an earlier copy up to date."""

import os
import platform
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role
from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._disk.draft import PRIVATE_FILE
from ..._disk.plan import Purpose
from ..._markdown.document import parse
from ..._system.environment import is_below, real
from ..._system.paths import why_unsafe
from ..._text.display import count, first_few
from ..._text.errors import Refusal
from ..._text.secrets import hidden_spans, masked, secret_values
from ..._text.secrets.redaction import REDACTED, Redaction
from ..forgotten.recognising import recogniser_for
from ..writing.action import Action
from . import manifest
from .manifest import Entry, fingerprint, is_behind_a_link
from .pages import exported_files, memory_folder, portable, private_files_elsewhere

_PLACES_NAMED = 20
_ONE_FOR_ALL = "What is global, or in the project's own files, is not exported."


class UpToDate(Refusal):
    """There is nothing to do, and that is no failure."""


class _Copy(NamedTuple):
    file: MemoryFile
    text: str

    @property
    def data(self) -> bytes:
        return self.file.content.encoding.encode(self.text)


def export(action: Action, folder: Path) -> str:
    snapshot, folder = action.snapshot, real(folder)
    _require_fit(snapshot, folder)
    old = manifest.read_manifest(snapshot.disk, folder) or {}
    origin = digest((platform.node(), snapshot.env.home, snapshot.project))
    copies = {f"{agent.name}/{name}": copy for agent in snapshot.agents for name, copy in _copies(action, agent)}
    exported, present = {name.partition("/")[0] for name in copies}, {agent.name for agent in snapshot.agents}
    unread = {f"{agent.name}/{name}" for agent in snapshot.agents for name in exported_files(agent)}
    gone = [
        name
        for name, entry in old.items()
        if name not in unread and name.partition("/")[0] in (present if entry.origin == origin else exported)
    ]
    if not copies and not gone:
        titles = first_few([agent.title for agent in snapshot.agents], len(snapshot.agents))
        raise Refusal(f"There is no private memory of this project in {titles}. {_ONE_FOR_ALL}")
    _require_ours(snapshot, folder, old, copies)
    entries = {name: entry for name, entry in old.items() if name not in gone}
    for name, copy in copies.items():
        entry = Entry(copy.file.role is Role.NOTE, fingerprint(copy.data), origin)
        entries[name] = old[name] if name in old and old[name][:2] == entry[:2] else entry
        if _fingerprint_at(snapshot, folder / name) != entry.sha256:
            mode = 0 if copy.file.content.mode & 0o044 else PRIVATE_FILE
            action.draft.write_bytes(folder / name, copy.data, Purpose.BOOKKEEPING, mode)
    for name in (name for name in gone if os.path.lexists(folder / name)):
        if not is_behind_a_link(folder, name) and _fingerprint_at(snapshot, folder / name) == old[name].sha256:
            action.draft.remove(folder / name, Purpose.BOOKKEEPING)
        else:
            action.warn(f"{folder / name} is no longer in memory, and stays, since it was changed there.")
    _spare_others_facts(action, folder, [name for name in old if old[name].origin != origin], copies)
    if entries != old:
        action.draft.write(folder / manifest.NAME, manifest.packed(entries), Purpose.BOOKKEEPING)
    if not action.draft.steps:
        raise UpToDate(" ".join([f"{folder} is up to date.", *action.draft.warnings]))
    return f"Export {count(len(copies), 'file')} to {snapshot.short(folder)}"


def _require_fit(snapshot: Snapshot, folder: Path) -> None:
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise Refusal(f"{folder} is not a folder.")
    for agent in (*snapshot.agents, *snapshot.unchosen_agents):
        if (own := memory_folder(agent)) and is_below(folder, real(own)):
            raise Refusal(f"{folder} is within {agent.title}'s memory, which would take the copies for notes.")


def _copies(action: Action, agent: Agent) -> Iterator[tuple[str, _Copy]]:
    files, short = exported_files(agent), action.snapshot.short
    values = set().union(action.snapshot.known_secrets, *(secret_values(f.content.text) for f in files.values()))
    redacted, places = Redaction(values), []
    for name, file in files.items():
        text = file.content.text
        reason = file.content.problem or why_unsafe(name) or (without_secrets(name) != name and "its name has a secret")
        if reason:
            action.warn(f"{short(file.path)} is left out: {reason}.")
            continue
        lines = {text.count("\n", 0, secret.start) + 1 for secret in hidden_spans(text)}
        clean = redacted(without_secrets(text))
        places += [f"{short(file.path)}:{line}" for line in sorted(lines)] or [short(file.path)] * (clean != text)
        yield name, _Copy(file, portable(agent, clean))
    if places:
        action.warn(f"Secrets are left out, with {REDACTED} in their place: {first_few(places, _PLACES_NAMED)}.")
    if others := [short(file.path) for file in private_files_elsewhere(agent)]:
        action.warn(f"Left out, as they are not in {agent.title}'s memory folder: {first_few(others)}.")


def without_secrets(text: str) -> str:
    return masked(text, lambda _: REDACTED)


def _fingerprint_at(snapshot: Snapshot, path: Path) -> str:
    data = snapshot.disk.read(path).data
    return "" if data is None else fingerprint(data)


def _require_ours(snapshot: Snapshot, folder: Path, old: Mapping[str, Entry], copies: Mapping[str, _Copy]) -> None:
    strangers = []
    for name, copy in copies.items():
        if is_behind_a_link(folder, name):
            raise Refusal(f"{folder / name} is behind a link, and an export stays within its folder.")
        ours = fingerprint(copy.data), *([old[name].sha256] if name in old else [])
        if os.path.lexists(folder / name) and _fingerprint_at(snapshot, folder / name) not in ours:
            strangers.append(name)
    if strangers:
        raise Refusal(
            f"Nothing was written. In {folder}, no export wrote this as it is now: {first_few(strangers)}. "
            "Import the folder to keep what it says, and then move that away."
        )


def _spare_others_facts(action: Action, folder: Path, foreign: Collection[str], copies: Mapping[str, _Copy]) -> None:
    """The folder may be the only copy of another machine's memory."""
    snapshot = action.snapshot
    texts = [*(copy.text for copy in copies.values()), *(file.content.text for file in snapshot.files)]
    replaced = [snapshot.disk.read(folder / name).text for name in foreign if action.draft.touches(folder / name)]
    kept = {key for text in texts for key in parse(text).by_key} if replaced else set()
    kept |= {key for entry in recogniser_for(snapshot).entries for key in entry.keys}
    if lost := {key for text in replaced for key in parse(text).by_key} - kept:
        action.harm(
            f"{folder} would lose {count(len(lost), 'fact')} that another machine or project exported. "
            "Import the folder first, and decide on what it offers."
        )
