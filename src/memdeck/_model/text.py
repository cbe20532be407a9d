"""Bytes to text and back, with no byte changed on the way."""

from __future__ import annotations

import codecs
import contextlib
import io
from typing import NamedTuple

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
WESTERN = Encoding("Windows-1252", "cp1252")
_UNMARKED = {
    encoding.codec: encoding
    for encoding in (
        *(Encoding(f"Windows-{page}", f"cp{page}") for page in range(1250, 1258)),
        Encoding("Shift JIS", "cp932"),
        Encoding("GB 18030", "gb18030"),
        Encoding("EUC-KR", "cp949"),
        Encoding("Big5", "big5hkscs"),
        Encoding("UTF-16", "utf-16-le"),
        Encoding("UTF-16", "utf-16-be"),
    )
}
_STRAY_NULS = 2
_TRUSTED_GUESS = 0.25  # Below this, chardet takes a line of French for Russian.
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
    with contextlib.suppress(UnicodeError):
        text = encoding.decode(data)
        if encoding is UTF8 or encoding.encode(text) == data:
            return text, encoding
    return WESTERN.decode(data), WESTERN


def _encoding_of(data: bytes) -> Encoding:
    for encoding in _MARKED:
        if data.startswith(encoding.bom):
            return encoding
    is_utf8 = data.isascii() or _is_mostly_utf8(data)
    if is_utf8 and (b"\0" not in data or data.count(0) <= _STRAY_NULS):
        return UTF8
    import chardet

    guess = chardet.detect(data, include_encodings=_UNMARKED, compat_names=False)
    guessed = _UNMARKED.get(guess["encoding"] or "") if guess["confidence"] >= _TRUSTED_GUESS else None
    if is_utf8:
        return guessed if guessed and guessed.is_wide else UTF8
    return guessed or WESTERN


def _is_mostly_utf8(data: bytes) -> bool:
    """One stray byte must not turn a file's other accents into noise, as it does for chardet."""
    valid = data.decode("utf-8", "ignore")
    stray_bytes = len(data) - len(valid.encode())
    return stray_bytes <= len(valid) - len(valid.encode("ascii", "ignore"))


def is_binary(text: str) -> bool:
    """A stray NUL or two does not stop a file from being text."""
    return "\0" in text and text.count("\0") > 4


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


def terminated(text: str, newline: str = "") -> str:
    return text + (newline or newline_of(text)) if is_open_ended(text) else text


def with_newlines(text: str, newline: str) -> str:
    """`text` with every line, the last one too, ending in `newline`."""
    return "".join(chomp(line) + newline for line in split_lines(text))
