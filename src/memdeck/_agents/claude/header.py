"""Front matter as Claude Code reads it: YAML, after a repair of the commonest slips if it needs one."""

import json
import re
from functools import lru_cache
from typing import Any

from ..._markdown.front_matter import split_front_matter
from ..._text.patterns import on_first_use
from ..._text.structured import string, strings, yaml_mapping
from ..rules import split_patterns

_NOT_TEXT = on_first_use(r"[-+]?[\d.]+|true|false|null|~")


def fields_of(text: str) -> dict[str, Any]:
    """The fields of a file's front matter; empty if they cannot be read."""
    return _parsed(split_front_matter(text.removeprefix("\ufeff"))[0])


@lru_cache(maxsize=2048)  # Without it, each scan of 100 skills takes 50 ms, and the project list scans once a project.
def _parsed(source: str) -> dict[str, Any]:
    for attempt in (source, _repaired(source)) if source else ():
        try:
            return yaml_mapping(attempt)
        except ValueError:
            continue
    return {}


def _repaired(source: str) -> str:
    def quoted(line: re.Match[str]) -> str:
        value = line[2]
        is_quoted = value[0] in "\"'" and value[-1] == value[0]
        is_risky = re.search(r"[][{}*&#!|>%@`]|: ", value)
        return f"{line[1]}: {json.dumps(value, ensure_ascii=False) if is_risky and not is_quoted else value}"

    source = re.sub(r"(?m)^([A-Za-z_-]+):[ \t]+(\S[^\r\n]*)", quoted, source)
    return re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), source)


def text_field(fields: dict[str, Any], key: str) -> str:
    return string(fields.get(key)).strip()


def waits_for_paths(fields: dict[str, Any]) -> list[str]:
    """The patterns of a rule or a skill that loads only when a matching file is read."""
    written = strings(fields.get("paths"))
    patterns = [pattern for item in written if not _NOT_TEXT.fullmatch(item) for pattern in split_patterns(item)]
    return [] if all(pattern.removesuffix("/**") in ("**", "") for pattern in patterns) else patterns
