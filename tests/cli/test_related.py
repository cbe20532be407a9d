"""`memdeck related`."""

from world import write

MEMORY = "- Do not use emojis in docs.\n- Use playful emojis\n  in docs.\n- Tests need Redis.\n"


def test_it_gives_facts_as_facts_does_with_a_score_and_writes_nothing(world):
    write(world.index, MEMORY)
    before = world.disk()
    (found,) = world.json("related", "- Do not use emojis in docs")
    assert 0 < found.pop("score") <= 1
    assert [found | {"verdict": None, "evidence": []}] == world.json("facts", "playful")
    assert (
        world.run("related", "Do not use emojis in docs").stdout == f"{world.index}:2:  Use playful emojis in docs.\n"
    )
    assert world.disk() == before and not world.state.exists()


def test_finding_nothing_is_status_1_and_no_text_is_a_usage_error(world):
    write(world.index, MEMORY)
    result = world.run("related", "Tests need Redis.", status=1)
    assert result.stdout == "" and "No fact seems related" in result.stderr
    assert world.json("related", "Quokka") == []
    assert "TEXT is empty" in world.run("related", " ", status=2).stderr


def test_a_bare_label_is_related_to_nothing_but_a_short_rule_is(world):
    write(world.index, "Testing:\n\n- Tests need Redis.\n\n**Tests:**\n\n- Be brief.\n\nUse Redis:\n\n- Locally.\n")
    assert [each["text"] for each in world.json("related", "Tests need Redis.")] == ["Use Redis:"]
