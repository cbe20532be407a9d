"""Bytes to text and back, with no byte changed on the way."""

import codecs
import contextlib
import io
from typing import NamedTuple


class Encoding(NamedTuple):
    name: str
    codec: str
    bom: bytes = b""
    is_guess: bool = False

    @property
    def is_wide(self) -> bool:
        return self.codec.startswith(("utf-16", "utf-32"))

    @property
    def is_legacy(self) -> bool:
        """Whether the bytes alone do not tell it, so that it was guessed or named."""
        return self.is_guess or not (self.bom or self.codec == "utf-8")

    @property
    def _errors(self) -> str:
        return "surrogatepass" if self.is_wide else "surrogateescape"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.codec, self._errors)

    def decode(self, data: bytes) -> str:
        return data[len(self.bom) :].decode(self.codec, self._errors)


UTF8 = Encoding("UTF-8", "utf-8")
_MARKED = (
    Encoding("UTF-8", "utf-8", codecs.BOM_UTF8),
    Encoding("UTF-32", "utf-32-le", codecs.BOM_UTF32_LE),
    Encoding("UTF-32", "utf-32-be", codecs.BOM_UTF32_BE),
    Encoding("UTF-16", "utf-16-le", codecs.BOM_UTF16_LE),
    Encoding("UTF-16", "utf-16-be", codecs.BOM_UTF16_BE),
)


def decode(data: bytes, codec: str = "") -> tuple[str, Encoding]:
    """The text, and an encoding that gives exactly `data` back. `codec` is for bytes that do not tell their own."""
    encoding = next((each for each in _MARKED if data.startswith(each.bom)), None)
    if encoding is None:
        with contextlib.suppress(UnicodeError):
            if not is_binary(text := data.decode()):
                return text, UTF8
        encoding = named(codec) if codec else _guessed(data)
    with contextlib.suppress(UnicodeError):
        if encoding.encode(text := encoding.decode(data)) == data:
            return text, encoding
    # A reading that cannot be written back would change bytes that nobody touched. This one keeps any bytes.
    return UTF8.decode(data), UTF8._replace(is_guess=True)


def decode_alike(old: bytes, new: bytes, codec: str = "") -> tuple[str, str, Encoding]:
    """Two versions of a file, and the newer's encoding. A guess for each alone could make all their text differ."""
    before, was = decode(old, codec)
    if was.is_legacy:
        after, encoding = decode(new, was.codec)
        return before, after, was if encoding.codec == was.codec != UTF8.codec else encoding
    return before, *decode(new, codec)


def named(codec: str) -> Encoding:
    """Raises LookupError."""
    name = codecs.lookup(codec).name
    return UTF8 if name == UTF8.codec else Encoding(name, name)


def _guessed(data: bytes) -> Encoding:
    import chardet

    guess = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, compat_names=False)
    return named(guess["encoding"] or UTF8.codec)._replace(is_guess=True)


def is_binary(text: str) -> bool:
    """A stray NUL or two does not stop a file from being text."""
    return "\0" in text and text.count("\0") > 4


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `splitlines`, only LF, CRLF and CR end a line, as in Markdown."""
    return io.StringIO(text, newline="").readlines()


def newline_of(*texts: str) -> str:
    """The line end that most of their lines use."""
    if not any("\r" in text for text in texts):
        return "\n"
    text = "".join(texts)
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
