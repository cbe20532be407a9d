"""A text of memdeck's own state without some facts and their secrets, and with everything else that it had."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..._agents import AGENTS
from ..._agents.parts import FactsToErase
from ..._compare.echoes import echo_in
from ..._core import offers
from ..._core.store.history import digest
from ..._markdown.dialect import MARKDOWN
from ..._markdown.document import Block, Document, Kind, parse
from ..._markdown.front_matter import field_of, with_field
from ..._markdown.matching import same_key
from ..._markdown.splice import Splice, removals, spliced
from ..._text.encoding import split_lines
from ..._text.secrets import MASK
from ..._text.secrets.redaction import REDACTED, Redaction
from ..checks.dismissals import DISMISSED, is_about
from ..forgotten.stored import FORGOTTEN, Forgotten, without_entries
from ..verify.stored import holds_verdicts, without_verdicts
from ..verify.verdict import Verdict, hashed_fact
from .unwanted import Unwanted

_NOT_MARKDOWN = (".patch", ".json", ".yaml")
_QUOTED = re.compile("“([^“”]*)”")


class Scrubber:
    """Takes unwanted facts out whole. Other text that holds one of their secrets stays, with a word in its place."""

    def __init__(self, unwanted: Unwanted) -> None:
        self._unwanted = unwanted
        self._redacted = Redaction([*unwanted.secrets, *map(hashed_fact, unwanted.texts)])
        self._hashes = {*map(hashed_fact, unwanted.texts), *map(digest, unwanted.keys)}

    def text(self, path: Path, text: str, present: str = "") -> str:
        """The file's text, scrubbed.

        `present` is what the file has from now on. A fact that it keeps stays, or no undo would fit it.
        """
        if path.parent.name == FORGOTTEN:
            return self._redacted(without_entries(text, self.unlists))
        if offers.holds_offers(path):
            return self._without_offers(path, text)
        if holds_verdicts(path):
            return self._redacted(without_verdicts(text, self._tells_of_them))
        if path.parent.name == DISMISSED and is_about(path, text, self._unwanted.texts):
            return ""  # Its name is a hash, by which a guess at the secret could be tried.
        for agent in AGENTS.values():
            text = agent.without(path, text, FactsToErase(self._unwanted.texts, self._lines_in, present))
        if path.suffix not in _NOT_MARKDOWN and self._unwanted.are_in(path, text):
            kept = set(split_lines(present))
            text = self._without_echoes(self._without_facts(parse(text), kept), kept)
        return self._redacted(text)

    def _without_offers(self, path: Path, text: str) -> str:
        try:
            stored = offers.unpacked(text)
        except ValueError:
            return self._redacted(text)

        def scrubbed(markdown: str) -> str:
            return self.text(path.with_suffix(".md"), markdown)

        left = [
            offer._replace(
                text=rest,
                pointer=scrubbed(offer.pointer),
                headings=tuple(map(self._redacted, offer.headings)),
                leads=tuple(scrubbed(lead) or f"- {REDACTED}" for lead in offer.leads),
            )
            for offer in stored.offers
            if (rest := scrubbed(offer.text)) == offer.text or parse(rest).facts
        ]
        return text if left == stored.offers else offers.packed(stored._replace(offers=left)) if left else ""

    def unlists(self, entry: Forgotten) -> bool:
        return self._unwanted.are_listed(entry) or self._unwanted.are_mentioned(entry.text)

    def _tells_of_them(self, verdict: Verdict) -> bool:
        hashes = (verdict.fact.text_hash, verdict.key_hash, verdict.other and verdict.other.text_hash)
        texts = [verdict.reason, verdict.fix, *(str(part) for item in verdict.evidence for part in item)]
        return not self._hashes.isdisjoint(hashes) or self._unwanted.are_mentioned("\n".join(texts))

    def label(self, label: str) -> str:
        return self._redacted(_QUOTED.sub(lambda quote: "“…”" if self._is_quoted(quote[1]) else quote[0], label))

    def _is_quoted(self, quote: str) -> bool:
        opening = re.split(f"{MASK[0]}|…$", quote)[0]
        if opening == quote or not opening:
            return same_key(quote) in self._unwanted.keys
        return any(" ".join(text.split()).startswith(opening) for text in self._unwanted.texts)

    def _doomed(self, document: Document) -> list[Block]:
        return document.facts_with(self._unwanted.keys)

    def _lines_in(self, markdown: str) -> set[int]:
        return {line for block in self._doomed(parse(markdown)) for line in range(block.start, block.end)}

    def _without_facts(self, document: Document, kept: set[str]) -> str:
        doomed = [block for block in self._doomed(document) if not kept.issuperset(_own_lines(document, block))]
        lines = {line for block in doomed for line in range(block.start, block.end)}
        # Without their parent, the fact above would adopt its children.
        parents = [b for b in doomed if any(child.start not in lines for child in document.children(b))]
        gone = removals(document.lines, [block for block in doomed if block not in parents])
        emptied = [MARKDOWN.reword(document, block, REDACTED) for block in parents]
        return spliced(document.lines, sorted([*gone, *emptied]))

    def _without_echoes(self, text: str, kept: set[str]) -> str:
        document, splices = parse(text), []
        for block in (block for block in document.blocks if not kept.issuperset(_own_lines(document, block))):
            if block.kind is Kind.FRONT_MATTER:
                source = "".join(_own_lines(document, block))
                if description := self._without_echo(field_of(source, "description")):
                    splices.append(Splice(block.start, block.end, with_field(source, "description", description)))
            elif block.is_fact and ".md" in block.text and (edited := self._without_echo(block.text)):
                splices.append(MARKDOWN.reword(document, block, edited))
        return spliced(document.lines, splices)

    def _without_echo(self, line: str) -> str:
        """Empty if it has none."""
        span = echo_in(line, self._unwanted.keys)
        return line[: span[0]] + REDACTED + line[span[1] :] if span else ""


def _own_lines(document: Document, block: Block) -> Sequence[str]:
    return document.lines[block.start : block.end]
