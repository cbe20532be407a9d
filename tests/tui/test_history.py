"""The history, and what git says of a file."""

from world import read, write


async def test_the_history_undoes_any_entry(world):
    write(world.project_file, "- a\n")
    write(world.global_file, "- b\n")
    async with world.app() as app:
        await app.press("d2", "enter", "dHju")
        assert "undone" in app.screen
    assert (read(world.project_file), read(world.global_file)) == ("- a\n", "")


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


async def test_a_file_in_a_submodule_has_its_git_state(world):
    inner = write(world.project / "lib/GEMINI.md", "- a\n")
    author = "-c", "user.name=Tester", "-c", "user.email=tester@example.com"
    for command in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Start"]):
        world.git("-C", "lib", *command)
    world.git("init", "-q")
    world.git("submodule", "add", "./lib", "lib")
    world.git("submodule", "absorbgitdirs")
    write(world.project_file, "- b\n")
    write(inner, "- a\n- c\n")
    async with world.app() as app:
        assert app.app.state.git_states == {inner: "modified", world.project_file: "untracked"}
        assert app.app.state.blames[app.app.state.snapshot.disk.read(inner)][0].author == "Tester"
