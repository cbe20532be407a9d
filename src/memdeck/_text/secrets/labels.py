"""Passwords and keys that a label gives away."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from .judging import (
    is_ordinary,
    looks_generated,
    looks_like_password,
    looks_random,
    looks_strong,
    may_be_passphrase,
    may_be_password,
)
from .shapes import Secret, compiled

PASSWORD, KEY = "a password", "a key or a token"
_ENGLISH_WORDS = ("password", "passwd", "passphrase", "passcode")
PASSWORD_WORDS = (
    *_ENGLISH_WORDS,
    *("passwort", "kennwort", "mot de passe", "contraseña", "senha"),
    *("wachtwoord", "hasło", "пароль", "パスワード", "密码", "密碼", "비밀번호"),
)
_SHORT_WORDS = ("pass", "pwd", "pw", "pin")  # These mean other things too.
_KEY_WORDS = ("secret", "token", "key", "bearer", "basic", "pat", "トークン", "令牌", "密钥", "токен")
_LOGIN_WORDS = ("login", "log in", "sign in", "credential", "creds", "account", "basic auth")

# Every repeat is bounded, so the work at each label is too.
_READ_AGAIN = 100  # Of what followed one label, for the next.
_MARKS = r"[*_`\"'\]]{0,4}"
_GAP = r"[ \t\xa0]{0,40}(?:\r?\n[ \t>]{0,20})?"
VALUE = (
    r"(?:\*\*|__)?(?:(?P<quote>\\?[`\"'“‘«「])(?P<quoted>[^\n]{1,2000}?)(?:(?P=quote)|[”’»」])"
    r"|(?P<bare>[a-z]{4}(?: [a-z]{4}){3}(?=\.?(?:[\r\n]|\Z))"  # As Google prints an app's password.
    r"|(?:(?![;&][\w ]{1,30}=|<br|</)[!-_a-~\xc0-\u052f£§€]){1,2000}))"
)
_SUFFIX = r"[_.-]?(?:prod(?:uction)?|stag(?:e|ing)|dev|test|qa|live|local|old|new|base|value|\d{1,2})"
_ABOUT = (  # As in "(staging)" and "for the staging database".
    rf" \([^()\n]{{1,60}}\){_MARKS}"
    r"|\s{1,9}(?:for|of|to|on|at|in|we|I|you|used|für|de|du|del|do|para|от|для)"
    r"(?:\s{1,9}(?:[^\s:=|.,;]|[.:](?=\w)){1,60}){1,12}?"
)
_SIGN = r":=|=>|->|→|=(?!=)|:(?!:)|\uff1a|\||[-\u2013—](?= )|>(?=[^\s<]{1,200}</)"
_VERB = (
    r"(?:(?:here )?is|was|remains|lautet|(?P<foreign>ist|est|es|é|è)"
    r"|(?:(?:is|was|has been) )?(?:changed|set|reset) to|to)"
    r"(?: now| still| always| just| currently)?"
)
_AFTER_LABEL = (
    rf"(?i)(?:{_SUFFIX})?(?![a-z0-9])(?P<closing>{_MARKS})(?P<about>{_ABOUT})?"
    rf"(?:[ \t\xa0]{{0,40}}(?:(?P<sign>{_SIGN})|は|是|为|는)|\s{{1,9}}(?P<verb>{_VERB})(?::|(?=\s))"
    rf"|(?(about)(?!)|(?P<space> )))(?:[*_]{{1,3}}(?=\s))?(?P<gap>{_GAP}){VALUE}"
)
_END_OF_CLAUSE = r"(?m)\**(?:[.,;)](?!\S)| and |[ \t]*(?:\r?$|[|#(`])|[^\x00-\x7f])"
_LOGIN = r"(?i)[^\n]{0,60}?(?<![\w/.@:-])`?[\w.@+-]{2,60}`?(?: / |/|:(?!/))(?=\S)" + VALUE  # As in `Login: admin / …`.
_AFTER_ADDRESS = rf"@[\w-]{{1,60}}(?:\.[\w-]{{1,60}}){{1,5}}[`*]{{0,2}} / {VALUE}"
_AFTER_USER = r"/ ?(?=`?\w{0,40}[!@#$%^&*])" + VALUE  # As in `admin/…`.
_AFTER_COLON = r":(?<=\w:)(?P<bare>[\w!@#$%^&*+?~-]{6,64}?)(?=@(?!sha)[\w.-]{2,99}[:(/.]|[`\"')*,;.]{0,4}(?!\S))"
_USER = r"(?<![^\s`\"'(*=])([\w.@-]+)`? ?\Z"
_KNOWN_USER = r"(?i)admin(?:istrator)?|root|.+@.+\..+"
_OTHER_PAIR = (
    r"(?i)(?:chown (?:-R )?\S+|\bgit@\S+|mailto|\.(?:py|[jt]sx?|go|rs|rb|java|kt|c|cpp|md)"
    r"|(?<![a-z])(?:id|hash|sha\d*|md5|commit|ref|rev|tag)|(?-i:Id))\Z"
)
_PHRASE = r"(?m)[A-Za-z]{1,20}(?: [A-Za-z0-9]{1,20}){1,7}!?(?=\.?[ \t]*\r?$)"
_FOREIGN_TALK = r"(?i)(?:ge|ver).+t|.+(?:lich|iert|[ai]d[oa]|ri[oa]|oire|requis|plicht|[eo]n[ea]l|é)"
_PASS_OVER_SOMETHING = (
    r"(?i)(?:by|(?:tests?|first|second|third|fourth|\d(?:st|nd|rd|th)|last|next|final|single|render|compiler)[ -])\Z"
)
_WORD_NEARBY = r"(?<![^\s`\"'>(*=])[\w!@#$%^&+?~-]{8,64}(?![^\s`\"'<)*,;.]|\.\w)"
_NEAR = 60
_HARMLESS_KEY = r"(?i)(?:pub|public|publishable|host|gpg|pgp|cache|idempotency|sort|partition)[_ -]?\Z"


def labelled(text: str, lower: str) -> Iterator[Secret]:
    """The secrets that follow a label or stand near one. `lower` is the text in lower case, letter for letter."""
    for word, match in after((*password_words_in(lower), *_SHORT_WORDS, *_KEY_WORDS), _AFTER_LABEL, text, lower):
        start = match.start() - len(word)
        before, label = text[max(start - 30, 0) : start], text[start : match.start()]
        is_secret = _is_key if word in _KEY_WORDS else _is_short_password if word in _SHORT_WORDS else _is_password
        if word in PASSWORD_WORDS and (phrase := _passphrase(word, match)):
            yield Secret(PASSWORD, *phrase.span())
        elif is_secret(before, label, match):
            yield Secret(KEY if word in _KEY_WORDS else PASSWORD, *span_of(match))
    logins = [match for _, match in after(_LOGIN_WORDS, _LOGIN, text, lower)]
    if "@" in text and " / " in text:
        logins += compiled(_AFTER_ADDRESS).finditer(text)
    if "/" in text:
        logins += filter(_follows_user, compiled(_AFTER_USER).finditer(text))
    if ":" in text:
        logins += filter(_is_pair, compiled(_AFTER_COLON).finditer(text))
    yield from (Secret(PASSWORD, *span_of(match)) for match in logins if is_login(match))
    yield from _near_labels(text, lower)


@lru_cache(maxsize=1)  # Several searches ask in turn.
def password_words_in(lower: str) -> tuple[str, ...]:
    return tuple(word for word in PASSWORD_WORDS if word in lower)


def after(words: Sequence[str], pattern: str, text: str, lower: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each of the words that the pattern matches after, with that match."""
    for word in words:
        start = lower.find(word)
        while start >= 0:
            end = start + len(word)
            if match := compiled(pattern).match(text, end):
                yield word, match
                end = max(end, match.end() - _READ_AGAIN)
            start = lower.find(word, end)


