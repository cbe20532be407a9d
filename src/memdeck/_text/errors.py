"""Reasons for not doing something, worded for the user."""

from pathlib import Path

from .encoding import Encoding


class Refusal(Exception):
    """The action was not done, and nothing was changed."""


class Outdated(Refusal):
    """A file no longer has the bytes that the plan saw."""


class LeftAlone(Refusal):
    """The file is not memdeck's to write."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path} is left alone: {reason}.")


class CannotEncode(Refusal):
    """The file's encoding cannot hold the new text."""

    def __init__(self, path: Path, encoding: Encoding, character: str) -> None:
        verb = "seems to be" if encoding.is_guess else "is"
        super().__init__(f"{path} {verb} saved as {encoding.name}, which cannot hold {character!r}.")
        self.path = path


class NotText(Refusal):
    """Bytes that do not read in their file's encoding would get into another file or encoding."""


class UnclearMask(Refusal):
    """It is not known which secret a mask stands for."""


class UnclearCopy(Refusal):
    """Several copies of a fact could be meant."""


class OnlyWaiting(Refusal):
    """The fact is in no file yet."""


class HasChildren(Refusal):
    """Facts that are nested below it would go too."""


class NeedsTier(Refusal):
    """The proposal does not say where it is to go."""


class NeedsAgent(Refusal):
    """Nothing says which agent is meant."""


def in_words(error: Refusal | OSError) -> str:
    """Also for a system error that no nearer code has given a sentence."""
    if isinstance(error, Refusal):
        return str(error)
    return f"{error.filename}: {cause(error)}." if error.filename else f"{cause(error).capitalize()}."


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
