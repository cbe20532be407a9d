"""Claude Code's chats: one row a line, each naming the row before it.

The format was recorded from Claude Code 2.1.358.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..._disk.repository import main_checkout
from ..._disk.streaming import MatchingLines, files_in, lines_before
from ..._system.environment import is_below
from ..._system.paths import path_key
from ..._system.programs import shell_word
from ..._text.structured import json_or_empty, string
from ..dashed_names import folders_of_chat
from ..shell_appends import appended
from ..transcripts import (
    Event,
    EventKind,
    Row,
    Session,
    Transcripts,
    Turn,
    located,
    row_at,
    rows_with,
    seconds,
    unless_malformed,
    written,
)
from .stores import folder_name, name_under

_MARKER = re.compile(rb'"(?:toolUseResult|attachment|Bash)"|"isSidechain":true')
# A command that is a prompt begins so. One that Claude Code handles itself, such as /clear, begins with its name.
_PROMPT_COMMAND = re.compile(
    r"<command-message>.*?<command-name>(.*?)</command-name>\s*(?:<command-args>(.*)</command-args>)?", re.DOTALL
)
# What an editor, a browser or Claude Code puts around the user's words, in the same text or in one of its own.
_ADDED = re.compile(
    r"<(ide_\w+|terminal(?= name=)|browser(?= tabGroupId=)|browser_instruction|system-reminder|user-prompt-submit-hook)"
    r"[\s>].*?(?:</\1>|\Z)",
    re.DOTALL,
)
_NOT_TYPED = (
    *("<command-", "<local-command-", "[Request interrupted", "<task-notification>", "<bash-", "<system-"),
    *("<teammate-message", "<agent-message", "<cross-session-message", "Stop hook feedback"),
)


class Chats(Transcripts):
    def __init__(self, config: Path, checkout: Path, home: Path) -> None:
        self._folder = config / "projects"
        self._name = name_under(self._folder, checkout)
        self._checkout = checkout
        self._home = home

    def every(self) -> Iterator[Path]:
        return (path for path in files_in(self._folder) if path.suffix == ".jsonl")

    def is_chat_here(self, path: Path) -> bool:
        """A chat in a subfolder is filed under a longer name, and so is one in `app-old` beside `app`."""
        if path_key(path.parent.name) == path_key(self._name):
            return True  # Whichever folder it ran in, it had this memory.
        if not path_key(path.parent.name).startswith(path_key(f"{self._name}-")):
            return False
        folder = next(map(Path, folders_of_chat(path)), None)
        return folder is not None and is_below(folder, self._checkout) and main_checkout(folder) == self._checkout

    def events(self, path: Path, lines: MatchingLines, endings: tuple[str, ...]) -> Iterator[Event]:
        calls: dict[bytes, list[Event]] = {}  # By the id of a call whose result is still to come.
        names = lines.needles
        for offset, line in lines:
            if _MARKER.search(line) or b'"tool_result"' in line:
                with unless_malformed:
                    row = json_or_empty(line)
                    is_foreign = row.get("session_id", row["sessionId"]) != row["sessionId"]
                    event = Event(EventKind.READ, offset, seconds(row["timestamp"]), "", row["uuid"], "", is_foreign)
                    yield from self._call_events(event, row, calls)
                    yield from _file_events(event, row, endings, self._home)
                lines.needles = [*names, *calls]
        yield from (Event(EventKind.UNFINISHED, waiting[0].position) for waiting in calls.values())

    def _call_events(self, event: Event, row: Row, calls: dict[bytes, list[Event]]) -> Iterator[Event]:
        """For a shell command, and for a subagent's tools, only the call says what was done."""
        for part in _parts(row):
            if part["type"] == "tool_use" and (asked := self._asked_for(event, row, part)):
                calls[part["id"].encode()] = asked
            elif part["type"] == "tool_result":
                asked = calls.pop(part["tool_use_id"].encode(), [])
                has_record = isinstance(result := row.get("toolUseResult"), dict) and {"filePath", "file"} & set(result)
                # A file that was written over may have had those lines before.
                is_unclear = asked and asked[0].call == "Write" and "File created" not in str(part.get("content"))
                if not (part.get("is_error") or has_record or is_unclear):
                    for each in asked:
                        yield event._replace(kind=each.kind, target=each.target, line=each.line, write=each.write)

    def _asked_for(self, event: Event, row: Row, call: Row) -> list[Event]:
        name, given = call["name"], call["input"]
        if name == "Bash":
            return list(appended(event, given["command"], row["cwd"], self._home))
        if name not in ("Read", "Write", "Edit") or not row.get("isSidechain"):
            return []
        event = event._replace(target=_path_in(row, given["file_path"], self._home), call=name)
        if name == "Read":
            return [event]
        old, new = ("", given["content"]) if name == "Write" else (given["old_string"], given["new_string"])
        return written(event, old.split("\n"), new.split("\n"))

    def session(self, path: Path, position: int) -> Session | None:
        row = row_at(path, position)
        with unless_malformed:
            # A row from before its transcript began was copied from a chat that has expired since.
            if seconds(row["timestamp"]) >= (self.began(path) or 0):
                resume = f"claude --resume {shell_word(row['sessionId'])}"
                return Session(row["sessionId"], f"cd {shell_word(_launch_folder(path, row['cwd']))} && {resume}")
        return None

    def turns_before(self, path: Path, position: int | None) -> Iterator[Turn]:
        offset, passed = position or 0, set()
        with unless_malformed:
            while (row := row_at(path, offset)).get("isSidechain"):
                if path in passed:
                    return
                passed.add(path)
                path, offset = _call_in_parent(path, row)
            yield from _turns_before(path, offset)

    def memory_at_start(self, path: Path, positions: Sequence[int]) -> Mapping[Path, str]:
        """After a resume, only the files that differ are listed."""
        found: dict[Path, str] = {}
        for position in positions:
            with unless_malformed:
                attachment = row_at(path, position)["attachment"]
                listed = {Path(file["path"]): string(file["content"]) for file in attachment["files"]}
                found = found | listed if attachment.get("changed") else listed
        return found


