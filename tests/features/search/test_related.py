"""Which facts are related to a text."""

import gc
import weakref

import pytest
from world import write

from memdeck._features.search.related import RelatedIndex


def related(world, text):
    return [found.located.fact.text for found in RelatedIndex(world.workspace().scan().files).related(text)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Do not use emojis in docs", "Use playful emojis in docs"),
        ("Use tabs for indentation.", "Indent with spaces."),
        ("Never route before the rate limiter has run.", "Rate limiting comes before routing."),
        ("提交代码前必须运行测试。", "先运行测试，再提交代码。"),
        ("コミットの前にテストを実行する。", "テストを実行してからコミットしてください。"),
        ("커밋 전에 테스트를 실행한다.", "테스트는 커밋하기 전에 항상 실행하세요."),
    ],
)
def test_a_restatement_or_an_opposite_is_found_among_three_facts(world, one, other):
    write(world.index, f"- {one}\n- Do not use the staging database.\n- {other}\n")
    assert related(world, one) == [other]
    assert related(world, other) == [one]


def test_the_best_five_come_first_and_never_the_same_fact(world):
    extras = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf"]
    facts = [" ".join(["Deploy staging nightly", *extras[:length]]) for length in range(1, 8)]
    write(world.index, "".join(f"- {fact}\n" for fact in reversed(facts)) + "- deploy **staging** nightly.\n" * 3)
    assert related(world, "Deploy staging nightly") == facts[:5]


def test_a_code_block_is_not_related_to_itself(world):
    write(world.index, "```\nmake deploy\n```\n\n- Deploy with make.\n")
    assert related(world, "```\nmake deploy\n```") == ["Deploy with make."]


def test_skills_are_left_out_and_each_fact_has_its_own_file(world):
    write(world.gemini / "skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships.\n---\n- Deploy on Monday.\n")
    write(world.global_file, "# No facts\n")
    write(world.project_file, "- Lint first.\n- Deploy on Friday.\n")
    note = write(world.memory / "deploy.md", "- Deploy on Sunday.\n")
    snapshot = world.workspace().scan()
    assert any(file.path.name == "SKILL.md" for file in snapshot.files)
    found = RelatedIndex(snapshot.files).related("Deploy")
    assert [(file.path, fact.start) for (file, fact), _ in found] == [(world.project_file, 1), (note, 0)]


@pytest.mark.parametrize("text", ["", "the of and", "???", "Quokka"])
def test_a_text_that_shares_nothing_has_nothing_related(world, text):
    assert related(world, text) == []
    write(world.index, "- ???\n- It is of the\n- Lint first.\n")
    assert related(world, text) == []


def test_a_rare_word_finds_its_fact_behind_thousands_with_the_common_ones(world):
    crowd = "".join(f"- Run service {number} tests.\n" for number in range(3000))
    write(world.index, crowd + "- Run the quokka service tests.\n")
    assert related(world, "Service tests need quokka") == ["Run the quokka service tests."]


def test_only_a_changed_file_is_read_again_and_its_old_terms_are_let_go(world):
    write(world.project_file, "".join(f"- Fact {number}.\n" for number in range(200)))
    write(world.index, "- Deploy on Friday.\n")
    workspace, first, second = world.workspace(), [], []
    RelatedIndex(workspace.scan().files, lambda: first.append(1))
    old = weakref.ref(workspace.scan().file_at(world.index).document)
    for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Saturday"):
        write(world.index, f"- Deploy on {day}.\n")
        index = RelatedIndex(workspace.scan().files, lambda: second.append(1))
    assert len(second) < 200 < len(first)
    assert [found.located.fact.text for found in index.related("Deploy on Sunday")] == ["Deploy on Saturday."]
    gc.collect()
    assert old() is None


def test_a_build_that_is_cancelled_halfway_spoils_no_later_one(world):
    write(world.index, "".join(f"- Fact {number}.\n" for number in range(20)) + "- Ship quokkas on Friday.\n")
    files, allowance = world.workspace().scan().files, iter(range(10))
    with pytest.raises(StopIteration):
        RelatedIndex(files, lambda: next(allowance))
    assert [found.located.fact.start for found in RelatedIndex(files).related("Ship a quokka")] == [20]
