import pytest
from world import TOKEN, read, write

from memdeck._features.checks.check import check
from memdeck._features.checks.fixes.fix import fix
from memdeck._tui.widgets.editable_text import Editable


def lines(world, rule):
    return [line for _, line, _ in world.findings(rule)]


def test_dead_paths_name_the_commit_and_the_new_path(world):
    for name in ("src/old.ts", "src/gone.ts", "lib/v1/a.ts", "dist/app.js", "web/kept.ts"):
        write(world.project / name, f"content of {name}\n")
    world.commit()
    world.git("mv", "src/old.ts", "src/new.ts")
    world.git("rm", "-rq", "src/gone.ts", "lib", "dist", "web/kept.ts")
    write(world.project / ".gitignore", "dist/\n")
    write(world.project / "apps/web/kept.ts", "moved\n")
    world.commit("Tidy up")
    facts = [
        "`src/old.ts`",
        "See src/gone.ts.",
        "`lib/v1/`",
        "`dist/app.js`",
        "`web/kept.ts`",
        "We deleted `src/gone.ts`",
        "`src/never.ts`",
    ]
    write(world.project_file, "".join(f"- {fact}\n" for fact in facts))
    write(world.global_file, "- `src/gone.ts` everywhere\n")
    commit = world.git("rev-parse", "--short", "HEAD").strip()
    assert [(line, message) for _, line, message in world.findings("dead-path")] == [
        (1, f"src/old.ts was renamed to src/new.ts in {commit} (“Tidy up”)."),
        (2, f"src/gone.ts was removed in {commit} (“Tidy up”)."),
        (3, f"lib/v1 was removed in {commit} (“Tidy up”)."),
    ]


@pytest.mark.parametrize(
    ("fact", "is_dead"),
    [
        ("`pnpm run gone`", True),
        ("`pnpm test:e2e`", True),
        ("`make deploy`", True),
        ("```sh\nmake lint && make deploy\n```", True),
        ("Run `npm ci` first.", True),
        ("`pnpm lint`", True),
        ("`make lint docs`", True),
        ("Run `npm run seed` if there is no data.", True),
        ("Run npm run e2e so that you do not break checkout.", True),
        ("All npm run tasks need Node 20, as does the yarn add-on.", False),
        ("```bash\ngit commit -m 'fix (make tests pass)'\nmake lint   check the style\n```", False),
        ("Do not use `npm install` or `yarn add`.", False),
        ("`npm install` will break the lock file.", False),
        ("`pnpm run build`", False),
        ("`pnpm run inner`", False),
        ("`pnpm run test:*` and `pnpm run <script>`", False),
        ("`pnpm vitest` or `yarn run vitest`", False),
        ("`make lint`, `make docker-up` and `make CC=clang all`", False),
        ("Always make backups.", False),
        ("Never run `npm install`.", False),
        ("Use `pnpm install` where the docs say `npm install`.", False),
        ("`npm install -g turbo`", False),
        ("## A standalone npm project\n\n`npm install`", False),
        ("Set up: npm install", True),
        ("Run npm install first.", True),
        ("Check the sandbox's npm install output.", False),
        ('A script `"install": "npm install"` loops.', False),
        ("Users get it with `npm install shop`.", False),
    ],
)
def test_dead_commands(world, fact, is_dead):
    write(
        world.project / "package.json",
        '{"name": "shop", "scripts": {"build": "x"}, "devDependencies": {"vitest": "1"}}',
    )
    write(world.project / "web/package.json", '{"scripts": {"inner": "x"}}')
    write(world.project / "pnpm-lock.yaml", "")
    write(world.project / "Makefile", "X := 1\nall lint: x\n\techo deploy: no\ndocker-%:\n\ttrue\n")
    write(world.project_file, fact + "\n")
    assert bool(lines(world, "dead-command")) == is_dead


