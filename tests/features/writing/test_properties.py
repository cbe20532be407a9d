"""Whole actions on generated files."""

import contextlib
import tempfile
from functools import partial
from pathlib import Path
from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from world import PATCH, World, mode, read, write

from memdeck._core.place import Place
from memdeck._features.edit.add import add_fact
from memdeck._features.edit.move import move_facts
from memdeck._features.edit.reword import reword
from memdeck._features.history.undo import replay
from memdeck._features.inbox import review
from memdeck._features.prune.forget import forget
from memdeck._features.writing.action import planned
from memdeck._features.writing.copies import Copy, same_facts
from memdeck._features.writing.places import destinations
from memdeck._text.errors import Refusal

WORDS = st.sampled_from(["use pnpm", "port 8443", "port 9443", "lint first", "café ferme", "deploy on Tuesdays", "x"])
SHAPES = ["- {}\n", "- {}\n", "* {}\n", "1. {}\n", "- {}\n  goes on\n", "- {}\n  - child\n", "\n{}\n\n", "\n## {}\n\n"]
SHAPES += ["\n```\n{}\n- in code\n```\n\n", "\n| a | b |\n|---|---|\n| {} | y |\n\n", "\n> {}\n\n", "\n<!-- {} -->\n\n"]
PIECES = st.builds(str.format, st.sampled_from(SHAPES), WORDS)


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
            workspace.commit(planned(snapshot, partial(review.apply, items=[random.choice(waiting)])))
            steps += 1
            assert steps < 40
        assert read(world.index) == new
        for _ in range(steps):
            workspace.commit(replay(workspace, "undo"))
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
            world.project_file: (expected.replace("\n", newline).encode(encoding), 0o100000 | mode(0o640)),
        }
        world.run("undo", status=int(text == expected))
        assert world.disk() == before


def main_files(action):
    return destinations(action.snapshot, action.snapshot.agents[0])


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
            self.workspace.commit(planned(self.workspace.scan(), build))
        except Refusal:
            assert self.world.disk() == before
        else:
            self.done.append((before, self.world.disk()))
            self.undone.clear()

    def pick(self, data):
        facts = [
            Place(file, fact)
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
            self.act(lambda action: reword(action, [Copy(located)], text))

    @rule(number=st.integers(0, 2), text=WORDS)
    def add(self, number, text):
        self.act(lambda action: add_fact(action, main_files(action)[number], text, may_repeat=True))

    @rule(data=st.data(), number=st.integers(0, 2))
    def relocate(self, data, number):
        if located := self.pick(data):
            self.act(lambda a: move_facts(a, [located], main_files(a)[number]))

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
            self.workspace.commit(replay(self.workspace, verb))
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
