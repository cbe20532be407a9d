"""Why git gave no answer."""

import re

from .._text.errors import Refusal


class GitFailed(Refusal):
    """git is missing, or said no."""


class GitMissing(GitFailed):
    def __init__(self) -> None:
        super().__init__("git is not installed.")


class ObjectMissing(GitFailed):
    """The clone is a partial one, and nothing is ever fetched."""


class Untrusted(GitFailed):
    """The repository is another user's."""


def failure(command: str, said: str) -> GitFailed:
    """git ends with one status for all of these, so only its words tell them apart."""
    message = f"git {command} failed: {said}"
    if re.search("promisor|lazy fetch", said):
        return ObjectMissing(message)
    return Untrusted(message) if "safe.directory" in said else GitFailed(message)
