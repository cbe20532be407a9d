"""Bolt's side of the agent contract."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from ..._disk.draft import Draft
from ..._disk.repository import main_checkout, top_of
from ..._text.encoding import split_lines
from ..._text.structured import json_or_empty, lookup, string
from ..agent import Agent, KnownProject, framed
from ..memory import Gauge, MemoryFile, Role, Tier, loaded, not_loaded, on_demand
from ..opencode.inherited import NAMES, config_folder, data_home, has_bolt_run, state_home
from ..parts import FactsToErase, Inbox, OnDemandPlace, Running, Switch, in_a_subfolder
from ..skills import SKILLS_HEADING, with_skills
from . import lock, queue
from .facts import DIGEST, key_for, without_keys
from .instructions import instruction_files
from .store import LEDGERS, SOURCES, TITLES, BoltStore, as_json

_INDEX_BYTES = 8192


class Bolt(Agent):
    name = "bolt"
    title = "Bolt"
    programs = ("bolt",)
    instruction_names = NAMES
    project_names = (".bolt",)
    startup_frames = (*Agent.startup_frames, SKILLS_HEADING)
    why_no_private_memory = "This project has no store yet; `/memory on` in Bolt creates one."

    @cached_property
    def config(self) -> Path:
        return config_folder(self.env)

    @cached_property
    def _bases(self) -> list[Path]:
        data = data_home(self.env)
        return [data / "opencode/memory", data / "bolt/memory"]

    @cached_property
    def _store(self) -> BoltStore | None:
        stores = list(self.known_projects())
        if not stores:
            return None
        root = main_checkout(self.project)
        suffix = "-" + hashlib.sha1(bytes(root)).hexdigest()[:12]
        matches = [
            store
            for path, store in stores
            if store and (path in (self.project, root) or (path == store and store.name.endswith(suffix)))
        ]
        return BoltStore(self.disk, matches[0]) if matches else None

    def known_projects(self) -> Iterator[KnownProject]:
        for base in self._bases:
            for name in self.disk.names(base):
                manifest = self.disk.json_or_empty(base / name / "manifest.json")
                if manifest.get("kind") == "bolt-memory":
                    yield KnownProject(base / name / string(manifest.get("canonical")), base / name)

    def is_present(self) -> bool:
        return has_bolt_run(self.view)

    def own_folders(self) -> list[Path]:
        return [*(base.parent for base in self._bases), self.config]

    def other_places(self) -> list[Path]:
        """Where it keeps what was typed."""
        state = state_home(self.env)
        return [state / "opencode", state / "bolt"]

    def skills_folder(self) -> Path:
        return self.config / "skills"

    def find_files(self) -> Iterator[MemoryFile]:
        root = top_of(self.project)
        yield from instruction_files(self.finder, self.config, root)
        store, switch = self._store, self.switch()
        off = None if switch.is_on else not_loaded(f"Memory is off. {switch.reason}", "memory is off")
        team = off or on_demand("Recall searches the team's memory; it is not injected.")
        yield from self.finder.existing(Tier.PROJECT, root / ".bolt/memory.md", team, dialect=SOURCES["project.md"])
        if store is None:
            return
        if store.unknown_version:
            self.finder.report(f"{store.folder}: {store.unknown_version}. Nothing will be written there.")
        for name, dialect in SOURCES.items():
            verdict = off or loaded("Memory is on: its facts are injected through the index, as far as they fit.")
            yield from self.finder.existing(
                Tier.PRIVATE, store.folder / name, verdict, dialect=dialect, locked=store.unknown_version
            )
        if store.index:
            verdict = loaded("This is the text that is injected before every model step.")
            if store.is_index_stale():
                verdict = not_loaded("It is older than the facts, so Bolt rebuilds it before using it.", "out of date")
            yield self.finder.file(
                Tier.PRIVATE,
                store.index,
                off or verdict,
                role=Role.DERIVED,
                locked="Bolt rebuilds it from the facts",
                gauge=Gauge(self.disk.read(store.index).size, _INDEX_BYTES, "bytes"),
            )
        for path in store.digests():
            verdict = off or on_demand("A session digest: the newest ones are summarised in the index.")
            yield self.finder.file(
                Tier.PRIVATE, path, verdict, role=Role.DIGEST, dialect=DIGEST, locked=store.unknown_version
            )

    def find_skills(self) -> Iterator[MemoryFile]:
        from ..opencode.skills import skills  # Late: most starts are without this agent.

        return skills(self.finder)

    def startup_text(self) -> str:
        sent = [file for file in self.files if file.is_sent]
        parts = [framed(file) for file in sent if file.tier is not Tier.PRIVATE]
        private = [file for file in sent if file.tier is Tier.PRIVATE]
        index = [file.content.as_utf8.strip() for file in private if file.role is Role.DERIVED]
        if private and not index:
            index = [
                f"[Bolt rebuilds its index before the next model step, from these facts, up to {_INDEX_BYTES} bytes:]"
            ]
            index += [f"{file.path.name}:\n{file.content.as_utf8.strip()}" for file in private]
        return with_skills("\n\n".join(parts + index), self.own_files)

    def main_path(self, tier: Tier) -> Path | None:
        if tier is Tier.PRIVATE:
            return self._store.folder / "project.md" if self._store else None
        return super().main_path(tier)

    def new_file(self, tier: Tier, path: Path) -> MemoryFile:
        file = super().new_file(tier, path)
        if tier is Tier.PRIVATE and path.name in SOURCES:
            return file._replace(dialect=SOURCES[path.name], first_text=f"# {TITLES[path.name]}\n")
        return file

    def switch(self) -> Switch:
        if self._store is None:
            return Switch("Memory", False, self.why_no_private_memory)
        why_off = self._store.why_off
        return Switch("Memory", not why_off, f"{why_off or 'state.json enables it'}.")

    def sent_lines(self, file: MemoryFile) -> Sequence[str]:
        """What the model gets of a file: nothing of a fact file while an up-to-date index stands for it."""
        has_index = any(other.is_sent and other.role is Role.DERIVED for other in self.files)
        is_source = file.tier is Tier.PRIVATE and file.role is not Role.DERIVED
        return () if has_index and is_source else super().sent_lines(file)

    def on_demand_places(self) -> Sequence[OnDemandPlace]:
        return [in_a_subfolder(NAMES[0])]

    def running(self) -> Running:
        return Running("Bolt needs no reload: it reads its memory before every model step.", is_automatic=True)

    @cached_property
    def inbox(self) -> Inbox | None:
        return queue.Pending(self.name, self._store) if self._store else None

    def complete(self, draft: Draft) -> None:
        if self._store:
            self._store.complete(draft)

    @staticmethod
    def as_markdown(path: Path, text: str) -> Sequence[str]:
        return queue.queued_texts(text) if path.name == queue.NAME else without_keys(text)

    @staticmethod
    def without(path: Path, text: str, unwanted: FactsToErase) -> str:
        if path.name.endswith(tuple(SOURCES)):
            kept = set(split_lines(unwanted.present))
            lines = split_lines(text)
            return "".join(
                line for line in lines if line in kept or not any(map(unwanted.lines_in, without_keys(line)))
            )
        stored = json_or_empty(text) if path.name in (queue.NAME, *LEDGERS) else {}
        items, present = stored.get("items"), json_or_empty(unwanted.present).get("items") or () if stored else ()
        left: object = items
        if isinstance(items, list):
            left = [i for i in items if i in present or not unwanted.lines_in(f"- {string(lookup(i, 'op', 'text'))}")]
        elif isinstance(items, dict):  # A fact's id ends in its first words.
            keys = tuple(f":{key_for('', fact)}" for fact in unwanted.facts)
            left = {name: item for name, item in items.items() if name in present or not name.endswith(keys)}
        return text if left == items else as_json({**stored, "items": left})

    @staticmethod
    def store_lock(path: Path, token: str, recovering: bool) -> AbstractContextManager[None] | None:
        return lock.held(path, token, recovering) if path.name == lock.NAME else None
