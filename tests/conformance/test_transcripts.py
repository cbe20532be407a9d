import contextlib
import json
from pathlib import Path

import pytest
from run_transcripts import verdicts
from sandbox import sandbox
from world import MEMDECK

from memdeck._core.workspace import Workspace
from memdeck._features.origins.chat_index import ChatIndex
from memdeck._features.origins.origin import Origins
from memdeck._features.origins.usage import changed_since_last_chat
from memdeck._system.environment import Environment

CASES = {
    case["agent"]: case for case in json.loads((Path(__file__).parent / "recordings/transcripts.json").read_bytes())
}


def scanned(box):
    return Workspace(Environment.inside(box.root / "home"), box.cwd, box.case["agent"]).scan()


@pytest.mark.parametrize("agent", CASES)
def test_recording(agent):
    with sandbox(CASES[agent]) as box:
        results = list(verdicts(MEMDECK, box))
    assert len(results) > 25 and [result for result in results if result[1] != result[2]] == []


def test_each_proposal_has_its_run_its_chats_and_the_likeliest_words():
    with sandbox(CASES["gemini"]) as box:
        snapshot = scanned(box)
        index = ChatIndex(snapshot)
        origins = Origins(index, snapshot.env.state_folder, lambda _: {})
        for expected in box.case["expect"]["proposals"]:
            (item,) = (item for item in snapshot.waiting() if expected["text"] in item.change.added)
            origin = origins.of_change(snapshot, item)
            assert {session.id for session in origin.chats_read} == set(expected["proposed"][-1]["sessions_read"])
            assert origin.chat.prompts[-1] == expected["best_guess"]["user_message"]
        index.cache.close()


def test_the_last_chat_is_compared_with_the_disk():
    with sandbox(CASES["claude"]) as box:

        def changed():
            snapshot = scanned(box)
            index = ChatIndex(snapshot)
            with contextlib.closing(index.cache):
                return changed_since_last_chat(index, snapshot.agents[0])

        assert changed() == {}
        (box.cwd / "CLAUDE.md").write_text("- Other.\n")
        (box.cwd / "CLAUDE.local.md").write_text("- New.\n")
        (box.root / "home/.claude/CLAUDE.md").unlink()
        assert sorted(sentence.partition("started ")[2] for sentence in changed().values()) == [
            "with CLAUDE.md, which does not load now.",
            "with another version of CLAUDE.md.",
            "without CLAUDE.local.md.",
        ]
