"""Merge the instruction files into one source for every agent."""

from ..._agents.memory import Tier
from ..._core.place import FileFact
from ..._features.share.disagreements import Choices, Disagreement, as_said
from ..._features.share.sharing import TIERS, Sharing
from ..._features.share.twins import Twins
from ..._text.display import first_few
from ..keys import Command
from ..screens.pickers import Menu, choose
from ..shell import Shell
from ..widgets.lines import Line
from .writing import write


async def share(app: Shell) -> None:
    app.require_nested_files()
    snapshot = app.state.snapshot
    tiers = await app.off_loop(lambda: [Twins(snapshot, tier) for tier in TIERS], "Reading the files…")
    tiers = [twins for twins in tiers if twins.holders] or tiers[:1]
    lines = [
        Line(first_few([snapshot.short(file.path) for file in twins.files], 4), gutter=[(f"{twins.tier:9}", "strong")])
        for twins in tiers
    ]
    if twins := await choose(app, "Share", list(zip(lines, tiers, strict=True))) if tiers[1:] else tiers[0]:
        await _share(app, twins)


async def share_tier(app: Shell, tier: Tier) -> None:
    app.require_nested_files()
    await _share(app, Twins(app.state.snapshot, tier))


async def _share(app: Shell, twins: Twins) -> None:
    choices = Choices(twins)
    while choices.open:
        if not await _ask(app, choices, choices.open[0]):
            return
    sharing = await app.off_loop(lambda: Sharing(twins, choices), "Trying each agent…")
    if sharing.is_needed:
        head, *rows = sharing.table
        await write(app, sharing.share, Command.SHARE, summary=[Line(head, "muted"), *map(Line, rows), Line()])
    else:
        app.say(sharing.nothing_to_do)


async def _ask(app: Shell, choices: Choices, pair: Disagreement) -> bool:
    def line(side: FileFact) -> Line:
        return Line(as_said(side), right=[(f"{app.state.snapshot.short(side.path)}:{side.fact.start + 1}", "muted")])

    left = f" ({len(choices.open) - 1} more)" if choices.open[1:] else ""
    lines = [*map(line, pair), Line("Both")]
    answer = await app.ask(Menu(app, f"These disagree. Keep which?{left}", lines, wraps=True))
    if answer is not None:
        choices.settle(pair, [*pair, None][answer])
    return answer is not None
