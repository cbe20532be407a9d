"""Seeded. `make fuzz` runs the same tests for minutes, unseeded."""

import contextlib
import re
import tempfile
from pathlib import Path
from random import Random
from unittest import mock

from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from world import PATCH, World, read, write

from memdeck._actions import edit, move, review
from memdeck._actions.action import Action
from memdeck._actions.copies import same_facts
from memdeck._actions.forget import forget
from memdeck._agents.gemini.imports import _code_regions
from memdeck._model import document
from memdeck._model.delta import Delta
from memdeck._model.diff import unified
from memdeck._model.editing import Editable
from memdeck._model.errors import Refusal
from memdeck._model.patch import PatchError, apply_hunks, parse_patch
from memdeck._model.repair import place_leniently, read_leniently
from memdeck._model.text import decode, split_lines
from memdeck._workspace.search import Located

WORDS = st.sampled_from(["use pnpm", "port 8443", "port 9443", "lint first", "café ferme", "deploy on Tuesdays", "x"])
SHAPES = ["- {}\n", "- {}\n", "* {}\n", "1. {}\n", "- {}\n  goes on\n", "- {}\n  - child\n", "\n{}\n\n", "\n## {}\n\n"]
SHAPES += ["\n```\n{}\n- in code\n```\n\n", "\n| a | b |\n|---|---|\n| {} | y |\n\n", "\n> {}\n\n", "\n<!-- {} -->\n\n"]
PIECES = st.builds(str.format, st.sampled_from(SHAPES), WORDS)
NOISE = [
    "- a\n",
    "- b c\n",
    "* d\n",
    "\n",
    "```\n",
    "# h\n",
    "  ",
    "> ",
    "---\n",
    "<!--",
    "-->",
    "<div>",
    "|",
    "\r",
    "\t",
    "1. ",
    "x",
    "\x85",
    "`",
    "<a>\n",
    "=\n",
    "\0",
]
MARKDOWN = st.lists(st.sampled_from(NOISE), max_size=30).map("".join)
PATCH_NOISE = [
    "--- /a\n",
    "+++ /a\n",
    "@@ -1 +1 @@\n",
    "@@ -0,0 +1,2 @@\n",
    "@@ -9,2 +1,0 @@\n",
    "@@\n",
    " - a\n",
    "-- a\n",
    "+- n\n",
    "\n",
    "\\ x\n",
    "```\n",
    "\r",
    "x",
    "diff a\n",
    "+",
]


@st.composite
def versions(draw):
    old = draw(st.lists(PIECES, max_size=8))
    new = [piece for piece in old if draw(st.integers(0, 3))]
    for piece in draw(st.lists(PIECES, max_size=4)):
        new.insert(draw(st.integers(0, len(new))), piece)
    newline, end = draw(st.sampled_from(["\n", "\n", "\r\n"])), draw(st.sampled_from(["", "", "\n"]))
    return tuple("".join(pieces).removesuffix(end).replace("\n", newline) for pieces in (old, new))


@contextlib.contextmanager
def scratch_world():
    with tempfile.TemporaryDirectory() as folder:
        yield World(Path(folder).resolve())


@given(st.binary(max_size=40) | st.text().map(lambda text: text.encode("utf-16")))
def test_any_bytes_survive_decoding(data):
    text, encoding = decode(data)
    assert encoding.encode(text) == data


@given(MARKDOWN)
def test_blocks_are_in_order_and_leave_no_text_out(text):
    parsed = document.parse(text)
    assert parsed.text == text
    owned = [number for block in parsed.blocks for number in range(block.start, block.end)]
    assert owned == sorted(set(owned))
    assert all(not line.strip("-*>1. \t\r\n\x85") for number, line in enumerate(parsed.lines) if number not in owned)


@given(MARKDOWN)
def test_the_shortcuts_for_plain_bullets_change_nothing(text):
    never, always = re.compile("(?!)"), re.compile("")
    with mock.patch.object(document, "_PLAIN_BULLET", never), mock.patch.object(document, "_NOT_PLAIN", always):
        slow = document.parse.__wrapped__(text)
    assert document.parse(text).blocks == slow.blocks


