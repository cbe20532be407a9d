"""`dead-command`: a script or target that no manifest has, or the wrong package manager."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from .._model.document import Kind
from .._model.finding import Finding, Remedy
from .._model.matching import CODE_SPAN
from .._model.structured import string
from .scope import Scope, Stated

_TOOL = re.compile(r"\b(npm|pnpm|yarn|bun|make|poetry|uv|pipenv|pdm)\b")
_NAME = r"([A-Za-z_][\w:.-]*[\w])(?![\w:./*<{$\[|=-]*[\w/*<{$\[|=])"
_RUN = re.compile(rf"(?<![\w-])(npm|pnpm|yarn|bun) +(run(?:-script)? +)?(?:(?:-s|--silent) +)?{_NAME}")
_MAKE = re.compile(
    rf"(?:^|[;&|(] *)[ \t]*(?:\$ +)?(?:\w+=\S* +)*make +(?:(?:-j ?\d*|-[sBk]|-C +\S+|\w+=\S*) +)*{_NAME}", re.MULTILINE
)
_INSTALL = re.compile(r"(?<![\w-])(npm|pnpm|yarn|bun|poetry|pipenv|pdm|uv) +(?:install|ci|add|i|sync)\b([^\n`;&|]*)")
_FORBIDS = re.compile(
    r"(?i)\b(never|not|no|don't|don’t|avoid"
    r"|instead|rather than|forbidden|removed|renamed|replaced|formerly|used to|e\.g)\b"
)
_LOCK_FILES = (
    {
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
        "pnpm": ("pnpm-lock.yaml",),
        "yarn": ("yarn.lock",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    {"poetry": ("poetry.lock",), "uv": ("uv.lock",), "pipenv": ("Pipfile.lock",), "pdm": ("pdm.lock",)},
)


def check(scope: Scope) -> Iterator[Finding]:
    project = _Manifests(scope)
    for stated in scope.about_the_project:
        if _TOOL.search(stated.fact.text):
            for offset, message in (
                *_dead_scripts(project, stated),
                *_dead_targets(project, stated),
                *_wrong_installs(project, stated),
            ):
                if not _is_forbidden(stated, offset):
                    yield Finding("dead-command", stated.at(offset), message, Remedy.EDIT)


class _Manifests:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._disk = scope.snapshot.disk

    def files(self, *names: str) -> list[Path]:
        return [path for name in names for path in self._scope.tree.named(name)]

    @cached_property
    def packages(self) -> list[dict[str, Any]]:
        """Empty if one cannot be read, since that one may hold the script."""
        try:
            return [self._disk.json(path, comments=True) for path in self.files("package.json")]
        except ValueError:
            return []

    def keys(self, *fields: str) -> set[str]:
        return {
            key
            for package in self.packages
            for field in fields
            if isinstance(package.get(field), dict)
            for key in package[field]
        }

    @cached_property
    def targets(self) -> list[str]:
        """As glob patterns. Empty if there is no Makefile, or targets may come from somewhere unseen."""
        mains = self.files("Makefile", "GNUmakefile")
        paths = [*mains, *self._scope.tree.ending_with(".mk"), *self._scope.tree.ending_with(".make")]
        text = "\n".join(self._disk.read(path).text for path in paths).replace("\\\n", " ")
        included = [name for line in re.findall(r"(?m)^\s*-?s?include +(.+)", text) for name in line.split()]
        is_open = any(Path(name).name not in {path.name for path in paths} and ".env" not in name for name in included)
        if (
            not mains
            or is_open
            or "$(eval" in text
            or ".DEFAULT:" in text
            or self.files("CMakeLists.txt", "Makefile.am")
        ):
            return []
        heads = re.findall(r"(?m)^ *([^\s#=:][^#=:\n]*)::?(?!=)", text) + re.findall(r"(?m)^\.PHONY *:(.*)", text)
        names = [name for head in heads for name in re.sub(r"\$[({][^)}]*[)}]", "$", head).split()]
        # A variable may stand for any word that the Makefiles hold.
        return [name.replace("%", "*").replace("$", "*") for name in names if name != "$"] + (
            re.findall(r"[\w.-]+", text) if "$" in names else []
        )

    def managers(self, tool: str) -> dict[str, str]:
        """The package managers of the tool's language that the project uses, each with the evidence."""
        family = next(family for family in _LOCK_FILES if tool in family)
        declared = {string(package.get("packageManager")).partition("@")[0] for package in self.packages} & set(family)
        found = dict.fromkeys(declared, "packageManager in package.json")
        for name, locks in family.items():
            # Where package.json names a manager, another's lock file beside it is a leftover.
            paths = [path for path in self.files(*locks) if not (declared and path.parent == self._scope.top)]
            found |= {name: paths[0].name} if paths and name not in found else {}
        return found


