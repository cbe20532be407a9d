"""Layouts, themes, keys, the mouse, and text that must stay text."""

import os
import re
import time
from pathlib import Path

import pytest
from driver import driving
from rich.cells import cell_len
from textual.events import MouseScrollDown
from world import read, write

from memdeck._demo import build
from memdeck._system import IS_WINDOWS
from memdeck._tui.keys import Command, Group
from memdeck._tui.theme import _colours, load_theme, theme_files

SCREENS = Path(__file__).parent / "screens"
LAYOUTS = {"inbox-120x40": "", "inbox-80x24": "", "delete-80x24": ("3", "enter", "jjd"), "claude-80x24": "]4j"}
LAYOUTS |= {"sections-120x40": ("3", "enter", "}}}}jjj")}


@pytest.mark.parametrize("name", LAYOUTS)
async def test_layout(tmp_path, name, monkeypatch):
    """To accept a new layout: UPDATE_SCREENS=1 make test."""
    monkeypatch.setattr(time, "time", lambda: 1_765_000_000.0)  # The screens show dates, and a commit's hash.
    monkeypatch.setattr(time, "localtime", time.gmtime)
    async with driving(build(tmp_path.resolve()), tuple(map(int, re.findall(r"\d+", name)))) as app:
        await app.press(*LAYOUTS[name])
        # These depend on the temporary folder's name.
        screen = re.sub(r" +(\d+ files loaded · )?~[\d.]+k? tokens \(est\.\)(?= · 1 change)", "  ~N tokens", app.screen)
        screen = re.sub(r"(?m)….*/refunds\.md *", "…/refunds.md ", screen) + "\n"
    if os.environ.get("UPDATE_SCREENS"):
        write(SCREENS / f"{name}.txt", screen)
    assert screen == read(SCREENS / f"{name}.txt")


@pytest.mark.parametrize("is_empty", [True, False])
@pytest.mark.parametrize(("size", "place"), [((80, 24), "1"), ((80, 24), "1G"), ((200, 60), "3l"), ((20, 5), "]4")])
async def test_no_key_crashes_any_screen_at_any_size(world, is_empty, size, place):
    workspace = world.workspace() if is_empty else build(world.root / "demo")
    keys = [[c.keys[0]] if c.keys else [":", c.label, "enter"] for c in Command if c is not Command.QUIT]
    async with driving(workspace, (80, 24)) as app:
        await app.pilot.resize_terminal(*size)
        for key in keys:
            await app.press(place, *key, "down", "escape", "escape")
            assert app.app.screen is app.app.main and "failed" not in app.said, key


async def test_markup_controls_and_wide_characters_stay_text(world):
    texts = ["[red]x[/] [/path] [@click=app.quit]y[/]", "日本語で答える。" * 12]
    name, shown = ("[b].md", "[b].md") if IS_WINDOWS else ("[b]\x07.md", "[b]␇.md")
    write(world.project_file, "".join(f"- {text}\n" for text in [*texts, "a\x1b[2Jb\x9b"]) + f"\n@./{name}\n")
    write(world.project / name, "- z\n")
    async with world.app((80, 24)) as app:
        assert all(text in app.screen for text in (texts[0], "a␛[2Jb<U+009B>", shown))
        assert {cell_len(line) for line in app.screen.split("\n")[1:-1]} == {80}
        for keys in ("s", "c", "/b", "E", "m", ("escape", "j", "E")):
            await app.press(*keys)
            assert not re.search("[\x07\x1b\x9b]", app.screen)
            await app.press("escape")


async def test_a_fact_taller_than_the_pane_can_be_read_to_its_end(world):
    write(world.project_file, "```\n" + "".join(f"line {n}\n" for n in range(40)) + "```\n\n- after\n")
    async with world.app((80, 24)) as app:
        seen = set()
        for _ in range(40):
            seen |= set(re.findall(r"▌ line (\d+)", app.screen))
            await app.press("j")
        assert len(seen) == 40 and "▌• after" in app.screen


async def test_the_mouse_selects_scrolls_and_presses_footer_keys(world):
    write(world.global_file, "".join(f"- fact {n}\n" for n in range(60)))
    async with world.app() as app:
        main = app.app.main
        await app.pilot.click(main.sidebar.panes["global"], offset=(5, 1))
        await app.settle()
        main.body.post_message(MouseScrollDown(main.body, 5, 5, 0, 1, 0, False, False, False))
        await app.settle()
        await app.pilot.click(main.body, offset=(5, 5))
        await app.settle()
        await app.pilot.click(main.footer, offset=(3, 0))
        await app.settle()
    assert "fact 3\n" not in read(world.global_file) and len(read(world.global_file).splitlines()) == 59


