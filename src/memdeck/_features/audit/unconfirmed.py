"""What an audit has yet to go through."""

from __future__ import annotations

from ..._agents.memory import MemoryFile, Role
from ..._core.place import FileFact, Place
from ..._core.snapshot import Snapshot
from .confirmed import Confirmed

_AUDITED_ROLES = (Role.INSTRUCTIONS, Role.IMPORT, Role.INDEX, Role.NOTE)


def confirmed_in(snapshot: Snapshot) -> Confirmed:
    return Confirmed(snapshot.env.state_folder, snapshot.disk, snapshot.project)


def is_audited(file: MemoryFile) -> bool:
    return file.role in _AUDITED_ROLES and not file.locked


def unconfirmed(snapshot: Snapshot) -> list[FileFact]:
    confirmed = confirmed_in(snapshot)
    files = filter(is_audited, snapshot.files)
    return [Place(file, fact) for file in files for fact in file.document.facts if fact.text not in confirmed]
