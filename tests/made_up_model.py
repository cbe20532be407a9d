"""A stand-in for the model, which knows a few subjects by their words. It needs no library."""

import hashlib

from world import write

from memdeck._compare.vectors import packed
from memdeck._compare.words import words
from memdeck._features.meaning import model, reading

RECAP, SUMMARY = "Finish every reply with a recap.", "Always end your response with a summary."
_SUBJECTS = [{"recap", "summary", "rundown"}, {"short", "concise"}]


class MadeUpModel:
    def __init__(self, world, monkeypatch):
        self.seen = []
        self.before_each = lambda: None
        self.folder = world.root / "model"
        for name in ("tokenizer.json", "model.onnx"):
            write(self.folder / name, "")
        write(world.home / ".config/memdeck/config.yaml", f"meaning: '{self.folder}'\n")
        monkeypatch.setattr(model, "require_libraries", lambda: None)
        monkeypatch.setattr(reading, "embed", self._embed)

    def _embed(self, env, chosen, texts):
        for text in texts:
            self.before_each()
            self.seen.append(text)
            yield vector_of(text)


def vector_of(text):
    subject = next((str(sorted(each)) for each in _SUBJECTS if each & set(words(text))), text)
    main, own = (hashlib.shake_128(each.encode()).digest(384) for each in (subject, text))
    return packed([3 * (one - 127.5) + other - 127.5 for one, other in zip(main, own, strict=True)], 5, 5)
