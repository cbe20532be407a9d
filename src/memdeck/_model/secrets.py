"""Recognise credentials, and mask them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

MASK = "••••••••"
# Each shape: its name, a hint that is cheap to look for, and a pattern whose group is the secret part.
_SHAPES = (
    ("a password in a URL", "://", r"://[^\s/:@]{0,200}:(?!\d+[?#])([^\s/@]{1,200})@[\w\[]"),
    (
        "a private key",
        "PRIVATE KEY",
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----END)[\s\S]){0,9000})",
    ),
    ("an AWS access key", "IA", r"\bA[KS]IA([0-9A-Z]{16})\b"),
    ("a GitHub token", "gh", r"\bgh[pousr]_([A-Za-z0-9]{30,})"),
    ("a GitHub token", "github_pat_", r"\bgithub_pat_(\w{30,})"),
    ("a GitLab token", "glpat-", r"\bglpat-([\w-]{20,})"),
    ("a Google API key", "AIza", r"\bAIza([\w-]{35})"),
    ("a Google OAuth secret", "GOCSPX-", r"\bGOCSPX-([\w-]{20,})"),
    ("an API key", "sk-", r"(?<![\w-])sk-(?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Z]|[0-9a-f]{32}|or-v1-)([\w-]{24,})"),
    ("a Stripe key", "k_live_", r"\b[sr]k_live_([A-Za-z0-9]{16,})"),
    ("a Slack token", "xox", r"\bxox[abeprs]-(\d[A-Za-z0-9-]{15,})"),
    ("a Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})"),
    ("an npm token", "npm_", r"\bnpm_([A-Za-z0-9]{36})\b"),
    ("a PyPI token", "pypi-", r"\bpypi-(AgE[\w-]{40,})"),
    ("a Hugging Face token", "hf_", r"\bhf_([A-Za-z0-9]{34,})\b"),
    ("a SendGrid key", "SG.", r"\bSG\.([\w-]{22}\.[\w-]{43})"),
    ("a JSON web token", ".eyJ", r"(?<![\w-])eyJ([\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})"),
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
    return re.compile(pattern)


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


def masked(text: str, mask: Callable[[str], str] = lambda _: MASK) -> str:
    for secret in sorted(secrets(text), key=lambda secret: -secret.start):
        text = text[: secret.start] + mask(text[secret.start : secret.end]) + text[secret.end :]
    # A diff shows a private key line by line, away from its BEGIN line.
    return (
        _compiled(_KEY_LINE).sub(lambda line: line[1] + mask(line[0][len(line[1]) :]), text)
        if len(text) >= 60
        else text
    )
