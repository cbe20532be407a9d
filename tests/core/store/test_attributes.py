"""A file keeps its owner, group, access list and extended attributes."""

import ctypes
import os
import struct
import sys

import pytest
from world import MEMDECK, UNPRIVILEGED, read, write

from memdeck._system.access_lists import has_own_rights, own_access_list

ACL, NOBODY = "system.posix_acl_access", 0xFFFFFFFF
# The owner and user 1234 may read and write, and the group may do nothing.
ENTRIES = (1, 6, NOBODY), (2, 6, 1234), (4, 0, NOBODY), (16, 6, NOBODY), (32, 0, NOBODY)
ONLY_TWO = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in ENTRIES)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It takes Linux's extended attributes")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="It takes Windows' access lists")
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


def descriptor(flags, *entry_flags):
    """Each entry gives everyone all rights."""
    everyone = struct.pack("<BB5xBI", 1, 1, 1, 0)
    entries = b"".join(struct.pack("<BBHI", 0, each, 20, 0x1F01FF) + everyone for each in entry_flags)
    access_list = struct.pack("<BxHH2x", 2, 8 + len(entries), len(entry_flags)) + entries
    return struct.pack("<BxH12xI", 1, 0x8004 | flags, 20) + access_list


def test_on_windows_only_rights_that_are_not_the_folders_are_carried():
    inherited, protected = 0x10, 0x1000
    assert not has_own_rights(descriptor(0, inherited, inherited))
    assert has_own_rights(descriptor(0, inherited, 0))
    assert has_own_rights(descriptor(protected))
    assert not has_own_rights(struct.pack("<BxH16x", 1, 0x8000))


def closed_to_others(path):
    """Only its owner keeps any rights."""
    api, usual = ctypes.windll.advapi32, own_access_list(path)
    found, text, closed = ctypes.create_string_buffer(4096), ctypes.c_wchar_p(), ctypes.c_void_p()
    assert api.GetFileSecurityW(str(path), 1, found, 4096, ctypes.byref(ctypes.c_ulong()))
    assert api.ConvertSecurityDescriptorToStringSecurityDescriptorW(found, 1, 1, ctypes.byref(text), None)
    rights = f"D:P(A;;FA;;;{text.value.removeprefix('O:')})"
    assert api.ConvertStringSecurityDescriptorToSecurityDescriptorW(rights, 1, ctypes.byref(closed), None)
    assert api.SetFileSecurityW(str(path), 4, closed)
    assert own_access_list(path) != usual
    return own_access_list(path)


@on_windows
def test_on_windows_a_closed_file_stays_so_through_an_edit_a_new_name_and_undo(world):
    usual = own_access_list(write(world.index, "- [Tools](tools.md)\n"))
    closed = closed_to_others(note := write(world.memory / "tools.md", "- Use pnpm.\n"))
    world.run("edit", "Use pnpm.", "Use npm.")
    assert (own_access_list(note), read(note)) == (closed, "- Use npm.\n")
    world.run("note", "rename", note, "kit")
    assert (own_access_list(world.memory / "kit.md"), own_access_list(world.index)) == (closed, usual)
    world.run("undo")
    assert own_access_list(note) == closed
