"""Measure memdeck beside an empty Textual app, and print the table of docs/performance.md. Linux only."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median

from make_chats import FACT, write_chats
from make_home import facts
from pty_time import idle_percent, measure

HERE = Path(__file__).parent
MEMDECK = str(Path(sys.executable).with_name("memdeck"))
MARKER = "Quokka"
TO_A_FACT = "3\r" + "j" * 20
LARGE = ["--facts", "10000", "--changes", "200", "--projects", "500"]


class Home:
    def __init__(self, root, *options):
        subprocess.run([sys.executable, HERE / "make_home.py", root, *options], check=True)
        self.project = root / "work/app"
        self.memory = root / "home/.gemini/tmp/app/memory"
        self.env = {"HOME": str(root / "home"), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.command = [MEMDECK, "-C", str(self.project)]

    def app(self, **options):
        return measure(self.command, self.env, MARKER, **options)

    def applying(self):
        saved = {path: path.read_bytes() for path in (self.memory / "MEMORY.md", *self.memory.rglob("*.patch"))}
        result = self.app(keys="a" * 15)
        for path, data in saved.items():
            path.write_bytes(data)
        shutil.rmtree(Path(self.env["HOME"], ".local/state/memdeck"))
        self.timed("inbox", "list")
        return result

    def timed(self, *arguments):
        start = time.perf_counter()
        done = subprocess.run([*self.command, *arguments], env=self.env, capture_output=True)
        assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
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
        self.timed("inbox", "apply", "unreviewed")
        files[0].write_text(saved[files[0]] + "".join(facts(changes)))
        result = self.timed("inbox", "apply", "unreviewed", "--to", "global")
        assert len(files[1].read_text().splitlines()) >= changes
        for path, text in saved.items():
            path.write_text(text)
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

    def with_model(self, models):
        """With the cache warm. How long that took is in `indexing`."""
        self.env["HF_HUB_CACHE"] = str(models.resolve())
        quiet = subprocess.DEVNULL
        with subprocess.Popen([*self.command, "related", MARKER], env=self.env, stdout=quiet, stderr=quiet) as process:
            usage = os.wait4(process.pid, 0)[2]  # With the worker's time, and the larger of the two in memory.
        assert list(Path(self.env["HOME"]).glob(".local/state/memdeck/cache/vectors/*"))
        self.indexing = {"s": usage.ru_utime + usage.ru_stime, "peak_rss_mb": usage.ru_maxrss / 1024}
        self.app()
        return self

    def with_one_fact(self, copies):
        (self.project / "GEMINI.md").write_text("- Always run the linter before a commit.\n" * copies)
        return self


def trials(root, models):
    default, large = Home(root / "default"), Home(root / "large", *LARGE)
    repository = Home(root / "repository").with_repository()
    small, copies = Home(root / "small", "--facts", "1000"), Home(root / "copies", "--facts", "0").with_one_fact(10_000)
    many = Home(root / "many", "--facts", "10000")
    long = Home(root / "long", "--changes", "0").with_long_file()
    unreviewed = Home(root / "unreviewed", "--changes", "0")
    unreviewed.timed("inbox", "list")
    chats = Home(root / "chats").with_chats()
    few_verdicts = Home(root / "few verdicts", "--facts", "1000").with_verdicts()
    verdicts = Home(root / "verdicts", "--facts", "10000").with_verdicts()
    for home in (default, large, repository, long, chats, verdicts):
        home.app()  # The first launch compiles bytecode and takes the baseline.
    with_model = cache(lambda: Home(root / "meaning", *LARGE).with_model(models))
    return {
        "floor": lambda: measure([sys.executable, str(HERE / "floor_app.py")], default.env, keys="j" * 15),
        "default": default.app,
        "repository": repository.app,
        "large": lambda: large.app(keys="j" * 15, idle=5),
        # The checks go on after 250 ms without a key, so each key here meets them at work.
        "checking": lambda: large.app(keys="j" * 7, is_patient=False, quiet=0.35),
        "facts": lambda: large.app(prelude="4\r" + "j" * 30, keys="j" * 15),
        "long": lambda: long.app(prelude="}" * 40, keys="j" * 15),
        "delete": lambda: large.app(prelude=TO_A_FACT, keys="d\x1b" * 7, timed="d"),
        "indexing": lambda: with_model().indexing,
        "meaning": lambda: with_model().app(keys="j" * 15),
        "delete by meaning": lambda: with_model().app(prelude=TO_A_FACT, keys="d\x1b" * 7, timed="d"),
        "send few": lambda: unreviewed.sending_unreviewed(200),
        "send many": lambda: unreviewed.sending_unreviewed(2000),
        "chats": lambda: chats.without_cache().app(keys="jk" * 7, is_patient=False),
        "chats read": lambda: chats.without_cache().app(),
        "first why": lambda: chats.without_cache().why(),
        "second why": lambda: chats.why() and chats.why(),
        "parse": chats.parsing_every_line,
        "projects": lambda: large.app(prelude="p", until="facts in all"),
        "elsewhere": lambda: large.app(later="200+ waiting elsewhere", is_patient=False),
        "search": lambda: large.app(prelude="/", keys="ea\x7f\x7fst\x7f\x7fon\x7f\x7fri\x7f"),
        "apply": large.applying,
        "list": lambda: default.timed("list", "--json"),
        "notice": lambda: default.timed("notice"),
        "bridge": large.bridge,
        "verdicts": verdicts.app,
        "recheck few": lambda: few_verdicts.timed("check", "--rule", "lapsed"),
        "recheck many": lambda: verdicts.timed("check", "--rule", "lapsed"),
        "check small": lambda: small.timed("check"),
        "check many": lambda: many.timed("check"),
        "check copies": lambda: copies.timed("check"),
    }


# A label, the trial and figure, what it is compared with, and the most that their ratio may be.
ROWS = (
    ("First paint, default home", ("default", "paint_ms"), ("floor", "paint_ms"), 1.5),
    ("First paint, large home", ("large", "paint_ms"), ("floor", "paint_ms"), 1.5),
    ("First paint, on a file of 170 KB", ("long", "paint_ms"), ("floor", "paint_ms"), 1.5),
    ("First paint, repository of 50,000 files", ("repository", "paint_ms"), ("floor", "paint_ms"), 1.5),
    ("Cursor key in the inbox, CPU", ("large", "key_cpu_ms"), ("floor", "key_cpu_ms"), 3.5),
    ("Cursor key in the facts, CPU", ("facts", "key_cpu_ms"), ("floor", "key_cpu_ms"), 3.5),
    ("Cursor key in a file of 170 KB, CPU", ("long", "key_cpu_ms"), ("floor", "key_cpu_ms"), 3.5),
    ("Cursor key while the checks run", ("checking", "key_first_byte_ms"), ("floor", "key_first_byte_ms"), 3.5),
    ("Opening the delete dialog", ("delete", "key_ms"), ("floor", "key_ms"), 40),
    ("Search key", ("search", "key_ms"), ("floor", "key_ms"), 15),
    ("Applying one change", ("apply", "key_ms"), ("floor", "key_ms"), 10),
    ("Filling the project list", ("projects", "prelude_ms"), ("floor", "paint_ms"), 5),
    ("The count for 500 projects, from launch", ("elsewhere", "later_ms"), ("floor", "paint_ms"), 5),
    ("Peak memory", ("large", "peak_rss_mb"), ("floor", "peak_rss_mb"), 2.5),
    ("`list --json`, default home", ("list", "ms"), ("floor", "paint_ms"), 0.6),
    ("`notice`, default home", ("notice", "ms"), ("floor", "paint_ms"), 0.6),
    ("Idle CPU, app", ("large", "idle_percent"), None, 2),
    ("Idle CPU, bridge", ("bridge", "idle_percent"), None, 2),
    ("`inbox apply unreviewed --to global`, 2,000 against 200", ("send many", "ms"), ("send few", "ms"), 10),
    ("Transcripts: first paint", ("chats", "paint_ms"), ("floor", "paint_ms"), 1.5),
    ("Transcripts: cursor key while they are read, CPU", ("chats", "key_cpu_ms"), ("floor", "key_cpu_ms"), 3.5),
    ("Transcripts: a first `why` against parsing every line", ("first why", "ms"), ("parse", "ms"), 0.5),
    ("Transcripts: a second `why`", ("second why", "ms"), ("floor", "paint_ms"), 1),
    ("Transcripts: peak memory of a first `why`", ("first why", "peak_rss_mb"), None, 150),
    ("Transcripts: peak memory of the app", ("chats read", "peak_rss_mb"), None, 150),
    ("Verdicts: first paint with 10,000", ("verdicts", "paint_ms"), ("floor", "paint_ms"), 1.5),
    ("Verdicts: rechecking 10,000 against 1,000", ("recheck many", "ms"), ("recheck few", "ms"), 10),
    ("Meaning: first paint", ("meaning", "paint_ms"), ("floor", "paint_ms"), 1.5),
    ("Meaning: cursor key in the inbox, CPU", ("meaning", "key_cpu_ms"), ("floor", "key_cpu_ms"), 3.5),
    ("Meaning: opening the delete dialog", ("delete by meaning", "key_ms"), ("floor", "key_ms"), 40),
    (
        "Meaning: peak memory of the app, with changes waiting",
        ("meaning", "peak_rss_mb"),
        ("large", "peak_rss_mb"),
        1.1,
    ),
    ("Meaning: the first reading of 10,000 facts, CPU", ("indexing", "s"), None, 150),
    ("Meaning: peak memory of the first reading", ("indexing", "peak_rss_mb"), None, 200),
    ("`check`, 10,000 facts against 1,000", ("check many", "ms"), ("check small", "ms"), 12),
    ("`check`, 10,000 copies against 10,000 facts", ("check copies", "ms"), ("check many", "ms"), 1),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument(
        "--models", type=Path, help="the Hugging Face cache that has the model, for the rows on meaning"
    )
    parser.add_argument("words", nargs="?", default="", help="only the rows whose label has these words")
    options = parser.parse_args()
    rows = [row for row in ROWS if options.words in row[0] and (options.models or not row[0].startswith("Meaning"))]
    needed = {side[0] for row in rows for side in row[1:3] if side}
    with tempfile.TemporaryDirectory() as folder:
        planned = {
            name: trial for name, trial in trials(Path(folder).resolve(), options.models).items() if name in needed
        }
        # In rounds, so that a busy moment on the machine hits every trial alike.
        rounds = [{name: trial() for name, trial in planned.items()} for _ in range(options.runs)]

    def figure(trial, name):
        return median(results[trial][name] for results in rounds)

    print("| Measure | memdeck | Against | Result | At most |\n|---|---|---|---|---|")
    missed = 0
    for label, ours, theirs, limit in rows:
        unit = "MB" if ours[1].endswith("mb") else "s" if ours[1] == "s" else "ms"
        result = figure(*ours) / figure(*theirs) if theirs else figure(*ours)
        both = f"{figure(*ours):.1f} {unit} | {figure(*theirs):.1f} {unit}" if theirs else " | "
        sign = " x" if theirs else {"MB": " MB", "s": " s", "ms": "%"}[unit]
        print(f"| {label} | {both} | {result:.2f}{sign} | {limit}{sign}{' MISSED' * (result > limit)} |")
        missed += result > limit
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
