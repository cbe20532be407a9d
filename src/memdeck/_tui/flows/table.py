"""The flow of each command that no screen handles itself."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from ..keys import Command
from ..shell import Shell
from . import (
    audit,
    budget,
    edit,
    forgotten,
    history,
    look,
    move,
    outline,
    projects,
    replace,
    search,
    sections,
    settings,
    startup,
)
from . import checks as findings
from . import inbox as review
from . import origins as why
from . import prune as delete

FLOWS: dict[Command, Callable[[Shell], Awaitable[None]]] = {
    Command.APPLY: review.apply,
    Command.APPLY_ALL: review.apply_whole,
    Command.DISCARD_ALL: review.discard_whole,
    Command.DISCARD_REPEATS: review.discard_repeats,
    Command.AUDIT: audit.audit,
    Command.WHY: why.why,
    Command.FORGOTTEN: forgotten.forgotten,
    Command.ALL_INBOXES: projects.all_inboxes,
    Command.DELETE: delete.delete,
    Command.EDIT: edit.edit,
    Command.EDIT_FILE: edit.edit_file,
    Command.NEW: edit.new,
    Command.MOVE: move.move,
    Command.UNDO: history.undo,
    Command.REDO: history.redo,
    Command.HISTORY: history.history,
    Command.SEARCH: search.search,
    Command.STARTUP: startup.startup_text,
    Command.FINDINGS: findings.findings,
    Command.PROJECTS: projects.projects,
    Command.RELOAD: look.reload,
    Command.REVEAL: look.reveal,
    Command.HELP: look.show_help,
    Command.PALETTE: settings.palette,
    Command.THEME: settings.choose_theme,
    Command.AUTO_MEMORY: settings.flip_switch,
    Command.BRIDGE: settings.register_bridge,
    Command.COMMIT: settings.commit_to_git,
    Command.CLEAR_HISTORY: history.clear,
    Command.SUPERSEDE: review.write_over,
    Command.PROMOTE: move.make_global,
    Command.MOVE_DOWN: sections.move_down,
    Command.MOVE_UP: sections.move_up,
    Command.SHELVE: sections.load_when_needed,
    Command.RENAME: sections.rename,
    Command.REPLACE: replace.replace_everywhere,
    Command.BUDGET: budget.budget,
    Command.FOLD: outline.fold,
    Command.FOLD_ALL: outline.fold_all,
    Command.SORT: outline.sort_notes,
    Command.OPEN: outline.follow_link,
    Command.QUIT: look.quit_app,
}
