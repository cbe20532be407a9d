"""What meaning is used for, and its cache, with a made-up model."""

import pytest
from answers import answer, verdict
from made_up_model import RECAP, SUMMARY, vector_of
from world import PATCH, TOKEN, mode, read, write

from memdeck._features.inbox.evidence import good_matches
from memdeck._features.meaning import cache
from memdeck._features.meaning.reading import meaning_of
from memdeck._features.search.related import RelatedIndex
from memdeck._markdown.matching import same_key

OTHER = "Deploy on Tuesdays."


@pytest.fixture(autouse=True)
def memory(world):
    write(world.global_file, f"- {RECAP}\n")
    write(world.index, f"- {OTHER}\n")


def related(world, text, **options):
    return [fact["text"] for fact in world.json("related", text, **options)]


def notes(world):
    [item] = [item for item in world.json("inbox", "list") if item["id"] == PATCH]
    return " ".join(item["changes"][0]["notes"])


def is_cached(world, text):
    return any(vector_of(same_key(text)) in path.read_bytes() for path in cache.every(world.state))


def test_another_wording_is_related_and_is_left_alone(world, made_up_model):
    assert related(world, SUMMARY) == [RECAP]
    write(world.index, f"- {SUMMARY}\n")
    assert f"Left alone (related): {world.global_file}:1" in world.run("forget", SUMMARY, "--yes").stderr
    assert read(world.global_file) == f"- {RECAP}\n"


def test_it_is_found_behind_many_facts_and_many_copies_of_the_text(world, made_up_model):
    write(world.index, "".join(f"- Item {number}.\n" for number in range(400)) + f"- {SUMMARY}\n" * 200)
    assert related(world, SUMMARY) == [RECAP]


def test_a_proposal_in_other_words_is_known_and_can_replace_the_fact(world, made_up_model):
    world.propose(f"- {OTHER}\n- {SUMMARY}\n")
    assert f"already known, or at odds: global GEMINI.md:1 says “{RECAP}”" in notes(world)
    snapshot = world.workspace().scan()
    index = RelatedIndex(snapshot.files).with_meaning(meaning_of(snapshot))
    assert [fact.text for _, fact in good_matches(snapshot, index, snapshot.waiting()[0])] == [RECAP]


def test_a_proposal_that_is_a_sentence_of_a_fact_is_known_without_a_model(world):
    world.propose(f"- {OTHER}\n- Do not start the simulator.\n")
    write(world.global_file, "- Do not start the simulator. I will start it myself.\n")
    assert notes(world) == "Already known, as a sentence of global GEMINI.md:1."


def test_what_was_turned_down_is_recognised_in_other_words(world, made_up_model):
    write(world.index, f"- {OTHER}\n- Keep answers short.\n")
    world.run("forget", "Keep answers short.", "--yes")
    world.propose(f"- {OTHER}\n- User prefers concise responses.\n")
    assert "You deleted the related “Keep answers short.”" in notes(world)


def test_check_never_runs_the_model(world, made_up_model):
    write(world.index, f"- {SUMMARY}\n")
    assert world.json("check") == [] == made_up_model.seen


def test_only_new_facts_are_read_and_the_cache_is_private_and_holds_no_text(world, made_up_model):
    write(world.project_file, f"- The token is {TOKEN}\n")
    related(world, RECAP)
    assert len(made_up_model.seen) == 3 and TOKEN.lower() not in " ".join(made_up_model.seen).lower()
    write(world.index, f"- {OTHER}\n- {SUMMARY}\n")
    assert related(world, "Give a rundown") and made_up_model.seen[3:] == [same_key(SUMMARY), "give a rundown"]
    [path] = cache.every(world.state)
    assert is_cached(world, SUMMARY) and not is_cached(world, "Give a rundown")
    assert path.stat().st_mode & 0o777 == mode(0o600) and b"recap" not in path.read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-7],
        lambda data: data[:-7] + bytes([data[-7] ^ 1]) + data[-6:],
        lambda data: b"\x02" + data[1:],
        lambda data: data[:18] + b"\xff" * 4 + data[22:],
    ],
)
def test_a_damaged_cache_or_one_of_a_later_format_is_made_again(world, made_up_model, damage):
    related(world, RECAP)
    [path] = cache.every(world.state)
    write(path, damage(whole := path.read_bytes()))
    assert related(world, SUMMARY) == [RECAP]
    assert path.read_bytes() == whole


