"""Whether a fact speaks of the project as it is, or of its past, an example, a ban or another repository."""

import re
from pathlib import Path

from ...._agents.memory import MemoryFile, Role, Tier
from ...._core.place import AnyFact
from ...._markdown.document import Block, Kind
from ...._markdown.inline import without_code
from .position import column_of, heading_of, headings_above, introduction_of, lead_ins_of
from .wording import any_of

_SHORT_FACT = 300
_FOLDERS_OF_LOGS = ("sessions", "logs", "journal")  # Of notes. In the project, such a folder holds code.
_SENTENCE_END = r"[.!?]\s+(?=[A-Z*])|[。！？]"
_CLAUSE_END = r"[;；|]| [—–] |, (?:so|but) |\b(?:now|today)\b"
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
    "gone": rf"{any_of('gone')}(?! {any_of('data')})",
    "before": rf"{any_of('before')}(?:,? ?{any_of('between')})*[\s*:,：\"]*{_EARLIER_NAMES}\Z",
    "after": rf"[^`\n]{{0,60}}?`?[\s*,(（]*{any_of('after')}",
    "dated": f"{_DATE}|{_HASH}|{_RELEASE}",
    "record": rf"{_DATE}|\bsession #?\d|{any_of('record')}",
    "settled": rf"\W*(status\W*)?{any_of('settled')}",
    "set aside": rf"{_DATE}|{any_of('record')}|(?:templates?|examples?|fixtures|testdata)\Z",
    "current": any_of("current"),
    "elsewhere": any_of("elsewhere"),
    "closed": rf"[(\[—–]\s*(?:complete|{any_of('settled')})[)\]\s*:]*\Z",
    "sample": any_of("sample"),
    "banned": rf"{any_of('ban')}[^`(]{{0,40}}\(\Z",
    "written": rf"{any_of('written')}(?: {any_of('between')})*[\s*:：]*\Z",
    "procedure": any_of("procedure"),
    "condition": any_of("condition"),
    "own deed": rf"\b(?:i|we)(?: have|['’]ve| also| then| just)? {any_of('deed')}",
    "past": rf"{any_of('past')}|(?:\A|:)[\W\d]{{0,20}}{any_of('deed')}(?! {any_of('means')})",
    "past of the name": rf"[\s`*()]*{any_of('past')}",
}


def _says(kind: str, text: str) -> bool:
    return bool(re.search(_PATTERNS[kind], text.lower()))


def is_excused(top: Path, place: AnyFact, start: int, end: int) -> bool:
    """Whether the path, command, symbol or version at `start:end` of the fact need not exist today."""
    before, after = sentence_around(place.fact, start, end)
    return (
        _is_spoken_against(place.fact, start, before, after)
        or _says("sample", column_of(place, start))
        or _is_in_a_story(place, before, after)
        or is_not_about_today(top, place, start)
    )


def is_said_to_be_written(fact: Block, start: int, end: int) -> bool:
    """As in "Results are saved to `out.json`": such a file comes and goes."""
    return _says("written", sentence_around(fact, start, end)[0])


def sentence_around(fact: Block, start: int, end: int) -> tuple[str, str]:
    """What comes before and after a name, in lower case. Of a code block, in its line."""
    boundary = "\n" if fact.kind is Kind.CODE else _SENTENCE_END
    before, after = re.split(boundary, fact.text[:start])[-1].lower(), re.split(boundary, fact.text[end:])[0].lower()
    if before.count("`") % 2:  # What is said of a code span is said of each name in it.
        before = before.rpartition("`")[0]
    return before[-200:].replace("\n", " "), after


def _is_in_a_story(place: AnyFact, before: str, after: str) -> bool:
    """The name's clause, or the words that announce its list, tell what happened once."""
    if any(_is_told(re.split(_SENTENCE_END, block.text)[-1]) for block in lead_ins_of(place) if block.is_lead_in):
        return True
    if place.fact.kind in (Kind.CODE, Kind.FRONT_MATTER):
        return False
    before, after = re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, after)[0]
    is_told_after = re.match(_PATTERNS["past of the name"], after) or _says("own deed", after)
    return _is_told(before) or (bool(is_told_after) and not _says("condition", before))


