"""Bytes to text and back, with no byte changed on the way."""

from __future__ import annotations

import codecs
import io
from typing import NamedTuple

# What JavaScript's trim() removes. Python's strip() differs at U+FEFF, U+0085 and U+001C to U+001F.
_JS_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_OTHER_LINE_ENDS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"


class Encoding(NamedTuple):
    name: str
    codec: str
    bom: bytes = b""

    @property
    def is_wide(self) -> bool:
        return self.codec.startswith(("utf-16", "utf-32"))

    @property
    def _errors(self) -> str:
        return "surrogatepass" if self.is_wide else "surrogateescape"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.codec, self._errors)

    def decode(self, data: bytes) -> str:
        return data[len(self.bom) :].decode(self.codec, self._errors)


UTF8 = Encoding("UTF-8", "utf-8")
_LEGACY = Encoding("Windows-1252", "cp1252")
_MARKED = (
    Encoding("UTF-8", "utf-8", codecs.BOM_UTF8),
    Encoding("UTF-32", "utf-32-le", codecs.BOM_UTF32_LE),
    Encoding("UTF-32", "utf-32-be", codecs.BOM_UTF32_BE),
    Encoding("UTF-16", "utf-16-le", codecs.BOM_UTF16_LE),
    Encoding("UTF-16", "utf-16-be", codecs.BOM_UTF16_BE),
)


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text, and an encoding that gives exactly `data` back."""
    encoding = _encoding_of(data)
    try:
        return encoding.decode(data), encoding
    except UnicodeDecodeError:
        return _LEGACY.decode(data), _LEGACY


def _encoding_of(data: bytes) -> Encoding:
    for encoding in _MARKED:
        if data.startswith(encoding.bom):
            return encoding
    if b"\0" in data:
        even, odd = data[::2].count(0), data[1::2].count(0)
        if max(even, odd) > len(data) / 8 and min(even, odd) * 10 < max(even, odd):
            return Encoding("UTF-16", "utf-16-le" if odd > even else "utf-16-be")
    if data.isascii():
        return UTF8
    # One stray byte in a UTF-8 file must not turn all its other accents into noise.
    valid = data.decode("utf-8", "ignore")
    stray_bytes = len(data) - len(valid.encode())
    return UTF8 if stray_bytes <= len(valid) - len(valid.encode("ascii", "ignore")) else _LEGACY


def is_binary(text: str) -> bool:
    """A stray NUL or two does not stop a file from being text."""
    return text.count("\0") > 4


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `splitlines`, only LF, CRLF and CR end a line, as in Markdown."""
    if any(map(text.__contains__, _OTHER_LINE_ENDS)):
        return io.StringIO(text, newline="").readlines()
    return text.splitlines(keepends=True)


def newline_of(text: str) -> str:
    """The line end that most lines of `text` use."""
    if "\r" not in text:
        return "\n"
    windows = text.count("\r\n")
    counts = {"\n": text.count("\n") - windows, "\r\n": windows, "\r": text.count("\r") - windows}
    return max(counts, key=counts.__getitem__)


def chomp(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")


def is_open_ended(text: str) -> bool:
    return bool(text) and not text.endswith(("\n", "\r"))


def terminated(text: str) -> str:
    return text + newline_of(text) if is_open_ended(text) else text


def with_newlines(text: str, newline: str) -> str:
    """`text` with every line, the last one too, ending in `newline`."""
    return "".join(chomp(line) + newline for line in split_lines(text))


def js_trim(text: str) -> str:
    return text.strip(_JS_SPACE)


def utf16_units(text: str) -> bytes:
    """What JavaScript sorts and counts by: two bytes a unit."""
    return text.encode("utf-16-be", "surrogatepass")
