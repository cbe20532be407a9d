"""Where a write would rest on a guess at an encoding. ASCII reads the same in all, so only other text can."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .display import quoted
from .encoding import Encoding, split_lines
from .errors import NotText
from .patterns import on_first_use
from .secrets import MASK, masked

_BEYOND_ASCII = on_first_use(r"[^\x00-\x7f]+")
_STRAY_BYTE = on_first_use("[\ud800-\udfff]")


class Reading(NamedTuple):
    path: Path
    text: str
    encoding: Encoding


def guesses(rewrites: Sequence[tuple[Reading, Reading]], sources: Iterable[Reading]) -> tuple[str, ...]:
    """A sentence for each file whose reading the user has to confirm. Text may have been copied from the `sources`.

    Refuses to put bytes that did not read as text into another file or encoding.
    """
    unsure: dict[Path, Reading] = {}
    gained: set[str] = set()
    for old, new in rewrites:
        is_converted = old.encoding != new.encoding
        before, after = _runs(old.text), _runs(new.text)
        if is_converted and old.text:
            _require_text(old, after)
        if old.encoding.is_guess and (before != after or (is_converted and after)):
            unsure[old.path] = old
        gained.update(after - before)
    for source in sources if gained else ():
        if copied := gained.intersection(_runs(source.text)):
            if any(copied.intersection(_runs(new.text) - _runs(old.text)) for old, new in rewrites if old != source):
                _require_text(source, copied)
            if source.encoding.is_guess:
                unsure.setdefault(source.path, source)
    return tuple(map(_sentence, unsure.values()))


def _runs(text: str) -> Counter[str]:
    return Counter(() if text.isascii() else _BEYOND_ASCII.findall(text))  # Spares applying a change 6 ms.


def _require_text(source: Reading, runs: Iterable[str]) -> None:
    if any(map(_STRAY_BYTE.search, runs)):
        lines = enumerate(split_lines(source.text), 1)
        number = next((number for number, line in lines if _STRAY_BYTE.search(line)), 1)
        raise NotText(
            f"Line {number} of {source.path} has bytes that are not {source.encoding.name}. Mend them in your editor."
        )


def _sentence(reading: Reading) -> str:
    """With the text as it is read, for the user to judge by."""
    lines = [line for line in split_lines(reading.text) if not line.isascii()]
    samples = ", ".join(quoted(_from_near_its_first_run(line)) for line in lines[:3])
    sentence = f"The encoding of {reading.path} is only a guess: {reading.encoding.name}."
    return f"{sentence} It then reads {samples}." if samples else sentence


def _from_near_its_first_run(line: str) -> str:
    """Masked before it is cut, since half a secret is no longer recognised."""
    words = masked(line).split()
    first = next((at for at, word in enumerate(words) if not word.replace(MASK, "").isascii()), 0)
    return " ".join(words if first < 4 else ["…", *words[first - 2 :]])
