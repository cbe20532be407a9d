"""Draw the screenshots from the demo. Given a folder, draw every screen in every theme there instead."""

import asyncio
import io
import re
import sys
import tempfile
from pathlib import Path

import resvg_py
from driver import driving
from rich.console import Console
from rich.segment import Segment, Segments

from memdeck._demo import build
from memdeck._tui.theme import load_theme

WIDE, NARROW = (120, 32), (80, 24)
SCREENS = {
    "inbox": "",
    "facts": ("3", "enter", "jjjjjjjjj"),
    "delete": ("3", "enter", "jjjd"),
    "findings": "cjjj",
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
}
KEPT = {
    name: (name, "dark", WIDE)
    for name in ("inbox", "facts", "sections", "budget", "verify", "delete", "findings", "projects")
}
KEPT |= {f"theme-{theme}": ("inbox", theme, NARROW) for theme in ("light", "high-contrast", "terminal")}


def apart(segment):
    return [Segment(text, segment.style) for text in re.split("([│┃])", segment.text) if text]


def stroke(match):
    """The font's upright lines are shorter than a row, which would leave gaps in the borders."""
    style, x, y, glyph = match.groups()
    width = 3.2 if glyph == "┃" else 1.6
    return f'<rect class="{style}" x="{float(x) + 6 - width / 2}" y="{float(y) - 21}" width="{width}" height="28"/>'


async def picture(screen, theme, size):
    with tempfile.TemporaryDirectory() as folder:
        workspace = build(Path(folder).resolve())
        async with driving(workspace, size) as driver:
            driver.app.pen.theme = load_theme(theme, workspace.env)
            driver.app.restyle()
            await driver.press(*SCREENS[screen])
            rows = driver.app.screen._compositor.render_strips()
    console = Console(record=True, width=size[0], file=io.StringIO(), force_terminal=True, color_system="truecolor")
    console.print(
        Segments(piece for row in rows for segment in (*row, Segment.line()) for piece in apart(segment)), end=""
    )
    # The renderer fetches no web font, and would drop leading spaces.
    svg = re.sub(r"@font-face \{.*?\}", "", console.export_svg(title="memdeck"), flags=re.DOTALL)
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace("<svg ", '<svg xml:space="preserve" ', 1)
    svg = re.sub(r'<text class="([^"]+)" x="([^"]+)" y="([^"]+)"[^>]*>([│┃])</text>', stroke, svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


async def main():
    folder, wanted = Path(__file__).parent, KEPT
    if sys.argv[1:]:
        themes = ("dark", "light", "high-contrast", "terminal")
        folder, wanted = Path(sys.argv[1]), {f"{t}-{s}": (s, t, NARROW) for t in themes for s in SCREENS}
    for name, options in wanted.items():
        (folder / f"{name}.png").write_bytes(await picture(*options))


asyncio.run(main())
