"""Text from disk made safe to show, and the small phrases that both front ends share."""

import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from .._system.paths import slashed
from .patterns import on_first_use
from .secrets import masked

_FLAG = "\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f"
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f"
_DIRECTION_OVERRIDES = "\u202a-\u202e\u2066-\u2069"
_TAGS = "\U000e0000-\U000e007f"
# Joiners, marks, fillers and variation selectors. A script or an emoji needs one or two at a time.
_WIDTHLESS = (
    "\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u2065\u206a-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0100-\U000e01ef"
)
SHORTEST_RUN = 3
_RUN = f"[{_WIDTHLESS}\xad]{{{SHORTEST_RUN},}}"
_AMONG_ASCII = f"(?<=[ -~])[{_WIDTHLESS}]++(?![^\0-~])"
_ANYWHERE = f"[{_CONTROLS}{_DIRECTION_OVERRIDES}{_TAGS}\u200b\u2028\u2029\ufeff\ud800-\udfff]"
_UNSEEN = on_first_use(f"{_FLAG}|({_RUN}|{_AMONG_ASCII}|{_ANYWHERE})")
_QUOTATION = on_first_use("“[^“”]*”")
_ALIKE_NAMED = 3
_UNITS = ((365 * 86400, "year"), (30 * 86400, "month"), (86400, "day"), (3600, "hour"), (60, "minute"))


def visible(text: str) -> str:
    """Replace whatever a terminal would obey or hide. Newlines and tabs stay."""
    if text.isascii() and text.isprintable():  # Spares `check` on 10,000 copies 90 ms, on top of its 660.
        return text
    return _UNSEEN.sub(lambda match: "".join(map(picture, match[1])) if match[1] else match[0], text)


def unseen(text: str) -> Iterator[str]:
    """What `visible` replaces: single characters, and runs of those that have no width."""
    return (match[1] for match in _UNSEEN.finditer(text) if match[1])


def strip_unseen(text: str, characters: set[str]) -> str:
    """Without these characters, where they are not part of a flag, an emoji or a script."""
    return _UNSEEN.sub(lambda match: "" if match[1] and characters.issuperset(match[1]) else match[0], text)


def picture(character: str) -> str:
    code = ord(character)
    if code < 0x20:
        return chr(0x2400 + code)
    return f"<{code - 0xDC00:02X}>" if 0xDC80 <= code <= 0xDCFF else f"<U+{code:04X}>"


def one_line(text: str, width: int = 60, guard: Callable[[str], str] = masked) -> str:
    """Masked first, since a secret that is cut short is no longer recognised."""
    line = " ".join(guard(text[: width * 20 + 1000]).split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def quoted(text: str) -> str:
    """A fact within a sentence."""
    return f"“{one_line(text, 50)}”"


def short_path(path: Path, home: Path, *bases: Path) -> str:
    """Relative to the first base that holds it, else with `~` for the home folder."""
    text = str(path)
    for base, prefix in (*((base, "") for base in bases if base != home), (home, "~/")):
        if os.path.normcase(text).startswith(os.path.normcase(f"{base}/")):
            return prefix + slashed(text[len(str(base)) + 1 :])
    return "~" if path == home else text


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int = 3) -> str:
    listed = ", ".join(names[:most])
    return listed if len(names) <= most else f"{listed}, …"


def said_once(sentences: Iterable[str]) -> tuple[str, ...]:
    """Without repeats. Those that differ only in one quotation become the first, with the others' quotations."""
    others: dict[str, list[str]] = {}
    firsts: dict[tuple[str, str], str] = {}  # By the words around a quotation.
    for sentence in dict.fromkeys(sentences):
        frames = {(sentence[: m.start()], sentence[m.end() :]): m[0] for m in _QUOTATION.finditer(sentence)}
        if known := next((frame for frame in frames if frame in firsts), None):
            first = firsts[known]
            others[first].append(frames[known])
            # From now on the group is about this quotation alone.
            firsts = {frame: each for frame, each in firsts.items() if each != first or frame == known}
        else:
            others[sentence] = []
            firsts |= dict.fromkeys(frames, sentence)
    return tuple(_with_others(*pair) for pair in others.items())


def _with_others(sentence: str, others: Sequence[str]) -> str:
    if not others:
        return sentence
    more = f" and {len(others) - _ALIKE_NAMED:,} more" if others[_ALIKE_NAMED:] else ""
    return f"{sentence.removesuffix('.')}. The same goes for {', '.join(others[:_ALIKE_NAMED])}{more}."


def percent(share: float) -> str:
    """Never 0% for something, nor 100% for less than all."""
    text = f"{share:.0%}"
    return "<1%" if text == "0%" and share > 0 else ">99%" if text == "100%" and share < 1 else text


def size(length: int) -> str:
    if length < 1000:
        return f"{length} B"
    return f"{length / 1e3:.1f} KB" if length < 1e6 else f"{length / 1e6:,.1f} MB"


def compact(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 99_950 else f"{number / 1000:.0f}k"


def tokens(estimate: int) -> str:
    return f"~{compact(estimate)} {'token' if estimate == 1 else 'tokens'} (est.)"


def bar(share: float, cells: int) -> str:
    """In eighths of a cell, and never empty for a share that is not."""
    whole, rest = divmod(math.ceil(min(share, 1) * cells * 8), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[rest].strip()).ljust(cells)


def short_age(seconds: float) -> str:
    names = {"year": "y", "month": "mo", "day": "d", "hour": "h", "minute": "min"}
    return next((f"{int(seconds // unit)}{names[name]}" for unit, name in _UNITS if seconds >= unit), "now")


def age(seconds: float) -> str:
    return next((f"{count(int(seconds // unit), name)} ago" for unit, name in _UNITS if seconds >= unit), "just now")


def day(seconds: float) -> str:
    """In local time, with the year unless it is this one."""
    then, now = time.localtime(seconds), time.localtime(time.time())
    return f"{then.tm_mday} {time.strftime('%b' if then.tm_year == now.tm_year else '%b %Y', then)}"


def iso_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def topic(stem: str) -> str:
    """A file's name as words."""
    return stem.replace("-", " ").replace("_", " ").strip()


def where_copied(what: str, is_on_clipboard: bool) -> str:
    return f"{what} is on your clipboard." if is_on_clipboard else f"{what} was sent to your terminal's clipboard."
