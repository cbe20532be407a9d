"""When two facts are the same."""

import re
import unicodedata
from functools import lru_cache

from .._text.patterns import on_first_use
from .inline import Look, replaced, spans

CELL_BORDER = on_first_use(r"(?<!\\)\|")
LIST_MARKER = on_first_use(r"\s*(?:[-*+]|\d{1,9}[.)])[ \t\xa0]+")
# What makes a run of ASCII something that a program reads, where letter case is part of the meaning.
_CODE_LIKE = on_first_use(r"""(?x)
    (?<![^(\["'|]) [-+]{1,2}[A-Za-z]                      # a flag
  | [/\\_$%] \w | \w [=(\[] | \w::\w | \w \. \w\w | \w\w \. \w  # a path, a variable, a call, a file
  | (?<!\w) (?: \.[A-Za-z] | [a-z]+[A-Z] )               # a dotfile, camelCase
  | \d [A-Za-z] | [-+] [A-Za-z] (?!\w)                    # 10M, Ctrl+G
  | ["'] \w+ ["']                                         # a quoted value
""")
_RUN = on_first_use(r"[!-~]+")
_RUN_WITH_A_CAPITAL = on_first_use(r"(?<![!-~])[!-@\[-~]*+[A-Z][!-~]*")
_LONE_LETTER = on_first_use(r"(?<=\w )[A-HJ-Za-hj-z][.,;:]?(?![^ ])")  # Within a sentence, as the name of a key is.
_SENTENCE_END = ".!?…。！？।؟ "


@lru_cache(maxsize=1 << 16)  # Spares `check` on 10,000 facts 400 ms, on top of its 1,250.
def same_key(text: str) -> str:
    """A key that is equal for facts that are the same: see "The same fact" in docs/prune.md."""
    text = " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())
    text, code = _without_marks(text) if "`" in text or "*" in text or "_" in text else (text, [])
    text = _folded(text).rstrip(_SENTENCE_END) or text
    if text.startswith("|"):
        text = " | ".join(cell.strip() for cell in text.split("|"))
    return "".join(prose + span for prose, span in zip(text.split("\0"), [*code, ""], strict=True))


def _without_marks(text: str) -> tuple[str, list[str]]:
    """The text without emphasis and with a NUL for each code span, and what those spans hold."""
    found = spans(text, Look.CODE, Look.STRONG, Look.ITALIC)
    code = [span for span in found if span.look is Look.CODE]
    emphasis = [(mark, "") for span in found if span.look is not Look.CODE for mark in span.marks]
    return replaced(text, emphasis + [(span.outer, "\0") for span in code]), [text[span.inner].strip() for span in code]


def _folded(text: str) -> str:
    """The text in lower case, except where the case may matter: `-d` and `-D` are different flags."""
    parts: list[str] = []
    at = 0
    for run in filter(_keeps_its_case, _RUN_WITH_A_CAPITAL.finditer(text)):
        parts += text[at : run.start()].lower(), run[0]
        at = run.end()
    return "".join(parts) + text[at:].lower()


def _keeps_its_case(run: re.Match[str]) -> bool:
    if len(run[0]) <= 2 and _LONE_LETTER.match(run.string, run.start()):
        return True
    is_plain_word = run[0].isalpha() and run[0][0].isupper()
    return not is_plain_word and bool(_CODE_LIKE.search(run[0]))


def differ_in_case(one: str, other: str) -> bool:
    """Whether two keys have the same flag, path or the like, each in its own letter case."""
    ours, theirs = (
        {run[0].rstrip(".,;:") for run in _RUN.finditer(key) if _keeps_its_case(run)} for key in (one, other)
    )
    return not {word.lower() for word in ours - theirs}.isdisjoint(word.lower() for word in theirs - ours)


def code_key(text: str) -> str:
    return "\0" + text
