"""All that waits for a decision in a project. The code behind a verdict is read, which may take a moment."""

from ..._agents.proposal import Proposal
from ..._core.place import Waiting
from ..._core.snapshot import Snapshot
from ..._core.workspace import Workspace
from ..search.related import RelatedIndex
from ..verify.fixes import Fixes
from ..verify.questions import waiting_facts
from ..verify.sentences import headline, other_fact, saving, suggestion
from ..verify.standing import Standing, verdicts_of
from ..verify.stored import StoredVerdicts
from .evidence import remarks


def scan_for_inbox(workspace: Workspace) -> Snapshot:
    """Only a verdict can be about a nested file, and a large project takes time to search for those."""
    snapshot = workspace.scan(nested=False)
    return workspace.scan() if StoredVerdicts(snapshot).latest else snapshot


def proposals_of(snapshot: Snapshot) -> list[Proposal]:
    """Each agent's inbox, then memdeck's own proposals."""
    fixes = Fixes(verdicts_of(snapshot))
    return [*(item for agent in snapshot.agents for item in snapshot.inbox(agent)), *([fixes] if fixes.changes else [])]


def notes_on(snapshot: Snapshot, item: Waiting, index: RelatedIndex | None = None) -> list[str]:
    """The verdicts behind a change or on its facts, then the remarks."""
    proposal, change = item
    if isinstance(proposal, Fixes):
        fix = proposal.behind(change)
        notes = [*_told(snapshot, fix.standing), *saving(fix)]
        notes += (
            ["It is a choice: applied by itself, it deletes this fact and keeps the other."] if fix.is_choice else []
        )
    else:
        standings = filter(None, verdicts_of(snapshot).of_all(waiting_facts([item])))
        notes = [text for each in standings if each.verdict for text in (*_told(snapshot, each), *suggestion(each))]
    return notes + remarks(snapshot, item, index=index)


def _told(snapshot: Snapshot, standing: Standing) -> list[str]:
    return [headline(standing), *map(str, standing.evidence), *other_fact(snapshot, standing)]
