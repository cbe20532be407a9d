"""Passwords and keys that their place gives away: in a command, in an address, in a column or under a title."""

import re
from collections.abc import Iterator
from functools import lru_cache

from .judging import (
    is_ordinary,
    is_placeholder,
    is_stand_in,
    looks_generated,
    looks_like_password,
    looks_random,
    looks_strong,
    may_be_password,
)
from .labels import KEY, PASSWORD, PASSWORD_WORDS, VALUE, after, is_login, password_words_in, span_of, value_of
from .shapes import Secret, compiled

_ARGUMENTS = r"(?:[^\n|;`]|(?<=\\)\r?\n){0,300}?\s"
_ECHO = r"(?:echo|printf)(?: -n| ['\"]%s(?:\\n)?['\"])? (?=[^\s|]{1,200} ?\||['\"])"
_COMMANDS = (
    ("mysql", rf"mysql\w*{_ARGUMENTS}-p{VALUE}"),
    ("mariadb", rf"mariadb{_ARGUMENTS}-p{VALUE}"),
    ("sshpass", rf"sshpass\s+-p ?{VALUE}"),
    ("redis-cli", rf"redis-cli{_ARGUMENTS}-a {VALUE}"),
    ("mongo", rf"mongo(?:sh|dump|restore|export|import)?(?= -| mongodb){_ARGUMENTS}-p ?{VALUE}"),
    (" login", rf"(?:docker|podman|az|oc|registry) login{_ARGUMENTS}-p ?{VALUE}"),
    ("sqlcmd", rf"sqlcmd{_ARGUMENTS}-P ?{VALUE}"),
    ("ldap", rf"ldap(?:search|add|modify){_ARGUMENTS}-w ?{VALUE}"),
    ("curl", rf"curl{_ARGUMENTS}(?:-[a-zA-Z]{{0,4}}u ?|--user[ =])[\"']?[^\s:]{{0,100}}:{VALUE}"),
    *((word, rf"(?<! and )(?<! the )-(?:src|dest)?{word} {VALUE}") for word in ("storepass", "keypass")),
    (" pass:", rf"-(?:pass(?:in|out|word)?|(?:ks|key)-pass) pass:{VALUE}"),
    ("zip ", rf"zip(?= -){_ARGUMENTS}-P ?{VALUE}"),
    ("7z", rf"\b7z[az]? [aetx](?= ){_ARGUMENTS}-p{VALUE}"),
    ("ipmitool", rf"ipmitool{_ARGUMENTS}-P ?{VALUE}"),
    ("mosquitto_", rf"mosquitto_[ps]ub{_ARGUMENTS}-P ?{VALUE}"),
    ("-keychain", rf"(?:unlock|create)-keychain{_ARGUMENTS}-p ?{VALUE}"),
    ("signtool", rf"signtool{_ARGUMENTS}/p {VALUE}"),
    ("smbclient", rf"smbclient{_ARGUMENTS}-U ?[\"']?[^\s%]{{1,100}}%{VALUE}"),
    ("htpasswd -", rf"htpasswd -(?=[a-zA-Z]{{0,4}}b)(?:\w{{0,4}}n\w{{0,4}}|\w{{1,5}} \S{{1,200}}) \w{{1,60}} {VALUE}"),
    ("sudo -s", rf"{_ECHO}{VALUE} ?\| ?sudo -S"),
    ("sudo -s", rf"sudo -S{_ARGUMENTS}<<< ?{VALUE}"),
    ("-stdin", rf"{_ECHO}{VALUE} ?\|{_ARGUMENTS}--password-stdin"),
    ("chpasswd", rf"{_ECHO}[\"']?[\w-]{{1,40}}:{VALUE} ?\| ?(?:sudo )?chpasswd"),
    ("identified by", rf"(?i:identified by) (?=['\"]){VALUE}"),
)
_USER_IN_URL = r"://([\w-]{20,200})@(?![\w.-]{0,80}sentry)"  # Sentry's is meant to be public.
_IN_URL = r"://([^\s/:]{0,200}):(?!\d+[?#])([^\s/]{1,200})@[^\s/@]"
_TABLE_RULE = r"(?m)^[ \t>|]*:?-+:? *\|[-:| ]*\r?$"
_CELL = r"(?:\\\||[^|\r\n])+"
_AS_PASSWORD = r"(?<![^\s`\"'])(?P<bare>[^\s`\"']{6,100})[`\"']? (?:as|is) (?:the|your|my) (?:\w{1,20} )?\Z"
_LOGIN_TITLES = ("credential", "creds", "login", "account", "secret", "passwört", "zugangsdaten")
_END_OF_TITLE = r"(?:s|er)?(?: \([^()\n]{1,60}\)| (?:for|of) [^\n:]{1,60})?[*_]{0,2}(?P<colon>:?)[*_ \t\r]{0,9}(?=\n)"
_ENTRY = r"(?<![^\s`\"'*|])(?![*\"'])(?:[\w.@+-]{2,60}[:/=])?(?P<bare>[^\s`|]{6,100})"
_BEFORE_ENTRY = r"(?:\n|[-+*:=/|>→\u2013—] |\d\. )[ \t*`\"']*(?:[\w.@+-]+[:/=])?\Z"
_AFTER_ENTRY = r"(?m)[`\"'*]*[.,;]?[ \t]*(?:\r?$|[(#|—]|- )"
_OTHER_FIELD = (
    r"(?i)(?:user|name|host|server|port|url|id|region|profile|project|bucket|role|vault|item|type|version|hash\w*)"
    r"[*` ]*[:=][*`\"' ]*\Z"
)


