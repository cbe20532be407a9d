"""Gemini CLI's chats: one message a line, written again whole as it changes. Older versions kept one JSON object.

The format was recorded from Gemini CLI 0.72.0.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..._disk.streaming import MatchingLines, files_in, lines_before
from ..._system.paths import respelled
from ..._system.programs import shell_word
from ..._text import limits
from ..._text.structured import json_or_empty, string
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
from .layout import Layout
from .settings import DEFAULT_NAME
from .slugs import MARKER

_EXTRACTOR = "skill-extraction-"
# How the messages begin that Gemini CLI itself sends in the user's name.
_NOT_TYPED = (
    *("<session_context>", "<state_snapshot>", "<hook_context>", "[System: ", "System: Potential loop detected"),
    *("Background execution update:", "I ran the following shell command:"),
    *("Here is the user's editor context", "Here is a summary of changes in the user's editor context"),
)
_GO_ON = "Please continue."
_STEERING = re.compile(r"User (?:steering update|hints):\n<user_input>\n(.*)\n</user_input>", re.DOTALL)
_DISCOVERED = "--- Newly Discovered Project Context ---"
_CONTEXT_FILE = re.compile(r"^--- Context from: (.+) ---$", re.MULTILINE)


class Chats(Transcripts):
    """Gemini CLI's chats. `$patch` and `$rewindTo` lines are not replayed: they take back writes that did happen."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._tmp = layout.slugs.tmp
        self._here = layout.memory_folder.parent, layout.slugs.hash_folder(layout.finder.project)

    def every(self) -> Iterator[Path]:
        for slug in self._layout.finder.disk.names(self._tmp):
            yield from (path for path in files_in(self._tmp / slug / "chats") if path.suffix in (".jsonl", ".json"))

    def is_chat_here(self, path: Path) -> bool:
        return path.parent.parent in self._here

    def _project_of(self, path: Path) -> str:
        slug = self._tmp / path.relative_to(self._tmp).parts[0]
        if slug in self._here:
            return str(self._layout.finder.project)
        marker = slug / MARKER
        return respelled(marker.read_text("utf-8", "replace").strip()) if os.path.isfile(marker) else ""

    def began(self, path: Path) -> float | None:
        with unless_malformed:
            return seconds(_head(path)["startTime"])
        return None

    def events(self, path: Path, lines: MatchingLines, endings: tuple[str, ...]) -> Iterator[Event]:
        project, session = self._project_of(path), string(_head(path).get("sessionId"))
        if path.suffix == ".json":
            messages: Iterable[tuple[int, Row]] = enumerate(_legacy_messages(path))
        else:
            messages = ((offset, json_or_empty(line)) for offset, line in lines if _may_tell(line))
        for position, message in messages:
            with unless_malformed:
                event = Event(
                    EventKind.READ, position, seconds(message["timestamp"]), call=f"{session} {message['id']}"
                )
                if "displayContent" in message:  # The copies that /compress makes have none.
                    yield from _mentioned(event, message, project)
                for call in message.get("toolCalls", ()):
                    if call["status"] == "success":
                        event = event._replace(time=seconds(call["timestamp"]), call=f"{session} {call['id']}")
                        if _is_extractor(path):
                            yield from _proposed(event, call, project)
                        else:
                            yield from self._of_call(event, call, project, endings)

    def _of_call(self, event: Event, call: Row, project: str, endings: tuple[str, ...]) -> Iterator[Event]:
        name, arguments, output = call["name"], call["args"], _output(call)
        if name == "read_file":
            yield event._replace(target=located(arguments.get("file_path") or arguments["absolute_path"], project))
        elif name in ("write_file", "replace"):
            write, old, new = _write(event, call, project)
            yield from written(write, old, new) if write.target.endswith(endings) else ()
        elif name == "save_memory":
            target = str(self._layout.folder / DEFAULT_NAME)
            yield from written(event._replace(target=target), (), [arguments["fact"]])
        elif name == "run_shell_command" and not re.search(r"(?m)^Exit Code: (?!0$|\(none)", output):
            folder = located(arguments.get("dir_path", ""), project)
            yield from appended(event, arguments["command"], folder, self._layout.finder.env.home)
        yield from _discovered(event, output)

    def session(self, path: Path, position: int) -> Session | None:
        is_subagent = path.parent.name != "chats"
        identifier = path.parent.name if is_subagent else string(_head(path).get("sessionId"))
        if not identifier or _is_extractor(path):
            return None
        resume, project = f"gemini --resume {shell_word(identifier)}", self._project_of(path)
        return Session(identifier, f"cd {shell_word(project)} && {resume}" if project else resume)

    def turns_before(self, path: Path, position: int | None) -> Iterator[Turn]:
        if path.suffix == ".json":
            yield from _turns(reversed(_legacy_messages(path)[:position]))
        elif path.parent.name == "chats":
            lines = lines_before(path, path.stat().st_size if position is None else position)
            spoken = (line for line in lines if b'"functionResponse":' not in line or b"<user_input>" in line)
            yield from _turns(map(json_or_empty, spoken))
        else:
            for parent in path.parent.parent.glob(f"session-*-{path.parent.name[:8]}.jsonl"):
                for offset, _ in list(rows_with(parent, f'"agentId":"{path.stem}"'))[:1]:
                    yield from self.turns_before(parent, offset)

    def chats_read_in(self, path: Path) -> list[Path]:
        found = []
        for _, message in rows_with(path, '"read_file"'):
            with unless_malformed:
                calls = (call for call in message["toolCalls"] if call["status"] == "success")
                found += [Path(call["args"]["file_path"]) for call in calls if call["name"] == "read_file"]
        return [each for each in dict.fromkeys(found) if each.parent == path.parent.parent]


