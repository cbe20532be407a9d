"""What a shell command appended to a file, where the command spells it out."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from .transcripts import Event, located, written

_WORD = r"""(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|<>()])+"""
_INTO = rf"(?:>>|\|\s*tee\s+-a\s)\s*(?P<target>(?>{_WORD}))"
_OPENING = r"""<<-?\s*(?P<quote>['"]?)(?P<mark>\w+)(?P=quote)"""
_BODY = r"[^\n]*\n(?P<body>.*?)\n\s*(?P=mark)$"
# Only appends. A command that writes a whole file does not show which lines were there before.
_APPENDS = [
    rf"(?:^|(?<=[;&]))\s*(?:echo|printf)(?P<words>(?>\s+{_WORD})+)\s*{_INTO}",
    rf"\bcat\s*{_INTO}\s*{_OPENING}{_BODY}",
    rf"\bcat\s*{_OPENING}\s*{_INTO}{_BODY}",
]
_LEADING_CD = rf"\s*cd\s+((?>{_WORD}))\s*&&"
# In the rest of a command: what could keep an append from running although the command succeeds, or make it mere text.
_DOUBTFUL = r"<<|\|\||[{(]|\b(?:if|while|until|for|case|exit|return)\b|&&.*[;\n]\s*\S|['\"].*\0"
_LONGEST_COMMAND = 100_000


def appended(event: Event, command: str, folder: str, home: Path) -> Iterator[Event]:
    """`folder` is where the command began. Raises ValueError for one that cannot be read."""
    command = command[:_LONGEST_COMMAND]
    if leading := re.match(_LEADING_CD, command):
        folder, command = located(_path(leading[1], home), folder), command[leading.end() :]
    if re.search(r"(?m)(?:^|[;&(])\s*(?:cd|pushd)\s", command):
        folder = ""
    matches: list[re.Match[str]] = []
    rest = command
    for pattern in _APPENDS:
        matches += re.finditer(pattern, rest, re.DOTALL | re.MULTILINE)
        rest = re.sub(pattern, "\0", rest, flags=re.DOTALL | re.MULTILINE)
    if not matches or re.search(_DOUBTFUL, rest, re.DOTALL):
        return
    for parts in (match.groupdict() for match in matches):
        lines = parts["body"].split("\n") if "body" in parts else _echoed(parts["words"])
        if target := located(_path(parts["target"], home), folder):
            yield from written(event._replace(target=target), (), lines)


def _path(word: str, home: Path) -> str:
    return re.sub(r"\A(?:~|\$HOME|\$\{HOME\})(?=/)", lambda _: str(home), "".join(shlex.split(word)))


def _echoed(words: str) -> list[str]:
    arguments = [word.replace("\\`", "`") for word in shlex.split(words) if not re.fullmatch(r"-[-en]+", word)]
    has_format = any("%s" in argument for argument in arguments[:1])
    return re.split(r"\n|\\n", "\n".join(arguments[1:]) if has_format else " ".join(arguments))
