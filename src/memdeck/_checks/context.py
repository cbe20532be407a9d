"""Whether a fact speaks of the project as it is, or of its past, an example, a ban or another repository."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path

from .._model.document import Block, Document, Kind
from .._model.memory import MemoryFile, Role, Tier
from .._model.outline import outline, section_at
from .stated import Stated
from .wording import any_of

_SHORT_FACT = 300
_FOLDERS_OF_LOGS = ("sessions", "logs", "journal")  # Of notes. In the project, such a folder holds code.
_SENTENCE_END = r"[.!?]\s+(?=[A-Z*])|[。！？]"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_AFTER_THE_YEAR = r"[-_/.][01]?\d[-_/.][0-3]?\d|(?:-[01]\d|[01]\d[0-3]\d)(?!\d)|\s?[年년]"
_DATE = rf"(?<!\d)20\d\d(?:{_AFTER_THE_YEAR})|\b{_MONTH} (?:\d\d?,? )?20\d\d"
_HASH = r"(?<![\w#/.-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}(?![\w/-])"
_RELEASE = r"(?:^|[(*\[]|\b(?:in|since|before|until|as of|release) )v\d+\.\d+|\b(?:pr|pull request) ?#?\d+"
# An entry of a progress log: `[x] …`, `**Step 2 DONE:** …`.
_FINISHED = re.compile(
    r"\[[xX]\] |[^\n`]{0,50}?\b(?:DONE|COMPLETED?|SHIPPED|FIXED|RESOLVED)\b|\*\*[^*\n]{0,40}\d done\b"
)
_STRUCK = re.compile(r"~~.+?~~", re.DOTALL)
_ARROW = re.compile(r"(?:\(\))?[/`*\s]*(?:→|-+>|=>|⇒|➜)")
_EARLIER_NAMES = r"(?:(?:`[^`]*`|[\w/-]+\.\w+)[,/、 ]++(?:or |nor |and )?)*"
_NAMING_STYLE = re.compile(r"(?:pascal|camel|kebab|snake)[-_ ]?case\b[^.;]{0,30}\Z")
_WRONG_WAY = re.compile(r"(?is)(?:❌|(?:#|//) *(?:wrong|bad)\b)(?!.*(?:✅|\n\n|(?:#|//) *(?:right|good|correct)))")
_PATTERNS = {
    "gone": lambda: rf"{any_of('gone')}(?! {any_of('data')})",
    "before": lambda: rf"{any_of('before')}(?:,? ?{any_of('between')})*[\s*:,：\"]*{_EARLIER_NAMES}\Z",
    "after": lambda: rf"[^`\n]{{0,60}}?`?[\s*,(]*{any_of('after')}",
    "dated": lambda: f"{_DATE}|{_HASH}|{_RELEASE}",
    "record": lambda: rf"{_DATE}|\bsession #?\d|{any_of('record')}",
    "settled": lambda: rf"\W*(status\W*)?{any_of('settled')}",
    "set aside": lambda: rf"{_DATE}|{any_of('record')}|(?:templates?|examples?|fixtures|testdata)\Z",
    "current": lambda: any_of("current"),
    "sample": lambda: any_of("sample"),
    "elsewhere": lambda: any_of("elsewhere"),
}


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    """Compiled only once there is a suspect, which most checks never have."""
    return re.compile(_PATTERNS[kind]())


@lru_cache(maxsize=4096)
def _says(kind: str, text: str) -> bool:
    return bool(_pattern(kind).search(text.lower()))


def is_excused(stated: Stated, start: int, end: int) -> bool:
    """`start:end` is where a path, a command, a symbol or a version stands in the fact's text."""
    return _is_spoken_against(stated.fact, start, end) or is_not_about_today(stated, start)


def _is_spoken_against(fact: Block, start: int, end: int) -> bool:
    text = fact.text
    boundary = "\n" if fact.kind is Kind.CODE else _SENTENCE_END
    before, after = re.split(boundary, text[:start])[-1].lower(), re.split(boundary, text[end:])[0].lower()
    if before.count("`") % 2:  # What is said of a code span is said of each name in it.
        before = before.rpartition("`")[0]
    before = before[-200:].replace("\n", " ")
    if _pattern("before").search(before) or _NAMING_STYLE.search(before) or _pattern("after").match(after):
        return True
    if fact.kind is Kind.CODE:
        is_marked_above = _WRONG_WAY.search(text, max(start - _SHORT_FACT, 0), start)
        return bool(is_marked_above or re.search(r"❌|#.*\b(wrong|never|don['’]t|not this)\b", after))
    return bool(_ARROW.match(after)) or any(span.start() < start < span.end() for span in _STRUCK.finditer(text))


