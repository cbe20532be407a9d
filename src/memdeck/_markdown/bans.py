"""Which facts stand under a ban: "Push to main" below "Never:" says the opposite of its own words."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from .._text.word_lists import WordLists
from .document import Block, Document, Kind
from .inline import without_code
from .matching import LIST_MARKER

_WORDS = WordLists(Path(__file__).with_name("bans.toml"))
_LONGEST_LABEL = 300
# "If you don't have it, run:" and "Filter the logs to avoid noise:" forbid nothing.
_CONDITION = re.compile(r"\A(?:if|when|unless|to)\b[^,]*,|to avoid (?!(?:in|on|at|for|with|when|while|during)\b)\w.*")
_HTML = re.compile(r"</?(?:details|summary|strong|b|p|h\d)\b[^<>]*>")
_LAST_SENTENCE = re.compile(r".*(?:[.!?] |[。！？])(?=.*\w)")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|(?<=rules) [-–—] .*")
_SUBJECT = r"(?:(?:you|we|please|must|should|absolutely) )*"


class Label(NamedTuple):
    """A heading, a lead-in or a parent item that forbids or allows what is on the lines up to `stop`."""

    block: Block
    stop: int
    forbids: bool


@cache  # Spares applying 2,000 changes 600 ms, on top of its 200.
def _any(kind: str) -> re.Pattern[str]:
    return re.compile(_WORDS.any_of(kind))


def _plain(text: str) -> str:
    return " ".join(
        re.sub(r"[*_<>\ufe0f]", " ", without_code(_HTML.sub("", text[-_LONGEST_LABEL:]), "code")).lower().split()
    )


def _verdict(text: str, is_open: bool) -> bool | None:
    """True if it forbids, False if it allows. Without `is_open` it may be a whole rule, as "Never use npm" is."""
    label = _ASIDE.sub(_if_about_the_list, _plain(text)).strip(" :：.!。")
    # Such words wait for what follows, even without a colon: "You must never".
    ends_in_a_ban = any(label[ban.end() :] in ("", " ever") for ban in _any("forbids").finditer(label))
    is_open = is_open or (ends_in_a_ban and not text.endswith((".", "。")))
    if is_open:
        last = _LAST_SENTENCE.sub("", label)
        is_earlier = _any("points_down").search(label.removesuffix(last)) and not _any("allows").search(last)
        label = _CONDITION.sub("", label if is_earlier else last, count=1).strip()
    if (reason := _any("explains").match(label)) and reason.end() < len(label):
        return None
    rest, bans = _any("forbids").subn(" ", label)
    if not is_open and len(re.findall(r"\w+", rest)) > 1 and not _any("points_down").search(rest):
        return None
    if label == "do" or _any("allows").search(rest) or re.match(r"do\W*(?:and|vs)?\W*don", label):
        return None if bans else False
    return True if bans or _any("no").fullmatch(label) else None


def _if_about_the_list(aside: re.Match[str]) -> str:
    """A heading "Git (never do these)" forbids its items, and "Tokens (never hardcode)" does not."""
    rest = re.findall(r"\w+", _any("points_down").sub("", _any("forbids").sub("", aside[0])))
    return aside[0] if rest in ([], ["do"], ["use"], ["do", "this"]) else ""


def has_a_ban(text: str) -> bool:
    return bool(_any("forbids").search(_plain(text)))


def forbids_by_itself(fact: Block) -> bool:
    """Whether its own words forbid, as "Never push to main" does. It then means the same wherever it stands."""
    start = re.sub(rf"\A(?:\[.\] )?{_SUBJECT}", "", _plain(fact.text[:_LONGEST_LABEL]))
    return fact.kind is not Kind.CODE and bool(_any("forbids").match(start) or _any("no").match(start))


@lru_cache(maxsize=8)  # It is asked for each fact. Spares `check` on 10,000 copies 90 s.
def labels(document: Document) -> list[Label]:
    """In the file's order, so the last one that covers a line is the nearest."""
    return list(_labels(document.blocks, len(document.lines)))