def _is_told(text: str) -> bool:
    words = without_code(text, "it")
    return (_says("past", words) or _says("own deed", words)) and not _says("condition", words)


def _is_spoken_against(fact: Block, start: int, before: str, after: str) -> bool:
    text = fact.text
    if _says("before", before) or _says("banned", before) or _NAMING_STYLE.search(before):
        return True
    if re.match(_PATTERNS["after"], after) or re.match(r"`?-(style|like)\b", after):
        return True
    if fact.kind is Kind.CODE:
        is_marked_above = _WRONG_WAY.search(text, max(start - _SHORT_FACT, 0), start)
        return bool(is_marked_above or re.search(r"❌|#.*\b(wrong|never|don['’]t|not this)\b", after))
    return bool(_ARROW.match(after)) or any(span.start() < start < span.end() for span in _STRUCK.finditer(text))


def is_not_about_today(top: Path, place: AnyFact, offset: int = 0) -> bool:
    fact = place.fact
    own = _what_counts(fact, offset)
    lead_ins = [block.text for block in lead_ins_of(place)]
    headings = headings_above(place)
    if any(_FINISHED.match(text) for text in (fact.text, *lead_ins, *headings[-1:])):
        return True
    if any(
        re.match(_PATTERNS["settled"], text.lower()) or _says("closed", text) for text in (*lead_ins, *headings[-1:])
    ):
        return True
    # "Current status (as of May 2026):" claims to be true now, whatever its date.
    dating = [text for text in lead_ins if not re.match(r"(?i)\W*current\b", text)]
    if any(_says("dated", _without_paths(text)) for text in (own, *dating)):
        return True
    if any(_says(kind, _prose(text)) for text in (own, *lead_ins, *headings[-1:]) for kind in ("gone", "elsewhere")):
        return True
    return not place.waiting and (is_in_a_log(place) or is_record(place.file, top))


def is_in_a_log(place: AnyFact) -> bool:
    """Below a dated heading, or one such as Changelog."""
    headings = headings_above(place)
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


def is_in_a_sample(place: AnyFact) -> bool:
    above = [block.text[-80:] for block in lead_ins_of(place)]
    return any(_says("sample", _prose(text)) for text in (*above, *headings_above(place)[-1:]))


def is_in_a_procedure(place: AnyFact) -> bool:
    """Its list is announced as steps, though they have no numbers."""
    return any(_says("procedure", text) for text in (heading_of(place), introduction_of(place)))


def is_record(file: MemoryFile, top: Path) -> bool:
    """A dated or archived file, a template for other projects, or a note that opens by calling itself settled."""
    if file.tier is Tier.PROJECT and file.path.is_relative_to(top):
        *folders, name = file.path.relative_to(top).parts
    else:
        folders, name = [file.path.parent.name], file.path.name
    if re.search(_DATE, name) or _says("record", re.sub("[-_]", " ", name)):
        return True
    if any(re.match(_PATTERNS["set aside"], folder.lower().strip("._").replace("_", " ")) for folder in folders):
        return True
    if file.role is Role.INSTRUCTIONS and "skills" in folders:  # It came with someone's skill.
        return True
    if file.tier is Tier.PRIVATE and file.path.parent.name.lower() in _FOLDERS_OF_LOGS:
        return True
    opening = next((fact.text[:40] for fact in file.document.facts), "")
    return file.role is Role.NOTE and bool(re.match(_PATTERNS["settled"], opening.lower()))


def _without_paths(text: str) -> str:
    """A path's own name, such as `src/removed/` or `db/2026-01-05.sql`, says nothing."""
    return re.sub(r"(?a)(?<![\w./-])[\w.-]*[A-Za-z][\w.-]*(?:/[\w./-]*|\.[a-z]{1,5}\b)", " ", text)


def _prose(text: str) -> str:
    return _without_paths(without_code(text))
