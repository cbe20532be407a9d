"""Find related facts by meaning, once that is needed: for a waiting change, a deletion, or writing over a fact."""

from collections.abc import Callable, Sequence

from .._core.snapshot import Snapshot
from .._features.inbox.evidence import remarks
from .._features.meaning import installing
from .._features.meaning.known import Meaning, NotReadYet, Unavailable
from .._features.meaning.reading import meaning_of
from .._features.search.related import RelatedIndex
from .._markdown.matching import same_key
from .._text.errors import Refusal
from .background import Job
from .shell import Shell

_NEW_FACTS_WAITED_FOR = 50  # The model reads them in about the time that it takes to start.
_READING, _DOWNLOADING = "looking for other wordings…", "downloading the model…"


def follow(app: Shell) -> None:
    """After the checks, which are more urgent."""
    if app.state.needs_meaning or any(change.facts for _, change in app.state.snapshot.waiting()):
        _start(app)


async def index_now(app: Shell, texts: Sequence[str]) -> RelatedIndex:
    """To look these texts up in. If that would take long its gap is `NotReadYet`, and `state.by_meaning` follows."""
    state, snapshot = app.state, app.state.snapshot
    state.needs_meaning = True
    known = state.by_meaning
    if known and known.snapshot is snapshot and all(same_key(text) in known.facts.meaning.vectors for text in texts):
        return known.facts
    by_words = state.current_index()
    if app.background.is_running("download"):
        return by_words.with_meaning(Meaning(gap=NotReadYet("The model is still being downloaded.")))
    meaning = await app.off_loop(lambda: meaning_of(snapshot, texts, most_new=_NEW_FACTS_WAITED_FOR), "Comparing…")
    index = by_words.with_meaning(meaning)
    is_the_same_gap = known and known.snapshot is snapshot and meaning.caveat == known.facts.meaning.caveat != ""
    if isinstance(meaning.gap, NotReadYet):
        if not app.background.is_running("meaning"):
            _start(app, texts)
    elif not is_the_same_gap:  # Else the screen would be redrawn for nothing.
        state.set_by_meaning(snapshot, index)
    return index


def _start(app: Shell, also: Sequence[str] = ()) -> None:
    state, snapshot, by_words = app.state, app.state.snapshot, app.state.current_index()

    def work(job: Job) -> None:
        job.checkpoint()
        index = by_words.with_meaning(meaning_of(snapshot, also, _reporter(app, job, _READING)))
        job.post(state.set_by_meaning, snapshot, index)
        job.post(state.set_further_remarks, _further_remarks(job, snapshot, index))

    if not app.background.is_running("download"):
        state.meaning_progress = _READING
        app.background.start("meaning", work)


def _further_remarks(job: Job, snapshot: Snapshot, index: RelatedIndex) -> dict[object, list[str]]:
    """Those that take an index, and so too long for drawing."""
    found: dict[object, list[str]] = {}
    for item in snapshot.waiting():
        job.checkpoint()
        if every := remarks(snapshot, item, index=index):
            quick = remarks(snapshot, item)
            found[item.key] = [remark for remark in every if remark not in quick]
    return found


def _reporter(app: Shell, job: Job, doing: str) -> Callable[[float], None]:
    return job.reporter(lambda share: app.state.set_meaning_progress(f"{doing} {share:.0%}"))


def download(app: Shell) -> None:
    """Only once the user has said yes."""
    state, env = app.state, app.state.workspace.env

    def work(job: Job) -> None:
        try:
            if model := installing.to_download(env):
                installing.download(env, model, _reporter(app, job, _DOWNLOADING))
        except Refusal as error:
            job.post(failed, Unavailable(str(error)))
        else:
            job.post(done)

    def failed(gap: Unavailable) -> None:
        state.set_by_meaning(state.snapshot, state.current_index().with_meaning(Meaning(gap=gap)))
        app.say(str(gap), "alert")

    def done() -> None:
        app.background.cancel("download")
        app.say("The model is there. Related facts are now found by meaning too.")
        _start(app)

    app.background.cancel("meaning")
    state.meaning_progress = _DOWNLOADING
    app.background.start("download", work, is_awaited=True)
