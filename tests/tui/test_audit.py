"""Going through the facts that are there already."""

from world import read, write


async def test_an_audit_goes_through_the_facts_and_survives_a_restart(world):
    write(world.project_file, "## A\n- One.\n- Two.\n## B\n- Frozen until 2020-01-01.\n- Three.\n- Four.\n")
    async with world.app((80, 24)) as app:
        await app.press("i")
        assert "▌? Frozen until" in app.screen and "has passed" in app.screen and "a keep  d delete" in app.screen
        await app.press("d")
        assert "▌? One." in app.screen
        await app.press("u")
        assert "▌? Frozen until" in app.screen
        await app.press("dAA")
        assert "▌? Three." in app.screen
        await app.press("e", " Now.", "enter")
        assert "▌? Three. Now." in app.screen
        await app.press("a")
    assert [fact["text"] for fact in world.json("audit", "list")] == ["Four."]
    async with world.app() as app:
        await app.press("i")
        await app.press("m", "global", "enter", "a")
        assert "Every fact here holds or is kept" in app.screen and read(world.global_file) == "- Four.\n"
        await app.press("escape")
        assert "1 Inbox" in app.screen
