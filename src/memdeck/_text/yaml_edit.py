"""Change one setting in a YAML file that a person keeps, and leave every other character as it is.

The parser says where each value lies. A round trip, even through ruamel.yaml, would change indentation and line ends.
The text has to be valid already. Values are given as YAML, on one line.
"""

import yaml

from .encoding import newline_of, terminated


def with_value(text: str, key: str, value: str) -> str:
    node = _value_of(text, key)
    if node is None:
        return _with_setting(text, f"{key}: {value}", f"{key}: {value}")
    start, end = node.start_mark.index, node.end_mark.index
    return f"{text[:start]}{' ' if start == end else ''}{value}{text[end:]}"


def with_item(text: str, key: str, item: str) -> str:
    """It goes first in the list, where the parser's marks are exact."""
    node, newline = _value_of(text, key), newline_of(text)
    if node is None:
        return _with_setting(text, f"{key}: [{item}]", f"{key}:{newline}  - {item}")
    start, end = node.start_mark.index, node.end_mark.index
    if not node.value:
        rest, line_end, below = text[end:].partition(newline)
        return f"{text[:start].rstrip(' ')}{rest}{newline}  - {item}{line_end or newline}{below}"
    if text[start] == "[":
        return f"{text[: start + 1]}{item}, {text[start + 1 :]}"
    dash = text.rindex("-", 0, node.value[0].start_mark.index)
    line_start = text.rfind("\n", 0, dash) + 1
    return f"{text[:dash]}- {item}{newline}{text[line_start:]}"


def settings_in(text: str) -> list[tuple[yaml.Node, yaml.Node]]:
    """Each key at the top and its value, with their places in the text."""
    root = yaml.compose(text, yaml.BaseLoader)
    return root.value if isinstance(root, yaml.MappingNode) else []


def _value_of(text: str, key: str) -> yaml.Node | None:
    return next((value for name, value in reversed(settings_in(text)) if name.value == key), None)


def _with_setting(text: str, in_braces: str, on_its_own: str) -> str:
    root = yaml.compose(text, yaml.BaseLoader)
    if isinstance(root, yaml.MappingNode) and root.flow_style:
        at = root.start_mark.index + 1
        return f"{text[:at]}{in_braces}, {text[at:]}"
    return terminated(text) + on_its_own + newline_of(text)
