"""Words by which a fact says that it holds only for a while."""

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DATES = [
    r"(?P<year>20\d\d)\s?[-/.年년]\s?(?P<month>[01]?\d)\s?[-/.月월]\s?(?P<day>[0-3]?\d)(?!\d)",
    rf"\b(?:(?P<day>[0-3]?\d)\w?\w? )?{_MONTH} (?:(?P<later_day>[0-3]?\d)\w?\w?,? )?(?P<year>20\d\d)",
]
# Each is matched against a fact in which one date is replaced by a NUL.
_DEADLINE = (
    r"(?:\b(?:(?<!created )(?<!written )(?<!generated )by"
    r"|until|till|before|through|due|deadline|expires?|ends?|scheduled|planned|eta|target)|截止)"
    r"[^\w\0]*(?:(?:on|for|is|date)[^\w\0]+)*\0|\0[日일]?(?:まで|前|까지)"
)


def _dates(text: str) -> Iterator[tuple[float, re.Match[str]]]:
    for pattern in _DATES if "20" in text else ():
        for match in re.finditer(pattern, text, re.IGNORECASE):
            parts = match.groupdict()
            month = _MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else int(parts["month"])
            with contextlib.suppress(ValueError):
                day = datetime(int(parts["year"]), month, int(parts["day"] or parts.get("later_day") or 28), 23, 59)
                yield day.timestamp(), match


def passed_deadline(text: str, now: float) -> str:
    """The date that has passed, as written. Empty if another is still to come, as at the end of a range."""
    dates = list(_dates(text))
    for _, match in dates if all(when < now for when, _ in dates) else ():
        around = f"{text[max(match.start() - 40, 0) : match.start()]}\0{text[match.end() : match.end() + 5]}"
        if re.search(_DEADLINE, around, re.IGNORECASE):
            return match[0]
    return ""
