"""`.memdeck.yaml` at a repository's root: the settings for `check` that a team shares. Format 1."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._disk.draft import Draft
from ..._text.display import one_line
from ..._text.encoding import with_newlines
from ..._text.errors import Refusal
from ..._text.globs import IgnoreLine
from ..._text.structured import InvalidYaml, yaml_mapping
from .finding import Finding

if TYPE_CHECKING:
    from yaml import Node

NAME = ".memdeck.yaml"
VERSION = 1
_KEYS = ("version", "ignore", "exclude", "budget", "dismissed")
Dismissed = tuple[str, str, str]  # A rule, a path from the root, and a hash of the fact.


class TeamSettings:
    """What is mistaken is left out, and named with its line in `mistakes`."""

    def __init__(self, snapshot: Snapshot, rules: Collection[str]) -> None:
        self._rules = rules
        self.root = snapshot.top
        self.path = self.root / NAME
        self.ignored: set[str] = set()
        self.budget: int | None = None
        self.dismissed: set[Dismissed] = set()
        self.mistakes: list[str] = []
        self._excluded: list[IgnoreLine] = []
        content = snapshot.disk.read(self.path)
        if content.problem:
            self.mistakes.append(f"{self.path}: {content.problem}.")
        elif content.exists:
            self._read(content.text)

    def excludes(self, path: Path, is_folder: bool = False) -> bool:
        if not self._excluded or not path.is_relative_to(self.root):
            return False
        name = "/".join(path.relative_to(self.root).parts)
        last = next((pattern for pattern in reversed(self._excluded) if pattern.matches(name, is_folder)), None)
        return last is not None and not last.is_negated

    def has_dismissed(self, finding: Finding) -> bool:
        return finding.path.is_relative_to(self.root) and self._key(finding) in self.dismissed

    def _key(self, finding: Finding) -> Dismissed:
        """The same in every clone, wherever it lies and whatever its line ends."""
        place = finding.place
        text = with_newlines(place.fact.text if place.fact else finding.subject, "\n")
        return finding.rule, finding.path.relative_to(self.root).as_posix(), digest(text)[:12]

    def dismiss(self, draft: Draft, findings: Sequence[Finding]) -> None:
        """Adds to the file, and leaves its comments and layout as they are."""
        from ..._text.yaml_edit import with_item

        if self.mistakes:
            raise Refusal(f"{self.mistakes[0]} Mend that first.")
        text = draft.text(self.path) or f"version: {VERSION}\n"
        for (rule, path, fact), finding in {self._key(finding): finding for finding in findings}.items():
            # Not the message, which may quote another file.
            about = one_line(finding.place.fact.text if finding.place.fact else finding.subject)
            entry = f'{{rule: {rule}, path: {_quoted(path)}, id: "{fact}", about: {_quoted(about)}}}'
            text = with_item(text, "dismissed", entry)
        try:
            yaml_mapping(text)
        except ValueError as error:
            raise Refusal(f"memdeck cannot add to {self.path}: with the dismissal, {error}.") from None
        draft.write(self.path, text)

    def _read(self, text: str) -> None:
        from ..._text.yaml_edit import settings_in  # Late: most projects have no such file.

        try:
            yaml_mapping(text)
        except InvalidYaml as error:
            self.mistakes.append(f"{self.path}:{error.line}: it is not valid YAML ({error.problem}).")
            return
        except ValueError as error:
            self.mistakes.append(f"{self.path}:1: {error}.")
            return
        seen = set()
        for key, value in settings_in(text):
            name = _text(key)
            if name not in _KEYS:
                self._mistake(key, f"there is no setting named {name}. The settings are {', '.join(_KEYS)}")
            elif name in seen:
                self._mistake(key, f"{name} is set twice")
            else:
                self._read_setting(name, value)
            seen.add(name)

    def _read_setting(self, name: str, value: Node) -> None:
        match name:
            case "version":
                if _text(value) != str(VERSION):
                    self._mistake(value, f"its version is {_text(value)}, and this memdeck knows {VERSION}")
            case "budget":
                if _text(value).isdecimal() and len(_text(value)) < 10:
                    self.budget = int(_text(value))
                else:
                    self._mistake(value, "budget must be a whole number of tokens, such as 8000")
            case "ignore":
                self.ignored = {_text(item) for item in self._items(name, value) if self._is_rule(item)}
            case "exclude":
                self._read_exclusions(value)
            case "dismissed":
                for item in self._items(name, value):
                    self._read_dismissal(item)

    def _read_exclusions(self, value: Node) -> None:
        for item in self._items("exclude", value):
            try:
                self._excluded.append(IgnoreLine(_text(item).removeprefix("./")))
            except ValueError:
                self._mistake(item, "this is not a path, or a pattern as in .gitignore")

    def _read_dismissal(self, item: Node) -> None:
        fields = {_text(key): value for key, value in item.value} if _is_mapping(item) else {}
        if not all(name in fields and _text(fields[name]) for name in ("rule", "path", "id")):
            self._mistake(item, "a dismissal needs a rule, a path and an id. The app writes them")
        elif self._is_rule(fields["rule"]):
            self.dismissed.add((_text(fields["rule"]), _text(fields["path"]), _text(fields["id"])))

    def _items(self, name: str, value: Node) -> Iterator[Node]:
        if _is_mapping(value):
            self._mistake(value, f"{name} must be a list")
        elif isinstance(value.value, list):
            yield from value.value
        elif value.value:
            yield value

    def _is_rule(self, node: Node) -> bool:
        if _text(node) not in self._rules:
            self._mistake(
                node, f"there is no rule named {_text(node) or 'that'}. The rules are {', '.join(self._rules)}"
            )
        return _text(node) in self._rules

    def _mistake(self, node: Node, what: str) -> None:
        self.mistakes.append(f"{self.path}:{node.start_mark.line + 1}: {what}.")


def _is_mapping(node: Node) -> bool:
    return getattr(node, "id", "") == "mapping"


def _text(node: Node) -> str:
    return node.value if isinstance(node.value, str) else ""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
