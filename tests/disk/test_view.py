"""The disk as one scan sees it."""

from world import not_on_windows, write

from memdeck._disk.view import Disk


@not_on_windows("symbolic links")
def test_a_folder_link_that_is_repointed_counts_as_a_change(tmp_path):
    for name in ("old", "new"):
        write(tmp_path / name / "other.md", name)
    (link := tmp_path / "link").symlink_to("old")
    disk = Disk()
    assert disk.read(link / "absent.md").path == tmp_path / "old/absent.md" and not disk.has_changed()
    link.unlink()
    link.symlink_to("new")
    assert disk.has_changed()
