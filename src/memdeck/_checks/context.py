"""Whether a fact itself says that the path or command in it is gone, forbidden or only an example. English only."""

from __future__ import annotations

import re

from .._model.document import Kind
from .scope import Stated

_SENTENCE_END = r"[.!?]\s+(?=[A-Z*])"
# These count anywhere in the fact, its parent or its heading.
_GONE = re.compile(
    r"(?i)(?<![\w-])(removed|deleted|retired|gone|no longer|formerly|obsolete|renamed|superseded|got rid|replace[ds]"
    r"|(merged|folded|split|moved|migrated) (up|from|to|into|out)|(was|were|been) (dropped|moved|split)"
    r"|do(es)? ?n[o'’]t exist)\b(?! (rows|records|users|items|files are|entries)\b)"
)
# These are everyday words, and count only right next to it.
_BEFORE = re.compile(
    r"(?i)(\b(instead of|rather than|there(?: is|'s) no|previously|used to be(?: \w+)?|dropped|old|former|no|not"
    r"|never|don['’]t|avoid|such as|for example,?|e\.g\.,?)( (ever|use|using|run|running|call|add|commit|create"
    r"|re-?create|re-?introduce|edit|touch|with|via|in|the|an?|plain|bare))*|❌)[\s`*:]*(`[^`]*`,? (or |nor )?`?)*\Z"
)
_AFTER = re.compile(
    r"(?i)[^`\n]{0,60}?`?[\s*,]*(used to|if (it )?exists|if present|(is|are) (forbidden|banned|wrong|deprecated"
    r"|not (allowed|supported|used))|(will|would) (break|fail)|fails|breaks|(does ?n[o'’]t|won['’]t) work)\b"
)


def is_spoken_against(stated: Stated, start: int, end: int) -> bool:
    """`start:end` is where it stands in the fact's text."""
    fact, text = stated.fact, stated.fact.text
    boundary = "\n" if fact.kind is Kind.CODE else _SENTENCE_END
    before, after = re.split(boundary, text[:start])[-1], re.split(boundary, text[end:])[0]
    if _BEFORE.search(before[-200:].replace("\n", " ")) or _AFTER.match(after):
        return True
    if fact.kind is Kind.CODE and re.search(r"(?i)❌|#.*\b(wrong|never|don['’]t|not this)\b", after):
        return True
    parts = [before + " " + after if fact.kind is Kind.CODE else text]
    if stated.file:
        document = stated.file.document
        parts += [b.text for b in (document.by_start.get(fact.parent), document.heading_above(fact.start)) if b]
    # A path's own name, such as `src/removed/`, says nothing.
    return any(_GONE.search(re.sub(r"`[^`]*`|(?<!\S)\S*/\S*", " ", part)) for part in parts)
