"""Secrets are masked in all output, and the masked text is accepted back."""

import json

import pytest
from secret_samples import PASSWORD
from world import PATCH, TOKEN, read, write

from memdeck._text.secrets import MASK

OTHER = "Vq7tL2mx9Rk"
FACT, MASKED = f"The router password is {PASSWORD}.", f"The router password is {MASK}."
TABLE = f"| User | Password |\n|---|---|\n| admin | {PASSWORD} |\n"
READING = ["facts", f"related {TOKEN}", "audit list", "inbox list", "budget"]


@pytest.mark.parametrize("command", [*READING, *(f"{each} --json" for each in READING), f"inbox show {PATCH}"])
def test_output_is_masked_unless_it_is_revealed(world, command):
    write(world.project_file, f"- {FACT}\n- Router token {TOKEN}\n\n## Key {TOKEN}\n\n- a\n\n## More\n\n{TABLE}")
    world.propose(f"- The new router takes {TOKEN}\n")
    printed = world.run(*command.split()).output
    assert TOKEN not in printed and PASSWORD not in printed
    assert TOKEN in world.run(*command.split(), "--reveal").stdout
    assert TOKEN in world.run("--reveal", *command.split()).stdout


def test_only_show_is_exact_in_a_pipe(world):
    write(world.project_file, f"- {FACT}\n")
    assert FACT in world.run("show").stdout


def test_errors_diffs_and_the_history_are_masked(world):
    write(world.project_file, TABLE + "".join(f"| u{n} | - |\n" for n in range(9)) + f"| ops | {OTHER} |\n")
    said = [
        world.run("forget", f"| ops | {OTHER} |", "--dry-run"),
        world.run("forget", f"Nothing has {TOKEN}", status=1),
        world.run("facts", f"--{TOKEN}", status=2),
        world.run("replace", OTHER, "Zk3mP0qw8Tt", "--yes"),
        world.run("history"),
        world.run("history", "--json"),
        world.run("undo", "--dry-run"),
    ]
    for secret in (TOKEN, OTHER, PASSWORD, "Zk3mP0qw8Tt"):
        assert not [each.output for each in said if secret in each.output]
    assert f"| ops | {MASK} |" in said[0].stdout


def test_a_label_is_masked_before_it_is_cut(world):
    fact = f"{'long ' * 7}password: {PASSWORD}"
    write(world.project_file, f"- {fact}\n")
    assert PASSWORD[:3] not in world.run("forget", fact, "--yes").output + world.run("history").output


def test_a_finding_does_not_quote_a_number_that_is_a_password(world):
    write(world.project_file, "- The door passcode is 480913.\n- The door passcode is 771204.\n")
    said = world.run("check", status=1).stdout
    assert f"says {MASK}, not {MASK}" in said and "480913" not in said and "771204" not in said


def test_a_key_that_is_made_from_a_fact_does_not_show_its_password(world):
    store = world.with_bolt(f"## Facts\n- router_password_is_{PASSWORD.lower()} :: {FACT}\n")
    diff = world.run("forget", MASKED, "--dry-run").stdout
    assert str(store) in diff and PASSWORD.lower() not in diff.lower()


def test_a_password_is_masked_where_it_stands_without_its_label(world):
    write(world.project_file, f"- {FACT}\n- Type {PASSWORD} twice.\n")
    assert world.json("facts")[1]["text"] == f"Type {MASK} twice."


def test_a_password_does_not_mask_a_folder_or_a_word_elsewhere(world):
    write(world.project_file, "- DB_PASSWORD=work\n- The work is in work/app.\n")
    facts = world.json("facts")
    assert [fact["text"] for fact in facts] == [f"DB_PASSWORD={MASK}", "The work is in work/app."]
    assert facts[0]["path"] == str(world.project_file)


@pytest.mark.parametrize("text", [f"- {FACT}\n", f"- Deploy with\n  {TOKEN} only.\n", TABLE])
@pytest.mark.parametrize("command", ["why", "traces", "facts", "audit keep", "forget --yes", "forget --yes --no-undo"])
def test_what_facts_prints_is_accepted_back(world, text, command):
    write(world.index, text)
    (fact,) = world.json("facts")
    assert MASK in fact["text"]
    world.run(*command.split(), " ".join(fact["text"].split()))
    assert (world.json("facts") == []) == command.startswith("forget")


