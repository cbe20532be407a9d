"""Typed text is text, and is never lost."""

import json
import os
import select
import signal
import subprocess
import threading

import pytest
from world import MEMDECK, not_on_windows, read, write

from memdeck._agents.bolt import lock as bolt_lock
from memdeck._tui.flows.table import FLOWS
from memdeck._tui.keys import Command


async def test_keys_that_the_config_binds_only_edit_while_typing(world):
    write(world.home / ".config/memdeck/config.yaml", "keys:\n  delete: [x, delete, backspace]\n  dismiss: ctrl+x\n")
    write(world.project_file, "- Use pnpm.\n")
    async with world.app() as app:
        await app.press("/pnpm", "delete", "home", "delete", "x", "backspace", "end", "shift+left", "m.")
        assert app.app.screen.field.value == "npm." and "Use pnpm." in app.screen
    assert read(world.project_file) == "- Use pnpm.\n"


async def test_only_a_click_on_a_copy_toggles_it(world):
    write(world.project_file, "- a\n")
    write(world.global_file, "- a\n")
    async with world.app() as app:
        await app.press("d")
        body = app.app.screen.body
        for offset in ((5, 0), (0, 1), (body.size.width - 1, 1), (5, body.size.height - 1)):
            await app.pilot.click(body, offset=offset)
            await app.settle()
            assert "2 of 2 selected" in app.screen
        await app.pilot.click(body, offset=(5, 1))
        await app.settle()
        assert "1 of 2 selected" in app.screen


async def test_a_held_lock_leaves_the_screen_alive_and_the_keys_in_order(world, monkeypatch):
    facts = world.with_bolt("## Facts\n- a :: One.\n- b :: Two.\n- c :: Three.\n")
    lock = write(world.bolt / ".lock/owner", "theirs").parent
    is_waiting = threading.Event()
    monkeypatch.setattr(bolt_lock, "WAIT_SECONDS", 120)
    monkeypatch.setattr(bolt_lock, "_is_abandoned", lambda *_: is_waiting.set())
    async with world.app() as app:
        app.send("dGd")
        await app.until(is_waiting.is_set)
        await app.pilot.resize_terminal(90, 30)
        await app.until(lambda: len(app.screen.split("\n")) == 30)
        assert "One." in read(facts)
        (lock / "owner").unlink()
        lock.rmdir()
        await app.settle()
    assert read(facts) == "## Facts\n- b :: Two.\n"


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], 60)[0], seen[-2000:]
        seen += os.read(terminal, 1 << 16)


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP", "closed terminal", "closed without a signal"])
@not_on_windows("pseudo-terminal of this kind")
async def test_an_ended_app_restores_the_terminal_and_offers_the_text_at_the_next_start(world, ending):
    import pty
    import termios

    write(world.project_file, "- Quokka\n")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    cooked = termios.tcgetattr(theirs)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = {**world.variables, "TERM": "xterm-256color"}
    with subprocess.Popen([MEMDECK], cwd=world.project, env=env, start_new_session=True, **streams) as process:
        try:
            read_until(ours, b"Quokka")
            os.write(ours, "e wömbat".encode())
            read_until(ours, "wömbat".encode())
            if ending.startswith("closed"):
                os.close(ours)
            number = signal.SIGTERM if ending == "SIGTERM" else signal.SIGHUP
            if ending != "closed without a signal":
                process.send_signal(number)
            if not ending.startswith("closed"):
                read_until(ours, b"\x1b[?1049l")
                assert (process.wait(60), termios.tcgetattr(theirs)) == (128 + number, cooked)
                os.close(ours)
            process.wait(60)
        finally:
            process.kill()
            os.close(theirs)
    (kept,) = (world.state / "unsaved").iterdir()
    assert (json.loads(read(kept))["version"], kept.stat().st_mode & 0o777) == (1, 0o600)
    async with world.app() as app:
        assert "Quokka wömbat" in app.screen
        await app.press("y", "!", "enter")
    assert (read(world.project_file), kept.exists()) == ("- Quokka wömbat!\n", False)


async def test_a_crash_report_does_not_give_memory_away(world, monkeypatch, capfd):
    write(world.project_file, "- Quokka\n")

    async def crash(app):
        fact = app.main.block.fact.text
        raise ZeroDivisionError(len(fact))

    monkeypatch.setitem(FLOWS, Command.EDIT, crash)
    with pytest.raises(Exception, match="ZeroDivisionError"):
        async with world.app() as app:
            await app.press("e")
    report = capfd.readouterr().err
    assert "ZeroDivisionError" in report and "Quokka" not in report


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        (("n", "New."), "- a\n- since\n- New.\n"),
        (("E", "end", "!"), "- a!\n- since\n"),
        (("1e", "!"), "- a\n- since\n"),
    ],
)
async def test_kept_text_waits_until_it_is_saved_or_thrown_away(world, keys, result):
    write(world.project_file, "- a\n")
    world.propose("- proposed\n")
    async with world.app() as app:
        await app.press("3", "enter", *keys)
        app.app.keep_typed_text()
    write(world.project_file, "- a\n- since\n")
    async with world.app() as app:
        await app.press("escape")
    async with world.app() as app:
        await app.press("y", "ctrl+s", "y")
    assert (read(world.project_file), "proposed!" in read(world.patch)) == (result, "1e" in keys)
    assert not list((world.state / "unsaved").iterdir())


@pytest.mark.parametrize(
    ("keys", "since", "confirming", "result"),
    [
        (("/old", "enter", "e", "New"), "## Old\n\n- a\n", ("enter",), "## New\n\n- a\n"),
        (("/old", "enter", "e", "New"), "- a\n", ("enter",), "- a\n\n## New\n"),
        (("%a", "enter", "b c"), "## Old\n\n- a\n", ("enter", "y"), "## Old\n\n- b c\n"),
    ],
)
async def test_a_typed_heading_or_replacement_is_kept_too(world, keys, since, confirming, result):
    write(world.project_file, "## Old\n\n- a\n")
    async with world.app() as app:
        await app.press(*keys)
        app.app.keep_typed_text()
    write(world.project_file, since)
    async with world.app() as app:
        assert "ended while you typed" in app.screen
        await app.press("y", *confirming)
    assert read(world.project_file) == result and not list((world.state / "unsaved").iterdir())
