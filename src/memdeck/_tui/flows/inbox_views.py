"""What the Inbox pane shows: everything, the findings or the audit, of this project or of all."""

from ..._features.audit.doubts import ranked_by_doubt
from ..._features.checks.check import check
from ..background import Job
from ..queue.audit import Audit
from ..queue.inboxes import Shown
from ..shell import Shell


async def findings(app: Shell) -> None:
    inboxes = app.state.inboxes
    app.main.show_inbox(_other_than(app, Shown.FINDINGS), inboxes.covers_all)


async def all_inboxes(app: Shell) -> None:
    if app.state.inboxes.covers_all and app.main.is_in_inbox:
        await app.main.leave_all_inboxes()
    else:
        app.main.show_inbox(Shown.EVERYTHING, covers_all=True)
        app.look_elsewhere(is_awaited=True)


async def audit(app: Shell) -> None:
    state = app.state
    app.require_nested_files()
    app.main.show_inbox(_other_than(app, Shown.AUDIT))
    snapshot = state.snapshot

    def rank(job: Job) -> None:
        found = check(snapshot, checkpoint=job.checkpoint)
        ranked = ranked_by_doubt(snapshot, found, job.checkpoint)
        result = Audit(snapshot, ((each.located, [doubt.words for doubt in each.doubts]) for each in ranked))
        job.post_between_keys(lambda: state.inboxes.set_audit(result, state.snapshot))

    if state.inboxes.shown is Shown.AUDIT:
        app.background.start("audit", rank, is_awaited=True)


def _other_than(app: Shell, shown: Shown) -> Shown:
    """The key of a view also leaves it."""
    return Shown.EVERYTHING if app.main.is_in_inbox and app.state.inboxes.shown is shown else shown
