"""Deciding on what verdicts propose."""

import pytest
from answers import CONFIG, NEW, OLD, PORT, answer, ids, rulings, verdict, with_code
from world import SECRET, TOKEN, read, write

from memdeck._core.place import Waiting
from memdeck._features.inbox import review
from memdeck._features.inbox.waiting import proposals_of

STALE = verdict(OLD, "stale", PORT, fix=NEW)


def notes(world, identifier="verdicts"):
    (item,) = (item for item in world.json("inbox", "list") if item["id"] == identifier)
    return " ".join(note for change in item["changes"] for note in change["notes"])


def first_fix(action):
    fixes = proposals_of(action.snapshot)[-1]
    return Waiting(fixes, fixes.changes[0])


def test_a_fix_waits_reaches_the_copies_then_holds_and_undo_brings_it_back(world):
    write(world.project / "web/GEMINI.md", f"* {OLD}\r\n")
    with_code(world, f"- {OLD}\n  - Also in tests.\n")
    write(world.index, f"- {OLD}\n")
    before = world.disk()
    answer(world, STALE, STALE | {"id": ("MEMORY.md", OLD)})
    assert world.disk() == before and world.changes("verdicts") == [("change", NEW)]
    assert "So the code says. src/config.ts:2: port: 9090," in notes(world)
    assert f"+* {NEW}" in world.run("inbox", "show", "verdicts").stdout
    world.run("inbox", "apply", "verdicts")
    assert (read(world.project_file), read(world.index)) == (f"- {NEW}\n  - Also in tests.\n", f"- {NEW}\n")
    assert [fact["verdict"] for fact in world.json("facts", "9090")] == ["holds"] * 3 and not world.json(
        "inbox", "list"
    )
    world.run("undo")
    assert world.disk() == before and world.changes("verdicts") == [("change", NEW)]
    world.run("redo")
    write(world.project / "src/config.ts", "port: 1\n")
    assert rulings(world)[NEW] == "lapsed"


def test_a_fix_that_is_turned_down_keeps_its_fact_until_it_is_asked_about_again(world):
    with_code(world)
    answer(world, STALE)
    world.run("inbox", "discard", "verdicts")
    assert (rulings(world), world.json("inbox", "list"), world.json("forgotten", "list")) == ({OLD: "kept"}, [], [])
    world.run("undo")
    assert rulings(world) == {OLD: "stale"}
    world.run("audit", "keep", OLD)
    answer(world, STALE)
    world.run("inbox", "discard", "verdicts")
    assert rulings(world) == {OLD: "kept"}


def test_a_fix_leaves_the_inbox_when_its_evidence_lapses(world):
    with_code(world)
    answer(world, STALE)
    write(world.project / "src/config.ts", CONFIG.replace("9090", "8080"))
    assert rulings(world) == {OLD: "lapsed"} and world.json("inbox", "list") == []


def test_a_reworded_fix_stays_in_the_inbox_in_the_users_words(world):
    with_code(world)
    answer(world, verdict(OLD, "stale", PORT))
    world.act(lambda action: review.reword(action, first_fix(action), "Port 9090."))
    assert world.changes("verdicts") == [("change", "Port 9090.")] and read(world.project_file) == f"- {OLD}\n"
    assert "stays where its fact is" in world.run("inbox", "apply", "verdicts", "--to", "global", status=1).stderr
    world.run("undo")
    assert world.changes("verdicts") == [("remove", OLD)]


def test_a_copy_that_holds_where_it_stands_is_left(world):
    write(world.project / "web/GEMINI.md", f"- {OLD}\n")
    write(world.project / "web/serve.ts", "listen(8080)\n")
    with_code(world)
    nested = world.json("verify", "--dry-run", "web")[0]["facts"][0]["id"]
    answer(world, STALE, verdict(nested, "holds", {"path": "web/serve.ts", "quote": "8080"}))
    world.run("inbox", "apply", "verdicts")
    assert (read(world.project_file), read(world.project / "web/GEMINI.md")) == (f"- {NEW}\n", f"- {OLD}\n")


