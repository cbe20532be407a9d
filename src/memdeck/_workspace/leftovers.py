"""The files of the agents and of memdeck that still hold a text. They are only ever read."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from .._disk.reading import is_absence
from .._disk.streaming import files_in, holds_any
from .._model.display import count, first_few
from .._model.redaction import spellings
from .._store.config_file import why_transcripts_are_not_read
from .snapshot import Snapshot


class Leftovers:
    def __init__(self, snapshot: Snapshot, texts: Iterable[str]) -> None:
        """Elsewhere a text's lines may be indented or numbered, so its longest stands for it."""
        self._snapshot = snapshot
        self._lines = {max(text.split("\n"), key=len).strip() for text in texts} - {""}
        self._needles = {each.encode("utf-8", "replace") for line in self._lines for each in spellings(line)}
        self._unread: list[str] = []
        self._why_not_read = why_transcripts_are_not_read(snapshot.env)

    def in_memory(self) -> list[Path]:
        """Compared as text, since they may be in any encoding."""
        files = (file for agent in self._snapshot.agents for file in agent.files)
        return [file.source for file in files if any(line in file.content.text for line in self._lines)]

    def with_the_agents(self) -> list[Path]:
        """Transcripts, logs and copies are spread all over an agent's folders, so everything there is looked at."""
        agents = () if self._why_not_read else self._snapshot.agents
        loose = [path for agent in agents for path in agent.loose_files()]
        return self._holding([*loose, *self._below(folder for agent in agents for folder in agent.own_folders())])

    def with_memdeck(self) -> list[Path]:
        return self._holding(self._below([self._snapshot.env.state_folder]))

    def gaps(self) -> list[str]:
        """What the searches so far have not looked at."""
        if self._why_not_read:
            return [f"{self._why_not_read} They may still hold it."]
        unread = f"{count(len(self._unread), 'file or folder', 'files or folders')} could not be read"
        return [f"{unread}, and may still hold it: {first_few(self._unread)}"] if self._unread else []

    def _below(self, folders: Iterable[Path]) -> list[Path]:
        return [path for folder in set(folders) for path in files_in(folder, self._note)]

    def _holding(self, paths: Iterable[Path]) -> list[Path]:
        found = []
        for path in sorted(set(paths)):
            try:
                if holds_any(path, self._needles):
                    found.append(path)
            except OSError as error:
                self._note(error)
        return found

    def _note(self, error: OSError) -> None:
        if not is_absence(error):
            self._unread.append(str(error.filename))
