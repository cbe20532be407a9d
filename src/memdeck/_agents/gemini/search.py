"""The search tool that a headless Gemini CLI gets in place of its own, which it runs as a program.

Its `grep_search` shows `.env`, can follow links out of the folder, and hands a pattern to git as an option.
"""

import contextlib
import json
import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ..._disk.reading import read_content
from ..._disk.tree import Tree
from ..._system.environment import Environment, is_below, real
from ..._system.paths import slashed
from ..._text.globs import IgnoreLine
from ..._text.structured import json_or_empty, string

# It runs `callCommand` with the tool's name as the one argument, so the name is Python's options. They keep the
# project off the import path.
_OPTIONS = "-EPmmemdeck._agents.gemini.search"
TOOL = f"discovered_tool_{_OPTIONS}"
SETTINGS = {"discoveryCommand": shlex.join([sys.executable, _OPTIONS, "declare"]), "callCommand": sys.executable}
IGNORE_FILES = "MEMDECK_IGNORE_FILES"  # A variable that holds a JSON list.
_MOST_LINES, _LINE_WIDTH = 200, 400
_PARAMETERS = {
    "pattern": "A regular expression, matched against each line in any letter case.",
    "dir_path": "The folder or file to search. By default the whole project.",
    "include_pattern": "Only the files that match this glob, such as `*.{ts,tsx}` or `src/**`.",
}
_DECLARATION = {
    "name": _OPTIONS,
    "description": "Searches the text of the project's files. Use it wherever you would use grep_search.",
    "parametersJsonSchema": {
        "type": "object",
        "properties": {name: {"type": "string", "description": text} for name, text in _PARAMETERS.items()},
        "required": ["pattern"],
    },
}


def search(folder: Path, env: Environment, ignore_files: Sequence[str], asked: dict[str, Any]) -> str:
    """Raises ValueError or re.error for a bad request."""
    pattern = re.compile(string(asked.get("pattern")), re.IGNORECASE)
    below = real(folder / string(asked.get("dir_path")))
    if not is_below(below, folder) or not below.exists():
        raise ValueError("There is no such path in the project.")
    included = IgnoreLine(string(asked.get("include_pattern")) or "*", braces=True)
    tree = Tree.walk(folder, env, (), lambda: None, lists_ignored=False)
    ignored = [list(_ignore_lines(folder / name)) for name in (".geminiignore", *ignore_files)]

    def is_wanted(path: Path) -> bool:
        name = slashed(path.relative_to(folder))
        if not is_below(path, below) or not included.matches(name) or real(path) != path:
            return False
        last_matches = (next((line for line in lines[::-1] if line.matches(name.lower())), None) for lines in ignored)
        return all(line is None or line.is_negated for line in last_matches)

    lines = (line for path in filter(is_wanted, sorted(tree.paths())) for line in _matches(pattern, path, folder))
    found = list(islice(lines, _MOST_LINES + 1))
    is_partial = len(found) > _MOST_LINES or not tree.is_complete
    return "\n".join(found[:_MOST_LINES] or ["No matches."]) + "\nThere may be more. Narrow the search." * is_partial


def _ignore_lines(file: Path) -> Iterator[IgnoreLine]:
    for line in read_content(file).text.splitlines():
        with contextlib.suppress(ValueError):
            yield IgnoreLine(line.strip().lower())


def _matches(pattern: re.Pattern[str], path: Path, folder: Path) -> Iterator[str]:
    data = read_content(path).data or b""
    for number, line in enumerate([] if b"\0" in data else data.decode(errors="replace").split("\n"), 1):
        if pattern.search(line := line.rstrip("\r")):
            yield f"{slashed(path.relative_to(folder))}:{number}: {line[:_LINE_WIDTH]}"


def _main() -> None:
    if sys.argv[1:]:
        print(json.dumps([_DECLARATION]))
        return
    asked, ignore_files = json_or_empty(sys.stdin.buffer.read()), json.loads(os.environ[IGNORE_FILES])
    try:
        found = search(real(Path.cwd()), Environment.current(), ignore_files, asked)
    except (ValueError, re.error) as error:
        sys.exit(f"Cannot search: {error}")
    sys.stdout.buffer.write(found.encode(errors="replace"))


if __name__ == "__main__":
    _main()
