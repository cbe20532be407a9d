"""The app: the shell with its flows, from launch to exit."""

import asyncio
import contextlib
import gc
import signal
import sys

from .._core.workspace import Workspace
from .._features.edit import unsaved
from .._system.programs import ENDING_SIGNALS
from .._system.streams import is_terminal
from .keys import Command
from .screens.view import Reaction
from .shell import Shell

_POLL_SECONDS = 1.0
_PROCESS_POLL_SECONDS = 3.0


class Memdeck(Shell):
    """The flows are imported when they are needed, which spares the first paint 100 ms of 335."""

    def __init__(self, workspace: Workspace) -> None:
        self._recovered = workspace.recover()
        super().__init__(workspace)

    def run_command(self, command: Command) -> Reaction:
        from .flows.table import FLOWS

        return FLOWS[command](self) if command in FLOWS else None

    def follow_meaning(self) -> None:
        from .by_meaning import follow

        follow(self)

    def on_ready(self) -> None:
        self.background.step_aside()
        self.perform(self._start())
        self.release_keys()

    async def _start(self) -> None:
        painted = self.state.snapshot
        await self.arrive()  # On a thread, so the first paint goes out meanwhile.
        if self.state.snapshot is not painted:  # A first look has found saves.
            self.main.start()
        self.count_elsewhere()
        self.set_interval(_POLL_SECONDS, self.follow_disk)
        self.set_interval(_PROCESS_POLL_SECONDS, self.look_for_agents)
        if said := [*self._recovered, *self.problems()]:
            self.say(" ".join(said), "warning")
        from .flows.greeting import greet

        await greet(self)

    def keep_typed_text(self) -> None:
        providers, self.being_typed = self.being_typed, []
        for typed in filter(None, (provide() for provide in providers)):
            with contextlib.suppress(OSError):  # There is no screen left to say so on.
                unsaved.keep(self.state.workspace.env.state_folder, typed)

    def end_on(self, *signals: signal.Signals) -> None:
        """Keep what is typed, and exit, even while an outside editor has the terminal and the loop stands still."""
        loop = asyncio.get_running_loop()

        def end(number: int, _: object) -> None:
            self.keep_typed_text()
            loop.call_soon_threadsafe(self.exit, None, 128 + number)

        for number in signals:
            signal.signal(number, end)

    async def end_with_terminal(self) -> None:
        """Exit when it closes. That may come without a signal, and Textual would read its end of file for ever."""
        while is_terminal(sys.stdin):
            await asyncio.sleep(_POLL_SECONDS)
        self.keep_typed_text()
        self.exit(None, 1)

    def _fatal_error(self) -> None:
        """Report a crash without local variables. Textual's own report would show the user's memory in them."""
        from rich.traceback import Traceback  # Spares the first paint 15 ms.

        self.panic(Traceback())


def run(workspace: Workspace) -> int:
    # A background thread then hands the interpreter back within a millisecond, not five.
    # That spares a key 7 ms of 25 while the checks run on a busy machine.
    sys.setswitchinterval(0.001)
    gc.freeze()  # What the imports made stays. Going through it would hold up the first paint, and later keys, 50 ms.
    app = Memdeck(workspace)

    async def main() -> None:
        app.end_on(*(signal.Signals[name] for name in ENDING_SIGNALS))
        watching = asyncio.create_task(app.end_with_terminal())
        try:
            await app.run_async()
        finally:
            watching.cancel()
            app.keep_typed_text()  # After a crash.

    asyncio.run(main())
    return app.return_code or 0
