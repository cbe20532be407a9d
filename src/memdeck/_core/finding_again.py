"""Find a file or a block from an earlier snapshot in a later one."""

from .._agents.memory import MemoryFile
from .._markdown.document import Block
from .._text.diff import differences
from .snapshot import Snapshot


def refreshed(snapshot: Snapshot, file: MemoryFile) -> MemoryFile:
    """The file with what the snapshot has at its path, which may be nothing."""
    return file._replace(content=snapshot.disk.read(file.source))


def first_gained(snapshot: Snapshot, before: MemoryFile) -> Block | None:
    """The first block that the file has in the snapshot, and did not have before."""
    now = refreshed(snapshot, before).document
    if not before.content.exists:  # What a new file starts as is not what was typed.
        return now.facts[-1] if now.facts else None
    old, new = ([block.text for block in document.blocks] for document in (before.document, now))
    return next((now.blocks[span.new_start] for span in differences(old, new) if span.new_end > span.new_start), None)


def find_again(file: MemoryFile, block: Block) -> Block | None:
    """The same block in a file that may have changed around it."""
    document = file.document
    if (same := document.by_start.get(block.start)) and same._replace(stop=block.stop) == block:
        return same
    twins = [other for other in document.blocks if other.text == block.text]
    return min(twins, key=lambda twin: (twin.kind is not block.kind, abs(twin.start - block.start)), default=None)
