"""One project: read it, and change it through the store."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._agents import AGENTS
from .._agents.agent import Reloaded, Site
from .._agents.proposal import Decision
from .._disk.draft import Draft
from .._disk.environment import Environment, real
from .._disk.tree import Tree
from .._disk.view import Disk
from .._model.display import count, tokens
from .._model.errors import Outdated, Refusal
from .._model.plan import Plan, Purpose
from .._store.baselines import Baselines
from .._store.bridges import Bridges
from .._store.commit import Store
from .._store.history import History, erase, project_folders, prune
from .snapshot import Snapshot

if TYPE_CHECKING:
    from .._store.records import Verb


class Workspace:
    def __init__(self, env: Environment, folder: Path, agent: str | None = None) -> None:
        self.env = env
        self.project = real(folder)
        self.agent = agent
        self.history = History(env.state_folder, self.project)
        self.bridges = Bridges(env.state_folder, self.project)
        self.tree: Tree | None = None
        self._store = Store(env.state_folder)
        self._disk = Disk()
        self._has_pruned = False

    def recover(self) -> list[str]:
        """Roll back what a crash left unfinished, and say what was done."""
        try:
            self._store.recover()
        except Refusal as error:
            return [f"An unfinished change is waiting to be rolled back. {error}"]
        notices, self._store.notices = self._store.notices, []
        return notices

    def walk(self, checkpoint: Callable[[], None] = lambda: None) -> Tree:
        site = Site(self.env, self.project, Disk(), Tree())
        skipped = [real(folder) for agent in AGENTS.values() for folder in agent(site).own_folders()]
        return Tree.walk(self.project, self.env, [*skipped, self.env.state_folder], checkpoint)

    def scan(self, nested: bool = True) -> Snapshot:
        """Without `nested`, the project's subfolders are left out until `tree` is set: a large one takes time."""
        if nested and self.tree is None:
            self.tree = self.walk()
        self._disk = Disk(self._disk)
        return Snapshot(
            Site(self.env, self.project, self._disk, self.tree or Tree()), [self.agent] if self.agent else ()
        )

    def visit(self, snapshot: Snapshot) -> None:
        """Remember what the user has now seen for the first time. Without a writable state folder, go without."""
        from .unreviewed import take_first_look

        draft = Draft(snapshot.disk)
        with contextlib.suppress(Refusal):
            for agent in snapshot.agents:
                take_first_look(agent, snapshot.baselines, draft)
            if draft.steps:
                with self._store.locked():
                    self._store.commit(draft.plan("Take a first look"), self.project, recorded=False)

    def replaying(self, verb: Verb, entry: int | None = None) -> tuple[int, Plan]:
        """The entry that an undo or a redo would take, and its plan."""
        if entry is None:
            entry = self.history.to_undo() if verb == "undo" else self.history.to_redo()
        plan = self.history.plan(entry, is_undone=verb != "undo")
        return entry, plan.reversed() if verb == "undo" else plan

    def replay(self, verb: Verb, entry: int | None = None) -> Plan:
        """Undo or redo the entry, or the next one in turn."""
        with self._store.locked():
            number, plan = self.replaying(verb, entry)
            try:
                self._write(self._sparing_proposals(plan), verb, number)
            except Outdated as error:
                raise Outdated(
                    f"Cannot {verb} entry {number}, {plan.label}: {error} The history has the others."
                ) from None
        return plan

    def commit(self, plan: Plan, recorded: bool = True) -> None:
        if not plan.steps:
            raise Refusal("That would change nothing.")
        with self._store.locked():
            self._write(plan, recorded=recorded)
            if not self._has_pruned:  # Projects that are no longer worked in age out too.
                self._has_pruned = True
                with contextlib.suppress(OSError):
                    for folder in project_folders(self.env.state_folder):
                        prune(folder)

    def _sparing_proposals(self, plan: Plan) -> Plan:
        """A patch that arrived after the action has to fit the files that its undo or redo leaves."""
        snapshot = self.scan(nested=False)
        draft, planned = Draft(snapshot.disk), {step.path for step in plan.steps}
        with contextlib.suppress(Refusal):
            for path, _, text in plan.diffs(Purpose.MEMORY):
                draft.write(path, text)
            for proposal in (proposal for agent in snapshot.agents for proposal in agent.proposals):
                if real(proposal.path) not in planned and not proposal.survives(draft):
                    proposal.settle(draft, Decision())
        return plan._replace(steps=(*plan.steps, *(s for s in draft.steps if s.purpose is Purpose.BOOKKEEPING)))

    def _write(self, plan: Plan, verb: Verb = "do", entry: int = 0, recorded: bool = True) -> None:
        plan = Baselines(self.env.state_folder, Disk()).following(plan)
        self._store.commit(plan, self.project, verb, entry, recorded)
        # Apart from the plan, so that a later visit cannot get in the way of its undo.
        with contextlib.suppress(Refusal, OSError):
            if (listing := Baselines(self.env.state_folder, Disk()).listing_new_files(plan)).steps:
                self._store.commit(listing, self.project, recorded=False)

    def erase_traces(self, facts: Sequence[str]) -> int:
        """Take the facts out of every baseline, and drop each history record that holds one. Returns how many."""
        from .traces import Traces

        traces = Traces(facts)
        with self._store.locked():
            plan = traces.out_of_baselines(self.env.state_folder)
            if plan.steps:
                self._store.commit(plan, self.project, recorded=False)
            folders = [*project_folders(self.env.state_folder), self.env.state_folder]
            return sum(erase(folder, traces.are_in_record) for folder in folders)

    def clear_history(self) -> int:
        with self._store.locked():
            return erase(self.history.folder, lambda _: True)

    def advice(self, plan: Plan, *snapshots: Snapshot) -> str:
        """What running agents need in order to see the plan. A file may be in the snapshot before or after it."""
        paths = plan.memory_paths
        agents = [agent for snapshot in snapshots for agent in snapshot.agents]
        affected = [agent for agent in agents if any(file.content.path in paths for file in agent.files)]
        return " ".join(dict.fromkeys(filter(None, (agent.after_write(paths, self.bridges) for agent in affected))))

    def reload(self, snapshot: Snapshot, agent_name: str | None = None) -> list[Reloaded]:
        """Say what loads, and get it to each running agent. May take seconds."""
        results = []
        for agent in snapshot.agents:
            if agent_name in (None, agent.name):
                sent = [file for file in agent.files if file.is_sent]
                names = ", ".join(f"{file.tier} {file.path.name}" for file in sent[:6]) + ", …" * (len(sent) > 6)
                loads = f"{agent.title} loads {count(len(sent), 'file')}, {tokens(len(agent.startup_text()))}"
                results += [Reloaded(f"{loads}: {names}." if sent else f"{agent.title} loads nothing here.")]
                results += agent.reload(self.bridges)
        return results
