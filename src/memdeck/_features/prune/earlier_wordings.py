"""How a fact read before it was reworded, by memdeck or by anyone else."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..._agents import AGENTS
from ..._compare.words import overlap, phrase, words
from ..._markdown.document import Block, parse
from ..._markdown.matching import code_key, same_key
from ..._text.secrets import secret_values

_ALIKE = 0.3
_TELLING_WORD = 4  # Letters.


class Rewrite(NamedTuple):
    """Texts, each with its file's path, before and after one step."""

    old: Sequence[tuple[Path, str]]
    new: Sequence[tuple[Path, str]]
    is_ours: bool  # An action of memdeck's, and not all that happened between two looks.


def earlier_wordings(facts: Sequence[str], rewrites: Sequence[Rewrite]) -> list[str]:
    """The texts that the facts had before these rewrites, which have the latest first."""
    keys = {key(text) for text in facts for key in (same_key, code_key)}
    found: list[str] = []
    openings = set(map(_longest_word, facts))
    for rewrite in rewrites:
        if not any(word in text.lower() for _, text in rewrite.new for word in openings):
            continue
        old, new = _facts_in(rewrite.old), _facts_in(rewrite.new)
        lost = [fact for key, fact in old.items() if key not in new]
        gained = [fact for key, fact in new.items() if key not in old]
        is_one_edit = rewrite.is_ours and len(lost) == len(gained) == 1
        for fact in (fact for fact in gained if fact.key in keys):
            for earlier in _origins(fact.text, lost, is_one_edit):
                found.append(earlier.text)
                keys.add(earlier.key)
                openings.add(_longest_word(earlier.text))
    return found


def is_reworded(text: str, other: str) -> bool:
    """Whether a text typed over another rewords it. Without a word in common, it was a new fact."""
    return _likeness(text, other) > 0


def _origins(text: str, lost: Sequence[Block], is_one_edit: bool) -> Iterator[Block]:
    """The lost facts that were joined into `text`, and the one that it rewords or whose secret it covers up."""
    whole = phrase(text)
    yield from (fact for fact in lost if (part := phrase(fact.text)).strip() and part in whole)
    best = max(lost, key=lambda fact: _likeness(text, fact.text), default=None)
    is_typed_over = best and is_one_edit and (is_reworded(text, best.text) or secret_values(best.text))
    if best and (is_typed_over or _likeness(text, best.text) >= _ALIKE):
        yield best


def _likeness(text: str, other: str) -> float:
    return overlap(_telling_words(text), _telling_words(other))


def _telling_words(text: str) -> frozenset[str]:
    """Any two facts may share "the" and "is"."""
    return frozenset(word for word in words(text) if len(word) >= _TELLING_WORD or not word.encode().isalpha())


def _longest_word(text: str) -> str:
    return max((word for word in words(text) if word.isascii()), key=len, default="")


def _facts_in(texts: Sequence[tuple[Path, str]]) -> dict[str, Block]:
    return {fact.key: fact for path, text in texts for fact in _facts_of(path, text)}


def _facts_of(path: Path, text: str) -> list[Block]:
    readings = [reading for agent in AGENTS.values() if (reading := "\n".join(agent.as_markdown(path, text)))]
    facts = [fact for reading in readings for fact in parse(reading).facts]
    # A line in an agent's own format counts once, as the fact that it holds.
    held = tuple(fact.text for fact in facts)
    return facts + [fact for fact in parse(text).facts if not fact.text.endswith(held)]
