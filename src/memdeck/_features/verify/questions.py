"""Which facts are asked about, and the prompts that ask."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import Tier
from ..._core.place import AnyFact, Place, Waiting
from ..._core.snapshot import Snapshot
from ..._core.store.history import digest
from ..._markdown.bans import label_over
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Document, Kind
from ..._markdown.outline import section_at
from ..._system.environment import is_below
from ..._text import limits
from ..._text.display import one_line
from ..._text.errors import Refusal
from ..._text.secrets import masked
from ..forgotten.recognising import tier_of
from ..meaning.reading import meaning_of
from ..search.related import RelatedIndex
from .standing import Verdicts, facts_in
from .verdict import ANSWERED, Ruling, path_of

_FACTS_PER_BATCH = 40
_CHARACTERS_PER_BATCH = 60_000
_ID_LENGTH = 12
_RELATED_SENT = 3
_CONTEXT_CHARACTERS = 300


def _object(required: Sequence[str], **properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


_TEXT, _NUMBER = {"type": ["string", "null"]}, {"type": "integer"}
_EVIDENCE = [
    _object(["path", "quote"], path=_TEXT, line=_NUMBER, quote=_TEXT),
    _object(["absent"], absent=_TEXT, under=_TEXT),
    _object(["files", "count"], files=_TEXT, count=_NUMBER),
]
_VERDICT = _object(
    ["id", "verdict"],
    id={"type": "string"},
    verdict={"type": "string", "enum": ANSWERED},
    reason=_TEXT,
    evidence={"type": "array", "items": {"anyOf": _EVIDENCE}},
    fix=_TEXT,
    other=_TEXT,
)
SCHEMA = _object(["verdicts"], verdicts={"type": "array", "items": _VERDICT})


class Batch(NamedTuple):
    prompt: str
    facts: dict[str, AnyFact]  # By their IDs.


def id_of(verdicts: Verdicts, place: AnyFact) -> str:
    """Made from the masked text, so that nobody can try guesses at a secret against it."""
    return digest((verdicts.name_of(place).file, " ".join(masked(place.fact.text).split())))[:_ID_LENGTH]


def waiting_facts(items: Sequence[Waiting]) -> list[AnyFact]:
    return [Place(item, fact) for item in items if not item.proposal.is_skill for fact in item.change.facts]


def startup_facts(snapshot: Snapshot, agent: Agent) -> list[AnyFact]:
    """With the changes that wait for that agent."""
    sent = [file for file in agent.files if file.is_sent]
    return [*facts_in(sent), *waiting_facts(snapshot.waiting(agent))]


def all_facts(snapshot: Snapshot) -> list[AnyFact]:
    """What loads at startup first, for when only some are asked about."""
    files = sorted(snapshot.files, key=lambda file: not file.is_sent)
    return [*facts_in(files), *waiting_facts(snapshot.waiting())]


def open_among(verdicts: Verdicts, facts: Sequence[AnyFact], again: bool = False) -> list[AnyFact]:
    """Each once, and without those that are too long to send. With `again`, also those that have a verdict."""
    first: dict[object, AnyFact] = {}
    for place in facts:
        if len(place.fact.text) <= limits.SHOWN_CHARACTERS:
            first.setdefault(verdicts.name_of(place), place)
    distinct = list(first.values())
    standings = zip(distinct, verdicts.of_all(distinct), strict=True)
    return [place for place, now in standings if again or now is None or now.ruling is Ruling.LAPSED]


def batches_of(
    verdicts: Verdicts, facts: Sequence[AnyFact], agent: Agent, checkpoint: Callable[[], None] = lambda: None
) -> list[Batch]:
    """Of about equal size. Related facts come only from what `agent` reads anyway, and from the facts' own files."""
    snapshot = verdicts.snapshot
    _ = snapshot.known_secrets
    allowed = {file.content.path for file in agent.files} | {path_of(snapshot, place) for place in facts}
    index = RelatedIndex([file for file in snapshot.files if file.content.path in allowed], checkpoint)
    if facts:
        index = index.with_meaning(meaning_of(snapshot, (place.fact.text for place in facts), lambda _: checkpoint()))
    size = math.ceil(len(facts) / math.ceil(len(facts) / _FACTS_PER_BATCH)) if facts else 0
    groups: list[dict[str, tuple[AnyFact, str]]] = []
    characters = 0
    for place in facts:
        checkpoint()
        line = _as_data(_described(verdicts, place, index))
        if not groups or len(groups[-1]) == size or characters + len(line) > _CHARACTERS_PER_BATCH:
            groups.append({})
            characters = 0
        groups[-1][id_of(verdicts, place)] = place, line
        characters += len(line)
    opening = Path(__file__).with_name("prompt.txt").read_text("utf-8")
    return [
        Batch("\n".join([opening, *(line for _, line in group.values()), ""]), {i: group[i][0] for i in group})
        for group in groups
    ]


