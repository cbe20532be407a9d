"""What the code and its history prove about a fact."""

import pytest
from world import read, write


def messages(world, rule):
    return [(line, message) for _, line, message in world.findings(rule)]


def lines(world, rule):
    return [line for _, line, _ in world.findings(rule)]


def commit(world, subject, files):
    """Returns the commit as a finding names it."""
    for name, text in files.items():
        if text is None:
            world.git("rm", "-rq", name)
        else:
            write(world.project / name, text)
    world.commit(subject)
    return f"{world.git('rev-parse', '--short=7', 'HEAD').strip()} (“{subject}”)"


def move(world, old, new):
    (world.project / new).parent.mkdir(parents=True, exist_ok=True)
    world.git("mv", old, new)


def test_a_rename_is_followed_to_its_end(world):
    commit(world, "Begin", {"src/a.ts": "content"})
    move(world, "src/a.ts", "src/b.ts")
    first = commit(world, "Rename", {})
    move(world, "src/b.ts", "lib/c.ts")
    commit(world, "Again", {})
    write(world.index, "- It is in `src/a.ts`.\n")
    assert messages(world, "dead-path") == [(1, f"src/a.ts was renamed to src/b.ts in {first}. It is now lib/c.ts.")]
    world.run("fix", "--yes")
    assert read(world.index) == "- It is in `lib/c.ts`.\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("app/a/__init__.py", "tools/.gitkeep"),
        ("app/a/__init__.py", "pkg/__init__.py"),
        ("tests/conftest.py", "pkg/empty.py"),
    ],
)
def test_one_empty_file_is_not_taken_for_another(world, old, new):
    commit(world, "Begin", {old: "", "main.py": "x"})
    gone = commit(world, "Change", {old: None, new: ""})
    write(world.index, f"- It is in `{old}`.\n")
    assert messages(world, "dead-path") == [(1, f"{old} was removed in {gone}.")]


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_empty_file_follows_its_folder_or_keeps_its_name(world, is_committed):
    empty = dict.fromkeys(["old/__init__.py", "old/sub/__init__.py", "old/py.typed", "a/todo.py"], "")
    commit(world, "Begin", {**empty, "old/core.py": "code"})
    move(world, "old", "new")
    move(world, "a/todo.py", "b/todo.py")
    if is_committed:
        commit(world, "Rename", {})
    write(world.index, "- See `old/sub/__init__.py`.\n- Then `a/todo.py`.\n")
    world.run("fix", "--yes")
    assert read(world.index) == "- See `new/sub/__init__.py`.\n- Then `b/todo.py`.\n"


@pytest.mark.parametrize(
    ("written", "new", "fixed"),
    [
        ("cd scripts && ./deploy.sh", "tools/ship.sh", None),
        ("cd scripts && sh deploy.sh", "tools/ship.sh", None),
        ("./deploy.sh", "tools/ship.sh", None),
        ("cd scripts && ./deploy.sh", "scripts/ship.sh", "cd scripts && ./ship.sh"),
        ("./scripts/deploy.sh", "tools/ship.sh", "./tools/ship.sh"),
        ("deploy.sh", "tools/ship.sh", "tools/ship.sh"),
    ],
)
def test_a_path_from_a_folder_that_the_file_has_left_is_left_to_the_user(world, written, new, fixed):
    commit(world, "Begin", {"scripts/deploy.sh": "echo", "scripts/other.sh": "other"})
    move(world, "scripts/deploy.sh", new)
    write(world.index, f"- Deploy with `{written}`.\n")
    assert lines(world, "dead-path") == [1]
    world.run("fix", "--yes")
    assert read(world.index) == f"- Deploy with `{fixed or written}`.\n"


def test_a_new_path_is_not_written_where_it_would_make_a_duplicate(world):
    commit(world, "Begin", {"web/src/util.ts": "content"})
    move(world, "web/src/util.ts", "shared/util.ts")
    text = "- Helpers are in `web/src/util.ts`.\n- Helpers are in `shared/util.ts`.\n"
    write(world.index, text)
    world.run("fix", "--yes")
    ((_, message),) = messages(world, "dead-path")
    assert read(world.index) == text and message.endswith("The same fact is there already with the new path.")


