"""Passwords and keys that only their place gives away: after a label, in a command or an address, in a column."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .secret_judging import is_ordinary, is_stand_in, looks_like_password, looks_random, may_be_password
from .secret_shapes import Secret, compiled

PASSWORD, KEY = "a password", "a key or a token"
_PASSWORD_WORDS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "mot de passe", "contraseña", "senha"),
    *("wachtwoord", "hasło", "пароль", "パスワード", "密码", "密碼", "비밀번호"),
)
_SHORT_WORDS = ("pass", "pwd", "pw")  # These mean other things too.
_KEY_WORDS = ("secret", "token", "key", "bearer", "basic", "トークン", "令牌", "密钥", "токен")
_LABELS = (*_PASSWORD_WORDS, *_SHORT_WORDS, *_KEY_WORDS)
_LOGIN_WORDS = ("login", "log in", "sign in", "credential", "creds", "account")

# Every repeat is bounded, so the work at each label is too.
_READ_AGAIN = 100  # Of what followed one label, for the next.
_MARKS = r"[*_`\"'\]]{0,4}"
_GAP = r"[ \t\xa0]{0,40}(?:\r?\n[ \t>]{0,20})?"
_VALUE = (
    r"(?:\*\*|__)?(?:(?P<quote>\\?[`\"'“‘«「])(?P<quoted>[^\n]{1,2000}?)(?:(?P=quote)|[”’»」])"
    r"|(?P<bare>(?:(?![;&][\w ]{1,30}=|<br|</)[!-_a-~\xc0-\u052f£§€]){1,2000}))"
)
_AFTER_LABEL = (
    r"(?i)(?:[_.-]?(?:prod(?:uction)?|stag(?:e|ing)|dev|test|qa|live|local|old|new|base|value|\d{1,2}))?(?![a-z0-9])"
    rf"(?P<closing>{_MARKS})"
    rf"(?P<about> \([^()\n]{{1,60}}\){_MARKS}|\s{{1,9}}(?:for|of|to|on|at|in|für|de|du|del|do|para|от|для)"
    r"(?:\s{1,9}(?:[^\s:=|.,;]|[.:](?=\w)){1,60}){1,6}?)?"
    rf"(?:[ \t\xa0]{{0,40}}(?:(?P<sign>:=|=>|->|→|=(?!=)|:(?!:)|\uff1a|\||[-\u2013—](?= ))|(?P<is>は|是|为|는))"
    r"|\s{1,9}(?P<verb>(?:is|was|remains|ist|lautet|est|es|é|è|(?:(?:is|was|has been) )?(?:changed|set|reset) to|to)"
    r"(?: now| still| always| just| currently)?)(?::|(?=\s))"
    rf"|(?(about)(?!)|(?P<space> )))(?:[*_]{{1,3}}(?=\s))?(?P<gap>{_GAP}){_VALUE}"
)
_LOGIN = (
    r"(?i)[^\n]{0,60}?(?<![\w/.@:-])`?[\w.@+-]{2,60}`?(?P<parting> / |/|:(?!/))(?=\S)" + _VALUE
)  # As in `Login: admin / …`.
_ARGUMENTS = r"(?:[^\n|;`]|(?<=\\)\r?\n){0,300}?\s"
_COMMANDS = (
    ("mysql", rf"mysql\w*{_ARGUMENTS}-p{_VALUE}"),
    ("mariadb", rf"mariadb{_ARGUMENTS}-p{_VALUE}"),
    ("sshpass", rf"sshpass\s+-p ?{_VALUE}"),
    ("redis-cli", rf"redis-cli{_ARGUMENTS}-a {_VALUE}"),
    ("mongo", rf"mongo(?:sh|dump|restore|export|import)?(?= -| mongodb){_ARGUMENTS}-p ?{_VALUE}"),
    (" login", rf"(?:docker|podman|az|oc|registry) login{_ARGUMENTS}-p ?{_VALUE}"),
    ("sqlcmd", rf"sqlcmd{_ARGUMENTS}-P ?{_VALUE}"),
    ("ldap", rf"ldap(?:search|add|modify){_ARGUMENTS}-w ?{_VALUE}"),
    ("curl", rf"curl{_ARGUMENTS}(?:-[a-zA-Z]{{0,4}}u ?|--user[ =])[\"']?[^\s:]{{0,100}}:{_VALUE}"),
    ("identified by", rf"(?i:identified by) (?=['\"]){_VALUE}"),
)
_IN_URL = r"://([^\s/:]{0,200}):(?!\d+[?#])([^\s/]{1,200})@[^\s/@]"
_TABLE_RULE = r"(?m)^[ \t>|]*:?-+:? *\|[-:| ]*\r?$"
_CELL = r"(?:\\\||[^|\r\n])+"


def labelled(text: str) -> Iterator[Secret]:
    lower = text.replace("İ", "i").lower()  # The one letter that would become two.
    for word, start, match in _after(_LABELS, _AFTER_LABEL, text, lower):
        if kind := _kind(word, text[max(start - 30, 0) : match.start()], match):
            yield Secret(kind, *_span(match))
    for _, _, match in _after(_LOGIN_WORDS, _LOGIN, text, lower):
        if _is_login(match):
            yield Secret(PASSWORD, *_span(match))
    for hint, pattern in _COMMANDS:
        if hint in lower:
            for match in compiled(pattern).finditer(text):
                if may_be_password(_value(match)) and not compiled(r"\d+:\d+").fullmatch(_value(match)):
                    yield Secret("a password in a command", *_span(match))
    if "@" in text and "://" in text:
        for match in compiled(_IN_URL).finditer(text):
            if match[2] != match[1] and not is_stand_in(match[2]):
                yield Secret("a password in a URL", *match.span(2))
    if "|" in text and "\n" in text:
        yield from _in_columns(text)


def _after(words: Sequence[str], pattern: str, text: str, lower: str) -> Iterator[tuple[str, int, re.Match[str]]]:
    """Each word, where it starts and what follows it. Plain searches are far quicker than one pattern for them all."""
    for word in words:
        start = lower.find(word)
        while start >= 0:
            end = start + len(word)
            if match := compiled(pattern).match(text, end):
                yield word, start, match
                end = max(end, match.end() - _READ_AGAIN)
            start = lower.find(word, end)


def _span(match: re.Match[str]) -> tuple[int, int]:
    """Of the value, without its quotes or the punctuation after it."""
    if match["quoted"]:
        return match.span("quoted")
    value = match["bare"].rstrip(".,;:)]}\"'\\|")
    value = value.removesuffix("**").rstrip(".") if not value.endswith("***") else value
    return match.start("bare"), match.start("bare") + len(value)


def _value(match: re.Match[str]) -> str:
    return match.string[slice(*_span(match))]


def _kind(word: str, label: str, match: re.Match[str]) -> str:
    """Empty if what follows the label is no secret. `label` is the text that ends with the word."""
    value, before = _value(match), label[: -len(word)]
    is_variable = label[-len(word) :].isupper() and match["sign"] == "=" and not match["gap"]
    if word in _KEY_WORDS:
        if word == "secret" and is_variable and may_be_password(value):
            return KEY
        return KEY if _is_key(word, before, value, is_sure=not match["space"] and not match["about"]) else ""
    if word in _SHORT_WORDS:
        is_whole = not before[-1:].isalpha() or (label[-len(word)].isupper() and not before.lower().endswith("by"))
        is_sure = is_variable and before.endswith("_") and may_be_password(value)
        is_joined = word != "pass" or match["sign"] in (":", "=") or before.endswith("--")
        return PASSWORD if is_whole and (is_sure or (is_joined and looks_like_password(value))) else ""
    if before.lower().endswith(("1", "no")) or (match["bare"] or "").endswith(":"):  # 1Password, NOPASSWD, a label.
        return ""
    return PASSWORD if looks_like_password(value) or _is_plain_password(before, match) else ""


def _is_plain_password(before: str, match: re.Match[str]) -> bool:
    """Words or a number count only where a sentence about the password would not have them."""
    value = _value(match)
    if not may_be_password(value) or ("\n" in match["gap"] and not match["verb"]):
        return False
    if match["space"] or match["verb"] == "to":
        is_option = bool(compiled(r"--[\w-]*\Z").search(before)) and not match["closing"] and not match["gap"]
        return not match["about"] and (is_option or (bool(match["quoted"]) and " " not in value))
    if match["sign"] == "=" and not match["gap"]:
        return True
    is_code = bool(match["closing"]) and "`" in match["closing"]  # The name of a field, and then what it is for.
    if match["sign"] not in (None, ":", "=", "\uff1a", "|") or (is_code and not match["quoted"]):
        return False
    if match["quoted"]:
        return " " not in value or value.islower()
    is_name = compiled(r"[a-z]+(?:[A-Z][a-z]+|_[a-z]+)+").fullmatch(value) or match["sign"] == "="
    ends_clause = compiled(r"(?m)\**(?:[.,;)](?!\S)|[ \t]*(?:\r?$|[|#(`])|[^\x00-\x7f])").match(
        match.string, _span(match)[1]
    )
    is_heading = match["sign"] == "|" and value.istitle()
    return bool(ends_clause) and not is_name and not is_heading


def _is_key(word: str, before: str, value: str, is_sure: bool) -> bool:
    if word == "basic":
        return "authorization" in before.lower() and looks_random(value, 12)
    if word == "key" and not compiled(r"(?i)(?:api|access|secret|private|auth|licen[cs]e)[_ -]?\Z").search(before):
        is_harmless = compiled(r"(?i)(?:pub|public|publishable|host|gpg|pgp|cache|idempotency)[_ -]?\Z").search(before)
        return not is_harmless and looks_random(value, 24)
    return looks_random(value, 10 if is_sure else 16)


def _is_login(match: re.Match[str]) -> bool:
    value = _value(match)
    may_be_path = match["parting"] == "/" and value.islower() and not value[-1].isdigit()
    return not may_be_path and looks_like_password(value) and not compiled(r"[/=:]|\d[.-]\d|^\d+[a-z]*$").search(value)


def _in_columns(text: str) -> Iterator[Secret]:
    """Below a table's heading such as Password."""
    end = 0
    for rule in compiled(_TABLE_RULE).finditer(text):
        if rule.start() <= end:
            continue
        head = text[text.rfind("\n", 0, rule.start() - 1) + 1 : rule.start()].lstrip("> \t")
        kinds = [_kind_of_column(cell) for cell in compiled(_CELL).findall(head)]
        end = rule.end()
        while any(kinds) and (row := compiled(r"\n[ \t>]*([^\n|]*\|[^\n]*)").match(text, end)):
            end = row.end()
            for kind, cell in zip(kinds, compiled(_CELL).finditer(text, *row.span(1)), strict=False):
                value = cell[0].strip().removeprefix("**").removesuffix("**").strip("`")
                if kind and _fits_column(kind, value):
                    start = text.index(value, cell.start())
                    yield Secret(kind, start, start + len(value))


def _kind_of_column(title: str) -> str:
    title = title.lower().partition("(")[0].strip(" *_`")
    if title.endswith(_PASSWORD_WORDS) or title in ("pw", "pwd"):
        return PASSWORD
    return KEY if title.endswith(("secret", "token", "api key", "access key", "secret key")) else ""


def _fits_column(kind: str, value: str) -> bool:
    if kind == KEY:
        return looks_random(value, 16)
    return " " not in value and may_be_password(value) and not (is_ordinary(value) and value.istitle())
