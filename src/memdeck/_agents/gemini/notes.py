"""Gemini CLI's private notes, and the lines in its index that point to them."""

from pathlib import Path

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
        return body if body.startswith("#") else f"# {topic(name).capitalize()}\n\n{body}"

    def adopted(self, name: str, text: str) -> str:
        """No title is made up for it: "Avoid mocks" would turn all of its facts into bans."""
        return split_front_matter(text)[1].lstrip("\n") or text


def pointer_to(note: Path) -> str:
    return f"- See {note} for {topic(note.name[:-3]) or note.name} notes.\n"
