"""Work out what a file was before a write that is only known by its lines. What cannot be found again stays."""

from collections.abc import Sequence
from itertools import pairwise

from .._markdown.dialect import Dialect
from .._markdown.document import Block
from .._markdown.splice import Splice, spliced, without
from .._text.diff import differences
from .._text.encoding import chomp, is_open_ended, newline_of, split_lines, terminated
from .line_keys import gained_and_lost, line_key


def taken_back(text: str, old: Sequence[str], new: Sequence[str], dialect: Dialect) -> str:
    """`old` and `new` are the whole file or a part of it. A line that only moved stays where it is now."""
    old, new = _plain(old), _plain(new)
    gained, lost = gained_and_lost(old, new)
    lines, newline = split_lines(terminated(text)), newline_of(text)
    splices, scattered = [], set[str]()
    for old_start, old_end, start, end in differences(old, new):
        came = {line_key(line) for line in new[start:end]} & gained
        went = {line_key(line) for line in old[old_start:old_end]} & lost
        restored = "".join(line + newline for line in old[old_start:old_end] if went and line_key(line) in ("", *went))
        if not came:
            if went and went.isdisjoint(map(line_key, lines)) and (gap := _gap(lines, new, start, end)) is not None:
                splices.append(Splice(gap, gap, restored))
        elif (at := _find(lines, new[start:end], new[start - 1 : start])) is not None:
            moved = (line for line in lines[at : at + end - start] if line_key(line) not in ("", *came))
            splices.append(Splice(at, at + end - start, restored + "".join(moved)))
        elif not went:
            scattered |= came
    if any(one.stop > other.start for one, other in pairwise(sorted(splices))):
        return text
    result = spliced(lines, sorted(splices))
    result = _without_facts(result, scattered, dialect) if scattered else result
    if not any(map(str.strip, old)) and result != terminated(text) and not dialect.parse(result).facts:
        return ""  # What is left is the stamps that an agent adds to a new note by itself.
    return chomp(result) if is_open_ended(text) else result


def _plain(lines: Sequence[str]) -> list[str]:
    plain = [line.removesuffix("\r").removeprefix("\ufeff") for line in lines]
    return plain[:-1] if plain[-1:] == [""] else plain


def _find(lines: Sequence[str], run: Sequence[str], above: Sequence[str] = ()) -> int | None:
    """Where the run stands, if in one place only. The line `above` it decides between twins."""
    have, wanted = [line.strip() for line in lines], [line.strip() for line in run]
    found = [at for at, line in enumerate(have) if line == wanted[0] and have[at : at + len(wanted)] == wanted]
    if len(found) > 1:
        found = [at for at in found if above and have[at - 1 : at] == [above[0].strip()]]
    return found[0] if len(found) == 1 else None


def _gap(lines: Sequence[str], new: Sequence[str], start: int, end: int) -> int | None:
    """Where lines were removed, going by their neighbours."""
    above, below = new[max(start - 2, 0) : start], new[end : end + 2]
    if any(above) and (at := _find(lines, above)) is not None:
        return at + len(above)
    return _find(lines, below) if any(below) else None


def _without_facts(text: str, keys: set[str], dialect: Dialect) -> str:
    """Without each fact that has no other lines than these, its children included, and no twin."""
    document = dialect.parse(text)

    def is_added(fact: Block) -> bool:
        own = {line_key(line) for line in document.lines[fact.start : fact.stop]} - {""}
        return bool(own) and own <= keys and len(document.by_key.get(fact.key, ())) == 1

    return without(document.lines, filter(is_added, document.facts))
