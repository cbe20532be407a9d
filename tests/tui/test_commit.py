"""The palette's commit is the user's own `git commit`."""

from world import not_on_windows, read, write

from memdeck._git import Git
from memdeck._git.commit import commit_only

COMMIT = ("ctrl+p", "commit", "enter", "enter")


def script(path, body):
    write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return path


def committed(world):
    return world.git("show", "--name-status", "--format=", "--no-renames").split()


def moved_to_a_new_file(world):
    """In an earlier run, with other work staged and a memory file edited by hand."""
    write(world.project_file, "- Be kind.\n- Use tabs.\n")
    other = write(world.project / "web/GEMINI.md", "- Web.\n")
    write(world.project / "code.txt", "one\n")
    world.commit()
    write(world.project / "code.txt", "two\n")
    world.git("add", "code.txt")
    write(world.project / "code.txt", "three\n")
    write(other, "- Web, by hand.\n")

    def move(action):
        action.draft.write(world.project_file, "- Be kind.\n- See docs/[s]tyle.md.\n")
        action.draft.write(world.project / "docs/[s]tyle.md", "- Use tabs.\n")
        action.draft.write(world.project / "CLAUDE.local.md", "- Mine.\n")
        return "Move"

    world.act(move, agent="gemini")
    write(world.project / "docs/style.md", "Its name fits the other's as a pattern.\n")


async def test_all_the_files_of_a_change_are_committed_and_nothing_else(world):
    moved_to_a_new_file(world)
    async with world.app() as app:
        await app.press(*COMMIT)
        assert "Committed GEMINI.md, [s]tyle.md" in app.said
    assert committed(world) == ["M", "GEMINI.md", "A", "docs/[s]tyle.md"]
    left = ["MM code.txt", " M web/GEMINI.md", "?? CLAUDE.local.md", "?? docs/style.md"]
    assert world.git("status", "--short").splitlines() == left


async def test_a_deleted_file_is_committed(world):
    write(world.project_file, "- Be kind.\n")
    gone = write(world.project / "docs/old.md", "- Old.\n")
    world.commit()

    def merge(action):
        action.draft.write(world.project_file, "- Be kind.\n- Old.\n")
        action.draft.remove(gone)
        return "Merge"

    world.act(merge)
    async with world.app() as app:
        await app.press(*COMMIT)
    assert committed(world) == ["M", "GEMINI.md", "D", "docs/old.md"]


@not_on_windows("shell scripts")
async def test_a_hook_that_refuses_can_be_read_and_leaves_the_index_as_it_was(world):
    moved_to_a_new_file(world)
    hook = script(world.project / ".git/hooks/pre-commit", "seq 12; echo '[red]Not today' >&2; exit 1")
    before = world.git("ls-files", "--stage"), world.git("rev-parse", "HEAD")
    async with world.app() as app:
        await app.press(*COMMIT[:-1], "Mine", "enter")
        assert "Nothing was committed" in app.screen and "[red]Not today" in app.screen
        assert (world.git("ls-files", "--stage"), world.git("rev-parse", "HEAD")) == before
        hook.unlink()
        await app.press("escape", "enter")
    assert world.git("log", "-1", "--format=%s") == "Mine\n"


@not_on_windows("shell scripts")
def test_the_users_signing_program_runs_and_what_git_prints_is_passed_on(world):
    write(world.project_file, "- a\n")
    world.commit()
    signer = "cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo made-up signature"
    world.git("config", "gpg.program", str(script(world.root / "sign", signer)))
    world.git("config", "commit.gpgSign", "true")
    script(world.project / ".git/hooks/pre-commit", "git diff --cached --name-only -- '*.md'")
    write(world.project_file, read(world.project_file) + "- b\n")
    echoed = []
    commit_only(Git(world.project, world.workspace().env), [world.project_file], "Signed", echoed.append)
    assert "gpgsig made-up signature" in world.git("cat-file", "commit", "HEAD")
    assert b"".join(echoed) == b"GEMINI.md\n"


@not_on_windows("shell scripts")
def test_a_commit_that_is_stopped_after_it_was_made_stands(world):
    world.commit()
    script(world.project / ".git/hooks/post-commit", "kill $PPID")
    commit_only(Git(world.project, world.workspace().env), [write(world.project_file, "- a\n")], "New", None)
    assert committed(world) == ["A", "GEMINI.md"] and world.git("status", "--short") == ""
