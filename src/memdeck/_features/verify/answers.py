"""Read a model's answer. None of it is believed: what cannot be checked becomes `unsure`."""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..._core.place import AnyFact, Place
from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._disk.draft import Draft
from ..._disk.plan import Plan
from ..._text.display import count, first_few, one_line, quoted
from ..._text.errors import Refusal
from ..._text.secrets import masked
from ..._text.structured import string
from .code import Unfounded
from .fix_text import as_text, fitted
from .questions import id_of, waiting_facts
from .standing import Verdicts, is_ban
from .verdict import (
    ANSWERED,
    NEED_ANOTHER_FACT,
    NEED_EVIDENCE,
    Absent,
    Evidence,
    Files,
    Quote,
    Ruling,
    Verdict,
    path_of,
)

_LONGEST_REASON = 500
_MOST_EVIDENCE = 20
_LONGEST_NAME = 300
_OPENING = re.compile(r'\{\s*"verdicts"\s*:|\A\s*[{\[]')
_A_WISH = re.compile(r"(?i)\b(?:prefer\w*|always|never|must|avoid|because|(?:do|should) not|don['’]t|instead of)\b")


class Outcome(NamedTuple):
    verdicts: Sequence[Verdict] = ()
    problems: Sequence[str] = ()

    def __str__(self) -> str:
        numbers = Counter(verdict.ruling for verdict in self.verdicts)
        kinds = ", ".join(f"{numbers[ruling]:,} {ruling}" for ruling in ANSWERED if numbers[ruling])
        return f"{count(len(self.verdicts), 'verdict')}{f': {kinds}' if kinds else ''}."


def read_answer(snapshot: Snapshot, text: str, by: str = "", asked: Mapping[str, AnyFact] | None = None) -> Outcome:
    """`asked` are the facts of its batch, by their IDs. Without them it may speak of any. Refuses what is no answer."""
    _ = snapshot.known_secrets
    entries, verdicts = _entries(text), Verdicts(snapshot)
    present = _facts_by_id(verdicts)
    troubles: defaultdict[str, list[str]] = defaultdict(list)
    chosen: dict[str, dict[str, Any]] = {}
    for identifier, same in _by_id(entries).items():
        if asked and identifier in asked and not _is_unchanged(asked[identifier], present.get(identifier)):
            troubles["the fact was edited in the meantime"].append(quoted(asked[identifier].fact.text))
        elif identifier not in (present if asked is None else asked):
            why = "unknown ID" if asked else "unknown ID, or the fact has been edited since it was asked about"
            troubles[why].append(quoted(identifier))
        elif any(_gist(entry) != _gist(same[0]) for entry in same):
            troubles["repeated ID, with different verdicts"].append(quoted(present[identifier].fact.text))
        elif _ruling(same[0]) not in ANSWERED:
            troubles["no such verdict"].append(quoted(str(same[0].get("verdict"))))
        else:
            chosen[identifier] = same[0]
    problems = [f"Left out {count(len(each), 'verdict')} ({why}): {first_few(each)}." for why, each in troubles.items()]
    if repeated := [identifier for identifier, same in _by_id(entries).items() if same[1:] and identifier in chosen]:
        problems.append(f"Took the first verdict for each repeated ID: {first_few(repeated)}.")
    if unanswered := len((asked or {}).keys() - _by_id(entries).keys()):
        problems.append(f"The answer left out {count(unanswered, 'fact')}.")
    reader = _Reader(verdicts, present, by)
    found = reader.verdicts(chosen)
    if reader.doubts:
        why = first_few(reader.doubts)
        problems.append(f"{count(len(reader.doubts), 'verdict')} did not stand, and became `unsure`: {why}.")
    return Outcome(found, problems)


def storing(snapshot: Snapshot, verdicts: Sequence[Verdict]) -> Plan:
    """It changes no memory, so there is nothing to undo."""
    draft = Draft(snapshot.disk)
    Verdicts(snapshot).stored.add_answer(draft, verdicts)
    return draft.plan("Store verdicts")._replace(is_recorded=False)


def _entries(text: str) -> list[Any]:
    """A code fence or a sentence may stand around the JSON, and a draft before it."""
    for opening in reversed(list(_OPENING.finditer(text))[:100]):
        try:
            value = json.JSONDecoder(strict=False).raw_decode(text[opening.start() :].lstrip())[0]
        except (ValueError, RecursionError):
            continue
        if isinstance(entries := value.get("verdicts") if isinstance(value, dict) else value, list):
            return entries
    said = f"It begins: “{one_line(text, 200)}”" if text.strip() else "It is empty."
    raise Refusal(f"The answer is not whole JSON with a list of verdicts. {said}")


