"""Recognise credentials, and mask them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

MASK = "••••••••"
_EDGE = "(?<![A-Za-z0-9])"  # Not `\b`: a token may follow a Japanese letter, or the underscore of emphasis.
# Each shape: its name, a hint that is cheap to look for, and a pattern whose group is the secret part.
_SHAPES = (
    ("a password in a URL", "://", r"://[^\s/:@]{0,200}:(?!\d+[?#])([^\s/@]{1,200})@[^\s/]"),
    (
        "a private key",
        "PRIVATE KEY",
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----END)[\s\S]){0,9000})",
    ),
    ("an AWS access key", "IA", _EDGE + r"A[KS]IA([0-9A-Z]{16})(?![A-Za-z0-9])"),
    ("a GitHub token", "gh", _EDGE + r"gh[pousr]_([A-Za-z0-9]{30,})"),
    ("a GitHub token", "github_pat_", _EDGE + r"github_pat_(\w{30,})"),
    ("a GitLab token", "glpat-", _EDGE + r"glpat-([\w-]{20,})"),
    ("a Google API key", "AIza", _EDGE + r"AIza([\w-]{35})"),
    ("a Google OAuth secret", "GOCSPX-", _EDGE + r"GOCSPX-([\w-]{20,})"),
    ("an API key", "sk-", _EDGE + r"(?<!-)sk-(?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Z]|[0-9a-f]{32}|or-v1-)([\w-]{24,})"),
    ("a Stripe key", "k_live_", _EDGE + r"[sr]k_live_([A-Za-z0-9]{16,})"),
    ("a Slack token", "xox", _EDGE + r"xox[abeprs]-(\d[A-Za-z0-9-]{15,})"),
    ("a Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})"),
    ("an npm token", "npm_", _EDGE + r"npm_([A-Za-z0-9]{36})(?![A-Za-z0-9])"),
    ("a PyPI token", "pypi-", _EDGE + r"pypi-(AgE[\w-]{40,})"),
    ("a Hugging Face token", "hf_", _EDGE + r"hf_([A-Za-z0-9]{34,})(?![A-Za-z0-9])"),
    ("a SendGrid key", "SG.", _EDGE + r"SG\.([\w-]{22}\.[\w-]{43})"),
    ("a JSON web token", ".eyJ", _EDGE + r"(?<!-)eyJ([\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})"),
)
_PLACEHOLDER = r"(?i)example|your[_-]|x{6}|\*{3}|\.{3}|…|^[$<{%\[]|^(.)\1*$|placeholder|redacted"
_SAMPLE_PASSWORD = (
    r"(?i)(?:my|db|the|app|dev|test|some|x-oauth)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|basic|key)\d{0,3}"
    r"|postgres|mysql|root|admin|guest|user|test|dev|changeme|(?-i:[A-Z_]+)"
)
_KEY_LINE = r"(?m)^([-+>\s]{0,20})(?=\S*[A-Z])(?=\S*[a-z])[A-Za-z0-9+/]{60,76}={0,2}(?=\r?$)"


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def secrets(text: str) -> Iterator[Secret]:
    for kind, hint, pattern in _SHAPES:
        if hint in text:
            for match in _compiled(pattern).finditer(text):
                if _is_real(hint, match):
                    yield Secret(kind, *match.span(1))


def _is_real(hint: str, match: re.Match[str]) -> bool:
    value = match[1]
    if hint == "PRIVATE KEY":
        return bool(re.search(r"[A-Za-z0-9+/]{20}", value))
    if hint == "://" and (re.fullmatch(_SAMPLE_PASSWORD, value) or match[0].startswith(f"://{value}:")):
        return False
    return not re.search(_PLACEHOLDER, value)


def secret_values(text: str) -> set[str]:
    # A closing underscore may be emphasis, which the same secret elsewhere lacks.
    return {text[start:end].strip().rstrip("_") for _, start, end in secrets(text)}


def masked(text: str, mask: Callable[[str], str] = lambda _: MASK) -> str:
    for secret in sorted(secrets(text), key=lambda secret: -secret.start):
        text = text[: secret.start] + mask(text[secret.start : secret.end]) + text[secret.end :]
    # A diff shows a private key line by line, away from its BEGIN line.
    if len(text) < 60:
        return text
    return _compiled(_KEY_LINE).sub(lambda line: line[1] + mask(line[0][len(line[1]) :]), text)
