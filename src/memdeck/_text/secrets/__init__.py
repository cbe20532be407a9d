"""Find credentials in text, and mask them.

The rules are our own, since detect-secrets 1.5.0 did worse on made-up lines that neither was tuned on: it found 27 of
65 secrets where these found 35, and raised 16 false alarms in 72 where these raised 8.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain

from .judging import SHORTEST, is_ordinary, is_plain_word
from .labels import labelled
from .places import has_title, placed
from .shapes import Secret, compiled, key_lines, shaped

MASK = "••••••••"
_LONGEST_REMEMBERED = 200
_PART = r"\w{3,}"
_PIECE = 12_000
_REACH_OF_A_LABEL = 1_000

# A password is known by its label, and a table's row, a diff's line or a message shows it without. So the values that
# this process has read are kept, with their lengths by their first characters.
_seen: set[str] = set()
_lengths: dict[str, frozenset[int]] = {}
_harmless: set[int] = set()  # The hashes of the pieces of large files that give nothing away.


def secrets(text: str, known: Collection[str] = ()) -> Iterator[Secret]:
    """Those that the text itself gives away, and the `known` from `remember_secrets`: in order, none within another."""
    tokens = list(shaped(text))
    ends = {token.end for token in tokens}  # A token's prefix says what it is, so its label does not hide that.
    repeated = [each for each in _remembered(text) if text[each.start : each.end] in known] if known else []
    return _merged([*tokens, *(secret for secret in _by_context(text) if secret.end not in ends), *repeated])


def _by_context(text: str) -> Iterator[Secret]:
    lower = _lower(text)
    return chain(labelled(text, lower), placed(text, lower))


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # The one letter that would become two.


def _merged(found: Iterable[Secret]) -> Iterator[Secret]:
    last = None
    for secret in sorted(found, key=lambda secret: secret.start):
        if last and secret.start < last.end:
            last = last._replace(end=max(last.end, secret.end))
            continue
        if last:
            yield last
        last = secret
    if last:
        yield last


def remember_secrets(*texts: str) -> set[str]:
    """Have the secrets of these texts masked wherever they stand. Call it before a text is taken apart.

    Gives those that no other text would hold by chance.
    """
    values = set().union(*map(_worth_remembering, map(_without_harmless_start, texts)))
    for value in values:
        if SHORTEST <= len(value) <= _LONGEST_REMEMBERED:
            _seen.add(value)
            _lengths[value[:SHORTEST]] = _lengths.get(value[:SHORTEST], frozenset()) | {len(value)}
    return {value for value in values if not is_plain_word(value)}


def _without_harmless_start(text: str) -> str:
    """A large file is read in pieces, so that a new line at its end does not have all of it read again."""
    start = 0
    while (end := text.find("\n- ", start + _PIECE) + 1) and _is_harmless(text[start : end + _REACH_OF_A_LABEL]):
        start = end
    return text[start:]


def _is_harmless(piece: str) -> bool:
    if hash(piece) not in _harmless:
        if "PRIVATE KEY" in piece or has_title(piece, _lower(piece)) or any(_by_context(piece)):
            return False
        _harmless.add(hash(piece))
    return True


@lru_cache(maxsize=1024)  # Each change in the inbox is shown against the same file, and each action asks of all files.
def _worth_remembering(text: str) -> set[str]:
    if "PRIVATE KEY" not in text and not any(_by_context(text)):  # A token on its own is recognised anywhere.
        return set()
    values = values_of(text, secrets(text))
    values.update([line for value in values if "\n" in value for line in value.split() if not is_ordinary(line)])
    if words := set(filter(is_ordinary, values)):  # Everywhere only if their own line does not give them away.
        values -= words & {value for line in text.split("\n") for value in values_of(line, _by_context(line))}
    return values | {value.lower() for value in values - words}  # As a key or an anchor made from the text has it.


def _remembered(text: str) -> Iterator[Secret]:
    """As whole words, and not as the name of a folder."""
    for opening in compiled(rf"(?<![A-Za-z0-9/\\])(?=(\S.{{{SHORTEST - 1}}}))").finditer(text) if _seen else ():
        for length in _lengths.get(opening[1], ()):
            start, end = opening.start(), opening.start() + length
            if end <= len(text) and text[start:end] in _seen and not compiled("[A-Za-z0-9]").match(text, end):
                yield Secret("a secret that is named elsewhere", start, end)


def values_of(text: str, found: Iterable[Secret]) -> set[str]:
    # A closing underscore may be emphasis, which the same secret elsewhere lacks.
    return {text[start:end].strip().rstrip("_") for _, start, end in found}


def secret_values(text: str) -> set[str]:
    """The secrets in the text, also those that are known from the text that this was taken from."""
    return values_of(text, _merged(chain(secrets(text), _remembered(text))))


def hidden_spans(text: str) -> Iterator[Secret]:
    return _merged(chain(secrets(text), _remembered(text), key_lines(text)))


def masked(text: str, mask: Callable[[str], str] = lambda _: MASK) -> str:
    pieces, at = [], 0
    for _, start, end in hidden_spans(text):
        pieces += [text[at:start], mask(text[start:end])]
        at = end
    return "".join([*pieces, text[at:]])


def masked_remark(remark: str, values: Iterable[str]) -> str:
    """Mask a sentence about a text with these secret values, where it quotes even a number or word from them."""
    parts = {part for value in values for part in re.findall(_PART, value.lower())}
    return re.sub(_PART, lambda word: MASK if word[0].lower() in parts else word[0], masked(remark))


def start_of(text: str, length: int) -> str:
    """At most so many characters, and no piece of a secret, which would no longer be recognised."""
    if len(text) <= length:
        return text
    spans = hidden_spans(text[: length + _LONGEST_REMEMBERED])
    return text[: next((start for _, start, end in spans if start < length < end), length)]
