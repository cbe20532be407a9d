"""`dead-path`: a path that git history once had, and that is gone.

Most things that look like paths are not, so only history can convict one.
"""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...._agents.memory import Tier, is_personal
from ...._core.place import AnyFact
from ...._git.past import UNCOMMITTED, Commit, Past, Replaced
from ...._markdown.document import Kind
from ...._markdown.matching import same_key
from ...._markdown.path_mentions import Mention, by_last_part, ending_with, is_a_product, mentions
from ...._system.paths import path_from, slashed
from ..evidence.repository import SOURCE, Repository, is_borrowed
from ..finding import UNCHECKED, Finding, Remedy
from ..gaps import SHALLOW
from ..prose.context import is_excused, is_in_a_sample, is_said_to_be_written
from ..scope import Scope
from . import dead_patterns

_NEEDS_QUOTING = re.compile(r"[^\w./@+-]")
_CHANGES_FOLDER = re.compile(r"(?:\b(?:cd|pushd)| -C) +\S")
_WRITTEN_BY_PEOPLE = re.compile(rf"{SOURCE.pattern}|\.(md|ya?ml)\Z")
_SURELY_A_FILE = re.compile(rf"{_WRITTEN_BY_PEOPLE.pattern}|\.(json|toml|sql|css|html|txt|xml|ini)\Z")


def check(scope: Scope) -> Iterator[Finding]:
    found = list(_in_the_text(scope))
    yield from found
    yield from dead_patterns.check(scope, [finding for finding in found if finding.rule != UNCHECKED])


def _in_the_text(scope: Scope) -> Iterator[Finding]:
    found = []
    for place in scope.texts_about_the_project:
        scope.checkpoint()
        found += [(place, mention) for mention in mentions(place.fact.text, str(scope.top))]
    if not found:
        return
    if repository := scope.repository:
        paths = _Paths(scope, repository)
        dead = [(place, mention, lost) for place, mention in found if (lost := paths.lost(place, mention))]
        ignored = repository.ignored({lost.removal.path for *_, lost in dead})
        yield from (paths.finding(*each) for each in dead if each[2].removal.path not in ignored)
    if gap := scope.history_gap:
        doubtful = [each for each in found if _may_be_gone(scope, *each)]
        for place, mention in paths.unknown_to_history(doubtful) if repository else doubtful:
            yield gap.at(place, f"{mention.path} is not there, and whether it once was", mention.span[0])


def _may_be_gone(scope: Scope, place: AnyFact, mention: Mention) -> bool:
    """As far as the working tree and the fact's words tell."""
    scope.checkpoint()
    written, ending = mention.path, mention.path.rpartition("../")[2]
    if is_a_product(written) or not (mention.is_marked or _SURELY_A_FILE.search(written)):
        return False
    if any(slashed(path).endswith(f"/{ending}") for path in scope.tree.named(posixpath.basename(written))):
        return False
    if any(os.path.lexists(base / written) for base in (place.path.parent, scope.snapshot.project, scope.top)):
        return False
    return not is_excused(scope.top, place, *mention.span) and not is_said_to_be_written(place.fact, *mention.span)


class _Lost(NamedTuple):
    name: str  # From the repository's root.
    gone: str  # `name`, or the folder that held it.
    removal: Replaced


