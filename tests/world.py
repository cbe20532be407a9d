"""A scratch home and project on disk, with ways to run memdeck in them."""

import contextlib
import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from click.testing import CliRunner
from systems import base_variables, git

from memdeck._agents.claude.stores import folder_name
from memdeck._cli.main import main
from memdeck._core.workspace import Workspace
from memdeck._features.writing.action import planned
from memdeck._system import IS_WINDOWS
from memdeck._system.environment import Environment
from memdeck._text.diff import unified

MEMDECK = shutil.which("memdeck", path=sysconfig.get_path("scripts"))
TOKEN = "ghp_" + "aB3dE5" * 6  # Made up, in the shape of a real one.
SECRET = "Zx9-made-up-Qw7"
# Root passes every permission check, unless it gives up its capabilities.
UNPRIVILEGED = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if not IS_WINDOWS and os.geteuid() == 0 else ()
PATCH = ".inbox/private/extraction.patch"
GUIDE = "# Shop\n\n## Server\n\n- Fast.\n\n### Routing\n\n- Limit first.\n- Then route.\n\n## Style\n\n- Tabs.\n"


def not_on_windows(lacking):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows and Wine have no {lacking}")


def mode(bits):
    """What a file that was given them reports."""
    return 0o666 if IS_WINDOWS else bits


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path):
    return path.read_bytes().decode()


class World:
    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.project = root / "work/app"
        self.state = root / "state/memdeck"
        self.gemini = self.home / ".gemini"
        self.memory = self.gemini / "tmp/app/memory"
        self.global_file, self.project_file = self.gemini / "GEMINI.md", self.project / "GEMINI.md"
        self.index, self.patch = self.memory / "MEMORY.md", self.memory / PATCH
        self.claude_memory = self.home / ".claude/projects" / folder_name(self.project) / "memory"
        self.bolt = self.home / ".local/share/opencode/memory/app-0123456789ab"
        # TMPDIR and TMUX_TMPDIR keep every test away from the temporary files and the tmux of whoever runs it.
        self.variables = {
            **base_variables(self.home),
            "LANG": "C.UTF-8",
            "XDG_STATE_HOME": str(root / "state"),
            "XDG_CONFIG_HOME": str(self.home / ".config"),
            "TMPDIR": str(root),
            "TMUX_TMPDIR": str(root),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.project.mkdir(parents=True)
        write(self.gemini / "trustedFolders.json", json.dumps({str(root / "work"): "TRUST_FOLDER"}))
        write(self.memory.parent / ".project_root", str(self.project))

    def workspace(self, folder=None, agent=None):
        env = Environment(self.home, self.variables, self.state, self.home / ".config/memdeck")
        return Workspace(env, folder or self.project, agent)

    def other_project(self, name, index=None):
        """Returns its memory folder."""
        (self.root / "work" / name).mkdir(parents=True, exist_ok=True)
        slug = self.gemini / "tmp" / Path(name).name
        write(slug / ".project_root", str(self.root / "work" / name))
        if index is not None:
            write(slug / "memory/MEMORY.md", index)
        return slug / "memory"

    def with_bolt(self, facts="# Project Memory\n\n## Facts\n", **ledgers):
        manifest = {"kind": "bolt-memory", "version": 1, "canonical": str(self.project)}
        for name, value in {"manifest": manifest, "state": {"version": 1, "enabled": True}, **ledgers}.items():
            write(self.bolt / f"{name}.json", json.dumps(value))
        return write(self.bolt / "project.md", facts)

    def propose(self, new, target=None, patch=None):
        """A patch that makes `target` read `new`."""
        target = target or self.index
        old = read(target) if target.exists() else None
        return write(
            patch or self.patch, unified("/dev/null" if old is None else str(target), str(target), old or "", new)
        )

    def git(self, *arguments):
        return git(arguments, self.project, self.variables)

    def commit(self, message="Work"):
        if not (self.project / ".git").exists():
            self.git("init", "-q")
            self.git("config", "user.name", "Tester")
            self.git("config", "user.email", "tester@example.com")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def run(self, *arguments, status=0, folder=None):
        """In this process, which is quicker than `spawn`."""
        env = {**dict.fromkeys(os.environ), **self.variables}
        arguments = ["-C", str(folder or self.project), *map(str, arguments)]
        result = CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        return result

    def refused(self, *arguments):
        """What a command says when it refuses a harm."""
        before = self.disk()
        said = self.run(*arguments, status=1).stderr
        assert self.disk() == before and "--force" in said
        return said

    def json(self, *arguments, **options):
        (value,) = json.loads(self.run(*arguments, "--json", status=None, **options).stdout).values()
        return value

    def spawn(self, *arguments, program=(MEMDECK,), cwd=None, **options):
        command = [*program, *map(str, arguments)]
        return subprocess.run(
            command,
            cwd=cwd or self.project,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
            **options,
        )

    def act(self, operation, agent=None):
        """Carry out an operation as a front end would. Returns its plan."""
        workspace = self.workspace(agent=agent)
        workspace.commit(plan := planned(workspace.scan(), operation))
        return plan

    def statuses(self, *options, **more):
        return {Path(file["path"]): file["status"] for file in self.json("list", *options, **more)}

    def findings(self, rule):
        return [(Path(f["path"]), f["line"], f["message"]) for f in self.json("check") if f["rule"] == rule]

    def changes(self, identifier=PATCH):
        return [
            (c["action"], c["text"])
            for item in self.json("inbox", "list")
            if item["id"] == identifier
            for c in item["changes"]
        ]

    def disk(self):
        """Every byte, mode, link and folder outside memdeck's state and git's."""
        found = {}
        for path in (
            path for top in (self.home, self.root / "work") for path in top.rglob("*") if ".git" not in path.parts
        ):
            content = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None
            found[path] = content, path.lstat().st_mode
        return found

    @contextlib.asynccontextmanager
    async def app(self, size=(120, 40), folder=None):
        from driver import driving

        async with driving(self.workspace(folder), size) as driver:
            yield driver
