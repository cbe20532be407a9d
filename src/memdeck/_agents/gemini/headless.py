"""Gemini CLI as a reader. No flags are enough, so it gets a home of its own. Measured with 0.72.0.

Plan mode can leave itself and write, and a trusted folder's hooks run.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli

from ..._system.children import link
from ..._system.paths import path_from
from ..._text.structured import as_toml, lookup, string, strings
from ..headless import (
    MOST_TURNS,
    SECRET_FILES,
    Events,
    Headless,
    Launch,
    RunFailed,
    Usage,
    as_glob,
    number,
    read_or_fail,
)
from . import search

_READERS = ["read_file", "glob", "list_directory", search.TOOL]
_LOWEST_PRIORITY, _HIGHEST_PRIORITY = 300, 999  # `tools.core` allows at 250.
_OLDEST_VERSION = (0, 59)  # The first with GEMINI_RESTRICTED_MODE.
_ARGUMENTS = ("--output-format", "stream-json")
_SWITCHES = {
    "GEMINI_RESTRICTED_MODE": "true",  # The folder is not trusted, so its settings, skills and memory stay out.
    "GEMINI_CLI_TRUST_WORKSPACE": "false",
    "GEMINI_CLI_NO_RELAUNCH": "1",
    "NO_BROWSER": "true",
}
# They would add the editor's folders, or read or write a file in the project.
_DROPPED = r"GEMINI_(CLI_IDE_.*|SANDBOX.*|(WRITE_)?SYSTEM_MD|DEBUG_LOG_FILE|TELEMETRY_OUTFILE|CONTEXT_TRACE_DIR)"
_ASSIGNMENT = r"""(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^#\r\n]*))"""
_NOT_SIGNED_IN, _OUT_OF_TURNS = 41, 53
_HTTP_STATUSES = (400, 401, 403, 404, 429, 500, 502, 503, 504)


class _Events(Events):
    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._reading: set[str] = set()

    def take(self, event: dict[str, Any]) -> None:
        kind, message = event.get("type"), string(lookup(event, "error", "message"))
        if kind == "message" and event.get("role") == "assistant":
            self._pieces.append(string(event.get("content")))
        elif kind == "tool_use":
            self._pieces.clear()  # That was a remark on the way, not the answer.
            if event.get("tool_name") in _READERS:
                self._reading.add(string(event.get("tool_id")))
        elif kind == "tool_result" and string(event.get("tool_id")) in self._reading:
            self.count_read(event.get("status") == "success", message)
        elif kind == "result":
            self.usage = Usage(*(number(lookup(event, "stats", key)) for key in ("input_tokens", "output_tokens")))
            if event.get("status") == "success":
                self.text = "".join(self._pieces)
            else:
                self.error = message or "The run failed."

    def end(self, status: int) -> None:
        """Its exit status is the provider's, of which Unix keeps the last byte."""
        self.is_out_of_turns = status == _OUT_OF_TURNS
        by_exit_status = {code: http for http in _HTTP_STATUSES for code in (http, http % 256)}
        self.http_status = 401 if status == _NOT_SIGNED_IN else by_exit_status.get(status, 0)


class HeadlessGemini(Headless):
    sign_in = "Run `gemini` and sign in, or set GEMINI_API_KEY."
    events = _Events
    home_variable = "GEMINI_CLI_HOME"

    def take_version(self, printed: str, home: Path) -> None:
        """It passes over a setting or a variable that it does not know, so only its version tells."""
        version = re.search(r"(?m)^(\d+)\.(\d+)\.\d+", printed)
        if version and (int(version[1]), int(version[2])) < _OLDEST_VERSION:
            oldest = ".".join(map(str, _OLDEST_VERSION))
            raise RunFailed(f"{self.title} {version[0]} cannot be kept read-only. Update it to {oldest} or later.")

    def launch(self, folder: Path, own: Path, schema: Mapping[str, object], withheld: Sequence[str]) -> Launch:
        """Its tools follow `.gitignore` by themselves, but not all of git's other lists, such as a submodule's."""
        users = read_or_fail(self.config / "settings.json", self._json)
        config = own / "home/.gemini"
        (config / "policies").mkdir(parents=True)
        (own / "ignore").write_text("\n/".join([SECRET_FILES, *map(as_glob, withheld)]) + "\n", "utf-8")
        ignore_files = strings(lookup(users, "context", "fileFiltering", "customIgnoreFilePaths"))
        ignore_files.append(path_from(folder, own / "ignore"))
        (config / "settings.json").write_text(json.dumps(_settings(users, ignore_files)), "utf-8")
        if rules := list(filter(None, map(_for_readers, self._policy_rules(users)))):
            (config / "policies/user.toml").write_text(as_toml({"rule": rules}), "utf-8")
        (config / "GEMINI.md").write_text(_instructions(schema), "utf-8")
        link(config / "gemini-credentials.json", self.config / "gemini-credentials.json")
        variables = {name: value for name, value in self._variables().items() if not re.fullmatch(_DROPPED, name)}
        variables |= {
            **_SWITCHES,
            self.home_variable: str(config.parent),
            search.IGNORE_FILES: json.dumps(ignore_files),
        }
        sign_in = self.config / "oauth_creds.json"
        if lookup(users, "security", "auth", "selectedType") == "oauth-personal" and sign_in.exists():
            variables["GOOGLE_APPLICATION_CREDENTIALS"] = str(sign_in)  # It would replace a link when it refreshes.
        return Launch(_ARGUMENTS, variables)

    def _policy_rules(self, users: dict[str, Any]) -> Iterator[dict[str, Any]]:
        named = [re.sub("^~", lambda _: str(self.env.home), path) for path in strings(users.get("policyPaths"))]
        for place in (self.config / "policies", *filter(Path.is_absolute, map(Path, named))):
            for path in sorted(place.glob("*.toml")) if place.is_dir() else [place]:
                rules = read_or_fail(path, lambda file: tomli.loads(self.finder.disk.read(file).text)).get("rule")
                yield from (rule for rule in rules if isinstance(rule, dict)) if isinstance(rules, list) else ()

    def _variables(self) -> dict[str, str]:
        """With the user's `.env`. Of a link to that, it would take the key but not the provider's address."""
        contents = map(self.finder.disk.read, (self.config / ".env", self.config.parent / ".env"))
        text = next((content.text for content in contents if content.exists), "")
        written = {name: "".join(value).strip() for name, *value in re.findall(_ASSIGNMENT, text)}
        return written | dict(self.env.variables)

    def _json(self, path: Path) -> dict[str, Any]:
        return self.finder.disk.json(path, comments=True)


def _settings(users: dict[str, Any], ignore_files: list[str]) -> dict[str, Any]:
    excluded = _with_search(strings(lookup(users, "tools", "exclude")))
    model = string(lookup(users, "model", "name"))
    return {
        # With trust switched off, the folder that the variable distrusts is no longer refused.
        "security": {"auth": lookup(users, "security", "auth") or {}, "folderTrust": {"enabled": False}},
        "model": {"maxSessionTurns": MOST_TURNS, **({"name": model} if model else {})},
        "modelConfigs": users.get("modelConfigs", {}),
        "tools": {"core": _READERS, "exclude": excluded, **search.SETTINGS},
        "context": {"fileFiltering": {"customIgnoreFilePaths": ignore_files}},
        "advanced": {"ignoreLocalEnv": True},
        "hooksConfig": {"enabled": False},
        "skills": {"enabled": False},
        "experimental": {"enableAgents": False},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False, "maxAttempts": 4},
    }


def _for_readers(rule: dict[str, Any]) -> dict[str, Any] | None:
    """A rule of the user's, as far as it is about reading. They keep their order, above the list of tools."""
    names = _with_search(strings(rule.get("toolName", "*")))
    readers = [name for name in _READERS if name in names or "*" in names]
    share = number(rule.get("priority")) / _HIGHEST_PRIORITY
    priority = round(_LOWEST_PRIORITY + share * (_HIGHEST_PRIORITY - _LOWEST_PRIORITY))
    return rule | {"toolName": readers, "priority": priority} if readers else None


def _with_search(tools: list[str]) -> list[str]:
    return [search.TOOL if name in ("grep_search", "search_file_content") else name for name in tools]


def _instructions(schema: Mapping[str, object]) -> str:
    """It has no option for a schema. In a code block, nothing is taken for an import."""
    return f"Your final answer is one JSON value of this schema, and nothing else:\n\n```\n{json.dumps(schema)}\n```\n"
