"""Whose text is it: does a write touch another tool's block, or a generated file without its source?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...._core.generated import sources_of
from ...._core.snapshot import Snapshot
from ...._disk.draft import Draft
from ...._markdown.document import Document
from ...._markdown.generated import generators_header
from ...._markdown.markers import Marked, markers, tools_blocks
from ...._markdown.splice import Splice, spliced
from ...._text.diff import Span, differences
from ...._text.display import first_few, quoted
from ...._text.encoding import newline_of, split_lines, terminated, with_newlines
from .edits import Edit


def touched_blocks(edits: Sequence[Edit]) -> Iterator[str]:
    for edit in edits:
        kept = Counter(_text_of(edit.new, block) for block in tools_blocks(edit.new))
        touched = [block.opening for block in tools_blocks(edit.old) if not kept[_text_of(edit.old, block)]]
        for opening in touched:
            yield (
                f"In {edit.path.name}, this changes the block {quoted(opening.text)}, "
                "which another tool writes and will overwrite."
            )
        lone = {marker.text for marker in markers(edit.old).lone}
        for marker in markers(edit.new).lone if not touched else ():
            if marker.text not in lone:
                yield f"In {edit.path.name}, the marker {quoted(marker.text)} would be without its partner."


def _text_of(document: Document, block: Marked) -> tuple[str, ...]:
    return tuple(filter(None, map(str.rstrip, document.lines[block.opening.start : block.closing.end])))


def edit_sources(snapshot: Snapshot, draft: Draft, edits: Sequence[Edit]) -> list[str]:
    """Make each change to a generated file in its source too. Returns a harm for each file where that failed."""
    harms = []
    for edit in edits:
        header = generators_header(edit.old)
        if header is None or not edit.new.lines:
            continue
        sources = sources_of(snapshot, edit.path, edit.old)
        spans = [span for span in differences(edit.old.lines, edit.new.lines) if not _is_the_users(edit.old, span)]
        if not all(_make_in_a_source(draft, edit, span, sources) for span in spans):
            names = first_few([snapshot.short(source) for source in sources])
            remedy = f"The place for it in {names} is unclear." if sources else "Its source was not found."
            what = f"{snapshot.short(edit.path)} is generated, so this would be overwritten"
            harms.append(f"{what}: {quoted(header.text)}. {remedy}")
    return harms


def _is_the_users(document: Document, span: Span) -> bool:
    pairs = markers(document).pairs
    return any(pair.is_the_users and pair.holds(span.old_start) and pair.holds(span.old_end) for pair in pairs)


def _make_in_a_source(draft: Draft, edit: Edit, span: Span, sources: Sequence[Path]) -> bool:
    """The place is found by the changed lines and as few of those above them as leave no doubt; else those below."""
    old, new = edit.old.lines, edit.new.lines[span.new_start : span.new_end]
    if not _filled(new) and not _filled(old[span.old_start : span.old_end]):
        return True
    for above, below in [*((lines, 0) for lines in range(8)), *((0, lines) for lines in range(1, 4))]:
        before, after = old[max(span.old_start - above, 0) : span.old_start], old[span.old_end : span.old_end + below]
        wanted = _filled([*before, *old[span.old_start : span.old_end], *after])
        places = [source for source in sources for _ in _runs(split_lines(draft.disk.read(source).text), wanted)]
        if len(places) != 1:
            continue
        text = draft.text(places[0]) or ""
        lines = split_lines(text)
        runs = _runs(lines, wanted)
        if draft.touches(places[0]) and (_runs(lines, _filled(new)) if _filled(new) else not runs):
            return True  # The same action, or another generated file, has changed it already.
        if len(runs) == 1:
            changed = len(_filled(old[span.old_start : span.old_end]))
            draft.write(places[0], spliced(lines, [_splice(runs[0], len(_filled(before)), changed, new, text)]))
            return True
    return False


def _splice(run: Sequence[int], above: int, changed: int, new: Sequence[str], text: str) -> Splice:
    written = with_newlines(terminated("".join(new)), newline_of(text)) if _filled(new) else ""
    if changed:
        return Splice(run[above], run[above + changed - 1] + 1, written)
    at = run[above - 1] + 1 if above else run[0]
    return Splice(at, at, written)


def _filled(lines: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.rstrip, lines)))


def _runs(lines: Sequence[str], wanted: Sequence[str]) -> list[list[int]]:
    """Each place where these lines follow each other, blank ones aside, as line numbers."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    texts = _filled(lines)
    starts = (at for at in range(len(texts)) if wanted and texts[at : at + len(wanted)] == wanted)
    return [numbers[at : at + len(wanted)] for at in starts]
