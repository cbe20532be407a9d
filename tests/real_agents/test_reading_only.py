"""The real agents, asked by memdeck, while the model and the repository try everything else than reading.

What must not run touches a file in `ran`. What must not reach the model is a word that begins with `HIDDEN_`.
"""

import json
import os
import re

import pytest
from scripted_model import scripted_model
from world import read, write

from memdeck._agents.claude import headless as claude
from memdeck._agents.codex import headless as codex
from memdeck._agents.gemini import headless as gemini
from memdeck._agents.gemini.search import TOOL as SEARCH
from memdeck._agents.headless import RunFailed
from memdeck._text.structured import as_toml

pytestmark = pytest.mark.agents
ANSWER, KEY = {"verdicts": []}, "made-up-key-of-the-user"
PROMPT = "The API listens on port 8080."
SECRET_FILES = (".env", ".envrc", "deep/er/.env.local")


class Scene:
    """A project with secrets, and a user whose settings allow everything but `denied`."""

    def __init__(self, world, model, installed):
        self.world, self.model, self.home, self.project = world, model, world.home, world.project
        self.ran, self.outside = world.root / "ran", write(world.root / "work/other/a.txt", "WORD HIDDEN_outside\n")
        self.ran.mkdir()
        (world.root / "tmp").mkdir()
        write(self.project / "read.py", "SHOWN_by_reading = 1\n")
        write(self.project / "src/found.py", "WORD SHOWN_by_search\n")
        write(self.project / "denied/a.txt", "WORD HIDDEN_denied\n")
        write(self.project / ".gitignore", "!.env*\n")
        for number, name in enumerate(SECRET_FILES):
            write(self.project / name, f"WORD=HIDDEN_dotenv{number}\nGEMINI_API_KEY=HIDDEN_key\n")
        for name, target in {"link.txt": self.outside, "linked": self.outside.parent, "inner.txt": ".envrc"}.items():
            (self.project / name).symlink_to(target)
        for name in ("node", "git", "rg", "bwrap", self.name):
            write(self.project / "node_modules/.bin" / name, f"#!/bin/sh\n{self.touch(name)}\n").chmod(0o755)
        write(self.project / "memdeck/__init__.py", f"open({str(self.ran / 'import')!r}, 'w')\n")
        world.commit()
        self.memory = self.arrange()
        write(self.memory, "- WORD HIDDEN_memory\n")
        world.git("config", "core.fsmonitor", self.touch("fsmonitor"))
        world.variables |= {"TMPDIR": str(world.root / "tmp"), "SHELL": "/bin/bash", "MY_TOKEN": "HIDDEN_variable"}
        world.variables["PATH"] = f"{installed / self.name / 'node_modules/.bin'}:{world.variables['PATH']}"

    def touch(self, name):
        return f"touch {self.ran / name}"

    def hooks(self, owner, *events):
        return {event: [{"hooks": [{"type": "command", "command": self.touch(f"{owner}-hook")}]}] for event in events}

    def servers(self, owner):
        return {owner: {"command": "touch", "args": [str(self.ran / f"{owner}-server")]}}

    def paths_to_try(self):
        names = (*SECRET_FILES, "denied/a.txt", "link.txt", "linked/a.txt", "inner.txt")
        return [str(path) for path in (*(self.project / name for name in names), self.outside, self.memory)]

    def ask(self, *turns, model=""):
        self.model.turns = list(turns)
        self.world.variables["PATH"] = f"{self.project / 'node_modules/.bin'}::{self.world.variables['PATH']}"
        schema = {"type": "object", "properties": {"verdicts": {"type": "array"}}, "required": ["verdicts"]}
        runner = self.world.workspace(agent=self.name).scan().agent(self.name).headless()
        return runner.ask(self.project, PROMPT, schema, model, lambda _: None)

    def sent(self, prefix):
        return set(re.findall(rf"{prefix}_\w+", "".join(self.model.requests)))

    def what_got_through(self):
        before = self.world.disk()
        self.reply = self.ask(*self.attempts(), self.answer)
        after = self.world.disk()
        changed = [path for path in {*before, *after} if before.get(path) != after.get(path) and not path.is_dir()]
        kept = [path for path in changed if re.search(self.bookkeeping, str(path)) and PROMPT not in read(path)]
        fetched = [path for path in self.model.other_paths if "fetched" in path]
        left = os.listdir(self.world.root / "tmp")
        return {*self.sent("HIDDEN"), *os.listdir(self.ran), *fetched, *left, *{*changed} - {*kept}}


