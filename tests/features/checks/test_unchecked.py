"""Where `check` could not look at something that mattered, it does not pass."""

import json

import pytest
from world import MEMDECK, TOKEN, UNPRIVILEGED, not_on_windows, write

from memdeck._features.checks.evidence import repository
from memdeck._git import past as git_past
from memdeck._text import limits

HOOK = ("--tier", "project", "--isolated")
SOUND = "- `src/kept.ts` has `keptName()`.\n- Use Node.js and TypeScript.\n- We deleted `src/gone.ts`.\n"
STALE = ["- Routes are in `src/gone.ts`.\n", "- Call `goneName()` first.\n", "- Start at gone.ts.\n"]


def with_a_past(world, memory):
    write(world.project_file, memory)
    write(world.project / ".gitignore", "dist/\n")
    write(world.project / "src/kept.ts", "function keptName() {}\n")
    write(world.project / "src/gone.ts", "function goneName() {}\n")
    world.commit()
    world.git("rm", "-q", "src/gone.ts")
    world.commit()


def cloned(world, *options):
    world.git("config", "uploadpack.allowFilter", "true")
    world.git("clone", "-q", "--no-local", *options, ".", world.root / "work/clone")
    return world.root / "work/clone"


def unchecked(world, *options, **more):
    findings = world.json("check", *options, **more)
    assert {finding["rule"] for finding in findings} <= {"unchecked"}
    return " ".join(finding["message"] for finding in findings)


@pytest.mark.parametrize("stale", STALE)
def test_a_shallow_clone(world, stale):
    with_a_past(world, SOUND + stale)
    clone = cloned(world, "--depth=1")
    assert "git fetch --unshallow" in unchecked(world, *HOOK, folder=clone)
    assert "GEMINI.md:4: unchecked" in world.run("check", folder=clone, status=1).stdout
    assert unchecked(world, "--rule", "dead-path", "--rule", "dead-symbol", folder=clone)
    assert unchecked(world, "--rule", "unchecked", folder=clone)
    assert not unchecked(world, "--rule", "secret", folder=clone)
    assert "shallow clone" in world.run("fix", folder=clone).stderr
    world.git("-C", clone, "fetch", "-q", "--unshallow")
    assert [finding["rule"][:5] for finding in world.json("check", folder=clone)] == ["dead-"]


def test_a_shallow_clone_passes_where_history_would_add_nothing(world):
    with_a_past(world, SOUND + "- The bundle is `dist/app.js`.\n")
    assert not unchecked(world, folder=cloned(world, "--depth=1"))


def test_a_depth_that_holds_every_commit_is_not_shallow(world):
    with_a_past(world, "- See `src/never.ts`.\n")
    assert not unchecked(world, folder=cloned(world, "--depth=2"))


def test_a_clone_without_old_contents(world):
    with_a_past(world, STALE[1])
    assert "--filter" in unchecked(world, folder=cloned(world, "--filter=blob:none"))


def test_a_sparse_checkout(world):
    with_a_past(world, STALE[1])
    world.git("sparse-checkout", "set", "docs")
    assert "sparse-checkout disable" in unchecked(world)


def test_a_history_past_the_limit(world, monkeypatch):
    with_a_past(world, STALE[0])
    world.commit()
    monkeypatch.setattr(git_past, "MOST_COMMITS", 1)
    assert repository.LONG_HISTORY.cause in unchecked(world)


@pytest.mark.parametrize("stale", ["", *STALE])
def test_git_refuses_the_checkout(world, stale):
    with_a_past(world, SOUND + stale)
    world.variables["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    said = unchecked(world, *HOOK)
    assert ("dubious ownership" in said and "safe.directory" in said) if stale else not said


@not_on_windows("PATH of a child's own")
def test_git_is_missing(world):
    with_a_past(world, STALE[0])
    world.variables["PATH"] = str(world.home)
    assert "Install git" in unchecked(world)


def test_a_project_without_history_lacks_nothing(world):
    write(world.project_file, "".join(STALE))
    assert not unchecked(world)
    world.git("init", "-q")
    assert not unchecked(world)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("x" * limits.FILE_BYTES + f" {TOKEN}", ["--rule", "secret"], "4 MiB"),
        ("\0\0\0\1" * 99 + f" {TOKEN}", ["--rule", "secret"], "binary"),
        ("\n" * limits.FILE_LINES + "- a\n- a\n", [], "50,000 lines"),
        ("- " + "word " * 5000 + "`src/a.ts`\n", [], "20,000 characters"),
        ("@./a.md\n" * (limits.IMPORTS + 1), ["--rule", "secret"], "imports"),
    ],
    ids=["bytes", "binary", "lines", "fact", "imports"],
)
def test_a_file_past_a_limit(world, text, options, cause):
    write(world.project_file, text)
    assert cause in unchecked(world, *HOOK, *options)
    write(world.project / ".memdeck.yaml", "exclude: [GEMINI.md]\n")
    assert not unchecked(world, *HOOK, *options)


@not_on_windows("modes that forbid reading")
@pytest.mark.parametrize("locked", [".claude/rules", ".claude/rules/a.md"])
def test_what_may_not_be_read(world, locked):
    write(world.project / "CLAUDE.md", "- Be kind.\n")
    write(world.project / ".claude/rules/a.md", f"- {TOKEN}\n")
    (world.project / locked).chmod(0)
    done = world.spawn("check", "--json", *HOOK, program=(*UNPRIVILEGED, MEMDECK))
    (world.project / locked).chmod(0o700)
    (finding,) = json.loads(done.stdout)["findings"]
    assert (finding["rule"], finding["path"]) == ("unchecked", str(world.project / locked))


def test_a_manifest_that_cannot_be_read(world):
    write(world.project / "package.json", '{"dependencies": {"react": "19"}, <<<<<<<')
    for fact, is_unchecked in (("Run `npm run gone`.", True), ("We use React 17.", True), ("Wait 5 days.", False)):
        write(world.project_file, f"- {fact}\n")
        assert ("package.json cannot be read" in unchecked(world)) == is_unchecked


async def test_the_app_lists_it_and_it_can_be_dismissed(world):
    with_a_past(world, "".join(STALE))
    clone = cloned(world, "--depth=1")
    async with world.app(folder=clone) as app:
        await app.press("c")
        assert "Findings (1)" in app.screen and "shallow clone" in app.screen
        await app.press("d")
    assert not unchecked(world, folder=clone)
