"""Codex CLI as a reader. It reads through a shell, so its sandbox sets the limits. Measured with 0.177.3.

`--sandbox read-only` reads the whole disk, so it gets a profile of its own. macOS and Windows have other sandboxes.
"""

import base64
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

from ..._system.children import link
from ..._system.environment import is_below, real
from ..._text.structured import as_toml, lookup, string
from ..headless import SECRET_FILES, Events, Fitted, Headless, Launch, Usage, as_glob, number, read_or_fail
from ..settings import Layer, LayeredSettings
from .settings import SYSTEM, parsed

_PROFILE = "memdeck"
_SMALL_FOLDER, _MOST_WITHHELD = 30, 100
_FEATURES_OFF = ("hooks", "plugins", "apps", "memories", "goals", "image_generation", "view_image", "shell_snapshot")
_ARGUMENTS = (
    *("exec", "--json", "--ephemeral", "--ignore-rules", "--skip-git-repo-check"),
    "--strict-config",  # Or a version that lacks a setting would pass over it.
    *("-c", f"default_permissions={_PROFILE}", "-c", "approval_policy=never"),
    *(word for feature in _FEATURES_OFF for word in ("--disable", feature)),
)
_SETTINGS = {
    "web_search": "disabled",
    "project_doc_max_bytes": 0,
    "skills": {"include_instructions": False},
    "agents": {"enabled": False},
    "allow_login_shell": False,
    "shell_environment_policy": {"inherit": "core"},
    "check_for_update_on_startup": False,
    "features": {"unbounded_connection_retries": False},  # Or without a network it would wait for ever.
}
_USERS_SETTINGS = """
model model_provider model_reasoning_effort model_context_window service_tier openai_base_url chatgpt_base_url
forced_login_method forced_chatgpt_workspace_id analytics
"""
_LOGIN_IN_URL = re.compile(r"(?<=://)([^/?#:]*):?([^/?#]*)@")


class _Events(Events):
    """It may report no event for a command that its sandbox has refused something, so the counts can be low."""

    _last_message: str | None = None

    def take(self, event: dict[str, Any]) -> None:
        kind, item = event.get("type"), event.get("item")
        if kind == "item.completed" and lookup(item, "type") == "agent_message":
            self._last_message = string(lookup(item, "text"))
        elif kind == "item.completed" and lookup(item, "type") == "command_execution":
            status, output = lookup(item, "exit_code"), string(lookup(item, "aggregated_output"))
            found_nothing = status == 1 and not output
            self.count_read(status == 0 or found_nothing, output)
        elif kind == "turn.completed":
            self.text = self._last_message
            self.usage = Usage(*(number(lookup(event, "usage", key)) for key in ("input_tokens", "output_tokens")))
        elif kind == "turn.failed":  # An `error` event may be a warning, or a retry.
            self.error = string(lookup(event, "error", "message")) or "The turn failed."
            status = re.search(r"status\W{1,3}([45]\d\d)\b", self.error)
            self.http_status = int(status[1]) if status else 500 if "high demand" in self.error else 0


class HeadlessCodex(Headless):
    sign_in = "Run `codex login`. memdeck can use a sign-in in auth.json, but not one in the keyring."
    events = _Events
    home_variable = "CODEX_HOME"
    _installation: Path

    def take_version(self, printed: str, home: Path) -> None:
        """Its sandbox starts each command through its own binary, which so has to be readable.

        What is on the PATH is often only a launcher. But the binary leaves links to itself in its home.
        """
        binary = real(next(home.glob("tmp/*/*/apply_patch"), self.program))
        self._installation = next((up for up in binary.parents[:2] if (up / "codex-package.json").exists()), binary)

    def fit(self, folder: Path, withheld: Sequence[str]) -> Fitted:
        """Each rule costs tokens, and time at every command, so a folder goes whole where it can.

        But its sandbox does not start if a denied folder holds a denied file, and a pattern matches only files.
        """
        denied = list(_denied(self._filesystem(self._users_settings()), folder, self.env.home))
        names, readable = [], []
        for name in withheld:
            plain = name.rstrip("/")
            if plain == name or (as_glob(plain) == plain and not _may_hold(folder / name, denied)):
                names.append(name)
            elif (files := _few_files(folder, name)) is not None:
                names += files
            elif not any(is_below(folder / name, up) for up in denied):
                readable.append(name)
        names = [name for name in names if not any(is_below(folder / name, up) for up in denied)]
        names = [name for name in names if name.endswith("/") or not Path(name).match(SECRET_FILES)]
        names.sort(key=lambda name: len(Path(name).parts))
        return Fitted(names[:_MOST_WITHHELD], readable + names[_MOST_WITHHELD:])

    def launch(self, folder: Path, own: Path, schema: Mapping[str, object], withheld: Sequence[str]) -> Launch:
        """Only a home of its own keeps the global AGENTS.md out. It trusts no project, so it reads no `.codex`."""
        home = own / "home"
        home.mkdir()
        for name in ("auth.json", ".env"):  # A refresh token works once, so a copy would sign the user out.
            link(home / name, self.config / name)
        variables = {**self.env.variables, self.home_variable: str(home), "CODEX_SQLITE_HOME": str(home)}
        users = self._users_settings()
        settings = {key: users.value(key) for key in _USERS_SETTINGS.split() if users.value(key) is not None}
        for key in settings.keys() & {"openai_base_url", "chatgpt_base_url"}:  # The sign-in is sent in its place.
            settings[key] = _LOGIN_IN_URL.sub("", string(settings[key]), count=1)
        name = string(users.value("model_provider"))
        if isinstance(provider := users.value("model_providers", name), dict):
            settings["model_providers"] = {name: _without_secrets(provider, variables)}
        rules: dict[str, Any] = {str(self._installation): "read", **self._filesystem(users)}
        rules[":workspace_roots"] |= {as_glob(name.rstrip("/")): "deny" for name in withheld}
        settings |= _SETTINGS | {"permissions": {_PROFILE: {"filesystem": rules}}}
        (home / "config.toml").write_text(as_toml(settings), "utf-8")
        (own / "schema.json").write_text(json.dumps(_strict(schema)), "utf-8")
        return Launch([*_ARGUMENTS, "--output-schema", str(own / "schema.json")], variables)

    def _users_settings(self) -> LayeredSettings:
        paths = (SYSTEM, self.config / "config.toml")
        users = LayeredSettings([Layer(path, read_or_fail(path, self._parsed)) for path in paths])
        profile = users.merged("profiles", string(users.value("profile")))
        return LayeredSettings([*users.layers, users.layers[-1]._replace(values=profile)])

    def _parsed(self, path: Path) -> dict[str, Any]:
        return parsed(self.finder.disk.read(path))

    def _filesystem(self, users: LayeredSettings) -> dict[str, Any]:
        rules: dict[str, Any] = {"glob_scan_max_depth": 64, ":minimal": "read"}
        rules[":workspace_roots"] = {".": "read", f"**/{SECRET_FILES}": "deny", ".git": "deny"}
        name, seen = string(users.value("default_permissions")), set()
        while name not in seen:
            seen.add(name)
            _add_denials(rules, users.merged("permissions", name, "filesystem"))
            name = string(users.value("permissions", name, "extends"))
        return rules


