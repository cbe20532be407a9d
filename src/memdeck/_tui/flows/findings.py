"""The findings, each with its evidence and its fix."""

from __future__ import annotations

from ..._actions import fix as fixing
from ..._model.display import count
from ..._model.finding import Finding, Place, Remedy
from ..._model.memory import MemoryFile
from ..._model.text import chomp, split_lines
from ..._workspace.snapshot import Located, Waiting
from ..keys import Command
from ..screens import draw
from ..screens.dialogs import ListWithDetail
from ..screens.view import Reaction
from ..shell import Shell
from ..widgets.lines import Line
from ..widgets.stylers import markdown
from . import review
from .delete import delete_facts, delete_file
from .edit import edit_fact, edit_inside, reword_change
from .writing import write

_URGENT = ("secret", "hidden-text", "encoding")
_OTHERS_SHOWN = 5


class Findings(ListWithDetail[Finding]):
    def __init__(self, app: Shell) -> None:
        super().__init__(app, "Findings")
        self._shell = app

    def redraw(self) -> None:
        findings, listing = self.host.state.findings, self.listing
        identity = listing.current and listing.current.identity
        same = (
            at for at, finding in enumerate(findings or ()) if finding.identity == identity and at >= listing.cursor - 5
        )
        listing.heading = f"Findings ({len(findings)})" if findings else "Findings"
        listing.pinned = (
            []
            if findings
            else [Line("Checking…" if findings is None else "Nothing looks stale, repeated or unsafe.", "muted")]
        )
        listing.show(findings or [], self._line, lambda _: True, next(same, listing.cursor))
        self.moved()

    def _line(self, finding: Finding) -> Line:
        place = finding.place
        gutter = [(f"{finding.rule:14}", "alert" if finding.rule in _URGENT else "warning")]
        return Line(
            place.fact.text if place.fact else finding.message,
            "text",
            gutter,
            [(self._where(place), "muted")],
            markdown,
            wraps=False,
        )

    def _where(self, place: Place) -> str:
        file = None if place.change else self.host.state.snapshot.file_at(place.path)
        name = draw.place_name(self.host.state.snapshot, file) if file else f"inbox {place.path.name}"
        return name if place.line is None else f"{name}:{place.line + 1}"

    def moved(self) -> None:
        finding: Finding | None = self.listing.current
        hints = [self.hint(Command.UNDO), self.hint(Command.BACK, "close")]
        lines = []
        if finding:
            lines = [Line(finding.message, "strong")]
            others = [other for other in finding.others[: _OTHERS_SHOWN + 1] if other != finding.place]
            for place in (finding.place, *others):
                lines += [Line(), Line(self._where(place), "accent"), *self._evidence(place)]
            hidden = len(finding.others) - _OTHERS_SHOWN - 1
            if hidden > 0:
                lines += [Line(), Line(f"and {count(hidden, 'more place')}", "muted")]
            fix = [self.hint(Command.FIX, finding.remedy.value)] if finding.remedy else []
            hints = [
                *fix,
                self.hint(Command.DISMISS),
                self.hint(Command.EDIT),
                self.hint(Command.DELETE),
                self.hint(Command.OPEN, "go to"),
                *hints,
            ]
        self.body.heading = "Evidence"
        self.body.show(lines, lambda line: line, from_top=True)
        self.footer.show(hints)

    def _evidence(self, place: Place) -> list[Line]:
        if place.fact:
            texts = [place.fact.text]
        else:
            source = split_lines(self.host.state.snapshot.disk.read(place.path).text)
            texts = [
                chomp(line) for line in (source[:8] if place.line is None else source[place.line : place.line + 1])
            ]
        return [Line(text, "text", [("  ", "text")]) for text in texts]

    def handle(self, command: Command) -> Reaction:
        finding = self.listing.current
        if finding and command is Command.OPEN:
            self.close(finding)
        elif finding and command in (Command.FIX, Command.DISMISS, Command.EDIT, Command.DELETE):
            return _act(self._shell, finding, command)
        elif command in (Command.UNDO, Command.REDO):
            return self.host.run_command(command)
        return super().handle(command)


async def findings(app: Shell) -> None:
    if finding := await app.ask(Findings(app)):
        subject = fixing.subject_of(app.state.snapshot, finding.place)
        if isinstance(subject, Located):
            app.main.go_to(*subject)
        else:
            app.main.go_to(subject)


async def _act(app: Shell, finding: Finding, command: Command) -> None:
    remedy = {Command.EDIT: Remedy.EDIT, Command.DELETE: Remedy.FORGET}.get(command, finding.remedy)
    if command is Command.DISMISS:
        is_done = await write(app, lambda action: fixing.dismiss(action, finding))
    elif remedy is Remedy.EDIT:
        is_done = await _edit(app, fixing.subject_of(app.state.snapshot, finding.place))
    elif remedy is Remedy.FORGET:
        is_done = await _delete(app, fixing.deletable(app.state.snapshot, finding.place))
    else:
        is_done = await write(app, lambda action: fixing.fix(action, finding))
    if is_done:
        app.state.set_findings(fixing.still_open(app.state.findings or (), finding, command is Command.DISMISS))
        app.inspect()


async def _edit(app: Shell, subject: Waiting | Located | MemoryFile) -> bool:
    if isinstance(subject, Waiting):
        return await reword_change(app, subject)
    return await (edit_fact(app, *subject) if isinstance(subject, Located) else edit_inside(app, subject))


async def _delete(app: Shell, subject: Waiting | Located | MemoryFile) -> bool:
    if isinstance(subject, Waiting):
        return await review.discard(app, [subject])
    return await (delete_facts(app, [subject]) if isinstance(subject, Located) else delete_file(app, subject))