def _near_labels(text: str, lower: str) -> Iterator[Secret]:
    """Strong or generated-looking words near a label, which need no particular sentence."""
    for word in (*password_words_in(lower), "requirepass"):
        start = lower.find(word)
        while start >= 0:
            end = start + len(word) + _NEAR
            for match in compiled(_WORD_NEARBY).finditer(text, max(start - _NEAR, 0), end + 2 * _NEAR):
                between = text[min(start, match.end()) : max(start, match.start())]
                is_apart = compiled(r"[.!?;,]\s|\||(?<![:`*])\r?\n(?!\Z)").search(between)
                stands_out = looks_generated(match[0]) or looks_strong(match[0])
                if match.start() < end and not is_apart and stands_out and may_be_password(match[0]):
                    yield Secret(PASSWORD, *match.span())
            start = lower.find(word, start + len(word))


def span_of(match: re.Match[str]) -> tuple[int, int]:
    """Of the value, without its quotes or the punctuation after it."""
    if match.groupdict().get("quoted"):
        return match.span("quoted")
    value = match["bare"].rstrip(".,;:)]}\"'\\|")
    value = value.removesuffix("**").rstrip(".") if not value.endswith("***") else value
    return match.start("bare"), match.start("bare") + len(value)


def value_of(match: re.Match[str]) -> str:
    return match.string[slice(*span_of(match))]


def _sets_variable(label: str, match: re.Match[str]) -> bool:
    return label.isupper() and match["sign"] == "=" and not match["gap"]


def _is_short_password(before: str, label: str, match: re.Match[str]) -> bool:
    value = value_of(match)
    if label.lower() == "pin":
        return label.isupper() and not before[-1:].isalpha() and value.isdigit() and may_be_password(value)
    if looks_strong(value) and may_be_password(value):
        return True
    if compiled(_PASS_OVER_SOMETHING).search(before):
        return False
    if compiled(r"(?<![^\s`])--?(?![\w-]*ask)[\w-]*\Z").search(before):  # An option.
        return looks_like_password(value) and not value.startswith("pass:")
    if before[-1:].isalpha() and label.islower():
        return False
    if value.islower() and compiled(" (?:the|an?|all|each|every) ").match(match.string, match.end()):  # A verb.
        return False
    if before.endswith("_") and (_sets_variable(label, match) or (match["sign"] and match["quoted"])):
        return may_be_password(value)
    is_joined = label.lower() != "pass" or match["sign"] in (":", "=")
    return is_joined and looks_like_password(value)


