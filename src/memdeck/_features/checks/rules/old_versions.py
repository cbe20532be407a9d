"""`old-version`: a fact names a version of a language or a package that the manifests have left behind."""

import re
from collections.abc import Collection, Iterator

from ...._core.place import AnyFact
from ...._markdown.document import Kind
from ..evidence.requirements import Requirement, Version, requirements, spelled
from ..finding import Finding, Remedy
from ..prose.context import is_excused, is_in_a_sample, sentence_around
from ..prose.position import heading_of, lead_ins_of
from ..prose.wording import any_of
from ..scope import Scope

_CLAIM = re.compile(
    r"(?a)(?<![\w@/.-])(?P<name>@?[A-Za-z][\w./-]{0,60}(?: (?:CSS|Native|Router|Query|ORM))?)"
    r"(?:[`*]{0,3}:?[`*]{0,3} \(?(?:version )?[`*]{0,2}|@)(?P<least>>= ?|≥ ?)?[v^~]?"
    r"(?P<number>\d{1,3}(?:\.\d+){0,2})(?:\.x)?(?P<more>\+| or (?:later|newer|higher|above)| and (?:later|up|above))?"
    r"(?![\w%/–-]|[.,:]\d)"
)
# Then the version is a point in the package's own history, or one of several.
_BEFORE = re.compile(r"(?i)\b(since|from|before|until|than|in|on|for|pre|under|unlike|of|to|dropped)[\s*`-]+\Z")
_REMARK = re.compile(r"(?i)\b((in)?compatib|upgrad|migrat|downgrad|bug\b|broke|workaround|legacy|supports?\b)")
_AFTER = re.compile(
    r"(?i)[`*]*(['’]s\b|,? (or|and|to|through|vs\.?) v?\d|, v?\d| ?[-–/] ?v?\d| (introduced|added|changed|had|was|"
    r"syntax|style|features?|compat\w*|or (older|earlier))\b)"
)


def check(scope: Scope) -> Iterator[Finding]:
    claims = []
    for place in scope.about_the_project:
        scope.checkpoint()
        if re.search(r"\d", place.fact.text):
            claims += [(place, match) for match in _CLAIM.finditer(place.fact.text)]
    required, unread = requirements(scope) if claims else ({}, [])
    for place, match in claims:
        scope.checkpoint()
        name = spelled(match["name"])
        needed = required.get(name)
        if not needed and not is_excused(scope.top, place, *match.span()):
            whole = re.compile(rf"(?i)\b{re.escape(name)}\b")
            gaps = (each.gap for each in unread if whole.search(each.text))
            yield from (gap.at(place, f"The version of {match['name']}", match.start()) for gap in gaps)
        if not needed or not _is_behind(match, needed):
            continue
        if (match["least"] or match["more"]) and not _is_governed_by(scope, place, needed):
            continue
        if _states_the_stack(scope, place, match, needed) and not _is_another_packages(place, match, required):
            message = f"{needed.source} has {needed.name} {needed.written}, not {match['number']}."
            finding = Finding("old-version", place, message, Remedy.EDIT, match[0], group=name).at(match.start())
            if place.fact.text.count(match["number"]) == 1:  # Another mention may have to change too, or must not.
                finding = finding._replace(remedy=Remedy.NEW_VERSION, replacement=_updated(match, needed))
            yield finding


def _updated(match: re.Match[str], needed: Requirement) -> str:
    """The claim with the manifest's lowest version, in no more detail than it had."""
    written = (tuple(map(int, each.split("."))) for each in re.findall(r"\d{1,6}(?:\.\d{1,6})*", needed.written))
    version = next((each for each in written if each[:2] == needed.lowest), needed.lowest)
    number = ".".join(map(str, version[: match["number"].count(".") + 1]))
    text = match.string
    return text[match.start() : match.start("number")] + number + text[match.end("number") : match.end()]


def _number(match: re.Match[str]) -> Version:
    return tuple(map(int, match["number"].split(".")))[:2]


