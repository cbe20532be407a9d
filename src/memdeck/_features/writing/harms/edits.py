"""What a draft does to each memory file, and what the user asked it to do."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ...._disk.content import Content
from ...._markdown.dialect import Dialect
from ...._markdown.document import Block, Document
from ...._text.display import count, quoted

_ADDRESS = re.compile(r"\]\([^)]*\)|(?<!\S)@\S+")


class Asked:
    """What an operation says of its own intent, where its bytes do not show it."""

    def __init__(self) -> None:
        self.bans: set[str] = set()  # The labels, by their keys, that the user chose to write under.
        self.to_keep: set[str] = set()  # By `gist`: facts that leave a file, and are meant to live on in another.
        self.typed_files: set[Path] = set()  # Written whole in an editor.
        self.is_deletion = False
        self.is_agents_own = False  # Its patch to its own target, or the undoing of its own write.


class Edit:
    """One memory file before and after. A file that is absent has an empty document."""

    def __init__(self, before: Content, text: str, dialect: Dialect) -> None:
        self.path = before.path
        self.before = before
        self.text = text
        self._dialect = dialect

    @property
    def old(self) -> Document:
        return self.before.document(self._dialect)

    @cached_property
    def new(self) -> Document:
        return self._dialect.parse(self.text)

    @cached_property
    def left(self) -> list[Block]:
        return surplus(self.old.facts, self.new.facts)

    @cached_property
    def arrived(self) -> list[Block]:
        return surplus(self.new.facts, self.old.facts)


def surplus(blocks: Sequence[Block], others: Sequence[Block]) -> list[Block]:
    """Those whose text is there more often than among the others."""
    more = Counter(block.text for block in blocks) - Counter(block.text for block in others)
    return [block for block in blocks if block.text in more] if more else []


def gist(fact: Block) -> str:
    """Its key without the addresses of links and imports, which a move rewrites."""
    return _ADDRESS.sub("", fact.key)


def some(facts: Sequence[Block]) -> str:
    return quoted(facts[0].text) + (f" and {count(len(facts) - 1, 'other fact')}" if len(facts) > 1 else "")
