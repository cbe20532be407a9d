"""Keys in the real app, then the bytes on disk."""

import contextlib
import json
import os
import sys
import tempfile
import threading

import pytest
from world import read, write

from memdeck._core.projects import Projects

BASE = "# Memory\n\n- Use pnpm.\n- Port 8443.\n"
SECRET = "Zx9-made-up-Qw7"


@pytest.fixture
def inbox(world):
    write(world.index, BASE)
    world.propose("# Memory\n\n- Use pnpm.\n- Port 9443.\n- Lint with Biome.\n- Deploy on Tuesdays.\n")
    return world


@pytest.mark.parametrize("size", [(120, 40), (80, 24)])
async def test_apply_discard_undo_and_redo(inbox, size):
    before = inbox.disk()
    async with inbox.app(size) as app:
        assert all(
            title in app.screen for title in ("1 Inbox (3)", "2 Global", "3 Project", "4 Private", "- - Port 8443.")
        )
        await app.press("a")
        assert "MEMORY.md" in app.said and "/memory reload" in app.said and "undoes it" in app.screen
        await app.press("da")
        done = inbox.disk()
        assert (read(inbox.index), inbox.patch.exists()) == (
            BASE.replace("8443", "9443") + "- Deploy on Tuesdays.\n",
            False,
        )
        await app.press("uzu")
        assert inbox.disk() == before
        await app.press("ZZZ")
        assert inbox.disk() == done


async def test_after_an_undo_the_next_key_is_about_what_came_back(inbox):
    async with inbox.app() as app:
        await app.press("dua")
        assert read(inbox.index) == BASE.replace("8443", "9443")
        await app.press("4", "enter", "d", "enter")
        assert "pnpm" not in read(inbox.index)
        await app.press("u", "e", "!", "enter")
    assert "- Use pnpm.!\n" in read(inbox.index)


async def test_the_whole_proposal_is_previewed_with_its_pointer(world):
    write(world.index, BASE)
    world.propose("# Deploy\n", world.memory / "deploy.md")
    async with world.app() as app:
        await app.press("A", "enter")
        assert "+ - See" in app.screen and read(world.index) == BASE
        await app.press("y")
    assert read(world.index) == f"{BASE}- See {world.memory / 'deploy.md'} for deploy notes.\n"


async def test_marks_stay_on_their_changes_when_the_extractor_rewrites_the_patch(inbox):
    async with inbox.app() as app:
        await app.press("j", "space")
        inbox.propose(BASE + "- Brand new.\n- Deploy on Tuesdays.\n- Lint with Biome.\n")
        await app.notice_disk()
        assert "✓ + Lint with Biome." in app.screen
        await app.press("a")
    assert read(inbox.index) == BASE + "- Lint with Biome.\n"


async def test_a_change_is_reworded_and_sent_to_another_tier(inbox):
    async with inbox.app() as app:
        await app.press("je", "backspace", " 2.", "enter")
        assert read(inbox.index) == BASE and "+- Lint with Biome 2.\n" in read(inbox.patch)
        await app.press("m", "project", "enter")
    assert read(inbox.project_file) == "- Lint with Biome 2.\n"
    assert "Biome" not in read(inbox.patch) + read(inbox.index)


async def test_a_repaired_patch_is_marked_and_one_beyond_repair_can_be_edited(world):
    write(world.index, BASE)
    write(world.patch, f"--- {world.index}\n+++ {world.index}\n@@ -4 +4 @@\n-- Port 1\n+- Port 2\n")
    async with world.app() as app:
        await app.press("a")
        assert "cannot be repaired" in app.said
        await app.press("e", "pagedown", "up", "up", "end", "backspace", "8443. ", "ctrl+s")
        assert "Stale, repaired" in app.screen
        await app.press("a")
    assert read(world.index) == BASE.replace("8443.", "2")