def _dead_scripts(project: _Manifests, stated: Stated) -> Iterator[tuple[int, str]]:
    for match in _RUN.finditer(stated.fact.text):
        tool, run, name = match.groups()
        # Without `run`, or with any tool but npm, the word may be a subcommand, a file or an installed program.
        is_script = (
            ":" in name or (tool, name) == ("npm", "test") or (run and (tool in ("npm", "pnpm") or name.isalpha()))
        )
        is_program = tool != "npm" and any(
            name in other or name == "tsc" for other in project.keys("dependencies", "devDependencies")
        )
        is_prose = stated.fact.kind is not Kind.CODE and name in (
            "the",
            "to",
            "and",
            "or",
            "for",
            "scripts",
            "script",
            "commands",
            "with",
        )
        if (
            is_script
            and not is_program
            and not is_prose
            and project.packages
            and name not in project.keys("scripts")
            and "--if-present" not in stated.fact.text
        ):
            yield match.start(), f"No package.json in the project has a script named {name}."


def _dead_targets(project: _Manifests, stated: Stated) -> Iterator[tuple[int, str]]:
    """Only in code, as `make` is an everyday word."""
    text = stated.fact.text
    is_shell = stated.fact.kind is Kind.CODE and re.match(r"(```|~~~)(sh|bash|shell|zsh|console|make)?\s*\n|    ", text)
    spans = (
        [(0, text)]
        if is_shell
        else []
        if stated.fact.kind is Kind.CODE
        else [(m.start(2), m[2]) for m in CODE_SPAN.finditer(text)]
    )
    for start, code in spans:
        for match in _MAKE.finditer(code):
            if (
                match[1] not in ("sure", "target")
                and project.targets
                and not any(fnmatchcase(match[1], target) for target in project.targets)
            ):
                yield start + match.start(1), f"No Makefile in the project has a target named {match[1]}."


def _wrong_installs(project: _Manifests, stated: Stated) -> Iterator[tuple[int, str]]:
    text = stated.fact.text
    for match in _INSTALL.finditer(text):
        tool, arguments = match[1], match[2].split()
        used = project.managers(tool)
        own_names = {string(package.get("name")) for package in project.packages}
        is_for_others = {"-g", "--global"} & set(arguments) or any(
            argument.rsplit("@", 1)[0] in own_names - {""} or argument in own_names for argument in arguments
        )
        if (
            used
            and tool not in used
            and not is_for_others
            and not any(re.search(rf"\b{name}\b", text) for name in used)
        ):
            name, evidence = min(used.items())
            yield match.start(), f"The project uses {name} ({evidence}), not {tool}."


def _is_forbidden(stated: Stated, offset: int) -> bool:
    """Whether the command's own sentence, or its line of code, speaks against it."""
    text = stated.fact.text
    boundary = r"\n" if stated.fact.kind is Kind.CODE else r"[.!?]\s+(?=[A-Z*])"
    sentence = re.split(boundary, text[:offset])[-1] + re.split(boundary, text[offset:])[0]
    return bool(_FORBIDS.search(re.sub(r"--?no[\w-]*", "", sentence))) or "❌" in sentence
