"""Who put a fact there, and how the transcripts are read."""

import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
from chats import ClaudeChat, GeminiChat
from world import MEMDECK, PATCH, TOKEN, UNPRIVILEGED, not_on_windows, read, write

from memdeck._agents.shell_appends import appended
from memdeck._agents.transcripts import Event, EventKind
from memdeck._disk import streaming
from memdeck._features.origins import chat_index
from memdeck._features.origins.chat_cache import CACHE
from memdeck._features.origins.guess import says_most_of
from memdeck._system import IS_WINDOWS
from memdeck._text import limits


def why(world, text):
    (origin,) = world.json("why", text)
    return origin


def said(world, text):
    origin = why(world, text)
    return origin["source"], origin["session"], origin["prompt"]


@pytest.fixture(params=[GeminiChat, ClaudeChat])
def chat(request, world):
    chat = request.param(world)
    chat.file = world.index if request.param is GeminiChat else world.claude_memory / "MEMORY.md"
    return chat


def test_a_saved_fact_has_its_two_prompts_and_a_command_to_resume(world, chat):
    chat.says("First.").says("We use pnpm.").says("yes please").adds(chat.file, "- Use pnpm.").says("Later.")
    origin = why(world, "Use pnpm.")
    assert (origin["prompt"], origin["earlier_prompt"]) == ("yes please", "We use pnpm.")
    assert origin["resume"] == f"cd {world.project} && {origin['agent']} --resume {chat.id}"


def test_what_is_not_certain_is_unknown(world, chat):
    chat.says("Go.").adds(chat.file, "- Twice.").adds(chat.file, "- Gone.").adds(chat.file, "- Half")
    chat.writes(chat.file, "- Twice.\n- Half\n")
    write(chat.file, "- Twice.\n- Gone.\n- Half\n  by hand.\n- Twice.\n")
    sources = [origin["source"] for text in ("Twice.", "Gone.", "Half by hand.") for origin in world.json("why", text)]
    assert sources == ["unknown"] * 4


def test_the_origin_follows_a_fact_through_memdeck(world, chat):
    chat.says("Remember the port.").adds(chat.file, "- Port 1.")
    world.run("move", "Port 1.", "--to", "global")
    world.run("edit", "Port 1.", "The port is 2.")
    origin = why(world, "The port is 2.")
    assert (origin["session"], [step["label"][:4] for step in origin["steps"]]) == (chat.id, ["Move", "Edit"])
    world.run("undo")
    assert len(why(world, "Port 1.")["steps"]) == 1
    world.run("forget", "Port 1.", "--yes")
    world.run("add", "Port 1.", "--to", chat.file)
    assert said(world, "Port 1.") == ("memdeck", None, None)


def test_a_rewording_keeps_the_origin_whatever_its_words(world, chat):
    chat.says("Remember the port.").adds(chat.file, "- Port 1.")
    world.run("edit", "Port 1.", "Listen on two.")
    assert why(world, "Listen on two.")["session"] == chat.id


def test_a_line_that_an_agent_only_moves_or_wraps_keeps_its_origin(world, chat):
    write(chat.file, "- By hand.\n- Two lines\n  by hand.\n")
    chat.says("Remember.").adds(chat.file, "- Saved.").adds(chat.file, "- To a note.").says("Tidy up.")
    chat.adds(chat.file.with_name("note.md"), "- To a note.")
    chat.writes(chat.file, "- Two lines by hand.\n").writes(chat.file, "- Saved.\n- By hand.\n- Two lines by hand.\n")
    texts = "Saved.", "To a note.", "By hand.", "Two lines by hand."
    assert [why(world, text)["prompt"] for text in texts] == ["Remember.", "Remember.", None, None]
    chat.says("Forget it.").writes(chat.file, "").says("No, bring it back.").adds(chat.file, "- Saved.")
    assert why(world, "Saved.")["prompt"] == "No, bring it back."


def test_a_fact_that_returns_without_a_record_is_unknown(world, chat):
    chat.says("Go.").adds(chat.file, "- a1")
    world.run("forget", "a1", "--yes")
    write(chat.file, "- a1\n")
    assert why(world, "a1")["source"] == "unknown"


def test_a_slash_command_is_a_prompt_unless_claude_code_handles_it_itself(world):
    chat = ClaudeChat(world).says("Earlier.").says("<command-name>/compact</command-name>")
    chat.says(
        "<command-message>save</command-message>\n<command-name>/save</command-name>\n<command-args>a1</command-args>"
    )
    chat.adds(world.claude_memory / "MEMORY.md", "- a1")
    assert (why(world, "a1")["prompt"], why(world, "a1")["earlier_prompt"]) == ("/save a1", "Earlier.")


