"""Have an agent verify what is selected, in the background, and open the code that a verdict cites."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._core.place import AnyFact, Place, Waiting
from ..._core.workspace import Workspace
from ..._features.verify import asking, questions
from ..._features.verify.fixes import Fixes
from ..._features.verify.questions import Batch
from ..._features.verify.standing import Verdicts
from ..._features.verify.verdict import Quote
from ..._text.errors import Refusal, in_words
from ..background import Job
from ..keys import Command
from ..screens.dialogs import Confirm, Reader, height_of
from ..screens.verdicts import excerpt
from ..screens.view import Dialog, Reaction
from ..shell import Shell
from ..widgets.lines import Line
from .outside_editor import open_in_editor

_JOB = "verify"
_LINES_AROUND = 15


class Choice(NamedTuple):
    title: str
    facts: Sequence[AnyFact]


class Consent(Dialog[Command]):
    """Gives the command that was pressed. Only a yes sends, and not the key that opened it."""

    is_final = True

    def __init__(self, app: Shell, heading: str, lines: Sequence[Line], offers: dict[Command, str]) -> None:
        super().__init__(app, heading, height_of(app, lines))
        self._offers = offers
        self.body.show_lines(lines)
        self.footer.show([*(self.hint(*offer) for offer in offers.items()), self.hint(Command.BACK, "cancel")])

    def handle(self, command: Command) -> Reaction:
        if command in self._offers:
            self.close(command)
        return super().handle(command)


async def verify(app: Shell) -> None:
    if app.background.is_running(_JOB):
        await _offer_to_stop(app)
        return
    app.require_nested_files()
    choices, agents = _choices(app), _agents(app)
    while True:
        batches, is_again = await app.off_loop(partial(_batches, app, choices[0].facts, agents[0]), "Getting ready…")
        question = partial(asking.question, app.state.snapshot, agents[0], batches)
        heading, *terms = await app.off_loop(question, "Getting ready…")
        title = (
            f"{choices[0].title}{', again' if is_again else ', without a verdict yet' if choices[0].facts[1:] else ''}."
        )
        offers = {Command.CONFIRM: "send"}
        offers |= {Command.NEXT_PANE: choices[1].title.lower()} if choices[1:] else {}
        offers |= {Command.NEXT_AGENT: f"ask {agents[1].title}"} if agents[1:] else {}
        command = await app.ask(Consent(app, heading, [Line(title, "strong"), *map(Line, terms)], offers))
        if command is Command.NEXT_PANE:
            choices = [*choices[1:], choices[0]]
        elif command is Command.NEXT_AGENT:
            agents = [*agents[1:], agents[0]]
        else:
            break
    if command is Command.CONFIRM:
        app.state.set_marks(())
        _start(app, agents[0], batches)


def _choices(app: Shell) -> list[Choice]:
    """What is selected, then what that is a part of."""
    main, state = app.main, app.state
    choices = []
    if main.row:
        rows = main.chosen_rows()
        facts = [fact for row in rows for fact in (_facts_of(row.change) if row.change else main.facts_of([row]))]
        choices.append(Choice("The marked rows" if state.marks else "This row", facts))
    elif blocks := main.chosen_blocks():
        facts = [Place(each.file, fact) for each in blocks for fact in (each.fact, *each.children) if fact.is_fact]
        title = "This fact" if blocks[0].fact.is_fact else "This section"
        choices.append(Choice("What is marked" if state.marks else title, facts))
    if files := [] if main.row else main.chosen_files():
        facts = [Place(file, fact) for file in files for fact in file.document.facts]
        choices.append(Choice("The marked notes" if state.marked_files() else "This file", facts))
    if (
        locked := next((fact.file for fact in choices[0].facts if not fact.waiting and fact.file.locked), None)
        if choices
        else None
    ):
        raise Refusal(f"{locked.path.name} is left alone: {locked.locked}.")
    choices.append(Choice("The startup text and waiting changes", questions.startup_facts(state.snapshot, state.agent)))
    if not any(choice.facts for choice in choices) or (main.row and not choices[0].facts):
        raise Refusal("There is no fact to verify here.")
    return [choice for choice in choices if choice.facts]


def _facts_of(item: Waiting) -> Sequence[AnyFact]:
    proposal, change = item
    return [proposal.behind(change).place] if isinstance(proposal, Fixes) else questions.waiting_facts([item])


def _agents(app: Shell) -> list[Agent]:
    """The one in view first."""
    installed = asking.installed_agents(app.state.snapshot)
    if not installed:
        raise Refusal(f"To verify, memdeck needs {asking.askable_titles(app.state.snapshot)}, and none is on the PATH.")
    return sorted(installed, key=lambda agent: agent.name != app.state.agent_name)


def _batches(app: Shell, facts: Sequence[AnyFact], agent: Agent) -> tuple[list[Batch], bool]:
    """Where every fact has a verdict, the user means to ask again."""
    verdicts = Verdicts(app.state.snapshot)
    unanswered = questions.open_among(verdicts, facts)
    if not (chosen := unanswered or questions.open_among(verdicts, facts, again=True)):
        raise Refusal("That is too long to send.")
    return questions.batches_of(verdicts, chosen, agent), not unanswered


def _start(app: Shell, agent: Agent, batches: Sequence[Batch]) -> None:
    state = app.state
    workspace = Workspace(state.workspace.env, state.workspace.project, state.workspace.agent)  # For that thread.
    workspace.tree = state.workspace.tree
    run = asking.Run(batches)
    state.set_run(run)

    def work(job: Job) -> None:
        def report() -> None:
            job.checkpoint()
            job.post(show, run.progress)

        try:
            for _ in run.answers_from(workspace, agent, "", report):
                job.post(app.follow_disk)
        except (Refusal, OSError) as error:
            run.failures.append(in_words(error))
        finally:
            job.post(_end, app, run)

    shown = run.progress

    def show(progress: str) -> None:
        nonlocal shown
        if progress != shown:
            shown = progress
            state.set_run(run)

    app.background.start(_JOB, work, is_awaited=True)


async def _offer_to_stop(app: Shell) -> None:
    lines = [Line("The answers so far are kept. Only the batch in hand is lost.")]
    if await app.ask(Confirm(app, "Stop verifying?", lines, Command.VERIFY)) and (run := app.state.run):
        app.background.cancel(_JOB)
        run.failures.append("Stopped.")
        _end(app, run)


def _end(app: Shell, run: asking.Run) -> None:
    app.state.set_run(None)
    troubles = list(dict.fromkeys([*run.failures, *run.problems]))
    app.say("\n".join([*troubles[:3], run.summary]), "warning" if troubles else "text")
    app.follow_disk()


def cited_code(app: Shell) -> tuple[Quote, str] | None:
    """The first quote of the verdict on the row or fact under the cursor, with the commit that it was made at."""
    main, verdicts = app.main, app.state.verdicts
    facts = _facts_of(main.change) if main.change else [main.block] if main.block and main.block.fact.is_fact else []
    for standing in filter(None, map(verdicts.of, facts) if verdicts else ()):
        for item in (*(lapse.was for lapse in standing.lapses), *standing.evidence):
            if isinstance(item, Quote) and standing.verdict:
                return item, standing.verdict.commit
    return None


async def open_code(app: Shell, quote: Quote, commit: str) -> None:
    """In the user's editor; without one, in a dialog."""
    code = Verdicts(app.state.snapshot).code
    if (found := code.source_of(quote, commit)) is None:
        raise Refusal(f"{quote.path} is no longer there.")
    name, source = found
    cited = source.find_again(quote) or source.in_place_of(quote)
    if not open_in_editor(app, code.root / name, cited.start):
        await app.ask(Reader(app, name, excerpt(source, cited, min(_LINES_AROUND, app.size.height // 2 - 3))))
