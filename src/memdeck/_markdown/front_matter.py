"""The YAML at the top of a Markdown file."""

import re
from typing import Any

from .._text import limits
from .._text.encoding import split_lines
from .._text.structured import string, yaml_mapping, yaml_scalar
from .document import front_matter_length


def split_front_matter(text: str) -> tuple[str, str]:
    """The YAML between the rules, and the text after them."""
    if not text.startswith("---"):
        return "", text
    lines = split_lines(text)
    length = front_matter_length(lines)
    return "".join(lines[1 : max(length - 1, 0)]), "".join(lines[length:])


def front_matter(text: str) -> dict[str, Any]:
    """Models often write front matter that is not YAML; then its plain `key: value` lines count."""
    source = split_front_matter(text)[0]
    try:
        return yaml_mapping(source) if source else {}
    except ValueError:
        pairs = re.findall(r"(?m)^[ \t]*([\w-]+)[ \t]*:(.*)$", source[: limits.YAML_CHARACTERS])
        return {name: value.strip().strip("\"'") for key, value in pairs for name in (key, key.lower())}


def field_of(text: str, key: str) -> str:
    """On one line; empty if there is none."""
    return " ".join(string(front_matter(text).get(key)).split())


def with_field(text: str, key: str, value: str) -> str:
    """Only the lines of that field change. A field that is not there is not added.

    They are found without a parser, since the front matter may not be YAML.
    """
    body = split_front_matter(text)[1]
    head = text[: len(text) - len(body)]
    field = rf"(?m)^{key}[ \t]*:[^\r\n]*((?:\r?\n)+[ \t]+[^\r\n]*)*"
    return re.sub(field, lambda _: f"{key}: {yaml_scalar(value)}", head, count=1) + body
