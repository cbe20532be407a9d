"""The files of the agents and of memdeck that still hold a text. They are only ever read."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from .._disk.streaming import files_in, holds_any
from .._store.config_file import why_transcripts_are_not_read
from .snapshot import Snapshot


def agents_files(snapshot: Snapshot) -> list[Path]:
    """Transcripts, logs and copies are spread all over an agent's folders, so everything there is looked at."""
    if why_transcripts_are_not_read(snapshot.env):
        return []
    folders = dict.fromkeys(folder for agent in snapshot.agents for folder in agent.own_folders())
    return sorted({path for folder in folders for path in files_in(folder)})


def holding(paths: Iterable[Path], texts: Collection[str]) -> Iterator[Path]:
    needles = {spelling for text in texts for spelling in _spellings(text)}
    for path in paths:
        with contextlib.suppress(OSError):
            if holds_any(path, needles):
                yield path


def _spellings(text: str) -> set[bytes]:
    """As it is, in JSON, and in JSON within JSON, as when one chat has read another."""
    once = {json.dumps(text, ensure_ascii=is_ascii)[1:-1] for is_ascii in (False, True)}
    twice = {json.dumps(each, ensure_ascii=False)[1:-1] for each in once}
    return {each.encode("utf-8", "replace") for each in (text, *once, *twice)}


def files_with(snapshot: Snapshot, text: str) -> list[Path]:
    """Memory files are compared as text, since they may be in any encoding."""
    memory = [file.source for agent in snapshot.agents for file in agent.files if text in file.content.text]
    others = [*agents_files(snapshot), *sorted(files_in(snapshot.env.state_folder))]
    return list(dict.fromkeys([*memory, *holding(others, [text])]))
