"""`memdeck setup`."""

import click

from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._features.meaning import installing
from .._features.meaning.known import Unavailable
from .._features.meaning.model import chosen_model, ready_model
from .._features.setup.parts import PARTS, pieces, set_up, take_off, to_change
from .._features.setup.piece import State
from .._system.environment import Environment
from .._text.errors import Refusal
from . import output
from .session import Command, with_workspace
from .writing import dry_run_option, is_given, require_yes, write, yes_option


@click.command("setup", cls=Command)
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "model"]), metavar="[PART]...")
@click.option("--remove", is_flag=True, help="Take the parts off again. Without PART, all that the agents have.")
@yes_option
@dry_run_option
@with_workspace
def setup_command(workspace: Workspace, parts: tuple[str, ...], remove: bool) -> None:
    """Add memdeck to the agents that are present. Without PART, show what is set up.

    \b
    notice  one line when an agent starts, if something waits
    skill   lets an agent verify its memory from inside a chat
    bridge  makes an agent reload when its memory changes
    model   downloads the model that finds a fact in other words
    """
    snapshot = workspace.scan(nested=False)
    if not parts and not remove:
        _show(workspace, snapshot)
    elif in_agents := [part for part in PARTS if part in parts or not parts]:
        _change_agents(workspace, snapshot, in_agents, remove)
    if "model" in parts:
        (_remove_model if remove else _download_model)(workspace.env)


def _show(workspace: Workspace, snapshot: Snapshot) -> None:
    found = pieces(snapshot, is_named=bool(workspace.agent))
    for piece in found:
        output.row(f"{piece.part:6}", f"{piece.agent.name:6}", f"{piece.state:10}", piece.path)
    try:
        model = ready_model(workspace.env)
        output.row(f"{'model':6}", f"{'':6}", f"{State.SET_UP:10}", model.folder)
    except Unavailable as gap:
        output.row(f"{'model':6}", f"{'':6}", f"{State.ABSENT:10}", gap)
    if not found:
        output.note("No agent has run here yet.")
    elif missing := dict.fromkeys(piece.part for piece in to_change(found, removes=False)):
        output.flush()
        output.note(f"`memdeck setup {' '.join(missing)}` shows what it would write, and asks.")


def _change_agents(workspace: Workspace, snapshot: Snapshot, parts: list[str], remove: bool) -> None:
    found = pieces(snapshot, parts, is_named=bool(workspace.agent))
    if not found and not remove:
        raise Refusal(f"No agent here can take the {' or the '.join(parts)}.")
    if chosen := to_change(found, remove):
        change, question = (take_off, "Remove it?") if remove else (set_up, "Set it up?")
        write(workspace, snapshot, lambda action: change(action, chosen), question)
        if "notice" in parts and not remove and not is_given("dry_run"):
            workspace.visit_all()  # The notice itself has no time to read many chats.
    else:
        output.note("That is not set up." if remove else "That is set up already.")


def _download_model(env: Environment) -> None:
    if not (model := installing.to_download(env)):
        output.note("The model is set up already.")
    elif is_given("dry_run"):
        output.note(f"Would download {model.name} from Hugging Face, to {model.home}.")
    else:
        output.note(f"Downloading {model.name} from Hugging Face, to {model.home}.")
        try:
            installing.download(env, model, lambda share: output.progress(f"{share:.0%}"))
        finally:
            output.progress("")
        output.note("Done. Related facts are now found by meaning too.")


def _remove_model(env: Environment) -> None:
    paths = installing.to_remove(env, chosen_model(env))
    for path in paths:
        output.row(path)
    output.flush()
    if not paths:
        output.note("The model is not set up.")
    elif not is_given("dry_run"):
        if not is_given("yes"):
            require_yes("Remove these? Other programs may use the model.")
        installing.remove(paths)
        output.note("Removed.")
