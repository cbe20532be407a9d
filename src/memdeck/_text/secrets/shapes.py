"""Credentials that their own shape gives away."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


_EDGE = "(?<![A-Za-z0-9])"  # Not `\b`: a token may follow a Japanese letter, or the underscore of emphasis.
# Each shape: its name, a hint that is cheap to look for, and a pattern whose group is the secret part.
_SHAPES = (
    (
        "a private key",
        "PRIVATE KEY",
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----END)[\s\S]){0,9000})",
    ),
    ("an AWS access key", "IA", _EDGE + r"A[KS]IA([0-9A-Z]{16})(?![A-Za-z0-9])"),
    ("an Atlassian token", "TT3x", _EDGE + r"AT[AC]TT3x([\w-]{20,}(?:=[0-9A-F]{8}|=)?)"),
    ("a Bitbucket password", "ATBB", _EDGE + r"ATBB([A-Za-z0-9]{28,})"),
    ("a GitHub token", "gh", _EDGE + r"gh[pousr]_([A-Za-z0-9]{30,})"),
    ("a GitHub token", "github_pat_", _EDGE + r"github_pat_(\w{30,})"),
    ("a GitLab token", "glpat-", _EDGE + r"glpat-([\w-]{20,})"),
    ("a Google API key", "AIza", _EDGE + r"AIza([\w-]{35})"),
    ("a Google OAuth secret", "GOCSPX-", _EDGE + r"GOCSPX-([\w-]{20,})"),
    ("a Google OAuth token", "ya29.", _EDGE + r"ya29\.([\w-]{30,})"),
    ("an API key", "sk-", _EDGE + r"(?<!-)sk-(?=[\w-]{0,200}\d)(?=[\w-]{0,200}[A-Z]|[0-9a-f]{32}|or-v1-)([\w-]{24,})"),
    ("a Groq key", "gsk_", _EDGE + r"gsk_([A-Za-z0-9]{40,})"),
    ("a Stripe key", "k_live_", _EDGE + r"[sr]k_live_([A-Za-z0-9]{16,})"),
    ("a Stripe webhook secret", "whsec_", _EDGE + r"whsec_([A-Za-z0-9]{32,})"),
    ("a Slack token", "xox", _EDGE + r"xox[abeprs]-(\d[A-Za-z0-9-]{15,})"),
    ("a Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})"),
    ("a Discord webhook", "/api/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d{15,22}/([\w-]{50,})"),
    ("a Telegram token", ":AA", r"(?<=\d{8}):(AA[\w-]{33})(?![\w-])"),
    ("an npm token", "npm_", _EDGE + r"npm_([A-Za-z0-9]{36})(?![A-Za-z0-9])"),
    ("a PyPI token", "pypi-", _EDGE + r"pypi-(AgE[\w-]{40,})"),
    ("a Docker token", "dckr_pat_", _EDGE + r"dckr_pat_([\w-]{20,})"),
    ("a DigitalOcean token", "_v1_", _EDGE + r"do[opr]_v1_([0-9a-f]{64})"),
    ("a Vault token", "hvs.", _EDGE + r"hvs\.([\w-]{24,})"),
    ("a Linear key", "lin_api_", _EDGE + r"lin_api_([A-Za-z0-9]{32,})"),
    ("a Shopify token", "shpat_", _EDGE + r"shpat_([0-9a-f]{32})"),
    ("a Hugging Face token", "hf_", _EDGE + r"hf_([A-Za-z0-9]{34,})(?![A-Za-z0-9])"),
    ("a SendGrid key", "SG.", _EDGE + r"SG\.([\w-]{22}\.[\w-]{43})"),
    ("a JSON web token", ".eyJ", _EDGE + r"(?<!-)eyJ([\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})"),
)
_SAMPLE = r"(?i)example|your[_-]|x{6}|^(.)\1*$|placeholder|redacted"
_KEY_LINE = r"(?m)^[-+> \t]{0,20}(?=\S{0,76}[A-Z])(?=\S{0,76}[a-z])([A-Za-z0-9+/]{60,76}={0,2})(?=\r?$)"


def compiled(pattern: str) -> re.Pattern[str]:
    """The pattern, with `\\w` and letter case for ASCII alone. Most runs need few, so none is compiled at import."""
    return re.compile(pattern, re.ASCII)


def shaped(text: str) -> Iterator[Secret]:
    for kind, hint, pattern in _SHAPES:
        if hint in text:
            for match in compiled(pattern).finditer(text):
                if _is_real(hint, match[1]):
                    yield Secret(kind, *match.span(1))


def _is_real(hint: str, value: str) -> bool:
    if hint == "PRIVATE KEY":
        return bool(re.search(r"[A-Za-z0-9+/]{20}", value))
    return not compiled(_SAMPLE).search(value)


def key_lines(text: str) -> Iterator[Secret]:
    """Lines of a private key, as a patch may hold without the BEGIN line. Enough to mask, and not to report."""
    if len(text) >= 60:
        yield from (Secret("a private key", *line.span(1)) for line in compiled(_KEY_LINE).finditer(text))
