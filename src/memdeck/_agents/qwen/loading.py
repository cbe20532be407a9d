"""Which context files and rules Qwen Code loads, in what order, and why the others do not.

The `flat` format is taken to be Gemini CLI's.
"""

import errno
import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

from ..._disk.repository import repository_root, top_of
from ..._markdown.document import is_markdown
from ..._markdown.front_matter import front_matter, split_front_matter
from ..._system.paths import path_from, slashed
from ..._text.encoding import split_lines
from ..._text.structured import strings
from ..finder import Finder
from ..folders import (
    GLOBAL_INSTRUCTIONS,
    as_rule,
    folders_up,
    markdown_below,
    nested_folders,
    on_the_way_up,
    with_ignored_scope,
)
from ..gemini.imports import Expansion
from ..javascript import js_trim, utf16_units
from ..memory import Fault, MemoryFile, Role, Status, Tier, Verdict, loaded, not_loaded
from .imports import find_imports
from .settings import Settings

_LANGUAGE = "output-language.md"
_EMPTY = not_loaded("It has no text to send.", "empty")


class _Expansion(Expansion):
    """Gemini CLI's, but a missing file leaves its `@word` as it is, and no file imports the first one again."""

    guards_its_root = True
    find = staticmethod(find_imports)

    def failure(self, written: str, error: str) -> str:
        is_missing = error.startswith(errno.errorcode[errno.ENOENT])
        return f"@{written}" if is_missing else super().failure(written, error)

    def faults_in(self, path: Path) -> tuple[Fault, ...]:
        return tuple(fault for fault in self.faults.get(path, {}).values() if not fault.is_accidental)


