"""`duplicate`: facts that say the same, in what one agent reads. `conflict` looks at the same statements."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache, partial
from itertools import chain, islice, pairwise

from ...._agents import AGENTS
from ...._agents.memory import Role, Status, Tier
from ...._compare.words import overlap, sentences
from ...._core.generated import sources_of
from ...._core.place import AnyFact
from ...._markdown.bans import ban_over
from ...._markdown.document import Document, Kind
from ...._markdown.generated import generators_header
from ...._markdown.markers import tools_block_at
from ...._markdown.matching import differ_in_case, same_key
from ...._markdown.outline import section_at
from ...._text import limits
from ...._text.display import count
from ...writing.audience import loss
from ..finding import Finding, Remedy
from ..prose.context import is_in_a_log, is_in_a_procedure, is_record
from ..prose.position import heading_of, headings_above, introduction_of, is_a_step, surroundings
from ..prose.statements import (
    FIELD,
    SEE_ALSO,
    Statement,
    are_siblings,
    is_index_line_and_note,
    is_skill,
    partner,
    postings,
    say_different_things,
    statements,
)
from ..scope import Scope
from .conflicts import conflicts
from .test_counts import disagreeing_totals

_SIMILAR_OVERLAP = 0.6
_SIMILAR_WORDS = 5
_MANY_SECTIONS = 3
_LABEL = re.compile(r"[*_]*(\w+(?: \w+){0,2})[*_]*(?::[*_]*\s|：)")
_OF_THIS_SECTION = re.compile(
    r"(?i)\bthis (?:section|step|phase|stage|endpoint|command|module|package|service|task|entry|option|tool)\b"
)


class _Likeness(Enum):
    ALIKE = "A similar fact is in {}."
    CONTAINED = "It is contained in {}."
    CONTAINS = "It contains the fact in {}."


def check(scope: Scope) -> Iterator[Finding]:
    for agent in scope.snapshot.agents:
        own = list(filter(scope.takes_in, agent.files))
        # A generated file stands for its sources.
        sources = {path for file in own for path in sources_of(scope.snapshot, file.content.path, file.document)}
        own = [file for file in own if file.content.path not in sources]
        files = [file for file in own if scope.is_memory(file)]
        # An orphan counts already, or the fix that gives it a pointer would bring new findings.
        read = {f.content.identity: f for f in files if f.status is not Status.NOT_LOADED or f.lacks_only_a_pointer}
        yield from disagreeing_totals(scope, list(read.values()))
        if any(file.tier is Tier.PRIVATE for file in read.values()):
            read |= {f.content.identity: f for f in own if f.role is Role.SKILL and f.status is not Status.NOT_LOADED}
        unread = [[file] for file in files if file.content.identity not in read]
        for together in (list(read.values()), *unread):
            found = statements(scope, chain.from_iterable(map(scope.facts_of, together)))
            yield from conflicts(scope, agent, found)
            for rule in (_same, _sentences, _contained, _similar):
                yield from rule(scope, found)


def _same(scope: Scope, found: list[Statement]) -> Iterator[Finding]:
    """Copies count only in one context: some facts are about what stands above them, and repeat with reason."""
    for statement in (each for each in found if len(each.places) > 1):
        has_private = any(place.tier is Tier.PRIVATE for place in statement.places)
        compared = [place for place in statement.places if has_private or not is_skill(place)]
        is_one_file = len({place.path for place in compared}) == 1
        context = _context_within_a_file if is_one_file else partial(_context_across_files, scope)
        by_context: dict[object, list[AnyFact]] = {}
        for place in compared:
            scope.checkpoint()
            is_banned = bool(ban_over(place.file.document, place.fact))
            by_context.setdefault((is_banned, context(statement, place)), []).append(place)
        for twins in by_context.values():
            if len(twins) > 1 and not _is_explained(twins):
                yield from _copies(scope, twins)


def _is_explained(twins: list[AnyFact]) -> bool:
    """Each skill, and each file for a folder of its own, has to say it for itself."""
    if len(twins) == 2 and is_index_line_and_note(*twins):
        return True
    return all(map(is_skill, twins)) or all(are_siblings(one, other) for one, other in pairwise(twins))


def _copies(scope: Scope, twins: list[AnyFact]) -> Iterator[Finding]:
    """The fix at a copy that another outreaches deletes that copy alone. None deletes one that holds others up."""
    twins = scope.audiences.furthest_first(twins)
    audiences = list(map(frozenset, scope.audiences.compared(twins)))
    distinct = set(audiences)
    everyone = frozenset[str]().union(*distinct)
    places = tuple(twins)
    more = f" and {count(len(places) - 2, 'more place')}" if len(places) > 2 else ""
    where = [scope.where(place) for place in places[:2]]
    # Between files or sections, which copy stays is a choice.
    spots = set(map(surroundings, twins))
    is_plain_repeat = len(spots) == 1 and all(map(_is_plain_item, twins)) and len(set(map(_spelling, twins))) == 1
    bound = list(islice(filter(_holds_others_up, places), 2))
    is_among_twins = _are_in_twins(scope, twins)
    for place, audience in zip(places, audiences, strict=True):
        is_first = place is places[0]
        message = f"The same fact is in {where[1] if is_first else where[0]}{more}."
        finding = Finding("duplicate", place, message, Remedy.DELETE, others=places, is_among_twins=is_among_twins)
        if not any(audience < other for other in distinct):
            is_plain = is_plain_repeat and is_first
            finding = finding._replace(remedy=Remedy.KEEP_ONE, needs_no_choice=is_plain, loss=loss(everyone - audience))
            going = [other for other in bound if other is not place]
        else:
            going = [place] if _holds_others_up(place) else []
        has_no_safe_fix = going or (bound and finding.loss)
        yield finding._replace(remedy=Remedy.EDIT, needs_no_choice=False, loss="") if has_no_safe_fix else finding


def _are_in_twins(scope: Scope, copies: list[AnyFact]) -> bool:
    main = {scope.snapshot.project / name for kind in AGENTS.values() for name in kind.twin_names}
    return len(main & {place.path for place in copies}) == len(copies) and not any(
        generators_header(place.file.document) or tools_block_at(place.file.document, place.fact.start)
        for place in copies
    )


def _holds_others_up(place: AnyFact) -> bool:
    """As a numbered step does, a lead-in, and a rule that is followed by its `**Why:**`."""
    fact, starts = place.fact, place.file.document.by_start
    below = starts.get(fact.stop) or starts.get(fact.stop + 1)
    is_explained = below is not None and below.kind is Kind.PARAGRAPH and below.text.startswith("**Why")
    return is_explained or fact.is_lead_in or is_a_step(place)


def _is_plain_item(place: AnyFact) -> bool:
    """A step, a command or a paragraph may be there twice on purpose."""
    fact = place.fact
    return fact.kind is Kind.ITEM and not fact.has_children and not is_a_step(place) and not is_in_a_procedure(place)


def _spelling(place: AnyFact) -> str:
    """`myapp` and `MyApp` are the same fact, but only the user knows which is right."""
    text = place.fact.text.rstrip(".。")
    return text[:1].lower() + text[1:]


def _context_within_a_file(statement: Statement, place: AnyFact) -> object:
    fact, document = place.fact, place.file.document
    if fact.kind is Kind.ROW or fact.is_lead_in or is_in_a_log(place):
        return surroundings(place)
    if (field := FIELD.fullmatch(fact.text)) and field[1] in _labels_of_records(document):
        return fact.start
    if _is_boilerplate(statement, place):
        return surroundings(place)
    if fact.parent >= 0:
        return document.parent_key(fact)
    introduction = introduction_of(place)
    is_fragment = statement.length < _SIMILAR_WORDS and (bool(introduction) or " " not in fact.text)
    return surroundings(place) if is_fragment or fact.kind is Kind.CODE or is_a_step(place) else introduction


def _context_across_files(scope: Scope, statement: Statement, place: AnyFact) -> object:
    fact = place.fact
    is_link = place.file.role is not Role.INDEX and bool(SEE_ALSO.match(fact.text))
    if fact.kind is Kind.ROW or fact.is_lead_in or is_link:
        return surroundings(place)
    if is_record(place.file, scope.top):
        return place.path
    if fact.parent >= 0 and statement.length < _SIMILAR_WORDS:
        return place.file.document.parent_key(fact)
    if is_a_step(place) and statement.length < _SIMILAR_WORDS:
        return heading_of(place)  # Many procedures have a step such as "Run the tests".
    return None


def _is_boilerplate(statement: Statement, place: AnyFact) -> bool:
    """Whether it speaks of the section that it is in, as each of several sections of one pattern does."""
    text, document = place.fact.text, place.file.document
    if _OF_THIS_SECTION.search(text) or ((label := _LABEL.match(text)) and label[1] in _labels_of_sections(document)):
        return True
    return _is_in_sections_of_one_pattern(statement)


@lru_cache(maxsize=1)  # Each of its copies asks in turn.
def _is_in_sections_of_one_pattern(statement: Statement) -> bool:
    trails = set(map(headings_above, statement.places[: limits.COMPARISONS_PER_WORD])) - {()}
    names = {re.sub(r"\d+", "", trail[-1]) for trail in trails}
    is_in_each_of_many = len(trails) >= _MANY_SECTIONS and len({trail[:-1] for trail in trails}) == 1
    return len(trails) > 1 and (len(names) == 1 or is_in_each_of_many)


@lru_cache(maxsize=64)  # Each copy of each fact asks.
def _labels_of_sections(document: Document) -> set[str]:
    """Those that several sections have together with another label, as the entries of a log do."""
    by_section: defaultdict[int, set[str]] = defaultdict(set)
    for fact in document.facts:
        if (label := _LABEL.match(fact.text)) and (section := section_at(document, fact.start)):
            by_section[section.start].add(label[1])
    forms = Counter(label for labels in by_section.values() if len(labels) > 1 for label in labels)
    return {label for label, sections in forms.items() if sections > 1}


@lru_cache(maxsize=64)  # Spares 0.6 s of 1.0 on a log of 1,000 calls.
def _labels_of_records(document: Document) -> set[str]:
    """A label that has several values, as `Tool:` has in a list of calls, belongs to the lines around it."""
    texts = {fact.text for fact in document.facts}
    labels = Counter(field[1] for field in map(FIELD.fullmatch, texts) if field)
    return {label for label, values in labels.items() if values > 1}


def _sentences(scope: Scope, found: list[Statement]) -> Iterator[Finding]:
    """A fact that was saved again in its own file, as a whole sentence of another."""
    by_key = {each.first.fact.key: each for each in found if each.length >= _SIMILAR_WORDS}
    for longer in found:
        scope.checkpoint()
        whole = longer.first
        parts = sentences(whole.fact.text)
        if len(parts) == 1 or whole.fact.kind in (Kind.CODE, Kind.ROW) or is_skill(whole):
            continue
        for shorter in filter(None, (by_key.get(same_key(sentence)) for sentence in parts)):
            part = shorter.first
            if shorter is not longer and part.path == whole.path and part.fact.parent == whole.fact.parent:
                yield _finding(scope, part, whole, _Likeness.CONTAINED)
                yield _finding(scope, whole, part, _Likeness.CONTAINS)


def _long_enough(statement: Statement) -> tuple[str, ...]:
    return statement.words if statement.length >= _SIMILAR_WORDS and statement.first.fact.kind is not Kind.ROW else ()


def _contained(scope: Scope, found: list[Statement]) -> Iterator[Finding]:
    """A fact that contains another has the other's rarest word."""
    by_word = postings(map(_long_enough, found))
    for statement in filter(_long_enough, found):
        scope.checkpoint()
        for number in statement.outside(min(map(by_word.__getitem__, statement.words), key=len)):
            if statement.is_part_of(found[number]):
                yield from _pair(scope, statement, found[number], _Likeness.CONTAINED, _Likeness.CONTAINS)


