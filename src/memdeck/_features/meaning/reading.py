"""The vectors of all that a project's facts are compared with: from the cache, and else from the model."""

import math
import time
from collections.abc import Callable, Iterable, Iterator

from ..._compare.vectors import Vector
from ..._core.snapshot import Snapshot
from ..._markdown.document import Kind
from ..._markdown.matching import same_key
from ..._text.secrets import masked
from ..forgotten.recognising import recogniser_for
from .cache import Cache
from .known import Meaning, NotReadYet, Unavailable, own_memory
from .model import ready_model
from .running import embed

_SECONDS_BETWEEN_SAVES = 3


def compared_texts(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """With their keys: the facts in memory and in the inbox, and those that the user has turned down."""
    facts = [fact for file in own_memory(snapshot.files) for fact in file.document.facts]
    facts += [fact for _, change in snapshot.waiting() for fact in change.facts]
    yield from ((fact.key, fact.text) for fact in facts if fact.kind is not Kind.CODE)
    yield from ((same_key(entry.text), entry.text) for entry in recogniser_for(snapshot).entries)


def meaning_of(
    snapshot: Snapshot,
    also: Iterable[str] = (),
    report: Callable[[float], None] = lambda _: None,
    most_new: float = math.inf,
) -> Meaning:
    """The vectors of the texts in `also` are not kept. `report` is told the share done, if the model has to run."""
    try:
        return Meaning(_vectors(snapshot, also, report, most_new))
    except Unavailable as gap:
        return Meaning(gap=gap.with_traceback(None))


def _vectors(
    snapshot: Snapshot, also: Iterable[str], report: Callable[[float], None], most_new: float
) -> dict[str, Vector]:
    model = ready_model(snapshot.env)
    cache, kept = Cache(snapshot, model), dict(compared_texts(snapshot))
    texts = kept | {same_key(text): text for text in also}
    vectors = cache.vectors_of(texts)
    if missing := [key for key in texts if key not in vectors]:
        if len(missing) > most_new:
            raise NotReadYet("The model is still reading this memory.")
        unsaved: dict[str, Vector] = {}
        saved_at = time.monotonic()
        # Much of a text can be read back from its vector, so the model sees no secret.
        found = embed(snapshot.env, model, [same_key(masked(texts[key])) for key in missing])
        try:
            for done, (key, vector) in enumerate(zip(missing, found, strict=True), 1):
                vectors[key] = vector
                if key in kept:
                    unsaved[key] = vector
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    cache.add(unsaved, kept)
                    unsaved, saved_at = {}, time.monotonic()
                report(done / len(missing))
        finally:
            found.close()
            cache.add(unsaved, kept)
    return vectors
