"""Whether a note says of itself that it no longer counts."""

import re
from pathlib import Path

from .front_matter import front_matter, split_front_matter

_WORD = (
    r"(?:super[sc]eded|obsolete|deprecated|outdated|retired|archived|replaced|withdrawn"
    r"|no longer (?:valid|true|current|applies)"
    r"|veraltet|ersetzt|überholt|obsolet[oa]|obsolète|reemplazad[oa]|substituíd[oa]|remplacée?|устарело|заменено"
    r"|已废弃|已过时|已被取代|廃止済?み?|폐기됨?)"
)
# As a label. "Deprecated APIs must not be used" and "Replaced the parser" are facts.
_AS_A_LABEL = rf"{_WORD}(?=[*_]*(?: *(?:[^\w\s-]|- |\d|\Z)| (?:by|on|in|as of|since|see|durch|por|par)\b))"
_MARK = re.compile(
    rf"(?i)\A[\W_]*(?:(?:status|note|warning|update|[\d-]{{10}})[\W_]+)*"
    rf"(?:this(?: note| memory| file| entry| document| plan)? (?:is|was|has been)(?: now)? )?{_AS_A_LABEL}"
    rf"|(?:[(\[]|[—–:-] )\W*{_AS_A_LABEL}(?:[^()\[\]]*[)\]]|\W*\Z)"
)
_FIELD = re.compile(rf"(?i){_WORD}(?:[-_]?(?:by|on|at))?")
_IN_A_NAME = re.compile(rf"(?i)\A_?(?:archive|{_WORD})\Z|\Asuperseded[-_.]|[-_.](?:superseded|obsolete|archived)\Z")
_OPENING_LINES = 3


def is_superseded(path: Path, text: str) -> bool:
    """By its name or folder, its front matter or its opening lines."""
    fields = front_matter(text)
    if isinstance(nested := fields.get("metadata"), dict):
        fields = fields | nested
    if any(
        _FIELD.fullmatch(str(key)) and str(value).lower() not in ("", "none", "null", "false", "no", "[]")
        for key, value in fields.items()
    ):
        return True
    labels = [str(fields.get(key, "")) for key in ("status", "state", "name", "title", "description")]
    labels += [line.strip() for line in split_front_matter(text)[1][:2000].splitlines() if line.strip()][
        :_OPENING_LINES
    ]
    return any(_MARK.search(label[:300]) for label in labels) or any(
        map(_IN_A_NAME.search, (path.stem, path.parent.name))
    )