def test_a_staged_rename_blames_no_commit(world):
    commit(world, "Begin", {"src/old/a.ts": "a", "src/old/b.ts": "b"})
    commit(world, "Unrelated", {"src/old/b.ts": None})
    move(world, "src/old", "src/new")
    write(world.index, "- Look in `src/old/`.\n")
    assert messages(world, "dead-path") == [(1, "src/old was renamed to src/new, and that is not committed yet.")]


def test_the_fix_for_a_renamed_folder_reaches_every_mention(world):
    commit(world, "Begin", {f"src/old/{name}.ts": name * 50 for name in ("a", "b", "dropped")})
    commit(world, "Drop", {"src/old/dropped.ts": None})
    move(world, "src/old", "src/new")
    commit(world, "Rename", {})
    text = (
        "## The {0}/ folder\n\n- `{0}/a.ts` calls `{0}/b.ts`, not `other/src/old/a.ts`.\n- **{0}/a.ts** is first.\n"
        "- Tests are `{0}/**/*.test.ts`, pages `./{0}/<name>.ts`.\n- [B]({0}/b.ts) sits by `src/old/dropped.ts`.\n"
        "- On 2026-01-05 we wrote `src/old/a.ts`.\n\n```sh\ncat {0}/a.ts\nls {0}/\n```\n"
    )
    note = "---\ndescription: about {0}/a.ts\n---\n\n入口在{0}/a.ts里。\n"
    write(world.project_file, text.format("src/old"))
    write(world.index, "- [Note](note.md)\n")
    write(world.memory / "note.md", note.format("src/old"))
    assert "The old path stays on 1 line that this does not fix: GEMINI.md:7." in world.run("fix", "--yes").stderr
    assert read(world.project_file) == text.format("src/new")
    assert read(world.memory / "note.md") == note.format("src/new")
    assert [message.split(" in ")[0] for _, message in messages(world, "dead-path")] == [
        "src/old/dropped.ts was removed"
    ]


def test_a_folders_name_stays_where_it_is_a_word(world):
    commit(world, "Begin", {"docs/a.md": "a"})
    move(world, "docs", "manual")
    commit(world, "Rename", {})
    write(world.index, "- The docs are in `docs/`.\n")
    world.run("fix", "--yes")
    assert read(world.index) == "- The docs are in `manual/`.\n"


@pytest.mark.parametrize(
    ("ignore", "is_dead"),
    [
        ("dist\r\n\r\n", True),
        ("*\n!*/\n!.gitignore\n!*.py\n", True),
        ("/*\n!/.gitignore\n!/keep.py\n", True),
        ("tools/\n", False),
        ("tools/*\r\n", False),
        ("*.sh\n", False),
    ],
)
def test_only_a_file_that_is_ignored_on_purpose_is_excused(world, ignore, is_dead):
    commit(world, "Begin", {"tools/seed.sh": "x", "keep.py": "k"})
    commit(world, "Drop", {"tools": None, ".gitignore": ignore})
    write(world.index, "- Seed with `tools/seed.sh`.\n- Scripts are in `tools/`.\n")
    assert lines(world, "dead-path") == ([1, 2] if is_dead else [])


def test_a_path_through_a_link_does_not_hide_that_another_is_ignored(world):
    commit(world, "Begin", {"lib/a.py": "a", "out/b.py": "b", "c.py": "c", "real/d.py": "d"})
    commit(world, "Drop", {"lib": None, "out": None, "c.py": None, ".gitignore": "out/\n"})
    (world.project / "lib").symlink_to("real")
    write(world.index, "- `lib/a.py`\n- `out/b.py`\n- `c.py`\n")
    assert lines(world, "dead-path") == [1, 3]


