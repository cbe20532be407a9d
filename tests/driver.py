"""Press keys in the real app, and read its screen."""

import asyncio
import contextlib
from unittest import mock

from textual import events

from memdeck._system import programs
from memdeck._tui.app import Memdeck


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def settle(self):
        """Until no flow and no background job is left."""
        while True:
            await self._unless_crashed(self.app.ready)
            await self.app.background.idle.wait()
            await self.pilot.pause()
            if self.app.ready.is_set() and self.app.background.idle.is_set():
                return

    async def _unless_crashed(self, event):
        waits = [asyncio.ensure_future(each.wait()) for each in (event, self.app._exception_event)]
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()
        if self.app._exception:
            raise self.app._exception

    async def press(self, *keys):
        self.send(*keys)
        await self.pilot.pause()
        await self.settle()

    async def choose(self, name):
        """A command in the palette."""
        await self.press(":", name, "enter")

    async def until(self, condition):
        while not condition():
            await self.pilot.pause()

    def send(self, *keys):
        """All at once, as a fast typist would. A word that is not a key's name is typed."""
        named = ("enter", "escape", "tab", "space", "backspace", "up", "down", "pagedown", "pageup", "end", "home")
        named += ("left", "right", "delete", "f2")
        for key in keys:
            for name in [key] if key in named or key.startswith(("ctrl+", "shift+")) else key:
                character = " " if name == "space" else name if len(name) == 1 else None
                self.app.post_message(events.Key("space" if name == " " else name, character))

    async def notice_disk(self):
        self.app.follow_disk()
        await self.settle()

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def said(self):
        return self.app.messages.last


@contextlib.asynccontextmanager
async def driving(workspace, size):
    app = Memdeck(workspace)
    app.background.quiet_seconds = 0
    with mock.patch.object(programs, "_COPY", "raise SystemExit(1)"):  # Tests would share the system's clipboard.
        async with app.run_test(size=size) as pilot:
            driver = Driver(pilot)
            await driver.settle()
            yield driver
