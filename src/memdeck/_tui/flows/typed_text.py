"""Ask for text that is meant for memory, so that it outlasts the app."""

from ..._core.place import Holder, Waiting
from ..._features.edit.unsaved import Subject, Typed
from ..screens.editor import Editor
from ..screens.pickers import Prompt
from ..shell import Shell


async def ask_for_text(
    app: Shell, dialog: Editor | Prompt, subject: Subject, of: Holder | None, original: str = ""
) -> bool:
    """True if its text was saved. If the app is ended meanwhile, what was typed is kept."""
    project = app.state.workspace.project
    path = project if of is None else of.change.path if isinstance(of, Waiting) else of.path

    def typed() -> Typed | None:
        text = dialog.unsaved()
        return Typed(project, subject, path, original, text) if text else None

    app.being_typed.append(typed)
    is_saved = await app.ask(dialog)
    app.being_typed = [other for other in app.being_typed if other is not typed]
    return bool(is_saved)
