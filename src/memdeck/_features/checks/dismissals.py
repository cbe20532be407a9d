"""Findings that the user has dismissed: one small file each, named by a hash of what was found. Format 1."""

import json
from collections.abc import Iterable
from pathlib import Path

from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._disk.draft import PRIVATE_FILE, Draft
from ..._disk.plan import Purpose
from ..._text.structured import json_object
from .finding import Finding, identity_of

VERSION = 1
DISMISSED = "dismissed"


def dismissed_digests(snapshot: Snapshot) -> set[str]:
    """Of each dismissed finding's identity."""
    return {name.removesuffix(".json") for name in snapshot.disk.names(snapshot.env.state_folder / DISMISSED)}


def add_dismissal(snapshot: Snapshot, draft: Draft, finding: Finding) -> None:
    path = snapshot.env.state_folder / DISMISSED / f"{digest(finding.identity)}.json"
    note = json.dumps({"version": VERSION, "rule": finding.rule, "path": str(finding.path)})
    draft.write_bytes(path, note.encode(), Purpose.OWN, PRIVATE_FILE)


def is_about(path: Path, note: str, facts: Iterable[str]) -> bool:
    """Whether the dismissal at `path` is of a finding in one of these facts."""
    try:
        fields = json_object(note)
    except ValueError:
        return False
    return any(path.stem == digest(identity_of(fields.get("rule"), fields.get("path"), fact)) for fact in facts)
