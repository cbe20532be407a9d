"""`memdeck inbox`."""

import click

from .._agents.memory import Tier
from .._agents.proposal import Proposal
from .._core.place import Waiting
from .._core.snapshot import Snapshot
from .._core.unreviewed import Unreviewed
from .._core.workspace import Workspace
from .._features.inbox import evidence, review
from .._features.inbox.waiting import notes_on, proposals_of, scan_for_inbox
from .._features.search.related import RelatedIndex
from .._features.verify.fixes import Fixes
from .._features.writing.action import planned
from .._system.paths import slashed
from .._text.display import count
from .._text.errors import Refusal
from . import output
from .related import related_index
from .session import Group, json_option, report_problems, with_workspace
from .writing import carry_out, convert_option, dry_run_option, is_given, write

only_option = click.option(
    "--only", multiple=True, metavar="TEXT", help="Only the changes that contain TEXT, in any case. Repeatable."
)


@click.group("inbox", cls=Group)
def inbox_command() -> None:
    """Review what agents propose, and what they wrote without asking."""


@inbox_command.command("list")
@json_option
@with_workspace
def list_command(workspace: Workspace, as_json: bool) -> None:
    """List what is waiting, with the ID of each. Notes go to standard error."""
    workspace.visit_all()
    snapshot = scan_for_inbox(workspace)
    items = proposals_of(snapshot)
    index = related_index(snapshot) if items else None
    if as_json:
        output.as_json(items=[_described(snapshot, proposal, index) for proposal in items])
    else:
        for proposal in items:
            changes = count(len(proposal.for_commands), "change")
            output.row(proposal.id, proposal.agent, proposal.status, changes, _reason(proposal))
            for change in proposal.for_commands:
                output.row("", change.kind.sign, output.short(change.title, 100))
                for remark in notes_on(snapshot, Waiting(proposal, change), index):
                    output.flush()
                    output.note(f"    {output.unwrapped(remark)}")  # A script takes each row for a change.
    for agent in snapshot.agents:
        switch = agent.switch()
        if agent.inbox and (activity := agent.inbox.activity()):
            output.note(f"{agent.title}: {activity}")
        elif not switch.is_on and not items:
            output.note(f"{agent.title}: {switch.name} is off. {switch.reason}")
    report_problems(snapshot)
    workspace.visit(snapshot)


@inbox_command.command("show")
@click.argument("identifier", metavar="ID")
@with_workspace
def show_command(workspace: Workspace, identifier: str) -> None:
    """Print a proposal's changes and its diff."""
    _look_first(workspace, identifier)
    snapshot = workspace.scan()
    proposal = _find(snapshot, identifier)
    output.row(proposal.id, proposal.agent, proposal.status, _reason(proposal))
    index = related_index(snapshot)
    for change in proposal.for_commands:
        output.row("", change.kind.sign, output.short(change.title, 100))
        for remark in notes_on(snapshot, Waiting(proposal, change), index):
            output.row("", "", remark)
    if proposal.is_unreadable or proposal.is_salvaged:
        output.data(proposal.as_written.added.replace("\r\n", "\n").removesuffix("\n"))
    else:
        output.diffs(evidence.preview(proposal, proposal.changes))


@inbox_command.command("apply")
@click.argument("identifier", metavar="ID")
@only_option
@click.option(
    "--to",
    type=click.Choice(["global", "project", "private"]),
    help="Send the facts to this tier. A new skill needs global or project.",
)
@click.option("--repair", is_flag=True, help="Take a stale or broken patch, and leave out what the file has already.")
@convert_option
@dry_run_option
@with_workspace
def apply_command(workspace: Workspace, identifier: str, only: tuple[str, ...], to: str | None, repair: bool) -> None:
    """Apply a proposal, or keep what was written without asking."""
    _look_first(workspace, identifier)
    snapshot = scan_for_inbox(workspace)
    proposal = _find(snapshot, identifier)
    if proposal.is_salvaged:
        raise Refusal(f"{proposal.id} is {proposal.status}. {proposal.reason} The app offers its facts one by one.")
    if proposal.repair and not repair:
        raise Refusal(f"{proposal.id} is {proposal.status}. {_reason(proposal)}")
    items, tier = review.select(proposal, only), Tier(to) if to else None
    if isinstance(proposal, Fixes) and only and len(items) == 1 and proposal.behind(items[0].change).is_choice:
        write(workspace, snapshot, lambda action: proposal.choose(action, items[0].change, keeps_other=True))
        return
    plan = planned(snapshot, lambda action: review.apply(action, items, tier, repair), is_given("convert"))
    if proposal.repair:
        output.note(f"Repaired. {proposal.repair}")
    carry_out(workspace, snapshot, plan)


@inbox_command.command("discard")
@click.argument("identifier", metavar="ID")
@only_option
@convert_option
@dry_run_option
@with_workspace
def discard_command(workspace: Workspace, identifier: str, only: tuple[str, ...]) -> None:
    """Discard a proposal, or revert what was written without asking."""
    _look_first(workspace, identifier)
    snapshot = scan_for_inbox(workspace)
    items = review.select(_find(snapshot, identifier), only)
    write(workspace, snapshot, lambda action: review.discard(action, items))


@inbox_command.command("discard-repeats")
@convert_option
@dry_run_option
@with_workspace
def discard_repeats_command(workspace: Workspace) -> None:
    """Discard every change that you have discarded or deleted before."""
    snapshot = workspace.scan(nested=False)
    write(workspace, snapshot, lambda action: review.discard(action, review.repeats(snapshot)))


def _look_first(workspace: Workspace, identifier: str) -> None:
    """So that it finds what `inbox list` would have shown."""
    if identifier == Unreviewed.kind:
        workspace.visit_all()


def _find(snapshot: Snapshot, identifier: str) -> Proposal:
    found = [item for item in proposals_of(snapshot) if item.id == slashed(identifier).rstrip("/")]
    if len(found) > 1:
        raise Refusal(
            f"{identifier} is waiting for {' and '.join(item.agent for item in found)}. Choose one with --agent."
        )
    if not found:
        raise Refusal(f"Nothing in the inbox has the id {identifier}. `memdeck inbox list` shows the ids.")
    return found[0]


def _reason(proposal: Proposal) -> str:
    return f"{proposal.reason} It can be applied with --repair." if proposal.repair else proposal.reason


def _described(snapshot: Snapshot, proposal: Proposal, index: RelatedIndex | None) -> dict[str, object]:
    changes = [
        {
            "action": change.kind.value,
            "path": str(change.path),
            "text": change.title,
            "removed": change.removed,
            "added": change.added,
            "notes": notes_on(snapshot, Waiting(proposal, change), index),
        }
        for change in proposal.for_commands
    ]
    fields = {"id": proposal.id, "agent": proposal.agent, "kind": proposal.kind, "status": proposal.status}
    return {**fields, "reason": proposal.reason, "repairable": bool(proposal.repair), "changes": changes}
