"""Measure memdeck beside an empty Textual app, and print the table of docs/performance.md. Linux only."""

import argparse
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median

from homes import HERE, Home
from pty_time import measure

TO_A_FACT = "3\r" + "j" * 20
LARGE = ["--facts", "10000", "--changes", "200", "--projects", "500"]
FEWEST_ROUNDS, MOST_ROUNDS = 5, 41


def trials(root, models):
    """Each home is made when a trial first needs it."""

    def home(name, *options, prepare=Home.launched):
        return cache(lambda: prepare(Home(root / name, *options)))

    default, large, applied = home("default"), home("large", *LARGE), home("applied", *LARGE)
    repository = home("repository", prepare=lambda new: new.with_repository().launched())
    long = home("long", "--changes", "0", prepare=lambda new: new.with_long_file().launched())
    small, many = home("small", "--facts", "1000"), home("many", "--facts", "10000")
    copies = home("copies", "--facts", "0", prepare=lambda new: new.with_one_fact(10_000))
    unreviewed = home("unreviewed", "--changes", "0", prepare=lambda new: new.timed("inbox", "list") and new)
    chats = home("chats", prepare=lambda new: new.with_chats().launched())
    few_verdicts = home("few verdicts", "--facts", "1000", prepare=Home.with_verdicts)
    verdicts = home("verdicts", "--facts", "10000", prepare=lambda new: new.with_verdicts().launched())
    with_model = home("meaning", *LARGE, prepare=lambda new: new.with_model(models))
    empty_app = [sys.executable, str(HERE / "floor_app.py")]
    return {
        "launch": lambda: measure(empty_app, default().env, is_patient=False),
        "floor": lambda: measure(empty_app, default().env, keys="j" * 15),
        "default": lambda: default().paint(),
        "repository": lambda: repository().paint(),
        "large paint": lambda: large().paint(),
        "long paint": lambda: long().paint(),
        "large": lambda: large().app(keys="j" * 15),
        "idle": lambda: large().app(idle=5),
        # The checks go on after 250 ms without a key, so each key here meets them at work.
        "checking": lambda: large().app(keys="j" * 7, is_patient=False, quiet=0.35),
        "facts": lambda: large().app(prelude="4\r" + "j" * 30, keys="j" * 15),
        "long": lambda: long().app(prelude="}" * 40, keys="j" * 15),
        "delete": lambda: large().app(prelude=TO_A_FACT, keys="d\x1b" * 7, timed="d"),
        "indexing": lambda: with_model().indexing,
        "meaning paint": lambda: with_model().paint(),
        "meaning": lambda: with_model().app(keys="j" * 15),
        "delete by meaning": lambda: with_model().app(prelude=TO_A_FACT, keys="d\x1b" * 7, timed="d"),
        "send few": lambda: unreviewed().sending_unreviewed(200),
        "send many": lambda: unreviewed().sending_unreviewed(2000),
        "chats paint": lambda: chats().without_cache().paint(),
        "chats": lambda: chats().without_cache().app(keys="jk" * 7, is_patient=False),
        "chats read": lambda: chats().without_cache().app(),
        "first why": lambda: chats().without_cache().why(),
        "second why": lambda: chats().why() and chats().why(),
        "parse": lambda: chats().parsing_every_line(),
        "projects": lambda: large().app(prelude="p", until="facts in all"),
        "elsewhere": lambda: large().app(later="200+ waiting elsewhere", is_patient=False),
        "search": lambda: large().app(prelude="/", keys="ea\x7f\x7fst\x7f\x7fon\x7f\x7fri\x7f"),
        "apply": lambda: applied().applying(),
        "list": lambda: default().timed("list", "--json"),
        "notice": lambda: default().timed("notice"),
        "bridge": lambda: large().bridge(),
        "verdicts": lambda: verdicts().paint(),
        "recheck few": lambda: few_verdicts().rechecking(),
        "recheck many": lambda: verdicts().rechecking(),
        "check small": lambda: small().timed("check"),
        "check many": lambda: many().timed("check"),
        "check copies": lambda: copies().timed("check"),
    }


