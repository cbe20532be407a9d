"""With the real model, which `make test-model` downloads."""

import os
import runpy
import shutil
from pathlib import Path

import pytest
from made_up_model import RECAP, SUMMARY
from world import write

from memdeck._features.meaning.model import ready_model
from memdeck._features.meaning.reading import meaning_of
from memdeck._features.search.related import RelatedIndex

pytestmark = pytest.mark.model


@pytest.fixture(autouse=True)
def model(world):
    world.variables["HF_HUB_CACHE"] = os.environ["MEMDECK_TEST_MODELS"]
    return ready_model(world.workspace().env)


def index_of(world, facts):
    write(world.index, "".join(f"- {fact}\n" for fact in facts))
    snapshot = world.workspace().scan()
    meaning = meaning_of(snapshot)
    assert meaning.gap is None
    return RelatedIndex(snapshot.files).with_meaning(meaning)


def test_half_of_the_other_wordings_are_found_and_few_other_facts(world):
    bench = runpy.run_path(str(Path(__file__).parents[3] / "bench/paraphrases.py"))
    groups = dict(bench["parts"]())["Held out"]
    found, stray = bench["shown"](index_of(world, [text for group in groups for text in group]), groups)
    assert found >= 3 * len(groups) and stray < 2 * found


def test_facts_are_not_related_by_a_language_that_the_model_lacks(world):
    facts = ["Отвечай коротко", "Я вегетарианец", "回答要简短", "周五不要部署", "답변은 짧게 한다", "나는 채식주의자다"]
    facts += ["Lösche keine Dateien ohne Rückfrage", "Freitags wird nicht ausgeliefert"]
    index = index_of(world, facts)
    assert [index.related(fact) for fact in facts] == [[]] * len(facts)


def test_odd_texts_get_a_vector(world):
    index = index_of(world, ["???", "🙂", "x" * 100_000, "word " * 5000, "\u200b"])
    assert len(index.meaning.vectors) >= 4
    assert meaning_of(world.workspace().scan(), ["\udcff", ""]).gap is None


def test_a_folder_serves_too_and_the_libraries_leave_nothing_at_home(world, model):
    shutil.copytree(model.folder, world.home / "model")
    write(world.home / ".config/memdeck/config.yaml", "meaning: ~/model\n")
    write(world.index, f"- {RECAP}\n- Deploy on Tuesdays.\n")
    before = world.disk()
    assert [fact["text"] for fact in world.json("related", SUMMARY)] == [RECAP]
    assert "set up already" in world.run("setup", "model").stderr
    assert world.disk() == before  # ONNX Runtime's telemetry would keep a device's identifier there.
