"""Which prompt a proposal came from. No transcript says so, and a weak guess is worse than none."""

import re

from ..._compare.terms import terms
from ..._markdown.document import parse

_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")


def says_most_of(prompt: str, proposed: str) -> bool:
    """Whether one sentence of the prompt has more than half of the terms of a proposed fact, and at least two.

    A long prompt, such as a pasted log, has many of them by chance, though not in one sentence.
    The bar was chosen on the 30 model-labelled facts of tests/features/origins/guesses.toml. It passes 23 of their own
    prompts and 3 that only share words; any shared word passed 29 and 30. Real chats were not measured.
    """
    sentences = [set(terms(sentence)) for sentence in _SENTENCE_END.split(prompt)]
    facts = [set(terms(fact.text)) for fact in parse(proposed).facts] or [set(terms(proposed))]
    return any(len(fact & sentence) > max(len(fact) / 2, 1) for fact in facts for sentence in sentences)
