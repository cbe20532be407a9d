"""The rules, each as one record. docs/rules.md says what they report."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..finding import LAPSED, UNCHECKED, Finding
from ..gaps import Needs
from ..scope import Scope
from . import (
    came_back,
    damage,
    dead_commands,
    dead_paths,
    dead_symbols,
    duplicates,
    files,
    imports,
    lapsed,
    left_behind,
    old_versions,
    pointers,
    text,
    unchecked,
    unshared,
)


class Rule(NamedTuple):
    name: str  # Settings and dismissals are kept under it, so it must not change.
    rank: int  # The worst is listed first.
    find: Callable[[Scope], Iterator[Finding]]  # Rules that share one share a single run of it.
    needs: Needs
    has_rivals: bool = False  # A problem's places compete: a fix is for the one that the user chooses, not for each.
    marks_subject: bool = False  # A finding's subject is a name in its fact, which the app highlights.
    may_quote: bool = True  # Its messages may hold words of the facts, and so a piece of a secret.


# In the order in which they run.
_RECORDS = (
    Rule("secret", 1, text.check, Needs.TEXT, may_quote=False),
    Rule("hidden-text", 2, text.check, Needs.TEXT),
    Rule("encoding", 3, files.check, Needs.TEXT),
    Rule("over-limit", 6, files.check, Needs.FACTS),
    Rule("over-budget", 7, files.check, Needs.TEXT),
    Rule("shadowed", 16, files.check, Needs.TEXT),
    Rule("ignored-key", 18, files.check, Needs.TEXT),
    Rule("damaged", 4, damage.check, Needs.FACTS),
    Rule("broken-import", 8, imports.check, Needs.FACTS, marks_subject=True),
    Rule("left-behind", 8, left_behind.check, Needs.FACTS),
    Rule("dead-pointer", 15, pointers.check, Needs.FACTS, marks_subject=True),
    Rule("orphan-note", 17, pointers.check, Needs.FACTS),
    Rule("came-back", 9, came_back.check, Needs.FACTS),
    Rule("conflict", 10, duplicates.check, Needs.FACTS, has_rivals=True),
    Rule("duplicate", 21, duplicates.check, Needs.FACTS, has_rivals=True),
    Rule("stub", 19, unshared.check, Needs.FACTS),
    Rule("drifted", 20, unshared.check, Needs.FACTS),
    Rule("dead-command", 12, dead_commands.check, Needs.CODE, marks_subject=True),
    Rule("dead-path", 11, dead_paths.check, Needs.CODE, marks_subject=True),
    Rule("dead-symbol", 13, dead_symbols.check, Needs.CODE, marks_subject=True),
    Rule("old-version", 14, old_versions.check, Needs.CODE, marks_subject=True),
    Rule(LAPSED, 22, lapsed.check, Needs.FACTS),
    Rule(UNCHECKED, 5, unchecked.check, Needs.TEXT),
)
RULES = {rule.name: rule for rule in sorted(_RECORDS, key=lambda rule: rule.rank)}


def finders(scope: Scope) -> list[Callable[[Scope], Iterator[Finding]]]:
    """The functions to run. What could not be looked at is told whichever rules were asked for."""
    return list(dict.fromkeys(rule.find for rule in _RECORDS if rule.name in (*scope.rules, UNCHECKED)))
