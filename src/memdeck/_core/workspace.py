"""One project: read it, and change it through the store."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection
from pathlib import Path

from .._agents import AGENTS, store_lock
from .._disk.draft import Draft
from .._disk.plan import Plan
from .._disk.project_view import ProjectView
from .._disk.tree import Tree
from .._disk.view import Disk
from .._system.environment import Environment, real
from .._text.errors import Outdated, Refusal
from .baselines import Baselines
from .snapshot import Snapshot
from .store.commit import Store
from .store.history import History, project_folders, prune
from .unreviewed import take_first_look


class Workspace:
    def __init__(self, env: Environment, folder: Path, agent: str | None = None) -> None:
        self.env = env
        self.project = real(folder)
        self.agent = agent
        self.history = History(env.state_folder, self.project)
        self.tree: Tree | None = None
        self._store = Store(env.state_folder, store_lock)
        self._disk = Disk(codec=env.encoding)
        self._has_pruned = False

    def recover(self) -> list[str]:
        """Roll back what a crash left unfinished, and say what was done."""
        try:
            self._store.recover()
        except Refusal as error:
            return [f"An unfinished change is waiting to be rolled back. {error}"]
        return self.take_notices()

    def take_notices(self) -> list[str]:
        """What commits have recovered or rescued since the last call."""
        return self._store.take_notices()

    def for_project(self, project: Path) -> Workspace:
        return self if project == self.project else Workspace(self.env, project, self.agent)

    def walk(self, checkpoint: Callable[[], None] = lambda: None) -> Tree:
        view = ProjectView(self.env, self.project, Disk(), Tree())
        skipped = [real(folder) for agent in AGENTS.values() for folder in agent(view).own_folders()]
        return Tree.walk(self.project, self.env, [*skipped, self.env.state_folder], checkpoint)

    def scan(self, nested: bool = True, written: Collection[Path] | None = None) -> Snapshot:
        """Without `nested`, the project's subfolders are left out until `tree` is set: a large one takes time.

        With `written`, other files are taken to be as they were at the last scan.
        """
        if nested and self.tree is None:
            self.tree = self.walk()
        self._disk = Disk(self._disk) if written is None else self._disk.after_writing(written)
        return Snapshot(
            ProjectView(self.env, self.project, self._disk, self.tree or Tree()), [self.agent] if self.agent else ()
        )

    def visit(self, snapshot: Snapshot) -> None:
        """Remember what the user has now seen for the first time. Without a writable state folder, go without."""
        draft = Draft(snapshot.disk)
        with contextlib.suppress(Refusal):
            for agent in snapshot.agents:
                take_first_look(agent, snapshot.baselines, draft)
            if draft.steps:
                with self._store.locked():
                    self._store.commit(draft.plan("Take a first look")._replace(is_recorded=False), self.project)

    def commit(self, plan: Plan) -> list[Path]:
        """The one way that anything is changed. It may wait seconds for a lock. Returns every path written."""
        if not plan.steps and not plan.erased:
            raise Refusal("That would change nothing.")
        with self._store.locked():
            written = self._write(plan) if plan.verb == "do" else self._replay(plan)
            self._prune_once()
        return written

    def _replay(self, plan: Plan) -> list[Path]:
        # Another memdeck may have undone or redone it since the plan was made.
        self.history.require(plan.entry, is_undone=plan.verb == "redo")
        try:
            return self._write(plan)
        except Outdated as error:
            message = f"Cannot {plan.verb} entry {plan.entry}, {plan.label}: {error} The history has the others."
            raise Outdated(message) from None

    def _write(self, plan: Plan) -> list[Path]:
        plan = Baselines(self.env.state_folder, Disk(codec=self.env.encoding)).following(plan)
        self._store.commit(plan, self.project)
        written = [step.path for step in plan.steps]
        # Apart from the plan, so that a later visit cannot get in the way of its undo.
        with contextlib.suppress(Refusal, OSError):
            if (listing := Baselines(self.env.state_folder, Disk()).listing_new_files(plan)).steps:
                self._store.commit(listing, self.project)
                written += [step.path for step in listing.steps]
        return written

    def _prune_once(self) -> None:
        """Projects that are no longer worked in age out too."""
        if not self._has_pruned:
            self._has_pruned = True
            with contextlib.suppress(Refusal, OSError):
                for folder in project_folders(self.env.state_folder):
                    prune(folder)
