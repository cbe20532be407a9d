"""Every write is judged by its effect: memdeck does the right thing, or writes nothing unless it is forced."""

import json

import pytest
from world import PATCH, TOKEN, not_on_windows, read, write

from memdeck._core.place import Place
from memdeck._features.budget.when_needed import choices, shelve
from memdeck._features.writing.action import planned
from memdeck._markdown.bans import ban_over
from memdeck._markdown.document import parse
from memdeck._markdown.markers import generators_header
from memdeck._markdown.outline import section_named

BLOCK = "<!-- DOCGEN:START -->\n## Wiki\n\n- Read the wiki.\n<!-- DOCGEN:END -->\n"
API = "# App\n\n- Stays.\n\n## API\n\n- Handlers return JSON.\n"


def refused(world, *command):
    before = world.disk()
    said = world.run(*command, status=1).stderr
    assert world.disk() == before and "--force" in said
    return said


def startup_text(world, agent):
    return world.run("show", "--agent", agent).stdout


@pytest.mark.parametrize(
    ("source", "arrives", "stays"),
    [
        ("Never:\n\n- Push\n- Skip\n", "- Never:\n  - Push\n", "Never:\n\n- Skip\n"),
        ("- a\n\n**Never:**\n- Push\n", "- **Never:**\n  - Push\n", "- a\n\n"),
        ("- Never do these:\n  - Push\n  - Skip\n", "- Never do these:\n  - Push\n", "- Never do these:\n  - Skip\n"),
        ("## Don'ts\n\n### Git\n\n- Push\n", "- Don'ts:\n  - Push\n", "## Don'ts\n\n### Git\n\n"),
        ("## 禁止事项\n- Push\n", "- 禁止事项:\n  - Push\n", "## 禁止事项\n"),
        ("Niemals:\n- Push\n- Skip\n", "- Niemals:\n  - Push\n", "Niemals:\n- Skip\n"),
        ("## Never\n\nInstead:\n- Push\n", "- Push\n", "## Never\n\nInstead:\n"),
        ("## Do's and Don'ts\n- Push\n", "- Push\n", "## Do's and Don'ts\n"),
        ("## Tokens (never hardcode)\n- Push\n", "- Push\n", "## Tokens (never hardcode)\n"),
        ("## Git (never do these)\n- Push\n", "- Git (never do these):\n  - Push\n", "## Git (never do these)\n"),
        ("- Never do these:\n- Push\n- Skip\n", "- Never do these:\n  - Push\n", "- Never do these:\n- Skip\n"),
        ("- Never use npm here\n  - Push\n", "- Push\n", "- Never use npm here\n"),
    ],
)
def test_a_moved_fact_takes_its_ban_along(world, source, arrives, stays):
    write(world.project_file, source)
    write(world.global_file, "- Be brief\n")
    world.run("move", "Push", "--to", "global")
    assert (read(world.global_file), read(world.project_file)) == (f"- Be brief\n{arrives}", stays)


@pytest.mark.parametrize(
    ("label", "is_ban"),
    [
        ("以下の操作は行わないでください。", True),
        ("<details><summary>Never do</summary>", True),
        ("## Red lines", True),
        ("## Things to avoid in Git", True),
        ("## Errores para evitar", True),
        ("# Project rules - DO NOT DELETE", False),
        ("## Rules (never break these)", False),
        ("## 403 Forbidden errors", False),
        ("## Why we don't use Redux", False),
        ("Never skip these steps:", False),
        ("To avoid conflicts:", False),
        ("Filter the logs to avoid noise:", False),
        ("If you don't have it, run:", False),
        ("Para evitar errores:", False),
        ("## 避免冲突的方法", False),
    ],
)
def test_what_counts_as_a_ban(label, is_ban):
    document = parse(f"{label}\n\n- Push\n")
    assert bool(ban_over(document, document.facts[-1])) == is_ban


