"""A made-up home, and the ways to time memdeck in it."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from make_chats import FACT, write_chats
from make_home import facts
from pty_time import idle_percent, measure

HERE = Path(__file__).parent
MEMDECK = str(Path(sys.executable).with_name("memdeck"))
MARKER = "Quokka"


class Home:
    def __init__(self, root, *options):
        subprocess.run([sys.executable, HERE / "make_home.py", root, *options], check=True)
        self.project = root / "work/app"
        self.memory = root / "home/.gemini/tmp/app/memory"
        self.env = {"HOME": str(root / "home"), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.command = [MEMDECK, "-C", str(self.project)]

    def app(self, **options):
        return measure([MEMDECK], self.env, MARKER, self.project, **options)

    def applying(self):
        saved = {path: path.read_bytes() for path in (self.memory / "MEMORY.md", *self.memory.rglob("*.patch"))}
        result = self.app(keys="a" * 15)
        for path, data in saved.items():
            path.write_bytes(data)
        shutil.rmtree(Path(self.env["HOME"], ".local/state/memdeck"))
        self.timed("projects")  # It takes the baselines again.
        return result

    def launched(self):
        """The first launch compiles bytecode and takes the baselines."""
        self.app()
        return self

    def paint(self):
        return self.app(is_patient=False)

    def timed(self, *arguments, prints=b""):
        start = time.perf_counter()
        done = subprocess.run([*self.command, *arguments], env=self.env, capture_output=True)
        is_a_finding = arguments[0] == "check" and done.returncode == 1
        assert (done.returncode == 0 or is_a_finding) and b"Traceback" not in done.stderr, done.stderr
        assert prints in done.stdout
        return {"ms": (time.perf_counter() - start) * 1e3}

    def bridge(self):
        with subprocess.Popen(
            [*self.command, "bridge"], env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as bridge:
            bridge.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).encode() + b"\n")
            bridge.stdin.flush()
            bridge.stdout.readline()
            return {"idle_percent": idle_percent(bridge.pid, 5)}

    def with_repository(self, files=50_000, commits=5_000):
        def blob(path):
            return f"M 644 inline {path}\ndata 2\nx\n"

        def commit(number, body):
            committer = f"committer Bench <bench@example.com> {1_600_000_000 + number} +0000"
            return f"commit refs/heads/main\n{committer}\ndata 1\nc\n{body}\n"

        stream = [commit(0, "".join(blob(f"src/{n // 500}/{n // 25}/{n}.ts") for n in range(files)))]
        stream += [commit(n, blob(f"log/{n // 100}/{n}.txt")) for n in range(1, commits)]
        git = ["git", "-C", str(self.project)]
        subprocess.run([*git, "init", "-q", "-b", "main"], env=self.env, check=True)
        subprocess.run([*git, "fast-import", "--quiet"], input="".join(stream).encode(), env=self.env, check=True)
        subprocess.run([*git, "reset", "-q", "--hard"], env=self.env, check=True)
        return self

    def with_long_file(self):
        """170 KB in sections, and nothing waiting, so that the app opens on it."""
        sections = (f"{'###' if n % 4 else '##'} Part {n}\n\n{''.join(facts(17))}\n" for n in range(100))
        (self.project / "GEMINI.md").write_text(f"# Guide\n\n- {MARKER} comes first.\n\n{''.join(sections)}"[:170_000])
        return self

    def sending_unreviewed(self, changes):
        """As if the agent had just written so many facts."""
        files = (self.memory / "MEMORY.md", Path(self.env["HOME"], ".gemini/GEMINI.md"))
        saved = {path: path.read_text() for path in files}
        files[0].write_text(saved[files[0]] + "".join(facts(changes)))
        result = self.timed("inbox", "apply", "unreviewed", "--to", "global")
        assert len(files[1].read_text().splitlines()) >= changes
        for path, text in saved.items():
            path.write_text(text)
        self.timed("inbox", "apply", "unreviewed")  # Or the next round would begin with that removal waiting.
        return result

    def with_chats(self):
        write_chats(Path(self.env["HOME"]), self.project, 500)
        return self

    def without_cache(self):
        shutil.rmtree(Path(self.env["HOME"], ".local/state/memdeck/cache"), ignore_errors=True)
        return self

    def why(self):
        start = time.perf_counter()
        with subprocess.Popen([*self.command, "why", FACT], env=self.env, stdout=subprocess.PIPE) as process:
            assert b"Saved on" in process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
        return {"ms": (time.perf_counter() - start) * 1e3, "peak_rss_mb": usage.ru_maxrss / 1024}

    def parsing_every_line(self):
        start = time.perf_counter()
        for path in Path(self.env["HOME"]).rglob("*.jsonl"):
            with open(path, "rb") as file:
                for line in file:
                    json.loads(line)
        return {"ms": (time.perf_counter() - start) * 1e3}

    def with_verdicts(self):
        """One for each fact, on a line of code of its own. One in 50 is stale, and cites an absent word too."""
        command = [*self.command, "verify", "--all", "--dry-run", "--json"]
        batches = json.loads(subprocess.run(command, env=self.env, capture_output=True, check=True).stdout)["batches"]
        verdicts = []
        for number, batch in enumerate(batches):
            lines = [f"setting_{fact['id']} = {at}\n" for at, fact in enumerate(batch["facts"])]
            (self.project / f"part_{number}.py").write_text("".join(lines) + "# Padding.\n" * 200)
            for fact, line in zip(batch["facts"], lines, strict=True):
                verdict = {"id": fact["id"], "verdict": "holds"}
                evidence = [{"path": f"part_{number}.py", "quote": line}]
                if len(verdicts) % 50 == 0:
                    verdict |= {"verdict": "stale", "fix": f"Now: {fact['text']}"}
                    evidence.append({"absent": f"gone_{fact['id']}"})
                verdicts.append(verdict | {"evidence": evidence})
        subprocess.run(["git", "init", "-q", self.project], env=self.env, check=True)
        answer = json.dumps({"verdicts": verdicts}).encode()
        done = subprocess.run(
            [*self.command, "verify", "--answer", "-"], input=answer, env=self.env, capture_output=True
        )
        assert done.returncode == 0 and b"unsure" not in done.stderr, done.stderr
        return self

    def rechecking(self):
        """One file of the evidence is gone meanwhile, so that a run which has read no verdict cannot pass."""
        code = self.project / "part_0.py"
        saved = code.read_text()
        code.unlink()
        result = self.timed("check", "--rule", "lapsed", prints=b"lapsed")
        code.write_text(saved)
        return result

    def with_model(self, models):
        """With the cache warm. How long that took is in `indexing`."""
        self.env["HF_HUB_CACHE"] = str(models.resolve())
        quiet = subprocess.DEVNULL
        with subprocess.Popen([*self.command, "related", MARKER], env=self.env, stdout=quiet, stderr=quiet) as process:
            usage = os.wait4(process.pid, 0)[2]  # With the worker's time, and the larger of the two in memory.
        assert list(Path(self.env["HOME"]).glob(".local/state/memdeck/cache/vectors/*"))
        self.indexing = {"s": usage.ru_utime + usage.ru_stime, "peak_rss_mb": usage.ru_maxrss / 1024}
        return self.launched()

    def with_one_fact(self, copies):
        (self.project / "GEMINI.md").write_text("- Always run the linter before a commit.\n" * copies)
        return self