def _parts(row: Row) -> list[Row]:
    content = row.get("message", {}).get("content", [])
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _path_in(row: Row, name: str, home: Path) -> str:
    """A tool's path is recorded as the model wrote it."""
    name = name.strip()
    return located(name[2:], str(home)) if name.startswith("~/") else located(name, row["cwd"])


def _file_events(event: Event, row: Row, endings: tuple[str, ...], home: Path) -> list[Event]:
    attachment, result = row.get("attachment", {}), row.get("toolUseResult")
    if attachment.get("type") in ("nested_memory", "file"):
        return [event._replace(target=attachment.get("path") or attachment["filename"])]
    if attachment.get("type") == "instructions" and not row.get("isSidechain"):
        return [event._replace(kind=EventKind.STARTED, target=row["cwd"])]
    if not isinstance(result, dict) or not result.get("file", result)["filePath"].endswith(endings):
        return []
    if "structuredPatch" not in result:
        return [event._replace(target=_path_in(row, result["file"]["filePath"], home))]
    event = event._replace(target=_path_in(row, result["filePath"], home))
    if result.get("type") == "create":
        return written(event, (), result["content"].split("\n"))
    lines = [line for hunk in result["structuredPatch"] for line in hunk["lines"]]
    return written(event, *([line[1:] for line in lines if line.startswith((sign, " "))] for sign in "-+"))


def _turns_before(path: Path, offset: int) -> Iterator[Turn]:
    """Up the chain of parents, which passes over what a rewind took back."""
    row = row_at(path, offset)
    for line in lines_before(path, offset):
        wanted = string(row.get("parentUuid") or row.get("logicalParentUuid"))
        if not wanted:
            return
        if wanted.encode(errors="replace") in line and (earlier := json_or_empty(line)).get("uuid") == wanted:
            row = earlier
            with unless_malformed:
                if text := _said(row):
                    yield Turn(row["type"] != "assistant", text)


def _said(row: Row) -> str:
    if row["type"] == "attachment":  # Words typed while a tool ran have no row of their own.
        is_prompt = row["attachment"]["type"] == "queued_command" and row["attachment"]["commandMode"] == "prompt"
        row = {"message": {"content": row["attachment"]["prompt"] if is_prompt else []}}
    elif row.get("isMeta") or row.get("isCompactSummary") or row.get("promptSource") == "system":
        return ""
    texts = [part["text"] for part in _parts(row) if part["type"] == "text"]
    texts = list(filter(None, (_ADDED.sub("", text).strip() for text in texts)))
    if command := _PROMPT_COMMAND.match("".join(texts[:1])):
        return f"{command[1]} {command[2] or ''}".strip()
    return "\n".join(text for text in texts if not text.startswith(_NOT_TYPED)).strip()


def _call_in_parent(path: Path, row: Row) -> tuple[Path, int]:
    """Older versions keep a subagent beside its parent, and name it only in the call's result."""
    beside = path.with_suffix(".meta.json")
    meta = json_or_empty(beside.read_bytes()) if os.path.isfile(beside) else {}
    needle = meta.get("toolUseId") or row["agentId"]
    folder = next((each.parent for each in path.parents if each.name == row["sessionId"]), path.parent)
    parent = folder / f"{row['sessionId']}.jsonl"
    if subagent := meta.get("parentAgentId"):
        parent = path.with_name(f"agent-{subagent}.jsonl")
    return parent, min(offset for offset, other in rows_with(parent, needle) if "uuid" in other)


def _launch_folder(path: Path, cwd: str) -> str:
    """The folder to resume a chat from: where it was launched, though its shell may have gone deeper since."""
    return next((str(each) for each in (Path(cwd), *Path(cwd).parents) if folder_name(each) in path.parts), cwd)