def test_a_short_name_may_mean_something_else(world):
    files = {"llama.cpp": "x", "water.dat": "y", "projects/a.txt": "z", "load.py": "open('water.dat')"}
    commit(world, "Begin", files)
    commit(world, "Drop", {"llama.cpp": None, "water.dat": None, "projects": None})
    commit(world, "Remember", {"GEMINI.md": "- It runs on llama.cpp.\n- Keep notes in `projects/`.\n"})
    write(world.index, "- The game's water.dat has 307 quads.\n")
    assert lines(world, "dead-path") == []


def test_a_private_note_is_not_gone_because_git_lost_its_copy(world):
    commit(world, "Begin", {"memory/deploy.md": "x", "run.sh": "y"})
    commit(world, "Drop", {"memory": None, "run.sh": None})
    write(world.index, "- See `deploy.md`.\n\n```sh\n# Wrong\nmake\n# Right\n./run.sh\n```\n")
    write(world.memory / "deploy.md", "Tuesdays.\n")
    assert lines(world, "dead-path") == [7]


EXCUSES = [
    "- {} 已删除。",
    "- {} は削除されました。",
    "- {} 파일은 삭제되었습니다.",
    "- {} fue eliminado.",
    "- {} foi removido.",
    "- {} a été supprimé.",
    "- {} wurde gelöscht.",
    "- Файл {} удалён.",
    "- {} er fjernet.",
    "- {}（存在時）を実行。",
    "- An override, dropped along with {}.",
    "- Bruk `proxy` (ikke {}).",
    "- ~~Use {}.~~",
    "- {} → something else",
    "- Wrote {} in a1b2c3d.",
    "- Since v2.1 there is {}.",
    "- [x] Write {}",
    "**Step 2 DONE:** wrote {}.",
    "Shipped on 2026-03-04:\n\n- {}",
    "# March 4, 2026\n\n## Work\n\n- {}",
    "## Changelog\n\n- {}",
    "## Session 12\n\n- {}",
    "- The sibling repo has {}.",
    "- Name it well, por ejemplo {}.",
    "- There is no `other` / {} here.",
    "- Name it well, e.g. one.py, {}.",
    "| Kind | Style | Name |\n|---|---|---|\n| Modules | snake_case | {} |",
    "**Completed this session:**\n\n- {}",
    "- It broke when {} was introduced.",
    "```sh\n# ❌ Too clunky\ncd app\n{}\n```",
    "- Never create a job ({}).",
    # Stories of past work, with no date.
    "- The reviewer caught a typo in {} on the first pass.",
    "- {} was hanging on empty input.",
    "- While looking at {}, I found the leak.",
    "- Added {} for the nightly job.",
    "- **Retry:** fixed the loop around {}.",
    "- 当时 {} 会卡住。",
    "We also changed these:\n\n- {}",
    "## The importer (complete)\n\n- {}",
    "## What was done\n\n- {}",
    # Illustrations, with no "for example".
    "- Wrap it in {} or similar.",
    "| Kind | Example | Owner |\n|---|---|---|\n| Job | {} | Ops |",
    "| Rule | File naming |\n|---|---|\n| One job each | {} |",
]
PRESENT = [
    "## Current setup (v4.3.0)\n\n- It has {}.",
    "- Es gibt {}.",
    "- If the build crashed, try {}.",
    "- Implemented with {}.",
    "- It was slow; now it has {}.",
    "- {} — retries what was refused.",
    "- We keep {}.",
    "| Tool | Example |\n|---|---|\n| {} | nightly |",
    "## Complete guide\n\n- It has {}.",
]


def test_history_examples_and_other_repositories_are_left_alone(world):
    manifest = '{"scripts": {%s}, "dependencies": {"astro": "%d.0.0"}}'
    commit(world, "Begin", {"ops/sync.py": "def sync_all(): ...\n", "package.json": manifest % ('"sync": "x"', 5)})
    commit(world, "Drop", {"ops": None, "package.json": manifest % ("", 6)})
    for subject in ("`ops/sync.py`", "`sync_all()`", "`npm run sync`", "Astro 5"):
        texts = [*EXCUSES, *PRESENT]
        names = [f"note-{number}.md" for number in range(len(texts))]
        write(world.index, "".join(f"- {name}\n" for name in names))
        for name, text in zip(names, texts, strict=True):
            write(world.memory / name, text.format(subject) + "\n")
        for record in (
            "a-2026-03-04.md",
            "a_20260304.md",
            "change_log.md",
            "../../../../../work/app/archive/GEMINI.md",
        ):
            write(world.memory / record, f"- It has {subject}.\n")
        stale = [f["path"] for f in world.json("check") if f["rule"].startswith(("dead-", "old-"))]
        assert sorted(stale) == sorted(str(world.memory / name) for name in names[len(EXCUSES) :]), subject


