"""What an agent's startup text is made of, by size."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..._agents.agent import Agent
from ..._agents.memory import MemoryFile, Role, Tier
from ..._core.snapshot import Snapshot
from ..._disk.plan import Plan, files_after
from ..._markdown.outline import Section, outline, subsections
from ..._text.tokens import estimate


class Part(NamedTuple):
    """A file, one of its sections with its subsections, or the description that is sent in its place."""

    file: MemoryFile
    section: Section | None
    characters: int
    tokens: int

    @property
    def title(self) -> str:
        return self.section.title if self.section else self.file.path.name

    @property
    def kind(self) -> str:
        if self.section:
            return "section"
        return "file" if self.file.is_sent else "description"


def file_parts(agent: Agent) -> list[Part]:
    """The files and the descriptions, the largest first. The agent's own lines around them are in no part."""
    parts = (_part(file, None, _sent(agent, file) if file.is_sent else [file.description]) for file in agent.files)
    return ranked([part for part in parts if part.characters])


def section_parts(agent: Agent, file: MemoryFile) -> list[Part]:
    """In the file's order. For a file that does not load at startup, by all of its text."""
    lines = _sent(agent, file) if file.is_sent else file.document.lines
    sections = [] if file.role is Role.DERIVED else outline(file.document)
    return [_part(file, section, lines[section.start : section.stop]) for section in sections]


def ranked(parts: Sequence[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: -part.tokens)


def by_tier(files: Sequence[Part]) -> dict[Tier, list[Part]]:
    """The largest tier first."""
    tiers: dict[Tier, list[Part]] = {}
    for part in files:
        tiers.setdefault(part.file.tier, []).append(part)
    return dict(sorted(tiers.items(), key=lambda item: -sum(part.tokens for part in item[1])))


def ranked_below(agent: Agent, file: MemoryFile, is_unfolded: Callable[[Section], bool]) -> Iterator[tuple[int, Part]]:
    """The file's sections with their depth: the largest first, each followed by its own if it is unfolded."""
    parts = {part.section: part for part in section_parts(agent, file) if part.characters and file.is_sent}

    def below(parent: Section | None, depth: int) -> Iterator[tuple[int, Part]]:
        for part in ranked([parts[each] for each in subsections(file.document, parent) if each in parts]):
            yield depth, part
            if part.section and is_unfolded(part.section):
                yield from below(part.section, depth + 1)

    return below(None, 0)


def tokens_after(snapshot: Snapshot, plan: Plan, agent: Agent) -> int:
    return snapshot.imagining(files_after(plan.steps)).agent(agent.name).startup_tokens


def _sent(agent: Agent, file: MemoryFile) -> list[str]:
    """A file that loads twice costs twice."""
    times = agent.times_sent(file)
    return [line * times for line in agent.sent_lines(file)]


def _part(file: MemoryFile, section: Section | None, lines: Sequence[str]) -> Part:
    text = "".join(lines)
    return Part(file, section, len(text), estimate(text))