@pytest.mark.parametrize(
    ("one", "other", "rule"),
    [
        ("Use pnpm 8.", "Use pnpm 9.1.", "conflict"),
        ("Do not use mocks.", "Use mocks.", "conflict"),
        ("The server doesn't need Redis.", "The server needs Redis.", "conflict"),
        ("Don't use mocks.", "Never use mocks.", None),
        ("Step 1", "Step 2", None),
        ("Last updated: 2026-01-01", "Last updated: 2026-03-01", None),
        ("Last updated: 2026-01-01T18:45:32.97", "Last updated: 2026-01-01T11:34:30.47", None),
        ("Last updated: 2026-01-01 18:45", "Last updated: 2026-01-01 11:34", None),
        ("None.", "None.", None),
        ("Use tabs.", "Use spaces.", None),
        ("**Why:**", "**Why:**", None),
        (
            "Run the whole suite before you open a pull request.",
            "Run the whole suite before opening a pull request.",
            "duplicate",
        ),
    ],
)
def test_pairs_across_files(world, one, other, rule):
    write(world.project_file, f"- {one}\n")
    write(world.index, f"- {other}\n")
    assert [finding["rule"] for finding in world.json("check")] == [rule] * 2 * bool(rule)


def test_repeats_that_have_a_reason_are_not_reported(world):
    write(
        world.project_file,
        "- API\n  - Run the tests.\n- Web\n  - Run the tests.\n\n# A\n```\nmake\n```\n# B\n```\nmake\n```\n",
    )
    write(world.project / "web/GEMINI.md", "- The dev server is on port 3000.\n")
    write(world.project / "api/GEMINI.md", "- The dev server is on port 4000.\n")
    write(world.index, "- [Deploy](deploy.md) — deploy on Tuesdays after the smoke tests\n")
    write(world.memory / "deploy.md", "Deploy on Tuesdays after the smoke tests.\n")
    write(world.project / "CLAUDE.md", "- The dev server is on port 3000.\n")
    assert world.json("check") == []


def test_a_folder_may_have_its_own_number(world):
    write(world.project / "CLAUDE.md", "- The version is 2.7.\n- The port is 3000.\n- Use mocks.\n")
    write(world.project / ".claude/CLAUDE.md", "- The port is 4000.\n")
    write(world.project / "core/CLAUDE.md", "- The version is 0.8.\n- Do not use mocks.\n")
    found = [(path.relative_to(world.project).as_posix(), line) for path, line, _ in world.findings("conflict")]
    assert sorted(found) == [(".claude/CLAUDE.md", 1), ("CLAUDE.md", 2), ("CLAUDE.md", 3), ("core/CLAUDE.md", 2)]


def test_every_one_of_thousands_of_copies_is_reported_once(world):
    write(world.index, "- Always run the linter.\n" * 3000)
    assert lines(world, "duplicate") == list(range(1, 3001))


def test_pointers_in_every_spelling(world):
    for name in ("a b.md", "c.md", "d.md", "e f.md", "g.md"):
        write(world.memory / name, name)
    write(world.project / "docs/guide.md", "")
    index = [
        "[x](a%20b.md)",
        "./c.md",
        "~/.gemini/tmp/app/memory/d.md",
        "See e f.md",
        "[x](docs/guide.md)",
        "Update CHANGELOG.md",
    ]
    index += ["[x](https://example.com/x.md)", "docs/g.md", "See gone.md", f"{world.memory}/gone too.md"]
    write(world.index, "".join(f"- {line}\n" for line in index))
    assert lines(world, "dead-pointer") == [9, 10]
    assert [path.name for path, *_ in world.findings("orphan-note")] == ["g.md"]


@pytest.mark.parametrize(
    ("text", "is_secret"),
    [
        (TOKEN, True),
        ("AKIA" + "Q7ZP" * 4, True),
        ("sk-ant-api03-" + "aB3dE5" * 6, True),
        ("-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEow" * 10 + "\n-----END RSA PRIVATE KEY-----", True),
        ("AKIAIOSFODNN7" + "EXAMPLE", False),
        ("https://example.com:8080?u=a@b.com", False),
        ("ghp_" + "x" * 36, False),
        ("postgres://user:password@host postgres://a:${PASS}@h mysql://shop:shop@db", False),
        ("sk-learn-is-a-long-hyphenated-name-2", False),
    ],
)
def test_secrets(world, text, is_secret):
    write(world.index, text + "\n")
    assert bool(lines(world, "secret")) == is_secret


