"""Set up the notice, the skill or the bridge, or take one off."""

from ..._features.setup.parts import PARTS, pieces, set_up, take_off, to_change
from ..._text.errors import Refusal
from ..keys import Command
from ..screens.pickers import choose
from ..shell import Shell
from ..widgets.lines import Line
from .writing import write


async def setup(app: Shell) -> None:
    choices = []
    for part in PARTS:
        found = pieces(app.state.snapshot, [part], is_named=bool(app.state.workspace.agent))
        for removes, verb in (False, "set up"), (True, "remove"):
            if chosen := to_change(found, removes):
                about = f"From {', '.join(piece.agent.title for piece in chosen)}" if removes else chosen[0].about
                line = Line(about, gutter=[(f"{f'{verb} {part}':15}", "muted" if removes else "strong")])
                choices.append((line, (removes, chosen)))
    if not choices:
        raise Refusal("No agent has run here yet, so there is nothing to set up.")
    if choice := await choose(app, "Set up", sorted(choices, key=lambda choice: choice[1][0])):
        removes, chosen = choice
        await write(app, lambda action: (take_off if removes else set_up)(action, chosen), Command.SETUP)
