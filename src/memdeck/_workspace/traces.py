"""Find a fact in memdeck's own state, for when it must not be kept even there."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._disk.draft import Draft
from .._disk.view import Disk
from .._model.dialect import without
from .._model.document import Block, parse
from .._model.matching import code_key, phrase, same_key
from .._model.plan import File, Plan
from .._model.secrets import secrets
from .._model.text import decode
from .._store.baselines import Baselines
from .._store.records import Unreadable, read_record


class Traces:
    """A credential inside a fact is looked for on its own too, since the fact may have had other words before."""

    def __init__(self, facts: Sequence[str]) -> None:
        self._keys = {key(text) for text in facts for key in (same_key, code_key)}
        self._secrets = {text[start:end].strip() for text in facts for _, start, end in secrets(text)}
        self._phrases = {phrase(text) for text in (*facts, *self._secrets)} - {"  "}

    def out_of_baselines(self, state_folder: Path) -> Plan:
        disk = Disk()
        baselines, draft = Baselines(state_folder, disk), Draft(disk)
        for path, text in baselines.every():
            if self._are_in(text):
                document = parse(text)
                doomed = [block._replace(stop=block.end) for block in document.blocks if self._is_trace(block)]
                if doomed:
                    baselines.set(draft, path, without(document.lines, doomed))
        return draft.plan("Clear a fact from the baselines")

    def are_in_record(self, path: Path) -> bool:
        try:
            plan = read_record(path)[1]
        except Unreadable:
            return self._are_in(path.read_bytes().decode("utf-8", "replace"))
        states = {state.data for step in plan.steps for state in (step.before, step.after) if isinstance(state, File)}
        return self._are_in(plan.label) or any(self._are_in(decode(data)[0]) for data in states)

    def _is_trace(self, block: Block) -> bool:
        # The second spelling is for a store that writes `key :: text`.
        is_same = block.key in self._keys or block.key.partition(" :: ")[2] in self._keys
        return is_same or any(secret in block.text for secret in self._secrets)

    def _are_in(self, text: str) -> bool:
        spelled = phrase(text)
        return any(wanted in spelled for wanted in self._phrases) or any(secret in text for secret in self._secrets)