async def test_a_skill_shows_every_file_and_goes_where_the_user_says(world):
    write(world.memory / "skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\n")
    write(world.memory / "skills/s/scripts/go.sh", "echo launch\n")
    async with world.app() as app:
        assert "echo launch" in app.screen and "brings scripts" in app.screen
        await app.press("e", "pagedown", "More.", "ctrl+s", "a", "down", "enter")
    assert read(world.project / ".gemini/skills/s/SKILL.md").endswith("---\nMore.")
    assert not (world.memory / "skills/s").exists()


async def test_the_delete_dialog_selects_only_what_is_safe(world):
    write(world.project_file, "- Use pnpm.\n- a\n")
    write(world.global_file, "- use pnpm\n")
    write(world.index, "- Use pnpm.\n  - Version 9.\n- Never use pnpm.\n")
    other = world.other_project("web", "- Use pnpm.\n") / "MEMORY.md"
    before = world.disk()
    async with world.app() as app:
        await app.press("d")
        assert all(
            said in app.screen for said in ("has 1 other child", "another project", "related", "2 of 5 selected")
        )
        await app.press("d")
        assert (read(world.project_file), read(world.global_file)) == ("- a\n", "")
        assert {path for path, state in world.disk().items() if before[path] != state} == {
            world.project_file,
            world.global_file,
        }
        await app.press("ug", "djj", "space", "G", "space", "y")
        assert (read(world.index), read(other)) == ("- Never use pnpm.\n", "")
        await app.press("u")
    assert world.disk() == before


async def test_a_note_and_its_pointer_are_deleted_together(world):
    write(world.index, "- [Deploy](deploy.md)\n- a\n")
    note = write(world.memory / "deploy.md", "x\n")
    async with world.app() as app:
        await app.press("4jdd")
        assert (read(world.index), note.exists()) == ("- a\n", False)
        await app.press("u4g", "enter", "gdd")
        assert (read(world.index), note.exists()) == ("- a\n", True)
        await app.press("ugdj", "space", "d")
        assert (read(world.index), note.exists()) == ("- a\n", False)