def test_a_subsection_of_a_ban_is_no_choice_of_that_ban(world):
    write(world.project_file, "- Test\n- Never do these:\n  - Skip\n- Lint\n\n## Never\n\n### Database\n\n- Drop\n")
    assert "would come under the ban" in refused(world, "move", "Test", "--to", "project", "--under", "Database")
    world.run("forget", "Skip", "--yes")


def test_code_takes_its_ban_along_and_an_item_joins_the_same_ban(world):
    write(world.project_file, "Never run this:\n\n```\nrm -rf /data\n```\n\n## Never\n\n- Push\n")
    write(world.global_file, "Never:\n* Skip\n\nFine.\n")
    world.run("move", "Push", "--to", "global")
    world.run("move", "```\nrm -rf /data\n```", "--to", "global")
    assert read(world.global_file) == "Never:\n* Skip\n* Push\n\nFine.\n\nNever run this:\n\n```\nrm -rf /data\n```\n"


def test_a_subsection_and_a_waiting_change_take_their_ban_along(world):
    write(world.project_file, "## Never\n\n### Git\n\n- Push\n")
    write(world.index, "Never:\n- Skip\n")
    world.propose("Never:\n- Skip\n- Rebase\n")
    world.run("inbox", "apply", PATCH, "--to", "global")
    world.run("section", "move", "GEMINI.md", "Git", "--to", "global")
    assert read(world.global_file) == "- Never:\n  - Rebase\n\n### Never\n\n#### Git\n\n- Push\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# App\n\nNever:\n\n- Push\n", "# App\n- Test\n\nNever:\n\n- Push\n"),
        (
            "- a\n\n## Avoid\n\n- Push\n\n## 禁止\n\n- Skip\n",
            "- a\n- Test\n\n## Avoid\n\n- Push\n\n## 禁止\n\n- Skip\n",
        ),
        ("## Never\n- Push\n", "- Test\n\n## Never\n- Push\n"),
        ("- Never:\n  - Push\n", "- Never:\n  - Push\n- Test\n"),
    ],
)
def test_a_new_fact_keeps_clear_of_a_ban(world, before, after):
    write(world.project_file, before)
    world.run("add", "Test", "--to", "project")
    assert read(world.project_file) == after


def test_what_the_user_asks_of_a_ban_just_happens(world):
    write(world.project_file, "## Never\n\n- Push\n")
    world.run("add", "Skip", "--to", "project", "--under", "Never")
    world.run("add", "Never rebase", "--to", "project")
    world.run("edit", "Push", "Push to main")
    world.run("section", "rename", "GEMINI.md", "Never", "Allowed")
    assert read(world.project_file) == "## Allowed\n\n- Push to main\n- Skip\n- Never rebase\n"


def test_an_inversion_needs_force_which_yes_does_not_imply(world):
    write(world.project_file, "- a\n\nNever:\n\n- Push\n\n## Always\n\n- Test\n")
    assert "“Push” would leave the ban “Never:”" in refused(world, "forget", "Never:", "--yes")
    assert "would leave the ban" in refused(world, "move", "Push", "--to", "project", "--under", "Always")
    assert "would leave the ban" in world.run("forget", "Never:", "--dry-run").stderr
    world.run("forget", "Never:", "--yes", "--force")
    assert "Never" not in read(world.project_file)


def test_a_new_fact_goes_to_the_file_that_loads(world):
    agents, legacy = write(world.project / "AGENTS.md", "- Old\n"), write(world.memory / "GEMINI.md", "- Legacy\n")
    world.run("add", "New", "--to", "project", "--agent", "claude")
    world.run("add", "Mine", "--to", "private", "--agent", "gemini")
    assert (read(agents), read(legacy)) == ("- Old\n- New\n", "- Legacy\n- Mine\n")


@pytest.mark.parametrize(("agent", "name"), [("claude", "CLAUDE.md"), ("codex", "AGENTS.override.md")])
def test_a_new_file_may_not_hide_another_even_from_an_agent_that_was_not_chosen(world, agent, name):
    write(world.project / "AGENTS.md", "- Old\n")
    (world.home / f".{agent}").mkdir()
    assert "would not get “Old”" in refused(world, "add", "New", "--to", name, "--agent", "gemini")