def test_a_note_may_speak_of_a_script_that_this_project_never_had(world):
    commit(world, "Begin", {"package.json": '{"scripts": {"seed": "x"}}'})
    commit(world, "Drop", {"package.json": "{}"})
    write(world.index, "- note.md\n- `cd ~/site && npm run publish`\n")
    write(world.memory / "note.md", "- `npm run book:sync` mirrors the book.\n- `npm run seed` fills it.\n")
    assert [(path.name, line) for path, line, _ in world.findings("dead-command")] == [("note.md", 2)]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "class CartTotal:\n    pass\n"),
        ("a.ts", "export const CartTotal = () => 1\n"),
        ("a.js", "class Cart {\n  async CartTotal(items) {\n  }\n}\n"),
        ("a.go", "func (c *Cart) CartTotal() int {\n}\n"),
        ("a.rs", "pub(crate) struct CartTotal;\n"),
        ("A.java", "class A {\n    public static int CartTotal(int a) {\n}}\n"),
    ],
)
def test_a_symbol_that_is_gone_is_found_from_private_memory(world, name, source):
    commit(world, "Begin", {name: source})
    removal = commit(world, "Simplify", {name: "\n", "NOTES.MD": "CartTotal"})
    write(world.index, "- Sums come from `CartTotal`.\n")
    assert messages(world, "dead-symbol") == [
        (1, f"CartTotal was removed from {name} in {removal}, and no code has it now.")
    ]


def test_a_symbol_is_followed_to_the_commit_that_removed_it(world):
    source = "def cart_total(): ...\n"
    commit(world, "Begin", {"a.py": source, "GEMINI.md": "- Call `cart_total()`.\n"})
    commit(world, "Move", {"a.py": "\n", "b.py": source})
    commit(world, "Edit", {"b.py": source + "x = 1\n"})
    removal = commit(world, "Remove", {"b.py": "x = 1\n"})
    commit(world, "Later", {"b.py": "x = 2\n"})
    assert messages(world, "dead-symbol") == [
        (1, f"cart_total was removed from b.py in {removal}, and no code has it now.")
    ]


def test_a_symbol_must_have_been_the_projects_own_when_it_was_written_down(world):
    sources = {
        "a.py": "from x import only_used\nonly_used()\ndef still_called(): ...\ndef early_name(): ...\n",
        "examples/a.py": "def sample_name(): ...\n",
        "tests/test_a.py": "def mocked_name(): ...\n",
    }
    commit(world, "Begin", sources)
    commit(world, "Drop", {"a.py": "still_called()\n", "examples": None, "tests": None})
    commit(world, "Remember", {"GEMINI.md": "- The library has `early_name`.\n"})
    write(world.index, "- `only_used`\n- `still_called`\n- `sample_name`\n- `mocked_name`\n")
    assert lines(world, "dead-symbol") == []


def test_a_symbol_in_a_very_large_source_file_is_still_there(world):
    source = "def cart_total(): ...\n"
    commit(world, "Begin", {"a.py": source})
    commit(world, "Grow", {"a.py": source + "x = 1\n" * 300_000})
    write(world.index, "- Call `cart_total()`.\n")
    assert lines(world, "dead-symbol") == []


def test_an_example_covers_its_whole_code_span(world):
    commit(world, "Begin", {"a.py": "def cart_total(): ...\n"})
    commit(world, "Drop", {"a.py": "\n"})
    write(world.index, "- Expose sums (e.g. `int cart_total`).\n- Call `shop.cart_total(items)`.\n")
    assert lines(world, "dead-symbol") == [2]


