"""Edit a fact, a change or a whole file, and add a fact."""

from __future__ import annotations

from collections.abc import Callable

from ..._actions import edit as editing
from ..._actions import review
from ..._actions.action import Action
from ..._agents.memory import MemoryFile, Role
from ..._model.document import Block
from ..._model.errors import Refusal
from ..._model.plan import Plan
from ..._workspace.snapshot import Waiting
from .. import draw
from ..app import Memdeck
from ..editor import Editor
from .external import edit_outside
from .writing import write


async def edit(app: Memdeck) -> None:
    main = app.main
    if main.change:
        await reword_change(app, main.change)
    elif main.file and main.fact:
        await edit_fact(app, main.file, main.fact)
    else:
        await edit_inside(app, _file(app))


async def edit_file(app: Memdeck) -> None:
    if app.main.change:
        await reword_change(app, app.main.change)
    elif not await edit_outside(app, _writable(_file(app))):
        await edit_inside(app, _file(app))


async def edit_fact(app: Memdeck, file: MemoryFile, fact: Block) -> None:
    def build(action: Action, text: str) -> Plan:
        if editing.find_again(editing.refreshed(action.snapshot, file), fact):
            return editing.reword_fact(action, file, fact, text)
        action.draft.warnings.append(
            "The fact was changed or removed while you were editing. Add your text as a new one?"
        )
        return editing.add_fact(action, file, text)

    heading = f"Edit · {draw.place_name(app.state.snapshot, _writable(file))}:{fact.start + 1}"
    await app.ask(Editor(app, heading, fact.text, lambda text: _save(app, build, text)))


async def edit_inside(app: Memdeck, file: MemoryFile) -> None:
    def build(action: Action, text: str) -> Plan:
        return editing.rewrite_file(action, file, text)

    heading = app.state.snapshot.short(_writable(file).path)
    await app.ask(Editor(app, heading, file.content.text, lambda text: _save(app, build, text), is_file=True))


async def reword_change(app: Memdeck, item: Waiting) -> None:
    def build(action: Action, text: str) -> Plan:
        return review.reword(action, item, text)

    about = (
        "Saving writes it to memory, and counts as reviewed."
        if item.proposal.has_happened
        else "It stays in the inbox, in your words."
    )
    text = review.wording(item.change)
    await app.ask(
        Editor(
            app,
            f"Reword · {item.change.path.name}",
            text,
            lambda text: _save(app, build, text),
            item.change.is_file,
            about,
        )
    )


async def new(app: Memdeck) -> None:
    file, after = _file(app), app.main.fact
    if file.role is Role.DERIVED:
        file = review.main_file(app.state.agent, file.tier)
    typed = []

    def build(action: Action, text: str) -> Plan:
        typed.append(" ".join(text.split()))
        return editing.add_fact(action, file, text, after)

    about = "It joins the selected fact's list." if after else "It is added to this file."
    heading = f"New fact · {draw.place_name(app.state.snapshot, _writable(file))}"
    if await app.ask(Editor(app, heading, "", lambda text: _save(app, build, text), about=about)) and typed:
        now = editing.refreshed(app.state.snapshot, file)
        added = [fact for fact in now.document.facts if typed[-1].endswith(" ".join(fact.text.split()))]
        app.main.go_to(now, max(added, key=lambda fact: len(fact.text), default=None))


async def _save(app: Memdeck, build: Callable[[Action, str], Plan], text: str) -> bool:
    app.rescan()  # Time has passed while the user typed.
    return await write(app, lambda action: build(action, text))


def _file(app: Memdeck) -> MemoryFile:
    if app.main.file is None:
        raise Refusal("Choose a file first, in one of the tiers' panes.")
    return app.main.file


def _writable(file: MemoryFile) -> MemoryFile:
    if reason := file.locked or file.content.problem:
        raise Refusal(f"{file.path.name} is left alone: {reason}.")
    return file
