"""What `import` has put in an inbox, on disk: a JSON file for each project and agent. Format 1."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .._disk.draft import PRIVATE_FILE, Draft
from .._disk.plan import Purpose
from .._disk.project_view import ProjectView
from .._system.paths import child_of, why_unsafe
from .._text.structured import json_object, json_or_empty, string
from .store.history import digest

VERSION = 1
IMPORTS = "imports"


class Offer(NamedTuple):
    """A fact with its children, or a whole note, in the words that its agent is to get."""

    text: str
    file: str = ""  # Its path within the memory folder. Empty for the main file.
    is_note: bool = False
    pointer: str = ""  # The index line that goes with a note.
    headings: tuple[str, ...] = ()  # With `leads`, the setting of the fact or of the pointer.
    leads: tuple[str, ...] = ()
    source: str = ""
    time: float = 0.0
    subagent: str = ""  # If it is for the memory of one.


class Offers(NamedTuple):
    project: str
    agent: str
    offers: Sequence[Offer]


class NewerFormat(ValueError):
    pass


def path_of(view: ProjectView, agent: str) -> Path:
    return view.env.state_folder / IMPORTS / f"{digest(view.project)}-{agent}.json"


def has_offers(view: ProjectView, agent: str) -> bool:
    return any(view.disk.entries(child_of(view.env.state_folder, IMPORTS))) and view.disk.exists(path_of(view, agent))


def with_offers(view: ProjectView) -> Iterator[tuple[Path, str]]:
    """Each project and agent for which something waits."""
    for path in view.disk.files_below(view.env.state_folder / IMPORTS):
        stored = json_or_empty(view.disk.read(path).text)
        if project := string(stored.get("project")):
            yield Path(project), string(stored.get("agent"))


def holds_offers(path: Path) -> bool:
    return path.parent.name == IMPORTS and path.suffix == ".json"


def store(draft: Draft, path: Path, stored: Offers) -> None:
    if stored.offers:
        draft.write(path, packed(stored), Purpose.OWN, PRIVATE_FILE)
    else:
        draft.remove(path, Purpose.OWN)


def packed(stored: Offers) -> str:
    fields = {"version": VERSION, **stored._asdict(), "offers": [offer._asdict() for offer in stored.offers]}
    return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"


def unpacked(text: str) -> Offers:
    """Raises ValueError with the cause."""
    stored = json_object(text)
    if isinstance(version := stored.get("version"), int) and version > VERSION:
        raise NewerFormat(f"this memdeck knows only version {VERSION} of the format")
    try:
        return Offers(stored["project"], stored["agent"], [_offer(entry) for entry in stored["offers"]])
    except (KeyError, TypeError):
        raise ValueError("it is damaged") from None


def _offer(entry: dict[str, Any]) -> Offer:
    offer = Offer(**entry)._replace(headings=tuple(entry["headings"]), leads=tuple(entry["leads"]))
    texts = offer.text, offer.file, offer.pointer, offer.source, offer.subagent, *offer.headings, *offer.leads
    is_typed = all(isinstance(text, str) for text in texts) and isinstance(offer.time, float)
    if not is_typed or ((offer.file or offer.is_note) and why_unsafe(offer.file)) or offer.subagent.startswith("."):
        raise ValueError("it is damaged")
    return offer
