"""JSON and YAML from files that anyone may have written."""

import json
import re
from typing import Any

from . import limits

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_STRING_OR_COMMENT = _STRING + r"|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_NOT_TEXT = r"(?i)true|false|yes|no|on|off|null|\d[\d_.e-]*|0[xob]\w+"  # To YAML, unless it is in quotes.
_UNPRINTABLE = r"[\x7f-\x9f\ufffe\uffff]"


class InvalidYaml(ValueError):
    def __init__(self, line: int, problem: str | None) -> None:
        super().__init__(f"it is not valid YAML (line {line}: {problem})")
        self.line = line
        self.problem = problem


def json_object(text: str, comments: bool = False, trailing_commas: bool = False) -> dict[str, Any]:
    """Raises ValueError with the cause."""
    if comments and ("//" in text or "/*" in text):
        text = re.sub(_STRING_OR_COMMENT, lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    if trailing_commas:
        text = re.sub(rf"{_STRING}|,(?=\s*[}}\]])", lambda match: match[1] or " ", text)
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON (line {error.lineno}: {error.msg})") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError("it does not hold a JSON object")
    return value


def json_or_empty(text: str | bytes) -> dict[str, Any]:
    """The object in the text; empty if it holds none."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def yaml_mapping(text: str, typed: bool = False) -> dict[str, Any]:
    """Raises ValueError with the cause. Unless `typed`, every scalar stays text, so `no` is not False."""
    import yaml  # Late: it spares `list` 15 ms of 120.

    if len(text) > limits.YAML_CHARACTERS:
        raise ValueError(f"its YAML is longer than {limits.YAML_CHARACTERS:,} characters, memdeck's limit")
    try:
        if "*" in text and sum(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)) > limits.YAML_ALIASES:
            raise ValueError(f"its YAML has more than {limits.YAML_ALIASES} aliases, memdeck's limit")
        value = yaml.load(text, yaml.SafeLoader if typed else yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        raise InvalidYaml(error.problem_mark.line + 1 if error.problem_mark else 1, error.problem) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"it is not valid YAML ({type(error).__name__})") from None
    if value and not isinstance(value, dict):
        raise ValueError("it does not hold a YAML mapping")
    return value or {}


def yaml_scalar(text: str) -> str:
    """On one line, and in quotes unless it is plain words."""
    text = " ".join(text.split())
    if re.fullmatch(r"\w[\w ,.()/'-]*", text) and not re.fullmatch(_NOT_TEXT, text):
        return text
    return re.sub(_UNPRINTABLE, lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def as_toml(table: dict[str, Any]) -> str:
    def pairs(inner: dict[str, Any]) -> list[str]:
        return [f"{written(key)} = {written(value)}" for key, value in inner.items()]

    def written(value: Any) -> str:
        if isinstance(value, dict):
            return f"{{{', '.join(pairs(value))}}}"
        if isinstance(value, list):
            return f"[{', '.join(map(written, value))}]"
        return json.dumps(value, ensure_ascii=False, default=str)

    return "".join(f"{pair}\n" for pair in pairs(table))


def lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def string(value: Any) -> str:
    return value if isinstance(value, str) and "\0" not in value else ""


def strings(value: Any) -> list[str]:
    """A setting that is a string or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if string(item)]


def require_version(mapping: dict[str, Any], known: int) -> None:
    """For a file that people write by hand, where a missing version means the first. Raises ValueError."""
    version = str(mapping.get("version", 1))
    if not version.isdecimal() or not 1 <= int(version) <= known:
        raise ValueError(f"its version is {version[:20]}, and this memdeck knows up to {known}")