def test_a_removal_that_is_not_committed_is_said_to_be_so(world):
    commit(world, "Begin", {"a.py": "def cart_total(): ...\n", "GEMINI.md": "- Call `cart_total()`.\n"})
    write(world.project / "a.py", "\n")
    assert "by a change that is not committed yet" in messages(world, "dead-symbol")[0][1]


def test_old_versions(world):
    package = (
        '{"dependencies": {"next": "^15.2.3", "react": "19.1.0", "tailwindcss": "~4.0"}, "engines": {"node": ">=22"}}'
    )
    write(world.project / "package.json", package)
    write(world.project / "pyproject.toml", '[project]\nrequires-python = ">=3.12"\ndependencies = ["django~=5.1"]\n')
    write(world.project / "go.mod", "module x\n\ngo 1.24\n")
    write(world.project / "Cargo.toml", '[dependencies]\naxum = { version = "0.8" }\n')
    write(world.project / "old/package.json", '{"dependencies": {"vue": "2.7.0"}}')
    write(world.project / "new/package.json", '{"dependencies": {"vue": "3.5.0"}}')
    write(world.project / "broken/Cargo.toml", "[")
    stale = ["Next.js 14", "**Tailwind CSS**: v3.4", "Python 3.10+", "Node >= 20", "Django 4.2", "Go 1.21", "axum 0.7"]
    stale += ["`react@18`", "A React 18 app"]
    fine = ["Next.js 15.2.1", "React 18+", "React 20", "Vue 2", 'Ask "what is new in the React 17 release".']
    fine += ["Hooks exist since React 16.", "React 18 or 19", "It is incompatible with plugins (React 17).", "Rails 4"]
    fine += ["Format with Next (14 spaces)", "React: 0 errors", "Plan the next 3 moves.", "Next 14 days"]
    write(world.index, "".join(f"- {fact}\n" for fact in stale + fine))
    found = messages(world, "old-version")
    assert [line for line, _ in found] == list(range(1, len(stale) + 1))
    assert found[0][1] == "package.json has next ^15.2.3, not 14."


def test_many_targets_that_the_project_never_had_are_another_projects(world):
    commit(world, "Begin", {"Makefile": "lint:\nseed:\n"})
    commit(world, "Drop", {"Makefile": "lint:\n"})
    write(world.project_file, "```sh\nmake up\nmake down\nmake shell\nmake seed\n```\n\n- Ship with `make release`.\n")
    assert lines(world, "dead-command") == [5, 8]


def commit_at(world, time, files):
    world.variables["GIT_COMMITTER_DATE"] = f"{time} +0000"
    commit(world, "Work", files)


def test_in_a_history_of_moments_no_file_is_fleeting(world):
    commit_at(world, "2025-06-01 10:00:00", {"PLAN.md": "plan"})
    commit_at(world, "2025-06-01 10:00:00", {"PLAN.md": None})
    commit_at(world, "2025-06-01 10:00:01", {"a.py": "pass"})
    write(world.index, "- Read `PLAN.md` first.\n")
    assert lines(world, "dead-path") == [1]


def test_a_working_file_that_slipped_into_git_is_not_missed(world):
    commit_at(world, "2025-01-01 10:00:00", {"DESIGN.md": "design"})
    commit_at(world, "2025-06-01 10:00:00", {"TASK.md": "task", "tool.py": "tool"})
    commit_at(world, "2025-06-01 11:00:00", {"TASK.md": None, "DESIGN.md": None, "tool.py": None})
    write(world.index, "- Write your steps to `TASK.md`.\n- Read `DESIGN.md` first.\n- Start `tool.py` by hand.\n")
    assert lines(world, "dead-path") == [2, 3]


def test_a_name_that_is_said_to_be_absent_is_not_missed(world):
    commit(world, "Begin", {"a.py": "def load_rows(): ...\n"})
    commit(world, "Drop", {"a.py": "pass\n"})
    write(world.index, "- It streams, so no separate `load_rows` is needed.\n- Begin with `load_rows`.\n")
    assert lines(world, "dead-symbol") == [2]