@given(st.text("`a ", max_size=30))
def test_code_regions_are_a_plain_left_to_right_match(text):
    assert list(_code_regions(text)) == [match.span() for match in re.finditer(r"(`+)[\s\S]*?\1", text)]


@given(st.lists(st.sampled_from(PATCH_NOISE), max_size=12).map("".join), MARKDOWN)
def test_a_patch_is_applied_or_refused_and_never_crashes(patch, text):
    patch = "--- /a\n+++ /a\n" + patch
    with contextlib.suppress(PatchError):
        assert isinstance(apply_hunks(text, parse_patch(patch)[0].hunks), str)
    with contextlib.suppress(PatchError):
        hunks = read_leniently(patch).sections[0].hunks
        result = place_leniently(text, hunks, [])
        removable = {line.text.strip() for hunk in hunks for line in hunk.lines if line.sign == "-"}
        assert all(line.strip() in result or line.strip() in removable for line in split_lines(text))


@given(MARKDOWN, MARKDOWN)
def test_our_patches_give_the_text_they_were_made_from(old, new):
    if old != new:
        assert apply_hunks(old, parse_patch(unified("/a", "/a", old, new))[0].hunks) == new


@given(MARKDOWN, MARKDOWN, st.data())
def test_a_choice_of_edits_keeps_every_line_that_it_does_not_remove(old, new, data):
    delta = Delta(old, new)
    chosen = {number for number in range(len(delta.edits)) if data.draw(st.booleans())}
    result = delta.text(chosen)
    for number, change in enumerate(delta.edits):
        assert all(piece.text.strip() in result for piece in (change.added if number in chosen else change.removed))


@given(st.text("ab\r\n\x1b\u2028\x0c\t", max_size=20))
def test_the_editor_gives_untouched_text_back(text):
    editable = Editable(text)
    assert editable.restored(editable.shown) == text
    assert editable.restored("new\n" + editable.shown).endswith(text)


