"""`dead-symbol`: a function, class or constant that the code once defined, and that no code mentions now."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from ...._core.place import AnyFact
from ...._disk.reading import read_content
from ...._git.past import UNCOMMITTED
from ...._markdown.document import Kind
from ...._markdown.path_mentions import is_a_product
from ..evidence.definitions import Definitions, words_in
from ..evidence.repository import SOURCE, Repository
from ..finding import Finding, Remedy
from ..gaps import Gap
from ..prose.context import is_excused, is_in_a_sample
from ..prose.wording import any_of
from ..scope import Scope

_MOST_BYTES_OF_CODE = 400 * 1024 * 1024
_SHORTEST = 6
# camelCase, PascalCase or snake_case, and not a part of a path, a file's name, an option or a pattern.
_NAME = re.compile(
    r"(?a)(?<![\w/*<{$-])(?=\w*?(?:[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]))[A-Za-z_]\w*+(?![/*-]|\.\w{1,4}\b)"
)
_MAY_HOLD_ONE = re.compile(r"[a-z0-9][A-Z]|_")
_DOCUMENT = re.compile(r"(?i)\.(md|mdx|mdc|markdown|rst|adoc|patch|diff|log|jsonl)\Z|(?<!lists)\.txt\Z")
_MEDIA = re.compile(r"(?i)\.(png|jpe?g|gif|webp|svg|ico|pdf|mp[34]|wav|ogg|woff2?|[ot]tf|zip|gz|jar|so|dll|bin)\Z")
_SPARSE = Gap("sparse checkout", "this sparse checkout lacks some of the code", "Run `git sparse-checkout disable`.")
_MUCH_CODE = Gap("much code", "there is more code than the 400 MiB that are read", "Search for it, and dismiss this.")
Wanted = set[bytes]


def check(scope: Scope) -> Iterator[Finding]:
    found = []
    for place in scope.about_the_project:
        scope.checkpoint()
        # What a code block names is as often made up for the occasion.
        if place.fact.kind is not Kind.CODE and _MAY_HOLD_ONE.search(place.fact.text):
            found += [(place, match) for match in _NAME.finditer(place.fact.text) if len(match[0]) >= _SHORTEST]
    if not found or not (scope.repository or scope.history_gap):
        return
    absent, code_gap = _absent(scope, {match[0].encode() for _, match in found})
    suspects = []
    for place, match in found:
        scope.checkpoint()
        if (
            match[0].encode() in absent
            and not _is_made_up(place, match)
            and not is_excused(scope.top, place, *match.span())
        ):
            suspects.append((place, match))
    repository = scope.repository
    if suspects and repository and not code_gap:
        convicted = list(_convicted(repository, suspects, scope.checkpoint))
        yield from convicted
        dead = {finding.subject for finding in convicted}
        suspects = [
            (s, match) for s, match in suspects if match[0] not in dead and not repository.saw_it_written(s, match[0])
        ]
    if gap := code_gap or scope.history_gap:
        for place, match in suspects:
            if not is_a_product(match[0]):
                yield gap.at(place, f"{match[0]} was not found in the code, and whether it was removed", match.start())


def _is_made_up(place: AnyFact, match: re.Match[str]) -> bool:
    """In `wrap(myHandler)`, the argument only shows the way."""
    before = match.string[: match.start()]
    span = before.rpartition("`")[2] if before.count("`") % 2 else ""
    return span.count("(") > span.count(")") or is_in_a_sample(place)


def _convicted(
    repository: Repository, suspects: list[tuple[AnyFact, re.Match[str]]], checkpoint: Callable[[], None]
) -> Iterator[Finding]:
    """A name counts if the code defined it when memory took it up; where that is not known, at any time."""
    firsts = [repository.first_named(place, match[0]) for place, match in suspects]
    undated = [suspect for suspect, first in zip(suspects, firsts, strict=True) if first is None]
    times = {place.file.content.modified for place, _ in undated if not place.waiting}
    ages = {first.age for first in firsts if first} | set(map(repository.past.age_at, times))
    definitions = Definitions(repository.past, checkpoint)
    definitions.look_at({match[0] for _, match in suspects}, ages)
    definitions.look_throughout({match[0] for _, match in undated})
    for (place, match), first in zip(suspects, firsts, strict=True):
        name, version = match[0], definitions.last.get(match[0])
        if not version or re.search(any_of("extracted"), version.commit.subject.lower()):
            continue
        if first is None or first.age > version.commit.age:
            when = "by a change that is not committed yet" if version.commit == UNCOMMITTED else f"in {version.commit}"
            message = f"{name} was removed from {version.path} {when}, and no code has it now."
            yield Finding("dead-symbol", place, message, Remedy.EDIT, name, group=name).at(match.start())


def _absent(scope: Scope, names: Wanted) -> tuple[Wanted, Gap | None]:
    """Those that only documents hold, and why some of the code was not read."""
    absent, room, gap = set(names), _MOST_BYTES_OF_CODE, None
    for name in _files(scope):
        scope.checkpoint()
        absent.difference_update(words_in(os.fsencode(name)))
        if _DOCUMENT.search(name) or _MEDIA.search(name):
            continue
        content = read_content(scope.top / name)
        if not content.exists and SOURCE.search(name) and not os.path.lexists(content.path):
            gap = _SPARSE
        room -= len(content.data or b"")
        if not absent or room < 0:
            return absent, _MUCH_CODE if absent else None
        absent.difference_update(words_in(content.data or b""))
    return absent, gap


def _files(scope: Scope) -> Iterable[str]:
    """Where git fails, those that the search for nested files has seen."""
    if scope.repository:
        return scope.repository.files
    return (path.relative_to(scope.top).as_posix() for path in scope.tree.ending_with(""))
