"""`drifted` and `stub`: facts that were meant for every agent, and that one of them does not get."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, takewhile
from pathlib import Path

from ...._agents import AGENTS
from ...._agents.memory import MemoryFile, Role, Status, Tier, is_personal
from ...._core.place import FileFact, Place
from ...._core.store.history import digest
from ...._markdown.dialect import MARKDOWN
from ...._markdown.document import Block
from ...._markdown.generated import generators_header
from ...._text.display import count, quoted
from ...writing.delivery import Deliveries
from ...writing.harms.edits import gist
from ..finding import Finding, Remedy
from ..scope import Scope

_SHARED = "AGENTS.md"
_FEWEST_IN_COMMON = 4
_SHARE_IN_COMMON = 0.6  # Of the shorter file's facts. The longer may have as many again.
_MOST_IN_A_STUB = 8
_MOST_IN_A_SILENT_STUB = 3
_FEWEST_BEHIND_A_SILENT_STUB = 10
_NAMES = {name for agent in AGENTS.values() for name in (agent.title.split()[0], *agent.project_names)}
_NAMES_AN_AGENT = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(_NAMES)))})(?![\w-])")


def check(scope: Scope) -> Iterator[Finding]:
    alike: dict[tuple[Path | None, str], list[MemoryFile]] = {}
    for file in scope.files:
        is_ours = file.tier is Tier.GLOBAL or (file.tier is Tier.PROJECT and file.path.is_relative_to(scope.top))
        if is_ours and file.role in (Role.INSTRUCTIONS, Role.IMPORT) and not file.locked and not is_personal(file.path):
            alike.setdefault((_folder_served(scope, file), _rules_name(scope, file)), []).append(file)
    for purpose, files in alike.items():
        keyed = [(file, {gist(fact) for fact in file.document.facts}) for file in files if files[1:]]
        for (one, ones), (other, others) in combinations(keyed, 2):
            scope.checkpoint()
            if _are_twins(ones, others) and (finding := _drift(scope, one, other, ones & others)):
                yield _with_remedy(scope, finding._replace(group=str(purpose)), one, other)
    for reader in scope.audiences.deliveries:
        yield from _stubs(scope, reader)


def _with_remedy(scope: Scope, finding: Finding, *files: MemoryFile) -> Finding:
    """Sharing merges the main files of the launch folder, or the global ones."""
    snapshot = scope.snapshot
    agents = [kind(snapshot.view) for kind in AGENTS.values()]
    main = {path for agent in agents for path in agent.twin_paths(finding.place.tier, snapshot.project)}
    if not all(file.path in main and not generators_header(file.document) for file in files):
        return finding
    which = " for the global tier" if finding.place.tier is Tier.GLOBAL else ""
    return finding._replace(message=f"{finding.message} `memdeck share`{which} can mend that.", remedy=Remedy.SHARE)


def _folder_served(scope: Scope, file: MemoryFile) -> Path | None:
    """A file in an agent's own folder, such as `.github`, is for the folder above. None stands for all projects."""
    if file.tier is Tier.GLOBAL:
        return None
    return scope.top.joinpath(*takewhile(lambda name: name[0] != ".", file.path.parent.relative_to(scope.top).parts))


def _rules_name(scope: Scope, file: MemoryFile) -> str:
    """Empty for a main file. A rule may be an excerpt of one, so its only twins are rules of the same name."""
    folders = file.path.parent.parts[-2 if file.tier is Tier.GLOBAL else len(scope.top.parts) :]
    return file.path.name.partition(".")[0] if {"rules", "instructions"} & set(folders) else ""


def _are_twins(ones: set[str], others: set[str]) -> bool:
    common, (fewer, more) = len(ones & others), sorted([len(ones), len(others)])
    return common >= max(_FEWEST_IN_COMMON, _SHARE_IN_COMMON * fewer, _SHARE_IN_COMMON * more / 2)


