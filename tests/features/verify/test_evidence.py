"""What memdeck believes of an answer, and for how long."""

import json
import os
import shutil

import pytest
from answers import CONFIG, NEW, OLD, PORT, answer, ids, rulings, verdict, with_code
from hypothesis import given
from hypothesis import strategies as st
from world import TOKEN, read, write

from memdeck._features.verify.quotes import Source

TIMEOUT = {"path": "src/config.ts", "line": 5, "quote": "TIMEOUT = 30"}


def evidence(world):
    return world.json("facts", "port")[0]["evidence"]


def test_a_quote_is_kept_as_its_whole_lines_and_the_line_only_chooses_among_repeats(world):
    with_code(world, f"- {NEW}\n")
    write(world.project / "src/config.ts", CONFIG + "\n" * 20 + "const other = { port:   9090 };\n")
    for line, kept in ((4, (2, "  port: 9090,")), (400, (26, "const other = { port:   9090 };"))):
        answer(world, verdict(NEW, "holds", {**PORT, "line": line}))
        assert evidence(world) == [{"path": str(world.project / "src/config.ts"), "line": kept[0], "quote": kept[1]}]


@pytest.mark.parametrize(
    ("item", "why"),
    [
        ({**PORT, "quote": "port: 7070"}, "does not have"),
        ({**PORT, "quote": " "}, "not in a form"),
        ({**PORT, "path": "src/none.ts"}, "is not there"),
        ({**PORT, "path": "src"}, "it is a folder"),
        ({**PORT, "path": "../outside.ts"}, "outside the project"),
        ({**PORT, "path": ".env.local"}, "may hold secrets"),
        ({"path": ".git/config", "quote": "[core]"}, "may hold secrets"),
        ({"path": "GEMINI.md", "quote": "port 9090"}, "is memory"),
        ({**PORT, "path": "web/CLAUDE.md"}, "is memory"),
        ({**PORT, "path": ".claude/rules/a.md"}, "is memory"),
        ({"absent": "TIMEOUT"}, "src/config.ts has"),
        ({"absent": "Gone", "under": "nowhere"}, "no code in nowhere"),
        ({"absent": "Gone", "under": ".."}, "outside the project"),
        ({"files": "src/*.ts", "count": 0}, "1 path matches"),
        ({"files": "src", "count": 0}, "1 path matches"),
        ({"files": "s*", "count": 0}, "1 path matches"),
        ({"files": "built.js", "count": 0}, "1 path matches"),
        ({"files": "../*", "count": 2}, "outside the project"),
        ({"files": "src/*.ts", "count": True}, "not in a form"),
        ("src/config.ts", "not in a form"),
    ],
)
def test_one_item_that_fails_makes_a_verdict_unsure(world, item, why):
    for name in ("../outside.ts", ".env.local", "web/CLAUDE.md", ".claude/rules/a.md", "built.js"):
        write(world.project / name, "port: 9090\n")
    write(world.project / ".gitignore", "built.js\n")
    with_code(world, f"- {NEW}\n")
    assert why in answer(world, verdict(NEW, "stale", PORT, item))
    assert rulings(world)[NEW] == "unsure" and world.changes("verdicts") == []


