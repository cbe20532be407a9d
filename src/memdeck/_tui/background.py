"""Slow reading, on threads that step aside whenever the user presses a key."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import threading
import time
from collections.abc import Callable
from typing import Any

_SECONDS_PER_REPORT = 0.3
_SECONDS_PER_TRY = 0.05
_SECONDS_AHEAD = 1.5


class Cancelled(Exception):
    pass


class Job:
    """Handed to the work, which calls `checkpoint` often and `post`s its results to the app's thread."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._loop = asyncio.get_running_loop()
        self._context = contextvars.copy_context()
        self.is_cancelled = False

    def checkpoint(self) -> None:
        while not self.is_cancelled and self._background.holds_back(self):
            time.sleep(_SECONDS_PER_TRY)
        if self.is_cancelled:
            raise Cancelled

    def reporter(self, show: Callable[[float], object]) -> Callable[[float], None]:
        """A checkpoint that is told the share done, and has it shown now and then."""
        shown_at = time.monotonic()

        def report(share: float) -> None:
            nonlocal shown_at
            self.checkpoint()
            if time.monotonic() - shown_at > _SECONDS_PER_REPORT:
                shown_at = time.monotonic()
                self.post(show, share)

        return report

    def post(self, callback: Callable[..., object], *arguments: Any) -> None:
        def deliver() -> None:
            if not self.is_cancelled:
                callback(*arguments)

        with contextlib.suppress(RuntimeError):  # The app has closed.
            self._loop.call_soon_threadsafe(deliver, context=self._context)

    def post_between_keys(self, callback: Callable[[], object]) -> None:
        """For rows of the inbox. They wait until the user pauses, so that keys typed ahead hit what was in view."""
        delivered = threading.Event()

        def deliver() -> None:
            if time.monotonic() >= self._background.busy_until and self._background.offer(callback):
                delivered.set()
            else:
                self._loop.call_later(_SECONDS_PER_TRY, self.post, deliver)

        self.post(deliver)
        while not delivered.wait(_SECONDS_PER_TRY):
            self.checkpoint()


class Background:
    """Daemon threads, unlike Textual's workers, so that quitting never waits for git."""

    def __init__(self, on_error: Callable[[Exception], None], offer: Callable[[Callable[[], object]], bool]) -> None:
        """`offer` runs a callback, unless a key is being handled."""
        self.offer = offer
        self.quiet_seconds = 0.25
        self.busy_until = 0.0
        self.idle = asyncio.Event()
        self.idle.set()
        self._on_error = on_error
        self._jobs: dict[str, Job] = {}
        self._first: tuple[Job, float] | None = None

    def is_running(self, name: str) -> bool:
        return name in self._jobs

    def holds_back(self, job: Job) -> bool:
        now, first = time.monotonic(), self._first
        is_second = first is not None and first[0] is not job and not first[0].is_cancelled and now < first[1]
        return now < self.busy_until or is_second

    def put_first(self, name: str) -> None:
        """The others pause while that job runs, though not for long."""
        self._first = self._jobs[name], time.monotonic() + _SECONDS_AHEAD

    def step_aside(self) -> None:
        self.busy_until = time.monotonic() + self.quiet_seconds

    def start(self, name: str, work: Callable[[Job], None], is_awaited: bool = False) -> None:
        """Cancels the running job of that name. If the user waits for it, it does not pause for their last key."""
        if is_awaited:
            self.busy_until, self._first = 0.0, None
        self.cancel(name)
        job = self._jobs[name] = Job(self)
        self.idle.clear()

        def run() -> None:
            try:
                work(job)
            except Cancelled:
                pass
            except Exception as error:
                job.post(self._on_error, error)
            job.post(self.cancel, name)

        def begin() -> None:
            if not job.is_cancelled:
                threading.Thread(target=run, name=name, daemon=True).start()

        # Right after a key it would only wait, and starting it would hold up that key's paint by 4 ms of 22.
        asyncio.get_running_loop().call_later(self.busy_until - time.monotonic(), begin)

    def cancel(self, *names: str) -> None:
        """With no names, all of them."""
        for name in names or list(self._jobs):
            if job := self._jobs.pop(name, None):
                job.is_cancelled = True
        if not self._jobs:
            self.idle.set()
