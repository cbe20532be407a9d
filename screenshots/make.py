"""Draw the manual's pictures from the demo. Given a folder, draw every screen in every theme there instead."""

import asyncio
import contextlib
import io
import re
import sys
import tempfile
from pathlib import Path

import resvg_py
from driver import driving
from PIL import Image
from rich.console import Console
from rich.segment import Segment, Segments

from memdeck._demo import build
from memdeck._tui.theme import load_theme

WIDE, MEDIUM, NARROW = (120, 32), (100, 28), (80, 24)
SCREENS = {
    "inbox": "",
    "facts": ("3", "enter", "jjjjjjjjj"),
    "delete": ("3", "enter", "jjjd"),
    "findings": "cgj",
    "search": "/test",
    "sections": ("3", "enter", "}}}}jjj"),
    "budget": "b",
    "verify": "j" * 8,
    "lapsed": "j" * 11,
    "audit": "i",
    "why": ("4", "enter", "jW"),
    "replace": ("%", "pnpm", "enter", "bun", "enter"),
    "projects": "p",
    "startup": "s",
    "history": "aaH",
    "editor": "e",
    "move": "jm",
    "help": "?",
    "palette": ("ctrl+p",),
    "unreviewed": "jjjjjjj",
    "toast": "a",
    "share": (":", "share", "enter", "enter"),
    "setup": (":", "setup", "enter"),
}
# Each with words that it must show, so that a change to the demo or the keys cannot spoil it unnoticed.
KEPT = {
    "inbox": ("dark", WIDE, "Staging moved"),
    "verify": ("dark", WIDE, "api/limits.ts"),
    "findings": ("dark", WIDE, "was renamed"),
    "delete": ("dark", MEDIUM, "5 of 6 selected"),
    "sections": ("dark", WIDE, "POST /login"),
    "budget": ("dark", NARROW, "Do not regress"),
    "share": ("dark", MEDIUM, "Facts that reach"),
    "setup": ("light", MEDIUM, "notice"),
}
# The keys, the caption, and words that the frame must show.
RECORDING = [
    ((), "An agent proposes a change, and you see why", "Staging moved"),
    (("j" * 7,), "Claude Code saved this without asking", "only a typo"),
    (("d",), "d reverts it. Next: the code contradicts a fact", "api/limits.ts"),
    (("a",), "a corrects it. Next: git shows that a file was renamed", "was renamed"),
    (("/", "never npm", "enter", "d"), "d on any fact lists its copies in every agent", "5 of 6 selected"),
    (("d",), "d deletes them all, and u would undo it", "5 files"),
    (("b",), "b shows where the tokens go", "Do not regress"),
]
FRAME_MILLISECONDS, FRAME_WIDTH, FRAME_COLOURS = 3500, 1000, 192


def apart(segment):
    return [Segment(text, segment.style) for text in re.split("([│┃])", segment.text) if text]


def stroke(match):
    """The font's upright lines are shorter than a row, which would leave gaps in the borders."""
    style, x, y, glyph = match.groups()
    width = 3.2 if glyph == "┃" else 1.6
    return f'<rect class="{style}" x="{float(x) + 6 - width / 2}" y="{float(y) - 21}" width="{width}" height="28"/>'


@contextlib.asynccontextmanager
async def demo(theme, size):
    with tempfile.TemporaryDirectory() as folder:
        workspace = build(Path(folder).resolve())
        async with driving(workspace, size) as driver:
            driver.app.pen.theme = load_theme(theme, workspace.env)
            driver.app.restyle()
            yield driver


def drawn(driver, words, title="memdeck", width=None):
    assert words in driver.screen, f"“{words}” is not on this screen:\n{driver.screen}"
    rows, columns = driver.app.screen._compositor.render_strips(), driver.app.size.width
    console = Console(record=True, width=columns, file=io.StringIO(), force_terminal=True, color_system="truecolor")
    console.print(
        Segments(piece for row in rows for segment in (*row, Segment.line()) for piece in apart(segment)), end=""
    )
    # The renderer fetches no web font, and would drop leading spaces.
    svg = re.sub(r"@font-face \{.*?\}", "", console.export_svg(title=title), flags=re.DOTALL)
    svg = re.sub("Fira Code|arial", "DejaVu Sans Mono", svg).replace("<svg ", '<svg xml:space="preserve" ', 1)
    svg = re.sub(r'<text class="([^"]+)" x="([^"]+)" y="([^"]+)"[^>]*>([│┃])</text>', stroke, svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, width=width))


async def picture(path, screen, theme, size, words=""):
    async with demo(theme, size) as driver:
        await driver.press(*SCREENS[screen])
        path.write_bytes(drawn(driver, words))


async def record(path):
    frames = []
    async with demo("dark", MEDIUM) as driver:
        for keys, caption, words in RECORDING:
            for key in keys:
                await driver.press(key)
            frame = Image.open(io.BytesIO(drawn(driver, words, caption, FRAME_WIDTH)))
            frames.append(frame.convert("RGB").quantize(FRAME_COLOURS, Image.Quantize.MAXCOVERAGE))
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=FRAME_MILLISECONDS, loop=0)


async def main():
    if sys.argv[1:]:
        for theme in ("dark", "light", "high-contrast", "terminal"):
            for screen in SCREENS:
                await picture(Path(sys.argv[1], f"{theme}-{screen}.png"), screen, theme, NARROW)
        return
    folder = Path(__file__).parent
    for screen, options in KEPT.items():
        await picture(folder / f"{screen}.png", screen, *options)
    await record(folder / "demo.gif")


asyncio.run(main())
