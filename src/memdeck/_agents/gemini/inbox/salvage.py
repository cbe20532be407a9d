"""Save the facts of a stale patch that cannot be repaired. A line that cannot be found for sure is never removed."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from unidiff.patch import Hunk

from ...._compare.changes import Change, ChangeKind
from ...._compare.delta import Delta
from ...._compare.units import units
from ...._markdown.dialect import MARKDOWN
from ...._markdown.document import parse
from ...._text.display import first_few, one_line
from ...._text.encoding import chomp, split_lines
from ...._text.patterns import on_first_use
from .applying import occurrences
from .grammar import PatchError
from .repair import Placement, Run, Target, runs

_HEADING = "memdeck (format 1) could not place these removals:\n"
_ENTRY = on_first_use(r"in (.+)\n((?: remove .*\n)+)(?: for (.*)\n)?")
_QUOTED_CHARACTERS = 300


class Unplaced(NamedTuple):
    """What a patch wanted to remove, and could not."""

    path: Path
    lines: tuple[str, ...]
    successor: str = ""  # The first line of what was to take its place.

    def belongs_to(self, change: Change) -> bool:
        return bool(self.successor) and change.path == self.path and self.successor in _filled(change.added)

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


def _filled(text: str) -> list[str]:
    return [line.strip() for line in split_lines(text) if line.strip()]


def salvaged(path: Path, text: str, hunks: Sequence[Hunk], unplaced: list[Unplaced]) -> str:
    """The text with every addition and every sure removal made. The other removals are added to `unplaced`."""
    target, placements = Target(text), []
    for hunk in hunks:
        top = target.sure_place(hunk)
        for run in runs(hunk):
            if top is not None:
                placements.append(Placement(top + len(run.above), len(run.gone), run.added))
                continue
            removals, missed = _removals(target, run)
            if removals:
                removals[0] = removals[0]._replace(added=run.added)
            placements += removals or ([target.insertion(run, hunk.source_start - 1)] if run.added else [])
            unplaced += [Unplaced(path, lines, _successor(run, lines)) for lines in missed]
    return target.with_changes(placements)


def _removals(target: Target, run: Run) -> tuple[list[Placement], list[tuple[str, ...]]]:
    """All of a run's lines at once, else fact by fact; and the facts that have no sure place."""
    with contextlib.suppress(PatchError):
        return [target.removal(run._replace(added=[]))] if run.gone else [], []
    found, missed, at = [], [], 0
    for unit in units("\n".join(run.gone), MARKDOWN).texts:
        gone = list(map(chomp, split_lines(unit)))
        part = Run([*run.above, *run.gone[:at]], gone, [], [*run.gone[at + len(gone) :], *run.below])
        at += len(gone)
        try:
            found += [target.removal(part)] if unit.strip() else []
        except PatchError:
            missed.append(tuple(gone))
    return found, missed


def _successor(run: Run, lines: Sequence[str]) -> str:
    """The added fact that is like the removed one, or that is the only one to follow the only one."""
    edits = Delta("\n".join(run.gone) + "\n", "\n".join(run.added) + "\n").edits if run.added else []
    wanted = _filled("\n".join(lines))
    own = [edit for edit in edits if any(_filled(piece.text) == wanted for piece in edit.removed)]
    others = [edit for edit in edits if edit not in own]
    is_one_for_one = len(own) == len(others) == 1 and not others[0].removed
    added = (piece.text for edit in (edits if is_one_for_one else own) for piece in edit.added)
    return next(iter(_filled("".join(added))), "")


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