def _by_id(entries: Sequence[Any]) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = {}
    for entry in (entry if isinstance(entry, dict) else {} for entry in entries):
        found.setdefault(str(entry.get("id") or "").strip(), []).append(entry)
    return found


def _facts_by_id(verdicts: Verdicts) -> dict[str, AnyFact]:
    snapshot = verdicts.snapshot
    in_files = (Place(file, fact) for file in snapshot.files if not file.locked for fact in file.document.facts)
    found: dict[str, AnyFact] = {}
    for place in (*in_files, *waiting_facts(snapshot.waiting())):
        found.setdefault(id_of(verdicts, place), place)
    return found


def _is_unchanged(asked: AnyFact, now: AnyFact | None) -> bool:
    return now is not None and now.fact.text.split() == asked.fact.text.split()


def _ruling(entry: Mapping[str, Any]) -> str:
    return re.sub(r"[ _]", "-", string(entry.get("verdict")).strip().lower())


def _gist(entry: Mapping[str, Any]) -> object:
    return _ruling(entry), entry.get("fix") or "", entry.get("other") or ""


class _Reader:
    def __init__(self, verdicts: Verdicts, present: Mapping[str, AnyFact], by: str) -> None:
        self.doubts: list[str] = []
        self._verdicts = verdicts
        self._present = present
        self._by = by

    def verdicts(self, entries: Mapping[str, Mapping[str, Any]]) -> list[Verdict]:
        claims = (_claim(item) for entry in entries.values() for item in _listed(entry.get("evidence")))
        self._verdicts.code.look_for(filter(None, claims))
        return [self._verdict(self._present[identifier], entry) for identifier, entry in entries.items()]

    def _verdict(self, place: AnyFact, entry: Mapping[str, Any]) -> Verdict:
        reason = as_text(one_line(string(entry.get("reason")), _LONGEST_REASON))
        verdict = Verdict(self._verdicts.name_of(place), digest(place.fact.key), Ruling(_ruling(entry)), reason)
        verdict = verdict._replace(by=self._by, time=time.time())
        try:
            return self._checked(verdict, place, entry)
        except Unfounded as error:
            self.doubts.append(why := as_text(masked(str(error))))
            reason = f"It was called {verdict.ruling}, but {why}. {reason}".strip()
            return verdict._replace(ruling=Ruling.UNSURE, reason=reason)

    def _checked(self, verdict: Verdict, place: AnyFact, entry: Mapping[str, Any]) -> Verdict:
        if verdict.ruling in NEED_ANOTHER_FACT:
            other = self._present.get(str(entry.get("other")).strip())
            if other is None or self._verdicts.name_of(other) == verdict.fact:
                raise Unfounded("no other fact is named")
            if verdict.ruling is Ruling.REPEATS and is_ban(place) and not _is_a_wish(other):
                raise Unfounded("it is a ban, and the other fact is none")
            return verdict._replace(other=self._verdicts.name_of(other))
        if verdict.ruling not in NEED_EVIDENCE:
            return verdict
        verdict = verdict._replace(evidence=self._evidence(place, entry), commit=self._verdicts.code.head)
        if verdict.ruling is Ruling.STALE:
            return verdict._replace(fix=fitted(place, entry.get("fix")))
        return verdict._replace(ruling=Ruling.HOLDS) if _is_a_wish(place) else verdict

    def _evidence(self, place: AnyFact, entry: Mapping[str, Any]) -> tuple[Evidence, ...]:
        claims = list(map(_claim, _listed(entry.get("evidence"))))
        if not claims:
            raise Unfounded("no evidence is given")
        if None in claims or len(claims) > _MOST_EVIDENCE:
            raise Unfounded("the evidence is not in a form that can be checked")
        own = path_of(self._verdicts.snapshot, place)
        return tuple(dict.fromkeys(self._verdicts.code.checked(claim, own) for claim in filter(None, claims)))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _claim(item: Any) -> Evidence | None:
    if not isinstance(item, dict):
        return None
    names = (string(item.get(field)).strip() for field in ("path", "absent", "under", "files"))
    path, absent, under, files = (name if name.isprintable() and len(name) <= _LONGEST_NAME else "" for name in names)
    line, number = (str(item.get(field)) for field in ("line", "count"))
    if path and string(item.get("quote")).strip():
        return Quote(path, int(line) if re.fullmatch("[0-9]{1,9}", line) else 1, item["quote"])
    if absent and masked(absent) == absent:
        return Absent(absent, under)
    return Files(files, int(number)) if files and re.fullmatch("[0-9]{1,9}", number) else None


def _is_a_wish(place: AnyFact) -> bool:
    """A ban, a preference or a reason is never needless, whatever the model says: the code may follow it today."""
    return is_ban(place) or bool(_A_WISH.search(place.fact.text))