class _Paths:
    def __init__(self, scope: Scope, repository: Repository) -> None:
        self._scope = scope
        self._repository = repository
        self._past: Past = repository.past
        self._top = slashed(scope.top)

    @cached_property
    def _present(self) -> dict[str, list[str]]:
        """Files and folders by their last part."""
        names: set[str] = set()
        for name in self._repository.files:
            while name and name not in names:
                names.add(name)
                name = name.rpartition("/")[0]
        return by_last_part(names)

    @cached_property
    def _removed(self) -> dict[str, list[str]]:
        return by_last_part([name for name in self._past.removals if not is_borrowed(name)])

    @cached_property
    def _with_spaces(self) -> list[str]:
        return [name for name in self._repository.files if " " in name]

    def _exists(self, name: str) -> bool:
        return name in self._present.get(posixpath.basename(name), ()) or os.path.lexists(f"{self._top}/{name}")

    def lost(self, place: AnyFact, mention: Mention) -> _Lost | None:
        self._scope.checkpoint()
        written = mention.path
        if ending_with(self._present, written.rpartition("../")[2]):
            return None
        meanings = self._meanings(place, written)
        name = next((name for name in meanings if name in self._past.removals), "")
        is_guess = not name or not mention.is_marked
        name = name or next(iter(ending_with(self._removed, written)), "")
        if not name and not self._has_its_folder(meanings):
            name = next((name for name in meanings if self._renamed_folder_of(name)), "")
        if not name or any(map(self._exists, [name, *meanings])) or is_excused(self._scope.top, place, *mention.span):
            return None
        if os.path.lexists(place.path.parent / written):  # A private note, of which git once had a copy.
            return None
        if self._ends_a_name_with_spaces(place, mention):
            return None
        gone = name if name in self._past.removals else self._renamed_folder_of(name)
        removal = self._past.removals[gone]
        if is_guess and "/" not in written and self._is_another_thing(place, written, gone):
            return None
        if "/" not in written and not mention.is_link and self._is_a_working_file(gone):
            return None
        if self._is_made_at_run_time(place, mention, gone) or self._is_among_invented_paths(place):
            return None
        if (is_guess or "/" not in written) and not self._was_meant(place, written, removal.commit):
            return None
        return _Lost(name, gone, removal)

    def unknown_to_history(self, doubtful: list[tuple[AnyFact, Mention]]) -> list[tuple[AnyFact, Mention]]:
        """Those that the missing part of it might convict."""
        repository, unknown = self._repository, []
        ignored = repository.ignored({name for place, each in doubtful for name in self._meanings(place, each.path)})
        for place, mention in doubtful:
            written, meanings = mention.path, self._meanings(place, mention.path)
            if ending_with(self._present, written) or ending_with(self._removed, written) or ignored & {*meanings}:
                continue
            # A whole path is dead even if it was so already when it was written down.
            needs_all = repository.gap is SHALLOW and "/" in written
            if meanings and (needs_all or not repository.saw_it_written(place, written)):
                unknown.append((place, mention))
        return unknown

    def _has_its_folder(self, meanings: list[str]) -> bool:
        """Then a name that git never had is a pattern or a plan, and no folder's rename has put it out of date."""
        return any(self._exists(posixpath.dirname(name)) for name in meanings if "/" in name)

    def _ends_a_name_with_spaces(self, place: AnyFact, mention: Mention) -> bool:
        """As `tools/run.py` does in `my tools/run.py`."""
        before = slashed(place.fact.text[: mention.span[0]])
        heads = (f"{name}/".rpartition(f" {mention.path}/")[0] for name in self._with_spaces)
        return any(head and before.endswith(f"{posixpath.basename(head)} ") for head in heads)

    def _meanings(self, place: AnyFact, written: str) -> list[str]:
        """What it is called from the repository's root, if it starts at one of the usual folders."""
        bases = [self._scope.top, self._scope.snapshot.project]
        if place.tier is Tier.PROJECT:
            bases.insert(0, place.path.parent)
        full = (slashed(os.path.normpath(f"{base}/{written}")) for base in dict.fromkeys(bases))
        return [path[len(self._top) + 1 :] for path in full if path.startswith(f"{self._top}/")]

    def _is_another_thing(self, place: AnyFact, written: str, gone: str) -> bool:
        """A bare name fits many things: a library, a file that the program writes, or one outside git."""
        is_folder = self._past.removals[gone].path != gone
        is_in_a_sketch = place.tier is Tier.PRIVATE and place.fact.kind is Kind.CODE
        if is_folder or is_in_a_sketch or self._scope.tree.named(written):
            return True
        return not _WRITTEN_BY_PEOPLE.search(written) and self._repository.code_holds(written)

    def _is_a_working_file(self, gone: str) -> bool:
        """A plan or a state file that slipped into git for a moment is made anew for each task."""
        return not SOURCE.search(gone) and self._past.was_fleeting(gone) and not self._past.new_path(gone)

    def _is_made_at_run_time(self, place: AnyFact, mention: Mention, gone: str) -> bool:
        """Output that was once committed is rightly absent, and comes back with the next run."""
        if re.search(rf"(?:\b(?:mkdir(?: -p)?|touch)| >>?) (?:\./)?{re.escape(mention.path)}", place.fact.text):
            return True
        last_file = self._past.removals[gone].path
        if SOURCE.search(last_file) or self._past.new_path(gone):
            return False
        if is_said_to_be_written(place.fact, *mention.span):
            return True
        return not _WRITTEN_BY_PEOPLE.search(last_file) and self._repository.code_quotes(posixpath.basename(gone))

    def _is_among_invented_paths(self, place: AnyFact) -> bool:
        """A code block is an illustration if git never had half of the files in it."""
        if place.fact.kind is not Kind.CODE:
            return False
        named = {each.path.rpartition("../")[2] for each in mentions(place.fact.text, self._top)}
        files = [name for name in named if "/" in name and _WRITTEN_BY_PEOPLE.search(name)]
        invented = [name for name in files if not ending_with(self._present, name) + ending_with(self._removed, name)]
        return bool(invented) and 2 * len(invented) >= len(files)

    def _was_meant(self, place: AnyFact, written: str, removal: Commit) -> bool:
        """Whoever wrote a short name when the file was gone already meant something else."""
        first = self._repository.first_named(place, written)
        return (first is None or first.age > removal.age) and not is_in_a_sample(place)

    def _renamed_folder_of(self, name: str) -> str:
        """The outermost folder above it that is gone, if that was renamed."""
        folders = [folder.as_posix() for folder in reversed(Path(name).parents[:-1])]
        gone = next((folder for folder in folders if folder in self._past.removals and not self._exists(folder)), "")
        return gone if gone and self._exists(self._last_name(gone) or gone) else ""

    def _last_name(self, name: str) -> str:
        """Where a run of renames ends, whether or not that is still there. Empty if it was not renamed."""
        trail = [name]
        while trail[-1] in self._past.removals and not self._exists(trail[-1]):
            new = self._past.new_path(trail[-1])
            if not new or new in trail:
                break
            trail.append(new)
        return trail[-1] if len(trail) > 1 else ""

    def finding(self, place: AnyFact, mention: Mention, lost: _Lost) -> Finding:
        """The finding for a lost path.

        Memory outside git serves every branch and worktree, so it follows only what has been merged.
        """
        self._scope.checkpoint()
        finding = self._as_seen_here(place, mention, lost)
        if finding.remedy is not Remedy.EDIT and self._is_outside_git(place):
            last = self._last_name(lost.gone)
            new = last and last + lost.name.removeprefix(lost.gone)
            if branch := self._repository.unmerged_into(lost.name, new):
                message = f"{finding.message} That is not merged into {branch}, and this memory is for every branch."
                return finding._replace(message=message, remedy=Remedy.EDIT, needs_no_choice=False)
        return finding

    def _is_outside_git(self, place: AnyFact) -> bool:
        if place.waiting or place.tier is Tier.PRIVATE or is_personal(place.path):
            return True
        return slashed(place.file.content.path).removeprefix(f"{self._top}/") not in self._repository.files

    def _as_seen_here(self, place: AnyFact, mention: Mention, lost: _Lost) -> Finding:
        name, gone, removal = lost
        written = mention.path
        commit, last = removal.commit, self._last_name(gone)
        finding = Finding("dead-path", place, "", Remedy.EDIT, written, group=gone).at(mention.span[0])
        if not last:
            if commit == UNCOMMITTED:
                return finding._replace(message=f"{written} is deleted, and that is not committed yet.")
            remedy = Remedy.DELETE if self._is_all_that_it_says(place) else Remedy.EDIT
            return finding._replace(message=f"{written} was removed in {commit}.", remedy=remedy)
        subject = written if name == gone else gone
        first = self._past.new_path(gone)
        message = f"{subject} was renamed to {first}{_when(commit)}."
        if not self._exists(last):
            return finding._replace(message=f"{message} That is gone too.")
        if last != first:
            message += f" It is now {last}."
        new = last + name.removeprefix(gone)
        if not self._exists(new):
            return finding._replace(message=f"{message} There is no {new} either.")
        folder = self._renamed_folder_of(name)
        if folder and self._last_name(folder) + name.removeprefix(folder) == new:
            finding = finding._replace(group=folder)
        replacement = self._respelled(place, mention, name, new)
        # A space or a bracket would break a command or a link, and only the user knows how to quote it there.
        if not replacement or set(_NEEDS_QUOTING.findall(replacement)).difference(written):
            return finding._replace(message=message)
        if self._would_repeat(place, written, replacement):
            return finding._replace(message=f"{message} The same fact is there already with the new path.")
        return finding._replace(message=message, remedy=Remedy.NEW_PATH, replacement=replacement, needs_no_choice=True)

    def _respelled(self, place: AnyFact, mention: Mention, old: str, new: str) -> str:
        """The new path, from where the old one was written. Empty if that is a folder which it has left."""
        folder, text = place.path.parent, slashed(place.fact.text)
        is_relative = mention.is_link or text.startswith(("./", "../"), mention.span[0])
        if is_relative and slashed(os.path.normpath(folder / mention.path)) == f"{self._top}/{old}":
            return path_from(folder, self._scope.top / new)
        home = f"{path_from(self._scope.top, folder)}/"
        if (
            place.tier is Tier.PROJECT
            and new.startswith(home)
            and not old.startswith(home)
            and not text.endswith("/", 0, mention.span[0])
        ):
            return new.removeprefix(home)  # The code has moved in with this file, whose other paths start here.
        left_out = old.removesuffix(mention.path)
        if old.endswith(mention.path) and new.startswith(left_out):
            return new.removeprefix(left_out)
        return "" if is_relative or _CHANGES_FOLDER.search(text, 0, mention.span[0]) else new

    @cached_property
    def _keys(self) -> set[str]:
        return {place.fact.key for place in self._scope.about_the_project}

    def _would_repeat(self, place: AnyFact, written: str, replacement: str) -> bool:
        """A path alone may well stand in two lists."""
        text = slashed(place.fact.text)
        return " " in text and same_key(text.replace(written, replacement)) in self._keys

    def _is_all_that_it_says(self, place: AnyFact) -> bool:
        """A code block, a long paragraph or a list of several paths has more to lose than the dead path."""
        fact = place.fact
        is_plain = fact.is_fact and fact.kind is not Kind.CODE and not fact.has_children and len(fact.text) <= 200
        return is_plain and len({posixpath.basename(each.path) for each in mentions(fact.text, self._top)}) == 1


def _when(commit: Commit) -> str:
    return ", and that is not committed yet" if commit == UNCOMMITTED else f" in {commit}"
