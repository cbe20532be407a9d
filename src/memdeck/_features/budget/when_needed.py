"""Take sections out of the startup text, and put them where they load only when they are needed."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.parts import OnDemandPlace
from ..._core.place import FileFact
from ..._core.snapshot import Snapshot
from ..._markdown.inline import as_read
from ..._text.display import count, quoted
from ..._text.errors import Refusal
from ..._text.secrets import masked
from ..edit.move import outermost
from ..edit.pointers import loads_at_startup
from ..edit.sections import move_section
from ..writing.action import Action
from ..writing.places import Destination, destination_named, new_note

_WORDS_IN_A_NAME, _LONGEST_NAME = 5, 50


class Choice(NamedTuple):
    """One kind of place. Without a `question`, nothing more has to be known."""

    title: str
    about: str
    question: str
    suggestion: str
    place: Callable[[Snapshot, str, str], Destination]  # From the answer, and a name made from the section's heading.
    needs_pointer: bool = True


def choices(agent: Agent, sections: Sequence[FileFact]) -> list[Choice]:
    """The kinds of place that the sections can go to.

    One section's file is named by the user. Several each get a file named after their heading.
    """
    name = _file_name(sections[0]) if len(sections) == 1 else ""

    def document(snapshot: Snapshot, answer: str, own: str) -> Destination:
        path = answer.strip() if name else f"{answer.strip() or '.'}/{own}.md"
        return destination_named(snapshot, snapshot.agent(agent.name), path)

    def note(snapshot: Snapshot, answer: str, own: str) -> Destination:
        return new_note(snapshot.agent(agent.name), answer if name else own)

    path_question = ("The document's path", f"docs/{name}.md") if name else ("The folder for the documents", "docs")
    found = [Choice("A document in the repository", "a pointer stays", *path_question, document)]
    if agent.notes:
        found.append(Choice("A private note", "the index points to it", "The note's name" if name else "", name, note))
    return found + [_loaded_on_demand(agent, kind) for kind in agent.on_demand_places()]


def shelve(action: Action, sections: Sequence[FileFact], choice: Choice, answer: str) -> str:
    tops = outermost(sections)
    labels = []
    for section in tops:
        to = choice.place(action.snapshot, answer, _file_name(section))
        if loads_at_startup(action.snapshot, to):
            raise Refusal(f"{action.snapshot.short(to.file.path)} loads at startup too, so nothing would be saved.")
        labels.append(move_section(action, *section, to, choice.needs_pointer))
    return labels[0] if len(labels) == 1 else f"Load {count(len(labels), 'section')} only when needed"


def _loaded_on_demand(agent: Agent, kind: OnDemandPlace) -> Choice:
    def place(snapshot: Snapshot, answer: str, name: str) -> Destination:
        if not answer.strip():
            raise Refusal(f"That cannot be empty. {kind.question}.")
        path, first_text = kind.place(answer, name)
        to = destination_named(snapshot, snapshot.agent(agent.name), path)
        if first_text and to.file.content.exists:
            raise Refusal(f"The name {quoted(to.file.path.name)} is taken in {to.file.path.parent}.")
        return to._replace(file=to.file._replace(first_text=first_text))

    return Choice(kind.title, f"{agent.title} loads it by itself", kind.question, "", place, needs_pointer=False)


def _file_name(section: FileFact) -> str:
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", as_read(masked(section.fact.text)).lower()))
    return "-".join(words[:_WORDS_IN_A_NAME])[:_LONGEST_NAME] or "section"