async def test_a_theme_of_ones_own_is_picked_and_remembered(world):
    config = write(world.home / ".config/memdeck/config.yaml", "# mine\nkeys: {delete: x, dismiss: ctrl+x}\n")
    write(config.parent / "themes/pink.yaml", 'version: 1\ncolours:\n  accent: "#ff00aa"\n')
    write(world.project_file, "- a\n- b\n")
    async with world.app() as app:
        await app.press("d", "ctrl+p", "theme", "enter", "pink", "enter")
    assert read(config) == "# mine\nkeys: {delete: x, dismiss: ctrl+x}\ntheme: pink\n"
    async with world.app() as app:
        assert "#ff00aa" in app.app.export_screenshot() and " x delete" in app.screen
        await app.press("x?")
        assert re.search(r"x +Turn down", app.screen)
    assert read(world.project_file) == "- b\n"


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("theme: bad", "accent is not a colour"),
        ("theme: missing", "no theme named missing"),
        ("keys: {delete: nokey}", "nokey is not a key"),
        ("keys: {frobnicate: f2}", "no command named frobnicate"),
        ("keys: {edit: f2, new: f2}", "f2 is given to both edit and new"),
        ("keys: [", "not valid YAML"),
        ("version: 2", "knows up to 1"),
    ],
)
async def test_a_bad_config_is_reported_and_the_app_carries_on(world, config, said):
    write(world.home / ".config/memdeck/config.yaml", config)
    write(world.home / ".config/memdeck/themes/bad.yaml", "colours:\n  accent: #ff0000\n")
    write(world.project_file, "- a\n")
    async with world.app() as app:
        assert said in app.said and "1 problem" in app.screen
        await app.press("d")
    assert read(world.project_file) == ""


@pytest.mark.parametrize("name", ["dark", "light", "high-contrast"])
def test_every_colour_is_readable_on_every_background(world, name):
    theme = load_theme(name, world.workspace().env)

    def luminance(colour):
        channels = [(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4) for c in colour.triplet.normalized]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05

    for role in ("text", "muted", "accent", "code", "added", "removed", "warning"):
        for fill in ("background", "surface", "selection", "added_background", "removed_background"):
            style = theme.style(role, fill)
            dark, light = sorted((luminance(style.color), luminance(style.bgcolor)))
            assert light / dark >= 4.3, (role, fill)


@pytest.mark.parametrize("name", ["dark", "light", "high-contrast", "terminal"])
def test_a_copy_of_a_built_in_theme_reads_the_same(world, name):
    built_in = theme_files(world.workspace().env)[name]
    assert _colours(write(world.root / "copy.yaml", read(built_in))) == _colours(built_in)


def test_the_manual_lists_the_keys_as_they_are():
    page = Path(__file__).parents[2] / "docs/keys.md"
    tables = [
        f"## {title}\n\nKeys | Does | Name\n---|---|---\n"
        + "".join(
            f"{' '.join(f'`{key}`' for key in c.keys) or 'palette'} | {c.help} | `{c.name.lower()}`\n"
            for c in Command
            if c.group is title
        )
        for title in Group
    ]
    expected = read(page).partition("## ")[0] + "\n".join(tables)
    if os.environ.get("UPDATE_SCREENS"):
        write(page, expected)
    assert read(page) == expected


async def test_the_app_follows_the_disk_and_keeps_its_cursor(world):
    write(world.project_file, "- a\n- b\n")
    async with world.app() as app:
        await app.press("j")
        write(world.project_file, "- new\n- a\n- b\n")
        write(world.project / "web/GEMINI.md", "- c\n")
        await app.notice_disk()
        assert "▌• b" in app.screen and "• new" in app.screen and "web/GEMINI.md" in app.screen
        await app.press("r")
        assert "loads 1 file" in app.said and app.app.clipboard == "/memory reload"


async def test_it_opens_on_the_agent_with_something_waiting_else_with_the_most_memory(world):
    write(world.project_file, "- a\n")
    write(world.project / "CLAUDE.md", "- Much more than that.\n")
    (world.home / ".claude").mkdir()
    async with world.app() as app:
        assert "[Claude Code]" in app.screen
    world.propose("- b\n")
    async with world.app() as app:
        assert "[Gemini CLI]" in app.screen


async def test_linked_documents_are_one_row_until_one_is_wanted(world):
    write(world.project_file, "- See [a](docs/a.md).\n- See [b](docs/b.md).\n")
    for name in "ab":
        write(world.project / f"docs/{name}.md", f"- In {name}.\n")
    async with world.app() as app:
        assert "▸ 2 linked documents" in app.screen and "◐ docs/a.md" not in app.screen
        await app.press("j", "enter")
        assert "▌• In b." in app.screen and "◐ docs/a.md" in app.screen
        await app.press("escape", "kk", "enter")
        assert "▌▸ 2 linked documents" in app.screen and "◐ docs/a.md" not in app.screen


async def test_other_panes_fold_only_while_the_inbox_needs_their_room(world):
    write(world.global_file, "- a\n")
    world.propose("- b\n")
    async with world.app((80, 24)) as app:
        assert all(f"╭─ {title}" in app.screen for title in ("2 Global", "3 Project", "4 Private"))
    async with driving(build(world.root / "demo"), (80, 24)) as app:
        assert "── 2 Global" in app.screen
        await app.press("3")
        assert "╭─ 2 Global" in app.screen


async def test_a_narrow_pane_shortens_why_a_file_is_hidden_by_whole_words(world):
    write(world.project / "CLAUDE.md", "- a\n")
    write(world.project / "AGENTS.md", "- a\n")
    (world.home / ".claude").mkdir()
    for size, said in (((80, 24), r"AGENTS\.md +hidden +[▲\d]"), ((160, 40), r"hidden by CLAUDE\.md")):
        async with world.app(size) as app:
            assert re.search(said, app.screen), app.screen