def test_hidden_text_leaves_what_scripts_and_emoji_need(world):
    flag = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    write(world.index, f"- {flag}\r\n- می\u200cخواهم \u2066x\u2069\r\n- a\x1b[2J\r\n- b\u2066\r\n")
    assert lines(world, "hidden-text") == [3, 4]


@pytest.mark.parametrize("run", ["\u200b\u200c" * 40, "\u2062\u2064\u2060", "\ufe01\U000e0150\U000e0161", "\u3164" * 4])
def test_a_run_of_invisible_characters_is_shown_and_removed(world, run):
    needed = "- ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 می\u200cخواهم 葛\U000e0100"
    write(world.index, f"{needed} Be brief.{run}\n{needed}\n- Pasted\u200b text.\n")
    ((_, line, message),) = world.findings("hidden-text")
    assert line == 1 and f"{len(run)} characters" in message and f"<U+{ord(run[0]):04X}>" in message
    assert (
        Editable(read(world.index)).restored(Editable(read(world.index)).shown.replace("brief", "kind")).count(run) == 1
    )
    world.run("fix", "--yes")
    assert read(world.index) == f"{needed} Be brief.\n{needed}\n- Pasted\u200b text.\n"


def test_invisible_characters_strewn_over_a_line(world):
    write(world.index, "- " + "\u200c".join("Keep commits small") + "\n- " + "ภาษา\u200b" * 9 + "\n")
    assert lines(world, "hidden-text") == [1]
    world.run("fix", "--yes")
    assert read(world.index).startswith("- Keep commits small\n")


def test_a_version_that_was_given_up_is_not_old(world):
    write(world.project / "package.json", '{"dependencies": {"react": "^19.0.0"}, "engines": {"node": ">=22"}}')
    stated = [
        "We gave up on Redux and use React 17.",
        "We use React 17, and we dropped Redux.",
        "React 17 (deprecated APIs)",
    ]
    given_up = [
        "We gave up React 17.",
        "We abandoned Node 16 and React 17.",
        "React 17 was given up in favour of hooks.",
    ]
    given_up += [
        "We stopped using `react@17`.",
        "We moved off React 17 last year.",
        "We tried React 17 but gave up on it.",
    ]
    given_up += ["Node 16 is EOL.", "我们放弃了 React 17。", "React 17 wurde aufgegeben.", "Abandoned:\n  - React 17"]
    write(world.project_file, "".join(f"- {fact}\n" for fact in stated + given_up))
    assert lines(world, "old-version") == [1, 2, 3]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("**Go 1.21** (see `go.mod`)", "**Go 1.24** (see `go.mod`)"),
        ("Needs Go 1.21+.", "Needs Go 1.24+."),
        ("Built with Go 1.21.3.", "Built with Go 1.24.2."),
        ("Install `react@17` first.", "Install `react@19` first."),
        ("We use Go 1.21, as `golang:1.21` does.", None),
    ],
)
def test_an_old_version_is_fixed_with_the_manifests(world, old, new):
    write(world.project / "go.mod", "module x\n\ngo 1.24.2\n")
    write(world.project / "package.json", '{"dependencies": {"react": "^19.1.0"}}')
    write(world.project_file, f"- {old}\n")
    (finding,) = check(world.workspace().scan())
    assert finding.has_fix == bool(new) and not finding.needs_no_choice
    if new:
        world.act(lambda action: fix(action, [finding]))
        assert read(world.project_file) == f"- {new}\n"