def _is_password(before: str, label: str, match: re.Match[str]) -> bool:
    is_next_label = (match["bare"] or "").endswith(":")
    if is_next_label or compiled(r"\b(?:1|(?i:no))\Z").search(before):  # 1Password and NOPASSWD.
        return False
    return looks_like_password(value_of(match)) or _is_plain_password(before, label, match)


def _passphrase(word: str, match: re.Match[str]) -> re.Match[str] | None:
    """Unquoted words to the end of the line. After "password" they must end as no sentence does."""
    if match["sign"] not in (":", "=") or not match["bare"] or "\n" in match["gap"]:
        return None
    phrase = compiled(_PHRASE).match(match.string, match.start("bare"))
    is_marked = phrase and (word == "passphrase" or phrase[0].rstrip("!")[-1].isdigit())
    return phrase if phrase and is_marked and may_be_passphrase(phrase[0]) else None


def _is_plain_password(before: str, label: str, match: re.Match[str]) -> bool:
    """Words or a number count only where a sentence about the password would not have them."""
    value = value_of(match)
    if not may_be_password(value) or ("\n" in match["gap"] and not match["verb"]):
        return False
    if match["space"] or match["verb"] == "to":
        is_option = bool(compiled(r"--[\w-]*\Z").search(before)) and not match["closing"] and not match["gap"]
        return not match["about"] and (is_option or (bool(match["quoted"]) and " " not in value))
    if match["sign"] in ("=", ">") and not match["gap"]:
        return True
    is_code = bool(match["closing"]) and "`" in match["closing"]  # The name of a field, and then what it is for.
    if match["quoted"]:
        return " " not in value or value.islower()
    if match["sign"] not in (None, ":", "=", "\uff1a", "|") or is_code:
        return False
    is_foreign = match["foreign"] or label.lower() not in _ENGLISH_WORDS
    is_sentence = not match["sign"] and match["verb"] != "lautet"
    if is_foreign and not value.isdigit() and (is_sentence or compiled(_FOREIGN_TALK).fullmatch(value)):
        return False  # Only in English do we know what is said of passwords.
    if " " in value:  # Four short words may be a sentence.
        return before.lower().endswith("app ")
    is_name = compiled(r"[a-z]{2,}(?:[A-Z][a-z]{2,}|_[a-z]+)+").fullmatch(value)
    is_heading = match["sign"] == "|" and value.istitle()
    return not is_name and not is_heading and bool(compiled(_END_OF_CLAUSE).match(match.string, span_of(match)[1]))


def _is_key(before: str, label: str, match: re.Match[str]) -> bool:
    value, word = value_of(match), label.lower()
    if word == "basic":
        return "authorization" in before.lower() and looks_random(value, 12)
    if word == "pat" and (before[-1:].isalpha() or not label.isupper()):
        return False
    if "..." in (match["bare"] or "") or (word == "key" and compiled(_HARMLESS_KEY).search(before)):
        return False
    is_long = len(value) >= 20 and value.isalnum()
    if _sets_variable(label, match) and (word == "secret" or is_long) and may_be_password(value):
        return True
    if word == "key" and not compiled(r"(?i)(?:api|access|secret|private|auth|licen[cs]e)[_ -]?\Z").search(before):
        return looks_random(value, 24)
    return looks_random(value, 16 if match["space"] or match["about"] else 10)


def _follows_user(match: re.Match[str]) -> bool:
    """Without a word such as "login". `owner/Name#1` and `owner/Name@v1` are repositories."""
    value, before = value_of(match), match.string[max(match.start() - 40, 0) : match.start()]
    user = compiled(r"(?<![^\s`(])([\w@-]+)`? ?\Z").search(before)
    return bool(user and looks_strong(value) and (user[1] in ("admin", "root") or compiled("[!$%^&]").search(value)))


def _is_pair(match: re.Match[str]) -> bool:
    """`user:password` without a word such as "login". An image and its tag, or a label and an id, look much alike."""
    value, text = value_of(match), match.string
    user = not is_ordinary(value) and compiled(_USER).search(text, max(match.start() - 60, 0), match.start())
    if not user or compiled(_OTHER_PAIR).search(text, max(user.start() - 10, 0), match.start()):
        return False
    is_address = text.startswith("@", match.end())
    return is_address or looks_strong(value) or looks_generated(value) or bool(compiled(_KNOWN_USER).fullmatch(user[1]))


def is_login(match: re.Match[str]) -> bool:
    value = value_of(match)
    may_be_path = match.string[span_of(match)[0] - 1] == "/" and value.islower() and not value[-1].isdigit()
    return not may_be_path and looks_like_password(value) and not compiled(r"[/=:]|\d[.-]\d|^\d+[a-z]*$").search(value)
