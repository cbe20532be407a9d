"""`memdeck verify`."""

import os
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import click

from .._agents import AGENTS
from .._agents.agent import Agent
from .._agents.headless import RunFailed
from .._core.place import AnyFact, Place
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._features.verify import asking, questions
from .._features.verify.answers import read_answer, storing
from .._features.verify.fixes import Fixes
from .._features.verify.questions import Batch
from .._features.verify.standing import Verdicts, facts_in
from .._features.verify.verdict import path_of
from .._features.writing.places import file_named
from .._system.environment import is_below, real
from .._system.programs import ENDING_SIGNALS
from .._text.display import count
from .._text.encoding import decode
from .._text.errors import LeftAlone, Refusal
from . import output
from .session import Command, json_option, report_problems, with_workspace
from .writing import flag, is_given, require_yes, yes_option


@click.command("verify", cls=Command)
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--all", "everything", is_flag=True, help="Every agent's editable memory.")
@click.option("--again", is_flag=True, help="Also the facts that have a verdict.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="At most N facts.")
@click.option("--with", "asked", type=click.Choice(list(AGENTS)), help="The agent to ask.")
@click.option("--model", default="", metavar="M", help="Its model.")
@click.option("--answer", type=click.File("rb"), metavar="FILE", help="Take an answer from elsewhere; - is stdin.")
@flag("--dry-run", help="Print the prompts, and run nothing.")
@yes_option
@json_option
@with_workspace
def verify_command(
    workspace: Workspace,
    files: Sequence[str],
    everything: bool,
    again: bool,
    limit: int | None,
    asked: str | None,
    model: str,
    answer: BinaryIO | None,
    as_json: bool,
) -> int:
    """Have your own agent check facts against the code.

    By default, its startup text and waiting changes. Exits 1 if a batch got no answer.
    """
    dry_run = is_given("dry_run")
    if as_json and (answer or not dry_run):
        raise click.UsageError("--json goes with --dry-run, and prints the prompts. `facts --json` has the verdicts.")
    snapshot = workspace.scan()
    if answer:
        return _take(workspace, snapshot, decode(answer.read())[0], dry_run)
    agent = asking.agent_named(snapshot, asked) if asked else asking.agent_in_use(snapshot)
    verdicts = Verdicts(snapshot)
    chosen = _chosen(snapshot, snapshot.agents[0] if workspace.agent else agent, files, everything)
    batches = questions.batches_of(verdicts, questions.open_among(verdicts, chosen, again)[:limit], agent)
    report_problems(snapshot)
    if dry_run:
        _print(snapshot, batches, as_json)
    if not batches:
        wider = "" if everything or files else " --all takes in the rest of memory."
        said = "Every fact here has a verdict. --again asks anew." if chosen else "There is no fact to verify here."
        output.note(said + wider)
    return _run(workspace, snapshot, agent, batches, model) if batches and not dry_run else 0


def _chosen(snapshot: Snapshot, agent: Agent, names: Sequence[str], everything: bool) -> list[AnyFact]:
    if names:
        return [place for name in names for place in _facts_named(snapshot, name)]
    if everything:
        return questions.all_facts(snapshot)
    return questions.startup_facts(snapshot, agent) if agent in snapshot.agents else []


def _facts_named(snapshot: Snapshot, name: str) -> Sequence[AnyFact]:
    path = real(snapshot.project / os.path.expanduser(name))
    if waiting := [item for item in snapshot.waiting() if real(item.proposal.path) == path]:
        return questions.waiting_facts(waiting)
    if path.is_dir():
        return facts_in([file for file in snapshot.files if is_below(file.content.path, path)])
    file = file_named(snapshot, name)
    if snapshot.file_at(file.path) is None:
        raise Refusal(f"{file.path} is not a file of any agent's memory. `memdeck list` shows those.")
    if file.why_read_only:
        raise LeftAlone(file.path, file.why_read_only)
    return [Place(file, fact) for fact in file.document.facts]


def _print(snapshot: Snapshot, batches: Sequence[Batch], as_json: bool) -> None:
    def fields(identifier: str, place: AnyFact) -> dict[str, object]:
        path: Path = path_of(snapshot, place) if place.waiting and place.waiting.proposal.has_happened else place.path
        return {"id": identifier, "path": str(path), "line": (place.line or 0) + 1, "text": place.fact.text}

    if as_json:
        described = [
            {"prompt": prompt, "facts": [fields(*each) for each in facts.items()]} for prompt, facts in batches
        ]
        output.as_json(batches=described)
    else:
        for batch in batches:
            output.data(batch.prompt)


def _take(workspace: Workspace, snapshot: Snapshot, text: str, dry_run: bool) -> int:
    outcome = read_answer(snapshot, text)
    for problem in outcome.problems:
        output.warn(problem)
    if not outcome.verdicts:
        raise Refusal("The answer has no verdict that can be kept.")
    output.note(f"{'Would store' if dry_run else 'Stored'} {outcome}")
    if not dry_run:
        workspace.commit(storing(snapshot, outcome.verdicts))
        _point_to_inbox(workspace)
    return 0


def _run(workspace: Workspace, snapshot: Snapshot, agent: Agent, batches: Sequence[Batch], model: str) -> int:
    _agree(snapshot, agent, batches)
    run = asking.Run(batches)
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in _ending_signals()}
    try:
        for answer in run.answers_from(workspace, agent, model, lambda: output.progress(f"Verifying: {run.progress}…")):
            output.progress("")
            output.note(f"Run {len(run.answers)} of {len(batches)}: {answer.failure or answer.outcome}")
            for problem in answer.outcome.problems:
                output.warn(problem)
    except KeyboardInterrupt:
        output.progress("")
        output.note("Cancelled. The answers so far are kept.")
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    output.note(run.summary)
    _point_to_inbox(workspace)
    return int(not run.is_whole)


def _ending_signals() -> list[signal.Signals]:
    """Without one that is ignored, as under nohup."""
    numbers = (signal.Signals[name] for name in ENDING_SIGNALS)
    return [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]


def _agree(snapshot: Snapshot, agent: Agent, batches: Sequence[Batch]) -> None:
    try:
        asking.usable(snapshot, agent)
    except RunFailed as error:
        others = [f"--with {each.name}" for each in asking.installed_agents(snapshot) if each.name != agent.name]
        elsewhere = "--dry-run prints the prompts for any other model, and --answer takes what it says."
        raise Refusal(f"{error} {f'''{' or '.join(others)} asks another agent.''' if others else elsewhere}") from None
    first, *terms = asking.question(snapshot, agent, batches)
    for line in (first, *terms):
        output.note(line)
    if not is_given("yes"):
        require_yes("Send?", "Nothing was sent.")


def _point_to_inbox(workspace: Workspace) -> None:
    if changes := Fixes(Verdicts(workspace.scan())).changes:
        output.note(
            f"In the inbox: {count(len(changes), 'change')}. `memdeck inbox show verdicts` and the app list them."
        )