def _may_tell(line: bytes) -> bool:
    return b'"status":"success"' in line or b'"displayContent"' in line


def _is_extractor(path: Path) -> bool:
    return path.parent.name.startswith(_EXTRACTOR)


def _head(path: Path) -> Row:
    if path.suffix != ".json":
        return row_at(path, 0)
    return json_or_empty(path.read_bytes()) if path.stat().st_size < limits.TRANSCRIPT_LINE_BYTES else {}


def _legacy_messages(path: Path) -> list[Row]:
    messages = _head(path).get("messages")
    return messages if isinstance(messages, list) else []


def _output(call: Row) -> str:
    with unless_malformed:
        return string(call["result"][0]["functionResponse"]["response"]["output"])
    return ""


def _write(event: Event, call: Row, project: str) -> tuple[Event, list[str], list[str]]:
    display = call["resultDisplay"]
    target = located(display.get("filePath") or call["args"]["file_path"], project)
    return (
        event._replace(target=target),
        (display["originalContent"] or "").split("\n"),
        display["newContent"].split("\n"),
    )


def _discovered(event: Event, text: str) -> list[Event]:
    return [event._replace(target=name) for name in _CONTEXT_FILE.findall(text.partition(_DISCOVERED)[2])]


def _mentioned(event: Event, message: Row, project: str) -> Iterator[Event]:
    for part in message["content"][1:]:
        if mention := re.fullmatch(r"\s*Content from @(.+):\s*", text := part.get("text", "")):
            yield event._replace(target=located(mention[1], project))
        yield from _discovered(event, text)


def _proposed(event: Event, call: Row, project: str) -> Iterator[Event]:
    """A line belongs to the run that added it to a patch, since later runs carry it over."""
    if call["name"] not in ("write_file", "replace"):
        return
    event, old, new = _write(event, call, project)
    before, after = (_additions(event.target, lines) for lines in (old, new))
    for target, lines in after.items():
        changes = written(event._replace(target=target), before.get(target, ()), lines)
        yield from (
            each._replace(kind=EventKind.PROPOSED, write=None) for each in changes if each.kind is EventKind.ADDED
        )


def _additions(path: str, lines: Sequence[str]) -> dict[str, list[str]]:
    """By the file that is to get them."""
    if not path.endswith(".patch"):
        return {path: list(lines)}
    found: dict[str, list[str]] = {}
    own: list[str] = []
    for line in lines:
        if line.startswith("+++ "):
            own = found.setdefault(os.path.normpath(line[4:].partition("\t")[0].strip()), [])
        elif line.startswith("+"):
            own.append(line[1:])
    return found


def _turns(messages: Iterable[Row]) -> Iterator[Turn]:
    """/compress copies the latest turns, so one that has been given already is left out."""
    seen = set()
    for message in messages:
        with unless_malformed:
            content = message["content"]
            text = (content if isinstance(content, str) else content[0]["text"]).strip()
            is_user = message["type"] == "user"
            turn = Turn(is_user, _typed(text) if is_user else text)
            if message["type"] in ("user", "gemini") and turn.text and turn not in seen:
                seen.add(turn)
                yield turn


def _typed(text: str) -> str:
    """The user's own words in a message. Those typed while the model worked are wrapped in orders for it."""
    if steering := _STEERING.match(text):
        return steering[1]
    return "" if text == _GO_ON or text.startswith(_NOT_TYPED) else text
