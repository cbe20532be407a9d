"""Nothing is lost: crashes, full disks, other writers and a damaged history."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from filelock import lock_descriptor, unlock_descriptor
from systems import IS_WINE
from world import MEMDECK, PATCH, World, not_on_windows, read, write

from memdeck._agents.bolt import lock as bolt_lock
from memdeck._core.store.history import digest
from memdeck._features.prune.forget import forget
from memdeck._features.writing.action import planned
from memdeck._features.writing.copies import same_facts
from memdeck._system import IS_WINDOWS
from memdeck._text import limits
from memdeck._text.errors import Outdated

# memdeck, with its Nth call that changes the disk either killing it or failing as on a full disk.
FAULTY = """
import errno, os, signal, sys
how, left = sys.argv.pop(1), int(sys.argv.pop(1))
def faulty(real):
    def call(*arguments, **options):
        global left
        left -= 1
        if left == -1:
            print("FAULT", file=sys.stderr, flush=True)
            if how == "kill":
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))  # On Windows, any is final.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(*arguments, **options)
    return call
names = ["replace", "mkdir", "fsync", "symlink", "write"] + ["unlink", "rmdir", "ftruncate", "link"] * (how == "kill")
for name in names:
    setattr(os, name, faulty(getattr(os, name)))
from memdeck.__main__ import _main
_main()
"""
FORGET = ("forget", "Use pnpm", "--yes")
INSTALL = ("inbox", "apply", "skills/release", "--to", "project")


def furnished(root):
    world = World(root)
    write(world.global_file, "- Use pnpm.\n- a\n")
    os.link(write(world.project_file, "- b\n- Use pnpm.\n"), world.project / "twin.md")
    world.with_bolt("## Facts\n- tool :: Use pnpm.\n")
    write(world.memory / "skills/release/SKILL.md", "---\nname: release\ndescription: d\n---\n")
    if not IS_WINE:  # It makes no symbolic links.
        (world.memory / "skills/release/link").symlink_to("SKILL.md")
    return world


@pytest.mark.parametrize("how", ["kill", "full"])
@pytest.mark.parametrize(("setup", "command"), [((), FORGET), (FORGET, ("undo",)), ((), INSTALL), (INSTALL, ("undo",))])
def test_a_fault_at_every_step_leaves_all_or_nothing(tmp_path, how, setup, command):
    def prepared():
        shutil.rmtree(tmp_path / "w", ignore_errors=True)
        world = furnished(tmp_path.resolve() / "w")
        if setup:
            world.run(*setup)
        return world

    world = prepared()
    before = world.disk()
    world.run(*command)
    after, outcomes = world.disk(), set()
    for step in itertools.count():
        world = prepared()
        done = world.spawn(how, step, *command, program=(sys.executable, "-c", FAULTY))
        if b"FAULT" not in done.stderr:
            break
        assert b"Traceback" not in done.stderr
        if how == "full":
            assert world.disk() == (before if done.returncode else after)
            assert not done.returncode or b"no space left" in done.stderr
        world.run("list")
        assert world.disk() in (before, after), f"step {step}"
        assert not [path for path in world.state.rglob("*") if path.suffix == ".tmp" or path.name == "pending.record"]
        outcomes.add(world.disk() == after)
        is_recorded = [entry["state"] for entry in world.json("history")] == (["undone"] if setup else ["done"])
        assert is_recorded == (world.disk() == after)
    assert world.disk() == after
    # Windows cannot sync a folder, so there a plan may have no step after the one that commits it.
    assert False in outcomes and (True in outcomes or IS_WINDOWS)


def test_recovery_leaves_a_file_that_changed_since_the_crash(tmp_path):
    for step in itertools.count():
        world = furnished(tmp_path.resolve() / str(step))
        done = world.spawn("kill", step, *FORGET, program=(sys.executable, "-c", FAULTY))
        assert done.returncode and done.stderr.strip() == b"FAULT"
        if "pnpm" not in read(world.global_file) + read(world.project_file):
            break
    write(world.global_file, "- written since\n")
    assert f"Left {world.global_file} alone" in world.run("history").stderr
    assert (read(world.global_file), read(world.project_file)) == ("- written since\n", "- b\n- Use pnpm.\n")


@not_on_windows("limit on the size of a process's files")
def test_a_real_write_error_names_its_cause_and_changes_nothing(world):
    import resource

    write(world.index, "- Use pnpm.\n" + "- filler\n" * 1000)
    before = world.disk()
    done = world.spawn(*FORGET, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert (done.returncode, world.disk()) == (1, before)
    assert b"file too large" in done.stderr


def test_a_read_only_file_stops_the_whole_step(world):
    write(world.global_file, "- Use pnpm.\n")
    write(world.index, "- Use pnpm.\n").chmod(0o444)
    before = world.disk()
    assert f"{world.index}: it is read-only" in world.run(*FORGET, status=1).stderr
    assert world.disk() == before


def test_an_agent_writing_between_preview_and_commit_wins(world):
    write(world.global_file, "- Use pnpm.\n")
    write(world.index, "- Use pnpm.\n")
    workspace = world.workspace()
    snapshot = workspace.scan()
    plan = planned(snapshot, lambda action: forget(action, same_facts(snapshot, {"use pnpm"})))
    write(world.index, "- Use pnpm.\n- new\n")
    before = world.disk()
    with pytest.raises(Outdated, match=r"MEMORY\.md has changed"):
        workspace.commit(plan)
    assert world.disk() == before


def test_many_memdecks_at_once_lose_no_update(world):
    write(world.index, "".join(f"- Fact {number}\n" for number in range(8)))
    options = {"cwd": world.project, "env": world.variables, "stderr": subprocess.DEVNULL}
    running = [subprocess.Popen([MEMDECK, "forget", f"Fact {number}", "--yes"], **options) for number in range(8)]
    refused = [number for number, process in enumerate(running) if process.wait()]
    assert read(world.index) == "".join(f"- Fact {number}\n" for number in refused)
    assert len(world.json("history")) == 8 - len(refused) > 0


def test_undo_refuses_a_later_edit_and_other_entries_still_undo(world):
    write(world.global_file, "- a\n")
    write(world.index, "- b\n")
    world.run("forget", "a", "--yes")
    world.run("forget", "b", "--yes")
    write(world.index, "- later\n")
    assert "has changed since" in world.run("undo", status=1).stderr
    world.run("undo", 1)
    assert (read(world.global_file), read(world.index)) == ("- a\n", "- later\n")
    assert [entry["state"] for entry in world.json("history")] == ["done", "undone"]
    world.run("redo")
    assert read(world.global_file) == ""


def test_history_belongs_to_its_project_and_is_private(world):
    write(world.global_file, "- a\n")
    world.other_project("web")
    world.run("forget", "a", "--yes")
    assert "Nothing to undo" in world.run("undo", status=1, folder=world.root / "work/web").stderr
    if not IS_WINDOWS:  # It has access lists, and a user's own folder is private.
        assert {path.stat().st_mode & 0o077 for path in (world.state, *world.state.rglob("*"))} == {0}


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda data: data[:40], "is damaged"),
        (lambda data: data[:-2] + b"XX", "is damaged"),
        (lambda data: b"[]\n", "is damaged"),
        (lambda data: data.replace(b'"version": 2', b'"version": 3'), "newer memdeck"),
    ],
)
def test_an_unreadable_entry_is_named_and_the_others_work(world, spoil, said):
    write(world.global_file, "- a\n")
    write(world.index, "- b\n- c\n")
    world.run("forget", "a", "--yes")
    world.run("forget", "b", "--yes")
    record = max(world.state.rglob("*.record"))
    spoilt = write(record, spoil(record.read_bytes())).read_bytes()
    assert said in world.run("undo", status=1).stderr
    world.run("undo", 1)
    world.run("forget", "c", "--yes")
    world.run("undo")
    assert (read(world.global_file), read(world.index), record.read_bytes()) == ("- a\n", "- c\n", spoilt)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_record_holds_the_unchanged_start_of_a_file_once(world, encoding):
    start = "".join(f"- Fact {number}.\n" for number in range(50))
    before = write(world.project_file, f"{start}- Last.\n- End.\n".encode(encoding)).read_bytes()
    world.run("forget", "Last.", "--yes")
    (record,) = world.state.rglob("*.record")
    assert record.read_bytes().count("Fact 49.".encode(encoding.replace("16", "16-le"))) == 1
    world.run("undo")
    assert world.project_file.read_bytes() == before
    world.run("redo")
    assert world.project_file.read_text(encoding) == f"{start}- End.\n"


def test_the_history_keeps_to_its_limits(world, monkeypatch):
    write(world.index, "".join(f"- Fact {number}\n" for number in range(6)))
    monkeypatch.setattr(limits, "HISTORY_RECORDS", 3)
    for number in range(4):
        world.run("forget", f"Fact {number}", "--yes")
    assert [entry["id"] for entry in world.json("history")] == [4, 3, 2]
    long_ago = time.time() - (limits.HISTORY_DAYS + 1) * 86400
    os.utime(next(world.state.rglob("*3.record")), (long_ago, long_ago))
    world.run("forget", "Fact 4", "--yes")
    assert [entry["id"] for entry in world.json("history")] == [5, 4]
    monkeypatch.setattr(limits, "HISTORY_BYTES", 1)
    world.run("forget", "Fact 5", "--yes")
    assert [entry["id"] for entry in world.json("history")] == [6]


def test_no_undo_clears_a_secret_from_all_of_our_state(world):
    secret = "Zx9-made-up-Qw7"
    write(world.index, f"- a\n- Old words for postgres://app:{secret}@db/app\n- b\n")
    write(world.project_file, "- unrelated\n")
    world.run("inbox", "list")
    world.run("forget", "a", "--yes")
    world.run("forget", "unrelated", "--yes")
    write(world.index, f"- The database is postgres://app:{secret}@db/app\n- b\n")
    said = world.run("forget", f"The database is postgres://app:{secret}@db/app", "--yes", "--no-undo").stderr
    assert "Still in" not in said and "none of the agents' transcripts" in said and secret not in said
    assert not [path for path in world.root.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
    assert ([entry["label"] for entry in world.json("history")], world.changes("unreviewed")) == (
        ["Delete “unrelated”", "Delete “a”"],
        [],
    )
    world.run("history", "--clear")
    assert world.json("history") == []


def test_a_held_bolt_lock_is_waited_for_then_refused_and_a_stale_one_taken(world, monkeypatch):
    facts = world.with_bolt("## Facts\n- a :: One.\n- b :: Two.\n- c :: Three.\n")
    lock = write(world.bolt / ".lock/owner", "1.2.3").parent
    with monkeypatch.context() as patched:
        patched.setattr(bolt_lock, "WAIT_SECONDS", 0)
        assert ".lock" in world.run("forget", "One", "--yes", status=1).stderr
    assert ("One" in read(facts), read(lock / "owner")) == (True, "1.2.3")
    os.utime(lock, (0, 0))
    world.run("forget", "One", "--yes")
    assert not list(world.bolt.glob(".lock*"))
    lock.mkdir()
    is_waiting = threading.Event()
    monkeypatch.setattr(bolt_lock, "_is_abandoned", lambda *_: is_waiting.set())
    threading.Thread(target=lambda: is_waiting.wait(30) and lock.rmdir()).start()
    world.run("forget", "Two", "--yes")
    assert read(facts) == "## Facts\n- c :: Three.\n"


def test_text_that_the_encoding_cannot_hold_is_refused_with_an_offer(world):
    write(world.index, "- café\n".encode("cp1252"))
    write(world.patch, f"--- {world.index}\n+++ {world.index}\n@@ -1,0 +2 @@\n+- 日本語\n")
    assert "--convert" in world.run("inbox", "apply", PATCH, status=1).stderr
    world.run("inbox", "apply", PATCH, "--convert", "--encoding", "cp1252")
    assert read(world.index) == "- café\n- 日本語\n"


def test_a_state_folder_of_format_1_opens_whole(world):
    """The fixture is never regenerated: every later version must pass with it as it is."""
    sample = Path(__file__).parent / "state-1"
    names = {
        "PROJECT": world.project,
        "MEMORY": world.memory,
        "INDEX": world.index,
        "GEMINI": world.gemini,
        "GLOBAL": world.global_file,
    }
    names["FINDING"] = f"broken-import\0{world.index}\0Ask @dana first."

    def placed(text):
        for name, value in names.items():
            text = text.replace(f"{{#{name}}}", digest(value)).replace(f"{{{name}}}", json.dumps(str(value))[1:-1])
        return text

    for path in (path for path in sample.rglob("*") if path.is_file()):
        write(world.state / placed(str(path.relative_to(sample))), placed(read(path)))
    assert digest("/example/shop") == "6dc208daa87b07d2fd3f0e75"
    write(world.index, "- Ask @dana first.\n- Port 8443.\n- Added unasked.\n")
    write(world.global_file, "- Be brief.\n")
    assert [(entry["label"], entry["state"]) for entry in world.json("history")] == [
        ("Delete “Be brief.”", "undone"),
        ("Delete “Use pnpm.”", "done"),
    ]
    assert world.changes("unreviewed") == [("add", "Added unasked.")]
    assert (world.json("check"), len(world.json("check", "--all"))) == ([], 1)
    world.run("undo")
    assert read(world.global_file) == "- Be brief.\n- Use pnpm.\n"


@pytest.mark.parametrize("text", ["Use pnpm.\nAsk @dana first.", "Ask @dana first\n**Never:**"])
def test_a_dismissal_of_format_1_holds_for_lines_that_are_now_facts_of_their_own(world, text):
    write(world.index, f"- {text}\n" if "Never" in text else f"{text}\n")
    identity = f"broken-import\0{world.index}\0{text}"
    write(world.state / f"dismissed/{digest(identity)}.json", '{"version": 1}')
    assert (world.json("check"), len(world.json("check", "--all")), len(world.json("facts"))) == ([], 1, 2)


def test_a_second_memdeck_waits_for_the_lock_and_then_says_so(world, monkeypatch):
    write(world.index, "- a\n")
    world.run("add", "b", "--to", "private")
    monkeypatch.setattr("memdeck._core.store.lock._WAIT_SECONDS", 0.1)
    with open(world.state / "lock") as file:
        lock_descriptor(file.fileno())
        assert "Another memdeck is still writing" in world.run("undo", status=1).stderr
        unlock_descriptor(file.fileno())
    world.run("undo")
    assert read(world.index) == "- a\n"


@pytest.mark.parametrize("restored", ["project_file", "index"])
def test_a_file_that_is_already_as_undo_or_redo_wants_it_is_no_obstacle(world, restored):
    files = [write(file, "- a\n- b\n") for file in (world.project_file, world.index)]
    world.run("inbox", "list")
    world.run("forget", "a", "--yes")
    for verb, text in (("undo", "- a\n- b\n"), ("redo", "- b\n")):
        write(getattr(world, restored), text)
        world.run(verb)
        assert list(map(read, files)) == [text, text] and world.json("inbox", "list") == []
