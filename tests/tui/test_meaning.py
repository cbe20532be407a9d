"""Related facts by meaning in the app, with a made-up model."""

import threading

import pytest
from made_up_model import RECAP, SUMMARY
from world import read, write

from memdeck._features.meaning import installing, reading
from memdeck._features.meaning.known import Unavailable
from memdeck._text.errors import Refusal

MANY = "".join(f"- Item {number}.\n" for number in range(60))


@pytest.fixture(autouse=True)
def memory(world):
    write(world.project_file, f"- {RECAP}\n- Deploy on Tuesdays.\n")
    write(world.global_file, f"- {SUMMARY}\n")


@pytest.fixture
def downloads(world, made_up_model, monkeypatch):
    """The made-up model is on the hub, and not yet here."""
    asked = []

    def download(env, model, report):
        asked.append(model.name)
        for name in ("tokenizer.json", "model.onnx"):
            write(model.folder / name, "")

    write(world.home / ".config/memdeck/config.yaml", "meaning: some/model\n")
    monkeypatch.setattr(installing, "download", download)
    return asked


async def test_another_wording_is_shown_unselected_and_the_model_waits_until_then(world, made_up_model):
    async with world.app() as app:
        await app.press("jk")
        assert made_up_model.seen == []
        await app.press("d")
        assert SUMMARY in app.screen and "1 of 2 selected" in app.screen and "by words" not in app.screen
        await app.press("d", "d")  # The next fact has no other wording, and goes at once.
        assert (read(world.project_file), read(world.global_file)) == ("", f"- {SUMMARY}\n")


async def test_while_the_model_reads_the_dialog_says_so_and_then_fills(world, made_up_model):
    write(world.index, MANY)
    may_read = threading.Event()
    made_up_model.before_each = may_read.wait
    async with world.app() as app:
        app.send("d")
        try:
            await app.until(lambda: "There may be other wordings" in app.screen)
            assert "1 of 1 selected · looking for other wordings…" in app.screen
        finally:
            may_read.set()
        await app.settle()
        assert SUMMARY in app.screen and "1 of 2 selected" in app.screen and "other wordings" not in app.screen


async def test_without_the_extra_the_dialog_says_so(world):
    write(world.index, f"- {RECAP}\n")
    async with world.app() as app:
        await app.press("1", "escape", "3", "enter", "d")
        assert "Compared by words only. memdeck was installed without its extra" in app.screen


async def test_a_damaged_model_is_named_before_anything_is_deleted(world, made_up_model, monkeypatch):
    def embed(*_):
        raise Unavailable("It is damaged.")
        yield

    monkeypatch.setattr(reading, "embed", embed)
    async with world.app() as app:
        await app.press("d")
        assert "Compared by words only. It is damaged." in app.screen and RECAP in read(world.project_file)


async def test_a_waiting_change_is_known_in_other_words_and_can_be_written_over_the_fact(world, made_up_model):
    write(world.global_file, "")
    write(world.index, "- Lint first.\n")
    world.propose(f"- Lint first.\n- {SUMMARY}\n")
    async with world.app() as app:
        assert "Perhaps already known" in app.screen
        await app.press("w", "y")
        assert read(world.project_file) == f"- {SUMMARY}\n- Deploy on Tuesdays.\n"


async def test_the_model_is_downloaded_after_a_yes(world, downloads):
    async with world.app() as app:
        await app.press("d")
        assert "Download some/model from Hugging Face" in app.screen and downloads == []
        assert "only once" in app.screen.partition("on this machine?")[2].split("\n")[1]
        await app.press("down", "enter")
        assert downloads == ["some/model"] and SUMMARY in app.screen and "1 of 2 selected" in app.screen


@pytest.mark.parametrize(("key", "deletes"), [("enter", True), ("escape", False)])
async def test_the_model_is_offered_only_once(world, downloads, key, deletes):
    async with world.app() as app:
        await app.press("d", key)
        assert (RECAP not in read(world.project_file)) == deletes
    async with world.app() as app:
        await app.press("Gd")
        assert "Tuesdays" not in read(world.project_file) and downloads == []


async def test_a_failed_download_is_said_in_the_dialog(world, downloads, monkeypatch):
    may_fail = threading.Event()

    def download(*_):
        may_fail.wait()
        raise Refusal("Cannot download it.")

    monkeypatch.setattr(installing, "download", download)
    async with world.app() as app:
        await app.press("d")
        app.send("down", "enter")
        try:
            await app.until(lambda: "downloading the model" in app.screen)
        finally:
            may_fail.set()
        await app.settle()
        assert "Compared by words only. Cannot download it." in app.screen
