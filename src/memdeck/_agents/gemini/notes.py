"""Gemini CLI's private notes, and the lines in its index that point to them."""

from pathlib import Path

from ..._markdown.document import parse
from ..._markdown.front_matter import split_front_matter
from ..._text.display import topic
from ..parts import Notes

INDEX_HEADING = "# Project Memory\n"


class PrivateNotes(Notes):
    index_heading = INDEX_HEADING

    def __init__(self, index: Path) -> None:
        self.index = index

    def pointer(self, note: Path, text: str) -> str:
        return pointer_to(note)

    def new_note(self, name: str, body: str) -> str:
        """Its name is its title, unless that would make bans of its facts, as "Avoid mocks" would."""
        from ..._markdown.bans import labels  # Late: its word lists are no part of the start.

        title = f"# {topic(name).capitalize()}\n\n"
        return body if body.startswith("#") or any(label.forbids for label in labels(parse(title))) else title + body

    def adopted(self, name: str, text: str) -> str:
        """No title is made up for it."""
        return split_front_matter(text)[1].lstrip("\n") or text


def pointer_to(note: Path) -> str:
    return f"- See {note} for {topic(note.name[:-3]) or note.name} notes.\n"
