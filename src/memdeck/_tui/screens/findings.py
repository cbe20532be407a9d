"""The findings: a row for each problem, and below it the places side by side."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal

from ..._core.place import AnyPlace
from ..._features.checks.finding import Finding
from ..._features.checks.problems import Problem, problems
from ..._features.checks.rules import RULES
from ..._features.checks.team_settings import TeamSettings
from ..._markdown.document import Block
from ..._text.display import count
from ..._text.encoding import chomp, split_lines
from ..._text.secrets import secret_values
from ..keys import MOVES, Command
from ..widgets.bars import Hint
from ..widgets.lines import Line, Span, Styler
from ..widgets.rows import Rows
from ..widgets.stylers import changed_from, markdown, matching
from . import draw
from .view import Dialog, Host, Reaction

_CHARACTERS_BEFORE = 60
_LINES_OF_A_FILE = 40
_ACTS = (
    Command.FIX,
    Command.APPLY_ALL,
    Command.DISMISS,
    Command.FOR_GOOD,
    Command.EDIT,
    Command.DELETE,
    Command.SEARCH,
)


class Findings(Dialog[AnyPlace]):
    """Gives the place to go to. `act` does what a key asks of the chosen or the marked problems."""

    offers_undo = True

    DEFAULT_CSS = "Findings #places { height: 1fr; } Findings #beside { width: 1fr; height: 1fr; }"

    def __init__(self, host: Host, act: Callable[[Findings, Command], Awaitable[None]]) -> None:
        super().__init__(host, "")
        self.rule = ""  # The only one that is shown.
        self.marks: set[str] = set()
        self.all: list[Problem] = []
        self._act = act
        self._source: Sequence[Finding] | None = None
        self._chosen: dict[str, int] = {}
        self._listing: Rows[Problem] = Rows(host.pen, id="listing")
        self._listing.is_active = True
        self._beside: Rows[Line] = Rows(host.pen, id="beside")

    def parts(self) -> ComposeResult:
        yield self._listing
        with Horizontal(id="places"):
            yield self.body
            yield self._beside

    @property
    def shown(self) -> list[Problem]:
        return [problem for problem in self.all if self.rule in ("", problem.rule.name)]

    @property
    def marked(self) -> list[Problem]:
        return [problem for problem in self.all if problem.group in self.marks]

    @property
    def current(self) -> Problem | None:
        return self._listing.current

    def chosen_in(self, problem: Problem) -> Finding:
        places = _places_of(problem)
        return places[self._chosen.get(problem.group, 0) % len(places)]

    def redraw(self) -> None:
        findings, listing = self.host.state.findings, self._listing
        if findings is not self._source:
            self._source, self.all = findings, problems(findings or ())
        if self.rule and not self.shown:
            self.rule = ""
        shown, group = self.shown, self.current and self.current.group
        cursor = next((at for at, problem in enumerate(shown) if problem.group == group), listing.cursor)
        listing.heading = f"Findings ({len(self.all)})" if self.all else "Findings"
        if self.rule:
            listing.heading = f"Findings: {self.rule} ({len(shown)} of {len(self.all)})"
        listing.caption = f"{len(self.marked)} marked" if self.marked else ""
        snapshot = self.host.state.snapshot
        pinned = [Line(text, "alert") for text in TeamSettings(snapshot, RULES).mistakes[:2]]
        if not shown:
            said = "Checking…" if findings is None else "Nothing looks stale, repeated or unsafe."
            pinned.append(Line(said, "muted"))
        listing.pinned = pinned
        listing.show(shown, self._row, lambda _: True, cursor)
        self.moved()

    def _row(self, problem: Problem) -> Line:
        first, places = problem.findings[0], _places_of(problem)
        mark = "✓ " if problem.group in self.marks else "  "
        gutter = [(mark, "accent"), (f"{problem.rule.name:14}", "alert" if problem.rule.is_urgent else "warning")]
        only = _with_line(draw.short_name(first.path), first)
        where = count(len(places), "place") if len(places) > 1 else only
        text = first.place.fact.text if first.place.fact and problem.rule.has_rivals else first.message
        return Line(text, "text", gutter, [(where, "muted")], markdown, wraps=False)

    def _where(self, finding: Finding) -> str:
        snapshot = self.host.state.snapshot
        file = None if finding.place.waiting else snapshot.file_at(finding.path)
        name = draw.place_name(snapshot, file) if file else f"inbox {finding.path.name}"
        return _with_line(name, finding)

    def moved(self) -> None:
        problem = self.current
        places = _places_of(problem) if problem else []
        self._beside.display = len(places) > 1
        if problem is None:
            self.body.heading, self.body.caption, self.body.is_active = "Evidence", "", False
            self.body.show_lines([])
            self.footer.show([self.hint(Command.UNDO), self.hint(Command.BACK, "close")])
            return
        chosen = self._chosen.get(problem.group, 0) % len(places)
        left = max(chosen - 1, 0)
        pair = places[left : left + 2]
        for at, (pane, finding) in enumerate(zip((self.body, self._beside), pair, strict=False)):
            pane.heading = self._where(finding)
            pane.is_active = len(places) > 1 and left + at == chosen
            pane.caption = f"{left + at + 1} of {len(places):,}" if len(places) > 1 else ""
            pane.show_lines(self._evidence(finding, pair[-1 - at]))
        self.footer.show(self._hints(problem, len(places)))

    def _hints(self, problem: Problem, places: int) -> list[Hint]:
        hints = []
        if self.marked:
            hints.append(self.hint(Command.FIX, f"fix {len(self.marked)} marked"))
        elif remedy := self.chosen_in(problem).remedy:
            hints.append(self.hint(Command.FIX, remedy.value))
        if places > 1:
            hints.append(self.hint(Command.NEXT_PANE, "place"))
        hints += [self.hint(Command.DISMISS), self.hint(Command.MARK), self.hint(Command.SEARCH, "rule")]
        hints += [self.hint(Command.APPLY_ALL, "fix all"), self.hint(Command.FOR_GOOD, "for everyone")]
        hints += [self.hint(Command.EDIT), self.hint(Command.DELETE), self.hint(Command.OPEN, "go to")]
        return [*hints, self.hint(Command.UNDO), self.hint(Command.BACK, "close")]

    def _evidence(self, finding: Finding, other: Finding) -> list[Line]:
        place = finding.place
        lines = [Line(finding.message, "strong"), Line()] if finding.message else []
        styler: Styler | None = None
        if RULES[finding.rule].has_rivals and other.place.fact:
            styler = _differing_from(other.place.fact.text)
        elif RULES[finding.rule].marks_subject:
            styler = matching(finding.subject)
        if place.fact:
            return [*lines, Line(_from_its_subject(finding, place.fact), styler=styler)]
        source = split_lines(self.host.state.snapshot.disk.read(finding.path).text)[finding.line or 0 :]
        return lines + [Line(chomp(line), styler=styler) for line in source[:_LINES_OF_A_FILE]]

    def handle(self, command: Command) -> Reaction:
        problem = self.current
        if problem and command in _ACTS:
            return self._act(self, command)
        if command in MOVES and not self._listing.display:
            (self._beside if self._beside.is_active else self.body).move(command)
        elif command in MOVES:
            self._listing.move(command)
            self.moved()
        elif command is Command.BACK and (self.marks or self.rule or not self._listing.display):
            self._step_back()
        elif problem is None or not self._handle_for(problem, command):
            return super().handle(command)
        return None

    def _handle_for(self, problem: Problem, command: Command) -> bool:
        match command:
            case Command.OPEN:
                self.close(self.chosen_in(problem).place)
            case Command.NEXT_PANE | Command.PREVIOUS_PANE:
                step = 1 if command is Command.NEXT_PANE else -1
                self._chosen[problem.group] = self._chosen.get(problem.group, 0) + step
                self.moved()
            case Command.MARK:
                self.marks ^= {problem.group}
                self._listing.move(Command.DOWN)
                self.update()
            case Command.ENLARGE:
                self._listing.display = not self._listing.display
            case _:
                return False
        return True

    def _step_back(self) -> None:
        if not self._listing.display:
            self._listing.display = True
        elif self.marks:
            self.marks.clear()
        else:
            self.rule = ""
        self.update()

    def on_rows_clicked(self, message: Rows.Clicked) -> None:
        problem, pane = self.current, message.rows
        if problem and pane is not self._listing and not pane.is_active:
            self._handle_for(problem, Command.NEXT_PANE if pane is self._beside else Command.PREVIOUS_PANE)


def _with_line(name: str, finding: Finding) -> str:
    return name if finding.line is None else f"{name}:{finding.line + 1}"


def _from_its_subject(finding: Finding, fact: Block) -> str:
    """A long fact is shown from just before what the finding is about."""
    text = fact.text
    if secret_values(text):  # The end of one would not be recognised, and so not masked.
        return text
    lines_above = 0 if finding.place.waiting else (finding.line or 0) - fact.start
    line_start = len(text) - len(text.split("\n", lines_above)[-1])
    at = max(text.find(finding.subject, line_start), line_start)
    gap = text.rfind(" ", 0, max(at - _CHARACTERS_BEFORE, 0))
    return f"…{text[gap:]}" if gap > _CHARACTERS_BEFORE else text


def _differing_from(other: str) -> Styler:
    def style(text: str, role: str) -> list[Span]:
        return [(part, role if own == role else "match") for part, own in changed_from(other)(text, role)]

    return style


def _places_of(problem: Problem) -> list[Finding]:
    """With the places that are only evidence, such as the fact that a waiting change contradicts."""
    findings = problem.findings
    own = {finding.place.spot for finding in findings}
    evidence = {id(finding.others): finding.others for finding in findings}
    others = {place.spot: place for places in evidence.values() for place in places if place.spot not in own}
    return [*findings, *(Finding(problem.rule.name, place, "", None, group=problem.group) for place in others.values())]