def test_no_line_is_pushed_past_a_cut(world):
    lines = "".join(f"- f{number}\n" for number in range(194))
    write(world.claude_memory / "MEMORY.md", f"## A\n\n{lines}\n## B\n\n- Last\n")
    said = refused(world, "add", "x", "--to", "private", "--agent", "claude", "--under", "A")
    assert "would not get “Last”" in said and "201/200 lines" in said
    world.run("edit", "f1", "g1")


def test_a_file_at_the_top_may_not_push_a_subfolders_past_a_shared_limit(world):
    write(world.home / ".codex/config.toml", "project_doc_max_bytes = 40\n")
    write(world.project / "AGENTS.md", "- Root rule.\n")
    write(world.project / "pkg/AGENTS.md", "- Package rule.\n")
    world.commit()
    said = refused(world, "add", "One rule too many.", "--to", "AGENTS.md")
    assert "Codex CLI in pkg would not get “Package rule.”. It cuts pkg/AGENTS.md" in said
    world.run("add", "Fits.", "--to", "AGENTS.md")


def test_an_import_may_go_along_to_a_file_that_loads_when_needed(world):
    write(world.project / "docs/t.md", "- Imported\n")
    write(world.project / "src/a.ts", "x")
    write(world.project / "CLAUDE.md", "- a\n\n## Testing\n\n- See @docs/t.md\n")
    world.run("section", "move", "CLAUDE.md", "Testing", "--to", "src/CLAUDE.md")
    assert "@../docs/t.md" in read(world.project / "src/CLAUDE.md")


def test_a_link_from_the_project_to_global_memory_does_not_name_the_user(world):
    text = "See [t](#testing).\n\n## Testing\n\n- a\n"
    write(world.project_file, text)
    world.run("section", "move", "GEMINI.md", "Testing", "--to", "global")
    assert read(world.project_file) == "See [t](~/.gemini/GEMINI.md#testing).\n"
    world.run("section", "move", world.global_file, "Testing", "--to", "project")
    assert read(world.project_file).startswith("See [t](#testing).")


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<!-- bv-agent-instructions-v1 -->", "<!-- end-bv-agent-instructions -->"),
        ("<!-- AUTO-MANAGED: build -->", "<!-- END AUTO-MANAGED -->"),
        ("<!-- BEGIN X -->", "<!-- END -->"),
        ("<laravel-boost-guidelines>", "</laravel-boost-guidelines>"),
    ],
)
def test_the_kinds_of_marker(world, opening, closing):
    block = f"{opening}\n\n## Wiki\n\n- Read.\n\n{closing}\n"
    write(world.project_file, f"## Mine\n\n- x\n\n{block}")
    assert not world.findings("damaged") and "another tool writes" in refused(world, "edit", "Read.", "Skim.")
    world.run("section", "delete", "GEMINI.md", "Mine", "--yes")
    assert read(world.project_file) == block


def test_each_part_of_a_generated_file_has_its_own_source(world):
    first, second = write(world.project / ".ruler/a.md", "## A\n\n- a\n\n## B\n\n- b\n"), world.project / ".ruler/s.md"
    write(second, "## Style\n\n- Tabs\n")
    parts = (f"<!-- Source: .ruler/{path.name} -->\n\n{read(path)}" for path in (first, second))
    write(world.project_file, "\n".join(["<!-- Generated by Ruler -->\n", *parts]))
    world.run("add", "New", "--to", "project", "--under", "B")
    assert read(first).endswith("- b\n- New\n")
    world.run("section", "delete", "GEMINI.md", "B", "--yes")
    assert "Left alone" not in world.run("edit", "Tabs", "Spaces").stderr
    assert (read(first).strip(), read(second)) == ("## A\n\n- a", "## Style\n\n- Spaces\n")


