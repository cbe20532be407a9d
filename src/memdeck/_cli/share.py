"""`memdeck share`."""

import sys

import click

from .._agents.memory import Tier
from .._core.workspace import Workspace
from .._features.share.disagreements import Choices, as_said
from .._features.share.sharing import TIERS, Sharing
from .._features.share.twins import Twins
from .._system.streams import is_terminal
from . import output
from .session import Command, with_workspace
from .writing import convert_option, dry_run_option, is_given, write, yes_option


@click.command("share", cls=Command)
@click.option(
    "--tier",
    type=click.Choice([str(tier) for tier in TIERS]),
    default="project",
    help="Whose files; by default the project's.",
)
@yes_option
@dry_run_option
@convert_option
@with_workspace
def share_command(workspace: Workspace, tier: str) -> None:
    """Merge the instruction files into one, which every agent then gets once.

    Refused while two facts disagree and nobody chooses; --force keeps both. Exits 0 if there is nothing to do.
    """
    twins = Twins(workspace.scan(), Tier(tier))
    choices = Choices(twins)
    if is_terminal(sys.stdin) and not any(map(is_given, ("yes", "dry_run"))):
        _ask(choices)
    sharing = Sharing(twins, choices)
    if not sharing.is_needed:
        output.note(sharing.nothing_to_do)
        return
    if choices.open and not is_given("force"):
        output.note("Some facts disagree. To choose between them, run `memdeck share` in a terminal, without --yes.")
    write(workspace, twins.snapshot, sharing.share, "Share it?", sharing.table)


def _ask(choices: Choices) -> None:
    while choices.open:
        pair = choices.open[0]
        output.note("These disagree:")
        for number, side in enumerate(pair, 1):
            output.note(f"  {number}  {side.where}: {output.unwrapped(as_said(side))}")
        answers = {"1": pair.one, "2": pair.other, "both": None}
        choices.settle(pair, answers[click.prompt("Keep", type=click.Choice(list(answers)), err=True)])
