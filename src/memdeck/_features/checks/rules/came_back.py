"""`came-back`: a fact that the user deleted or discarded is in a file again."""

from collections.abc import Iterator

from ...forgotten.recognising import recogniser_for
from ..finding import Finding, Remedy
from ..scope import Scope


def check(scope: Scope) -> Iterator[Finding]:
    recogniser = recogniser_for(scope.snapshot)
    for file in filter(scope.is_memory, scope.files) if recogniser.entries else ():
        for place in scope.facts_of(file):
            if not file.locked and (entry := recogniser.in_file(file, place.fact, scope.snapshot.project)):
                message = f"{entry.sentence()} Something has written it again."
                yield Finding("came-back", place, message, Remedy.DELETE)
