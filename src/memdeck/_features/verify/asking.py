"""Put the questions to the user's own agent, a batch at a time, and store each answer as it comes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ..._agents import AGENTS
from ..._agents.agent import Agent
from ..._agents.headless import Headless, Reply, RunFailed, Usage
from ..._agents.memory import Tier
from ..._core.snapshot import Snapshot
from ..._core.workspace import Workspace
from ..._system.environment import is_below
from ..._text.display import compact, count, one_line, short_path
from ..._text.errors import Refusal
from ..forgotten.recognising import tier_of
from .answers import Outcome, read_answer, storing
from .questions import SCHEMA, Batch
from .standing import facts_in
from .verdict import NEED_EVIDENCE, Ruling, code_folder, path_of
from .withheld import left_readable, withheld

_FAILURES_IN_A_ROW = 2  # Each costs the user tokens.
_MOST_NAMED = 10


class Answered(NamedTuple):
    """What came of one batch."""

    outcome: Outcome
    usage: Usage
    failure: str = ""


def agent_in_use(snapshot: Snapshot) -> Agent:
    """Whose memory is meant, when none is named: of those with facts at startup, one that can be asked."""

    def rank(agent: Agent) -> tuple[bool, bool, int]:
        files = [file for file in agent.files if file.is_sent and file.tier is not Tier.GLOBAL]
        headless = agent.headless()
        has_facts = bool(facts_in(files) or snapshot.waiting(agent))
        return has_facts, bool(headless and headless.is_installed), sum(file.content.size for file in files)

    return max(snapshot.agents, key=rank)


def agent_named(snapshot: Snapshot, name: str) -> Agent:
    """It need have no memory here."""
    return next((agent for agent in snapshot.agents if agent.name == name), None) or AGENTS[name](snapshot.view)


def installed_agents(snapshot: Snapshot) -> list[Agent]:
    every = (agent_named(snapshot, name) for name in AGENTS)
    return [agent for agent in every if (headless := agent.headless()) and headless.is_installed]


def askable_titles(snapshot: Snapshot) -> str:
    *others, last = (agent.title for agent in map(partial(agent_named, snapshot), AGENTS) if agent.headless())
    return f"{', '.join(others)} or {last}"


def usable(snapshot: Snapshot, agent: Agent) -> Headless:
    """Refuses an agent that cannot be run safely, and a folder that it should not be let loose in."""
    if is_below(snapshot.env.home, folder := code_folder(snapshot)):
        raise Refusal(f"{agent.title} could read all of {folder}. Start memdeck in a project's folder.")
    if not folder.is_dir():
        raise Refusal(f"There is no code to read, since {folder} is gone.")
    if (headless := agent.headless()) is None:
        raise RunFailed(f"memdeck cannot ask {agent.title}.")
    headless.require_usable()
    return headless


def question(snapshot: Snapshot, agent: Agent, batches: Sequence[Batch]) -> list[str]:
    """What the user has to agree to. The first line asks."""
    facts = [place for batch in batches for place in batch.facts.values()]
    folder = short_path(code_folder(snapshot), snapshot.env.home)
    own = {file.content.path for file in agent.files}
    foreign = {
        f"{snapshot.agent(place.agent).title}'s {tier} memory"
        for place in facts
        if (tier := tier_of(snapshot, place.waiting) if place.waiting else place.tier) is not Tier.PROJECT
        if place.agent != agent.name and path_of(snapshot, place) not in own
    }
    return [
        f"Ask {agent.title} about {count(len(facts), 'fact')}, in {count(len(batches), 'run')}?",
        f"This memory, and the code that it reads in {folder}, go to its provider, on your account.",
        *([f"That takes in {' and '.join(sorted(foreign))}."] if foreign else []),
        *([_still_readable(readable)] if (readable := left_readable(snapshot, agent)) else []),
        "Secrets in memory are masked. It can change nothing, and what it proposes waits in the inbox.",
    ]


def _still_readable(names: Sequence[str]) -> str:
    """Many go by the folders that hold them, so that a few names cover all."""
    depth = max(name.count("/") for name in names)
    while len(names) > _MOST_NAMED and depth:
        cut = (name.split("/", depth) for name in names)
        names = list(dict.fromkeys("/".join(parts[:depth]) + "/" * (len(parts) > depth) for parts in cut))
        depth -= 1
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    listed = ", ".join(map(one_line, names[:_MOST_NAMED]))
    return f"Not all that git ignores can be kept from it. It can read ignored files, unmasked, in: {listed}{more}."


class Run:
    """The batches that the user has agreed to send, and what has come of them so far."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        self.batches = batches
        self.answers: list[Answered] = []
        self.failures: list[str] = []
        self._reads = 0

    def answers_from(
        self, workspace: Workspace, agent: Agent, model: str, checkpoint: Callable[[], None]
    ) -> Iterator[Answered]:
        """`checkpoint` is called often, and may raise to stop. Only the batch in hand is then lost."""

        def note_reads(reads: int) -> None:
            self._reads = reads
            checkpoint()

        snapshot, in_a_row = workspace.scan(), 0
        headless, folder = usable(snapshot, agent), code_folder(snapshot)
        for batch in self.batches:
            note_reads(0)
            try:
                reply = headless.ask(folder, batch.prompt, SCHEMA, model, note_reads, withheld(snapshot))
                answer = _stored(workspace, agent, batch, reply)
                in_a_row = 0 if answer.outcome.verdicts else in_a_row + 1
            except RunFailed as error:
                answer = Answered(Outcome(), error.usage, str(error))
                in_a_row += _FAILURES_IN_A_ROW if error.is_lasting else 1
            self.answers.append(answer)
            self.failures += filter(None, [answer.failure])
            yield answer
            if in_a_row >= _FAILURES_IN_A_ROW:
                return

    @property
    def is_whole(self) -> bool:
        return sum(bool(answer.outcome.verdicts) for answer in self.answers) == len(self.batches)

    @property
    def problems(self) -> list[str]:
        return [problem for answer in self.answers for problem in answer.outcome.problems]

    @property
    def progress(self) -> str:
        number = min(len(self.answers) + 1, len(self.batches))
        return f"run {number} of {len(self.batches)}, {count(self._reads, 'read')}"

    @property
    def summary(self) -> str:
        """The verdicts, what is still open, and what it all cost."""
        verdicts = [verdict for answer in self.answers for verdict in answer.outcome.verdicts]
        sentences = [str(Outcome(verdicts))]
        if left := sum(len(batch.facts) for batch in self.batches) - len(verdicts):
            sentences.append(f"Still without one: {count(left, 'fact')}.")
        usages = [answer.usage for answer in self.answers]
        read, written = sum(usage.input_tokens for usage in usages), sum(usage.output_tokens for usage in usages)
        cost = sum(usage.cost or 0 for usage in usages)
        if read or written:
            price = f", ${cost:.2f} at list price" if cost else ""
            sentences.append(f"It used {compact(read)} tokens in and {compact(written)} out{price}.")
        return " ".join(sentences)


def _stored(workspace: Workspace, agent: Agent, batch: Batch, reply: Reply) -> Answered:
    snapshot, failure = workspace.scan(), ""
    try:
        outcome = read_answer(snapshot, reply.text, agent.title, batch.facts)
    except Refusal as error:
        return Answered(Outcome(), reply.usage, f"{agent.title}: {error}")
    rulings = {verdict.ruling for verdict in outcome.verdicts}
    is_in_the_dark = reply.failed_reads or (Ruling.UNSURE in rulings and not outcome.problems)
    if not reply.reads and is_in_the_dark and rulings.isdisjoint(NEED_EVIDENCE):
        cause = f": {one_line(reply.first_failure, 200)}" if reply.first_failure else "."
        outcome, failure = Outcome(), f"{agent.title} could read nothing of the code, so its answer is not kept{cause}"
    if outcome.verdicts:
        workspace.commit(storing(snapshot, outcome.verdicts))
    return Answered(outcome, reply.usage, failure)