def test_a_moved_or_copied_fact_keeps_its_secret(world):
    write(world.index, f"- {FACT}\n")
    world.run("move", MASKED, "--to", "global")
    world.run("add", MASKED, "--to", "private")
    assert FACT in read(world.global_file) and FACT in read(world.index)


def test_an_edit_keeps_the_secret_behind_a_mask(world):
    write(world.index, f"- {FACT}\n")
    assert "part of a mask" in world.run("edit", MASKED, f"Modem password: {MASK[:5]}", status=1).stderr
    world.run("edit", MASKED, f"Modem password: {MASK}")
    world.run("replace", f"password: {MASK}", f"pw: {MASK}", "--yes")
    assert read(world.index) == f"- Modem pw: {PASSWORD}\n"


def test_each_of_several_masks_keeps_its_own_secret(world):
    write(world.index, f"- Live password: {PASSWORD}, test password: {OTHER}\n")
    old = f"Live password: {MASK}, test password: {MASK}"
    assert "unclear which" in world.run("edit", old, f"Try {MASK} or {MASK}", status=1).stderr
    world.run("edit", old, f"Test password: {MASK}, live password: {MASK}")
    assert read(world.index) == f"- Test password: {OTHER}, live password: {PASSWORD}\n"


def test_a_mask_that_fits_two_facts_is_refused(world):
    write(world.index, f"- {FACT}\n")
    write(world.global_file, f"- The router password is {OTHER}.\n")
    before = world.disk()
    said = world.run("forget", MASKED, "--yes", status=1).stderr
    assert "different secrets" in said and f"{world.index}:1" in said and f"{world.global_file}:1" in said
    assert world.disk() == before
    world.run("edit", MASKED, f"Modem password: {MASK}", "--in", world.global_file)
    assert read(world.global_file) == f"- Modem password: {OTHER}\n"


def test_a_masked_heading_and_a_masked_change_are_accepted_back(world):
    write(world.global_file, f"## Key {TOKEN}\n\n- a\n")
    world.run("section", "rename", world.global_file, f"Key ghp_{MASK}", f"Old key ghp_{MASK}")
    assert read(world.global_file) == f"## Old key {TOKEN}\n\n- a\n"
    world.propose(f"- {FACT}\n- Other.\n")
    world.run("inbox", "apply", PATCH, "--only", MASKED)
    assert read(world.index) == f"- {FACT}\n"


def test_a_deleted_fact_can_be_cleared_by_its_masked_text(world):
    write(world.index, f"- a\n- {FACT}\n")
    world.run("forget", MASKED, "--yes")
    assert world.json("traces", MASKED)
    world.run("forget", MASKED, "--yes", "--no-undo")
    assert world.json("traces", PASSWORD) == []
    assert "Give the secret itself" in world.run("traces", MASKED, status=1).stderr


@pytest.mark.parametrize("text", [f"- DB_PASSWORD={PASSWORD}\n", TABLE])
def test_the_forgotten_list_keeps_no_password(world, text):
    write(world.index, text)
    world.run("forget", world.json("facts")[0]["text"], "--yes")
    world.run("history", "--clear")
    assert world.json("traces", PASSWORD) == []


@pytest.mark.parametrize("command", [("history", "--clear"), ("forgotten", "clear", MASKED)])
def test_a_password_that_was_listed_earlier_is_masked_and_can_go(world, command):
    entries = [{"text": text, "how": "deleted", "time": 1.0, "agents": [], "is_global": True} for text in (FACT, "a")]
    stored = write(world.state / "forgotten/global-1.json", json.dumps({"version": 1, "facts": entries}))
    assert [entry["text"] for entry in world.json("forgotten", "list")] == [MASKED, "a"]
    world.run(*command)
    assert [entry["text"] for entry in json.loads(read(stored))["facts"]] == ["a"]


async def test_the_app_masks_a_row_away_from_its_heading(world):
    write(world.project_file, TABLE)
    async with world.app() as app:
        await app.press("/admin")
        assert MASK in app.screen and PASSWORD not in app.screen
