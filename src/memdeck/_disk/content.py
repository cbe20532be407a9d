"""One file as it was when it was read."""

import errno
import os
import stat
from functools import cached_property
from pathlib import Path

from .._markdown.dialect import Dialect
from .._markdown.document import Document
from .._system.files import changed_ns
from .._text.encoding import UTF8, Encoding, decode, is_binary
from .._text.tokens import estimate


class Content:
    """A file's bytes. `data` is None if it could not be read; then `error` says why, unless it is simply absent."""

    def __init__(
        self,
        path: Path,
        data: bytes | None,
        status: os.stat_result | None = None,
        error: str = "",
        code: int = 0,
        codec: str = "",
    ) -> None:
        self.path = path
        self.data = data
        self.error = error
        self.code = code
        self._codec = codec  # What the user named, for bytes that are not UTF-8.
        self.mode = stat.S_IMODE(status.st_mode) if status else 0
        self.size = status.st_size if status else len(data or b"")
        self.modified = status.st_mtime if status else 0.0
        self.changed = changed_ns(status) / 1e9 if status else 0.0
        self.identity: object = (status.st_dev, status.st_ino) if status else path
        self._documents: dict[Dialect, Document] = {}

    @property
    def exists(self) -> bool:
        return self.data is not None or bool(self.error)

    @property
    def is_readable(self) -> bool:
        """Whether an agent can read it, which has no size limit of ours."""
        return self.data is not None or self.code == errno.EFBIG

    @cached_property
    def _decoded(self) -> tuple[str, Encoding]:
        return decode(self.data, self._codec) if self.data else ("", UTF8)

    @property
    def text(self) -> str:
        return self._decoded[0]

    @property
    def encoding(self) -> Encoding:
        return self._decoded[1]

    @property
    def as_utf8(self) -> str:
        """What an agent makes of the bytes, whatever their encoding."""
        return (self.data or b"").decode("utf-8", "replace")

    @cached_property
    def problem(self) -> str:
        """Why it cannot be shown or edited as text."""
        has_nul = b"\0" in (self.data or b"")
        return self.error or ("it is a binary file" if has_nul and is_binary(self.text) else "")

    @cached_property
    def tokens(self) -> int:
        """An estimate from its text or, for a file too large to read, from its size."""
        return estimate(self.text) if self.data is not None else self.size // 4

    def document(self, dialect: Dialect) -> Document:
        if dialect not in self._documents:
            is_text = self.data and not self.problem
            self._documents[dialect] = dialect.parse(self.text) if is_text else Document([], [], self.problem)
        return self._documents[dialect]

    def is_parsed(self, dialect: Dialect) -> bool:
        return dialect in self._documents