def test_a_link_that_leaves_the_project_is_no_evidence(world):
    with_code(world, f"- {NEW}\n")
    os.symlink(write(world.root / "outside.ts", CONFIG), world.project / "link.ts")
    assert "outside the project" in answer(world, verdict(NEW, "holds", {**PORT, "path": "link.ts"}))


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize(
    ("item", "breaking"),
    [
        ({"absent": "timeout"}, "lib/a.ts"),
        ({"absent": "TIME"}, "lib/a.ts"),
        ({"absent": "--legacy"}, "lib/a.ts"),
        ({"absent": "TIMEOUT", "under": "web/"}, "web/b.ts"),
        ({"files": "src/**/*.ts", "count": 1}, "src/deep/b.ts"),
        ({"files": "*/", "count": 2}, "lib/a.ts"),
        ({"files": "web/[id].ts", "count": 1}, None),
        ({"files": "lib", "count": 0}, "lib/a.ts"),
    ],
)
def test_absence_and_counts_stand_until_a_file_says_otherwise(world, item, breaking, has_git):
    write(world.project / "web/[id].ts", "")
    write(world.project / "README.md", "timeout TIME --legacy\n")
    with_code(world, f"- {NEW}\n")
    if not has_git:
        (world.project / ".git").rename(world.root / "git")
    answer(world, verdict(NEW, "holds", item))
    assert rulings(world)[NEW] == "holds"
    write(world.project / breaking, "timeout TIME --legacy TIMEOUT\n") if breaking else shutil.rmtree(
        world.project / "web"
    )
    assert rulings(world)[NEW] == "lapsed"


@pytest.mark.parametrize(
    ("now", "ruling"),
    [
        ("// New.\n\n" + CONFIG, "holds"),
        (CONFIG.replace("  ", "\t").replace("\n", "\r\n"), "holds"),
        ("\ufeff" + CONFIG.replace("port: ", "port:\n    "), "holds"),
        (CONFIG.replace("\n  ", " ").replace(",\n}", ", }"), "holds"),
        (CONFIG.replace("localhost", "example.com"), "holds"),
        (CONFIG.replace("9090", "9091"), "lapsed"),
        (CONFIG.replace("30", "300"), "lapsed"),
        (CONFIG.replace("30", "30 * 2"), "lapsed"),
        (CONFIG.replace("  port", "  // port"), "lapsed"),
    ],
)
def test_only_a_change_to_the_cited_lines_lapses_a_verdict(world, now, ruling):
    with_code(world, f"- {NEW}\n")
    answer(world, verdict(NEW, "holds", PORT, TIMEOUT))
    write(world.project / "src/config.ts", now)
    assert rulings(world)[NEW] == ruling and world.json("check") == []
    assert [f["line"] for f in world.json("check", "--rule", "lapsed")] == ([1] if ruling == "lapsed" else [])
    write(world.project / "src/config.ts", CONFIG)
    assert rulings(world)[NEW] == "holds"


def test_renames_are_followed_whether_or_not_git_has_been_told(world):
    write(world.project / "src/twin.ts", "// A twin.\n" * 20 + CONFIG)
    with_code(world, f"- {NEW}\n")
    answer(world, verdict(NEW, "holds", PORT))
    (world.project / "src/config.ts").rename(world.project / "src/settings.ts")
    assert evidence(world)[0]["path"] == str(world.project / "src/settings.ts")
    world.commit()
    world.git("mv", "src/settings.ts", "last.ts")
    world.commit()
    assert (rulings(world)[NEW], evidence(world)[0]["path"]) == ("holds", str(world.project / "last.ts"))
    (world.project / "last.ts").unlink()
    assert rulings(world)[NEW] == "lapsed"


def test_a_secret_in_the_cited_code_is_not_stored(world):
    with_code(world, f"- {NEW}\n")
    write(world.project / "src/key.ts", f'a = "{TOKEN}"\nconnect(9090, "{TOKEN}")\nb = "{TOKEN}"\n')
    answer(world, verdict(NEW, "holds", {"path": "src/key.ts", "quote": "connect(9090"}, reason=f"With {TOKEN}."))
    assert rulings(world)[NEW] == "holds" and TOKEN not in "".join(map(read, world.state.rglob("*.json")))


@given(st.lists(st.text("ab=,", min_size=1, max_size=4), min_size=1, max_size=6), st.data())
def test_cited_lines_are_found_again_however_they_are_indented_or_split(lines, data):
    at = data.draw(st.integers(0, len(lines) - 1))
    quote = Source("\n".join(lines)).quote("a", range(at, at + 1))
    gaps = st.sampled_from(["", " ", "\t", "\n", "\r\n  "])
    respaced = "\n".join("".join(data.draw(gaps) + character for character in line) for line in lines)
    assert Source(respaced).find_again(quote) is not None


