"""`dead-command`: a script or target that no manifest has, or the wrong package manager."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...._agents.memory import Role
from ...._core.place import AnyFact
from ...._markdown.document import Block, Kind
from ...._markdown.inline import Look, spans
from ...._system.paths import is_absolute, path_key
from ...._text.globs import name_matches
from ...._text.structured import string
from ..evidence.manifests import Manifests
from ..finding import Finding, Remedy
from ..prose.context import is_excused, is_in_a_sample
from ..prose.position import heading_of
from ..scope import Scope

_TOOL = re.compile(r"\b(npm|pnpm|yarn|bun|make|poetry|uv|pipenv|pdm)\b")
_NAME = r"[A-Za-z_][\w:.-]*\w(?![\w:./*<{$\[|=-]*[\w/*<{$\[|=])"
_RUN = re.compile(rf"(?<![\w-])(npm|pnpm|yarn|bun) +(run(?:-script)? +)?(?:(?:-s|--silent) +)?({_NAME})")
_MAKE_OPTION = r"(?:-j ?\d*|-[sBk]|-C +\S+|\w+=(?:\"[^\"\n]*\"|'[^'\n]*'|\S*))"
_MAKE = re.compile(rf"(?m)(?:^|[;&|])[ \t]*(?:\$ +)?(?:\w+=\S* +)*make((?: +(?:{_MAKE_OPTION}|{_NAME}))+)")
_INSTALL = re.compile(r"(?<![\w-])(npm|pnpm|yarn|bun|poetry|pipenv|pdm|uv) +(?:install|ci|add|i|sync)(?![\w-])")
_SHELL_BLOCK = re.compile(r"(```|~~~)(sh|bash|shell|zsh|console|make)?\s*\n|    ")
_USUAL_SCRIPTS = {"build", "dev", "e2e", "format", "lint", "preview", "seed", "test"}
_USUAL_SCRIPTS |= {"typecheck", "type-check", "watch"}
_MANIFESTS = ("package.json", "Makefile", "GNUmakefile")
_MANY_MISSING = 4


class Complaint(NamedTuple):
    match: re.Match[str]
    message: str
    name: str = ""  # Of the script or the target.


def check(scope: Scope) -> Iterator[Finding]:
    project = Manifests(scope)
    for place in scope.about_the_project:
        scope.checkpoint()
        if not _TOOL.search(place.fact.text):
            continue
        for rule in (_dead_scripts, _dead_targets, _wrong_installs):
            complaints = list(rule(project, place.fact))
            missing = len({complaint.name for complaint in complaints})
            for match, message, name in complaints:
                if is_excused(scope.top, place, *match.span()) or _is_another_projects(scope, place, match, name):
                    continue
                offset, gap = match.end() - 1, project.gap if rule is _dead_scripts else None
                if (
                    name
                    and _needs_a_past(place, missing)
                    and scope.repository
                    and not scope.repository.once_held(name, _MANIFESTS)
                ):
                    if not scope.history_gap:
                        continue
                    gap = scope.history_gap
                yield (
                    gap.at(place, f"The command {name}", offset)
                    if gap
                    else Finding("dead-command", place, message, Remedy.EDIT, name, group=message).at(offset)
                )


def _needs_a_past(place: AnyFact, missing: int) -> bool:
    """A note, a sample or a fact with many `missing` scripts may not be ours. Then history must have the script."""
    return place.role is Role.NOTE or missing >= _MANY_MISSING or is_in_a_sample(place)


def _is_another_projects(scope: Scope, place: AnyFact, match: re.Match[str], name: str) -> bool:
    folders = re.findall(r"(?:\bcd|-C) +(\S+)", place.fact.text[: match.end()])
    last = path_key(folders[-1]) if folders else ""
    if (is_absolute(last) or last.startswith(("~", "$", "<"))) and not last.startswith(path_key(scope.top)):
        return True
    # An install has no name. A heading such as "Standalone npm project" sets its part aside.
    return not name and (match[1] in heading_of(place).lower().split() or is_in_a_sample(place))


def _code(fact: Block) -> list[tuple[int, int]]:
    if fact.kind is Kind.CODE:
        return [(0, len(fact.text))]
    return [(span.inner.start, span.inner.stop) for span in spans(fact.text, Look.CODE)]


def _begins_in(code: list[tuple[int, int]], match: re.Match[str]) -> bool:
    return any(start <= match.start() < end for start, end in code)


def _stands_as_a_command(match: re.Match[str]) -> bool:
    """In prose: it ends its clause, or follows a word such as "run"."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    return not re.match(r" +\w", after) or bool(re.search(r"(?i)\b(run|use|with) \Z", before))


