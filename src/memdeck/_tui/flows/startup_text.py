"""The exact text that the agent loads at startup, and a search within it."""

from collections.abc import Iterator, Sequence

from ..._agents.agent import Agent
from ..._features.search.words import matches
from ..._text.display import tokens
from ..keys import Command
from ..screens.pickers import Picker
from ..screens.view import Dialog, Host, Reaction
from ..shell import Shell
from ..widgets.lines import Line
from ..widgets.stylers import matching


class LineSearch(Picker[int]):
    def __init__(self, host: Host, lines: Sequence[str], query: str) -> None:
        super().__init__(host, "Search the startup text", value=query)
        self._lines = lines

    def found(self) -> Sequence[int]:
        terms = self.terms
        return [number for number, line in enumerate(self._lines) if terms and matches(line, terms)]

    def line(self, item: int) -> Line:
        return Line(self._lines[item], gutter=[(f"{item + 1:5} ", "muted")], styler=matching(self.field.value))


def _remarks(agent: Agent, text: str) -> Iterator[str]:
    yield f"Worked out from the files, not observed in a running {agent.title}."
    if any(file.description.rstrip() not in text for file in agent.files):
        yield "The total also counts the descriptions of skills and subagents, which are sent apart from this text."


class StartupText(Dialog[None]):
    def __init__(self, host: Host) -> None:
        self._agent = agent = host.state.agent
        super().__init__(host, f"What {agent.title} loads at startup · {tokens(agent.startup_tokens)}")
        text = agent.startup_text() or f"{agent.title} loads nothing here."
        self._lines = [line.removesuffix("\r") for line in text.split("\n")]
        self._query = ""
        self.body.pinned = [Line(" ".join(_remarks(agent, text)), "muted"), Line()]
        self.body.show(self._lines, self._line)
        hints = [self.hint(Command.DOWN, "scroll"), self.hint(Command.BOTTOM), self.hint(Command.SEARCH)]
        self.footer.show([*hints, self.hint(Command.BACK, "close")])

    def _line(self, text: str) -> Line:
        role = "accent" if text.startswith(self._agent.startup_frames) else "text"
        if any(mark in text for mark in self._agent.startup_errors):
            role = "warning"
        return Line(text, role, styler=matching(self._query))

    def handle(self, command: Command) -> Reaction:
        return self._search() if command is Command.SEARCH else super().handle(command)

    async def _search(self) -> None:
        search = LineSearch(self.host, self._lines, self._query)
        number = await self.host.ask(search)
        if number is not None:
            self._query = search.field.value
            self.body.redraw()
            self.body.scroll_to_item(number)


async def startup_text(app: Shell) -> None:
    await app.ask(StartupText(app))
