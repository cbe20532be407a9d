"""Add a fact."""

from ..._markdown.dialect import as_markdown
from ..._markdown.document import Block, parse
from ..._text.display import quoted
from ..._text.errors import Refusal
from ..writing.action import Action
from ..writing.insert import insert, require_valid
from ..writing.places import Destination


def add_fact(action: Action, to: Destination, typed: str, after: Block | None = None, may_repeat: bool = False) -> str:
    if not typed.strip():
        raise Refusal("A fact cannot be empty.")
    require_valid(typed)
    markdown, known = as_markdown(typed), action.document(to.file).by_key
    if twin := next(
        (known[fact.key][0] for fact in parse(markdown).facts if fact.parent < 0 and fact.key in known), None
    ):
        repeat = f"{to.file.path.name} has {quoted(twin.text)} already, on line {twin.start + 1}."
        if not may_repeat:
            raise Refusal(repeat)
        action.warn(repeat)
    insert(action, to, [markdown], after)
    return f"Add {quoted(typed)}"
