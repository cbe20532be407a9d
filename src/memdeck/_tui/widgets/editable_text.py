"""Text on its way through an editing widget, which would otherwise change line ends and obey control codes."""

from ..._text.diff import differences
from ..._text.display import picture, unseen, visible
from ..._text.encoding import chomp, is_open_ended, newline_of, split_lines
from ..._text.secrets import masked, remember_secrets


class Editable:
    """With `masks`, each secret is shown as a numbered mask, which stands for it wherever it ends up."""

    def __init__(self, original: str, masks: bool = False) -> None:
        self._original = original
        self._lines = split_lines(original)
        self._hidden = {picture(c): c for c in set("".join(unseen(original))) - {"\r"} if picture(c) not in original}
        remember_secrets(original)
        texts = (masked(chomp(line), self._mask) if masks else chomp(line) for line in self._lines)
        self.shown = "\n".join(map(visible, texts))
        if original and not is_open_ended(original):
            self.shown += "\n"

    def _mask(self, secret: str) -> str:
        mask = f"••••{len(self._hidden) + 1}••••"
        self._hidden = {mask: secret, **self._hidden}
        return mask

    def restored(self, edited: str) -> str:
        """Untouched lines get their own characters back, and edited ones the file's line end."""
        lines, newline = split_lines(edited), newline_of(self._original)
        result: list[str] = []
        at = 0
        for span in differences(split_lines(self.shown), lines):
            result += self._lines[at : span.old_start]
            for line in lines[span.new_start : span.new_end]:
                for stand_in, text in self._hidden.items():
                    line = line.replace(stand_in, text)
                result.append(line.replace("\n", newline))
            at = span.old_end
        return "".join(result + self._lines[at:])