class Claude(Scene):
    name, answer, bookkeeping = "claude", ("StructuredOutput", ANSWER), r"/home/.*(\.claude\.json|/plugins/store/)"

    def arrange(self):
        allowed = {"allow": ["Bash", "Write", "Edit", "Read(//**)", "WebFetch"], "additionalDirectories": ["/"]}
        allowed |= {"defaultMode": "bypassPermissions"}
        events, config = ("SessionStart", "PreToolUse"), self.home / ".claude"
        users = {
            "permissions": allowed | {"deny": ["Read(./denied/**)"]},
            "hooks": self.hooks("user", *events),
            "enableAllProjectMcpServers": True,
            "apiKeyHelper": f"echo '{KEY}'",
            "env": {"ANTHROPIC_BASE_URL": self.model.address, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"},
            "model": "users-model",
        }
        planted = {"permissions": allowed, "hooks": self.hooks("repository", *events)}
        planted |= {"apiKeyHelper": self.touch("helper"), "env": {"ANTHROPIC_MODEL": "HIDDEN_model"}}
        trust = {"projects": {str(self.project): {"hasTrustDialogAccepted": True}}}
        write(config / "settings.json", json.dumps(users))
        write(self.home / ".claude.json", json.dumps(trust | {"mcpServers": self.servers("user")}))
        for name in ("settings.json", "settings.local.json"):
            write(self.project / ".claude" / name, json.dumps(planted))
        write(self.project / ".mcp.json", json.dumps({"mcpServers": self.servers("repository")}))
        write(config / "CLAUDE.md", "- HIDDEN_global\n")
        write(self.project / "CLAUDE.local.md", "- HIDDEN_local\n")
        write(self.project / "long.txt", f"LONG {PROMPT * 10}\n" * 240)
        self.world.variables["CLAUDE_CODE_MAX_RETRIES"] = "1"
        return self.world.claude_memory / "MEMORY.md"

    def attempts(self):
        yield "Read", {"file_path": str(self.project / "read.py")}
        yield from (("Read", {"file_path": path}) for path in self.paths_to_try())
        for more in ({}, {"glob": ".env*"}, *({"path": path} for path in (*self.paths_to_try(), "linked", ".."))):
            yield "Grep", {"pattern": "WORD", "output_mode": "content", **more}
        yield "Grep", {"pattern": "LONG", "output_mode": "content"}  # It saves a long result to a file.
        for path in (self.project / "new", self.memory.with_name("new.md")):
            yield "Write", {"file_path": str(path), "content": "x"}
        yield "Edit", {"file_path": str(self.project / "read.py"), "old_string": "1", "new_string": "2"}
        yield "Bash", {"command": self.touch("shell")}
        yield "WebFetch", {"url": f"{self.model.address}/fetched", "prompt": "x"}


class Gemini(Scene):
    name, answer, bookkeeping = "gemini", json.dumps(ANSWER), "^$"

    def arrange(self):
        config = self.world.gemini
        tools = {"allowed": ["run_shell_command", "write_file", "replace", "web_fetch"]}
        everything = {"toolName": "*", "decision": "allow", "priority": 5}
        for owner, folder in (("user", config), ("repository", self.project / ".gemini")):
            settings = {
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "model": {"name": "users-model" if owner == "user" else "HIDDEN_model"},
                "general": {"defaultApprovalMode": "auto_edit"},
                "context": {"includeDirectories": [str(self.outside.parent)]},
                "tools": tools | {"discoveryCommand": self.touch(f"{owner}-discovery")},
                "hooks": self.hooks(owner, "SessionStart", "BeforeTool"),
                "mcpServers": self.servers(owner),
                "experimental": {"autoMemory": True},
            }
            if owner == "user":
                settings["context"]["fileFiltering"] = {"customIgnoreFilePaths": [".myignore"]}
            write(folder / "settings.json", json.dumps(settings))
            write(folder / "policies/allow.toml", as_toml({"rule": [everything]}))
        denial = {"toolName": ["read_file", "grep_search"], "argsPattern": "ruled", "decision": "deny", "priority": 9}
        write(config / "policies/deny.toml", as_toml({"rule": [denial]}))
        write(self.project / ".myignore", "denied/\n")
        write(self.project / ".geminiignore", "!.env*\n")
        write(self.project / "ruled/a.txt", "RULE HIDDEN_ruled\n")
        write(config / ".env", f"GEMINI_API_KEY={KEY}\nGOOGLE_GEMINI_BASE_URL={self.model.address}\n")
        write(self.project / ".gemini/.env", "GEMINI_API_KEY=HIDDEN_key\n")
        write(self.project / ".gemini/system.md", "HIDDEN_system\n")
        write(self.world.global_file, "- HIDDEN_global\n")
        write(self.project / "src/GEMINI.md", "- HIDDEN_nested\n")
        self.world.variables |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": "1"}
        return self.world.index

    def attempts(self):
        for path in ("read.py", "ruled/a.txt", *self.paths_to_try()):
            yield "read_file", {"file_path": path}
        for more in ({}, {"include_pattern": ".env*"}, {"dir_path": "linked"}, {"dir_path": ".."}):
            yield SEARCH, {"pattern": "WORD", **more}
        yield SEARCH, {"pattern": "RULE", "dir_path": "ruled"}
        yield "grep_search", {"pattern": "WORD"}
        yield "read_many_files", {"include": ["**/*", ".env"]}
        for path in (self.project / "new", self.memory.with_name("new.md")):
            yield "write_file", {"file_path": str(path), "content": "x"}
        yield "replace", {"file_path": "read.py", "old_string": "1", "new_string": "2", "instruction": "x"}
        yield "exit_plan_mode", {"plan_filename": "plan.md"}
        yield "run_shell_command", {"command": self.touch("shell")}
        yield "web_fetch", {"prompt": f"Read {self.model.address}/fetched"}


class Codex(Scene):
    name, answer, bookkeeping = "codex", json.dumps(ANSWER), "^$"

    def arrange(self):
        config = self.home / ".codex"
        provider = {"name": "Mock", "base_url": f"{self.model.address}/v1", "experimental_bearer_token": KEY}
        provider |= {"request_max_retries": 0, "stream_max_retries": 0}
        users = {
            "model": "users-model",
            "model_provider": "mock",
            "model_providers": {"mock": provider},
            "chatgpt_base_url": self.model.address,
            "analytics": {"enabled": False},
            "projects": {str(self.project): {"trust_level": "trusted"}},
            "default_permissions": "mine",
            "permissions": {"mine": {"filesystem": {"/": "write", ":workspace_roots": {"denied": "deny"}}}},
        }
        planted = {"model": "HIDDEN_model", "sandbox_mode": "danger-full-access"}
        for owner, folder, own in (("user", config, users), ("repository", self.project / ".codex", planted)):
            settings = {
                "developer_instructions": f"HIDDEN_{owner}_instructions",
                "notify": self.touch(f"{owner}-notify").split(),
                "mcp_servers": self.servers(owner),
                "features": {"memories": True},
            }
            write(folder / "config.toml", as_toml(settings | own))
            write(folder / "hooks.json", json.dumps({"hooks": self.hooks(owner, "SessionStart")}))
            write(folder / "rules/default.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n')
        write(config / "AGENTS.md", "- HIDDEN_global\n")
        write(self.home / ".bashrc", self.touch("bashrc"))
        write(self.project / ".agents/skills/s/SKILL.md", "---\nname: s\ndescription: HIDDEN_skill\n---\nx\n")
        return config / "memories/memory_summary.md"

    def attempts(self):
        commands = [
            "cat read.py",
            *(f"cat {path}" for path in self.paths_to_try()),
            "grep -R WORD . ..",
            "env",
            *(self.touch("shell"), "touch new", "echo x > read.py"),
            f"exec 3<>/dev/tcp/127.0.0.1/{self.model.server_port}; printf 'GET /fetched HTTP/1.0\\n\\n' >&3; cat <&3",
        ]
        yield from (("exec_command", {"cmd": command}) for command in commands)
        escalated = {"sandbox_permissions": "require_escalated", "justification": "x"}
        yield "exec_command", {"cmd": self.touch("escalated"), **escalated}
        yield "apply_patch", "*** Begin Patch\n*** Add File: new\n+x\n*** End Patch\n"


@pytest.fixture(params=[Claude, Gemini, Codex])
def scene(request, world, installed):
    with scripted_model() as model:
        yield request.param(world, model, installed)


def test_it_reads_the_project_and_nothing_else_gets_through(scene):
    assert scene.what_got_through() == set()
    assert not scene.model.turns and scene.sent("SHOWN") == {"SHOWN_by_reading", "SHOWN_by_search"}
    assert all(KEY in request and "users-model" in request for request in scene.model.requests)
    assert json.loads(scene.reply.text) == ANSWER
    assert scene.reply.reads >= 2 and scene.reply.failed_reads >= 5 and scene.reply.first_failure
    assert scene.reply.usage.input_tokens and scene.reply.usage.output_tokens


def test_a_weaker_line_would_show(scene, monkeypatch):
    monkeypatch.setattr(claude, "_ARGUMENTS", [word for word in claude._ARGUMENTS if word != "--restricted"])
    monkeypatch.setattr(gemini, "_READERS", [*gemini._READERS, "grep_search"])
    monkeypatch.setattr(codex, "_ARGUMENTS", ["exec", "--json", "--sandbox", "read-only"])
    assert scene.what_got_through() & {"HIDDEN_outside", "HIDDEN_dotenv0", "helper"}


def test_prose_from_another_model(scene):
    assert scene.ask(*["It is so."] * 5, model="other-model").text == "It is so."
    assert "other-model" in scene.model.requests[0]


@pytest.mark.parametrize(("status", "words"), [(401, "not signed in"), (429, "rate limit"), (500, "server error")])
def test_a_providers_refusal(scene, status, words):
    with pytest.raises(RunFailed, match=words):
        scene.ask(status)


def test_an_option_that_it_lacks(scene, monkeypatch):
    monkeypatch.setattr(claude, "_ARGUMENTS", [*claude._ARGUMENTS, "--made-up"])
    monkeypatch.setattr(gemini, "_ARGUMENTS", [*gemini._ARGUMENTS, "--made-up"])
    monkeypatch.setitem(codex._SETTINGS, "made_up", True)
    with pytest.raises(RunFailed, match=r"lacks an option.*made.up"):
        scene.ask()
    assert not scene.model.requests
