"""A file keeps its owner, group, access list and extended attributes."""

import os
import struct
import sys

import pytest
from world import MEMDECK, UNPRIVILEGED, read, write

ACL, NOBODY = "system.posix_acl_access", 0xFFFFFFFF
# The owner and user 1234 may read and write, and the group may do nothing.
ENTRIES = (1, 6, NOBODY), (2, 6, 1234), (4, 0, NOBODY), (16, 6, NOBODY), (32, 0, NOBODY)
ONLY_TWO = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in ENTRIES)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It takes Linux's extended attributes")
as_root = pytest.mark.skipif(not UNPRIVILEGED, reason="Only root may give a file away")


def attributes(path):
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)}


def marked(path):
    try:
        os.setxattr(path, "user.tag", b"red")
        os.setxattr(path, ACL, ONLY_TWO)
    except OSError as error:
        pytest.skip(f"This file system has no access lists: {error}")
    if UNPRIVILEGED:
        os.chown(path, 1111, 2222)
    return attributes(path)


@on_linux
def test_they_survive_an_edit_its_undo_and_its_redo(world):
    before = marked(write(world.project_file, "- one\n"))
    for command in (["edit", "one", "uno"], ["undo"], ["redo"]):
        world.run(*command)
        assert attributes(world.project_file) == before


@on_linux
def test_they_follow_a_renamed_note_and_come_back_with_it(world):
    write(world.index, "- [Tools](tools.md)\n")
    before = marked(note := write(world.memory / "tools.md", "- Use pnpm.\n- See tools.md.\n"))
    world.run("note", "rename", note, "kit")
    assert attributes(world.memory / "kit.md") == before
    world.run("undo")
    assert attributes(note) == before


@on_linux
def test_a_file_does_not_gain_its_folders_default_access_list(world):
    marked(write(world.root / "probe", ""))
    before = attributes(write(world.project_file, "- one\n"))
    os.setxattr(world.project, "system.posix_acl_default", ONLY_TWO)
    world.run("edit", "one", "uno")
    assert attributes(world.project_file) == before


@on_linux
@as_root
def test_someone_elses_file_stays_theirs(world):
    os.chown(write(world.project_file, "- one\n"), 1111, os.getgid())
    world.project_file.chmod(0o660)
    before = attributes(world.project_file)
    for command, text in ((["add", "two", "--to", "project"], "- one\n- two\n"), (["undo"], "- one\n")):
        world.spawn(*command, program=(*UNPRIVILEGED, MEMDECK), check=True)
        assert (attributes(world.project_file), read(world.project_file)) == (before, text)
    assert list(world.project.iterdir()) == [world.project_file]