@pytest.mark.parametrize("form", ["{}", "Here it is:\n```json\n{}\n```\nDone.", '{{"verdicts": [bad\n{}'])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_answer_is_read_as_models_and_shells_really_write_it(world, form, codec):
    with_code(world, f"- {NEW}\n")
    entry = verdict(
        ids(world)[NEW], "Holds", {"path": str(world.project / "src/config.ts"), "line": "2", "quote": "9090"}
    )
    text = form.format(json.dumps({"verdicts": [entry | {"fix": None, "other": None}]}, indent=1))
    world.run("verify", "--answer", write(world.root / "a.json", text.encode(codec)))
    assert rulings(world)[NEW] == "holds"


@pytest.mark.parametrize("text", ["", "All of them look fine to me.", '{"verdicts": [{"id": "a"', '{"verdicts": 3}'])
def test_what_is_no_answer_is_refused(world, text):
    with_code(world)
    assert "not whole JSON" in world.run("verify", "--answer", write(world.root / "a.json", text), status=1).stderr
    assert not (world.state / "verdicts").exists()


def test_what_is_good_in_an_answer_is_kept_and_the_rest_is_named(world):
    with_code(
        world, "".join(f"- {name}.\n" for name in ("Good", "Twice", "Torn", "Odd", "Bare", "Null", "Same", "Lone"))
    )
    said = answer(
        world,
        verdict("Good.", "holds", PORT),
        *[verdict("Twice.", "holds", PORT)] * 2,
        verdict("Torn.", "holds", PORT),
        verdict("Torn.", "stale", PORT),
        verdict("Odd.", "kept"),
        verdict("Bare.", "stale"),
        verdict("Null.", "stale", PORT, fix="\0"),
        verdict("Same.", "stale", PORT, fix="- Same."),
        verdict("Lone.", "repeats", other="Lone."),
        verdict("0123", "holds", PORT),
    )
    assert list(rulings(world).values()) == ["holds", "holds", None, None, *["unsure"] * 4]
    assert all(words in said for words in ("unknown ID", "different verdicts", "repeated ID", "no such", "no evidence"))
    assert "no verdict that can be kept" in answer(world, verdict("0123", "holds", PORT), status=1)


def test_a_later_format_is_named_and_left_as_it_is_and_an_overruled_answer_goes(world):
    with_code(world)
    for ruling in ("unsure", "not-checkable"):
        answer(world, verdict(OLD, ruling))
    (stored,) = (world.state / "verdicts").rglob("*.json")
    later = write(stored, read(stored).replace('"version": 1', '"version": 2')).read_bytes()
    assert "knows only version 1" in world.run("facts", "--json").stderr and rulings(world)[OLD] is None
    answer(world, verdict(OLD, "unsure"))
    assert stored.read_bytes() == later


def test_the_first_format_opens(world):
    with_code(world)
    answer(world, verdict(OLD, "unsure"))
    (stored,) = (world.state / "verdicts").rglob("*.json")
    write(stored, FORMAT_1)
    assert world.changes("verdicts") == [("change", NEW)] and len(evidence(world)) == 3


FORMAT_1 = """{"version": 1, "verdicts": [{"fact": ["GEMINI.md", "cea9f188c91c66e714354aab"],
"key_hash": "0", "ruling": "stale",
"reason": "", "evidence": [{"path": "src/config.ts", "line": 2, "quote": "  port: 9090,", "above": "", "below": ""},
{"absent": "8080", "under": ""}, {"files": "src", "number": 1}], "fix": "The API listens on port 9090.", "other": null,
"by": "Claude Code", "time": 1798675200.0, "commit": ""}]}"""
