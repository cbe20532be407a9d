"""How many other wordings of a preference `related` shows, among the facts of the given memory files.

It uses the model that `memdeck setup model` has downloaded.

`paraphrase-multilingual-MiniLM-L12-v2`, from its full weights, was no better than the default on this English text,
with five times the parameters. On 48 of the groups at one threshold it found 149 of 288 wordings against 153, with
twice as many other facts, and 39 of the 46 real restatements.
"""

import argparse
import os
import tempfile
from pathlib import Path

from memdeck._core.workspace import Workspace
from memdeck._features.meaning.model import chosen_model
from memdeck._features.meaning.reading import meaning_of
from memdeck._features.search.related import RelatedIndex
from memdeck._markdown.document import parse
from memdeck._system.environment import Environment


def parts():
    for part in Path(__file__).with_name("paraphrases.txt").read_text("utf-8").split("\n\n")[1:]:
        name, *lines = part.strip().splitlines()
        yield name.removeprefix("# "), [line.split(" | ") for line in lines]


def shown(index, groups):
    """How many of the other wordings, and how many other facts."""
    found = [each.located.fact.text in group for group in groups for text in group for each in index.related(text)]
    return sum(found), len(found) - sum(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    others = [fact.text for path in parser.parse_args().files for fact in parse(path.read_text("utf-8")).facts]
    models = os.fspath(chosen_model(Environment.current()).home.parent)
    for name, groups in parts():
        with tempfile.TemporaryDirectory() as folder:
            facts = [*others, *(text for group in groups for text in group)]
            (project := Path(folder, "project")).mkdir()
            (project / "CLAUDE.md").write_text("".join(f"- {' '.join(text.split())}\n" for text in facts), "utf-8")
            snapshot = Workspace(Environment.inside(Path(folder), HF_HUB_CACHE=models), project, "claude").scan()
            if (meaning := meaning_of(snapshot)).gap:
                raise SystemExit(meaning.gap)
            by_words = RelatedIndex(snapshot.files)
            for method, index in (("words", by_words), ("meaning too", by_words.with_meaning(meaning))):
                found, stray = shown(index, groups)
                share = f"{found} of {6 * len(groups)}, and {stray / (3 * len(groups)):.1f} other facts each"
                print(f"{name}, among {len(facts)} facts, by {method}: {share}")


if __name__ == "__main__":
    main()