def _is_behind(match: re.Match[str], needed: Requirement) -> bool:
    """`React 18+` holds for React 19. `Python 3.10+` does not hold where the project needs 3.12."""
    if (match["least"] or match["more"]) and not needed.is_minimum_for_users:
        return False
    claimed = _number(match)
    shared = min(len(claimed), len(needed.lowest))
    return claimed[:shared] < needed.lowest[:shared]


def _is_governed_by(scope: Scope, place: AnyFact, needed: Requirement) -> bool:
    """What one folder's manifest needs does not raise the minimum for the rest."""
    folder = (scope.top / needed.source).parent
    return folder == scope.top or place.path.is_relative_to(folder)


def _is_a_count(match: re.Match[str], needed: Requirement) -> bool:
    """As in `Prettier (2 spaces)`, `TypeScript: 0 errors` and `the next 3 steps`."""
    following = re.match(r"[ -]?([^\W\d]+)", match.string[match.end() :])
    if not following or not re.search(r"[ (*]\d+\Z", match[0]):
        return False
    is_far_behind = 2 * _number(match)[0] < needed.lowest[0]
    return is_far_behind or "(" in match[0] or bool(re.fullmatch(any_of("counted"), following[1].lower()))


def _is_another_packages(place: AnyFact, match: re.Match[str], packages: Collection[str]) -> bool:
    """A dependency may bring its own, older copy, as in "VitePress uses Vite 5" and "Vite 5 (via VitePress)"."""
    before, after = (re.sub("[`*]", "", part) for part in sentence_around(place.fact, *match.span()))
    owners = re.findall(rf"(\S+?)(?:['’]s|(?: v?\d\S*)?(?: still| only)? ?{any_of('depends')}) ?\Z", before)
    owners += re.findall(r"\A,? \(?(?:via|through|from|inside) ([\w@/.-]*\w)", after)
    return any(spelled(owner) in packages for owner in owners) or bool(re.search(any_of("indirect"), before + after))


def _was_given_up(place: AnyFact, match: re.Match[str]) -> bool:
    """The words must be about this version: "We gave up on Redux and use React 17" states it."""
    before, after = (re.sub("[`*]", "", part) for part in sentence_around(place.fact, *match.span()))
    lead_in = "".join(block.text.lower() for block in lead_ins_of(place)[:1]) or heading_of(place).lower()
    given_up, between = any_of("given up"), any_of("about a version")
    another = r"[\w@/.-]+ v?\d[\d.x]*"
    without_an_object = r"(?! (?!(?:on )?it\b|(?:in|for|because|since|after|last|as|when|due|by|long)\b)\w)"
    return bool(
        re.search(rf"{given_up}(?: ?{between})*[\s:：]*(?:{another},? (?:and |or )?)*\Z", before)
        or re.match(rf"(?:(?:,| and| or) {another})*(?:[\s,:(（—–-]|{between})*{given_up}{without_an_object}", after)
        or re.search(rf"{given_up}(?: {between})*[\s*:：]*\Z", lead_in)
    )


def _states_the_stack(scope: Scope, place: AnyFact, match: re.Match[str], needed: Requirement) -> bool:
    text = place.fact.text
    before = text[: match.start()]
    is_quoted = place.fact.kind is not Kind.CODE and (before.count('"') % 2 or before.count("“") > before.count("”"))
    if is_quoted or _BEFORE.search(before[-30:]) or _AFTER.match(text, match.end()):
        return False
    if _was_given_up(place, match):
        return False
    if _REMARK.search(before[-80:].rpartition("\n")[2]) or _is_a_count(match, needed):
        return False
    same_package = (other for other in _CLAIM.finditer(text) if spelled(other["name"]) == spelled(match["name"]))
    if any(not _is_behind(other, needed) for other in same_package):
        return False
    return not is_in_a_sample(place) and not is_excused(scope.top, place, *match.span())
