"""Antigravity's imports, `@[label](path)`, and its limit for a file."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..._markdown.document import front_matter_length
from ..._text.encoding import split_lines
from ..inlining import Inliner, Mention
from ..memory import MemoryFile, Role

NAMES = ("AGENTS.md", "GEMINI.md")
FILE_BYTES = 24_000
_INCLUDE = r"@\[[^\]\n]{0,1000}\]\(([^)\n\0]{1,1000})\)"


class Includes(Inliner):
    hops = 1
    repeats = True
    most_bytes = FILE_BYTES

    def mentions(self, text: str) -> Iterator[Mention]:
        """Also in code."""
        for number, line in enumerate(split_lines(text)):
            for match in re.finditer(_INCLUDE, line) if "@[" in line else ():
                yield Mention(number, slice(*match.span()), match[0], match[1])

    def placed(self, mention: Mention, target: Path, text: str) -> str:
        return text.strip()

    def own_lines(self, file: MemoryFile) -> list[str]:
        lines = split_lines(file.content.as_utf8)
        skipped = 0 if file.path.name in NAMES and file.role is not Role.IMPORT else front_matter_length(lines)
        return [""] * skipped + lines[skipped:]
