"""Change an index line or a note's description that repeats a fact, and nothing else of it."""

from ..._compare.echoes import echo_in, with_echo_replaced
from ..._markdown.document import Kind
from ..._markdown.front_matter import field_of, with_field
from ..._markdown.pointers import pointers
from ..._markdown.splice import Splice
from ..._text.display import topic
from .action import Action
from .copies import Copy


def rewrite_echo(action: Action, copy: Copy, new: str = "") -> None:
    """Put `new` in place of the repeated words. Without it, they go."""
    file, fact = copy.place.file, copy.place.fact
    assert fact is not None
    document, block = action.document(file), action.find_all(file, [fact])[0]
    if block is None:  # The same action has deleted all of it.
        return
    if block.kind is Kind.FRONT_MATTER:
        source = "".join(document.lines[: block.end])
        description = field_of(source, "description")
        if span := echo_in(description, [copy.echoes]):
            edited = with_field(
                source, "description", with_echo_replaced(description, span, new, topic(file.path.stem))
            )
            action.splice(file, [Splice(0, block.end, edited)])
    elif span := echo_in(block.text, [copy.echoes]):
        note = next(pointers(block.text, file.path.parent, action.snapshot.env.home), None)
        edited = with_echo_replaced(block.text, span, new, topic((note.target if note else file.path).stem))
        action.splice(file, [file.dialect.reword(document, block, edited)])