FEWER = settings(max_examples=min(settings.default.max_examples // 2, 1000))


@FEWER
@given(versions(), st.randoms(use_true_random=False))
@example(("- a", "- a\r\n- a"), Random(0))
@example(("", "- a\r\n- a"), Random(0))
@example(("", "- a\r\n- a"), Random(1))
@example(("A\n\nD\n", "A\n\nB\n\n## H\n\nC\n\nD\n"), Random(1))
def test_changes_applied_in_any_order_give_the_whole_patch(texts, random):
    old, new = texts
    with scratch_world() as world:
        write(world.index, old)
        if old != new:
            world.propose(new)
        before, workspace, steps = world.disk(), world.workspace(), 0
        while waiting := (snapshot := workspace.scan()).waiting():
            assert waiting[0].proposal.status == "ready"
            workspace.commit(review.apply(Action(snapshot), [random.choice(waiting)]))
            steps += 1
            assert steps < 40
        assert read(world.index) == new
        for _ in range(steps):
            workspace.replay("undo")
        assert world.disk() == before


@FEWER
@given(
    st.lists(
        st.tuples(st.booleans(), st.sampled_from(["- {}\n", "* {}\n  goes on\n", "\n{}\n\n"])), min_size=1, max_size=8
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_forget_changes_only_the_lines_of_the_fact(pieces, encoding, newline):
    text, expected = "# Café\n", "# Café\n"
    for number, (is_doomed, shape) in enumerate(pieces):
        is_doomed = is_doomed and "goes on" not in shape
        piece = shape.format("Use **pnpm**." if is_doomed else f"Fact {number}") + "- next\n" * (shape[0] != "\n")
        text += piece
        # A doomed paragraph stands between two blank lines, and takes the second with it.
        expected += piece if not is_doomed else "\n" if shape[0] == "\n" else "- next\n"
    with scratch_world() as world:
        write(world.project_file, text.replace("\n", newline).encode(encoding)).chmod(0o640)
        before = world.disk()
        world.run("forget", "use pnpm", "--yes", status=int(text == expected))
        assert world.disk() == {
            **before,
            world.project_file: (expected.replace("\n", newline).encode(encoding), 0o100640),
        }
        world.run("undo", status=int(text == expected))
        assert world.disk() == before


class Session(RuleBasedStateMachine):
    """Random actions, outside edits, undo and redo, against a record of what the disk held."""

    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        self.world = world = self.stack.enter_context(scratch_world())
        self.files = [world.global_file, world.project_file, world.index]
        for path in self.files:
            write(path, "# Title\n\n- use pnpm\n- port 8443\n  - child\n")
        world.propose("# Title\n\n- lint first\n- use pnpm\n- port 9443\n  - child\n- x\n")
        self.workspace = world.workspace()
        self.workspace.visit(self.workspace.scan())
        self.done, self.undone, self.outside = [], [], []

    def teardown(self):
        self.stack.close()

    def act(self, build):
        before = self.world.disk()
        try:
            self.workspace.commit(build(Action(self.workspace.scan())))
        except Refusal:
            assert self.world.disk() == before
        else:
            self.done.append((before, self.world.disk()))
            self.undone.clear()

    def pick(self, data):
        facts = [
            Located(file, fact)
            for file in self.workspace.scan().files
            for fact in file.document.facts
            if not fact.text.startswith("outside")
        ]
        return data.draw(st.sampled_from(facts)) if facts else None

    @rule(data=st.data())
    def delete(self, data):
        if located := self.pick(data):
            self.act(lambda action: forget(action, same_facts(action.snapshot, {located.fact.key})))

    @rule(data=st.data(), text=WORDS)
    def reword(self, data, text):
        if located := self.pick(data):
            self.act(lambda action: edit.reword_fact(action, *located, text))

    @rule(number=st.integers(0, 2), text=WORDS)
    def add(self, number, text):
        self.act(lambda action: edit.add_fact(action, action.snapshot.file_at(self.files[number]), text))

    @rule(data=st.data(), number=st.integers(0, 2))
    def relocate(self, data, number):
        if located := self.pick(data):
            self.act(
                lambda a: move.move_facts(a, [located], move.destinations(a.snapshot, a.snapshot.agents[0])[number])
            )

    @rule(number=st.integers(0, 5), decide=st.sampled_from([review.apply, review.discard]))
    def review(self, number, decide):
        def build(action):
            items = [item for item in action.snapshot.waiting() if item.proposal.id == PATCH]
            if not items:
                raise Refusal
            return decide(action, [items[number % len(items)]])

        self.act(build)

    @rule(number=st.integers(0, 1))
    def edit_outside(self, number):
        self.outside.append((self.files[number], f"- outside {len(self.outside)}\n"))
        write(self.files[number], read(self.files[number]) + self.outside[-1][1])

    def replay(self, verb, source, target):
        then, now = source[-1] if verb == "undo" else source[-1][::-1]
        current = self.world.disk()
        touched = {path for path in {*then, *now} if then.get(path) != now.get(path)}
        if all(current.get(path) == now.get(path) for path in touched):
            self.workspace.replay(verb)
            target.append(source.pop())
            current = {path: value for path, value in current.items() if path not in touched} | {
                p: then[p] for p in touched if p in then
            }
        else:
            self.world.run(verb, status=1)
        assert self.world.disk() == current

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.replay("undo", self.done, self.undone)

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.replay("redo", self.undone, self.done)

    @invariant()
    def outside_text_stays_and_only_it_is_unreviewed(self):
        assert all(line in read(path) for path, line in self.outside)
        waiting = self.workspace.scan().waiting()
        assert all(item.proposal.status == "ready" for item in waiting)
        unreviewed = [item.change.added for item in waiting if item.proposal.has_happened]
        assert unreviewed == [line for path, line in self.outside if path == self.world.global_file]


TestSession = Session.TestCase
TestSession.settings = settings(max_examples=settings.default.max_examples // 4, stateful_step_count=20)
