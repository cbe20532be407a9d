"""Reload the running agent."""

from ..._agents.parts import Reloaded
from ..._features.running.reload import reload_agents
from ..._system.programs import copy_to_clipboard
from ..._text.display import where_copied
from ..background import Job
from ..keys import Command
from ..shell import Shell


async def reload(app: Shell) -> None:
    state = app.state
    if app.background.is_running("reload"):
        return
    app.rescan()
    app.find_nested_files()
    app.count_elsewhere()
    workspace, snapshot, agent = state.workspace, state.snapshot, state.agent_name

    def work(job: Job) -> None:
        results = reload_agents(workspace, snapshot, agent)
        to_type = next((result.to_type for result in results if result.to_type), "")
        job.post(report, results, to_type, bool(to_type) and copy_to_clipboard(to_type, workspace.env.variables))

    def report(results: list[Reloaded], to_type: str, is_copied: bool) -> None:
        if to_type and not is_copied:
            app.copy_to_clipboard(to_type)
        copied = where_copied(f"`{to_type}`", is_copied)
        lines = [f"{result.message} {copied}" if result.to_type else result.message for result in results]
        if to_type and (entry := snapshot.agent(agent).bridge_entry()) and not entry.is_there:
            palette = app.keymap.mention(Command.PALETTE)
            lines.append(f"Or press {palette}, choose `setup` and then the bridge. It then reloads by itself.")
        app.look_for_agents()
        app.say(
            "\n".join([*lines, *app.problems()]), "warning" if any(result.is_refusal for result in results) else "text"
        )

    app.say("Reloading…", "muted")
    app.background.start("reload", work)
