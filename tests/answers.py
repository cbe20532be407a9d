"""Stand in for a model that answers `memdeck verify`."""

import json
import shutil

import pytest
from stand_in_agent import NAMES, computes
from world import write

CONFIG = 'export const defaults = {\n  port: 9090,\n  host: "localhost",\n};\nexport const TIMEOUT = 30\n'
PORT = {"path": "src/config.ts", "line": 2, "quote": "port: 9090"}
OLD, NEW = "The API listens on port 8080.", "The API listens on port 9090."
without_real_agents = pytest.mark.skipif(any(map(shutil.which, NAMES)), reason="an agent is installed here")


def with_code(world, memory=f"- {OLD}\n"):
    write(world.project / "src/config.ts", CONFIG)
    write(world.project_file, memory)
    world.commit()


def batches(world, *options):
    return world.json("verify", "--dry-run", *options)


def asked(world, *options):
    return [fact["text"] for batch in batches(world, *options) for fact in batch["facts"]]


def ids(world, *options):
    """By text, and by the file's name and the text."""
    facts = [fact for batch in batches(world, "--all", "--again", *options) for fact in batch["facts"]]
    by_file = {(fact["path"].replace("\\", "/").rpartition("/")[2], fact["text"]): fact["id"] for fact in facts}
    return {fact["text"]: fact["id"] for fact in reversed(facts)} | by_file


def verdict(fact, ruling, *evidence, **more):
    return {"id": fact, "verdict": ruling, "reason": "So the code says.", "evidence": list(evidence), **more}


def answer(world, *verdicts, status=0):
    """Their `id` and `other` are given as in `ids`."""
    known = ids(world)
    entries = [
        {**each, **{name: known.get(each[name], each[name]) for name in {"id", "other"} & set(each)}}
        for each in verdicts
    ]
    path = write(world.root / "answer.json", json.dumps({"verdicts": entries}))
    return world.run("verify", "--answer", path, status=status).stderr


def rulings(world):
    return {fact["text"]: fact["verdict"] for fact in world.json("facts")}


def ruling_on_all(ruling, before="", reads=1, **more):
    fields = {"verdict": ruling, **more}
    source = f"""def answer(prompt):
    {before}
    return {{"verdicts": [{{"id": each, **{fields!r}}} for each in re.findall(r'(?m)^{{"id": "(\\w+)"', prompt)]}}"""
    return computes(source, reads)


HOLDS = ruling_on_all("holds", evidence=[PORT])
