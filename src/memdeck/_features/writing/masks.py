"""Find what masked text stands for. Each function refuses if it could be different things."""

from collections.abc import Iterator, Sequence

from ..._agents.memory import MemoryFile
from ..._core.snapshot import Snapshot
from ..._core.store.history import read_history
from ..._markdown.document import parse
from ..._text.errors import Refusal, UnclearMask
from ..._text.secrets import MASK
from ..forgotten.recognising import recogniser_for
from .unmasking import the_one_masked, the_part_masked, with_secrets


def unmasked(snapshot: Snapshot, text: str, within: MemoryFile | None = None) -> str:
    """The real text of the fact that is printed as `text`, or else `text`."""
    return the_one_masked(text, _present(snapshot, [within] if within else [])) if MASK in text else text


def unmasked_even_if_gone(snapshot: Snapshot, text: str) -> str:
    """Also a part of a fact, and a fact that only memdeck's own state still has."""
    if MASK not in text:
        return text
    present, gone = _present(snapshot), list(_gone(snapshot, text))
    for find in (the_one_masked, the_part_masked):
        for candidates in (present, gone):
            if (real := find(text, candidates)) != text:
                return real
    if not any(text in fact for _, fact in (*present, *gone)):
        raise Refusal(f"No fact tells what the mask in “{text}” stands for. Give the secret itself.")
    return text


def unmasked_replacement(snapshot: Snapshot, old: str, new: str, files: Sequence[MemoryFile]) -> tuple[str, str]:
    real = the_part_masked(old, _present(snapshot, files)) if MASK in old else old
    new = with_secrets(new, [real])
    if real != old and MASK in new:
        raise UnclearMask("That would write a mask over a secret. Give the secret whole.")
    return real, new


def _present(snapshot: Snapshot, only: Sequence[MemoryFile] = ()) -> list[tuple[str, str]]:
    documents = [(file, file.document) for file in snapshot.files]  # Each may tell of a secret that another holds.
    found = [
        (f"{file.source}:{fact.start + 1}", fact.text)
        for file, document in [(file, file.document) for file in only] or documents
        for fact in document.facts
    ]
    for proposal, change in () if only else snapshot.waiting():
        if not proposal.has_happened:
            found += [(str(proposal.path), fact.text) for fact in change.facts]
    return found


def _gone(snapshot: Snapshot, text: str) -> Iterator[tuple[str, str]]:
    yield from (("the list of what is forgotten", entry.text) for entry in recogniser_for(snapshot).entries)
    sources = {item.change.removed: str(item.change.path) for item in snapshot.waiting()}
    for record in read_history(snapshot.env.state_folder)[0]:
        sources |= {each: record.name for _, each in record.texts()}
    longest_word = max(text.replace(MASK, " ").lower().split(), key=len, default="")
    for source, place in sources.items():
        if longest_word in source.lower():  # This spares most parsing.
            yield from ((place, fact.text) for fact in parse(source).facts)