class Loading:
    def __init__(self, finder: Finder, config: Path, settings: Settings) -> None:
        self._finder = finder
        self._config = config
        self._settings = settings
        self._top = top_of(finder.project)
        self.blocks: list[str] = []  # The startup text of each file.
        self.rule_lines: dict[Path, list[str]] = {}  # What is sent of each line of a rule.
        self._first_names: dict[Path, Path] = {}
        self.files = [file for root in self._context_files() for file in self._with_imports(root)]
        self._expanded = {path for file in self.files for path in (file.path, file.content.path)}
        self.files += [*self._rules(), *self._unread()]

    def expands(self, path: Path) -> bool:
        """Whether an `@path` in this file is an import."""
        return path.name in (*self._settings.names, "QWEN.local.md") or path in self._expanded

    def _context_files(self) -> Iterator[MemoryFile]:
        finder, untrusted = self._finder, self._settings.untrusted
        for name in self._settings.names:
            yield from finder.existing(Tier.GLOBAL, self._config / name, GLOBAL_INSTRUCTIONS)
            for folder in self._folders():
                verdict = on_the_way_up(folder, finder.project)
                is_at_home = finder.project == finder.disk.real(finder.env.home)
                yield from finder.existing(Tier.PROJECT, folder / name, verdict if is_at_home else untrusted or verdict)
        yield from self._language_file()
        verdict = loaded("It is your own file for this repository.")
        if not repository_root(finder.project):
            verdict = not_loaded("Qwen Code reads it only at the root of a git repository.", "needs git")
        yield from finder.existing(Tier.PROJECT, self._top / ".qwen/QWEN.local.md", untrusted or verdict)

    def _language_file(self) -> Iterator[MemoryFile]:
        """The project's takes the place of the user's, even in a folder that is not trusted."""
        finder, verdict = self._finder, loaded("It tells the model which language to answer in.")
        own = finder.project / ".qwen" / _LANGUAGE
        if own.parent != self._config and finder.disk.read(own).exists:
            return finder.existing(Tier.PROJECT, own, verdict)
        locked = "Qwen Code writes it"
        return finder.existing(Tier.GLOBAL, self._config / _LANGUAGE, verdict, role=Role.DERIVED, locked=locked)

    def _folders(self) -> list[Path]:
        """From the folder above the repository, or above the home, down to the launch folder."""
        project, home = self._finder.project, self._finder.disk.real(self._finder.env.home)
        if project == home:
            return [home]
        last = (repository_root(project) or home).parent
        folders = folders_up(project, last if last in project.parents else None)
        return list(takewhile(lambda each: each not in (self._config, home / ".qwen", each.parent), folders))[::-1]

    def _with_imports(self, root: MemoryFile) -> Iterator[MemoryFile]:
        finder = self._finder
        if not root.is_sent:
            yield root
            return
        if first := self._first_names.get(root.content.path):
            yield root.with_verdict(not_loaded(f"It is the same file as {first}, which loads once.", "same file"))
            return
        self._first_names[root.content.path] = root.path
        is_flat = self._settings.value("context", "importFormat") == "flat"
        expansion = _Expansion(finder.disk, root.path, root.content, partial(top_of, root.path.parent), is_flat)
        if why := expansion.why_unexpanded:
            finder.imports_left[root.path] = why
            finder.report(f"{root.path}: its imports are not expanded here, because {why}.")
        is_sent = self._send("Context", path_from(finder.project, root.path), expansion.text) or root.content.error
        yield root._replace(faults=expansion.faults_in(root.path)) if is_sent else root.with_verdict(_EMPTY)
        verdict = Verdict(Status.IMPORTED, f"It is imported through {root.path.name}.")
        for path, depth in expansion.imported.items():
            if path != root.path:
                locked = root.locked or ("" if is_markdown(path) else "it is not Markdown")
                faults = expansion.faults_in(path)
                yield finder.file(root.tier, path, verdict, role=Role.IMPORT, depth=depth, locked=locked, faults=faults)

    def _send(self, kind: str, name: str, text: str) -> bool:
        if text := js_trim(text):
            self.blocks.append(f"--- {kind} from: {name} ---\n{text}\n--- End of {kind} from: {name} ---")
        return bool(text)

    def _rules(self) -> Iterator[MemoryFile]:
        always, disk = loaded("A rule without `paths` always loads."), self._finder.disk
        folders = {self._top / ".qwen/rules": Tier.PROJECT, self._config / "rules": Tier.GLOBAL}
        for folder, tier in reversed(folders.items()):
            verdict = always if tier is Tier.GLOBAL else self._settings.untrusted or always
            for path in sorted(markdown_below(disk, folder), key=lambda path: utf16_units(slashed(path))):
                yield self._rule(self._finder.file(tier, path, verdict))

    def _rule(self, file: MemoryFile) -> MemoryFile:
        if file.link_target:
            return file.with_verdict(not_loaded("Qwen Code passes over a rule that is a link.", "link"))
        text = file.content.as_utf8.removeprefix("\ufeff").replace("\r\n", "\n")
        fields = front_matter(text)
        file = as_rule(file, strings(fields.get("paths")))
        if not file.is_sent or file.content.error:
            return file
        body = split_front_matter(text)[1]
        # Without the comments, but with their line ends, so that each line keeps its number.
        parts = _around_comments(body)
        kept = "".join("\n" * part.count("\n") if number % 2 else part for number, part in enumerate(parts))
        self.rule_lines[file.path] = [""] * (text.count("\n") - body.count("\n")) + list(split_lines(kept))
        if not self._send("Rule", path_from(self._top, file.path), "".join(parts[::2])):
            return file.with_verdict(_EMPTY)
        file = with_ignored_scope(file, fields, self._finder.title, "paths")
        # Its own patterns start at the root, and are not split at commas.
        fits = all("/" in pattern and "," not in pattern for pattern in strings(fields.get(file.ignored_key)))
        return file if fits else file._replace(right_key="")

    def _unread(self) -> Iterator[MemoryFile]:
        """What has one of its own names, where it does not look."""
        finder, name = self._finder, self._settings.names[0]
        yield from finder.wrong_case(Tier.PROJECT, finder.project, [name])
        yield from finder.never_read(Tier.PROJECT, self._top / ".qwen" / name)
        below = not_loaded("It loads only if Qwen Code is started in its folder, or below.", "below the launch folder")
        for folder in nested_folders(finder.view, [name]):
            yield from finder.existing(Tier.PROJECT, folder / name, below)


def _around_comments(text: str) -> list[str]:
    """Text and comments in turn. A comment that is never closed is only its opening."""
    end = text.rfind("-->") + 3 if "-->" in text else 0
    *parts, last = re.split(r"(?s)(<!--.*?-->|<!--)", text[:end])
    return [*parts, last + text[end:].replace("<!--", "")]
