"""The rows of an audit."""

from collections.abc import Iterable, Sequence

from ..._core.place import FileFact
from ..._core.snapshot import Snapshot
from ..._features.verify.standing import not_kept
from ..._markdown.outline import section_at
from .rows import Queued, fact_key

_DOUBTFUL = "Doubtful"


class Audit:
    """The facts are ranked once, and keep that order while the user goes through them."""

    def __init__(self, snapshot: Snapshot, ranked: Iterable[tuple[FileFact, Sequence[str]]]) -> None:
        rows = (
            Queued(snapshot.project, _DOUBTFUL if doubts else _section(fact), fact_key(fact), [fact], doubts=doubts)
            for fact, doubts in ranked
        )
        self._ranked = self.rows = list(rows)
        self._known = set(map(fact_key, not_kept(snapshot)))

    def follow(self, snapshot: Snapshot) -> None:
        """Leave out what is kept or gone. A fact that was reworded or moved takes its old place, to be kept there."""
        facts = {fact_key(fact): fact for fact in not_kept(snapshot)}
        if gone := next((row for row in self.rows if row.key not in facts), None):
            at = [row.key for row in self._ranked].index(gone.key)
            new = [gone._replace(key=key, doubts=()) for key in facts if key not in self._known]
            self._ranked = [*self._ranked[:at], *new, *self._ranked[at:]]
            self._known.update(facts)
        self.rows = [row._replace(places=[facts[row.key]]) for row in self._ranked if row.key in facts]


def _section(located: FileFact) -> str:
    file, fact = located
    section = section_at(file.document, fact.start)
    return f"{file.path.name} › {section.title}" if section else file.path.name
