"""Rename a section or a note, change the order, and load a section only when it is needed."""

from collections.abc import Sequence

from ..._agents.memory import MemoryFile, Role
from ..._core.finding_again import refreshed
from ..._core.place import FileFact, Place
from ..._features.budget.when_needed import choices, shelve
from ..._features.edit.notes import rename_note
from ..._features.edit.reorder import reorder
from ..._features.edit.sections import rename_section
from ..._features.edit.unsaved import Subject
from ..._markdown.outline import section_at
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..keys import Command
from ..screens.pickers import Prompt, choose
from ..shell import Shell
from ..widgets.lines import Line
from .typed_text import ask_for_text
from .writing import write


async def rename(app: Shell) -> None:
    block, file = app.main.block, app.main.file
    if block and not block.fact.is_fact:
        await rename_heading(app, block)
    elif file and file.role is Role.NOTE:
        await _rename_note(app, file)
    else:
        raise Refusal("Notes and sections can be renamed.")


async def rename_heading(app: Shell, section: FileFact, kept: str = "") -> None:
    file, heading = section

    async def accept(text: str) -> bool:
        return text == heading.text or await write(app, lambda action: rename_section(action, file, heading, text))

    prompt = Prompt(app, "Rename the section", accept, "Links to it within this file follow.", kept or heading.text)
    await ask_for_text(app, prompt, Subject.HEADING, file, heading.text)


async def _rename_note(app: Shell, note: MemoryFile) -> None:
    async def accept(name: str) -> bool:
        if name == note.path.stem:
            return True
        before = {file.path for file in app.state.snapshot.files}
        if is_done := await write(app, lambda action: rename_note(action, refreshed(action.snapshot, note), name)):
            app.main.go_to(next((file for file in app.state.agent.files if file.path not in before), note))
        return is_done

    await app.ask(Prompt(app, f"Rename {note.path.name}", accept, "Its pointers and links follow.", note.path.stem))


async def move_down(app: Shell) -> None:
    await _reorder(app, is_down=True)


async def move_up(app: Shell) -> None:
    await _reorder(app, is_down=False)


async def _reorder(app: Shell, is_down: bool) -> None:
    block = app.main.block
    if block is None:
        raise Refusal("Facts and sections can be moved up and down.")
    await write(app, lambda action: reorder(action, *block, is_down))


async def load_when_needed(app: Shell) -> None:
    await shelve_sections(app, sections_around(app.main.chosen_blocks()))


def sections_around(blocks: Sequence[FileFact]) -> list[FileFact]:
    """A fact means the section that it is in."""
    found = [(file, section_at(file.document, block.start)) for file, block in blocks]
    return [Place(file, section.block) for file, section in dict.fromkeys(found) if section]


async def shelve_sections(app: Shell, sections: Sequence[FileFact]) -> None:
    if not sections:
        raise Refusal(f"Choose a section first. {app.keymap.mention(Command.BUDGET)} shows which are the largest.")
    if unsent := next((file for file, _ in sections if not file.is_sent), None):
        raise Refusal(f"{unsent.path.name} does not load at startup, so there is nothing to save.")
    what = quoted(sections[0].fact.text) if len(sections) == 1 else count(len(sections), "section")
    lines = [(Line(each.title, right=[(each.about, "muted")]), each) for each in choices(app.state.agent, sections)]
    choice = await choose(app, f"Load {what} only when needed, from", lines) if lines[1:] else lines[0][1]
    if choice is None:
        return

    async def accept(answer: str) -> bool:
        return await write(
            app, lambda action: shelve(action, sections, choice, answer), Command.SHELVE, uses_marks=True
        )

    if choice.question:
        await app.ask(Prompt(app, choice.question, accept, "A preview follows.", choice.suggestion))
    else:
        await accept("")
