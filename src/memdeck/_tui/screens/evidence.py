"""What is known of a fact or a file beyond its text: its verdict, origin, reach and use, and what is related."""

from ..._agents.memory import MemoryFile
from ..._core.place import AnyPlace, FileFact, Waiting
from ..._markdown.document import Block, Kind
from ..state import AppState
from ..widgets.lines import INDENT, Line
from . import draw

RELATED_SHOWN = 3
_ORIGIN = ("↩ ", "accent")
_REACH = ("⇉ ", "accent")


def origin_lines(state: AppState, subject: AnyPlace) -> list[Line]:
    """Until it is known a line keeps its place, so that nothing jumps."""
    origin = state.origin_of(subject)
    if origin is None:
        return [Line("…", "muted", [_ORIGIN], outlasts_notice=True)]
    from ..._features.origins.sentences import described  # Spares the first paint 7 ms.

    first, *rest = described(origin)
    lines = [Line(first, "text" if origin.time else "muted", [_ORIGIN])]
    lines += [Line(sentence, "muted", INDENT) for sentence in rest]
    return [line._replace(most_rows=2 if rest else 3, outlasts_notice=True) for line in lines[:2]]


def verdict_lines(state: AppState, subject: Waiting | FileFact, in_full: bool = False) -> list[Line]:
    if state.verdicts is None:
        return []
    from . import verdicts  # It brings every action along, which the first paint does not need.

    if isinstance(subject, Waiting):
        return verdicts.about_change(state.verdicts, subject)
    standing = state.verdicts.of(subject)
    return (
        []
        if standing is None
        else verdicts.in_full(state.verdicts, standing)
        if in_full
        else verdicts.in_brief(standing)
    )


def about_fact(state: AppState, located: FileFact, with_related: bool = True) -> list[Line]:
    text = located.fact.text
    related = state.related(text)[:RELATED_SHOWN] if with_related and located.fact.kind is not Kind.CODE else []
    known = [*origin_lines(state, located), *reach_lines(state, located.fact)]
    return [*known, *(draw.related_line(state.snapshot, each, text) for each in related)]


def reach_lines(state: AppState, fact: Block) -> list[Line]:
    """Which agents get the fact. With one agent, only if that is not as one expects."""
    if state.reach is None:
        return []
    found = {reader.agent.title: reader.of(fact.key) for reader in state.reach.deliveries}
    is_amiss = any(each.times > 1 or not each.arrives for each in found.values())
    if len(found) == 1 and not is_amiss:
        return []
    if state.reach.snapshot is not state.snapshot:
        return [Line("…", "muted", [_REACH])] if len(found) > 1 else []
    from ..._features.writing.delivery import in_a_sentence  # It is loaded by now, and no part of the first paint.

    return [Line(in_a_sentence(found), "text" if is_amiss else "muted", [_REACH])]


def use_lines(state: AppState, file: MemoryFile) -> list[Line]:
    if state.chats is None:
        return []
    use, change = str(state.chats.uses.get(file.path, "")), state.chats.unlike_last_chat.get(file.path, "")
    sentences = [f"{use[:1].upper()}{use[1:]}." if use else "", change]
    return [Line(sentence, "muted", INDENT) for sentence in sentences if sentence]
