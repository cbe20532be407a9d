"""The part of a chat that led to a fact or a change, and the command that resumes it."""

from ..._core.place import AnyPlace
from ..._features.origins.origin import Origin, Source
from ..._features.origins.sentences import described
from ..._system.programs import copy_to_clipboard
from ..._text.display import where_copied
from ..._text.errors import Refusal
from ..keys import Command
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import Line


class Why(Dialog[None]):
    def __init__(self, app: Shell, subject: AnyPlace) -> None:
        super().__init__(app, "Why is this here?")
        self._shell = app
        self._subject = subject

    @property
    def subject(self) -> AnyPlace:
        return self._subject

    @property
    def _resume(self) -> str:
        origin = self.host.state.origin_of(self._subject)
        return origin.chat.session.resume if origin and origin.chat and origin.chat.session else ""

    def redraw(self) -> None:
        state, subject = self.host.state, self._subject
        origin = state.origin_of(subject)
        lines = [Line(subject.title, "strong", most_rows=4)]
        lines += [Line(), *(_lines(origin, self._resume) if origin else [Line("Reading transcripts…", "muted")])]
        if state.chats and state.chats.indexed.why_not_read:
            lines.append(Line(state.chats.indexed.why_not_read, "muted"))
        self.body.show_lines(lines, from_top=False)
        copying = [self.hint(Command.COPY, "copy the command")] if self._resume else []
        self.footer.show([self.hint(Command.DOWN, "scroll"), *copying, self.hint(Command.BACK, "close")])

    def handle(self, command: Command) -> Reaction:
        return self._copy() if command is Command.COPY and self._resume else super().handle(command)

    async def _copy(self) -> None:
        app, command = self._shell, self._resume
        is_copied = await app.off_loop(
            lambda: copy_to_clipboard(command, app.state.workspace.env.variables), "Copying…"
        )
        if not is_copied:
            app.copy_to_clipboard(command)
        app.say(where_copied("It", is_copied))


def _lines(origin: Origin, resume: str) -> list[Line]:
    lines = [Line(sentence) for sentence in described(origin)]
    lines += [Line(session.id, "muted", [("Chat ID  ", "muted")]) for session in origin.chats_read]
    if resume:
        lines += [Line(), Line(resume, "code", [("Resume   ", "muted")])]
    if origin.chat and origin.chat.turns:
        title = "The likeliest part of those chats, a guess" if origin.source is Source.PROPOSAL else "The chat"
        lines += [Line(), Line(title, "heading")]
        for is_user, text in origin.chat.turns:
            speaker = ("You      ", "accent") if is_user else ("Model    ", "muted")
            lines += [Line(), Line(text, "text" if is_user else "muted", [speaker])]
    return lines


async def why(app: Shell) -> None:
    subject = app.main.subject
    if subject is None:
        raise Refusal("Choose a fact or a change first.")
    await app.ask(Why(app, subject))
