"""What the app finds out after it has painted: fact counts, what is related, git, findings, chats and origins."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from .._agents.memory import Role, Tier
from .._core.place import AnyPlace
from .._core.snapshot import Snapshot
from .._disk.content import Content
from .._disk.repository import repository_root
from .._features.checks.check import check
from .._features.checks.rules import RULES
from .._features.checks.scope import Selection
from .._features.checks.team_settings import TeamSettings
from .._features.origins.chat_index import ChatIndex
from .._features.origins.origin import Origin, Origins, blame_of
from .._features.origins.usage import changed_since_last_chat, is_read_on_demand, loaded_since, use_of
from .._features.search.related import RelatedIndex
from .._features.verify.fixes import Fixes
from .._features.verify.pairs import verified_pairs
from .._features.verify.questions import all_facts
from .._features.verify.standing import verdicts_of
from .._features.writing.delivery import Deliveries
from .._git import Blame, Git, GitFailed
from .._system.environment import is_below
from .background import Job
from .state import AppState, Chats, Reach


def inspect(job: Job, state: AppState) -> None:
    """Each result is posted as soon as it is known."""
    snapshot, known_blames, edited = state.snapshot, state.blames, list(state.edited)
    for file in snapshot.files:
        job.checkpoint()
        _ = file.document.by_key
    job.post(state.set_team_mistakes, TeamSettings(snapshot, RULES).mistakes)  # This shows the fact counts too.
    job.post(state.set_index, RelatedIndex(snapshot.files, job.checkpoint, verified_pairs(snapshot)), snapshot)
    job.post(state.set_reach, Reach(snapshot, [Deliveries(each).prepared(job.checkpoint) for each in snapshot.agents]))
    tracked = [file.content for file in snapshot.files if file.tier is Tier.PROJECT and file.content.data]
    linked = {file.content for file in snapshot.files if file.role is Role.LINKED}
    repositories = _by_repository([*(content.path for content in tracked), *edited], snapshot)
    states: dict[Path, str] = {}
    for git, paths in repositories:
        with contextlib.suppress(GitFailed):
            states |= git.states(paths)
    job.post(state.set_git_states, states)
    post_checks(job, state, snapshot)
    blames: dict[Content, Mapping[int, Blame]] = {}
    for git, paths in repositories:
        contents = [content for content in tracked if content.path in paths and content not in linked]
        blames |= _blames(job, git, contents, known_blames)
    job.post(state.set_blames, blames)


def post_checks(job: Job, state: AppState, snapshot: Snapshot) -> None:
    """The findings and the verdicts. All evidence is checked here, so that drawing a verdict reads no code."""
    findings = check(snapshot, Selection(rules=RULES), job.checkpoint)
    verdicts, fixes = verdicts_of(snapshot), None
    if verdicts.stored.latest or verdicts.stored.problems or verdicts.confirmed.since_ns:
        verdicts.of_all(all_facts(snapshot), job.checkpoint)
        fixes = Fixes(verdicts, job.checkpoint)
    job.post_between_keys(partial(state.inboxes.set_findings, snapshot.project, findings, fixes, snapshot.view.tree))


def read_chats(snapshot: Snapshot, report: Callable[[float], None]) -> Chats:
    index = ChatIndex(snapshot, report)
    uses = {file.path: use for file in snapshot.files if is_read_on_demand(file) and (use := use_of(index, file))}
    unlike = {path: text for agent in snapshot.agents for path, text in changed_since_last_chat(index, agent).items()}
    return Chats(index, uses, unlike, partial(loaded_since, index))


def find_origin(state: AppState, chats: Chats, subject: AnyPlace) -> Origin:
    snapshot, blames = state.snapshot, state.blames
    origins = Origins(
        chats.indexed, snapshot.env.state_folder, lambda file: blames.get(file.content) or blame_of(snapshot, file)
    )
    return origins.of(snapshot, subject)


def _by_repository(paths: Sequence[Path], snapshot: Snapshot) -> list[tuple[Git, set[Path]]]:
    """A submodule answers for its own files. Those outside the project's repository are not asked about."""
    found: dict[Path, set[Path]] = {}
    for path in paths:
        if is_below(path, snapshot.top) and (root := repository_root(path.parent)):
            found.setdefault(root, set()).add(path)
    return [(Git(root, snapshot.env), own) for root, own in found.items()]


def _blames(
    job: Job, git: Git, contents: Sequence[Content], known: Mapping[Content, Mapping[int, Blame]]
) -> dict[Content, Mapping[int, Blame]]:
    found = {content: known.get(content, {}) for content in contents}
    for content in contents:
        job.checkpoint()
        if content not in known:
            with contextlib.suppress(GitFailed):
                found[content] = git.blame(content.path)
    return found
