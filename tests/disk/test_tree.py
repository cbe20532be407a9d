import pytest
from world import write

LONG = "a" * 50


@pytest.mark.parametrize(
    ("lines", "is_found"),
    [
        (["*a" * 12 + "*b", "**/*/" * 30 + "b", "[z-a]", "[", "web\\", "{a,b}" * 40], True),
        (["*a" * 12 + "*/"], False),
        (["web/"], False),
        (["web/**"], True),
        (["**/web/**"], False),
        (["/web"], True),
        (["# web", "{web,api}"], True),
        (["w?b  "], False),
        (["*", "!*/"], True),
    ],
)
def test_ignored_folders_are_not_entered_and_no_pattern_hangs(world, lines, is_found):
    nested = write(world.project / LONG / "web/GEMINI.md", "- a\n")
    write(world.project / ".gitignore", "\n".join(lines))
    assert (nested in world.statuses()) == is_found
