#!/usr/bin/env python3
"""Write a Gemini CLI home of a given size: DIR/home, and the current project in DIR/work/app.

The first waiting change holds the word "Quokka", a marker for the first useful paint.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
from pathlib import Path

FACTS_PER_NOTE = 50
rng = random.Random(1)
WORDS = ["".join(rng.choices("abcdefghiklmnoprstuvy", k=rng.randint(3, 9))) for _ in range(8000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def facts(count: int) -> list[str]:
    sentences = (" ".join(rng.choices(WORDS, cum_weights=ZIPF, k=rng.randint(6, 25))) for _ in range(count))
    return [f"- {sentence.capitalize()}.\n" for sentence in sentences]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def project(root: Path, name: str, size: int, proposed: int) -> None:
    folder, memory = root / "work" / name, root / "home/.gemini/tmp" / name / "memory"
    shared = facts(size // 4)
    notes = [memory / f"note-{number}.md" for number in range(size // 2 // FACTS_PER_NOTE)]
    pointers = [f"- See {note} for {note.stem}.\n" for note in notes]
    index = ["# Project Memory\n", *pointers, *shared[::20], *facts(size // 4)]
    write(folder / "GEMINI.md", "".join(shared))
    write(memory.parent / ".project_root", str(folder))
    write(memory / "MEMORY.md", "".join(index))
    for note in notes:
        write(note, "".join(facts(FACTS_PER_NOTE)))
    if proposed:
        added = ["- Quokka is the staging host.\n", *facts(proposed - 1)]
        header = f"--- {memory}/MEMORY.md\n+++ {memory}/MEMORY.md\n@@ -{len(index)},1 +{len(index)},{proposed + 1} @@\n"
        write(
            memory / ".inbox/private/extraction.patch", header + f" {index[-1]}" + "".join(f"+{line}" for line in added)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--facts", type=int, default=200, help="about this many in the current project")
    parser.add_argument("--changes", type=int, default=5, help="waiting in its inbox")
    parser.add_argument("--projects", type=int, default=10, help="other projects, of 100 facts each")
    args = parser.parse_args()
    root = args.dir.resolve()
    others = [f"project-{number}" for number in range(args.projects)]
    project(root, "app", args.facts, args.changes)
    for number, name in enumerate(others):
        project(root, name, 100, 2 if number % 5 == 0 else 0)
    gemini = root / "home/.gemini"
    write(gemini / "GEMINI.md", "".join(facts(20)))
    write(gemini / "trustedFolders.json", json.dumps({str(root / "work"): "TRUST_FOLDER"}))
    write(
        gemini / "projects.json",
        json.dumps({"projects": {str(root / "work" / name): name for name in ["app", *others]}}),
    )


if __name__ == "__main__":
    main()