def _few_files(folder: Path, name: str) -> list[str] | None:
    """Those in a folder, unless it is large."""
    inside = (Path(above, each) for above, _, names in os.walk(folder / name) for each in names)
    found = list(islice(inside, _SMALL_FOLDER + 1))
    names = [path.relative_to(folder).as_posix() for path in found if not path.is_symlink()]
    return names if len(found) <= _SMALL_FOLDER else None


def _may_hold(folder: Path, denied: Sequence[Path]) -> bool:
    """Whether one of these paths or patterns may name something in the folder."""
    for path in denied:
        fixed = Path(*takewhile(lambda part: not re.search(r"[*?[{]", part), path.parts))
        if is_below(fixed, folder):
            return True
        if fixed != path and is_below(folder, fixed) and ("{" in path.name or any(folder.rglob(path.name))):
            return True
    return False


def _denied(rules: dict[str, Any], base: Path, home: Path) -> Iterator[Path]:
    for name, access in rules.items():
        path = base if name == ":workspace_roots" else home / name[2:] if name.startswith("~/") else base / name
        if isinstance(access, dict):
            yield from _denied(access, path, home)
        elif access == "deny":
            yield path


def _strict(schema: Any) -> Any:
    """Its provider refuses a schema that leaves a property optional."""
    if isinstance(schema, list):
        return list(map(_strict, schema))
    if not isinstance(schema, Mapping):
        return schema
    inner = {name: _strict(value) for name, value in schema.items()}
    return inner | {"required": list(schema["properties"])} if "properties" in schema else inner


def _add_denials(rules: dict[str, Any], users: dict[str, Any]) -> None:
    for path, access in users.items():
        if access in ("deny", "none"):
            rules[path] = "deny"
        elif isinstance(access, dict) and isinstance(below := rules.get(path, {}), dict):
            _add_denials(below, access)
            if below:
                rules[path] = below


def _without_secrets(provider: dict[str, Any], variables: dict[str, str]) -> dict[str, Any]:
    """The provider's token, login and headers move into `variables`, which no command of the model's inherits.

    Codex CLI takes the rest of an address, and a command, only from its file or from arguments, which all users see.
    """
    provider = dict(provider)
    if (token := string(provider.pop("experimental_bearer_token", None))) and "env_key" not in provider:
        provider["env_key"] = "MEMDECK_PROVIDER_TOKEN"
        variables[provider["env_key"]] = token
    headers = provider.pop("http_headers", None)
    headers = headers if isinstance(headers, dict) else {}
    if login := _LOGIN_IN_URL.search(string(provider.get("base_url"))):
        provider["base_url"] = login.string.replace(login[0], "", 1)
        basic = base64.b64encode(unquote_to_bytes(":".join(login.groups()))).decode()
        headers = {"Authorization": f"Basic {basic}", **headers}
    for index, (header, value) in enumerate(headers.items()):
        name = f"MEMDECK_PROVIDER_SECRET_{index}"
        variables[name] = string(value)
        provider["env_http_headers"] = {header: name, **provider.get("env_http_headers", {})}
    return provider