def test_needless_says_what_it_saves_and_spares_bans_preferences_children_and_global_memory(world):
    spared = ["Never change the port.", "Change the host", "I prefer port 9090.", "Parent."]
    with_code(
        world,
        "- {}\n- {}\n- {}\n- {}\n  - Child.\n\n## Never\n\n- {}\n".format(NEW, *spared[:1], *spared[2:], spared[1]),
    )
    write(world.global_file, f"- {NEW}\n")
    answer(world, *(verdict(text, "needless", PORT) for text in spared))
    answer(
        world, verdict(world.json("verify", "--dry-run", "--again", "GEMINI.md")[0]["facts"][0]["id"], "needless", PORT)
    )
    assert world.changes("verdicts") == [("remove", NEW)] and "tokens (est.)" in notes(world)
    world.run("inbox", "apply", "verdicts")
    assert NEW not in read(world.project_file) and read(world.global_file) == f"- {NEW}\n"


def test_removing_a_parent_whose_children_have_no_verdict_is_a_harm(world):
    with_code(world, f"- {OLD}\n  - Precious.\n")
    answer(world, verdict(OLD, "stale", PORT))
    assert "1 fact nested below" in world.refused("inbox", "apply", "verdicts")
    answer(world, verdict("Precious.", "stale", PORT))
    world.run("inbox", "apply", "verdicts")
    assert read(world.project_file) == ""


@pytest.mark.parametrize("others", [["B.", "A."], ["B.", "C.", "A."]])
def test_facts_that_repeat_each_other_never_all_go(world, others):
    facts = sorted(others)
    with_code(world, "".join(f"- {fact}\n" for fact in facts))
    answer(world, *(verdict(fact, "repeats", other=other) for fact, other in zip(facts, others, strict=True)))
    while world.changes("verdicts"):
        world.run("inbox", "apply", "verdicts")
    assert "- B.\n" in read(world.project_file) or "- C.\n" in read(world.project_file)
    assert "- A.\n" not in read(world.project_file)


def test_an_exact_repeat_goes_alone_and_one_that_reaches_further_is_a_harm(world):
    with_code(world)
    write(world.index, f"- {OLD}\n")
    answer(world, verdict(("GEMINI.md", OLD), "repeats", other=("MEMORY.md", OLD)))
    assert "does not reach your team" in world.refused("inbox", "apply", "verdicts")
    answer(
        world, verdict(("GEMINI.md", OLD), "unsure"), verdict(("MEMORY.md", OLD), "repeats", other=("GEMINI.md", OLD))
    )
    world.run("inbox", "apply", "verdicts")
    assert (read(world.project_file), read(world.index)) == (f"- {OLD}\n", "")


def test_a_contradiction_is_one_row_and_is_never_settled_with_the_rest(world):
    with_code(world, f"- Use tabs.\n- Use spaces.\n- {OLD}\n")
    pair = (
        verdict("Use tabs.", "contradicts", other="Use spaces."),
        verdict("Use spaces.", "contradicts", other="Use tabs."),
    )
    answer(world, STALE, *pair)
    assert "1 contradiction left" in world.run("inbox", "apply", "verdicts").stderr
    assert world.changes("verdicts") == [("remove", "Use tabs.")] and "Use spaces." in notes(world)
    world.run("inbox", "apply", "verdicts", status=1)
    world.run("inbox", "apply", "verdicts", "--only", "tabs")
    assert rulings(world) == {"Use spaces.": None, NEW: "holds"}


