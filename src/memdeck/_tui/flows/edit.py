"""Edit a fact, a change or a whole file, and add a fact."""

from ..._agents.memory import MemoryFile, Role
from ..._core.finding_again import find_again, refreshed
from ..._core.place import Place, Waiting
from ..._features.edit.add import add_fact
from ..._features.edit.reword import reword_or_add, rewrite_file
from ..._features.edit.unsaved import Subject
from ..._features.inbox import review
from ..._features.writing.action import Operation
from ..._features.writing.copies import Copy, copies_to_reword
from ..._features.writing.places import Destination, main_file
from ..._markdown.document import Block
from ..._markdown.outline import section_of
from ..._text.errors import Refusal
from ..keys import Command
from ..screens import draw
from ..screens.copies import CopiesDialog
from ..screens.editor import Editor
from ..shell import Shell
from .outside_editor import edit_outside
from .sections import rename_heading
from .typed_text import ask_for_text
from .verify import cited_code, open_code
from .writing import write


async def edit(app: Shell) -> None:
    main = app.main
    if main.change:
        await reword_change(app, main.change)
    elif block := main.block:
        await (edit_fact(app, *block) if block.fact.is_fact else rename_heading(app, block))
    else:
        await edit_inside(app, _file(app), line=main.line)


async def edit_file(app: Shell) -> None:
    main = app.main
    if cited := cited_code(app):
        await open_code(app, *cited)
    elif block := main.block:
        await edit_at(app, block.file, block.fact.start)
    elif main.change:
        await reword_change(app, main.change)
    else:
        await edit_at(app, _file(app), main.line)


async def edit_at(app: Shell, file: MemoryFile, line: int) -> None:
    if not await edit_outside(app, _writable(file), line):
        await edit_inside(app, file, line=line)


async def edit_fact(app: Shell, file: MemoryFile, fact: Block, kept: str | None = None) -> bool:
    """`kept`, here and below, is text that was typed before the app was last ended."""

    async def save(text: str) -> bool:
        app.rescan()  # Time has passed while the user typed.
        app.require_nested_files()
        now = refreshed(app.state.snapshot, file)
        current = find_again(now, fact)
        copies = copies_to_reword(app.state.snapshot, Place(now, current)) if current else [Copy(Place(file, fact))]
        if text.strip() and any(not copy.locked for copy in copies[1:]):
            chosen = await app.ask(CopiesDialog(app, "Reword its copies too?", copies, {Command.EDIT: "reword"}))
            if chosen is None:
                return False
            copies = chosen.copies
        else:
            del copies[1:]
        return await write(app, lambda action: reword_or_add(action, copies, text))

    heading = f"Edit · {draw.place_name(app.state.snapshot, _writable(file))}:{fact.start + 1}"
    editor = Editor(app, heading, kept or fact.text, save, is_new=bool(kept))
    return await ask_for_text(app, editor, Subject.FACT, file, fact.text)


async def edit_inside(
    app: Shell, file: MemoryFile, kept: str | None = None, base: str | None = None, line: int = 0
) -> bool:
    original = file.content.text if base is None else base

    async def save(text: str) -> bool:
        return await _save(app, lambda action: rewrite_file(action, file, text, original))

    heading = app.state.snapshot.short(_writable(file).path)
    editor = Editor(app, heading, kept or original, save, is_file=True, is_new=bool(kept))
    editor.first_line = line
    return await ask_for_text(app, editor, Subject.FILE, file, original)


async def reword_change(app: Shell, item: Waiting, kept: str | None = None) -> bool:
    async def save(text: str) -> bool:
        return await _save(app, lambda action: review.reword(action, item, text))

    proposal, change = item
    about = "It stays in the inbox, in your words."
    if proposal.has_happened:
        about = "Saving writes it to memory, and counts as reviewed."
    if not kept and not change.is_file and (kept := review.with_backticks(app.state.snapshot, item)):
        about += " The backticks are new: they prevent an import error."
    heading = f"Reword · {change.path.name}"
    editor = Editor(app, heading, kept or review.wording(item), save, change.is_file, about, bool(kept))
    return await ask_for_text(app, editor, Subject.CHANGE, item, change.key)


async def new(app: Shell) -> None:
    file, block = _file(app), app.main.block
    if file.role is Role.DERIVED:
        file = main_file(app.state.agent, file.tier)
    await new_fact(app, file, block.fact if block else None)


async def new_fact(app: Shell, file: MemoryFile, at: Block | None = None, kept: str | None = None) -> bool:
    """Below the fact `at`, or at the end of that heading's own text."""
    under = section_of(file.document, at) if at and not at.is_fact else None
    after = None if under else at

    async def save(text: str) -> bool:
        app.rescan()
        before = refreshed(app.state.snapshot, file)
        to = Destination(app.state.snapshot.agent(file.agent), file, under)
        if is_saved := await write(app, lambda action: add_fact(action, to, text, after, may_repeat=True)):
            app.main.go_to_new(before)
        return is_saved

    place = under.title if under else "this file"
    about = "It joins the selected fact's list." if after else f"It is added to {place}."
    about += " Begin with ## for a new section."
    heading = f"New fact · {draw.place_name(app.state.snapshot, _writable(file))}"
    return await ask_for_text(
        app, Editor(app, heading, kept or "", save, about=about, is_new=bool(kept)), Subject.NEW_FACT, file
    )


async def _save(app: Shell, operation: Operation) -> bool:
    app.rescan()  # Time has passed while the user typed.
    return await write(app, operation)


def _file(app: Shell) -> MemoryFile:
    if app.main.file is None:
        raise Refusal("Choose a file first, in one of the tiers' panes.")
    return app.main.file


def _writable(file: MemoryFile) -> MemoryFile:
    if reason := file.locked or file.content.problem:
        raise Refusal(f"{file.path.name} is left alone: {reason}.")
    return file
