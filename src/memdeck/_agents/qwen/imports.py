"""Where an `@path` is an import to Qwen Code. Unlike Gemini CLI it parses the Markdown, but skips lists and tables."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from ..._markdown.document import parse
from ..._text.encoding import split_lines
from ..gemini.imports import code_regions, imports_outside

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_UNSEARCHED = ("bullet_list", "ordered_list", "table")


@lru_cache(maxsize=64)  # Each scan asks again.
def find_imports(text: str) -> list[re.Match[str]]:
    return imports_outside(text, _code(text))


def _code(text: str) -> Iterator[tuple[int, int]]:
    if parse(text).problem:  # It is past a limit for parsing.
        return
    starts, depth = list(accumulate(chain([0], map(len, split_lines(text))))), 0
    for token in _parser().parse(text.removeprefix("\ufeff")):
        if token.type.startswith(_UNSEARCHED):
            depth += token.nesting
        elif token.map and not depth:
            start, end = (starts[min(line, len(starts) - 1)] for line in token.map)
            if token.type in ("fence", "code_block"):
                yield start, end
            elif token.type == "inline":
                yield from ((start + opening, start + closing) for opening, closing in code_regions(text[start:end]))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Late: most files have no `@`.

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
