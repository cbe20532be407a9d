"""The removals that a stale patch could not make, and how they wait in it."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...._compare.changes import Change, ChangeKind
from ...._markdown.document import parse
from ...._text.display import first_few, one_line
from ...._text.encoding import split_lines
from ...._text.patterns import on_first_use
from .applying import occurrences

_HEADING = "memdeck (format 1) could not place these removals:\n"
_ENTRY = on_first_use(r"in (.+)\n((?: remove .*\n)+)(?: for (.*)\n)?")
_QUOTED_CHARACTERS = 300


class Unplaced(NamedTuple):
    """What a patch wanted to remove, and could not."""

    path: Path
    lines: tuple[str, ...]
    successor: str = ""  # The first line of what was to take its place.

    def belongs_to(self, change: Change) -> bool:
        return bool(self.successor) and change.path == self.path and self.successor in filled_lines(change.added)

    @property
    def text(self) -> str:
        removed = "\n".join(self.lines)
        return next((fact.text for fact in parse(removed).facts), removed)

    def as_change(self) -> Change:
        """For one that nothing replaces, so that it is seen and decided too."""
        removed = "".join(f"{line}\n" for line in self.lines)
        return Change(f"{self.path}\0unplaced\0{removed}", ChangeKind.REMOVE, self.text, self.path, removed)

    def places_in(self, text: str) -> list[int]:
        return occurrences(list(self.lines), [line.rstrip() for line in split_lines(text)])

    def remark(self, text: str) -> str:
        """`text` is that of its file."""
        wish = (
            f"The patch was to {'replace' if self.successor else 'remove'} “{one_line(self.text, _QUOTED_CHARACTERS)}”"
        )
        if not (places := [str(at + 1) for at in self.places_in(text)]):
            return f"{wish}, which {self.path.name} no longer has."
        where = f"{self.path.name} has that on line{'s' * (len(places) > 1)} {first_few(places)}"
        return f"{wish}. {where}, which may not be what it meant, so accepting removes nothing."


def filled_lines(text: str) -> list[str]:
    return [line.strip() for line in split_lines(text) if line.strip()]


def preamble(unplaced: Sequence[Unplaced]) -> str:
    """No hunk can hold them. Gemini CLI passes over what stands above the first file's name, so they wait there."""

    def entry(each: Unplaced) -> Iterator[str]:
        yield f"in {each.path.name}\n"
        yield from (f" remove {line}\n" for line in each.lines)
        yield f" for {each.successor}\n" if each.successor else ""

    return _HEADING + "".join(line for each in unplaced for line in entry(each)) if unplaced else ""


def read_preamble(text: str, targets: Collection[Path]) -> list[Unplaced]:
    """Only for the patch's own targets, which have been checked."""
    by_name, found, at = {path.name: path for path in targets}, [], len(_HEADING)
    while text.startswith(_HEADING) and (entry := _ENTRY.match(text, at)):
        lines = tuple(line.removeprefix(" remove ") for line in entry[2].split("\n")[:-1])
        found += [Unplaced(by_name[entry[1]], lines, entry[3] or "")] if entry[1] in by_name else []
        at = entry.end()
    return found
