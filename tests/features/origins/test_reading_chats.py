"""Whose words a transcript holds, and which file and project it means."""

import json

import pytest
from chats import ClaudeChat, GeminiChat
from world import write

from memdeck._agents.claude.stores import folder_name


def prompt(world):
    (origin,) = world.json("why", "a1")
    return origin["prompt"]


@pytest.mark.parametrize(
    "nudge",
    [
        "[System: You previously returned an empty response.]",
        "System: Potential loop detected. Details: none.",
        "Please continue.",
        "Here is the user's editor context as a JSON object.",
        "I ran the following shell command:\nls",
    ],
)
def test_what_gemini_cli_says_in_the_users_name_is_no_prompt(world, nudge):
    GeminiChat(world).says("Please continue. And remember it.").says(nudge).adds(world.index, "- a1")
    assert prompt(world) == "Please continue. And remember it."


def test_words_that_steer_gemini_cli_are_quoted_without_their_wrapping(world):
    steering = {"text": "User steering update:\n<user_input>\nNote it.\n</user_input>\nInternal instruction: …"}
    chat = GeminiChat(world).says("Go.").message("user", content=[steering, {"functionResponse": {}}])
    chat.adds(world.index, "- a1")
    assert prompt(world) == "Note it."


@pytest.mark.parametrize(
    "texts",
    [
        ["<ide_opened_file>The user opened a.ts.</ide_opened_file>", "Use <terminal> tags."],
        ["<ide_selection>The user selected:\nx</ide_selection>\nUse <terminal> tags."],
        ['<terminal name="zsh">ls</terminal>', "Use <terminal> tags.\n<system-reminder>Hush.</system-reminder>"],
    ],
)
def test_what_an_editor_adds_to_claudes_prompt_is_left_out(world, texts):
    chat = ClaudeChat(world).row("user", message={"content": [{"type": "text", "text": text} for text in texts]})
    chat.says('<teammate-message teammate_id="b">Done.</teammate-message>')
    chat.adds(world.claude_memory / "MEMORY.md", "- a1")
    assert prompt(world) == "Use <terminal> tags."


@pytest.mark.parametrize("name", ["../../home/.claude/rules/a.md", "~/.claude/rules/a.md"])
def test_a_path_counts_however_the_model_wrote_it(world, name):
    write(world.home / ".claude/rules/a.md", "---\npaths: '*.ts'\n---\n- a1\n")
    chat = ClaudeChat(world).says("Go.").row("user", toolUseResult={"file": {"filePath": name}})
    chat.row("user", toolUseResult={"filePath": name, "structuredPatch": [{"lines": ["+- a1"]}]})
    assert prompt(world) == "Go."
    assert [file["reads"] for file in world.json("list", "--usage")] == [1]


@pytest.mark.parametrize(("above_first", "expected"), [(None, "Have it noted."), ("second", None)])
def test_a_subagents_subagent_has_the_users_prompt_unless_they_form_a_circle(world, above_first, expected):
    caller = ClaudeChat(world).says("Have it noted.").runs("true")
    folder = caller.path.with_suffix("") / "subagents"
    for name, above in (("first", above_first), ("second", "first")):
        write(folder / f"agent-{name}.meta.json", json.dumps({"toolUseId": caller.call, "parentAgentId": above}))
        chat = ClaudeChat(world)
        chat.path = folder / f"agent-{name}.jsonl"
        chat.row("user", message={"content": "A model's words."}, isSidechain=True, about=caller.call)
        chat.call = f"toolu_{name}"
        caller = chat.row("assistant", isSidechain=True, about=[chat.call, caller.call])
    file = write(world.claude_memory / "MEMORY.md", "- a1\n")
    result = {"type": "create", "filePath": str(file), "content": "- a1\n", "structuredPatch": []}
    caller.row("user", toolUseResult=result, isSidechain=True, about="toolu_first")
    assert prompt(world) == expected


@pytest.mark.parametrize(("name", "is_here"), [("app/old", True), ("app-old", False)])
def test_only_a_chat_in_this_project_says_since_when_a_note_is_unread(world, name, is_here):
    world.commit()
    write(world.claude_memory / "MEMORY.md", "- [A](a.md)\n")
    write(world.claude_memory / "a.md", "- a1\n")
    chat, folder = ClaudeChat(world), world.root / "work" / name
    folder.mkdir()
    chat.path = world.home / ".claude/projects" / folder_name(folder) / chat.path.name
    chat.row("user", message={"content": "Hello."}, cwd=str(folder))
    assert ("no read since" in world.run("list", "--usage").stdout) == is_here
