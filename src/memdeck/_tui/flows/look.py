"""The help, secrets and reloading."""

from __future__ import annotations

from ..._agents.parts import Reloaded
from ..._features.running.reload import reload_agents
from ..._system.programs import copy_to_clipboard
from ..._text.display import COPIED, SENT_TO_TERMINAL
from ..background import Job
from ..keys import Command, Group
from ..screens.dialogs import Reader
from ..shell import Shell
from ..widgets.lines import Line

_KEYS_HERE = 8
_LEGENDS = (
    "● loaded   ↳ imported   ◐ on demand   ○ not loaded   ▲ finding or warning   ≈ related   ↩ origin   ✓ marked",
    "After an agent's name:   ● it is running   ↻ it is running, and its memory has changed since it read it",
)


async def show_help(app: Shell) -> None:
    def line(command: Command) -> Line:
        return Line(command.help, gutter=[(f"  {' '.join(app.keymap.keys(command)) or '(palette)':18}", "accent")])

    groups = {"Here": [hint.command for hint in app.views()[-1].footer.hints[:_KEYS_HERE] if hint.command]}
    groups |= {group: [command for command in Command if command.group is group] for group in Group}
    lines = []
    if problems := app.problems():
        lines += [
            Line("Problems", "alert"),
            *(Line(problem, "warning", [("  ", "text")]) for problem in problems),
            Line(),
        ]
    for title, commands in groups.items():
        lines += [Line(title, "heading"), *map(line, commands), Line()]
    lines += [Line(legend, "muted") for legend in _LEGENDS]
    await app.ask(Reader(app, "Keys", lines, rows=len(lines)))


async def reveal(app: Shell) -> None:
    app.pen.reveals = not app.pen.reveals
    app.restyle()
    app.say("Secrets are shown." if app.pen.reveals else "Secrets are masked.")


async def reload(app: Shell) -> None:
    state = app.state
    if app.background.is_running("reload"):
        return
    app.rescan()
    app.find_nested_files()
    workspace, snapshot, agent = state.workspace, state.snapshot, state.agent_name

    def work(job: Job) -> None:
        results = reload_agents(workspace, snapshot, agent)
        to_type = next((result.to_type for result in results if result.to_type), "")
        job.post(report, results, to_type, bool(to_type) and copy_to_clipboard(to_type, workspace.env.variables))

    def report(results: list[Reloaded], to_type: str, is_copied: bool) -> None:
        if to_type and not is_copied:
            app.copy_to_clipboard(to_type)
        copied = f" {COPIED if is_copied else SENT_TO_TERMINAL}".replace("It", f"`{to_type}`", 1)
        lines = [result.message + (copied if result.to_type else "") for result in results]
        if to_type and (setup := snapshot.agent(agent).bridge_setup()):
            lines.append(f"Or press `{app.keymap.first(Command.PALETTE)}` and choose `bridge`. {setup.reason}")
        app.look_for_agents()
        app.say(
            "\n".join([*lines, *app.problems()]), "warning" if any(result.is_refusal for result in results) else "text"
        )

    app.say("Reloading…", "muted")
    app.background.start("reload", work)


async def quit_app(app: Shell) -> None:
    app.exit()
