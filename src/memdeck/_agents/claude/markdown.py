"""What Claude Code keeps of a Markdown file, and which files it imports."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from ..._markdown.document import Kind, front_matter_length, parse
from ..._text.encoding import split_lines
from ..._text.patterns import on_first_use
from ..javascript import js_trim, utf16_units
from ..memory import Gauge

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

INDEX_LINES = 200
INDEX_UNITS = 25_000
_LONGEST_PARSED = 5_000  # The inline parser is slow on a huge paragraph.
_IMPORT = on_first_use(r"(?:^|\s)@((?:[^\s\\]|\\ )+)")
_TEXT_SUFFIXES = """
adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts cxx dart diff edn ejs
elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini jade java js json jsx
kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm properties proto ps1 pug py pyi
pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh
"""

Numbered = list[tuple[int, str]]


class Mention(NamedTuple):
    line: int
    written: str
    path: str


def kept_lines(text: str) -> Numbered:
    """Each line that is left without front matter, block comments and outer white space, with its number."""
    text = text.removeprefix("\ufeff")
    lines = split_lines(text)
    kept = dict(list(enumerate(lines))[front_matter_length(lines) :])
    for block in parse(text).blocks if "<!--" in text else ():
        source = "".join(lines[block.start : block.end])
        if block.kind is Kind.MARKUP and block.parent < 0 and source.lstrip().startswith("<!--") and "-->" in source:
            end = block.end
            while end < len(lines) and not lines[end].strip():
                end += 1
            for number in range(block.start, end):
                del kept[number]
            rest = re.sub(r"<!--[\s\S]*?-->", "", "".join(lines[block.start : end]))
            kept |= dict(enumerate(split_lines(rest), block.end - 1)) if rest.strip() else {}
    return _trimmed(sorted(kept.items()))


def all_lines(text: str) -> Numbered:
    return _trimmed(list(enumerate(split_lines(text))))


def _trimmed(numbered: Numbered) -> Numbered:
    filled = [at for at, (_, line) in enumerate(numbered) if js_trim(line)]
    return numbered[filled[0] : filled[-1] + 1] if filled else []


def kept_text(text: str) -> str:
    return js_trim("".join(line for _, line in kept_lines(text)))


def cut_index(numbered: Numbered) -> tuple[list[str], int | None]:
    """The lines of MEMORY.md that are sent, and the number of the first line that is not, or not whole."""
    lines = js_trim("".join(line for _, line in numbered)).split("\n") if numbered else []
    used = -1
    for at, line in enumerate(lines):
        used += len(utf16_units(line)) // 2 + 1
        if at == INDEX_LINES or used > INDEX_UNITS:
            first = utf16_units(line)[: 2 * INDEX_UNITS].decode("utf-16-be", "replace")
            return lines[:at] or [first], numbered[min(at, len(numbered) - 1)][0]
    return lines, None


def index_gauge(numbered: Numbered) -> Gauge:
    """How full an index is, by whichever of the two limits is nearer."""
    kept = js_trim("".join(line for _, line in numbered))
    lines = Gauge(kept.count("\n") + 1 if kept else 0, INDEX_LINES, "lines")
    return max(lines, Gauge(len(utf16_units(kept)) // 2, INDEX_UNITS, "characters"), key=lambda gauge: gauge.share)


@lru_cache(maxsize=64)  # Spares each scan of a file of 170 KB 46 ms of 52.
def find_imports(text: str) -> list[Mention]:
    text = text.removeprefix("\ufeff")
    if "@" not in text or parse(text).problem:
        return []
    lines = split_lines(text)
    skipped = front_matter_length(lines)
    found = []
    for token in _parser().parse("".join(lines[skipped:])):
        source = token.content
        if token.type == "html_block" and source.lstrip().startswith("<!--"):
            source = re.sub(r"<!--[\s\S]*?(-->|\Z)", "", source)
        elif token.type != "inline":
            continue
        for written in _IMPORT.findall("\n".join(_text_runs(source))) if "@" in source and token.map else ():
            path = written.partition("#")[0].rstrip(".,;:!?)]").replace("\\ ", " ")
            if token.map and re.match(r"[A-Za-z0-9._/-]|~/", path):
                below = token.content.count("\n", 0, max(token.content.find(f"@{written}"), 0))
                found.append(Mention(skipped + token.map[0] + below, f"@{written}", path))
    return found


def _text_runs(source: str) -> Iterator[str]:
    if len(source) > _LONGEST_PARSED:
        source = "\n".join(re.findall(r"(?<!\S)@\S{1,1000}", re.sub(r"`[^`]*`", "", source))[:100])
    # An escaped @ imports nothing.
    for token in _parser(inline=True).parseInline(source.replace("\\@", "_"))[0].children or ():
        if token.type == "text":
            yield token.content


@cache
def _parser(inline: bool = False) -> MarkdownIt:
    """Plain CommonMark: to Claude Code a table is a paragraph, and a tag begins a block of HTML."""
    from markdown_it import MarkdownIt  # Spares `list` 27 ms of 120.

    return MarkdownIt("commonmark").disable([] if inline else ["inline", "text_join"])


def is_importable(path: PurePath) -> bool:
    return not path.suffix or path.suffix[1:].lower() in _TEXT_SUFFIXES.split()