@pytest.mark.parametrize(
    ("header", "is_generated"),
    [
        ("# AUTO-GENERATED - DO NOT EDIT. Source: docs/src.md", True),
        ("<!-- 自动生成，请勿手动修改 -->", True),
        ("<!-- Do not edit generated files in src/gen -->", False),
        ("<!-- Originally generated by /init, maintained by hand since -->", False),
        ("Do not edit generated files.", False),
        ("Auto-generated from all feature plans.", False),
    ],
)
def test_what_counts_as_a_generated_file(header, is_generated):
    assert bool(generators_header(parse(f"{header}\n\n- a\n"))) == is_generated


def test_an_import_is_readdressed_and_may_not_stop_resolving(world):
    write(world.project / "RULES.md", "- Keep prod\n")
    write(world.project / "CLAUDE.md", "- w\n- Follow @RULES.md always\n")
    assert "would not get “Keep prod”" in refused(world, "move", "Follow @RULES.md always", "--to", "private")
    assert "would not get “Keep prod”" in refused(world, "edit", "Follow @RULES.md always", "Follow @RULE.md")
    world.run("move", "Follow @RULES.md always", "--to", ".claude/rules/s.md")
    assert "Keep prod" in startup_text(world, "claude")
    assert "would not get “Keep prod”" in world.run("forget", "Follow @../../RULES.md always", "--yes").stderr


def test_facts_that_go_to_a_document_leave_one_pointer(world):
    write(world.project_file, "# App\n\n## Deploy\n\n- a\n- b\n- c\n")
    world.run("move", "a", "--to", "docs/ops.md")
    world.run("move", "b", "--to", "docs/ops.md")
    assert read(world.project_file) == "# App\n\n## Deploy\n\n- c\n- When working on Deploy, read [ops](docs/ops.md).\n"


def test_nothing_goes_to_a_note_while_memory_is_off(world):
    write(world.home / ".claude/settings.json", '{"autoMemoryEnabled": false}')
    write(world.project / "CLAUDE.md", API)
    said = refused(world, "section", "move", "CLAUDE.md", "API", "--to", world.claude_memory / "api.md")
    assert "Auto memory is off" in said


def test_a_move_may_hand_a_fact_to_another_agent_but_not_drop_one_of_its_readers(world):
    (world.home / ".codex").mkdir()
    (world.home / ".claude").mkdir()
    write(world.project / "AGENTS.md", "- a\n- b\n")
    assert "Codex CLI would not get “a”" in refused(world, "move", "a", "--to", world.home / ".claude/CLAUDE.md")
    world.run("move", "b", "--to", "GEMINI.md")


def test_a_pointer_in_a_global_file_does_not_depend_on_the_working_folder(world):
    main = write(world.home / ".codex/AGENTS.md", API)
    world.run("section", "move", main, "API", "--to", main.parent / "docs/api.md")
    assert "[api](~/.codex/docs/api.md)" in read(main)
    world.run("section", "move", main.parent / "docs/api.md", "API", "--to", main)
    assert read(main) == API


def shelved(world, name, kind, answer):
    write(world.project / "src/api/a.ts", "x")
    (world.home / ".claude").mkdir(exist_ok=True)
    write(world.project / name, API)
    snapshot = world.workspace().scan()
    file = snapshot.file_at(world.project / name)
    sections = [Place(file, section_named(file.document, "API", name).block)]
    (choice,) = (each for each in choices(snapshot.agent("claude"), sections) if kind in each.title)
    return planned(snapshot, lambda action: shelve(action, sections, choice, answer))


@pytest.mark.parametrize(
    ("kind", "answer", "harm"),
    [
        ("rule", "src/api/**", ""),
        ("rule", "./src/api/**", ""),
        ("rule", "*.{ts,js}", ""),
        ("rule", "src/apy/**", "No file matches src/apy/**"),
        ("subfolder", "src/api", ""),
        ("subfolder", "src/apy", "There is no folder"),
    ],
)
def test_loading_when_needed_takes_a_place_that_will_be_needed(world, kind, answer, harm):
    plan = shelved(world, "CLAUDE.md", kind, answer)
    assert harm in "".join(plan.harms) and bool(harm) == bool(plan.harms)


