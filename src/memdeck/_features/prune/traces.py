"""The files of the agents and of memdeck that still hold a text. They are only ever read."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..._agents import AGENTS
from ..._core.config_file import why_transcripts_are_not_read
from ..._core.other_files import other_files
from ..._core.projects import Projects
from ..._core.snapshot import Snapshot
from ..._disk.databases import SUFFIXES, rows_hold_any
from ..._disk.reading import is_absence
from ..._disk.streaming import holds_any
from ..._git import GitFailed, store_holds_any
from ..._text.display import count, first_few
from ..._text.secrets.redaction import spellings
from ..checks import team_settings

_COMPRESSED = tuple(f"{kind}{packing}" for kind in (".jsonl", ".json", ".log") for packing in (".zst", ".gz"))


class Traces:
    def __init__(self, snapshot: Snapshot, texts: Iterable[str]) -> None:
        """Elsewhere a text's lines may be indented or numbered, so its longest stands for it."""
        self._snapshot = snapshot
        self._lines = {max(text.split("\n"), key=len).strip() for text in texts} - {""}
        self._needles = {each.encode("utf-8", "replace") for line in self._lines for each in spellings(line)}
        self._unread: list[str] = []
        self._why_not_read = why_transcripts_are_not_read(snapshot.env)

    def in_memory(self) -> list[Path]:
        """The memory files that hold it, in any project. They are compared as text, being in any encoding."""
        projects = Projects(self._snapshot)
        snapshots = self._snapshot, *map(projects.open, projects.mentioning(*self._lines))
        files = [file for snapshot in snapshots for agent in snapshot.agents for file in agent.files]
        files += [other.file for other in other_files(self._snapshot)]
        found = [file.source for file in files if any(line in file.content.text for line in self._lines)]
        team = self._snapshot.top / team_settings.NAME
        return found + self._holding([team, *(file.source for file in files if file.content.error)])

    def with_the_agents(self) -> list[Path]:
        """Transcripts, logs and copies are spread all over an agent's folders, so everything there is looked at.

        An agent that is not in use here may have been given the same text elsewhere.
        """
        agents = [] if self._why_not_read else [agent(self._snapshot.view) for agent in AGENTS.values()]
        return self._holding(path for agent in agents for path in (*agent.own_folders(), *agent.other_places()))

    def with_memdeck(self) -> list[Path]:
        """The files of memdeck's state that hold it, and the copies that a failed editor has left."""
        env = self._snapshot.env
        return self._holding([env.state_folder, *env.temporary_files("memdeck-????????/*.md")])

    def gaps(self) -> list[str]:
        """What the searches so far have not looked at."""
        gaps = [f"{self._why_not_read} They may still hold it."] if self._why_not_read else []
        if self._unread:
            unread = count(len(self._unread), "file or folder", "files or folders")
            gaps.append(f"{unread} could not be read, and may still hold it: {first_few(self._unread, 20)}")
        return gaps

    def _holding(self, places: Iterable[Path]) -> list[Path]:
        found = []
        for path in sorted({path for place in set(places) for path in self._searchable(place)}):
            try:
                if self._holds(path):
                    found.append(path)
            except OSError as error:
                self._note(error)
            except GitFailed:
                self._unread.append(str(path))
        return found

    def _holds(self, path: Path) -> bool:
        if os.path.isdir(path):
            return store_holds_any(path, self._needles, self._snapshot.env)
        if path.name.endswith(_COMPRESSED):
            self._unread.append(str(path))
            return False
        return holds_any(path, self._needles) or (path.suffix in SUFFIXES and rows_hold_any(path, self._needles))

    def _searchable(self, place: Path, follow_links: bool = True) -> Iterator[Path]:
        """Regular files, and git's stores. A folder directly within may be a link to another disk."""
        if os.path.isfile(place):
            yield place
            return
        for parent, folders, names in os.walk(place, onerror=self._note):
            if "HEAD" in names and {"objects", "refs"}.issubset(folders):
                folders.clear()
                yield Path(parent)
                continue
            folders[:] = [name for name in folders if name != "node_modules"]
            yield from filter(os.path.isfile, (Path(parent, name) for name in names))
            if follow_links and parent == str(place):
                for link in filter(os.path.islink, (place / name for name in folders)):
                    yield from self._searchable(link, follow_links=False)

    def _note(self, error: OSError) -> None:
        if not is_absence(error):
            self._unread.append(str(error.filename))