def test_a_subagents_tools_leave_only_their_calls(world):
    chat, note = ClaudeChat(world), write(world.claude_memory / "note.md", "- New.\n- Edited.\n- Old.\n")
    calls = [
        ("Write", {"content": "- New.\n"}, "File created successfully"),
        ("Edit", {"old_string": "- New.", "new_string": "- New.\n- Edited."}, "Updated"),
        ("Write", {"content": read(note)}, "Updated"),
        ("Read", {}, "1 - New."),
    ]
    for number, (name, given, result) in enumerate(calls):
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {"file_path": str(note), **given}}
        chat.row("assistant", isSidechain=True, message={"content": [call]})
        part = {"type": "tool_result", "tool_use_id": call["id"], "content": result}
        chat.row("user", isSidechain=True, message={"content": [part]})
    assert [why(world, text)["source"] for text in ("New.", "Edited.", "Old.")] == ["session", "session", "unknown"]
    assert [file["reads"] for file in world.json("list", "--usage") if file["path"] == str(note)] == [1]


def test_a_transcript_that_was_scrubbed_is_read_again(world, chat):
    chat.says("It is abc.").adds(chat.file, "- a1")
    assert why(world, "a1")["prompt"] == "It is abc."
    write(chat.path, read(chat.path).replace("abc", "[REDACTED]"))
    assert why(world, "a1")["prompt"] == "It is [REDACTED]."


def test_traces_finds_a_wrapped_fact(world, chat):
    chat.adds(chat.file, "- The first line\n  and more.")
    assert {"path": str(chat.path)} in world.json("traces", "The first line and more.")


@not_on_windows("modes that close a file")
def test_traces_names_what_it_cannot_read(world, chat):
    chat.adds(chat.file, "- The first line")
    chat.path.chmod(0)
    said = world.spawn("traces", "first line", program=(*UNPRIVILEGED, MEMDECK), text=True).stderr
    assert f"1 file or folder could not be read, and may still hold it: {chat.path}" in said


def test_git_answers_for_what_no_chat_wrote(world):
    write(world.project_file, "- Old.\n")
    world.commit("Write the rules")
    write(world.project_file, "- Old.\n- Not committed.\n")
    commit = why(world, "Old.")["commit"]
    assert (commit["hash"], commit["subject"]) == (world.git("rev-parse", "HEAD").strip(), "Write the rules")
    assert said(world, "Not committed.") == ("unknown", None, None)
    assert "No fact" in world.run("why", "Absent.", status=1).stderr


def test_a_proposal_keeps_its_guess_when_it_is_applied(world):
    source = GeminiChat(world, days_ago=3).says("Fix the build.").says("Always seed before migrating.").says("Thanks.")
    patch = read(world.propose("- Run the seed before a migration.\n"))
    GeminiChat(world, "run", 2, "skill-extraction-1/run.jsonl").reads(source.path).writes(write(world.patch, ""), patch)
    for _ in ("waiting", "applied"):
        origin = why(world, "Run the seed before a migration.")
        assert (origin["source"], origin["session"], origin["sessions_read"]) == ("proposal", None, [source.id])
        assert origin["guess"]["prompt"] == "Always seed before migrating."
        world.run("inbox", "apply", PATCH, "--to", "global", status=None)


@pytest.mark.parametrize("prompt", ["Run the tests.", "I can run it. The seed is 4.\nA migration is due."])
def test_a_weak_guess_is_not_given(world, prompt):
    source = GeminiChat(world, days_ago=3).says(prompt)
    patch = read(world.propose("- Run the seed before a migration.\n"))
    GeminiChat(world, "run", 2, "skill-extraction-1/run.jsonl").reads(source.path).writes(write(world.patch, ""), patch)
    origin = why(world, "Run the seed before a migration.")
    assert (origin["source"], origin["guess"], origin["sessions_read"]) == ("proposal", None, [source.id])
    said = world.run("why", "Run the seed before a migration.").stdout
    assert "from 1 chat." in said and "A guess" not in said and "To resume" not in said


def test_the_bar_for_a_guess_does_on_the_examples_what_the_manual_says():
    examples = tomllib.loads(read(Path(__file__).with_name("guesses.toml")))["examples"]
    right = sum(says_most_of(prompt, fact) for fact, prompt, _ in examples)
    wrong = sum(says_most_of(prompt, fact) for fact, _, prompt in examples)
    assert (len(examples), right, wrong) == (30, 23, 3)


def test_claudes_prompt_is_found_past_a_rewind_and_in_the_queue(world):
    chat, file = ClaudeChat(world).says("Kept."), world.claude_memory / "MEMORY.md"
    before_rewind = chat.last
    chat.says("Taken back.").last = before_rewind
    chat.row("attachment", attachment={"type": "queued_command", "commandMode": "prompt", "prompt": "Meanwhile."})
    chat.row("user", message={"content": "Not typed."}, isMeta=True).adds(file, "- a1")
    origin = why(world, "a1")
    assert (origin["prompt"], origin["earlier_prompt"]) == ("Meanwhile.", "Kept.")


