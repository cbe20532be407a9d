"""Claude Code as a reader. Measured with 2.1.358.

Plain `-p` runs a cloned repository's hooks, and `--safe-mode` alone its `apiKeyHelper`.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..._system import by_system
from ..._system.paths import slashed
from ..._system.programs import is_batch_file
from ..._text import limits
from ..._text.structured import lookup, string, strings
from ..headless import MOST_TURNS, SECRET_FILES, Events, Fitted, Headless, Launch, Usage, as_glob, number, read_or_fail
from .validity import require_valid

_READERS = ("Read", "Grep", "Glob")
_ANSWERING = "StructuredOutput"
_ARGUMENTS = (
    "-p",
    "--safe-mode",  # No memory, hooks, skills or plugins.
    "--restricted",  # No settings files, and no reading outside the launch folder.
    *("--tools", ",".join(_READERS)),
    *("--permission-mode", "dontAsk"),
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    *("--max-turns", str(MOST_TURNS)),
    *("--output-format", "stream-json", "--verbose"),
)
_MODEL_SETTINGS = ("model", "modelOverrides", "fallbackModel")
_SIGN_IN_COMMANDS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")


class _Events(Events):
    def __init__(self) -> None:
        super().__init__()
        self._reading: set[str] = set()
        self._last_attempt: str | None = None

    def take(self, event: dict[str, Any]) -> None:
        blocks = lookup(event, "message", "content")
        for block in blocks if isinstance(blocks, list) else ():
            if lookup(block, "name") in _READERS:
                self._reading.add(string(block.get("id")))
            elif lookup(block, "name") == _ANSWERING:
                self._last_attempt = json.dumps(block.get("input"))
            elif lookup(block, "type") == "tool_result" and string(block.get("tool_use_id")) in self._reading:
                message = re.sub("</?tool_use_error>", "", string(block.get("content")))
                self.count_read(not block.get("is_error"), message)
        if event.get("type") == "result":
            self._take_result(event)

    def _take_result(self, event: dict[str, Any]) -> None:
        inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        cost = event.get("total_cost_usd")
        self.usage = Usage(
            sum(number(lookup(event, "usage", key)) for key in inputs),
            number(lookup(event, "usage", "output_tokens")),
            cost if isinstance(cost, int | float) else None,
        )
        answer, said, kind = event.get("structured_output"), string(event.get("result")), string(event.get("subtype"))
        # An answer that misses the schema may still be good in part.
        if not event.get("is_error") or kind == "error_max_structured_output_retries":
            self.text = json.dumps(answer) if answer is not None else self._last_attempt or said
            return
        self.error = said or " ".join(strings(event.get("errors"))) or kind
        self.is_out_of_turns = kind == "error_max_turns"
        self.http_status = 401 if event.get("api_error") == "no_credential" else number(event.get("api_error_status"))


class HeadlessClaude(Headless):
    sign_in = "Run `claude auth login`."
    events = _Events

    def fit(self, folder: Path, withheld: Sequence[str]) -> Fitted:
        """As globs. If they are too many, one stands for all of a suffix or a name that nothing else has."""
        most = limits.WITHHELD_PATHS
        globs = _coarse_globs(folder, withheld) if len(withheld) > most else list(map(as_glob, withheld))
        denied = dict.fromkeys(list(dict.fromkeys(globs))[:most])
        return Fitted(list(denied), [name for name, glob in zip(withheld, globs, strict=True) if glob not in denied])

    def launch(self, folder: Path, own: Path, schema: Mapping[str, object], withheld: Sequence[str]) -> Launch:
        """`--restricted` drops the user's settings too, so those for signing in, the model and denying are passed."""
        users = read_or_fail(self.config / "settings.json", self._parsed)
        variables = {"CLAUDE_CODE_MAX_RETRIES": "4", **self.env.variables}
        variables |= {name: v if isinstance(v, str) else json.dumps(v) for name, v in users.get("env", {}).items()}
        variables |= {"CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1", "DISABLE_AUTOUPDATER": "1"}
        settings = {key: users[key] for key in _MODEL_SETTINGS if key in users}
        for key in filter(users.get, _SIGN_IN_COMMANDS):  # A command may hold a key, so it stays off the disk.
            name = f"MEMDECK_{key.upper()}"
            variables[name] = users[key]
            settings[key] = by_system(linux=f'eval "${name}"', macos=f'eval "${name}"', windows=f"%{name}%")
        # Nobody is there to ask, so a rule that asks denies.
        rules = [rule for kind in ("deny", "ask") for rule in strings(lookup(users, "permissions", kind))]
        ours = [f"Read(**/{SECRET_FILES})", "Read(**/.git/**)"]
        ours += (f"Read(./{glob})" for glob in withheld)
        settings["permissions"] = {"deny": [*map(self._anchored, rules), *self._projects_denials(folder), *ours]}
        path = own / "settings.json"
        path.write_text(json.dumps(settings), "utf-8")
        # Windows' shell would mangle JSON on its way through a batch file. The prompt asks for that form too.
        form = [] if is_batch_file(str(self.program)) else ["--json-schema", json.dumps(schema)]
        return Launch([*_ARGUMENTS, "--settings", str(path), *form], variables)

    def _parsed(self, path: Path) -> dict[str, Any]:
        content = self.finder.disk.read(path)
        settings = self.finder.disk.json(path) if content.error or content.text.strip() else {}
        require_valid(settings)
        return settings

    def _anchored(self, rule: str) -> str:
        """One slash stands for the folder of the settings file, which is now another."""
        return re.sub(r"^Read\(/(?!/)", lambda _: f"Read({_absolute(self.config)}/", rule)

    def _projects_denials(self, folder: Path) -> Iterator[str]:
        """They can only narrow what is read. Only plain ones are taken, since a malformed one might spoil the rest."""
        for base in dict.fromkeys([folder, self.finder.project]):
            for name in ("settings.json", "settings.local.json"):
                settings = self.finder.disk.json_or_empty(base / ".claude" / name)
                for rule in (
                    rule for kind in ("deny", "ask") for rule in strings(lookup(settings, "permissions", kind))
                ):
                    if plain := re.fullmatch(r"Read\((\.?/(?!/))?([\w./*~@ -]+)\)", rule):
                        yield f"Read({_absolute(base)}/{plain[2]})" if plain[1] else rule


def _coarse_globs(folder: Path, withheld: Sequence[str]) -> list[str]:
    hidden, others = {folder / name for name in (".git", *withheld)}, set[str]()
    for above, folders, files in os.walk(folder):
        folders[:] = (name for name in folders if Path(above, name) not in hidden)
        others.update(name.lower() for name in (*folders, *files) if Path(above, name) not in hidden)
    suffixes = {Path(name).suffix for name in others} | {""}

    def glob(name: str) -> str:
        path, slash = Path(name), "/" * name.endswith("/")
        if not slash and path.suffix.lower() not in suffixes:
            return f"**/*{as_glob(path.suffix)}"
        return as_glob(name) if path.name.lower() in others else f"**/{as_glob(path.name + slash)}"

    return list(map(glob, withheld))


def _absolute(folder: Path) -> str:
    """As a rule spells it."""
    return "/" + re.sub(r"^([A-Za-z]):", lambda drive: f"/{drive[1].lower()}", slashed(folder))
