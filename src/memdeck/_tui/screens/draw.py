"""The names, marks and glyphs that every screen shares."""

from pathlib import Path

from ..._agents.memory import MemoryFile, Role, Status, Tier
from ..._core.place import FileFact
from ..._core.snapshot import Snapshot
from ..._features.checks.finding import Finding
from ..._markdown.outline import Section
from ..._text.display import short_path
from ..._text.secrets import masked
from ..widgets.lines import Line, Span
from ..widgets.stylers import sharing_words_with

GLYPHS = {
    Status.LOADED: ("●", "added"),
    Status.IMPORTED: ("↳", "added"),
    Status.IN_PROMPT: ("●", "added"),
    Status.ON_DEMAND: ("◐", "accent"),
    Status.NOT_LOADED: ("○", "muted"),
}
SIGN_ROLES = {"+": "added", "-": "removed", "~": "warning", "!": "alert", "?": "accent"}
MARK: Span = ("✓ ", "heading")
FLAG: Span = ("▲ ", "warning")
BEHIND: Span = ("↻ ", "warning")
_LONGEST_NAME = 14
_NEAR_THE_CUT = 0.9


def name_of(snapshot: Snapshot, file: MemoryFile) -> str:
    """As short as is clear within its tier."""
    if file.role is Role.SKILL or file.tier is Tier.EXTENSION:
        return f"{file.path.parent.name}/{file.path.name}"
    main = snapshot.agent(file.agent).main_path(file.tier) if file.tier is not Tier.PROJECT else None
    if file.tier is Tier.PROJECT and file.path.parent in snapshot.project.parents:
        return "../" * (len(snapshot.project.parts) - len(file.path.parent.parts)) + file.path.name
    return short_path(file.path, snapshot.env.home, *([main.parent] if main else []), snapshot.project)


def finding_line(finding: Finding) -> Line:
    return Line(f"{finding.rule}: {finding.message}", "warning", [FLAG])


def short_name(path: Path) -> str:
    """Notes have long names, which would leave a narrow row no room for its text."""
    name = masked(path.name)
    return name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"


def _telling_name(snapshot: Snapshot, file: MemoryFile) -> str:
    """With as many folders as tell it from the other files of its name. The project's own needs none."""
    *folders, name = file.path.parts
    alike = {each.path.parts[:-1] for each in snapshot.files if each.path.name == name and each.path != file.path}
    if file.tier is not Tier.PROJECT:
        return f"{file.tier} {short_name(file.path)}" if file.tier is Tier.GLOBAL and alike else short_name(file.path)
    depth = 0
    while file.path.parent != snapshot.project and depth < len(folders) and alike:
        depth += 1
        alike = {other for other in alike if list(other[-depth:]) == folders[-depth:]}
    return "/".join([*folders[len(folders) - depth :], short_name(file.path)])


def related_line(snapshot: Snapshot, related: FileFact, to: str) -> Line:
    file, fact = related
    gutter = [("≈ ", "accent"), (f"{_telling_name(snapshot, file)}:{fact.start + 1} ", "muted")]
    return Line(fact.text, "text", gutter, styler=sharing_words_with(to), most_rows=2)


def choice_line(where: str, is_selected: bool, locked: str, doubt: str) -> Line:
    """A place with its checkbox, and why it is not selected."""
    box = ("[x] ", "alert") if is_selected else ("[ ] ", "muted")
    why = f"left alone: {locked}" if locked else doubt
    gutter = [(" -  ", "muted") if locked else box]
    return Line(where, "strong" if is_selected else "muted", gutter, [(why, "warning")], wraps=False, keeps_end=True)


def section_lead(section: Section, is_marked: bool, is_unfolded: bool) -> Span:
    if is_marked:
        return MARK
    if section.has_subsections:
        return "▾ " if is_unfolded else "▸ ", "muted"
    return "· ", "muted"


def gauge_span(file: MemoryFile) -> Span:
    """Quiet until the cut is near."""
    assert file.gauge is not None
    if file.gauge.share > 1:
        return f"{file.gauge} ", "alert"
    return f"{file.gauge} ", "warning" if file.gauge.share >= _NEAR_THE_CUT else "muted"


def place_name(snapshot: Snapshot, file: MemoryFile) -> str:
    agent = f"{file.agent} " if len(snapshot.agents) > 1 else ""
    return f"{agent}{file.tier} {snapshot.short(file.path) if file.tier is Tier.PROJECT else file.path.name}"


def place_in(project: Path, file: MemoryFile) -> str:
    """Of another project's file."""
    return f"{project.name} · {file.agent} {file.path.name}"
