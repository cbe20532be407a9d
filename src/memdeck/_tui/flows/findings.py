"""The findings, each with its evidence and its fix."""

from __future__ import annotations

from ..._actions import fix as fixing
from ..._model.display import count
from ..._model.errors import Refusal
from ..._model.finding import Finding, Place, Remedy
from ..._model.text import chomp, split_lines
from ..._workspace.search import Located
from ..._workspace.snapshot import Waiting
from .. import draw
from ..app import Memdeck
from ..dialogs import ListWithDetail
from ..lines import Line
from ..stylers import markdown
from ..view import Reaction
from . import review
from .delete import delete_facts, delete_file
from .edit import edit_fact, edit_inside, reword_change
from .writing import write

_URGENT = ("secret", "hidden-text", "encoding")
_OTHERS_SHOWN = 5


class Findings(ListWithDetail[Finding]):
    def redraw(self) -> None:
        findings, listing = self.deck.state.findings, self.listing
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
        file = None if place.change else self.deck.state.snapshot.file_at(place.path)
        name = draw.place_name(self.deck.state.snapshot, file) if file else f"inbox {place.path.name}"
        return name if place.line is None else f"{name}:{place.line + 1}"

    def moved(self) -> None:
        finding: Finding | None = self.listing.current
        hints = [self.hint("undo"), self.hint("back", "close")]
        lines = []
        if finding:
            lines = [Line(finding.message, "strong")]
            others = [other for other in finding.others[: _OTHERS_SHOWN + 1] if other != finding.place]
            for place in (finding.place, *others):
                lines += [Line(), Line(self._where(place), "accent"), *self._evidence(place)]
            hidden = len(finding.others) - _OTHERS_SHOWN - 1
            lines += [Line(), Line(f"and {count(hidden, 'more place')}", "muted")] * (hidden > 0)
            fix = [self.hint("fix", finding.remedy.value)] if finding.remedy else []
            hints = [
                *fix,
                self.hint("dismiss"),
                self.hint("edit"),
                self.hint("delete"),
                self.hint("open", "go to"),
                *hints,
            ]
        self.body.heading = "Evidence"
        self.body.show(lines, lambda line: line, from_top=True)
        self.footer.show(hints)

    def _evidence(self, place: Place) -> list[Line]:
        if place.fact:
            texts = [place.fact.text]
        else:
            source = split_lines(self.deck.state.snapshot.disk.read(place.path).text)
            texts = [
                chomp(line) for line in (source[:8] if place.line is None else source[place.line : place.line + 1])
            ]
        return [Line(text, "text", [("  ", "text")]) for text in texts]

    def obey(self, command: str) -> Reaction:
        finding = self.listing.current
        if finding and command == "open":
            self.close(finding)
        elif finding and command in ("fix", "dismiss", "edit", "delete"):
            return _act(self.deck, finding, command)
        elif command in ("undo", "redo"):
            return self.deck.flow(command)
        return super().obey(command)


async def findings(app: Memdeck) -> None:
    if finding := await app.ask(Findings(app, "Findings")):
        if finding.place.change:
            app.main.go_to(_change(app, finding.place))
        else:
            app.main.go_to(*fixing.located(app.state.snapshot, finding.place))


async def _act(app: Memdeck, finding: Finding, command: str) -> None:
    state, place = app.state, finding.place
    before = len(state.decided_in)
    remedy = {"edit": Remedy.EDIT, "delete": Remedy.FORGET}.get(command, finding.remedy)
    if command == "dismiss":
        await write(app, lambda action: fixing.dismiss(action, finding))
    elif place.change:
        item = _change(app, place)
        await (reword_change(app, item) if remedy is Remedy.EDIT else review.discard(app, [item]))
    elif remedy in (Remedy.EDIT, Remedy.FORGET):
        file, fact = fixing.located(state.snapshot, place)
        if remedy is Remedy.EDIT:
            await (edit_fact(app, file, fact) if fact else edit_inside(app, file))
        elif fact or finding.rule in ("shadowed", "orphan-note"):
            await (delete_facts(app, [Located(file, fact)]) if fact else delete_file(app, file))
        else:
            raise Refusal("This finding is not about a fact or a note, so there is nothing to delete.")
    else:
        await write(app, lambda action: fixing.fix(action, finding))
    if len(state.decided_in) > before:
        # Until the next check is in, the other half of a pair must not be offered for deletion too.
        settled = {place} if command == "dismiss" else {place, *finding.others}
        state.set_findings([f for f in state.findings or () if f.rule != finding.rule or f.place not in settled])
        app.redraw()


def _change(app: Memdeck, place: Place) -> Waiting:
    for item in app.state.snapshot.waiting():
        if item.change.key == place.change and place.path in (
            item.proposal.path,
            *(c.path for c in item.proposal.attachments),
        ):
            return item
    raise Refusal("That change is no longer in the inbox.")
