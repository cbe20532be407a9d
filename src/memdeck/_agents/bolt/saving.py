"""What Bolt does with a text that it is asked to save. Each rule was measured on Kilo CLI."""

import re
import unicodedata

from ..javascript import utf16_units

LONGEST_TEXT = 240
_LONGEST_SECTION = 80

_TOKEN_SHAPES = (
    r"sk-[\w-]{20}",
    r"gh[opsur]_\w{20}",
    r"AIza[\w-]{30}",
    r"xox[abprs]-[A-Za-z0-9-]{20}",
    r"AKIA[A-Z0-9]{16}",
    r"eyJ[\w-]{10,}(?:\.[\w-]{10,}){2}",
    r"(?i:\bbearer)\s+[\w.~+/=-]{16}",
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----",
    r"[A-Za-z0-9]://(?!git@)[^\s/?#]+@",
)
_SECRET_NAMES = "password|passphrase|secret|token|credential|(?:api|access|private)[_ -]?key"
_ASSIGNMENT = r"(?i)(?<![a-z0-9])(?:{names})s?(?![a-z0-9])[\w.-]*[\"']?\s*[:=]\s*([^\s,}}]+)"
_PREFERENCE = r"(?:i prefer|my preferences?|(?:the )?(?:user prefers?|users preferences?))\b"
_MEMORY = r"\bmemor(?:y|ies)\b"
_NEAR = "[^.]{0,120}"
_ALREADY_KEPT = (
    rf"\balready\b{_NEAR}\b(?:in|known|saved|tracked|covered|captured|recorded|represented)\b{_NEAR}{_MEMORY}",
    rf"{_MEMORY}{_NEAR}\balready\b{_NEAR}\b(?:know|save|track|cover|capture|record|represent|contain)s?\b",
)
_LOOKED_AT = r"(?i)[^.?!;\n]*\b(?:was|were)\s+(?:checked|explored|investigated|reviewed)\.?"
_INSTRUCTION_FILE = r"(?i)\b(?:agents\.md|claude\.md|system\s*/\s*developer)\b"
_GLOBAL_FILE = r"(?i)(?<![^~/\s])\.claude/claude\.md\b"


def clipped(text: str) -> str:
    text = " ".join(text.split())
    units = utf16_units(text)
    if len(units) <= 2 * LONGEST_TEXT:
        return text
    return units[: 2 * (LONGEST_TEXT - 3)].decode("utf-16-be", "ignore") + "..."


def section_name(written: str) -> str:
    name = re.sub(r"^(?:#+ ?)?(?:- )?", "", " ".join(written.split()))
    return name.replace(" :: ", " ")[:_LONGEST_SECTION].strip()


def why_skipped(text: str, key: str = "") -> str:
    text, plain = text.strip(), _plain(text)
    if _holds_secret(text) or _holds_secret(key):
        return "Bolt does not save what looks like a secret."
    if re.match(_PREFERENCE, plain):
        return "Bolt does not save personal preferences."
    mentions = len(re.findall(_INSTRUCTION_FILE, text)) + len(re.findall(_GLOBAL_FILE, text))
    if mentions >= 3 or re.match(_GLOBAL_FILE, text.lstrip("~/")):
        return "Bolt does not save remarks about instruction files."
    if any(re.search(pattern, plain) for pattern in _ALREADY_KEPT) or re.fullmatch(_LOOKED_AT, text):
        return "Bolt does not save remarks about memory itself, or that something was looked at."
    return ""


def _holds_secret(text: str) -> bool:
    if re.search("|".join(_TOKEN_SHAPES), text, re.ASCII) or re.search(_ASSIGNMENT.format(names=_SECRET_NAMES), text):
        return True
    # "auth: required" is an ordinary sentence, so after these names the value has to look the part.
    values = re.findall(_ASSIGNMENT.format(names="auth|authorization"), text)
    return any(v[0] in "\"'" or len(v) >= 16 or (len(v) >= 6 and not (v.isascii() and v.isalpha())) for v in values)


def resembles(one: str, other: str) -> bool:
    short, long = sorted((_plain(one), _plain(other)), key=len)
    if short and (short == long or (len(short) >= 24 and short in long)):
        return True
    few, many = sorted((_terms(short), _terms(long)), key=len)
    return len(few) >= 4 and len(few & many) / len(few) >= 0.85


def _plain(text: str) -> str:
    unquoted = re.sub("[`'\"“”‘’]", "", unicodedata.normalize("NFKC", text.lower()))
    return " ".join(re.findall(r"[\w.-]+", unquoted))


def _terms(plain: str) -> set[str]:
    """The words of two or more characters. A name such as `deploy.sh` counts whole, and by its parts."""
    words = [re.findall(r"[^\W_]+", word) for word in re.findall(r"[^\W_][\w.-]+", plain)]
    return {term for parts in words for term in ("_".join(parts), *parts)}
