"""The remedies that change a few characters of a line."""

import re
from collections.abc import Mapping, Sequence

from ...._agents.memory import MemoryFile, Role, Tier
from ...._markdown.splice import Splice
from ...._system.paths import SEPARATORS, folder_pattern, slashed
from ...._text.display import count, first_few, strip_unseen
from ...._text.encoding import split_lines
from ...._text.errors import Outdated
from ...writing.action import Action
from ..finding import Finding, Remedy

LINE_REMEDIES = (
    Remedy.STRIP,
    Remedy.BACKTICKS,
    Remedy.ESCAPE,
    Remedy.IMPORT,
    Remedy.NEW_PATH,
    Remedy.NEW_VERSION,
    Remedy.NEW_NUMBER,
    Remedy.RENAME_KEY,
)
# A longer path below a folder is judged by itself, unless it is a pattern.
_ENDS_PATH = r"(?![\w-]|\.\w|/[\w.\[(@-]++(?![<{$]|\*(?!\*)))"


def mend_lines(action: Action, file: MemoryFile, by_line: dict[int, list[Finding]]) -> None:
    lines = action.document(file).lines
    splices = []
    for number, findings in sorted(by_line.items()):
        if number >= len(lines) or any(slashed(each.subject) not in slashed(lines[number]) for each in findings):
            raise Outdated(f"{file.path} has changed since it was checked.")
        splices.append(Splice(number, number + 1, _mended(action, lines[number], findings)))
    action.splice(file, splices)


def _mended(action: Action, line: str, findings: Sequence[Finding]) -> str:
    """All at once, so that one replacement is never taken for another's subject."""
    swaps = sorted((f for f in findings if f.remedy is not Remedy.STRIP), key=lambda f: -len(f.subject))
    if swaps:
        replacements = {slashed(finding.subject): finding for finding in swaps}
        pattern = "|".join(_pattern(action, finding) for finding in swaps)
        line = re.sub(pattern, lambda match: _replacement(replacements, match[0]), line, flags=re.ASCII)
    for finding in findings:
        if finding.remedy is Remedy.STRIP:
            line = strip_unseen(line, set(finding.replacement))
    return line


def _replacement(by_subject: Mapping[str, Finding], written: str) -> str:
    """A path that was written with backslashes keeps them."""
    finding = by_subject.get(slashed(written)) or by_subject[slashed(written).removeprefix("./")]
    return (
        finding.replacement
        if written in (finding.subject, f"./{finding.subject}")
        else finding.replacement.replace("/", "\\")
    )


def _pattern(action: Action, finding: Finding) -> str:
    """Whole words only, and not one that has its backticks already."""
    subject = re.escape(finding.subject)
    if finding.remedy is Remedy.RENAME_KEY:
        return f"^{subject}(?=:)"
    if finding.remedy is Remedy.NEW_VERSION:  # It stands once in its fact.
        return subject
    if finding.remedy is Remedy.NEW_NUMBER:
        return whole_number(finding.subject)
    if finding.remedy is not Remedy.NEW_PATH:
        return rf"(?<!\S){subject}(?![\w-]|[./]\w)"
    root, subject = folder_pattern(action.snapshot.top), subject.replace("/", f"[{SEPARATORS}]")
    if finding.replacement.startswith("../"):
        subject = rf"(?:\.[{SEPARATORS}])?{subject}"
    is_a_word = not re.search(r"[./]", finding.subject)  # As `docs` is, which the line may use as one too.
    ending = f"(?=[{SEPARATORS}`)])" if is_a_word else ""
    return rf"(?:(?<={root})|(?<![\w.-])(?<!\w[{SEPARATORS}])(?<!\.\.[{SEPARATORS}])){subject}{ending}{_ENDS_PATH}"


def whole_number(text: str) -> str:
    """A pattern that does not find it within a longer number."""
    return rf"(?<!\d)(?<!\d[.,]){re.escape(text)}(?![.,]?\d)"


def warn_of_other_mentions(action: Action, renamed: Sequence[Finding]) -> None:
    """Say where an old path stays: in a record of the past, or in a dismissed finding."""
    pattern = re.compile("|".join({_pattern(action, finding) for finding in renamed}), re.ASCII)
    snapshot = action.snapshot
    left = [
        f"{file.path.name}:{number}"
        for file in snapshot.files
        if file.tier in (Tier.PROJECT, Tier.PRIVATE) and file.role is not Role.LINKED and not file.content.problem
        for number, line in enumerate(split_lines(action.draft.text(file.source) or ""), 1)
        if pattern.search(line)
    ]
    if left:
        action.warn(f"The old path stays on {count(len(left), 'line')} that this does not fix: {first_few(left, 6)}.")
