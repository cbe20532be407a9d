"""Whether what stands in a password's or a key's place is one, or a placeholder, a reference or a word about it."""

from .shapes import compiled

SHORTEST = 4
_PLACEHOLDER = (
    r"(?i)example|placeholder|redacted|change[_-]?(?:me|this|it)|replace[_-]?(?:me|this|with)"
    r"|your[_-]|^your|x{4}|\*{3}|\.{3}|…|•|^(.)\1*$"
)
_INVENTED = (  # In one letter case, since a real password may hold such a word too.
    r"(?i)sample|dummy|(?<![a-z0-9])(?:fake|mock|here|todo|tbd)(?![a-z0-9])"
    r"|^(?:abc(?:123|def)\w{0,6}|1234(?:5|56|5678|56789)?)$"
)
_SAMPLE = (
    r"(?i)(?:(?:my|db|the|app|dev|test|some|new|old|user|super|secure|strong|api|access|auth|x-oauth)[_ -]?){0,3}"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|basic|key)(?:[_-]?(?:key|value))?\d?"
    r"|postgres|mysql|root|admin|android|guest|user(?:name)?|test|dev"
)
_REFERENCE = (
    r"\\[A-Za-z]\W|\)|\\?\$(?:[({]|[A-Z_][A-Z0-9_]*(?![a-z])|[a-z_]+$|\d$|env:)"
    r"|[#%]?\{|%[(s]|%\w+%|<[\w .|/-]+>?$|<[^>]*>|\[.*\]$|\(|--?[a-z]|[\[\w]+=[\"'a-z]\w*(?:[\"']/?>)?$"
    r"|[A-Z]+$|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+(?:$|[=|])|[A-Z]+\d+(?:/[A-Z]+\d+)+$"  # A variable, algorithms.
    r"|(?:~|\.{0,2})/[\w.@-]+(?:/[\w.@-]*)+$|~/|\.{1,2}/|/[a-z0-9_-]+$|\.[a-z]+(?:\.[a-z]+)*$|[A-Za-z]:\\"  # A path.
    r"|[a-z0-9_.-]+(?:/[a-z0-9_.#-]*)+$|[\w./-]+\.(?:md|txt|json|ya?ml|toml|env|pem|key|py|[jt]sx?|sh|go|rs)(?::[\d-]+)?$"
    r"|(?:[a-z][a-z0-9+]*:)?//|(?:arn|vault|env|file|ssm|secret):|[\w.+-]+@[\w-]+(?:\.[a-z]+)+$|!(?:secret|vault|Ref|Sub|env)"
    r"|[A-Za-z_][\w.:]*(?:[(\[](?:[\"')\]]|[A-Za-z_.]*(?:[,()\]]|$))|<[A-Za-z]+[>,])"  # Code: a call, an index, a type,
    r"|[\w.-]+\([^)]*$|[&*@]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+[!?]?$"  # and an attribute.
)
# Said of passwords, and none: types, states, stores, algorithms and measures.
_TALK = (
    r"(?i)(?:[a-z]+\d*-)*(?:[a-z]{2,}(?:ed|ing|ly|al|ble|ive|ory|tion|less|ous|ent)|str(?:ing)?|text|bool(?:ean)?|true|false"
    r"|null|none|nil|bytes|number|integer|varchar|char|empty|blank|(?:un|re)?set|(?:un)?known|hidden|shown|given|sent"
    r"|kept|gone|lost|forgotten|chosen|written|wrong|right|(?:in)?correct|(?:in)?valid|(?:in)?secure|(?:un)?safe|weak"
    r"|strong|long|short|same|unique|random|private|public|static|dynamic|stale|fine|good|default|below|above|there"
    r"|elsewhere|nowhere|that|this|what|needs?|never|always|only|also|still|from|with|auto|prompt|input|field|value"
    r"|ready|easy|simple|complex|common|temporary|necessary|okay|mine|ours|theirs|absent|broken|taken|done|enough|custom"
    r"|hash|plain(?:text)?|cleartext|vault|key(?:chain|ring)|bitwarden|1password|lastpass|keepass\w*|doppler|environment"
    r"|config|manager|bcrypt|scrypt|argon2\w*|pbkdf2[\w-]*|sha-?\d+\w*|md5|aes-?\d+[\w-]*|base64\w*|utf-?\d+"
    r"|oauth2?|(?:min|max)[=:_-]?\d+|\d+\+?-?(?:char|bit|byte|digit|day)\w*|\d+(?:[-–/.]\d+)+|v\d[\d.]*|\d+\+"
    r"|(?:\d+|(?:aes|sha|argon|base|pbkdf|md)-?\d+[a-z]*)-[a-zß-ÿ]+)\??!?"
)
_SMALL_WORDS = (
    r"(?i)an?|the|and|or|no|not|is|are|be|as|at|by|in|on|of|to|for|per|via|see|ask|uses?|must|should|min|max|m..imum"
    r"|least|length|port|line|page|step|section|since|until|your|their"
)
_WORDS = r"(?:[^\d!-/:-@\[-`{-~]|[_.'/-])+"
_CODE_NAME = r"(?i).*(?:pass(?:word|wd)?|pwd|secret|token|credential|(?:key|hash|input|field)(?-i:(?![a-z]))).*"
_NEVER_A_VALUE = r"\\?\$[({]|\{\{|<.*>|(?:[a-z][a-z0-9+]*:)?//|0x[0-9a-fA-F]{40}$"


