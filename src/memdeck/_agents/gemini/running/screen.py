"""Read Gemini CLI's terminal screen. Whatever is not clearly an idle, empty prompt counts as unsafe.

YOLO mode, `NO_COLOR` and `ui.useBackgroundColor: false` make no difference.
"""

import re

COMMAND = "/memory reload"
_EMPTY_PROMPTS = ("Type your message or @path/to/file", "Press 'Esc' for NORMAL mode.")
_BUSY_TITLES = {"✋": "it is waiting for an approval", "✦": "it is working", "⏲": "it is working"}


def why_unsafe(screen: str, title: str, pasted: bool = False) -> str:
    """Empty if it is safe to paste the command or, once that is `pasted`, to press Enter."""
    if title.strip()[:1] in _BUSY_TITLES:
        return _BUSY_TITLES[title.strip()[0]]
    if "esc to cancel" in screen:
        return "it is working"
    lines = screen.splitlines()
    rules = [number for number, line in enumerate(lines) if re.fullmatch("─{20,}", line.strip())]
    below = lines[rules[-1] + 1 :] if rules else lines
    if any(mark in line for line in below for mark in "╭╰│"):
        return "a dialog or an approval is open"
    prompts = _prompts(below)
    if not prompts and len(rules) > 1:  # Without background colours, the prompt has a rule above and one below it.
        framed = lines[rules[-2] + 1 : rules[-1]]
        prompts = _prompts(framed[:1])
        if prompts and len(framed) > 1:
            return "its prompt holds a draft"
    if not rules or len(prompts) != 1:
        return "its prompt is not showing"
    if pasted:
        is_suggested = any(line.split()[:1] == ["reload"] for line in below)
        return "" if prompts[0] == COMMAND and is_suggested else "the command did not appear alone in its prompt"
    if "INSERT mode" in prompts[0]:
        return "its prompt is in vim's normal mode"
    return "" if prompts[0] in _EMPTY_PROMPTS else "its prompt holds a draft"


def _prompts(lines: list[str]) -> list[str]:
    """What each holds. In YOLO mode the mark is a star."""
    return [line[3:].strip() for line in lines if line.rstrip()[:3] in (" > ", " * ", " >", " *")]


def reload_outcome(screen: str) -> str:
    """What Gemini CLI said below the last reload command, once that has left the prompt."""
    _, found, below = screen.rpartition(f"> {COMMAND}")
    outcome = re.search(r"(Memory reloaded successfully|Error reloading memory).*", below if found else "")
    return outcome[0].strip() if outcome else ""
