"""What is asked, and in which words."""

import json

from answers import NEW, OLD, PORT, answer, asked, batches, ids, rulings, verdict, with_code
from world import SECRET, TOKEN, write


def sent(world, *options):
    lines = [line for batch in batches(world, *options) for line in batch["prompt"].splitlines()]
    return {fact["text"]: fact for fact in (json.loads(line) for line in lines if line.startswith('{"id"'))}


def test_by_default_the_startup_text_and_waiting_changes_are_asked_about(world):
    with_code(world, "- Loaded.\n")
    write(world.project / "web/GEMINI.md", "- Nested.\n")
    write(world.index, "- Private.\n")
    write(world.memory / "note.md", "- Noted.\n")
    world.propose("- Private.\n- Proposed.\n")
    assert sorted(asked(world)) == ["Loaded.", "Private.", "Proposed."]
    assert sorted(asked(world, "--all")) == ["Loaded.", "Nested.", "Noted.", "Private.", "Proposed."]
    assert asked(world, "web") == asked(world, "web/GEMINI.md") == ["Nested."]
    assert asked(world, world.patch) == ["Proposed."] and len(asked(world, "--limit", "2")) == 2
    assert (
        "not a file of any agent's memory"
        in world.run("verify", write(world.project / "x.md", "- X."), status=1).stderr
    )


def test_batches_hold_about_forty_facts_and_looking_writes_nothing(world):
    with_code(world, "".join(f"- Fact number {number}.\n" for number in range(81)))
    before = world.disk()
    assert [len(batch["facts"]) for batch in batches(world)] == [27, 27, 27]
    assert world.disk() == before and not world.state.exists()


def test_an_id_depends_only_on_the_file_and_the_text(world):
    with_code(world, "- One.\n- Two.\n")
    write(world.index, "- One.\n")
    before = ids(world)
    write(world.project_file, "# Title\n\n- Zero.\n- Two.\n- One.\n")
    assert before.items() <= ids(world).items() and before["GEMINI.md", "One."] != before["MEMORY.md", "One."]


def test_only_what_is_new_or_lapsed_is_asked_again(world):
    with_code(world, f"- {NEW}\n- Be kind.\n- Vague.\n- Kept.\n")
    answer(world, verdict(NEW, "holds", PORT), verdict("Be kind.", "not-checkable"), verdict("Vague.", "unsure"))
    world.run("audit", "keep", "Kept.")
    assert asked(world) == [] and len(asked(world, "--again")) == 4
    assert "Every fact here has a verdict" in world.run("verify").stderr
    write(world.project_file, f"- {NEW}\n- Be very kind.\n- Vague.\n- Kept.\n")
    write(world.project / "src/config.ts", "port: 1,\n")
    assert asked(world) == [NEW, "Be very kind."] and rulings(world)["Be very kind."] is None


def test_a_fact_goes_with_its_heading_its_lead_in_and_its_related_facts(world):
    table = "| Route | Limit |\n|---|---|\n| /login | 5 |\n"
    with_code(world, f"# Shop\n\n## Git\n\nNever:\n\n- Push to main\n  - Even alone\n\n## Limits\n\n{table}\n{OLD}\n")
    write(world.index, f"- {NEW}\n")
    facts = sent(world)
    assert (facts["Push to main"]["heading"], facts["Push to main"]["under"]) == ("Shop > Git", "Never:")
    assert (
        facts["Even alone"]["under"] == "Never:; Push to main" and "Route | Limit" in facts["| /login | 5 |"]["under"]
    )
    assert facts[OLD]["related"] == [{"id": facts[NEW]["id"], "tier": "private", "text": NEW}]
    assert (facts[OLD]["file"], facts[NEW]["file"]) == ("GEMINI.md", "private memory, MEMORY.md")


def test_a_prompt_holds_no_secret_and_nothing_that_an_agent_would_expand(world):
    with_code(world, f"## Key {TOKEN}\n\n- The password is `{SECRET}`.\n- Mail `@.env` and `$deploy`.\n")
    (batch,) = batches(world, "--reveal")
    assert not any(text in batch["prompt"] for text in (SECRET, TOKEN, "@", "$", str(world.root)))
    assert "Mail `@.env` and `$deploy`." in sent(world)
    before = ids(world)
    write(world.project_file, world.project_file.read_text("utf-8").replace(SECRET, "Other-made-up-7x"))
    assert ids(world) == before  # Or guesses at the secret could be tried against its ID.


def test_another_agents_private_memory_goes_only_when_it_is_asked_for(world):
    with_code(world, f"- {OLD}\n")
    write(world.claude_memory / "MEMORY.md", f"- {NEW}\n")
    assert "9090." not in batches(world, "--with", "gemini")[0]["prompt"]
    assert asked(world, "--with", "claude") == asked(world, "--with", "gemini", "--agent", "claude") == [NEW]
    assert sorted(asked(world, "--with", "gemini", "--all")) == [OLD, NEW]