async def test_a_secret_is_masked_until_revealed_and_can_go_without_undo(world):
    write(world.project_file, f"- Connect to postgres://app:{SECRET}@db/app\n")
    async with world.app() as app:
        for keys in ("s", "c", "/postgres", "d", "m"):
            await app.press(keys)
            assert SECRET not in app.screen
            await app.press("escape")
        await app.press("*")
        assert SECRET in app.screen
        await app.press("dXy")
        assert "transcripts" in app.said
    assert not [path for path in world.root.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
async def test_edit_and_add_keep_every_other_byte(world, encoding):
    write(world.project_file, "* café\r\n   wrapped  \n* b\r\n* c".encode(encoding))
    async with world.app() as app:
        await app.press("je", "é", "enter", *["y"] * (encoding == "cp1252"), "n", "new", "enter")
        assert "▌• new" in app.screen
    assert world.project_file.read_bytes() == "* café\r\n   wrapped  \n* bé\r\n* new\r\n* c".encode(encoding)


async def test_text_that_the_encoding_cannot_hold_offers_to_convert(world):
    write(world.project_file, "- café\n".encode("cp1252"))
    async with world.app() as app:
        await app.press("e", "日", "enter")
        assert "cannot hold" in app.screen
        await app.press("escape")
        assert world.project_file.read_bytes() == b"- caf\xe9\n"
        await app.press("enter", "y")
    assert read(world.project_file) == "- café日\n"


async def test_an_empty_tier_is_started_from_its_pane(world):
    async with world.app() as app:
        await app.press("4")
        assert "Press n to add the first fact" in app.screen
        await app.press("n", "First.", "enter")
    assert read(world.index) == "# Project Memory\n- First.\n"


@pytest.mark.parametrize(
    ("meanwhile", "keys", "result"),
    [("- z\n- a\n", "", "- z\n- a typed\n"), ("- z\n", "y", "- z\n- a typed\n"), (None, "y", "- a typed\n")],
)
async def test_typed_text_survives_a_file_that_changes_or_vanishes(world, meanwhile, keys, result):
    write(world.project_file, "- a\n")
    async with world.app() as app:
        await app.press("e", " typed")
        write(world.project_file, meanwhile) if meanwhile else world.project_file.unlink()
        await app.press("enter", keys)
    assert read(world.project_file) == result


async def test_a_failed_save_keeps_the_editor_and_leaving_asks(world):
    write(world.project_file, "- a\n").chmod(0o444)
    async with world.app() as app:
        await app.press("e", " typed", "enter")
        assert "read-only" in app.screen and "a typed" in app.screen
        await app.press("escape", "escape")
        world.project_file.chmod(0o644)
        await app.press("enter")
    assert read(world.project_file) == "- a typed\n"


async def test_the_built_in_editor_merges_and_keeps_odd_lines(world):
    write(world.project_file, "- a\r\n- b\u2028\x1b\n- c\r\n")
    async with world.app() as app:
        await app.press("E", "end", "!")
        write(world.project_file, read(world.project_file) + "- theirs\r\n")
        await app.press("ctrl+s", "y")
    assert read(world.project_file) == "- a!\r\n- b\u2028\x1b\n- c\r\n- theirs\r\n"


@pytest.mark.parametrize(("status", "result"), [(0, "- a\n- b\n"), (3, "- a\n")])
async def test_an_outside_editor_works_on_a_copy(world, monkeypatch, status, result):
    monkeypatch.setattr(tempfile, "tempdir", str(world.root))
    write(world.project_file, "- a\n")
    world.variables["VISUAL"] = (
        f"{sys.executable} -c \"import sys; open(sys.argv[1], 'ab', 0).write(b'- b\\n'); sys.exit({status})\""
    )
    async with world.app() as app:
        app.app.suspend = contextlib.nullcontext  # There is no terminal to hand over.
        await app.press("E")
    assert read(world.project_file) == result
    assert [read(copy) for copy in world.root.glob("memdeck-*/*")] == ["- a\n- b\n"] * bool(status)


async def test_a_fact_moves_to_another_tier_or_into_a_new_note(world):
    write(world.project_file, "1. Steps\n   - Tag.\n2. b\n")
    write(world.global_file, "* x\n")
    before = world.disk()
    async with world.app() as app:
        await app.press("m", "global", "enter")
        assert (read(world.project_file), read(world.global_file)) == ("2. b\n", "* x\n* Steps\n  - Tag.\n")
        await app.press("m", "new note", "enter", "later", "enter")
        assert read(world.memory / "later.md") == "# Later\n\n2. b\n"
        assert read(world.index) == f"# Project Memory\n- See {world.memory / 'later.md'} for later notes.\n"
        await app.press("uu")
    assert world.disk() == before


async def test_the_memory_of_a_gone_project_moves_to_another(world):
    write(world.index, "- here\n")
    old = world.other_project("old")
    write(old / "MEMORY.md", f"# Project Memory\n- fact\n- See {old}/a.md for a.\n- [B](b.md)\n")
    write(old / "a.md", "a\n")
    write(old / "b.md", "b\n")
    (world.root / "work/old").rmdir()
    async with world.app() as app:
        await app.press("p", "work/old")
        assert "folder is gone" in app.screen
        await app.press("enter", "4jm", "another", "enter", "enter")
        assert read(world.index) == f"- here\n- See {world.memory / 'a.md'} for a.\n"
        await app.press("gm", "another", "enter", "enter", "y")
    assert read(world.index) == f"- here\n- See {world.memory / 'a.md'} for a.\n- fact\n- [B](b.md)\n"
    assert (sorted(path.name for path in world.memory.iterdir()), list(old.iterdir())) == (
        ["MEMORY.md", "a.md", "b.md"],
        [],
    )


async def test_the_project_list_counts_the_rows_in_view_first(world, monkeypatch):
    write(world.index, "- here\n")
    for number in range(60):
        world.other_project(f"site-{number:02}", "- a\n- b\n")
    counted, has_filtered, summarise = [], threading.Event(), Projects.summarise

    def once_filtered(projects, project):
        has_filtered.wait()
        counted.append(project.path.name)
        return summarise(projects, project)

    monkeypatch.setattr(Projects, "summarise", once_filtered)
    async with world.app((80, 24)) as app:
        app.send("p", "site-59")
        await app.until(lambda: f"{os.sep}site-59" in app.screen and "site-58" not in app.screen)
        has_filtered.set()
        await app.settle()
        assert "2 facts" in app.screen
    assert counted.index("site-59") < counted.index("site-40") and len(counted) == len(set(counted))


async def test_the_key_that_opens_the_project_list_does_not_hold_up_its_counts(world):
    write(world.index, "- here\n")
    world.other_project("site", "- a\n- b\n")
    async with world.app() as app:
        background = app.app.background
        background.quiet_seconds = 3600
        app.send("p")
        await app.until(lambda: "Projects" in app.screen and app.app.ready.is_set())
        assert background.busy_until == 0
        await app.until(lambda: "2 facts" in app.screen)


async def test_the_inbox_of_all_projects_is_drained_in_one_sitting(world):
    indexes = [world.other_project(name, "- a\n") / "MEMORY.md" for name in ("one", "two")]
    for index in indexes:
        world.propose("- a\n- b\n", index, index.parent / ".inbox/private/x.patch")
    async with world.app() as app:
        assert "no memory of its own" in app.screen
        await app.press("tab")
        await app.press("a")
        assert [read(index) for index in indexes] == ["- a\n- b\n", "- a\n"]
        await app.press("u")
        assert [read(index) for index in indexes] == ["- a\n", "- a\n"]
        await app.press("aa")
        assert "Nothing is waiting" in app.screen
    assert [read(index) for index in indexes] == ["- a\n- b\n"] * 2


async def test_search_goes_to_a_fact_of_any_agent_or_project_and_typing_is_never_a_command(world):
    write(world.project_file, "- a\n")
    write(world.claude_memory / "MEMORY.md", "- x\n- Add the dash.\n")
    world.other_project("web", "- Far away dash.\n")
    before = world.disk()
    async with world.app() as app:
        await app.press("/dash add", "enter")
        assert "[Claude Code]" in app.screen and "▌• Add the dash." in app.screen
        await app.press("/far", "tab")
        await app.press("enter")
        assert "▌• Far away dash." in app.screen
    assert world.disk() == before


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


async def test_unreviewed_writes_are_kept_reworded_or_reverted(world):
    index = write(world.claude_memory / "MEMORY.md", "- Port 8443.\n")
    async with world.app() as app:
        write(index, "- Port 9443.\n- Keep me.\n- Reword me\n")
        await app.notice_disk()
        await app.press("1")
        assert "written without asking" in app.screen and "a keep  d revert" in app.screen
        await app.press("dae", " now", "enter")
        assert "Nothing is waiting" in app.screen
    assert read(index) == "- Port 8443.\n- Keep me.\n- Reword me now\n"


async def test_the_cut_in_claudes_index_is_drawn_and_auto_memory_can_be_switched(world):
    write(world.claude_memory / "MEMORY.md", "".join(f"- fact {n}\n" for n in range(202)))
    async with world.app() as app:
        await app.press("G")
        assert "reads no further" in app.screen and app.screen.count("not loaded") == 2
        await app.press("ctrl+p", "auto", "enter", "y", "r")
        assert "no reload command" in app.said and "Auto memory is off" in app.screen
    assert json.loads(read(world.home / ".claude/settings.json")) == {"autoMemoryEnabled": False}


async def test_the_history_undoes_any_entry(world):
    write(world.project_file, "- a\n")
    write(world.global_file, "- b\n")
    async with world.app() as app:
        await app.press("d2", "enter", "dHju")
        assert "undone" in app.screen
    assert (read(world.project_file), read(world.global_file)) == ("- a\n", "")


FIXES = {
    "duplicate": ({"MEMORY.md": "- Same.\n- a\n- same\n"}, "f", "- Same.\n- a\n"),
    "conflict": ({"MEMORY.md": "- Port 1.\n- a\n", "../../../GEMINI.md": "- Port 2.\n"}, ("tab", "f"), "- a\n"),
    "broken-import": ({"MEMORY.md": "- Ask @dana, or `@dana`.\n"}, "f", "- Ask `@dana`, or `@dana`.\n"),
    "missing import": ({"MEMORY.md": "- a\n\n@./gone.md\n"}, "f", "- a\n\n"),
    "dead-pointer": ({"MEMORY.md": "- a\n- [B](b.md)\n"}, "f", "- a\n"),
    "orphan-note": ({"MEMORY.md": "- a\n", "b.md": "x\n"}, "f", "- a\n- See {} for b notes.\n"),
    "shadowed": ({"MEMORY.md": "- a\n", "GEMINI.md": "x\n"}, "fy", "- a\n"),
    "secret": ({"MEMORY.md": f"- a\n- db://u:{SECRET}@h\n"}, "fd", "- a\n"),
    "hidden-text": ({"MEMORY.md": "- a\U000e0068\u202eb\n"}, "f", "- ab\n"),
    "encoding": ({"MEMORY.md": "- é\n".encode("utf-16")}, "f", "- é\n"),
    "legacy encoding": ({"MEMORY.md": "- é\n".encode("cp1252")}, "fy", "- é\n"),
    "dead-path": ({"MEMORY.md": "- See `src/old.ts`.\n"}, "f", "- See `src/new.ts`.\n"),
    "dead-command": ({"MEMORY.md": "- npm run tests\n"}, ("f", "backspace", "enter"), "- npm run test\n"),
    "dismissed": ({"MEMORY.md": "- Ask @dana.\n"}, "x", "- Ask @dana.\n"),
}


@pytest.mark.parametrize("name", FIXES)
async def test_each_fix_and_its_undo(world, name):
    files, keys, result = FIXES[name]
    write(world.project / "package.json", '{"scripts": {"test": "x"}}')
    write(world.project / "src/old.ts", "x")
    world.commit()
    world.git("mv", "src/old.ts", "src/new.ts")
    world.commit()
    world.memory.mkdir()
    for file, content in files.items():
        write(world.memory / file, content)
    before, findings = world.disk(), world.json("check")
    async with world.app() as app:
        assert "▲" in app.screen
        await app.press("c", *keys)
        assert (read(world.index), world.json("check")) == (result.format(world.memory / "b.md"), [])
        assert "Nothing looks stale" in app.screen
        await app.press("u")
    assert (world.disk(), world.json("check")) == (before, findings)


async def test_a_dismissal_lasts_until_the_fact_changes(world):
    write(world.index, "- Ask @dana.\n")
    async with world.app() as app:
        await app.press("cx")
    write(world.index, "- new\n- Ask @dana.\n")
    assert world.json("check") == []
    write(world.index, "- Ask @dana today.\n")
    assert len(world.json("check")) == 1


async def test_blame_shows_and_one_file_is_committed_alone(world):
    write(world.project_file, "- a\n- b\n")
    world.commit()
    write(world.project / "staged.txt", "x")
    world.git("add", "staged.txt")
    async with world.app() as app:
        assert "Tester, just now · line 1" in app.screen
        await app.press("d")
        await app.press("ctrl+p", "commit", "enter", "enter")
    assert world.git("show", "--name-only", "--format=%s").split() == ["Update", "GEMINI.md", "GEMINI.md"]
    assert world.git("status", "--short") == "A  staged.txt\n"


async def test_an_index_line_moves_with_its_note_and_keeps_its_words(world):
    write(world.index, "- Never on Fridays; see [deploy](deploy.md).\n")
    note = write(world.memory / "deploy.md", "- Step A.\n")
    async with world.app() as app:
        await app.press("m")
        assert "Move deploy.md and its pointer to" in app.screen
        await app.press("project", "enter", "y")
    assert (read(world.project_file), read(world.index)) == ("- Never on Fridays; see deploy.\n- Step A.\n", "")
    assert not note.exists()


async def test_a_mark_is_on_one_fact_and_never_acts_unseen(world):
    write(world.project_file, "# Web\n- Run tests.\n# Api\n- Run tests.\n- Alone.\n")
    write(world.index, "- other\n")
    async with world.app((80, 24)) as app:
        await app.press("jj", "space", "m", "global", "enter")
        assert (read(world.project_file), read(world.global_file)) == (
            "# Web\n- Run tests.\n# Api\n- Alone.\n",
            "- Run tests.\n",
        )
        await app.press("G", "space", "4", "enter", "d")
        assert (
            "1 marked" in app.screen and "[x] project GEMINI.md:4" in app.screen and "Alone" in read(world.project_file)
        )


async def test_marks_in_another_project_are_not_passed_over(inbox):
    index = inbox.other_project("web", "- a\n") / "MEMORY.md"
    inbox.propose("- a\n- b\n", index, index.parent / ".inbox/private/x.patch")
    write(inbox.global_file, "- seen\n")
    async with inbox.app() as app:
        write(inbox.global_file, "- seen\n- unasked\n")
        await app.notice_disk()
        before = inbox.disk()
        await app.press("space", "I")
        await app.press("Gd")
        assert "one project at a time" in app.said and "All inboxes (5)" in app.screen
    assert inbox.disk() == before


async def test_an_edit_keeps_a_secret_masked_a_fence_closed_and_one_marker(world):
    write(world.project_file, f"- db://u:{SECRET}@h\n\n```\nx\n```\n\n- after\n")
    async with world.app() as app:
        await app.press("e", "home", "- Use ")
        assert SECRET not in app.screen
        await app.press("enter", "je", *["backspace"] * 4, "y", "enter")
    assert read(world.project_file) == f"- Use db://u:{SECRET}@h\n\n```\nxy\n```\n\n- after\n"


async def test_rewording_offers_the_other_copies(world):
    for path in (world.project_file, world.global_file, world.index):
        write(path, "- Use pnpm\n")
    async with world.app() as app:
        await app.press("e", " 9", "enter")
        assert "3 of 3 selected" in app.screen
        await app.press("escape")
        assert "Use pnpm 9" in app.screen
        await app.press("enter", "G", "space", "y")
    assert [read(path) for path in (world.project_file, world.global_file, world.index)] == [
        "- Use pnpm 9\n",
        "- Use pnpm 9\n",
        "- Use pnpm\n",
    ]


async def test_a_change_sent_to_a_new_note_has_the_warnings_of_any_other(inbox):
    async with inbox.app() as app:
        await app.press("m", "new note", "enter", "ports", "enter")
        assert "What it would have replaced stays in MEMORY.md" in app.screen
        await app.press("y")
    assert read(inbox.memory / "ports.md") == "# Ports\n\n- Port 9443.\n"


async def test_a_toast_is_one_line_and_the_advice_comes_once(inbox):
    async with inbox.app((80, 24)) as app:
        await app.press("a")
        assert "/memory reload" in app.said and "`/memory" in app.screen
        await app.press("a")
        assert "/memory" not in app.said
        toast = " ".join(app.screen.split("\n")[-1].split())
        assert toast == "Done: Apply “Lint with Biome.” (MEMORY.md). u undoes it"
