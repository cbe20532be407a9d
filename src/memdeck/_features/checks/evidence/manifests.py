"""What a project's package.json files, Makefiles and lock files say."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from ...._text.structured import string
from ..gaps import Gap, broken_manifest
from ..scope import Scope

_LOCK_FILES = (
    {
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
        "pnpm": ("pnpm-lock.yaml",),
        "yarn": ("yarn.lock",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    {"poetry": ("poetry.lock",), "uv": ("uv.lock",), "pipenv": ("Pipfile.lock",), "pdm": ("pdm.lock",)},
)


class Manifests:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._disk = scope.snapshot.disk

    def files(self, *names: str) -> list[Path]:
        return [path for name in names for path in self._scope.tree.named(name)]

    @cached_property
    def _packages(self) -> tuple[list[dict[str, Any]], Gap | None]:
        found, gap = [], None
        for path in self.files("package.json"):
            try:
                found.append(self._disk.json(path, comments=True))
            except ValueError as error:
                gap = broken_manifest(self._scope.snapshot.short(path), str(error))
        return found, gap

    @property
    def packages(self) -> list[dict[str, Any]]:
        return self._packages[0]

    @property
    def gap(self) -> Gap | None:
        """Why the scripts are not all known: a package.json that cannot be read may hold any."""
        return self._packages[1]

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
        words = re.findall(r"[\w.-]+", text) if "$" in names else []
        return [name.replace("%", "*").replace("$", "*") for name in names if name != "$"] + words

    def managers(self, tool: str) -> dict[str, str]:
        """The package managers of the tool's language that the project uses, each with the evidence."""
        family = next(family for family in _LOCK_FILES if tool in family)
        declared = {string(package.get("packageManager")).partition("@")[0] for package in self.packages} & set(family)
        found = dict.fromkeys(declared, "packageManager in package.json")
        for name, locks in family.items():
            # Where package.json names a manager, another's lock file beside it is a leftover.
            paths = [path for path in self.files(*locks) if not (declared and path.parent == self._scope.top)]
            if paths:
                found.setdefault(name, paths[0].name)
        # Bun is a runtime too, and a project may run on it while keeping another tool's lock file.
        scripts = (str(package.get("scripts")) + str(package.get("engines")) for package in self.packages)
        if tool == "bun" and found and not declared and any(re.search(r"\bbunx?\b", text) for text in scripts):
            found["bun"] = "package.json"
        return found
