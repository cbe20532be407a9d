"""Make a model's new wording fit to stand in its fact's place."""

import re
from typing import Any

from ..._core.place import AnyFact
from ..._markdown.document import Kind, parse
from ..._markdown.matching import CELL_BORDER, LIST_MARKER, same_key
from ..._text import limits
from ..._text.secrets import masked
from ..._text.structured import string
from .code import Unfounded

_STANDS_FOR_TEXT = (
    r"(?i)\A\W*(?:n/?a|none|null|unknown|unchanged|tbd|(?:remove|delete)d?(?: (?:it|this|the)\b.{0,20})?)?\W*\Z"
    r"|\b(?:rest|remainder|others?)(?: \w+){0,3} (?:unchanged|as before|the same)\W*[)\]]"
)


def fitted(place: AnyFact, given: Any) -> str:
    """An empty one deletes the fact, so nothing that is merely unreadable may count as empty. Raises Unfounded."""
    fix = "" if given is None else given
    if string(fix) != fix or as_text(fix) != fix or len(fix) > limits.SHOWN_CHARACTERS:
        raise Unfounded("its fix is not text that memory can hold")
    if not fix.strip():
        return ""
    if re.search(_STANDS_FOR_TEXT, fix) and not re.search(_STANDS_FOR_TEXT, place.fact.text):
        raise Unfounded("its fix is a remark, and not the whole fact")
    shaped = _in_the_facts_shape(place, str(fix).replace("\r\n", "\n").strip("\n"))
    if masked(place.fact.text).split() in (shaped.split(), shaped.removeprefix("- ").split()):
        raise Unfounded("its fix changes nothing")
    return shaped


def as_text(text: str) -> str:
    """JSON can hold half a character, and a file cannot."""
    return text.encode(errors="replace").decode()


def _in_the_facts_shape(place: AnyFact, fix: str) -> str:
    """Models leave a fence out, and repeat a table's head or an item's children."""
    fact = place.fact
    if fact.kind is Kind.ROW:
        rows = [block.text for block in parse(fix).facts if block.kind is Kind.ROW] or fix.split("\n")
        if any(_cells(row) != _cells(fact.text) for row in rows):
            raise Unfounded("its fix is not a row of that table")
        return "\n".join(rows)
    if fact.kind is Kind.CODE:
        fence = re.match(r"(`{3,}|~{3,}).*", fact.text)
        return f"{fence[0]}\n{fix}\n{fence[1]}" if fence and not re.search("(?m)^ *(```|~~~)", fix) else fix
    children = {child.key for child in place.children}
    first, *rest = fix.split("\n")
    rest = [
        line
        for line in rest
        if not (marker := LIST_MARKER.match(line)) or same_key(line[marker.end() :]) not in children
    ]
    if children and any(map(LIST_MARKER.match, rest)):
        raise Unfounded("its fix rewrites the facts that are nested below it")
    return "\n".join([first, *rest])


def _cells(row: str) -> int:
    return len(CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|")))
