"""Edit a copy of a file in the user's own editor, and save it by the usual undoable route."""

from __future__ import annotations

import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from textual.app import SuspendNotSupported

from ..._actions.edit import rewrite_file
from ..._agents.memory import MemoryFile
from ..._model.errors import Refusal, cause
from ..app import Memdeck
from .writing import write


async def edit_outside(app: Memdeck, file: MemoryFile) -> bool:
    """False if there is no editor to hand the terminal to."""
    variables = app.state.workspace.env.variables
    editor = variables.get("VISUAL", "").strip() or variables.get("EDITOR", "").strip()
    if not editor:
        return False
    original = file.content.data or b""
    try:
        copy = Path(tempfile.mkdtemp(prefix="memdeck-"), file.path.name)
        copy.write_bytes(original)
    except OSError as error:
        raise Refusal(f"Cannot make a copy to edit: {cause(error)}.") from None
    try:
        failure = _run(app, editor, copy)
        edited = copy.read_bytes() if copy.is_file() else original
    except SuspendNotSupported:
        shutil.rmtree(copy.parent, ignore_errors=True)
        return False
    kept = f" Your text is in {copy}." * (edited != original)
    try:
        app.rescan()
        if failure or (kept and not await write(app, lambda action: rewrite_file(action, file, edited))):
            raise Refusal(failure or "Nothing was saved.")
        if not kept:
            app.say("Nothing changed. An editor that opens its own window needs its wait flag, as in `code -w`.")
        kept = ""
    except Refusal as error:
        raise Refusal(f"{error}{kept}") from None
    finally:
        if not kept:
            shutil.rmtree(copy.parent, ignore_errors=True)
    return True


def _run(app: Memdeck, editor: str, copy: Path) -> str:
    """Why the edit does not count; empty if it does."""
    with app.suspend():
        # Ctrl+C is the way to cancel an editor that waits, and must not end memdeck too.
        previous = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            status = subprocess.call([*shlex.split(editor), str(copy)], env=app.state.workspace.env.variables)
        except (OSError, ValueError) as error:
            return f"Cannot run the editor {editor}: {cause(error) if isinstance(error, OSError) else error}."
        finally:
            signal.signal(signal.SIGINT, previous)
    return f"The editor exited with status {status}, so nothing was saved." if status else ""
