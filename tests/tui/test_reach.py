"""What reaches whom, in the app."""

import pytest
from world import read, write

from memdeck._features.writing.delivery import Delivery, in_a_sentence

ONCE, TWICE, NEVER = Delivery(1), Delivery(2), Delivery()
COMMON = "- Build with make.\n- Keep modules small.\n- Pin dependencies.\n- Mock only the network.\n"


def reach(app):
    return next((line.partition("⇉ ")[2].rstrip(" │┃") for line in app.screen.split("\n") if "⇉" in line), "")


@pytest.mark.parametrize(
    ("ways", "sentence"),
    [
        ([NEVER, TWICE, ONCE, NEVER], "Reaches C; B twice; not A or D"),
        ([Delivery(is_cut_off=True), Delivery(is_on_demand=True)], "Reaches B on demand; cut off for A"),
        ([ONCE] * 3, "Reaches all 3 agents"),
        ([NEVER], "Does not reach A"),
    ],
)
def test_the_sentence(ways, sentence):
    assert in_a_sentence(dict(zip("ABCD", ways, strict=False))) == sentence


async def test_a_small_screen_has_room_for_all_that_is_amiss(world):
    for name in (".codex", ".copilot", ".qwen", ".cursor", ".claude", ".config/opencode"):
        (world.home / name).mkdir(parents=True, exist_ok=True)
    for name in ("AGENTS.md", "QWEN.md"):
        write(world.project / name, "- Use pnpm.\n")
    async with world.app((80, 24)) as app:
        await app.press("/", "pnpm", "enter")
        assert reach(app).startswith("Reaches 5 agents; Qwen twice; not") and "Gemini" in app.screen.partition("⇉")[2]


async def test_one_agent_is_named_only_if_something_is_amiss(world):
    write(world.project_file, "- Once.\n- Say it again.\n")
    write(world.global_file, "- Say it again.\n")
    async with world.app() as app:
        await app.press("/", "Once", "enter")
        assert "↩" in app.screen and reach(app) == ""
        await app.press("j")
        assert reach(app) == "Reaches Gemini CLI twice"


async def test_copies_in_other_files_count_and_the_line_follows_the_disk(world):
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 5\n")
    write(world.project_file, "- Use pnpm.\n")
    write(world.project / "AGENTS.md", "- Use pnpm.\n")
    write(world.project / ".claude/rules/a.md", "---\npaths: '*.md'\n---\n- Use pnpm.\n")
    write(world.project / "CLAUDE.md", "- Other.\n")
    async with world.app((160, 40)) as app:
        await app.press("/", "pnpm", "enter")
        assert reach(app) == "Reaches Gemini CLI; Claude Code on demand; cut off for Codex CLI"
        write(world.home / ".codex/config.toml", "")
        await app.notice_disk()
        assert reach(app) == "Reaches Gemini CLI and Codex CLI; Claude Code on demand"


async def test_an_unasked_save_says_who_gets_it(world):
    write(world.claude_memory / "MEMORY.md", "- a\n")
    world.run("inbox", "list")
    write(world.claude_memory / "MEMORY.md", "- a\n- Skip the hooks.\n")
    async with world.app() as app:
        assert reach(app) == "Reaches Claude Code; not Gemini CLI"


async def test_twins_show_what_differs_and_a_dismissal_holds_until_that_changes(world):
    write(world.project_file, COMMON)
    claude = write(world.project / "CLAUDE.md", COMMON + "- Type the tests.\n")
    async with world.app() as app:
        await app.press("c")
        assert all(text in app.screen for text in ("Kept from an agent", "In CLAUDE.md:", "5 Type the tests."))
        await app.press("d")
    for path in (world.project_file, claude):
        write(path, read(path) + "- In both.\n")
    assert world.findings("drifted") == []
    write(claude, read(claude) + "- In one.\n")
    assert len(world.findings("drifted")) == 1


async def test_an_ignored_key_is_renamed(world):
    write(world.project / "a.ts", "")
    rule = write(world.project / ".claude/rules/ts.md", "---\nglobs: *.ts\n---\n- The globs: are strict.\n")
    async with world.app() as app:
        await app.press("c", "a")
        assert "would not get “The globs: are strict.” at startup" in app.screen
        await app.press("y")
    assert read(rule) == "---\npaths: *.ts\n---\n- The globs: are strict.\n"


@pytest.mark.parametrize(
    "claude", [COMMON + "- Type the tests.\n", "The rules are in AGENTS.md.\n"], ids=["twin", "stub"]
)
async def test_sharing_is_the_fix_and_then_each_agent_gets_the_fact_once(world, claude):
    for name in (".codex", ".copilot"):
        (world.home / name).mkdir()
    write(world.project / "AGENTS.md", COMMON)
    write(world.project / "CLAUDE.md", claude)
    world.commit()
    async with world.app((160, 40)) as app:
        await app.press("c")
        assert "a share" in app.screen
        await app.press("a", "y", "/", "Pin dependencies", "enter")
        assert reach(app) == "Reaches all 4 agents"
    assert world.json("check") == []
