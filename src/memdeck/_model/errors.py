"""Reasons for not doing something, worded for the user."""

from pathlib import Path


class Refusal(Exception):
    """The action was not done, and nothing was changed."""


class Outdated(Refusal):
    """A file no longer has the bytes that the plan saw."""


class CannotEncode(Refusal):
    """The file's encoding cannot hold the new text."""

    def __init__(self, path: Path, encoding: str, character: str) -> None:
        super().__init__(f"{path} is saved as {encoding}, which cannot hold {character!r}.")
        self.path = path


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
