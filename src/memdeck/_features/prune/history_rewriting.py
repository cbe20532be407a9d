"""The history as it would be had some facts never been saved, so that its other steps can still be undone."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from ..._compare.units import units
from ..._core.baselines import Baselines
from ..._core.store.history import Record
from ..._core.store.records import encode
from ..._disk.plan import Erased, File, Folder, Plan, Purpose, State, Step, same_content
from ..._markdown.dialect import MARKDOWN
from ..._text.diff import differences
from ..._text.display import count
from ..._text.encoding import decode
from .scrubbing import Scrubber


class Rewriting:
    """An undo needs its files exactly as its action left them. So equal states stay equal, in whichever record they
    are, and what a file has now becomes what the deletion leaves of it.
    """

    def __init__(self, deletion: Sequence[Step], scrubber: Scrubber, text_afterwards: Callable[[Path], str]) -> None:
        self._scrubber = scrubber
        self._text_afterwards = text_afterwards
        self._edits = {step.path: _edits_in(step) for step in deletion if step.purpose is Purpose.MEMORY}
        self._removed = {step.path for step in deletion if step.after is None}
        self._known: dict[tuple[Path, bytes], bytes | None] = {}
        for path, before, after, _ in deletion:
            if isinstance(before, File):
                self._known[path, before.data] = self._scrubbed(path, after.data) if isinstance(after, File) else None

    def of(self, records: Sequence[Record]) -> tuple[list[Erased], list[Record]]:
        """What becomes of each record that changes; and all that stay. `records` has the latest first."""
        pairs = [(record, self._record(record)) for record in records]
        void = {_entry(new) for old, new in pairs if new != old and new.heading.verb == "do" and _is_void(new.plan)}
        erased = [Erased(new.path, new.name) for _, new in reversed(pairs) if _entry(new) in void]
        rewritten = [new for old, new in pairs if new != old and _entry(new) not in void]
        entries = Counter(project for project, _ in {(r.heading.project, r.heading.entry) for r in rewritten})
        for path, heading, plan in rewritten:
            where = f"{count(entries[heading.project], 'entry', 'entries')} of {heading.project}"
            erased.append(
                Erased(path, f"only that text, from {where}, which can still be undone", encode(heading, plan))
            )
        return erased, [new for _, new in pairs if _entry(new) not in void]

    def _record(self, record: Record) -> Record:
        steps = [(step, self._step(step)) for step in record.plan.steps]
        label = self._scrubber.label(record.heading.label)
        plan = record.plan._replace(
            label=label, steps=tuple(new for old, new in steps if new == old or _is_needed(new))
        )
        paths = tuple(path for path in record.heading.paths if Path(path) in plan.memory_paths)
        return Record(record.path, record.heading._replace(label=label, paths=paths), plan)

    def _step(self, step: Step) -> Step:
        path, before, after, purpose = step
        after = self._state(path, after)
        is_first_sight = isinstance(before, File) and (path, before.data) not in self._known
        before = self._state(path, before)
        if purpose is Purpose.DERIVED and (before, after) != step[1:3]:
            return Step(path, None, None, purpose)  # The agent rebuilds it.
        # A fact may have brought a blank line, and that alone is nothing to undo.
        if is_first_sight and _has_same_words(before, after) and not _has_same_words(step.before, step.after):
            assert isinstance(step.before, File) and isinstance(after, File)
            self._known[path, step.before.data] = after.data
            before = after
        return Step(path, before, after, purpose)

    def _state(self, path: Path, state: State) -> State:
        if not isinstance(state, File):
            return state
        if (path, state.data) not in self._known:
            self._known[path, state.data] = self._scrubbed(path, state.data)
        data = self._known[path, state.data]
        return None if data is None else state._replace(data=data)

    def _scrubbed(self, path: Path, data: bytes) -> bytes | None:
        if baseline := Baselines.opened(path, data):
            heading, seen = baseline
            text = self._text(seen.path, seen.text)
            return None if text is None else heading + text.encode("utf-8", "surrogatepass")
        old, encoding = decode(data)
        text = self._text(path, old)
        return data if text == old else None if text is None else encoding.encode(text)

    def _text(self, path: Path, old: str) -> str | None:
        text, edits = old, self._edits.get(path, {})
        if any(unit in old for unit in edits):
            text = "".join(edits.get(unit, unit) for unit in units(old, MARKDOWN).texts)
        text = self._scrubber.text(path, text, self._text_afterwards(path))
        is_emptied = text != old and not text.strip()
        return None if is_emptied and (path in self._removed or path.suffix in (".patch", ".json")) else text


def _edits_in(step: Step) -> dict[str, str]:
    """What else the deletion takes or rewords, such as a note's pointer. A heading or a lead-in may govern more."""
    before, after = (decode(state.data)[0] if isinstance(state, File) else "" for state in step[1:3])
    old, new = units(before, MARKDOWN), units(after, MARKDOWN)
    edits = {}
    for span in differences(old.texts, new.texts):
        is_one_for_one = span.old_end - span.old_start == span.new_end - span.new_start
        for at in range(span.old_start, span.old_end):
            block, text = old.blocks[at], old.texts[at]
            if block and text not in new.texts and (text.startswith("---") or (block.is_fact and ".md" in text)):
                edits[text] = new.texts[span.new_start + at - span.old_start] if is_one_for_one else ""
    return edits


def _entry(record: Record) -> tuple[Path, int]:
    return record.path.parent, record.heading.entry


def _has_same_words(one: State, other: State) -> bool:
    return isinstance(one, File) and isinstance(other, File) and one.data.split() == other.data.split()


def _is_needed(step: Step) -> bool:
    """An unchanged baseline tells undo that it was thought of."""
    return not same_content(step.before, step.after) or (step.purpose is Purpose.OWN and step.before is not None)


def _is_void(plan: Plan) -> bool:
    return all(
        same_content(before, after) or purpose is Purpose.DERIVED or isinstance(before or after, Folder)
        for _, before, after, purpose in plan.steps
    )
