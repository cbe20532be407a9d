"""What the app says: a toast of one line in the footer, and over the pane whatever has to be read whole."""

import asyncio
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.cells import cell_len

from .._system.paths import folder_pattern, slashed
from .screens.view import View
from .widgets.lines import Line
from .widgets.stylers import markdown

_SHOWN_SECONDS = 5.0
_GLANCE_SECONDS = 2.0  # After this long, any key clears a notice.
_READING_CHARACTERS_PER_SECOND = 20
_MARGIN = ((" ", "text"),)


class Messages:
    def __init__(self, views: Callable[[], Sequence[View]], home: Path) -> None:
        self.last = ""
        self._views = views
        self._home = re.compile(folder_pattern(home) + r"(\S*)")
        self._toast: Line | None = None
        self._notice: Line | None = None
        self._notice_read_at = 0.0
        self._advised: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    def say(self, text: str, role: str = "text") -> None:
        line = Line(self._shortened(text), role, styler=markdown)
        if "\n" not in text and cell_len(line.text) < self._views()[-1].app.size.width - 1:
            self._post(text, line._replace(gutter=_MARGIN, wraps=False), None)
        else:
            self._post(text, None, line)

    def done(self, what: str, files: str, way_back: str, advice: Sequence[str], warnings: Sequence[str]) -> None:
        """Report a write. Each piece of advice is given once, however many writes it holds for."""
        new = " ".join(piece for piece in advice if piece not in self._advised)
        self._advised.update(advice)
        text = self._shortened("\n".join([*warnings, new]).strip())
        aside = [(f" {files} ", "muted")]
        toast = Line(what, "text", _MARGIN, [(f"{way_back} ", "heading")], markdown, wraps=False, aside=aside)
        notice = Line(text, "warning" if warnings else "text", styler=markdown) if text else None
        self._post(" ".join(filter(None, [what, files, way_back, *warnings, new])), toast, notice)

    def _shortened(self, text: str) -> str:
        return self._home.sub(lambda path: f"~/{slashed(path[1])}", text)

    def key_pressed(self) -> None:
        """Drop the toast. That shows once the key's work is done, so that the next can follow without a flicker."""
        self._toast = None
        if time.monotonic() > self._notice_read_at:
            self._notice = None

    def clear(self) -> None:
        self._toast = self._notice = None
        self.show()

    def show(self) -> None:
        """On the screen in front."""
        views = self._views()
        for view in views:
            toast, notice = (self._toast, self._notice) if view is views[-1] else (None, None)
            view.footer.toast(toast)
            if view.body.notice != notice:
                view.body.notice = notice
                view.body.repaint()

    def _post(self, text: str, toast: Line | None, notice: Line | None) -> None:
        self.last, self._toast, self._notice = text, toast, notice
        self._notice_read_at = time.monotonic() + _GLANCE_SECONDS
        if self._timer:
            self._timer.cancel()
        seconds = _SHOWN_SECONDS + (len(notice.text) / _READING_CHARACTERS_PER_SECOND if notice else 0)
        self._timer = asyncio.get_running_loop().call_later(seconds, self.clear)
        self.show()
