"""The things in a text that look like paths."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._system.paths import folder_pattern, slashed
from .._text.patterns import on_first_use
from .._text.word_lists import LETTER
from .inline import Look, spans

_SEGMENT = rf"(?:{LETTER}|[.@+\[\]-]|\(\w+\)(?=/)){{0,200}}"
_CODE_SEGMENT = r"(?:[\w.@+\[\]-]|\(\w+\)(?=/)){0,200}"  # Only backticks can say where a Chinese name ends.
_NOT_A_START = r"(?<![./@:~$<>{}*\\-])"
_IN_PROSE = on_first_use(rf"(?<!{LETTER}){_NOT_A_START}(?:{_SEGMENT}/){{0,30}}{_SEGMENT}")
_WHOLE_SPAN = on_first_use(rf"(?:{_CODE_SEGMENT}/){{0,30}}{_CODE_SEGMENT}")
_FILE_NAME = on_first_use(r"\w\.[A-Za-z]\w{0,9}\Z|\A\.\w|\A[A-Z][a-z]+file\Z")
_MAY_HOLD_ONE = on_first_use(r"[/`]|\w\.[A-Za-z]")
_BOLD = on_first_use(r"(?<![\w/*])\*\*(?=[\w.`\[])|(?<=[\w`):])\*\*(?![\w/*])")
# These have the shape of a file's or a class's name, and no history is needed to tell that they are neither.
_PRODUCT = on_first_use(
    r"(?:[A-Z]\w*|node|next|vue)\.js|(?:Type|Java)Script|Git(?:Hub|Lab)|(?:Postgre|My|No)SQL|\w+DB|GraphQL|FastAPI"
    r"|Open(?:AI|API)|PowerShell|WebSockets?|(?:Num|Sci)Py|PyTorch|TensorFlow|(?:Next|Nest|Node)JS|SwiftUI|jQuery"
    r"|iPhone|YouTube|WordPress|DevOps|camelCase|PascalCase|snake_case"
)


class Mention(NamedTuple):
    path: str  # Without `./` and outer slashes. Of a pattern such as `src/old/*.ts`, the folder.
    span: tuple[int, int]
    is_marked: bool  # By a slash, backticks or a link, so that it is surely meant as a path.
    is_link: bool


def mentions(text: str, top: str) -> Iterator[Mention]:
    """The paths that the text names. `top` is the repository's root, from which a full path counts."""
    text = slashed(text)
    if not _MAY_HOLD_ONE.search(text):
        return
    text = _BOLD.sub("  ", re.sub(f"(?:file:///?)?{folder_pattern(top)}", lambda root: " " * len(root[0]), text))
    for start, end in _spans(text):
        token = text[start:end].rstrip(".")
        if token.count("[") != token.count("]") or token.startswith("["):
            start += len(token) - len(token.lstrip("["))
            token = token.strip("[]")
        is_pattern = text.startswith(("*", "<", "{", "$"), end)
        if is_pattern:
            token = token[: token.rfind("/") + 1]
        is_link = text.endswith("](", 0, start)
        is_quoted = is_link or text.endswith("`", 0, start)
        path = token.removeprefix("./").strip("/")
        if path.strip("./") and _looks_like_path(token, is_quoted):
            yield Mention(path, (start, start + len(token)), is_quoted or "/" in token, is_link)


def _spans(text: str) -> list[tuple[int, int]]:
    whole = []
    if not text.isascii():
        code = (span.inner for span in spans(text, Look.CODE))
        whole = [(part.start, part.stop) for part in code if _WHOLE_SPAN.fullmatch(text[part])]
    found = (match.span() for match in _IN_PROSE.finditer(text) if len(match[0]) > 2)
    return sorted([*whole, *(span for span in found if not any(start <= span[0] < end for start, end in whole))])


def _looks_like_path(token: str, is_quoted: bool) -> bool:
    """In prose `and/or` is a word. `/api/users` is a route anywhere, and `@shop/core` a package."""
    if token.startswith("@") and not token.endswith("/") and not _FILE_NAME.search(token):
        return False
    if _FILE_NAME.search(token):
        return "/" in token[1:] or (token[0] != "/" and (is_quoted or "." in token[1:]))
    return "/" in token and token[0] != "/" and (is_quoted or token.endswith("/") or token.count("/") > 1)


def by_last_part(paths: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(path.rpartition("/")[2], []).append(path)
    return found


def ending_with(grouped: dict[str, list[str]], ending: str) -> list[str]:
    """`grouped` is from `by_last_part`."""
    return [path for path in grouped.get(ending.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{ending}")]


def is_a_product(name: str) -> bool:
    return bool(_PRODUCT.fullmatch(name))