def test_loading_when_needed_heeds_exclusions(world):
    write(world.home / ".claude/settings.json", json.dumps({"claudeMdExcludes": ["**/src/**/CLAUDE.md"]}))
    assert "claudeMdExcludes" in shelved(world, "CLAUDE.md", "subfolder", "src/api").harms[0]


def test_loading_when_needed_leaves_a_pointer_for_other_readers(world):
    (world.home / ".codex").mkdir()
    plan = shelved(world, "AGENTS.md", "rule", "src/api/**")
    world.workspace().commit(plan)
    assert not plan.harms and ".claude/rules/api.md" in startup_text(world, "codex")


@pytest.mark.parametrize(
    ("command", "after"),
    [
        (("section", "delete", "GEMINI.md", "Mine", "--yes"), f"# App\n\n{BLOCK}"),
        (("section", "move", "GEMINI.md", "Mine", "--to", "global"), f"# App\n\n{BLOCK}"),
        (("add", "y", "--to", "project", "--under", "Mine"), f"# App\n\n## Mine\n\n- x\n- y\n\n{BLOCK}"),
    ],
)
def test_another_tools_block_is_no_part_of_the_section_above(world, command, after):
    write(world.project_file, f"# App\n\n## Mine\n\n- x\n\n{BLOCK}")
    world.run(*command)
    assert read(world.project_file) == after


@pytest.mark.parametrize(
    "command",
    [
        ("section", "delete", "GEMINI.md", "Wiki", "--yes"),
        ("add", "y", "--to", "project", "--under", "Wiki"),
        ("edit", "Read the wiki.", "Read it."),
        ("replace", "wiki", "docs", "--yes"),
    ],
)
def test_another_tools_block_changes_only_by_force_and_keeps_its_markers(world, command):
    write(world.project_file, f"# App\n\n{BLOCK}")
    assert "another tool writes" in refused(world, *command)
    world.run(*command, "--force")
    assert read(world.project_file).count("DOCGEN") == 2


@pytest.mark.parametrize(
    "header",
    [
        "<!-- AUTO-GENERATED from rules/base.md. DO NOT EDIT -->\n\n",
        "<!-- Generated by Ruler -->\n\n<!-- Source: rules/base.md -->\n\n",
        "<!-- DO NOT EDIT - Edit rules/*.md files instead -->\n",
        "> This file is generated. Do not edit it; edit `rules/base.md`.\n\n",
    ],
)
def test_a_generated_file_changes_with_its_source(world, header):
    source = write(world.project / "rules/base.md", "# Rules\r\n\r\n- a\r\n- b\r\n")
    write(world.project_file, f"{header}# Rules\n\n- a\n- b\n")
    world.run("add", "c", "--to", "project")
    world.run("edit", "a", "z", "--in", "GEMINI.md")
    world.run("forget", "b", "--yes")
    assert (read(source), read(world.project_file)) == (
        "# Rules\r\n\r\n- z\r\n- c\r\n",
        f"{header}# Rules\n\n- z\n- c\n",
    )


def test_a_generated_file_without_a_source_in_the_project_needs_force(world):
    write(world.root / "work/base.md", "- a\n")
    write(world.project_file, "<!-- Generated from ../base.md -->\n\n- a\n")
    assert "Its source was not found" in refused(world, "add", "b", "--to", "project")
    write(world.project_file, "The files in dist/ are generated. Do not edit them.\n\n- a\n")
    world.run("add", "b", "--to", "project")


def test_a_generated_file_is_no_duplicate_of_its_source(world):
    (world.home / ".codex").mkdir()
    facts = "- Format prices with the money helper.\n"
    write(world.project / ".ruler/AGENTS.md", facts)
    write(world.project / "AGENTS.md", facts)
    assert world.findings("duplicate")
    write(world.project / "AGENTS.md", f"<!-- Generated by Ruler -->\n\n<!-- Source: .ruler/AGENTS.md -->\n\n{facts}")
    assert not world.findings("duplicate")


