"""Recognise a fact in any text that memdeck or an agent stores, for when it must not be kept even there."""

from collections.abc import Sequence
from pathlib import Path

from ..._agents import AGENTS
from ..._compare.echoes import echo_in
from ..._compare.words import phrase
from ..._markdown.document import Block, Kind, parse
from ..._markdown.front_matter import field_of
from ..._markdown.matching import code_key, same_key
from ..._text.secrets import secret_values
from ..._text.secrets.judging import is_plain_word
from ..._text.secrets.redaction import given_as_passwords
from ..forgotten.stored import FORGOTTEN, Forgotten, entries_in


class Unwanted:
    """Facts to erase, and their secrets. A secret counts on its own, since its fact may have had other words."""

    def __init__(self, facts: Sequence[str]) -> None:
        self.texts = {text.strip() for text in facts}
        self.keys = {key(text) for text in facts for key in (same_key, code_key)}
        self.secrets = {secret for text in facts for secret in secret_values(text)}
        self._phrases = {phrase(text) for text in facts} - {"  "}

    def has_secret(self, text: str) -> bool:
        present = {secret for secret in self.secrets if secret in text}
        return not all(map(is_plain_word, present)) or bool(
            given_as_passwords(present, text) or self._typed_secrets_in(text)
        )

    def learn_from(self, text: str) -> None:
        self.secrets |= self._typed_secrets_in(text)

    def _typed_secrets_in(self, text: str) -> set[str]:
        """A password that was typed alone has no shape of its own. In a URL it has."""
        return self.texts & secret_values(text) if any(typed in text for typed in self.texts) else set()

    def are_mentioned(self, text: str) -> bool:
        """Whether the text has one, even within another fact. That is enough to name a place, but not to erase."""
        spelled = phrase(text)
        return self.has_secret(text) or any(words in spelled for words in self._phrases)

    def are_in(self, path: Path, text: str) -> bool:
        """Whether the text holds one whole. `text` is what the file at `path` has or had, in any agent's format."""
        if self.has_secret(text):
            return True
        readings = [text, *(reading for agent in AGENTS.values() for reading in agent.as_markdown(path, text))]
        if path.parent.name == FORGOTTEN and any(map(self.are_listed, entries_in(text))):
            return True
        return any(map(self._has_fact, readings))

    def are_listed(self, entry: Forgotten) -> bool:
        return not self.keys.isdisjoint(entry.keys) or self.has_secret(entry.text) or self._has_fact(entry.text)

    def _has_fact(self, markdown: str) -> bool:
        document = parse(markdown)
        return not self.keys.isdisjoint(document.by_key) or any(map(self._is_echo, document.blocks))

    def _is_echo(self, block: Block) -> bool:
        if block.kind is Kind.FRONT_MATTER:
            return bool(echo_in(field_of(f"{block.text}\n", "description"), self.keys))
        return ".md" in block.text and bool(echo_in(block.text, self.keys))
