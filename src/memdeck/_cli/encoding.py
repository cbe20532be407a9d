"""How the commands deal with a file that is not UTF-8."""

from __future__ import annotations

import sys

import click

from .._disk.plan import Plan
from .._system.streams import is_terminal
from .._text.encoding import named
from .._text.errors import Refusal

convert_option = click.option(
    "--convert", is_flag=True, help="Convert a file to UTF-8 if its encoding cannot hold the text."
)


def encoding_name(name: str) -> str:
    try:
        named(name).encode("a")
    except (LookupError, ValueError):
        examples = "cp1252, cp1251, shift_jis and gb18030"
        raise click.BadParameter(f"no encoding is named “{name}”. Some are {examples}.") from None
    return name


def question_about_encodings(plan: Plan) -> str:
    """What to ask about its guesses. Refuses if nobody will see the text, since no flag can confirm a guess."""
    if not is_terminal(sys.stdin) or click.get_current_context().params.get("yes"):
        advice = "Nothing was written. Name the encoding with --encoding NAME, or confirm it at a prompt or in the app."
        raise Refusal("\n".join([*plan.guesses, advice]))
    return "Does the text read right? If not, name its encoding with --encoding NAME. Write?"