def is_placeholder(value: str) -> bool:
    return bool(compiled(_PLACEHOLDER).search(value) or compiled(_SAMPLE).fullmatch(value))


def is_stand_in(value: str) -> bool:
    """A placeholder, an invented value or a reference."""
    if is_placeholder(value) or (value in (value.lower(), value.upper()) and compiled(_INVENTED).search(value)):
        return True
    # A generator's punctuation may make it look like a path or like code.
    return bool(
        compiled(_NEVER_A_VALUE).match(value) or (compiled(_REFERENCE).match(value) and not looks_generated(value))
    )


def looks_generated(value: str) -> bool:
    """Both letter cases, and digits or signs, in no order."""
    is_mixed = all(compiled(kind).search(value) for kind in ("[A-Z]", "[a-z]", r"[\d!#%^&*+]"))
    return is_mixed and len(value) >= 8 and " " not in value and _is_varied(value, runs=5, in_words=0.4)


def _is_varied(value: str, runs: int, in_words: float) -> bool:
    """With at least so many runs of one kind of character, and less than that share of it in what may be words."""
    found = compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(value)
    return (
        len(found) >= runs and sum(len(run) for run in found if len(run) > 3 and run.isalpha()) < len(value) * in_words
    )


def is_ordinary(value: str) -> bool:
    """Words alone or digits alone, which any sentence may hold."""
    return value.isdigit() or bool(compiled(_WORDS).fullmatch(value))


def is_plain_word(value: str) -> bool:
    """Or a number. Where it stands without its label, it most likely means something else."""
    return len(value) < 16 and is_ordinary(value)


def may_be_password(value: str) -> bool:
    if len(value) < SHORTEST or not compiled("[A-Za-z0-9]").search(value):
        return False
    is_name = is_ordinary(value) and compiled(_CODE_NAME).fullmatch(value)
    return not (is_name or is_stand_in(value) or compiled(_TALK).fullmatch(value))


def looks_like_password(value: str) -> bool:
    """Even where the words around it leave room for doubt."""
    is_mixed = compiled("[A-Za-z]").search(value) and compiled(r"\d|[!@#$%^&*?].").search(value)
    return len(value) >= 6 and " " not in value and bool(is_mixed) and may_be_password(value)


def looks_strong(value: str) -> bool:
    """With all that a site demands of a password, which a name seldom has."""
    return all(compiled(kind).search(value) for kind in ("[A-Z]", "[a-z]", r"\d", "[!@#$%^&*]"))


def may_be_passphrase(value: str) -> bool:
    """Several words, none of which a remark about a password would have."""
    is_talk = any(compiled(kind).fullmatch(word) for word in value.split() for kind in (_SMALL_WORDS, _TALK))
    return not is_talk and not is_stand_in(value)


def looks_random(value: str, shortest: int) -> bool:
    """As a key does. Names keep to one kind of character for longer."""
    if len(value) < shortest or not compiled(r"[\w+/=.~:!@#$%^&*()|-]+").fullmatch(value):
        return False
    if value.isalnum() and compiled(r"\d[A-Za-z]+\d|\d[a-z]{4}").search(value):
        return not is_stand_in(value)
    is_name = compiled(r"[a-z]+(?:[_.-][a-z]+|[_.-]\d+)*|[a-z]+(?:[A-Z][a-z]+)+").fullmatch(value)
    return (
        _is_varied(value, runs=4, in_words=0.75 if value.isalnum() else 0.6) and not is_name and not is_stand_in(value)
    )
