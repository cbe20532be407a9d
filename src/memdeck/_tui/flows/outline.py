"""Ways around a file that write nothing: folds, the order of the notes, and links."""

import re
from urllib.parse import unquote

from ..._agents.memory import MemoryFile, Role
from ..._core.place import FileFact
from ..._markdown.inline import link_targets
from ..._markdown.outline import outline, section_at, slug, title_of
from ..._markdown.pointers import pointers
from ..._text.errors import Refusal
from ..choices import NoteOrder
from ..marks import mark_of
from ..screens import draw
from ..screens.pickers import choose
from ..screens.sidebar_rows import is_unfolded
from ..shell import Shell
from ..widgets.lines import Line


async def fold(app: Shell) -> None:
    """On the right it hides a section's text. On the left it opens or closes the outline."""
    state, file, block = app.state, _with_headings(app), app.main.block
    section = section_at(file.document, block.fact.start) if block else None
    mark = mark_of(file, section.heading if section else None)
    if app.main.body.is_active and section:
        state.set_folded([mark], mark not in state.folded)
    elif section and not section.has_subsections:
        app.say(f"{section.title} has no subsections.")
    else:
        state.set_unfolded([mark], not is_unfolded(state, file, section))


async def fold_all(app: Shell) -> None:
    state, file = app.state, _with_headings(app)
    sections = [section for section in outline(file.document) if section != title_of(file.document)]
    marks = [mark_of(file, section.heading) for section in sections]
    if app.main.body.is_active:
        state.set_folded(marks, state.folded.isdisjoint(marks))
    else:
        is_open = is_unfolded(state, file) and all(is_unfolded(state, file, s) for s in sections if s.has_subsections)
        state.set_unfolded([mark_of(file), *marks], not is_open)


def _with_headings(app: Shell) -> MemoryFile:
    file = app.main.file
    if file is None or not outline(file.document):
        raise Refusal("There are no headings here to fold.")
    return file


async def sort_notes(app: Shell) -> None:
    orders = list(NoteOrder)
    order = orders[(orders.index(app.state.note_order) + 1) % len(orders)]
    app.state.set_note_order(order)
    first = {NoteOrder.NAME: "", NoteOrder.SIZE: ", the largest first", NoteOrder.AGE: ", the oldest first"}[order]
    app.say(f"Notes are sorted by {order.value}{first}.")


async def follow_link(app: Shell) -> None:
    located = app.main.block
    if located is None or not located.fact.is_fact:
        return
    files = _named_by(app, located)
    if len(files) > 1:
        file = await choose(app, "Open", [(Line(draw.place_name(app.state.snapshot, each)), each) for each in files])
    else:
        file = files[0] if files else None
    targets = link_targets(located.fact.text)
    if file:
        own = (target for target in targets if target.startswith("#") or file.path.name in unquote(target))
        anchors = {unquote(target.partition("#")[2]) for target in own}
        headings = [section.heading for section in outline(file.document) if slug(section.title) in anchors]
        app.main.go_to(file, next(iter([*headings, *file.document.facts]), None))
    elif targets and not files:
        app.say(f"{targets[0]} is not among the files that are listed here.")


def _named_by(app: Shell, located: FileFact) -> list[MemoryFile]:
    snapshot, (holder, fact) = app.state.snapshot, located
    bases = holder.path.parent, snapshot.project, snapshot.top
    paths = {pointer.target for base in bases for pointer in pointers(fact.text, base, snapshot.env.home)}
    if any(target.startswith("#") for target in link_targets(fact.text)):
        paths.add(holder.path)
    names = set(re.findall(r"\[\[([^\]|#]+)", fact.text))
    return [
        file
        for file in app.state.agent.files
        if file.path in paths or (file.role is Role.NOTE and file.path.stem in names)
    ]