def test_another_model_does_not_use_the_vectors_of_the_last(world, made_up_model):
    related(world, RECAP)
    write(made_up_model.folder / "model.onnx", "other")
    related(world, RECAP)
    assert made_up_model.seen.count(same_key(RECAP)) == 2


def test_deleting_for_good_clears_every_wording_in_every_project(world, made_up_model):
    world.other_project("other", "- Lint first.\n")
    related(world, RECAP, folder=world.root / "work/other")
    related(world, RECAP)
    write(world.global_file, f"- {SUMMARY}\n")  # memdeck cannot know that this rewords the other.
    related(world, SUMMARY)
    world.run("forget", SUMMARY, "--no-undo", "--dry-run")
    assert is_cached(world, RECAP) and is_cached(world, SUMMARY)
    world.run("forget", SUMMARY, "--no-undo", "--yes")
    assert is_cached(world, OTHER) and not is_cached(world, RECAP) and not is_cached(world, SUMMARY)


def test_a_fact_of_which_only_the_vector_is_left_can_be_cleared(world, made_up_model):
    related(world, RECAP)
    write(world.global_file, "")
    world.run("forget", "Never said.", "--no-undo", "--yes", status=1)
    world.run("forget", RECAP, "--no-undo", "--yes")
    assert is_cached(world, OTHER) and not is_cached(world, RECAP)


def test_a_fact_that_goes_while_the_model_runs_is_not_cached(world, made_up_model):
    made_up_model.before_each = lambda: write(world.global_file, "")
    related(world, SUMMARY)
    assert same_key(RECAP) in made_up_model.seen and not is_cached(world, RECAP)


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("meaning: false", "turns meaning off"),
        ("meaning: [a]", "neither false, OWNER/MODEL nor"),
        ("meaning: ./model", "neither false, OWNER/MODEL nor"),
        ("meaning: ~/nothing", "needs tokenizer.json"),
        ("meaning: [", "cannot be used"),
        ("meaning: some/model", "memdeck setup model"),
        ("", "memdeck setup model"),
    ],
)
def test_without_a_model_words_serve_and_the_reason_is_given(world, made_up_model, setting, said):
    write(world.home / ".config/memdeck/config.yaml", setting)
    write(world.project / ".memdeck.yaml", f"meaning: '{made_up_model.folder}'\n")
    result = world.run("related", "Deploy on Fridays.")
    assert OTHER in result.stdout and "by words only" in result.stderr and said in result.stderr
    assert made_up_model.seen == []


def test_without_the_extra_setup_says_so(world):
    assert "without its extra `meaning`" in world.run("setup", "model", status=1).stderr


def test_verify_sends_other_wordings_with_a_fact(world, made_up_model):
    write(world.project_file, f"- {SUMMARY}\n")
    [batch] = world.json("verify", "--dry-run", world.project_file)
    assert RECAP in batch["prompt"] and OTHER not in batch["prompt"]


@pytest.mark.parametrize("ruling", ["repeats", "contradicts"])
def test_what_verify_has_paired_is_related_without_a_model(world, ruling):
    write(world.project_file, f"- {SUMMARY}\n")
    assert related(world, RECAP) == []
    answer(world, verdict(SUMMARY, ruling, other=RECAP))
    assert (related(world, RECAP), related(world, SUMMARY)) == ([SUMMARY], [RECAP])
