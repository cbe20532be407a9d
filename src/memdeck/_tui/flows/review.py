"""Apply and discard what waits in the inbox."""

from __future__ import annotations

from collections.abc import Sequence

from ..._actions import review
from ..._agents.memory import Tier
from ..._model.errors import Refusal
from ..._workspace.snapshot import Waiting
from ..app import Memdeck
from ..lines import Line
from .writing import write


async def apply(app: Memdeck) -> None:
    await _apply(app, _chosen(app), "")


async def apply_whole(app: Memdeck) -> None:
    await _apply(app, _whole(app), "apply_all")


async def discard(app: Memdeck, items: Sequence[Waiting], preview: str = "") -> None:
    if await write(app, lambda action: review.discard(action, items), preview):
        unmark(app)


async def discard_whole(app: Memdeck) -> None:
    await discard(app, _whole(app), "discard_all")


async def _apply(app: Memdeck, items: Sequence[Waiting], preview: str) -> None:
    tier = None
    if any(item.proposal.needs_tier and item.proposal.can_apply for item in items):
        if not all(item.proposal.needs_tier for item in items):
            raise Refusal("A new skill needs a place of its own, so apply it apart from the other marked changes.")
        from ..dialogs import Menu

        tiers = {Tier.GLOBAL: "for all your projects", Tier.PROJECT: "in this project's folder"}
        choice = await app.ask(
            Menu(app, "Install the skill", [Line(tier, right=[(text, "muted")]) for tier, text in tiers.items()])
        )
        if choice is None:
            return
        tier = list(tiers)[choice]
    if await write(app, lambda action: review.apply(action, items, tier), preview):
        unmark(app)


def unmark(app: Memdeck) -> None:
    if app.state.marks:
        app.state.marks.clear()
        app.redraw()


def _chosen(app: Memdeck) -> list[Waiting]:
    if not (items := app.main.chosen_changes()):
        raise Refusal(f"There is no change here. They wait in the inbox, on `{app.keymap.first('inbox')}`.")
    return items


def _whole(app: Memdeck) -> list[Waiting]:
    return review.select((app.main.change or _chosen(app)[0]).proposal, ())
