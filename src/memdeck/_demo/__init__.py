"""A throwaway sample home: real files in a temporary folder, read by the real code."""

import contextlib
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .._agents.claude.stores import folder_name
from .._core.workspace import Workspace
from .._features.verify.answers import read_answer, storing
from .._features.verify.questions import all_facts, id_of
from .._features.verify.standing import verdicts_of
from .._system.environment import Environment, real
from .._text.display import iso_time

_DAY = 86400
_PASSED_ON = ("VISUAL", "EDITOR", "TERM", "LANG")


@contextlib.contextmanager
def sample_workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="memdeck-") as folder:
        yield build(real(folder))


def build(home: Path) -> Workspace:
    """Write the files of `home.txt`. Each `== @step` line in it is something that happens between them."""
    env = Environment.inside(home, **{name: os.environ[name] for name in _PASSED_ON if name in os.environ})
    workspace = Workspace(env, home / "code/shop")
    text = Path(__file__).with_name("home.txt").read_text("utf-8").replace("{HOME}", home.as_posix())
    for heading, body in re.findall(r"(?ms)^== (.*?)\n(.*?)(?=^== |\Z)", text.replace("{SLUG}", folder_name(home))):
        days, name, *rest = heading.split(" ", 2)
        when = int(time.time() - float(days) * _DAY)
        if name == "@commit":
            _commit(workspace, rest[0], when)
        elif name == "@visit":
            workspace.visit(workspace.scan(nested=False))
        elif name == "@answer":
            _answer(workspace, body)
        elif name == "@replace":
            path, old, new = rest[0].split()
            (home / path).write_bytes((home / path).read_bytes().replace(old.encode(), new.encode()))
        elif name == "@rename":
            os.renames(*(home / path for path in rest[0].split()))
        else:
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            with open(home / name, "a", encoding="utf-8", newline="") as file:
                file.write(body.replace("{TIME}", iso_time(when)))
            os.utime(home / name, (when, when))
    return workspace


def _answer(workspace: Workspace, body: str) -> None:
    """Hand in sample verdicts, which name their facts by text. Their evidence is checked like any other."""
    snapshot = workspace.scan(nested=False)
    ids = {place.fact.text: id_of(verdicts_of(snapshot), place) for place in all_facts(snapshot)}
    answer = json.dumps([entry | {"id": ids[entry["fact"]]} for entry in json.loads(body)])
    workspace.commit(storing(snapshot, read_answer(snapshot, answer, by="a sample").verdicts))


def _commit(workspace: Workspace, message: str, when: int) -> None:
    """Commit the sample's files. Without git it has no history, and everything else."""
    author = {"NAME": "Sample", "EMAIL": "sample@example.com", "DATE": f"{when} +0000"}
    variables = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in author.items()}
    variables |= {**workspace.env.variables, "GIT_CONFIG_NOSYSTEM": "1"}
    (workspace.project / ".git").mkdir(exist_ok=True)
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        for arguments in (["init"], ["add", "--all"], ["commit", "--message", message]):
            subprocess.run(["git", *arguments], cwd=workspace.project, env=variables, capture_output=True, check=True)