def _described(verdicts: Verdicts, place: AnyFact, index: RelatedIndex) -> dict[str, object]:
    snapshot, fact = verdicts.snapshot, place.fact
    tier = tier_of(snapshot, place.waiting) if place.waiting else place.tier
    path, root = path_of(snapshot, place), verdicts.code.root
    is_in_project = tier is Tier.PROJECT and is_below(path, root)
    related = [each.located for each in index.related(fact.text)[:_RELATED_SENT]]
    stands_in = list(_standing_in(place))
    return {
        "id": id_of(verdicts, place),
        "file": masked(verdicts.name_of(place).file if is_in_project else f"{tier} memory, {path.name}"),
        "heading": _joined(" > ".join(s.trail) for d, f in stands_in if (s := section_at(d, f.start))),
        "under": _joined(block.text for document, twin in stands_in for block in _governing(document, twin)),
        "text": masked(fact.text),
        "related": [
            {"id": id_of(verdicts, each), "tier": each.tier, "text": one_line(each.fact.text, _CONTEXT_CHARACTERS)}
            for each in related
        ],
    }


def _standing_in(place: AnyFact) -> Iterator[tuple[Document, Block]]:
    """Each spot that its file has it in; for a waiting fact, that it would have."""
    if place.waiting is None:
        document = place.file.document
    else:
        proposal, change = place.waiting
        try:
            texts = [new for path, _, new in proposal.preview([change]) if path == change.path]
        except Refusal:
            texts = []
        document = MARKDOWN.parse(next(filter(None, texts), change.added))
    return ((document, twin) for twin in document.by_key.get(place.fact.key, ()) if twin.text == place.fact.text)


def _governing(document: Document, fact: Block) -> Iterator[Block]:
    """Its ban, its lead-in, its parent and its table's head."""
    if (label := label_over(document, fact.start)) and label.block.is_fact:
        yield label.block
    if lead_in := document.lead_ins.get(fact.start):
        yield lead_in
    if fact.parent in document.by_start:
        yield document.by_start[fact.parent]
    above = (document.by_start[line] for line in range(fact.start - 1, -1, -1) if line in document.by_start)
    if fact.kind is Kind.ROW:
        yield from islice((block for block in above if block.kind is Kind.TABLE_HEAD), 1)
    elif fact.kind is Kind.CODE:
        yield from (block for block in islice(above, 1) if block.kind is Kind.PARAGRAPH)


def _joined(texts: Iterable[str]) -> str:
    return "; ".join(one_line(text, _CONTEXT_CHARACTERS) for text in list(dict.fromkeys(texts))[:_RELATED_SENT])


def _as_data(fields: dict[str, object]) -> str:
    """An agent would attach the file that `@path` names, or load the skill that `$name` does."""
    line = json.dumps({name: value for name, value in fields.items() if value}, ensure_ascii=False)
    return re.sub(r"[@$\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", line)
