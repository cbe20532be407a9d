"""An origin in sentences, for both front ends."""

from ..._agents import AGENTS
from ..._text.display import count, day, one_line
from .origin import Origin, Source

_QUOTED_CHARACTERS = 300


def described(origin: Origin) -> list[str]:
    """The first sentence can stand alone."""
    steps = [f"In memdeck on {day(step.time)}: {step.label}." for step in origin.steps]
    if origin.source is Source.MEMDECK:
        return steps
    if origin.time is None:
        return ["Origin unknown."]
    if origin.imported_from:
        return [f"Imported on {day(origin.time)} from {origin.imported_from}."]
    if commit := origin.commit:
        return [f"Committed on {day(origin.time)} by {commit.author}, in {commit.hash[:7]} {_quote(commit.subject)}."]
    title, prompts = AGENTS[origin.agent].title, origin.chat.prompts if origin.chat else []
    if origin.source is Source.PROPOSAL:
        run = f"Proposed on {day(origin.time)} by {title}"
        run += f", from {count(len(origin.chats_read), 'chat')}." if origin.chats_read else "."
        return [run, *(f"A guess at the words behind it: {_quote(last)}" for last in prompts[-1:]), *steps]
    saved = f"Saved on {day(origin.time)} by {title}" + (f", after {_quote(prompts[-1])}" if prompts else ".")
    return [saved, *(f"Before that: {_quote(prompt)}" for prompt in prompts[:-1]), *steps]


def _quote(text: str) -> str:
    return f"“{one_line(text, _QUOTED_CHARACTERS)}”"
