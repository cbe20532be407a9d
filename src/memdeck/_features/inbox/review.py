"""Apply, discard or reword changes in an inbox."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..._agents.memory import Tier
from ..._agents.proposal import Proposal, Readiness
from ..._compare.changes import Change
from ..._core.place import Waiting
from ..._core.snapshot import Snapshot
from ..._disk.plan import ActionKind
from ..._markdown.bans import as_lead_in, ban_over, with_ban
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Kind
from ..._markdown.front_matter import split_front_matter
from ..._markdown.links import carried
from ..._text.display import count, quoted
from ..._text.encoding import split_lines, with_newlines
from ..._text.errors import Refusal
from ..forgotten.recognising import tier_of
from ..forgotten.stored import How
from ..forgotten.updating import TurnedDown
from ..verify.fixes import Fixes
from ..writing.action import Action
from ..writing.chosen import reword_within, still_waiting, warn_of_pointer
from ..writing.insert import insert
from ..writing.places import Destination, main_file
from .evidence import garbled_words, is_repeat


def select(proposal: Proposal, texts: Sequence[str]) -> list[Waiting]:
    """The changes that contain any of `texts`; with none, all of them."""
    for text in texts:
        if not any(change.mentions(text) for change in proposal.changes):
            raise Refusal(f"No change in {proposal.id} contains “{text}”.")
    return [Waiting(proposal, c) for c in proposal.changes if not texts or any(map(c.mentions, texts))]


def apply(action: Action, items: Sequence[Waiting], to: Tier | None = None, repair: bool = False) -> str:
    """Write the changes to memory.

    With `repair`, additions that a file has already are left out. A repaired proposal always leaves them out.
    """
    left_out = 0
    action.kind = ActionKind.REVIEW
    action.asked.is_agents_own = to is None and all(each.is_agents_own and not each.is_salvaged for each, _ in items)
    for proposal, changes in _by_proposal(items).items():
        if not proposal.can_apply:
            raise Refusal(f"{proposal.id} is {proposal.status}. {proposal.reason}")
        if isinstance(proposal, Fixes) and not to:
            taken_keys = {change.key for change in proposal.accept(action, changes)}
            items = [item for item in items if item.proposal is not proposal or item.change.key in taken_keys]
            continue
        if to and not proposal.needs_tier:
            agent = action.snapshot.agent(proposal.agent)
            send(action, [Waiting(proposal, c) for c in changes], Destination(agent, main_file(agent, to)), repair)
            continue
        tidy = repair or proposal.status is not Readiness.READY
        redundant = {change.key for change in changes if tidy and proposal.is_redundant(change)}
        taken = [change for change in changes if change.key not in redundant]
        proposal.take(action.draft, taken, to)
        action.asked.bans.update(*map(proposal.bans_brought, taken))
        action.decisions[proposal].taken |= {change.key for change in taken}
        action.decisions[proposal].dropped |= redundant
        left_out += len(redundant)
    verb = "Keep" if all(item.proposal.has_happened for item in items) and not to else "Apply"
    label = f"{verb} {_named(items)} to {to}" if to else f"{verb} {_named(items)}"
    return f"{label}, leaving out {left_out} that the file has" if left_out else label


def send(action: Action, items: Sequence[Waiting], to: Destination, leaves_out_known: bool = False) -> str:
    """What the changes add goes to another file, or to a new note, and they leave the inbox."""
    action.kind = ActionKind.REVIEW
    known = action.document(to.file).by_key if leaves_out_known else {}
    bans, pieces = dict(_bans_awaiting(items)), []
    for item in items:
        proposal, change = item
        markdown = carried(markdown_of(item), change.path, to.file.path, action.snapshot.top)
        if (
            (ban := bans.get((change.path, change.facts[0].text)))
            and as_lead_in(ban) not in markdown
            and ban.text not in markdown
        ):
            markdown = with_ban(ban, markdown)
        if not all(fact.key in known for fact in change.facts):
            pieces.append(markdown)
        action.decisions[proposal].dropped.add(change.key)
        warn_of_pointer(action, change)
        if change.removed:
            action.warn(f"What it would have replaced stays in {change.path.name}: {quoted(change.removed)}")
    insert(action, to, pieces)
    return f"Send {_named(items)} to {to.file.path.name}"


def _bans_awaiting(items: Sequence[Waiting]) -> Iterator[tuple[tuple[Path, str], Block]]:
    """The ban that each fact, by its file and text, would stand under once the changes were applied."""
    for proposal, changes in _by_proposal(items).items():
        for path, _, text in proposal.preview(changes) if proposal.can_apply and not proposal.needs_tier else ():
            document = MARKDOWN.parse(text or "")
            yield from (((path, fact.text), ban) for fact in document.facts if (ban := ban_over(document, fact)))


def markdown_of(item: Waiting) -> str:
    """What the change adds, fit to stand in another file."""
    proposal, change = item
    if proposal.stays:
        raise Refusal(proposal.stays)
    if proposal.is_skill or not change.facts or not proposal.can_apply:
        raise Refusal(f"{quoted(change.title)} adds no fact that could go to another file.")
    if markdown := proposal.standing_alone(change):
        return markdown
    if change.is_file:
        return split_front_matter(change.added)[1].strip("\r\n") + "\n"
    if change.facts[0].kind is Kind.ROW:  # It needs its table's head.
        document = MARKDOWN.parse(next(new for path, _, new in proposal.preview([change]) if path == change.path) or "")
        row = next((f for f in document.facts if f.kind is Kind.ROW and f.text == change.facts[0].text), None)
        return MARKDOWN.extract(document, row) if row else f"- {change.facts[0].text}\n"
    if len(split_lines(change.added)) == 1 and change.facts[0].kind is Kind.ITEM:
        return f"- {change.facts[0].text}\n"
    return textwrap.dedent(with_newlines(change.added, "\n"))


def discard(action: Action, items: Sequence[Waiting]) -> str:
    action.kind = ActionKind.REVIEW
    action.asked.is_agents_own = True
    for proposal, changes in _by_proposal(items).items():
        if not isinstance(proposal, Fixes):
            _drop(action, proposal, changes)
        elif (label := proposal.decline(action, changes)) and len(changes) == len(items):
            return label
    return f"{'Revert' if all(item.proposal.has_happened for item in items) else 'Discard'} {_named(items)}"


def _drop(action: Action, proposal: Proposal, changes: Sequence[Change]) -> None:
    for change in changes:
        action.decisions[proposal].dropped.add(change.key)
        texts = [fact.text for fact in change.facts] or filter(None, [change.removed])
        how = How.DISCARDED if change.facts else How.SPARED
        is_global = tier_of(action.snapshot, Waiting(proposal, change)) is Tier.GLOBAL
        action.turned_down += [TurnedDown(text, how, action.snapshot.project, is_global) for text in texts]


def repeats(snapshot: Snapshot) -> list[Waiting]:
    found = [item for item in snapshot.waiting() if is_repeat(snapshot, item)]
    if not found:
        raise Refusal("Nothing that is waiting was discarded or deleted before.")
    return found


def wording(item: Waiting) -> str:
    if not (text := item.proposal.wording(item.change)):
        raise Refusal("This change adds no text to reword.")
    return text


def with_backticks(snapshot: Snapshot, item: Waiting) -> str:
    """Its wording, with the words that would become import errors made safe. Empty if it has none."""
    agents = (agent for agent in snapshot.agents if agent.name == item.proposal.agent)
    words = {word.rstrip(".,;:!?") for agent in agents for word in garbled_words(agent, item.change)}
    pattern = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(rf"(?<!\S)({pattern})(?![\w/])", r"`\1`", wording(item)) if words else ""


def reword(action: Action, item: Waiting, text: str) -> str:
    if not text.strip():
        raise Refusal("A change cannot be empty. Discard it instead.")
    if isinstance(item.proposal, Fixes):
        item.proposal.reword(action, item.change, text)
        return f"Reword {quoted(text)}"
    current = still_waiting(action.snapshot, item)  # The inbox may have been rewritten while the user typed.
    proposal, change = current
    if change.is_lone_fact:
        reword_within(action, current, change.facts, text)
    else:
        action.decisions[proposal].reworded[change.key] = text
    return f"Reword {quoted(change.title if change.is_file else text)}"


def _by_proposal(items: Sequence[Waiting]) -> dict[Proposal, list[Change]]:
    grouped: dict[Proposal, list[Change]] = {}
    for proposal, change in items:
        grouped.setdefault(proposal, []).append(change)
    return grouped


def _named(items: Sequence[Waiting]) -> str:
    return quoted(items[0].change.title) if len(items) == 1 else count(len(items), "change")