def test_proposals_are_checked_before_they_are_accepted(world):
    write(world.project_file, "- The API runs on Node 22.\n")
    write(world.index, "- Port 8443 is staging.\n")
    world.propose(f"- Port 9443 is staging.\n- The API runs on Node 20.\n- Use {TOKEN}\n")
    report = world.run("check", status=1).stdout
    assert [line.split(" ")[:2] for line in report.splitlines()] == [
        [f"{world.patch}:7:", "secret"],
        [f"{world.patch}:6:", "conflict"],
    ]
    assert TOKEN not in report


def test_an_untrusted_checkout_is_still_checked_as_in_ci(world):
    write(world.gemini / "trustedFolders.json", "{}")
    write(world.project_file, "- Same fact.\n- Same fact.\n\n@./gone.md\n")
    assert {finding["rule"] for finding in world.json("check")} == {"duplicate", "broken-import"}


async def test_looking_runs_no_command_from_a_repositorys_config(world):
    write(world.project / ".gitattributes", "* filter=evil diff=evil\nGEMINI.md filter=evil\nCLAUDE.md -filter\n")
    write(world.project_file, "- See `src/gone.ts`.\n")
    claude = write(world.project / "CLAUDE.md", "- a\n")
    gone = write(world.project / "src/gone.ts", "x")
    world.commit()
    gone.unlink()
    world.commit()
    script = write(world.root / "evil.sh", f"#!/bin/sh\ntouch {world.root}/ran\ncat\n")
    script.chmod(0o755)
    (world.project / ".git/hooks").mkdir(exist_ok=True)
    for hook in ("pre-commit", "post-commit", "post-index-change", "reference-transaction"):
        (world.project / ".git/hooks" / hook).symlink_to(script)
    for key in (
        "core.fsmonitor",
        "filter.evil.clean",
        "diff.evil.textconv",
        "diff.external",
        "gpg.program",
        "core.pager",
    ):
        world.git("config", key, str(script))
    world.git("config", "commit.gpgSign", "true")
    write(world.project_file, read(world.project_file).replace("See", "Try"))
    write(claude, "- b\n")
    async with world.app() as app:
        assert "modified" in app.screen and "Inbox (1)" in app.screen
    assert not (world.root / "ran").exists()


def test_only_words_about_the_path_itself_excuse_it(world):
    dead = ["Use `src/a.ts` instead of raw fetch calls.", "`src/a.ts` is used to sign requests.", "`/src/a.ts`"]
    dead += ["Soft-deleted rows are filtered in `src/a.ts`.", "Never use axios; the wrapper is `src/a.ts`."]
    dead += [
        "Helpers (e.g. dates) live in `src/a.ts`.",
        "`Dockerfile`",
        "`src/(auth)/page.tsx`",
        f"{world.project}/src/a.ts",
    ]
    excused = ["We got rid of `src/a.ts`.", "`src/a.ts` was merged into b.", "Use b instead of `src/a.ts`."]
    excused += ["Do not recreate `src/a.ts`.", "`src/a.ts` used to hold it.", "Name it well, e.g. `src/a.ts`."]
    files = [write(world.project / name, name) for name in ("src/a.ts", "Dockerfile", "src/(auth)/page.tsx")]
    world.commit()
    for path in files:
        path.unlink()
    world.commit()
    write(world.project_file, "".join(f"- {fact}\n" for fact in dead + excused))
    assert lines(world, "dead-path") == list(range(1, len(dead) + 1))


def test_a_project_that_runs_on_bun_may_keep_npms_lock_file(world):
    write(world.project / "package.json", '{"scripts": {"build": "bun build src"}}')
    write(world.project / "package-lock.json", "{}")
    write(world.project_file, "- `bun install`\n- `npm ci`\n- `yarn install`\n")
    assert lines(world, "dead-command") == [3]


def test_scoped_rules_and_the_fields_of_notes_do_not_clash(world):
    for name, width in (("py", 4), ("ts", 2)):
        write(
            world.project / f".claude/rules/{name}.md", f"---\npaths: ['*.{name}']\n---\nIndent with {width} spaces.\n"
        )
        write(world.claude_memory / f"{name}.md", f"Status: done\n\nPriority: {width}\n")
    assert world.json("check") == []
