"""Make global a fact that several projects' private memories share."""

from collections.abc import Iterator, Sequence

from ..._agents.agent import Agent
from ..._agents.memory import Role, Tier
from ..._core.place import FileFact
from ..._core.projects import Projects
from ..._core.snapshot import Snapshot
from ..._markdown.bans import ban_over
from ..._markdown.document import Kind
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..writing.action import Action
from ..writing.chosen import still_editable
from ..writing.copies import Copy, facts_in_files, same_facts
from ..writing.places import Destination, main_file
from ..writing.remove import remove
from .move import move_facts, place_name


def private_copies(snapshot: Snapshot, origin: FileFact) -> list[Copy]:
    """In every project's private memory, `origin` first. Those of other projects have their `agent`."""
    first = Copy(origin, locked=origin.file.locked)
    projects = Projects(snapshot).mentioning(origin.fact.text)
    others = [snapshot.elsewhere(project.path, list(project.stores)) for project in projects]
    found = {first.place.spot: first} if origin.file.tier is Tier.PRIVATE else {}
    for project in (snapshot, *others):
        for copy in _private_in(project, origin.fact.key):
            agent = None if project is snapshot else project.agent(copy.place.agent)
            found.setdefault(copy.place.spot, copy._replace(agent=agent, doubt=_doubt(copy, first)))
    return list(found.values())


def _private_in(snapshot: Snapshot, key: str) -> Iterator[Copy]:
    for copy in same_facts(snapshot, {key}):
        place = copy.place
        if not place.waiting and place.tier is Tier.PRIVATE and place.role not in (Role.FOREIGN, Role.SKILL):
            yield copy


def _doubt(copy: Copy, origin: Copy) -> str:
    if copy.place.agent != origin.place.agent:
        return "another agent's"
    if _is_banned(copy) != _is_banned(origin):
        return "under a ban" if _is_banned(copy) else "under no ban"
    if copy.place.fact and copy.place.fact.parent >= 0:
        return "part of another fact"
    known = {child.key for child in origin.children}
    unknown = sum(child.key not in known for child in copy.children)
    return f"has {count(unknown, 'other child', 'other children')}" if unknown else ""


def _is_banned(copy: Copy) -> bool:
    return bool(copy.place.fact and ban_over(copy.place.file.document, copy.place.fact))


def promote(action: Action, copies: Sequence[Copy], agent: Agent) -> str:
    """The agent's global file gets the fact once, with the children of all the copies."""
    facts = [still_editable(action.snapshot, place) for place in facts_in_files(copies)]
    if not facts:
        raise Refusal("No copy of the fact itself is chosen, so there is nothing to make global.")
    to = Destination(agent, main_file(agent, Tier.GLOBAL))
    _require_room_for_children(action, facts, to)
    remove(action, copies)  # Unlike a move, this takes the echoes too, and brings in the other projects' agents.
    # One at a time, so that each adds only the children that are new. A list item can take them, so it goes first.
    for located in sorted(facts, key=lambda located: not located.fact.has_children):
        move_facts(action, [located], to)
    projects = {copy.agent.project if copy.agent else action.snapshot.project for copy in copies}
    return f"Move {quoted(facts[0].fact.text)} from {count(len(projects), 'project')} to {place_name(action, to)}"


def _require_room_for_children(action: Action, facts: Sequence[FileFact], to: Destination) -> None:
    twin = next(
        (other for other in action.document(to.file).by_key.get(facts[0].fact.key, ()) if other.parent < 0), None
    )
    if twin and twin.kind is not Kind.ITEM and any(fact.has_children for _, fact in facts):
        where = f"{to.file.path}:{twin.start + 1}"
        raise Refusal(f"{where} has the fact already, and cannot hold children. Make it a list item first.")
