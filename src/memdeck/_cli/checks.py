"""`memdeck check` and `memdeck fix`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from .._agents.memory import Tier
from .._core.snapshot import Snapshot
from .._core.workspace import Workspace
from .._features.checks.check import check
from .._features.checks.finding import UNCHECKED, Finding
from .._features.checks.fixes.fix import fix
from .._features.checks.problems import problems
from .._features.checks.rules import RULES
from .._features.checks.scope import Selection
from .._features.checks.team_settings import TeamSettings
from .._system.streams import is_terminal
from .._text.display import count
from . import output
from .session import Command, json_option, report_problems, with_workspace
from .writing import dry_run_option, write, yes_option

_files_argument = click.argument("files", nargs=-1, metavar="[FILE]...")
_rule_option = click.option(
    "--rule", "rules", type=click.Choice(list(RULES)), multiple=True, metavar="RULE", help="Only this rule. Repeatable."
)
_tier_option = click.option(
    "--tier",
    "tiers",
    type=click.Choice([tier.value for tier in Tier]),
    multiple=True,
    help="Only this tier. Repeatable.",
)


class _BadSettings(click.ClickException):
    exit_code = 2  # Not 1, which a script takes for findings.

    def show(self, file: object = None) -> None:
        output.note(self.message)


@click.command("check", cls=Command)
@_files_argument
@_rule_option
@_tier_option
@click.option("--isolated", is_flag=True, help="With --tier: do not compare with other tiers or the inbox.")
@click.option("--all", "with_dismissed", is_flag=True, help="Include dismissed findings.")
@json_option
@with_workspace
def check_command(
    workspace: Workspace,
    files: Sequence[str],
    rules: Sequence[str],
    tiers: Sequence[str],
    isolated: bool,
    with_dismissed: bool,
    as_json: bool,
) -> int:
    """Find stale, repeated and unsafe facts. Exits 1 if there are any.

    Prints `path:line: rule message`. FILE may be a folder.
    """
    if isolated and not tiers:
        raise click.UsageError("--isolated needs --tier.")
    snapshot = workspace.scan()
    selection = _selection(snapshot, files, rules, tiers)._replace(is_isolated=isolated, with_dismissed=with_dismissed)
    findings = [
        {
            "rule": finding.rule,
            "path": str(finding.path),
            "line": None if finding.line is None else finding.line + 1,
            "message": finding.message,
            "group": finding.group,
        }
        for finding in _one_for_each_place(check(snapshot, selection))
    ]
    if as_json:
        output.as_json(findings=findings)
    else:
        for finding in findings:
            place = f"{finding['path']}:{finding['line']}" if finding["line"] else finding["path"]
            output.row(f"{place}: {finding['rule']} {finding['message']}")
        if not findings and is_terminal(sys.stderr):
            output.note("The check found nothing.")
    report_problems(snapshot)
    return int(bool(findings))


@click.command("fix", cls=Command)
@_files_argument
@_rule_option
@_tier_option
@yes_option
@dry_run_option
@with_workspace
def fix_command(workspace: Workspace, files: Sequence[str], rules: Sequence[str], tiers: Sequence[str]) -> None:
    """Apply every fix that needs no choice, as one step."""
    snapshot = workspace.scan()
    findings = check(snapshot, _selection(snapshot, files, rules, tiers))
    report_problems(snapshot)
    for finding in findings:
        if finding.rule == UNCHECKED:
            output.warn(f"{finding.path}: {finding.message}")
    if fixable := [finding for finding in findings if finding.needs_no_choice]:
        write(workspace, snapshot, lambda action: fix(action, fixable), "Fix?")
    else:
        output.note("There is nothing to fix without a choice." if findings else "There is nothing to fix.")
    if left := [problem for problem in problems(findings) if not problem.is_fixed_without_choice]:
        output.note(f"Left for you to decide: {count(len(left), 'finding')}. `memdeck check` and the app list them.")


def _selection(snapshot: Snapshot, files: Sequence[str], rules: Sequence[str], tiers: Sequence[str]) -> Selection:
    if mistakes := TeamSettings(snapshot, RULES).mistakes:
        raise _BadSettings("\n".join(mistakes))
    paths = [path for name in files for path in _names_of(snapshot, name)]
    return Selection(paths, rules, [Tier(tier) for tier in tiers])


def _names_of(snapshot: Snapshot, name: str) -> set[Path]:
    """As it is written, and with links followed."""
    path = Path(os.path.normpath(snapshot.project / os.path.expanduser(name)))
    is_proposal = any(item.path == path for item in snapshot.proposals())
    if not os.path.lexists(path):
        raise click.UsageError(f"{path} does not exist.")
    if not os.path.isdir(path) and not is_proposal and snapshot.file_at(path) is None:
        raise click.UsageError(f"{path} is not a file of any agent's memory. `memdeck list` shows those.")
    return {path, snapshot.disk.read(path).path}


def _one_for_each_place(findings: Sequence[Finding]) -> list[Finding]:
    """Merge a rule's findings in one place: a line with two dead paths is one finding, which tells of both."""
    by_place: dict[object, dict[str, Finding]] = {}
    for finding in findings:
        by_place.setdefault((finding.rule, finding.spot), {}).setdefault(finding.message, finding)
    return [next(iter(found.values()))._replace(message=" ".join(found)) for found in by_place.values()]
