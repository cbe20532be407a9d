"""The one write path: all of a plan or none of it."""

import contextlib
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ..._disk.draft import state_of
from ..._disk.plan import File, Folder, Plan, Purpose, State, Step, Verb, same_content
from ..._system.attributes import attributes_of
from ..._text.errors import Outdated, Refusal, cause
from . import files
from .history import History, erase, prune
from .in_place import is_half_overwritten
from .records import Heading, TooNew, Unreadable, encode, read_record

RESCUED = "rescued"


# Holds the lock at a path under a token. The flag says that a crash may have left that lock behind.
AgentLock = Callable[[Path, str, bool], contextlib.AbstractContextManager[None]]


class Store:
    def __init__(self, state_folder: Path, agent_lock: AgentLock) -> None:
        self.folder = state_folder
        self._agent_lock = agent_lock
        self._notices: list[str] = []
        self._displaced: list[files.Displaced] = []
        self._pending = state_folder / "pending.record"

    def take_notices(self) -> list[str]:
        """What was recovered or rescued since the last call, for the user."""
        notices, self._notices = self._notices, []
        return notices

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep another memdeck out, and first roll back any unfinished plan."""
        from .lock import held  # Late: it spares `list` 17 ms of 120.

        try:
            with held(files.private_folder(self.folder) / "lock"):
                try:
                    self._roll_back_pending()
                    yield
                finally:
                    self._keep_late_writes()
        except OSError as error:
            raise Refusal(f"Cannot write {error.filename or self.folder}: {cause(error)}.") from None

    def recover(self) -> None:
        if os.path.lexists(self._pending) or os.path.lexists(self.folder / files.TEMPORARY):
            with self.locked():
                pass

    def commit(self, plan: Plan, project: Path) -> None:
        """Carry out the plan and record it. Call it within `locked()`."""
        history = History(self.folder, project)
        number = history.next_number()
        plan = plan._replace(steps=tuple(_checked(step, plan.verb) for step in sorted(plan.steps, key=_order)))
        token = f"{os.getpid()}.{int(time.time() * 1000)}.{os.urandom(4).hex()}"
        paths = tuple(map(str, plan.memory_paths))
        entry = plan.entry or number
        heading = Heading(plan.verb, entry, str(project), time.time(), plan.label, plan.kind, paths, token)
        files.private_folder(history.folder.parent)
        files.private_folder(history.folder)
        files.replace(self._pending, File(encode(heading, plan), 0o600))
        files.sync_folder(self.folder)
        begun: list[Step] = []
        with contextlib.ExitStack() as locks:
            try:
                for lock in plan.locks:
                    locks.enter_context(self._agent_lock(lock, token, False))
                for step in plan.steps:
                    self._take(step, begun)
                _sync(plan.steps)
                # Released before the commit point, or a crash after it would leave the agent's lock behind.
                locks.close()
                if plan.is_recorded:
                    files.move(self._pending, history.path(number))
                else:
                    files.remove(self._pending)
            except (OSError, Refusal):
                self._roll_back(begun)
                locks.close()
                files.remove(self._pending)
                raise
        files.sync_folder(self.folder)
        erase([*plan.erased, *plan.caches])
        with contextlib.suppress(OSError):  # The plan is committed, whatever becomes of old records.
            prune(history.folder)

    def _roll_back_pending(self) -> None:
        (self.folder / files.TEMPORARY).unlink(missing_ok=True)
        if not os.path.lexists(self._pending):
            return
        try:
            heading, plan = read_record(self._pending)
        except TooNew:
            raise
        except Unreadable as error:
            aside = self._pending.with_name(f"damaged-{time.time_ns()}.record")
            files.move(self._pending, aside)
            self._notices.append(f"{error} An unfinished change could not be rolled back; it is kept as {aside}.")
            return
        with contextlib.ExitStack() as locks:
            for lock in plan.locks:
                locks.enter_context(self._agent_lock(lock, heading.token, True))
            self._notices.append(f"Rolled back an unfinished change: {heading.label}.")
            self._roll_back(plan.steps)
        files.remove(self._pending)

    def _take(self, step: Step, begun: list[Step]) -> None:
        # Looked at again, since an agent takes no lock of ours and the journal took time to write.
        current = state_of(step.path)
        if same_content(current, step.after):
            return
        if not same_content(current, step.before) and step.purpose is not Purpose.DERIVED:
            raise Outdated(f"{step.path} has changed since, so nothing was written.")
        begun.append(step)
        try:
            self._put(step, current, step.after)
        except Outdated:
            begun.pop()
            raise

    def _put(self, step: Step, current: State, wanted: State) -> None:
        try:
            files.put(step.path, current, wanted, self._displaced)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(step.path)) from None
        if step.purpose is Purpose.DERIVED and wanted is not None:
            os.utime(step.path, (0, 0))  # Older than its sources, so the agent rebuilds it.

    def _roll_back(self, steps: Sequence[Step]) -> None:
        for step in reversed(steps):
            files.remove_temporary_files(step.path.parent)
            try:
                self._take_back(step)
            except Outdated:
                self._notices.append(f"Left {step.path} alone: it has changed since.")
        _sync(steps)

    def _take_back(self, step: Step) -> None:
        current = state_of(step.path)
        if same_content(current, step.before):
            return
        if not same_content(current, step.after) and not is_half_overwritten(current, step.before, step.after):
            raise Outdated
        self._put(step, current, step.before)

    def _keep_late_writes(self) -> None:
        """Save what went into a replaced file: a writer that opened it just before its rename still writes there."""
        displaced, self._displaced = self._displaced, []
        for old in displaced:
            with contextlib.closing(old):
                if old.is_replaced and (late := old.read()) != old.expected:
                    self._keep(old, late)

    def _keep(self, old: files.Displaced, late: bytes) -> None:
        if late.startswith(old.expected) and os.path.isfile(old.path):
            files.append(old.path, late[len(old.expected) :])
            return
        copy = files.private_folder(self.folder / RESCUED) / f"{time.time_ns()}-{old.path.name}"
        files.replace(copy, File(late, 0o600))
        self._notices.append(f"Another program wrote {old.path} at the same moment. Its version is kept as {copy}.")


def _order(step: Step) -> tuple[int, int]:
    """New folders, then writes, then removals: text is in its new place before it leaves the old one."""
    depth = len(step.path.parts)
    if isinstance(step.after, Folder):
        return 0, depth
    if step.after is not None:
        return 1, step.purpose is not Purpose.MEMORY
    return (3, -depth) if isinstance(step.before, Folder) else (2, 0)


def _checked(step: Step, verb: Verb) -> Step:
    """The step as it applies to the disk now; raises if it no longer does."""
    current = state_of(step.path)
    if isinstance(current, File | Folder) and type(step.after) is not type(current):
        current = current._replace(attributes=attributes_of(step.path))  # Undo has nothing else to take them from.
    if isinstance(step.before or step.after, Folder):
        if current is not None and not isinstance(current, Folder):
            return step._replace(before=current, after=current)
        return step._replace(before=current, after=step.after and (current or step.after))
    if not same_content(current, step.before):
        if verb != "do" and same_content(current, step.after):  # Git or an editor has done this part already.
            return step._replace(before=current, after=current)
        # A record of our own that is to go may have been shortened or cleared since.
        if step.purpose is Purpose.DERIVED or (step.purpose is Purpose.OWN and step.after is None):
            return step._replace(before=current, after=None)
        raise Outdated(f"{step.path} has changed since, so nothing was written.")
    if isinstance(current, File) and isinstance(step.after, File):
        if current.data != step.after.data and not (current.mode & 0o222 and os.access(step.path, os.W_OK)):
            raise Refusal(f"Cannot write {step.path}: it is read-only.")
        step = step._replace(after=step.after._replace(mode=current.mode))
    if isinstance(current, File) and isinstance(step.before, File):
        current = current._replace(modified=step.before.modified)
    return step._replace(before=current)


def _sync(steps: Iterable[Step]) -> None:
    for folder in {step.path.parent for step in steps}:
        files.sync_folder(folder)
