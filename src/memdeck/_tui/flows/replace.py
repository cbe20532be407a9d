"""Replace a word everywhere: a diff for each hit, of which any can be left out."""

from collections.abc import Callable, Sequence

from ..._features.edit.replace import Hit, hits, hits_elsewhere, replace
from ..._features.edit.unsaved import Subject
from ..._text.display import count
from ..._text.whole_words import whole_words
from ..background import Job
from ..keys import Command
from ..screens import draw
from ..screens.diffs import changed_lines
from ..screens.pickers import Prompt
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import INDENT, Line
from ..widgets.rows import Rows
from .typed_text import ask_for_text
from .writing import write

_FRAME_CELLS = 8
_ABOUT = "Whole words. You see each hit before anything is written."


class Replacing(Dialog[list[Hit]]):
    def __init__(self, app: Shell, old: str, new: str, found: Sequence[Hit], covers_all: bool) -> None:
        super().__init__(app, "")
        self._words = old, new
        self._here = list(found)
        self._elsewhere: list[Hit] | None = None
        self._covers_all = covers_all
        self._toggled: set[int] = set()

    def on_mount(self) -> None:
        self._look_elsewhere()

    @property
    def _hits(self) -> list[Hit]:
        return self._here + (self._elsewhere or []) if self._covers_all else self._here

    @property
    def _is_searching(self) -> bool:
        return self._covers_all and self._elsewhere is None

    def _is_selected(self, at: int, hit: Hit) -> bool:
        return hit.is_selected != (at in self._toggled)

    def _selected(self) -> list[Hit]:
        return [hit for at, hit in enumerate(self._hits) if self._is_selected(at, hit)]

    def _look_elsewhere(self) -> None:
        snapshot, agent = self.host.state.snapshot, self.host.state.workspace.agent

        def work(job: Job) -> None:
            found: list[Hit] = []
            for more in hits_elsewhere(snapshot, *self._words, agent):
                job.checkpoint()
                found += more
            job.post(done, found)

        def done(found: list[Hit]) -> None:
            self._elsewhere = found
            self.update()

        if self._is_searching:
            self.start_job(work)

    def redraw(self) -> None:
        body, found, chosen = self.body, self._hits, len(self._selected())
        scope = "all projects" if self._covers_all else "this project"
        body.heading = "Replace “{}” with “{}” in {}".format(*self._words, scope)
        body.caption = "looking in other projects…" if self._is_searching else f"{chosen} of {count(len(found), 'hit')}"
        body.pinned = [] if found else [Line("No line here has that as a whole word.", "muted")]
        body.show(list(enumerate(found)), lambda pair: self._lines(*pair), lambda _: True, max(body.cursor, 0))
        other_scope = self.hint(Command.NEXT_PANE, "this project" if self._covers_all else "all projects")
        hints = [self.hint(Command.CONFIRM, f"replace {chosen}"), self.hint(Command.MARK, "select")]
        self.footer.show(
            [*hints, self.hint(Command.RANGE, "select all"), other_scope, self.hint(Command.BACK, "cancel")]
        )

    def _lines(self, at: int, hit: Hit) -> list[Line]:
        snapshot, is_selected = self.host.state.snapshot, self._is_selected(at, hit)
        project = hit.agent.project
        where = draw.place_name(snapshot, hit.file) if project == snapshot.project else draw.place_in(project, hit.file)
        heading = draw.choice_line(f"{where}:{hit.line + 1}", is_selected, hit.file.locked, hit.doubt)
        old, new = (self.host.pen.literal(text).strip() for text in (hit.old, hit.new))
        old, new = _around_change(old, new, self.host.size.width - _FRAME_CELLS)
        if not is_selected:
            return [heading, Line(old, "muted", INDENT, wraps=False)]
        return [heading, *changed_lines([old], [new])]

    def handle(self, command: Command) -> Reaction:
        if command is Command.MARK and self.body.current and not self.body.current[1].file.locked:
            self._toggled ^= {self.body.cursor}
            self.body.move(Command.DOWN)
            self.update()
        elif command is Command.RANGE:
            self._select_all_or_none()
        elif command is Command.NEXT_PANE:
            self._covers_all = not self._covers_all
            self._look_elsewhere()
            self.update()
        elif command in (Command.CONFIRM, Command.REPLACE) and self._is_searching:
            self.host.say("Still looking in other projects.")
        elif command in (Command.CONFIRM, Command.REPLACE) and self._selected():
            self.close(self._selected())
        return super().handle(command)

    def _select_all_or_none(self) -> None:
        free = [(at, hit) for at, hit in enumerate(self._hits) if not hit.file.locked]
        wanted = len(self._selected()) < len(free)
        self._toggled = {at for at, hit in free if hit.is_selected != wanted}
        self.update()

    def clicked(self, message: Rows.Clicked) -> None:
        self.handle(Command.MARK)


def _around_change(old: str, new: str, width: int) -> tuple[str, str]:
    """Lines that are too long for the screen lose what is far from the change."""
    if max(len(old), len(new)) <= width:
        return old, new
    context = width * 2 // 5
    start = max(_shared_start(old, new) - context, 0)
    too_long = max(len(old), len(new)) - start - width + 2  # With the two ellipses.
    tail = max(min(_shared_start(old[::-1], new[::-1]) - context, too_long), 0)

    def cut(text: str) -> str:
        return ("…" if start else "") + text[start : len(text) - tail] + ("…" if tail else "")

    return cut(old), cut(new)


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


async def replace_everywhere(app: Shell) -> None:
    typed: list[str] = []

    async def accept(old: str) -> bool:
        whole_words(old)  # Refuses now what would be refused later.
        typed.append(old)
        return True

    if await app.ask(Prompt(app, "Replace", accept, _ABOUT, app.state.query.text)):
        await replace_text(app, typed[-1])


async def replace_text(
    app: Shell, old: str, covers_all: bool = False, only: Callable[[Hit], bool] | None = None, kept: str = ""
) -> bool:
    whole_words(old)
    app.require_nested_files()

    async def accept(new: str) -> bool:
        found = list(filter(only, hits(app.state.snapshot, old, new)))
        chosen = await app.ask(Replacing(app, old, new, found, covers_all))
        return chosen is not None and await write(app, lambda action: replace(action, chosen, old, new))

    prompt = Prompt(app, f"Replace “{old}” with", accept, _ABOUT, kept)
    return await ask_for_text(app, prompt, Subject.REPLACEMENT, None, old)