def _dead_scripts(project: Manifests, fact: Block) -> Iterator[Complaint]:
    if not (project.packages or project.gap) or "--if-present" in fact.text:
        return
    code = _code(fact)
    for match in _RUN.finditer(fact.text):
        tool, run, name = match.groups()
        # In prose, "npm run tasks need Node" names no script.
        is_command = _begins_in(code, match) or (run and (_stands_as_a_command(match) or ":" in name))
        if is_command and _must_be_a_script(project, tool, bool(run), name) and name not in project.keys("scripts"):
            yield Complaint(match, f"No package.json in the project has a script named {name}.", name)


def _must_be_a_script(project: Manifests, tool: str, with_run: bool, name: str) -> bool:
    """Rather than a subcommand, a file or an installed program."""
    if ":" in name or (with_run and tool in ("npm", "pnpm")):
        return True
    if not with_run:
        return name in {"npm": {"test"}, "bun": _USUAL_SCRIPTS - {"test", "build"}}.get(tool, _USUAL_SCRIPTS)
    programs = {
        part for package in project.keys("dependencies", "devDependencies") for part in re.split("[@/]", package)
    }
    return name in _USUAL_SCRIPTS or ("." not in name and name not in {*programs, "tsc"})


def _dead_targets(project: Manifests, fact: Block) -> Iterator[Complaint]:
    """Only in code, as `make` is an everyday word."""
    if fact.kind is Kind.CODE and not _SHELL_BLOCK.match(fact.text):
        return
    for start, end in _code(fact):
        # With what stands before it blanked out, the code begins a line.
        for match in _MAKE.finditer("\n" * start + fact.text[start:end]):
            for name in re.sub(rf" {_MAKE_OPTION}", "", re.sub(r"  +\w.*", "", match[1])).split():
                if name in ("sure", "target"):
                    break
                by_pattern = (name_matches(name, target) for target in project.targets if "*" in target)
                if project.targets and name not in project.targets and not any(by_pattern):
                    yield Complaint(match, f"No Makefile in the project has a target named {name}.", name)


def _is_to_be_run(code: list[tuple[int, int]], match: re.Match[str]) -> bool:
    """Rather than spoken of, as in "npm install failed" and `"install": "npm install"`."""
    if _begins_in(code, match):
        return not match.string.endswith(('"', "'"), 0, match.start())
    return _stands_as_a_command(match)


def _wrong_installs(project: Manifests, fact: Block) -> Iterator[Complaint]:
    code = _code(fact)
    for match in _INSTALL.finditer(fact.text):
        if not _is_to_be_run(code, match):
            continue
        used = project.managers(match[1])
        arguments = {
            re.sub(r"(?<=.)@.*", "", word) for word in re.split(r"[\n`;&|]", fact.text[match.end() :])[0].split()
        }
        # A global install, or one of the project's own package, is not about its dependencies.
        is_for_others = arguments & {"-g", "--global", *(string(package.get("name")) for package in project.packages)}
        if used and not is_for_others and not any(re.search(rf"\b{name}\b", fact.text) for name in used):
            name, evidence = min(used.items())
            yield Complaint(match, f"The project uses {name} ({evidence}), not {match[1]}.")
