"""The theme, whether secrets are masked, and the agent's auto memory."""

from ..._core.config_file import VERSION
from ..._features import settings
from ..._text.errors import Refusal
from ..keys import Command
from ..screens.pickers import choose
from ..shell import Shell
from ..theme import load_theme, theme_files
from ..widgets.lines import Line
from .writing import commit, write


async def choose_theme(app: Shell) -> None:
    env, current = app.state.workspace.env, app.pen.theme.name
    themes = [(Line(name, right=[("in use" if name == current else "", "muted")]), name) for name in theme_files(env)]
    if name := await choose(app, "Theme", themes):
        try:
            app.pen.theme = load_theme(name, env)
        except ValueError as error:
            raise Refusal(f"{error}.") from None
        app.restyle()
        await commit(app, app.state.workspace, settings.remember_theme(app.config.path, VERSION, name))


async def flip_switch(app: Shell) -> None:
    await write(app, lambda action: settings.flip_switch(action, app.state.agent), Command.AUTO_MEMORY)


async def reveal(app: Shell) -> None:
    app.pen.reveals = not app.pen.reveals
    app.restyle()
    app.say("Secrets are shown." if app.pen.reveals else "Secrets are masked.")
