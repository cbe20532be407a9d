"""Save the facts of a stale patch that cannot be repaired. A line that cannot be found for sure is never removed."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from unidiff.patch import Hunk

from ...._compare.delta import Delta
from ...._compare.units import units
from ...._markdown.dialect import MARKDOWN
from ...._text.encoding import chomp, split_lines
from .grammar import PatchError
from .repair import Placement, Run, Target, runs
from .unplaced import Unplaced, filled_lines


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
    wanted = filled_lines("\n".join(lines))
    own = [edit for edit in edits if any(filled_lines(piece.text) == wanted for piece in edit.removed)]
    others = [edit for edit in edits if edit not in own]
    is_one_for_one = len(own) == len(others) == 1 and not others[0].removed
    added = (piece.text for edit in (edits if is_one_for_one else own) for piece in edit.added)
    return next(iter(filled_lines("".join(added))), "")
