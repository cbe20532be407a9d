"""The startup text, the help, secrets and reloading."""

from __future__ import annotations

from ..._agents.agent import Reloaded
from ..._model.display import tokens
from ..._workspace.clipboard import COPIED, SENT_TO_TERMINAL, copy_with_tool
from ..app import Memdeck
from ..background import Job
from ..dialogs import Reader
from ..keys import COMMANDS, GROUPS, Command
from ..lines import Line
from ..survey import find_nested_files

_FRAMES = ("--- ", "Contents of /", "Instructions from /", "<!-- Imported from", "<!-- End of import")


async def startup_text(app: Memdeck) -> None:
    agent = app.state.agent
    text = agent.startup_text()

    def line(text: str) -> Line:
        role = "accent" if text.startswith(_FRAMES) else "warning" if "<!-- Import failed" in text else "text"
        return Line(text.removesuffix("\r"), role)

    lines = text.split("\n") if text else [f"{agent.title} loads nothing here."]
    await app.ask(Reader(app, f"What {agent.title} loads at startup · {tokens(len(text))}", lines, line))


async def show_help(app: Memdeck) -> None:
    def line(command: Command) -> Line:
        return Line(command.help, gutter=[(f"  {' '.join(app.keymap.keys(command.name)) or '(palette)':18}", "accent")])

    groups = {"Here": [COMMANDS[hint.command] for hint in app.main.hints[:5]], **GROUPS}
    lines = [
        Line("Problems", "alert"),
        *(Line(problem, "warning", [("  ", "text")]) for problem in app.problems()),
        Line(),
    ]
    lines *= bool(app.problems())
    for title, commands in groups.items():
        lines += [Line(title, "heading"), *map(line, commands), Line()]
    lines.append(Line("● loaded   ↳ imported   ◐ on demand   ○ not loaded   ▲ has a finding   ✓ marked", "muted"))
    await app.ask(Reader(app, "Keys", lines, rows=len(lines)))


async def reveal(app: Memdeck) -> None:
    app.pen.reveals = not app.pen.reveals
    app.restyle()
    app.say("Secrets are shown." if app.pen.reveals else "Secrets are masked.")


async def reload(app: Memdeck) -> None:
    state = app.state
    if app.background.is_running("reload"):
        return
    app.rescan()
    find_nested_files(app)
    workspace, snapshot, agent = state.workspace, state.snapshot, state.agent_name

    def work(job: Job) -> None:
        results = workspace.reload(snapshot, agent)
        to_type = next((result.to_type for result in results if result.to_type), "")
        job.post(report, results, to_type, bool(to_type) and copy_with_tool(to_type, workspace.env))

    def report(results: list[Reloaded], to_type: str, is_copied: bool) -> None:
        if to_type and not is_copied:
            app.copy_to_clipboard(to_type)
        copied = f" {COPIED if is_copied else SENT_TO_TERMINAL}".replace("It", f"`{to_type}`", 1)
        lines = [result.message + copied * bool(result.to_type) for result in results]
        app.say(
            "\n".join([*lines, *app.problems()]), "warning" if any(result.is_refusal for result in results) else "text"
        )

    app.say("Reloading…", "muted")
    app.background.start("reload", work)