def is_not_about_today(stated: Stated, offset: int = 0) -> bool:
    fact, file = stated.fact, stated.file
    own = _what_counts(fact, offset)
    lead_ins = [block.text for block in _lead_ins_of(file.document, fact)] if file else []
    headings = _headings_above(file.document, fact) if file else ()
    if any(_FINISHED.match(text) for text in (fact.text, *lead_ins, *headings[-1:])):
        return True
    if any(_pattern("settled").match(text.lower()) for text in (*lead_ins, *headings[-1:])):
        return True
    if any(_says("dated", _without_paths(text)) for text in (own, *lead_ins)):
        return True
    if any(_says(kind, _prose(text)) for text in (own, *lead_ins, *headings[-1:]) for kind in ("gone", "elsewhere")):
        return True
    return file is not None and (is_in_a_log(stated) or is_record(file, stated.top))


def is_in_a_log(stated: Stated) -> bool:
    """Below a dated heading, or one such as Changelog."""
    headings = _headings_above(stated.file.document, stated.fact) if stated.file else ()
    return any((_says("record", each) or _says("dated", each)) and not _says("current", each) for each in headings)


def _what_counts(fact: Block, offset: int) -> str:
    """Of a code block one line, and of a long fact its opening and one sentence."""
    before, after = fact.text[:offset], fact.text[offset:]
    if fact.kind in (Kind.CODE, Kind.FRONT_MATTER):
        return before.rpartition("\n")[2] + after.partition("\n")[0]
    if len(fact.text) <= _SHORT_FACT:
        return fact.text
    opening = re.split(_SENTENCE_END, fact.text[:_SHORT_FACT])[0]
    return f"{opening}\n{re.split(_SENTENCE_END, before)[-1]}{re.split(_SENTENCE_END, after)[0]}"


def is_in_a_sample(stated: Stated) -> bool:
    if stated.file is None:
        return False
    document = stated.file.document
    above = [block.text[-80:] for block in _lead_ins_of(document, stated.fact)]
    return any(_says("sample", _prose(text)) for text in (*above, *_headings_above(document, stated.fact)[-1:]))


@lru_cache(maxsize=1024)
def is_record(file: MemoryFile, top: Path) -> bool:
    """A dated or archived file, a template for other projects, or a note that opens by calling itself settled."""
    if file.tier is Tier.PROJECT and file.path.is_relative_to(top):
        *folders, name = file.path.relative_to(top).parts
    else:
        folders, name = [file.path.parent.name], file.path.name
    if re.search(_DATE, name) or _says("record", re.sub("[-_]", " ", name)):
        return True
    if any(_pattern("set aside").match(folder.lower().strip("._")) for folder in folders):
        return True
    if file.tier is Tier.PRIVATE and file.path.parent.name.lower() in _FOLDERS_OF_LOGS:
        return True
    opening = next((fact.text[:40] for fact in file.document.facts), "")
    return file.role is Role.NOTE and bool(_pattern("settled").match(opening.lower()))


def surroundings(stated: Stated) -> object:
    """Equal for facts in one section of one file, under the same lead-in or in the same table."""
    assert stated.file is not None
    document, fact = stated.file.document, stated.fact
    sections = bisect_right(outline(document), fact.start, key=attrgetter("start"))
    lead_ins = [block.start for block in _lead_ins_of(document, fact)]
    table = bisect_right(_table_starts(document), fact.start) if fact.kind is Kind.ROW else 0
    return stated.place.path, sections, table, *lead_ins


@lru_cache(maxsize=64)
def _table_starts(document: Document) -> list[int]:
    return [block.start for block in document.blocks if block.kind is Kind.TABLE_HEAD]


def heading_of(stated: Stated) -> str:
    return "".join(_headings_above(stated.file.document, stated.fact)[-1:]) if stated.file else ""


def introduction_of(stated: Stated) -> str:
    """The words that announce its list, if they end in a colon."""
    lead_ins = _lead_ins_of(stated.file.document, stated.fact) if stated.file else []
    return next((block.key for block in lead_ins if block.is_lead_in), "")


def is_a_step(stated: Stated) -> bool:
    assert stated.file is not None
    return stated.file.document.is_numbered(stated.fact)


def _headings_above(document: Document, block: Block) -> tuple[str, ...]:
    section = section_at(document, block.start)
    return section.trail if section else ()


def _lead_ins_of(document: Document, block: Block) -> list[Block]:
    """The items that it is nested in, and the paragraph that introduces their list, table or code."""
    found = []
    while parent := document.by_start.get(block.parent):
        found.append(block := parent)
    if introduction := _introductions(document).get(block.start):
        found.append(introduction)
    return found


@lru_cache(maxsize=64)
def _introductions(document: Document) -> dict[int, Block]:
    found = {}
    paragraph = None
    for block in document.blocks:
        if block.kind is Kind.HEADING:
            paragraph = None
        elif block.kind is Kind.PARAGRAPH and block.parent < 0:
            paragraph = block
        elif paragraph:
            found[block.start] = paragraph
    return found


def _without_paths(text: str) -> str:
    """A path's own name, such as `src/removed/` or `db/2026-01-05.sql`, says nothing."""
    return re.sub(r"(?a)(?<![\w./-])[\w.-]*[A-Za-z][\w.-]*(?:/[\w./-]*|\.[a-z]{1,5}\b)", " ", text)


def _prose(text: str) -> str:
    return _without_paths(re.sub(r"`[^`]*`", " ", text))
