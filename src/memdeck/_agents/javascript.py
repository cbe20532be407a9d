"""How JavaScript, in which the agents are written, trims and counts text."""

# Python's strip() differs at U+FEFF, U+0085 and U+001C to U+001F.
_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


def js_trim(text: str) -> str:
    return text.strip(_SPACE)


def utf16_units(text: str) -> bytes:
    """What JavaScript sorts and counts by: two bytes a unit."""
    return text.encode("utf-16-be", "surrogatepass")