def _labels(blocks: Sequence[Block], end: int) -> Iterator[Label]:
    for at, block in enumerate(blocks):
        if block.kind is Kind.HEADING:
            if (forbids := _verdict(block.text, True)) is not None:
                ends = (b.start for b in blocks[at + 1 :] if b.kind is Kind.HEADING and b.depth <= block.depth)
                yield Label(block, next(ends, end), forbids)
        elif block.has_children:
            if (forbids := _verdict(block.text, block.is_lead_in)) is not None:
                yield Label(block, block.stop, forbids)
        elif _may_lead_in(block) and (forbids := _verdict(block.text, _is_open(block))) is not None:
            stop = end_of_introduced(block, blocks[at + 1 :])
            if stop > block.end or block.is_lead_in:
                yield Label(block, stop, forbids)


def _may_lead_in(block: Block) -> bool:
    return block.kind is Kind.PARAGRAPH or _is_tag(block) or (block.kind is Kind.ITEM and block.is_lead_in)


def _is_open(block: Block) -> bool:
    return block.is_lead_in or _is_tag(block) or "<summary" in block.text


def _is_tag(block: Block) -> bool:
    return block.kind is Kind.MARKUP and block.text[:1] == "<" and block.text[1:2].isalpha()


def end_of_introduced(lead_in: Block, below: Sequence[Block]) -> int:
    """Where the one list, table, paragraph or run of code that a lead-in is for ends."""
    stop, first = lead_in.end, None
    for block in below:
        if block.start < stop or block.text.startswith("<!--"):
            continue
        if block.parent != lead_in.parent or block.kind in (Kind.HEADING, Kind.MARKUP):
            break
        if first is None and block.shares_paragraph and not lead_in.is_lead_in and not block.is_lead_in:
            is_own = True  # Another sentence of the lead-in.
        elif first is None:
            first = block.kind
            is_own = lead_in.kind is not Kind.ITEM or block.kind in (Kind.CODE, Kind.ITEM)
            is_own &= block.kind is not Kind.PARAGRAPH or (lead_in.is_lead_in and not block.is_lead_in)
        elif first is Kind.PARAGRAPH:
            is_own = block.shares_paragraph and not block.is_lead_in
        else:
            is_own = block.kind in {Kind.ITEM: (Kind.ITEM, Kind.CODE), Kind.CODE: (Kind.CODE,)}.get(first, (Kind.ROW,))
        if not is_own or (lead_in.kind is block.kind is Kind.ITEM and block.is_lead_in):
            break
        stop = block.stop
    return stop


def label_over(document: Document, line: int) -> Label | None:
    """The nearest one that has a say on the block that begins on this line."""
    return next((label for label in reversed(labels(document)) if label.block.start < line < label.stop), None)


def ban_over(document: Document, fact: Block) -> Block | None:
    """What makes the fact a ban, if its own words do not."""
    label = label_over(document, fact.start)
    return label.block if label and label.forbids and not forbids_by_itself(fact) else None


def ban_at(document: Document, line: int) -> Block | None:
    """What a list item would come under, if it were put in before this line."""
    above = max((block.stop for block in document.blocks if block.start < line and block.parent < 0), default=0)
    for block, stop, forbids in reversed(labels(document)):
        if not block.has_children and block.parent < 0 and block.start < line and min(above, line) <= stop:
            return block if forbids else None
    return None


def as_lead_in(block: Block) -> str:
    """Its words on one line that ends in a colon."""
    words = block.text.strip("<>").replace("_", " ") if block.kind is Kind.MARKUP else _HTML.sub("", block.text)
    words = " ".join(words.split())
    return words if block.is_lead_in else f"{words.rstrip('.。')}:"


def with_ban(ban: Block, markdown: str) -> str:
    """With the ban's words above it. As a parent item, they cannot take in what an agent appends later."""
    lead_in = as_lead_in(ban)
    if not LIST_MARKER.match(markdown):
        return f"{lead_in}\n\n{markdown}"
    return f"- {lead_in}\n{textwrap.indent(markdown, '  ')}"
