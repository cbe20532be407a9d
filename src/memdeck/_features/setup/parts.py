"""The parts that can be set up, and the actions that put them in and take them out."""

from collections.abc import Callable, Collection, Sequence

from ..._agents.agent import Agent
from ..._core.snapshot import Snapshot
from ..writing.action import Action
from .bridge import Bridge
from .hook import NoticeHook
from .piece import Piece, State
from .skill import Skill

PARTS: dict[str, Callable[[Agent], Piece | None]] = {"notice": NoticeHook.of, "skill": Skill.of, "bridge": Bridge.of}


def pieces(snapshot: Snapshot, parts: Collection[str] = PARTS, is_named: bool = False) -> list[Piece]:
    """Unless the agent `is_named`, only of those that have run here. A cloned file is no reason to make a folder."""
    agents = [a for a in snapshot.agents if is_named or a.has_run()]
    found = (find(agent) for part, find in PARTS.items() if part in parts for agent in agents)
    return [piece for piece in found if piece]


def to_change(found: Sequence[Piece], removes: bool) -> list[Piece]:
    return [piece for piece in found if piece.state is not (State.ABSENT if removes else State.SET_UP)]


def set_up(action: Action, chosen: Sequence[Piece]) -> str:
    for piece in chosen:
        piece.put_in(action)
    return f"Set up {_named(chosen)}"


def take_off(action: Action, chosen: Sequence[Piece]) -> str:
    action.asked.is_deletion = True
    for piece in chosen:
        piece.take_out(action)
    return f"Remove {_named(chosen)}"


def _named(chosen: Sequence[Piece]) -> str:
    parts, agents = _listed([f"the {piece.part}" for piece in chosen]), _listed([p.agent.title for p in chosen])
    return f"{parts} for {agents}"


def _listed(words: Sequence[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last
