"""How often the files that a fact names have been changed since it was written."""

import contextlib
from collections import defaultdict
from functools import cached_property

from ..._core.snapshot import Snapshot
from ..._git import Git, GitFailed
from ..checks.prose.path_mentions import by_last_part, ending_with, mentions

_COMMITS_READ = 5_000


class Churn:
    def __init__(self, snapshot: Snapshot) -> None:
        self._git = Git.at(snapshot.project, snapshot.env)
        self._top = str(snapshot.top)

    @cached_property
    def _times(self) -> dict[str, list[int]]:
        """Of the commits to each file."""
        found: defaultdict[str, list[int]] = defaultdict(list)
        options = ["-z", "--name-only", "--no-renames", "--no-merges", "--format=%x01%at", f"-{_COMMITS_READ}"]
        with contextlib.suppress(GitFailed):
            for commit in (self._git.run("log", *options) if self._git else "").split("\x01")[1:]:
                time, *paths = commit.split("\0")
                for path in filter(None, paths):
                    found[path.removeprefix("\n")].append(int(time))
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return by_last_part(self._times)

    def since(self, text: str, time: float) -> tuple[str, int]:
        """The most changed of the files that it names beyond doubt, with the number of commits."""
        counts = {"": 0}
        for mention in mentions(text, self._top):
            paths = ending_with(self._by_name, mention.path)
            if len(paths) == 1:
                counts[mention.path] = sum(each > time for each in self._times[paths[0]])
        return max(counts.items(), key=lambda pair: pair[1])
