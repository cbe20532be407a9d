"""How Codex CLI, which is written in Rust, trims text and cuts it by the byte."""

from ..._text.encoding import split_lines

# Python's strip() also takes U+001C to U+001F.
_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def trimmed(text: str) -> str:
    return text.strip(_SPACE)


def leading_space(text: str) -> str:
    return text[: len(text) - len(text.lstrip(_SPACE))]


def line_after(text: str) -> int:
    """The number of the line that holds whatever follows `text`."""
    return len(split_lines(f"{text}.")) - 1