def placed(text: str, lower: str) -> Iterator[Secret]:
    for hint, pattern in _COMMANDS:
        if hint in lower:
            for match in compiled(pattern).finditer(text):
                if may_be_password(value_of(match)) and not compiled(r"\d+:\d+").fullmatch(value_of(match)):
                    yield Secret("a password in a command", *span_of(match))
    if "@" in text and "://" in text:
        for match in compiled(_USER_IN_URL).finditer(text):
            if looks_random(match[1], 20):
                yield Secret("a token in a URL", *match.span(1))
        for match in compiled(_IN_URL).finditer(text):
            is_variable = compiled(r"[$<{%\[]|[A-Z_]+$").match(match[2]) and is_stand_in(match[2])
            if match[2] != match[1] and not is_variable and not is_placeholder(match[2]):
                yield Secret("a password in a URL", *match.span(2))
    if "|" in text and "\n" in text:
        yield from _in_columns(text)
    for label in compiled("password").finditer(lower) if password_words_in(lower) else ():
        use = compiled(_AS_PASSWORD).search(text, max(label.start() - 100, 0), label.start())
        if use and is_login(use):
            yield Secret(PASSWORD, *span_of(use))
    if "\n" in text:
        yield from _under_titles(text, lower)


def _under_titles(text: str, lower: str) -> Iterator[Secret]:
    """Below a heading such as "Test credentials", or a line such as "Database password:"."""
    ends = {True: 0, False: 0}  # So that no line is read more than twice.
    for word, title in sorted(_titles(text, lower), key=lambda each: each[1].start()):
        is_of_passwords = word in PASSWORD_WORDS
        if title.end() > ends[is_of_passwords]:
            ends[is_of_passwords] = _end_of_section(title)
            entries = compiled(_ENTRY).finditer(text, title.end(), ends[is_of_passwords])
            yield from (Secret(PASSWORD, *span_of(each)) for each in entries if _is_entry(each, is_of_passwords))


def has_title(text: str, lower: str) -> bool:
    """Whether a title or a table's head may give away a secret far below it."""
    is_table = "|" in text and compiled(_TABLE_RULE).search(text)
    return bool(is_table or _titles(text, lower))


@lru_cache(maxsize=1)  # A piece of a large file is asked twice.
def _titles(text: str, lower: str) -> list[tuple[str, re.Match[str]]]:
    return list(after((*password_words_in(lower), *_LOGIN_TITLES), _END_OF_TITLE, text, lower))


def _end_of_section(title: re.Match[str]) -> int:
    text = title.string
    line = text[text.rfind("\n", 0, title.start()) + 1 : title.end()]
    if heading := compiled("(#{1,6}) ").match(line):
        pattern = rf"\n#{{1,{len(heading[1])}}} "
    elif not title["colon"] and not line.startswith("**"):
        return title.end()
    elif item := compiled(r"([ \t]{0,20})(?:[-+*]|\d+\.) ").match(line):
        pattern = rf"\n[ \t]{{0,{len(item[1])}}}[^\s`]"
    else:
        pattern = r"\S[ \t\r]*\n[ \t\r]*\n|\n#"
    end = compiled(pattern).search(text, title.end())
    return end.start() + 1 if end else len(text)


def _is_entry(match: re.Match[str], is_of_passwords: bool) -> bool:
    """A value that ends its line. Other titles than "Passwords" have names below them too."""
    (start, end), value = span_of(match), value_of(match)
    if not looks_like_password(value) or not compiled(_AFTER_ENTRY).match(match.string, end):
        return False
    before = match.string[max(start - 80, 0) : start]
    if not compiled(_BEFORE_ENTRY).search(before) or compiled(_OTHER_FIELD).search(before):
        return False
    is_name = compiled(r"[a-z\d]+(?:[_.-][a-z\d]+)+").fullmatch(value)
    return looks_strong(value) or (is_login(match) and not is_name and (is_of_passwords or looks_generated(value)))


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
    if title.endswith(PASSWORD_WORDS) or title in ("pw", "pwd"):
        return PASSWORD
    return KEY if title.endswith(("secret", "token", "api key", "access key", "secret key")) else ""


def _fits_column(kind: str, value: str) -> bool:
    if kind == KEY:
        return looks_random(value, 16)
    return " " not in value and may_be_password(value) and not (is_ordinary(value) and value.istitle())