LAUNCH, KEY, KEY_CPU = ("launch", "paint_ms"), ("floor", "key_ms"), ("floor", "key_cpu_ms")
# A label, the trial and figure, what it is compared with, and the most that their ratio may be.
ROWS = (
    ("First paint, default home", ("default", "paint_ms"), LAUNCH, 1.5),
    ("First paint, large home", ("large paint", "paint_ms"), LAUNCH, 1.5),
    ("First paint, on a file of 170 KB", ("long paint", "paint_ms"), LAUNCH, 1.5),
    ("First paint, repository of 50,000 files", ("repository", "paint_ms"), LAUNCH, 1.5),
    ("Cursor key in the inbox, CPU", ("large", "key_cpu_ms"), KEY_CPU, 3.5),
    ("Cursor key in the facts, CPU", ("facts", "key_cpu_ms"), KEY_CPU, 3.5),
    ("Cursor key in a file of 170 KB, CPU", ("long", "key_cpu_ms"), KEY_CPU, 3.5),
    ("Cursor key while the checks run", ("checking", "key_first_byte_ms"), ("floor", "key_first_byte_ms"), 3.5),
    ("Opening the delete dialog", ("delete", "key_ms"), KEY, 40),
    ("Search key", ("search", "key_ms"), KEY, 15),
    ("Applying one change", ("apply", "key_ms"), KEY, 10),
    ("Filling the project list", ("projects", "prelude_ms"), LAUNCH, 5),
    ("The count for 500 projects, from launch", ("elsewhere", "later_ms"), LAUNCH, 5),
    ("Peak memory", ("large", "peak_rss_mb"), ("floor", "peak_rss_mb"), 2.5),
    ("`list --json`, default home", ("list", "ms"), LAUNCH, 0.6),
    ("`notice`, default home", ("notice", "ms"), LAUNCH, 0.6),
    ("Idle CPU, app", ("idle", "idle_percent"), None, 2),
    ("Idle CPU, bridge", ("bridge", "idle_percent"), None, 2),
    ("`inbox apply unreviewed --to global`, 2,000 against 200", ("send many", "ms"), ("send few", "ms"), 10),
    ("Transcripts: first paint", ("chats paint", "paint_ms"), LAUNCH, 1.5),
    ("Transcripts: cursor key while they are read, CPU", ("chats", "key_cpu_ms"), KEY_CPU, 3.5),
    ("Transcripts: a first `why` against parsing every line", ("first why", "ms"), ("parse", "ms"), 0.5),
    ("Transcripts: a second `why`", ("second why", "ms"), LAUNCH, 1),
    ("Transcripts: peak memory of a first `why`", ("first why", "peak_rss_mb"), None, 150),
    ("Transcripts: peak memory of the app", ("chats read", "peak_rss_mb"), None, 150),
    ("Verdicts: first paint with 10,000", ("verdicts", "paint_ms"), LAUNCH, 1.5),
    ("Verdicts: rechecking 10,000 against 1,000", ("recheck many", "ms"), ("recheck few", "ms"), 10),
    ("Meaning: first paint", ("meaning paint", "paint_ms"), LAUNCH, 1.5),
    ("Meaning: cursor key in the inbox, CPU", ("meaning", "key_cpu_ms"), KEY_CPU, 3.5),
    ("Meaning: opening the delete dialog", ("delete by meaning", "key_ms"), KEY, 40),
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


def rounds_of(ours, theirs, seconds):
    """Turn about, so that a slow moment of the machine hits both. Quick trials are noisy, and get more rounds."""
    rounds, end = [(ours(), theirs())], time.monotonic() + seconds
    while len(rounds) < FEWEST_ROUNDS or (len(rounds) < MOST_ROUNDS and time.monotonic() < end):
        rounds.append((ours(), theirs()))
    return rounds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="how long to repeat each row")
    parser.add_argument(
        "--models", type=Path, help="the Hugging Face cache that has the model, for the rows on meaning"
    )
    parser.add_argument("words", nargs="?", default="", help="only the rows whose label has these words")
    options = parser.parse_args()
    rows = [row for row in ROWS if options.words in row[0] and (options.models or not row[0].startswith("Meaning"))]
    missed = 0
    print("| Measure | memdeck | Against | Result | At most |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        planned = trials(Path(folder).resolve(), options.models)

        @cache
        def measured(ours, theirs):
            return rounds_of(planned[ours], planned[theirs] if theirs else dict, options.seconds if theirs else 0)

        for label, (trial, name), against, limit in rows:
            rounds = measured(trial, against and against[0])
            ours = [results[name] for results, _ in rounds]
            unit = "MB" if name.endswith("mb") else "s" if name == "s" else "%" if "percent" in name else "ms"
            if against:
                theirs = [results[against[1]] for _, results in rounds]
                result = median(one / other for one, other in zip(ours, theirs, strict=True))
                cells = f"{median(ours):.1f} {unit} | {median(theirs):.1f} {unit} | {result:.2f} x | {limit} x"
            else:
                result = median(ours)
                cells = f" |  | {result:.2f} {unit} | {limit} {unit}"
            print(f"| {label} | {cells}{' MISSED' * (result > limit)} |", flush=True)
            missed += result > limit
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
