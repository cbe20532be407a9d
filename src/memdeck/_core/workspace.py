"""One project: read it, and change it through the store."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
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
from .projects import Project, Projects
from .recent_saves import Saves, read_saves
from .snapshot import Snapshot
from .store.commit import Store
from .store.history import History, project_folders, prune
from .unreviewed import take_first_look, unvisited

_VISITS_PER_COMMIT = 10  # The user's own commit may be waiting for the lock.


class Workspace:
    def __init__(self, env: Environment, folder: Path, agent: str | None = None) -> None:
        self.env = env
        self.project = real(folder)
        self.agent = agent
        self.history = History(env.state_folder, self.project)
        self.tree: Tree | None = None
        self._store = Store(env.state_folder, store_lock)
        self._disk = Disk.of(env)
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

    def visit(self, snapshot: Snapshot) -> bool:
        """Remember what the user has now seen for the first time. Returns whether a new scan may find more waiting.

        It is quick: where many chats would have to be read, that is left to `visit_all`.
        """
        paths = {path for paths in _unvisited(snapshot) for path in paths}
        saves = read_saves(snapshot.view, paths, lambda: None, is_hurried=True)
        with contextlib.suppress(Refusal):  # Without a writable state folder, go without.
            if (plan := _first_looks([snapshot], saves)).steps:
                with self._store.locked():
                    self._store.commit(plan, self.project)
                return bool(saves)
        return False

    def visit_all(self, checkpoint: Callable[[], None] = lambda: None) -> bool:
        """The same for this project and every known one. It may run on a thread, beside other commits."""
        here = Workspace(self.env, self.project, self.agent).scan(nested=False)
        projects = Projects(here, self.agent)
        new, paths = [], set[Path]()
        for project in (Project(self.project, {agent.name: [] for agent in here.agents}), *projects.never_visited()):
            checkpoint()
            if folders := _unvisited(projects.glance(project)):
                new.append(project)
                paths.update(*folders)
        saves = read_saves(here.view, paths, checkpoint)
        with contextlib.suppress(Refusal):
            for start in range(0, len(new), _VISITS_PER_COMMIT):
                checkpoint()
                _to_its_end(partial(self._visit_afresh, here, new[start : start + _VISITS_PER_COMMIT], saves))
        return bool(saves)

    def _visit_afresh(self, here: Snapshot, projects: Sequence[Project], saves: Saves | None) -> None:
        """The files are read under the lock, or an edit that memdeck made meanwhile would pass for an agent's."""
        store, disk = Store(self.env.state_folder, store_lock), Disk.of(self.env)
        with store.locked():
            snapshots = [here.elsewhere(project.path, list(project.stores), disk) for project in projects]
            if (plan := _first_looks(snapshots, saves)).steps:
                store.commit(plan, self.project)

    def commit(self, plan: Plan) -> list[Path]:
        """The one way that anything is changed. It may wait seconds for a lock. Returns every path written."""
        if not (plan.steps or plan.erased or plan.caches):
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
        plan = Baselines(self.env.state_folder, Disk.of(self.env)).following(plan)
        self._store.commit(plan, self.project)
        written = [step.path for step in plan.steps]
        # Apart from the plan, so that a later visit cannot get in the way of its undo.
        with contextlib.suppress(Refusal, OSError):
            if (listing := Baselines(self.env.state_folder, Disk.of(self.env)).listing_new_files(plan)).steps:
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


def _unvisited(snapshot: Snapshot) -> list[list[Path]]:
    return [paths for agent in snapshot.agents for paths in unvisited(agent, snapshot.baselines)]


def _first_looks(snapshots: Sequence[Snapshot], saves: Saves | None) -> Plan:
    draft = Draft(snapshots[0].disk)
    for snapshot in snapshots:
        for agent in snapshot.agents:
            take_first_look(agent, snapshot.baselines, draft, saves)
    return draft.plan("Take a first look")._replace(is_recorded=False)


def _to_its_end(work: Callable[[], None]) -> None:
    """On a thread that Python waits for at exit, so that quitting the app leaves no commit half done."""
    from concurrent.futures import ThreadPoolExecutor  # Late: only a first look needs it.

    with ThreadPoolExecutor(1) as pool:
        pool.submit(work).result()
