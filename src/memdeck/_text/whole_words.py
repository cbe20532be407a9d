"""Find literal text at the edges of words, as a reader sees them, and tell where it is only a part of a name."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from .errors import Refusal

# Scripts that put no space between a word and the next, or its particle: Thai, Lao, Hangul, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])"
_WORD = rf"{_LETTER}++(?:_{{1,2}}{_LETTER}++)*+"
# A pattern begins only where a name does, which also keeps a long line from taking quadratic time.
_START = rf"(?<!{_LETTER})(?<!{_LETTER}[-_.+'’])(?<!{_LETTER}__)"
_NAME = rf"{_WORD}(?:[-.+]{_WORD}){{0,50}}"
_REST = rf"(?:[^\s<>()`\"|{_UNSPACED}\uff00-\uff65]|(?<!\])\([^\s()]{{0,200}}\))"
_TO_THE_END = rf"{_REST}*(?<![.,;:!?*_'\]])"
_PLAIN_WORDS = r"\w+(?:[ -]\w+)*"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?\b", r"(?:19|20)\d\d\b"
_WHOLES = (
    ("an address", rf"{_START}(?:[A-Za-z][A-Za-z0-9+]{{1,20}}://|mailto:){_TO_THE_END}"),
    ("an address", rf"{_START}{_NAME}@{_NAME}\.[A-Za-z]{{2,}}(?::\w{_TO_THE_END})?"),
    ("an address", rf"(?<!/){_START}{_NAME}\.[a-z]{{2,}}(?::\d+)?/{_TO_THE_END}"),
    ("an address", rf"{_START}\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?:/\d\d?\b)?"),
    ("a time", r"(?<![\d:])[0-2]?\d(?::[0-5]\d){1,2}(?![\d:])"),
    ("an address", r"(?<![\w:])(?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f]{1,4}(?![\w:])"),
    ("a date", r"(?<![\d/])(?:\d{1,4}([-/])\d\d?\1\d{1,4}|(?:19|20)\d\d/\d\d?|\d\d?/(?:19|20)\d\d)(?!\d)"),
    ("a date", rf"\b(?:{_DAY}\.? (?:of )?{_MONTH}(?:,? {_YEAR})?|{_MONTH} (?:{_DAY}(?:,? {_YEAR})?|{_YEAR}))"),
    ("a date", r"(?<!\d)(?:\d{4} ?[年년] ?)?\d\d? ?[月월](?: ?\d\d? ?[日일])?"),
    (
        "a version or number",
        rf"{_START}(?:{_WORD}(?<=\d)(?:\.(?:\d{_LETTER}*+|[x*](?!\w)))++|\d{{1,3}}(?:,\d{{3}})+\b)",
    ),
    ("a hyphenated name", rf"{_START}(?:(?<![-\w])--?{_WORD}(?:-{_WORD})*+|{_WORD}(?:-++{_WORD})++)"),
    ("a hyphenated name", rf"(?<=[.+]){_WORD}(?:-{_WORD})++"),
    ("a package's name", rf"(?<![\w/])@{_NAME}/{_WORD}(?![./]\w)"),
    ("a host's or file's name", rf"{_START}{_NAME}\.[a-z]{{2,}}+(?![(\w])"),
    ("a word", rf"{_START}{_WORD}['’](?!s\b){_WORD}"),
)


class Whole(NamedTuple):
    kind: str
    start: int
    end: int


def whole_words(text: str) -> re.Pattern[str]:
    """`npm` is not in `pnpm` or `npm_config`, and is in `_npm_` and `npmを使う`."""
    if not text.strip():
        raise Refusal("The text to replace is empty.")
    if "\n" in text or "\r" in text:
        raise Refusal("The text to replace has to be on one line.")
    forms = dict.fromkeys([text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)])
    before = rf"(?<!{_LETTER})(?<!{_LETTER}_)(?<!{_LETTER}__)" if re.match(_LETTER, text) else ""
    after = rf"(?!_{{0,2}}{_LETTER})" if re.match(_LETTER, text[-1]) else ""
    return re.compile(f"{before}(?:{'|'.join(map(re.escape, forms))}){after}")


def in_fitting_case(new: str, old: str, found: str) -> str:
    """What replaces `found`, which is `old` in another letter case. Where that is not plain, `new` as it is."""
    if new.casefold() == old.casefold() or not re.fullmatch(_PLAIN_WORDS, new):  # A flag or a path has its own case.
        return new
    first, space, rest = new.partition(" ")
    if found.isupper() and found[1:] != old[1:]:
        return new.upper()
    if found.islower():
        return first.lower() + space + rest if found[1:] == old[1:] else new.lower()
    return new[0].upper() + new[1:] if found == old[0].upper() + old[1:] and first.islower() else new


def wholes(line: str) -> list[Whole]:
    """What reads as one thing although it has several words. They may overlap, and the most telling comes first."""
    return [Whole(kind, *match.span()) for kind, pattern in _WHOLES for match in re.finditer(pattern, line)]


def part_of(candidates: Iterable[Whole], start: int, end: int) -> str:
    """The kind of thing that this span takes only a piece of; empty if there is none."""
    cut = (each for each in candidates if each.start < end and start < each.end)
    return next((each.kind for each in cut if each.start < start or end < each.end), "")