def test_an_uncommitted_deletion_counts_for_any_kind_of_file(world):
    commit(world, "Begin", {"site/page.html": "page", "site/app.py": "def load_rows(): ...\n"})
    (world.project / "site/page.html").unlink()
    write(world.project / "site/app.py", "pass\n")
    write(world.index, "- Open `site/page.html`.\n- Begin with `load_rows`.\n")
    assert messages(world, "dead-path") == [(1, "site/page.html is deleted, and that is not committed yet.")]
    assert lines(world, "dead-symbol") == [2]


def test_a_folder_of_session_notes_is_a_record(world):
    commit(world, "Begin", {"src/a.ts": "a", "src/b.ts": "b"})
    commit(world, "Drop", {"src/a.ts": None})
    write(world.index, "- [One](sessions/one.md)\n- [Two](topics/two.md)\n")
    write(world.memory / "sessions/one.md", "- Tidied `src/a.ts`.\n")
    write(world.memory / "topics/two.md", "- Routes are in `src/a.ts`.\n")
    assert [path.name for path, _, _ in world.findings("dead-path")] == ["two.md"]


def test_an_example_for_other_projects_and_a_path_called_outdated_are_left_alone(world):
    write(world.project / "package.json", '{"scripts": {"test": "x"}}')
    old = write(world.project / "src/old.ts", "x")
    world.commit()
    old.unlink()
    world.commit()
    for folder in ("examples", ".agents/skills/ui", "_archived_web", "web"):
        write(world.project / folder / "GEMINI.md", "- Run `npm run storybook`.\n")
    write(world.project_file, "- `src/old.ts` is outdated.\n")
    assert [(each["rule"], each["path"]) for each in world.json("check")] == [
        ("dead-command", str(world.project / "web/GEMINI.md"))
    ]


@pytest.mark.parametrize("folder", ["my tools", "it's", "tools(old)"])
def test_a_new_path_that_needs_quoting_is_named_and_left_to_the_user(world, folder):
    commit(world, "Begin", {"tools/run.py": "content"})
    move(world, "tools", folder)
    commit(world, "Rename", {})
    text = "- Run `python tools/run.py --all`.\n- Read [it](tools/run.py).\n"
    write(world.project_file, text)
    assert [f"renamed to {folder}/run.py" in message for _, message in messages(world, "dead-path")] == [True, True]
    world.run("fix", "--yes", status=None)
    assert read(world.project_file) == text


def test_the_end_of_a_path_with_a_space_is_not_dead(world):
    commit(world, "Begin", {"tools/run.py": "content"})
    move(world, "tools", "bin/my old tools")
    commit(world, "Rename", {})
    write(world.index, "- Run `bin/my old tools/run.py`.\n- Or `my old tools/`.\n- Then `python tools/run.py`.\n")
    assert lines(world, "dead-path") == [3]


def test_a_path_from_a_nested_file_stays_relative_to_it(world):
    text = "- Helpers are in `{0}`.\n- See [them]({0}).\n"
    commit(world, "Begin", {"web/util.ts": "content", "web/GEMINI.md": text.format("./util.ts")})
    move(world, "web/util.ts", "lib/helpers.ts")
    commit(world, "Move", {})
    world.run("fix", "--yes")
    assert read(world.project / "web/GEMINI.md") == text.format("../lib/helpers.ts")


def test_a_file_that_the_program_writes_is_not_missed(world):
    outputs = {"data/state.json": "{}", "cache/page.bin": "x", "docs/report.md": "r", "data/seed.json": "[]"}
    program = 'save(root / "data" / "state.json")\nkeep("./cache/")\n# Once read seed.json.\nrun("tools/old.py")\n'
    commit(world, "Begin", {**outputs, "tools/old.py": "old", "main.py": program})
    commit(world, "Drop", dict.fromkeys([*outputs, "tools/old.py"]))
    facts = ["State is in `data/state.json`.", "Pages are in `cache/`.", "Each run writes `docs/report.md`."]
    facts += ["Read `docs/report.md`.", "Seeds are in `data/seed.json`.", "It generates `tools/old.py`."]
    write(world.index, "".join(f"- {fact}\n" for fact in facts))
    assert lines(world, "dead-path") == [4, 5, 6]