@pytest.mark.parametrize("layout", ["current", "legacy"])
def test_a_subagents_write_has_its_parents_prompt(world, layout):
    parent = ClaudeChat(world).says("Have it noted.").runs("true")
    parent.row("user", toolUseResult={"agentId": "a77"}).says("Something else.")
    child = ClaudeChat(world)
    child.path = parent.path.parent / (
        "agent-a77.jsonl" if layout == "legacy" else f"{parent.id}/subagents/agent-a77.jsonl"
    )
    if layout == "current":
        write(child.path.with_suffix(".meta.json"), json.dumps({"toolUseId": parent.call}))
    file = write(world.claude_memory / "MEMORY.md", "- a1\n")
    result = {"type": "create", "filePath": str(file), "content": "- a1\n", "structuredPatch": []}
    child.says("The parent's words.").row("user", toolUseResult=result, isSidechain=True, agentId="a77")
    assert said(world, "a1") == ("session", parent.id, "Have it noted.")


def test_a_fork_that_cannot_be_told_from_its_original_names_no_session(world):
    chat = ClaudeChat(world).says("Go.").adds(world.claude_memory / "MEMORY.md", "- a1")
    write(chat.path.with_name("fork.jsonl"), read(chat.path).replace(chat.id, "fork"))
    assert said(world, "a1") == ("session", None, "Go.")


def test_a_legacy_gemini_chat_counts_once_however_often_it_was_copied(world):
    stamp = "2025-11-01T10:00:00.000Z"
    save = {"id": "c", "name": "save_memory", "args": {"fact": "I like tea"}, "status": "success", "timestamp": stamp}
    note = {**save, "id": "d", "name": "read_file", "args": {"absolute_path": str(write(world.memory / "n.md", "x"))}}
    messages = [
        {"type": "user", "content": "Remember tea."},
        {"type": "gemini", "content": "", "toolCalls": [save, note]},
    ]
    messages = [{"id": number, "timestamp": stamp, **each} for number, each in enumerate(messages)]
    for folder in ("app", "0" * 64):
        chat = {"sessionId": "old", "startTime": stamp, "messages": messages}
        write(world.gemini / "tmp" / folder / "chats/session-1.json", json.dumps(chat, indent=2))
    write(world.global_file, "## Gemini Added Memories\n- I like tea\n")
    assert said(world, "I like tea") == ("session", "old", "Remember tea.")
    assert [file["reads"] for file in world.json("list", "--usage")] == [0, 1]


def test_an_imported_file_can_have_any_name(world):
    GeminiChat(world).says("Go.").adds(world.index, "- a1").adds(world.project / "rules.txt", "- b2")
    assert why(world, "a1")["source"] == "session"
    write(world.project_file, "@./rules.txt\n")
    assert why(world, "b2")["source"] == "session"


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("echo '- A b.' >> M.md", {("/p/M.md", "a b")}),
        ('cd sub && printf "%s\\n" "- One" "- Two" | tee -a ../M.md', {("/p/M.md", "one"), ("/p/M.md", "two")}),
        ('ls; echo -e "\\n- Use \\`x\\`" >>"$HOME/a b.md"', {("/h/a b.md", "use x")}),
        ("cat >> ~/M.md <<'EOF'\n- One\nEOF", {("/h/M.md", "one")}),
        ("cat <<EOF >> M.md\n- One\nEOF\necho Two", {("/p/M.md", "one")}),
        ("cat > M.md <<EOF\n- Maybe old\nEOF", set()),
        ("grep -v '- One' N.md >> M.md", set()),
        ("make; cd $X; echo One >> M.md", set()),
        ("mkdir -p a && echo One >> M.md && git commit -m 'x y'", {("/p/M.md", "one")}),
        ("cat > s.sh <<'EOF'\necho One >> M.md\nEOF", set()),
        ("if false; then\necho One >> M.md\nfi", set()),
        ("test -f nope && echo One >> M.md; true", set()),
        ('echo "a; echo One >> M.md " > s.sh', set()),
    ],
)
def test_only_what_a_command_spells_out_and_appends_counts(command, lines):
    found = appended(Event(EventKind.READ, 0), command, os.path.abspath("/p"), os.path.abspath("/h"))
    assert {(each.target, each.line) for each in found} == {(os.path.abspath(path), line) for path, line in lines}


def test_a_shell_write_counts_once_it_has_succeeded(world):
    write(world.project / "CLAUDE.md", "- a1\n- b2\n")
    chat = ClaudeChat(world).says("Go.").runs("echo '- b2' >> CLAUDE.md").returns(is_error=True)
    chat.runs("echo '- a1' >> CLAUDE.md")
    assert why(world, "a1")["source"] == "unknown"
    chat.returns()
    assert [why(world, text)["source"] for text in ("a1", "b2")] == ["session", "unknown"]


