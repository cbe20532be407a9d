"""Apply and discard what waits in the inbox."""

from collections.abc import Sequence

from ..._agents.memory import Tier
from ..._core.place import FileFact, Waiting
from ..._features.inbox import review
from ..._features.inbox.evidence import good_matches, why_cannot_supersede
from ..._features.inbox.supersede import supersede
from ..._text.display import quoted
from ..._text.errors import Refusal
from ..keys import Command
from ..screens.draw import related_line
from ..screens.pickers import choose
from ..shell import Shell
from ..widgets.lines import Line
from .writing import write

_SKILL_PLACES = {Tier.GLOBAL: "for all your projects", Tier.PROJECT: "in this project's folder"}


async def apply(app: Shell) -> None:
    await _apply(app, _chosen(app))


async def apply_whole(app: Shell) -> None:
    await _apply(app, _whole(app), Command.APPLY_ALL)


async def discard(app: Shell, items: Sequence[Waiting], preview: Command | None = None) -> bool:
    return await write(app, lambda action: review.discard(action, items), preview, uses_marks=True)


async def discard_whole(app: Shell) -> None:
    await discard(app, _whole(app), Command.DISCARD_ALL)


async def discard_repeats(app: Shell) -> None:
    await discard(app, review.repeats(app.state.snapshot), Command.DISCARD_REPEATS)


async def write_over(app: Shell) -> None:
    """The match is a guess, so it is always previewed. With several, the user first says which."""
    item = app.main.change or _chosen(app)[0]
    if reason := why_cannot_supersede(item):
        raise Refusal(reason)
    app.require_nested_files()
    text = item.change.facts[0].text
    related = good_matches(app.state.snapshot, app.state.current_index(), item)
    if not related:
        raise Refusal("No fact of this agent is close enough to this change to write over.")
    old: FileFact | None = related[0]
    if len(related) > 1:
        old = await choose(
            app, f"Put {quoted(text)} in place of", [(related_line(each, text), each) for each in related]
        )
    if old:
        await write(app, lambda action: supersede(action, item, old), Command.SUPERSEDE)


async def _apply(app: Shell, items: Sequence[Waiting], preview: Command | None = None) -> None:
    tier = None
    if any(item.proposal.needs_tier and item.proposal.can_apply for item in items):
        if not all(item.proposal.needs_tier for item in items):
            raise Refusal("A new skill needs a place of its own, so apply it apart from the other marked changes.")
        places = [(Line(tier, right=[(text, "muted")]), tier) for tier, text in _SKILL_PLACES.items()]
        if (tier := await choose(app, "Install the skill", places)) is None:
            return
    await write(app, lambda action: review.apply(action, items, tier), preview, uses_marks=True)


def _chosen(app: Shell) -> list[Waiting]:
    if not (items := app.main.chosen_changes()):
        raise Refusal(f"There is no change here. They wait in the inbox, on `{app.keymap.first(Command.INBOX)}`.")
    return items


def _whole(app: Shell) -> list[Waiting]:
    return review.select((app.main.change or _chosen(app)[0]).proposal, ())