def test_the_version_that_a_dependency_brings_is_not_the_projects(world):
    write(world.project / "package.json", '{"devDependencies": {"vite": "^7.0.0", "vitepress": "^1.6.0"}}')
    fine = ["`vitepress` still uses Vite 5.", "VitePress 1.6 depends on `vite@5`.", "Mind VitePress's Vite 5."]
    fine += ["The docs get Vite 5 (via vitepress).", "The docs tool pulls in Vite 5.", "Vite 5 is a transitive one."]
    stale = ["The shop uses Vite 5.", "VitePress and Vite 5.", "Serve Vite 5 via Docker."]
    write(world.index, "".join(f"- {fact}\n" for fact in stale + fine))
    assert lines(world, "old-version") == [1, 2, 3]


def test_a_code_block_of_invented_paths_is_an_illustration(world):
    commit(world, "Begin", {"ui/theme.ts": "theme", "ui/main.ts": "main"})
    commit(world, "Drop", {"ui/theme.ts": None})
    write(world.index, "```\nui/theme.ts\nshop/theme.ts\n```\n\n```\nui/theme.ts\nui/main.ts\nshop/theme.ts\n```\n")
    assert lines(world, "dead-path") == [7]


def test_an_argument_in_a_snippet_is_an_illustration(world):
    commit(world, "Begin", {"a.py": "def on_get(): ...\n"})
    commit(world, "Drop", {"a.py": "\n"})
    write(world.index, "- Register with `route(on_get, {})`.\n- Call `app().on_get(request)`.\n")
    assert lines(world, "dead-symbol") == [2]


def test_a_packages_name_is_not_its_former_folder(world):
    commit(world, "Begin", {"packages/@shop/core/index.ts": "content"})
    move(world, "packages/@shop/core", "packages/core")
    commit(world, "Flatten", {})
    write(world.index, "- Import from `@shop/core`.\n- It lives in `packages/@shop/core/`.\n")
    world.run("fix", "--yes")
    assert read(world.index) == "- Import from `@shop/core`.\n- It lives in `packages/core/`.\n"


def test_a_symbol_that_moved_into_a_dependency_is_not_dead(world):
    commit(world, "Begin", {"a.py": "class SvgError: ...\n", "b.py": "class PngError: ...\n"})
    commit(world, "Extract SVG into a standalone package", {"a.py": None})
    commit(world, "Drop PNG", {"b.py": None})
    write(world.index, "- Catch `SvgError`.\n- Catch `PngError`.\n")
    assert lines(world, "dead-symbol") == [2]


def test_a_path_that_the_fact_itself_makes_or_only_likens_to_is_not_missed(world):
    commit(world, "Begin", {"build/jobs/a.ts": "a", "sync.py": "sync"})
    commit(world, "Drop", {"build": None, "sync.py": None})
    making = "```sh\nmkdir -p build/jobs/<name>\ncp x build/jobs/<name>/\n```\n\n"
    write(world.index, making + "- Keep to `sync.py`-style loops.\n- Look in `build/jobs/`.\n")
    assert lines(world, "dead-path") == [7]


def test_one_folders_minimum_binds_only_that_folder(world):
    write(world.project / "proxy/package.json", '{"engines": {"node": ">=20"}}')
    for folder in (world.project, world.project / "proxy"):
        write(folder / "GEMINI.md", "- It runs with Node 18+.\n")
    assert [path for path, _, _ in world.findings("old-version")] == [world.project / "proxy/GEMINI.md"]


def test_a_sample_may_have_commands_that_this_project_never_had(world):
    commit(world, "Begin", {"package.json": '{"scripts": {"seed": "x"}}', "pnpm-lock.yaml": ""})
    commit(world, "Drop", {"package.json": "{}"})
    write(world.project_file, "## CI 設定例\n\n```sh\nnpm ci\nnpm run names\nnpm run seed\n```\n")
    assert lines(world, "dead-command") == [6]