def _drift(scope: Scope, one: MemoryFile, other: MemoryFile, common: set[str]) -> Finding | None:
    if not scope.audiences.readers_of(one) and not scope.audiences.readers_of(other) and one.agent == other.agent:
        return None  # Neither loads, so nothing shows that they are for different agents.
    sides = [(file, _lacking(scope, file, twin, common)) for file, twin in ((one, other), (other, one))]
    sides = sorted((side for side in sides if side[1]), key=lambda side: -len(side[1]))
    if not sides:
        return None
    short = scope.snapshot.short
    said = [f"{short(one.path)} and {short(other.path)} have {count(len(common), 'fact')} in common."]
    for file, lacking in sides:
        more = f" and {count(len(lacking) - 1, 'other')}" if lacking[1:] else ""
        first = quoted(lacking[0].fact.text)
        is_reworded = any(quoted(fact.text) == first for fact in file.document.facts)
        said.append(f"{short(file.path)} lacks {'one wording of ' if is_reworded else ''}{first}{more}.")
    # Those that the message quotes come first.
    evidence = (*(lacking[0] for _, lacking in sides), *(place for _, lacking in sides for place in lacking[1:]))
    difference = digest("\0".join(sorted(place.fact.key for place in evidence)))[:12]
    place = Place(sides[0][0], None)
    return Finding("drifted", place, " ".join(said), Remedy.EDIT, f"twins that differ by {difference}", others=evidence)


def _lacking(scope: Scope, file: MemoryFile, twin: MemoryFile, common: set[str]) -> list[FileFact]:
    """The twin's facts that a reader of the file gets from nowhere. What names an agent may differ with reason."""
    readers = [reader for reader, seen in scope.audiences.readers_of(file) if seen.role is not Role.LINKED]
    facts = {fact.key: fact for fact in twin.document.facts if gist(fact) not in common}.values()
    lacking = [
        Place(twin, fact)
        for fact in facts
        if not _NAMES_AN_AGENT.search(fact.text) and not (readers and all(_gets(each, fact) for each in readers))
    ]
    # A quotation of a fact that was only reworded further on would not show what is lacking.
    openings = {quoted(fact.text) for fact in file.document.facts}
    return sorted(lacking, key=lambda place: quoted(place.fact.text) in openings)


def _gets(reader: Deliveries, fact: Block) -> bool:
    """A cut is another rule's concern."""
    return any(reader.of(fact.key))


def _stubs(scope: Scope, reader: Deliveries) -> Iterator[Finding]:
    agent = reader.agent
    by_folder: dict[Path | None, list[MemoryFile]] = {}
    for file in agent.own_files:
        is_read = file.status is not Status.NOT_LOADED and file.role in (Role.INSTRUCTIONS, Role.IMPORT)
        if is_read and file.tier is Tier.PROJECT and file.path.is_relative_to(scope.top):
            by_folder.setdefault(_folder_served(scope, file), []).append(file)
    for folder, files in by_folder.items():
        scope.checkpoint()
        content = agent.disk.read((folder or scope.top) / _SHARED)
        if not content.data or any(file.content.identity == content.identity for file in files):
            continue
        listed = next((file for file in agent.own_files if file.path == (folder or scope.top) / _SHARED), None)
        if listed and listed.is_withheld:
            continue
        facts = content.document(MARKDOWN).facts
        for file in filter(scope.takes_in, files):
            if file.role is Role.INSTRUCTIONS and (finding := _stub(reader, file, files, facts, listed)):
                yield _with_remedy(scope, finding, file)
                break


def _stub(
    reader: Deliveries,
    file: MemoryFile,
    beside: Sequence[MemoryFile],
    facts: Sequence[Block],
    listed: MemoryFile | None,
) -> Finding | None:
    own = file.document.facts
    # A failed import and a link that was checked out as text have findings of their own.
    if len(own) > _MOST_IN_A_STUB or file.faults or file.patterns or file.content.text.strip("./") == _SHARED:
        return None
    lost = [fact for fact in facts if not _gets(reader, fact)] if listed else list(facts)
    mention = next((fact for fact in own if _SHARED in fact.text), None)
    if len(lost) <= len(own):
        return None
    what = f"{reader.agent.title} does not load the {count(len(lost), 'fact')} in {_SHARED}"
    if mention:
        message = f"{file.path.name} only mentions {_SHARED}, and does not import it. So {what}."
        return Finding("stub", Place(file, mention), message, Remedy.EDIT)
    is_nearly_empty = sum(len(each.document.facts) for each in beside) <= _MOST_IN_A_SILENT_STUB
    if listed and is_nearly_empty and len(lost) >= _FEWEST_BEHIND_A_SILENT_STUB:
        message = f"{file.path.name} has {count(len(own), 'fact')}, and {what}. {listed.reason}"
        return Finding("stub", Place(file, None), message, Remedy.EDIT, _SHARED)
    return None
