"""Text on its way through an editing widget, which would otherwise change line ends and obey control codes."""

from __future__ import annotations

from .diff import differences
from .display import unseen, visible
from .text import chomp, is_open_ended, newline_of, split_lines


class Editable:
    def __init__(self, original: str) -> None:
        self._original = original
        self._lines = split_lines(original)
        self.shown = "".join(visible(chomp(line)) + "\n" * (not is_open_ended(line)) for line in self._lines)

    def restored(self, edited: str) -> str:
        """Untouched lines get their own characters back, and edited ones the file's line end."""
        lines, newline = split_lines(edited), newline_of(self._original)
        hidden = {visible(c): c for c in set(unseen(self._original)) - {"\r"} if visible(c) not in self._original}
        result: list[str] = []
        at = 0
        for span in differences(split_lines(self.shown), lines):
            result += self._lines[at : span.old_start]
            for line in lines[span.new_start : span.new_end]:
                for picture, character in hidden.items():
                    line = line.replace(picture, character)
                result.append(line.replace("\n", newline))
            at = span.old_end
        return "".join(result + self._lines[at:])
