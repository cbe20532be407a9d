"""Edit a copy of a file in the user's own editor, and save it by the usual undoable route."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from textual.app import SuspendNotSupported

from ..._agents.memory import MemoryFile
from ..._features.edit.reword import rewrite_file
from ..._features.edit.unsaved import Subject, Typed
from ..._system.programs import command_line, command_words, program_name
from ..._text.encoding import decode
from ..._text.errors import Refusal, cause
from ..shell import Shell
from .terminal import with_terminal
from .writing import write

_PLUS = ("+{line}", "{path}")
# How each editor is told a line. One that is not here might take that for a file's name, and gets only the path.
_AT_LINE = {
    **dict.fromkeys(["vi", "vim", "nvim", "gvim", "mvim", "view", "editor", "sensible-editor", "kak", "mcedit"], _PLUS),
    **dict.fromkeys(["nano", "pico", "micro", "emacs", "emacsclient", "joe", "mg", "ne", "gedit"], _PLUS),
    **dict.fromkeys(["code", "code-insiders", "codium", "cursor", "windsurf"], ("--goto", "{path}:{line}")),
    **dict.fromkeys(["subl", "zed", "hx", "helix"], ("{path}:{line}",)),
    **dict.fromkeys(["idea", "pycharm", "webstorm", "kate", "mate"], ("--line", "{line}", "{path}")),
}


def editor_command(editor: str, path: Path, line: int) -> list[str]:
    """The words that open `path` at that line. Raises ValueError."""
    words = command_words(editor)
    arguments = _AT_LINE.get(Path(program_name(words[0])).stem) if line else None
    return [*words, *(argument.format(path=path, line=line + 1) for argument in arguments or ["{path}"])]


def _editor(app: Shell) -> str:
    variables = app.state.workspace.env.variables
    return variables.get("VISUAL", "").strip() or variables.get("EDITOR", "").strip()


def open_in_editor(app: Shell, path: Path, line: int) -> bool:
    """For a file that is not memory, and so not memdeck's to save. False if there is no editor."""
    if not (editor := _editor(app)):
        return False
    try:
        if failure := with_terminal(app, lambda: _run(app, editor, path, line)):
            app.say(failure, "alert")
    except SuspendNotSupported:
        return False
    return True


async def edit_outside(app: Shell, file: MemoryFile, line: int) -> bool:
    """False if there is no editor to hand the terminal to."""
    if not (editor := _editor(app)):
        return False
    original = file.content.data or b""
    try:
        copy = Path(tempfile.mkdtemp(prefix="memdeck-"), file.path.name)
        copy.write_bytes(original)
    except OSError as error:
        raise Refusal(f"Cannot make a copy to edit: {cause(error)}.") from None

    def edited() -> bytes:
        return copy.read_bytes() if copy.is_file() else original

    def typed() -> Typed | None:
        project, text = app.state.workspace.project, decode(edited())[0]
        return Typed(project, Subject.FILE, file.path, file.content.text, text) if edited() != original else None

    app.being_typed.append(typed)
    try:
        await _save(app, file, with_terminal(app, lambda: _run(app, editor, copy, line)), edited())
    except SuspendNotSupported:
        shutil.rmtree(copy.parent, ignore_errors=True)
        return False
    except Refusal as error:
        if edited() != original:
            raise Refusal(f"{error} Your text is in {copy}.") from None
        shutil.rmtree(copy.parent, ignore_errors=True)
        raise
    finally:
        app.being_typed = [other for other in app.being_typed if other is not typed]
    shutil.rmtree(copy.parent, ignore_errors=True)
    return True


async def _save(app: Shell, file: MemoryFile, failure: str, edited: bytes) -> None:
    app.rescan()
    if failure:
        raise Refusal(f"{failure} Nothing was saved.")
    if edited == (file.content.data or b""):
        app.say("Nothing changed. An editor that opens its own window needs its wait flag, as in `code -w`.")
    elif not await write(app, lambda action: rewrite_file(action, file, edited)):
        raise Refusal("Nothing was saved.")


def _run(app: Shell, editor: str, copy: Path, line: int) -> str:
    """Why the edit does not count; empty if it does."""
    try:
        variables = app.state.workspace.env.variables
        status = subprocess.call(command_line(editor_command(editor, copy, line)), env=variables)
    except (OSError, ValueError) as error:
        return f"Cannot run the editor {editor}: {cause(error) if isinstance(error, OSError) else error}."
    return f"The editor exited with status {status}." if status else ""