def test_a_fix_gets_the_checks_of_any_proposal(world):
    write(world.project / "src/gone.ts", "x")
    with_code(world, f"- {OLD}\n- Two.\n- Three.\n- Four.\n")
    (world.project / "src/gone.ts").unlink()
    world.commit()
    fixes = {OLD: f"Use {TOKEN}.", "Two.": "Two\u202e.", "Three.": "Mail @nobody now.", "Four.": "See `src/gone.ts`."}
    answer(world, *(verdict(text, "stale", PORT, fix=fix) for text, fix in fixes.items()))
    assert {finding["rule"] for finding in world.json("check")} == {"secret", "hidden-text", "dead-path"}
    assert "import error" in notes(world) and TOKEN not in world.run("inbox", "show", "verdicts").stdout
    world.refused("inbox", "apply", "verdicts", "--only", "8080")


def test_a_fix_keeps_the_secret_that_its_mask_stands_for(world):
    with_code(world, "- X.\n")
    write(world.index, f"- On port 8080 the password is `{SECRET}`.\n")
    (text,) = (text for text in ids(world) if "password" in text)
    answer(world, verdict(text, "stale", PORT, fix=text.replace("8080", "9090")))
    world.run("inbox", "apply", "verdicts")
    assert read(world.index) == f"- On port 9090 the password is `{SECRET}`.\n"


def test_a_verdict_on_a_waiting_change_is_shown_with_it_and_lasts_when_it_is_accepted(world):
    with_code(world, "- X.\n")
    world.propose(f"- {OLD}\n")
    answer(world, STALE)
    assert f"It suggests: {NEW}" in notes(world, ".inbox/private/extraction.patch") and not world.changes("verdicts")
    world.run("inbox", "apply", ".inbox/private/extraction.patch")
    assert world.changes("verdicts") == [("change", NEW)]


def test_deleting_for_good_clears_verdicts_also_from_the_history(world):
    with_code(world, f"- {OLD}\n- Other.\n- Third.\n")
    answer(
        world, STALE | {"reason": "Zebra."}, verdict("Other.", "holds", PORT), verdict("Third.", "repeats", other=OLD)
    )
    world.run("inbox", "apply", "verdicts", "--only", "9090")
    world.run("forget", NEW, "--no-undo", "--yes")
    stored = b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file())
    assert not any(word in stored for word in (b"Zebra", b"listens", b"reworded to fit", b"repeats"))
    write(world.project_file, f"- {OLD}\n- {NEW}\n- Other.\n")
    assert rulings(world) == {OLD: None, NEW: None, "Other.": "holds"}


@pytest.mark.parametrize(
    ("memory", "fix", "written"),
    [
        ("| A | B |\n|---|---|\n| api | 8080 |\n", "| A | B |\n|---|---|\n| api | 9090 |", True),
        ("| A | B |\n|---|---|\n| api | 8080 |\n", "api is on 9090", False),
        ("- Run:\n\n  ```sh\n  serve 8080\n  ```\n", "serve 9090", True),
        ("- Start:\n  - On 8080\n    - Then wait\n", "- On 9090\n  - Then wait", True),
        ("- Start:\n  - On 8080\n    - Then wait\n", "On 9090\n  - Then go", False),
        ("- On 8080, by default.\n", "On 9090 ... (rest unchanged)", False),
        ("- On 8080, by default.\n", "N/A", False),
        ("- On 8080, by default.\n", "Remove this line.", False),
    ],
)
def test_a_sloppy_fix_takes_its_facts_shape_or_is_not_offered(world, memory, fix, written):
    with_code(world, memory)
    (text,) = (fact["text"] for fact in world.json("facts", "8080"))
    answer(world, verdict(text, "stale", PORT, fix=fix))
    world.run("inbox", "apply", "verdicts", status=0 if written else 1)
    assert read(world.project_file) == (memory.replace("8080", "9090") if written else memory)


def test_a_ban_does_not_go_on_a_models_word_alone(world):
    with_code(world, "- Never commit keys.\n- Passwords are hashed.\n")
    assert "it is a ban" in answer(world, verdict("Never commit keys.", "repeats", other="Passwords are hashed."))
    answer(world, verdict("Never commit keys.", "stale", PORT))
    assert "is a ban" in world.refused("inbox", "apply", "verdicts")