def _similar(scope: Scope, found: list[Statement]) -> Iterator[Finding]:
    """Two facts that overlap enough share two of their few rarest words, so only those are looked up."""
    frequency = Counter(chain.from_iterable(map(_long_enough, found)))

    def rarest(statement: Statement) -> list[str]:
        scope.checkpoint()
        ordered = sorted(sorted(_long_enough(statement)), key=frequency.__getitem__)
        return ordered[: len(ordered) - math.ceil(_SIMILAR_OVERLAP * len(ordered)) + 2]

    by_rare_word = postings(map(rarest, found))
    for statement in filter(_long_enough, found):
        shared = Counter(chain.from_iterable([statement.outside(by_rare_word[word]) for word in rarest(statement)]))
        own = frozenset(statement.words)
        for other in [found[number] for number, times in shared.items() if times > 1]:
            is_similar = overlap(own, other.words) >= _SIMILAR_OVERLAP and not say_different_things(statement, other)
            if is_similar and (findings := _pair(scope, statement, other, _Likeness.ALIKE, _Likeness.ALIKE)):
                yield from findings
                break


def _pair(scope: Scope, one: Statement, other: Statement, forth: _Likeness, back: _Likeness) -> list[Finding]:
    """A fact with several places has its findings already, so only a lone one gets this."""
    facts = one.first.fact, other.first.fact
    if (
        one.contradicts(other)
        or differ_in_case(facts[0].key, facts[1].key)
        or any(SEE_ALSO.match(fact.text) for fact in facts)
        or all(fact.is_lead_in for fact in facts)
    ):
        return []
    found = []
    for statement, partners, likeness in ((one, other, forth), (other, one, back)):
        if len(statement.places) == 1 and (twin := partner(scope, statement.first, partners)):
            found.append(_finding(scope, statement.first, twin, likeness))
    return found


def _finding(scope: Scope, place: AnyFact, twin: AnyFact, likeness: _Likeness) -> Finding:
    own, others = scope.audiences.compared([place, twin])
    stays = likeness is _Likeness.CONTAINS or (likeness is _Likeness.ALIKE and own > others)
    lost = others - own if stays else own - others
    remedy = Remedy.KEEP_ONE if stays else Remedy.DELETE
    # Deleting the longer would lose what it alone says, and the shorter may be all that reaches someone.
    is_needed = _holds_others_up(twin if stays else place)
    if (lost and likeness is not _Likeness.ALIKE) or (stays and twin.file.locked) or is_needed:
        remedy, lost = Remedy.EDIT, set()
    text = likeness.value.format(scope.where(twin))
    return Finding("duplicate", place, text, remedy, others=(twin,), loss=loss(lost))