def test_bad_lines_are_skipped_and_a_line_that_is_being_written_is_read_later(world, chat, monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_LINE_BYTES", 5000)
    monkeypatch.setattr(streaming, "_BLOCK", 700)
    chat.says("Go.")
    for junk in (
        b"x.md" * 9000,
        b'{"toolUseResult": "a.md',
        b"\xff\0",
        b"[" * 4000,
        b'{"status":"success","attachment":["a.md"]}',
    ):
        chat.append(junk + b"\n")
    if hasattr(os, "mkfifo"):
        os.mkfifo(chat.path.with_name("pipe.jsonl"))
    whole = chat.adds(chat.file, "- a1").path.read_bytes()
    write(chat.path, whole[:-30])
    assert why(world, "a1")["source"] == "unknown"
    chat.append(whole[-30:])
    assert said(world, "a1") == ("session", chat.id, "Go.")


def test_after_the_first_pass_only_what_is_new_is_read(world, chat, monkeypatch):
    offsets = []
    monkeypatch.setattr(chat_index, "MatchingLines", lambda *at: offsets.append(at[1]) or streaming.MatchingLines(*at))
    size = chat.says("Go.").adds(chat.file, "- a1").path.stat().st_size
    for _ in range(2):
        why(world, "a1")
    chat.adds(chat.file, "- b2")
    assert why(world, "b2")["source"] == "session" and offsets == [0, size]
    chat.path.unlink()
    assert why(world, "b2")["source"] == "unknown"


def test_the_cache_is_private_holds_no_text_and_can_be_thrown_away(world, chat):
    chat.says("Quokka said.").adds(chat.file, "- Quokka saved.")
    expected, cache = why(world, "Quokka saved."), world.state / CACHE
    assert b"uokka" not in cache.read_bytes()
    if not IS_WINDOWS:  # It has access lists, and a user's own folder is private.
        assert [path.stat().st_mode & 0o777 for path in (cache, cache.parent, world.state)] == [0o600, 0o700, 0o700]
    for spoil in (
        cache.unlink,
        lambda: write(cache, "junk" * 99),
        lambda: (shutil.rmtree(world.state), write(world.state, "")),
    ):
        spoil()
        assert why(world, "Quokka saved.") == expected


def test_chat_text_is_masked_and_literal(world, chat):
    chat.says(f"Use {TOKEN} \x1b[2J").adds(chat.file, "- a1")
    shown = world.run("why", "a1").stdout
    assert TOKEN not in shown and "␛[2J" in shown


@pytest.mark.parametrize("setting", ["transcripts: false", "transcripts: flase", "transcripts: ["])
def test_a_setting_turns_all_reading_off(world, chat, setting):
    chat.says("Go.").adds(chat.file, "- a1")
    write(world.home / ".config/memdeck/config.yaml", setting)
    assert why(world, "a1")["source"] == "unknown" and "not read" in world.run("why", "a1").stderr
    assert world.json("traces", "a1") == [{"path": str(chat.file)}]
    assert {file["reads"] for file in world.json("list", "--usage")} == {None} and not (world.state / CACHE).exists()


def test_no_read_is_said_since_the_oldest_chat_of_this_project(world):
    write(world.index, "- [a](a.md)\n- [b](b.md)\n")
    notes = [write(world.memory / name, "x") for name in ("a.md", "b.md")]
    chat = GeminiChat(world, days_ago=3.5).reads(notes[0]).reads(notes[0])
    GeminiChat(world, "old", 900, "../../other/chats/session-1.jsonl")
    rows = world.run("list", "--usage").stdout.splitlines()
    assert "read 2 times, last 3 days ago" in rows[1] and "no read since" in rows[2]
    assert world.json("list", "--usage")[2]["reads_since"][:19] in read(chat.path)


def test_deleting_for_good_names_the_transcripts_and_leaves_them_alone(world, chat):
    fact = f'The "key" is {TOKEN}'
    before = chat.says("Go.").adds(chat.file, f"- {fact}").path.read_bytes()
    assert {each["path"] for each in world.json("traces", fact)} == {str(chat.path), str(chat.file)}
    said = world.run("forget", fact, "--no-undo", "--yes").stderr
    assert f"Still in {chat.path}" in said and "may still" not in said and chat.path.read_bytes() == before
    assert world.json("traces", TOKEN) == [{"path": str(chat.path)}]


def test_a_text_is_found_across_the_edge_of_a_block(world, monkeypatch):
    monkeypatch.setattr(streaming, "_BLOCK", 8)
    log = write(world.gemini / "tmp/app/logs.json", "x" * 5 + "a long needle")
    assert world.json("traces", "a long needle") == [{"path": str(log)}]