def test_a_secret_enters_git_only_by_force_and_private_text_with_a_word(world):
    write(world.project_file, "- Team\n")
    write(world.project / ".gitignore", "CLAUDE.local.md\n")
    world.commit()
    write(world.index, f"- Token {TOKEN}\n- Plain\n")
    world.propose(f"{read(world.index)}- Also {TOKEN}\n")
    for command in (("move", f"Token {TOKEN}"), ("add", f"Key {TOKEN}"), ("inbox", "apply", PATCH)):
        assert "A secret would enter GEMINI.md" in refused(world, *command, "--to", "project")
    assert "A secret would enter docs/new.md" in refused(world, "add", f"Key {TOKEN}", "--to", "docs/new.md")
    assert "Private text enters git" in world.run("move", "Plain", "--to", "project").stderr
    world.run("add", f"Key {TOKEN}", "--to", "CLAUDE.local.md")


@not_on_windows("modes")
def test_a_move_does_not_widen_rights(world):
    write(world.global_file, f"- a\n- Token {TOKEN}\n\n## Keys\n\n- b\n").chmod(0o600)
    write(world.index, "- c\n").chmod(0o644)
    world.run("section", "move", world.global_file, "Keys", "--to", world.memory / "keys.md")
    assert (world.memory / "keys.md").stat().st_mode & 0o777 == 0o600
    assert "only you can read" in refused(world, "move", f"Token {TOKEN}", "--to", "private")


@pytest.mark.parametrize("place", ["docs/api.md", "note"])
def test_a_section_that_comes_back_leaves_no_file_and_no_pointer(world, place):
    home, away = (
        (world.index, world.memory / "api.md") if place == "note" else (world.project_file, world.project / place)
    )
    write(home, API)
    world.run("section", "move", home, "API", "--to", away)
    world.run("section", "move", away, "API", "--to", home)
    assert read(home) == API and not away.exists()


def test_a_merge_leaves_one_pointer_with_the_children_of_both(world):
    write(world.index, "- [A](a.md) - deploys\n  - child\n- [B](b.md) - tests\n")
    write(world.memory / "a.md", "- fa\n")
    write(world.memory / "b.md", "- fb\n")
    world.run("note", "merge", "a", "b")
    assert read(world.index) == "- [B](b.md) - tests; deploys\n  - child\n"


def test_links_from_other_files_follow_a_heading(world):
    write(world.project_file, "- See [it](docs/ops.md#deploy)\n")
    write(world.project / "docs/ops.md", "# Ops\n\n- o\n\n## Deploy\n\n- d\n")
    world.run("section", "rename", "docs/ops.md", "Deploy", "Release")
    assert read(world.project_file) == "- See [it](docs/ops.md#release)\n"
    world.run("section", "move", "docs/ops.md", "Release", "--to", "project")
    assert read(world.project_file).startswith("- See [it](#release)\n")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("```markdown\n```ts\ngood()\n```\n```\n\n- Rule\n", [5]),
        (f"<!-- DOCGEN:START -->\n\n- Mine\n\n{BLOCK}", [1]),
        ("- Mine\n<!-- END BEADS INTEGRATION -->\n", [2]),
        (f"{BLOCK}\n<!-- BEGIN X v:1 -->\n<!-- END X -->\n<!-- tool v2 -->\n<!-- /tool -->\n", []),
        ("<!-- Start with the tests -->\n<!-- front end -->\n- a\n<!-- END OF FILE -->\n", []),
        ("```\n<!-- DOCGEN:START -->\n```\n", []),
    ],
)
def test_an_open_fence_and_a_lone_marker_are_damage(world, text, lines):
    write(world.project_file, text)
    assert [line for _, line, _ in world.findings("damaged")] == lines
