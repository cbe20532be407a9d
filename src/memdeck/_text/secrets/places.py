"""Passwords and keys that their place gives away: in a command, in an address, or in a table's column."""

from __future__ import annotations

from collections.abc import Iterator

from .judging import is_ordinary, is_placeholder, is_stand_in, looks_random, may_be_password
from .labels import KEY, PASSWORD, PASSWORD_WORDS, VALUE, span_of, value_of
from .shapes import Secret, compiled

_ARGUMENTS = r"(?:[^\n|;`]|(?<=\\)\r?\n){0,300}?\s"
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
    ("identified by", rf"(?i:identified by) (?=['\"]){VALUE}"),
)
_USER_IN_URL = r"://([\w-]{20,200})@(?![\w.-]{0,80}sentry)"  # Sentry's is meant to be public.
_IN_URL = r"://([^\s/:]{0,200}):(?!\d+[?#])([^\s/]{1,200})@[^\s/@]"
_TABLE_RULE = r"(?m)^[ \t>|]*:?-+:? *\|[-:| ]*\r?$"
_CELL = r"(?:\\\||[^|\r\n])+"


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
