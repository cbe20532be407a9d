"""Asking an agent one question, which it may answer only by reading a folder. See docs/verify.md.

There is no falling back to a weaker command line. Credentials reach the run by a link or in its environment.
tests/real_agents/test_reading_only.py tries the limits, with made-up API keys, a stored token and other base URLs.
"""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from .._disk.repository import main_checkout, top_of
from .._system.children import Child
from .._system.environment import is_below, real
from .._system.programs import find_program, without_programs_from
from .._text.display import one_line
from .._text.errors import Refusal, in_words
from .._text.structured import json_or_empty
from .finder import Finder

MOST_TURNS = 100
MOST_MINUTES = 30
SECRET_FILES = ".env*"
_POLL_SECONDS = 0.1
_VERSION_SECONDS = 60
_MODEL = r"[A-Za-z0-9][\w.:/@+\[\]-]*"
_UNKNOWN_OPTION = (
    r"(?i)\b(unknown|unexpected|unrecognized|invalid) (option|argument|feature|config\w*|value)s?\b.*|"
    r"option .* is invalid.*"
)
_SIGNED_OUT = r"(?i)not logged in|unauthori[sz]ed|api key not valid|invalid api key|missing environment variable"
_LIMITED = r"(?i)rate.?limit|usage limit|quota|too many requests"


class Usage(NamedTuple):
    input_tokens: int = 0  # With those read from a cache.
    output_tokens: int = 0
    cost: float | None = None  # In US dollars, if the agent says.


class Reply(NamedTuple):
    text: str  # As the agent gave it: JSON, or prose.
    usage: Usage
    reads: int  # Reads and searches that worked.
    failed_reads: int
    first_failure: str = ""


class RunFailed(Refusal):
    def __init__(self, message: str, usage: Usage | None = None, is_lasting: bool = True) -> None:
        super().__init__(message)
        self.usage = usage or Usage()
        self.is_lasting = is_lasting  # The next run would fail too.


class Launch(NamedTuple):
    arguments: Sequence[str]
    variables: Mapping[str, str]


class Events(ABC):
    """What one run has reported so far."""

    def __init__(self) -> None:
        self.text: str | None = None
        self.usage = Usage()
        self.reads = self.failed_reads = 0
        self.first_failure = ""
        self.error = ""
        self.http_status = 0
        self.is_out_of_turns = False

    @abstractmethod
    def take(self, event: dict[str, Any]) -> None: ...

    def end(self, status: int) -> None:  # noqa: B027
        """For what only the exit status tells."""

    def count_read(self, has_worked: bool, message: str) -> None:
        self.reads += has_worked
        self.failed_reads += not has_worked
        if not has_worked and not self.first_failure:
            self.first_failure = one_line(message, 300)


class Fitted(NamedTuple):
    """What git ignores, divided by an agent's limits."""

    denied: list[str]
    readable: list[str]


class Headless(ABC):
    sign_in: ClassVar[str]  # A sentence that says how.
    events: ClassVar[type[Events]]
    home_variable: ClassVar[str] = ""  # For an agent that gets a home of its own, and whose version is looked at.

    def __init__(self, finder: Finder, config: Path) -> None:
        self.finder, self.config = finder, config
        self.env, self.title = finder.env, finder.title
        self._is_version_taken = False

    @abstractmethod
    def launch(self, folder: Path, own: Path, schema: Mapping[str, object], withheld: Sequence[str]) -> Launch:
        """Write what the run needs into `own`, its private folder. `withheld` is what `fit` has denied."""

    def fit(self, folder: Path, withheld: Sequence[str]) -> Fitted:
        return Fitted(list(withheld), [])

    def take_version(self, printed: str, home: Path) -> None:  # noqa: B027
        """With what `--version` printed, and the home that it ran in. May raise RunFailed."""

    @property
    def is_installed(self) -> bool:
        return self._found is not None

    @property
    def program(self) -> Path:
        if self._found is None:
            name = self.finder.agent
            raise RunFailed(f"{self.title} is not installed: there is no `{name}` on the PATH, outside this project.")
        return self._found

    def require_usable(self, checkpoint: Callable[[int], None] = lambda _: None) -> None:
        """A missing option shows only in `ask`, where the agent refuses it before it does anything."""
        words = [str(self.program), "--version"]
        if self._is_version_taken or not self.home_variable:
            return
        with self._child() as child:
            home = child.folder / "home"
            with self._starting():
                home.mkdir()
                variables = {**self.env.variables, self.home_variable: str(home)}
                child.start(words, home, self._confined(variables, child.folder, self.finder.project), "")
            deadline = time.monotonic() + _VERSION_SECONDS
            while child.wait(_POLL_SECONDS) is None and time.monotonic() < deadline:
                checkpoint(0)
            self.take_version(b"\n".join(child.new_lines()).decode(errors="replace"), home)
        self._is_version_taken = True

    def ask(
        self,
        folder: Path,
        prompt: str,
        schema: Mapping[str, object],
        model: str,
        checkpoint: Callable[[int], None],
        withheld: Sequence[str] = (),
    ) -> Reply:
        """Blocks. `checkpoint` gets the reads so far, and ends the run by raising. No `model` means the user's own.

        `withheld` is what git ignores, from `folder`. A folder's name ends in `/`.
        """
        if model and not re.fullmatch(_MODEL, model, re.ASCII):
            raise RunFailed(f"“{one_line(model)}” is not the name of a model.")
        folder = real(folder)
        for private in (self.env.home, self.config):
            if is_below(real(private), folder):
                raise RunFailed(f"{self.title} could read all of {private} from {folder}. Start in a project's folder.")
        self.require_usable(checkpoint)
        events = self.events()
        with self._child() as child:
            with self._starting():
                arguments, variables = self.launch(folder, child.folder, schema, self.fit(folder, withheld).denied)
                words = [str(self.program), *arguments, *(("--model", model) if model else ())]
                child.start(words, folder, self._confined(variables, child.folder, folder), prompt)
            deadline, status = time.monotonic() + MOST_MINUTES * 60, None
            while status is None:
                status = child.wait(_POLL_SECONDS)
                for line in child.new_lines():
                    events.take(json_or_empty(line))
                checkpoint(events.reads)
                if status is None and time.monotonic() > deadline:
                    late = f"{self.title} timed out: it gave no answer in {MOST_MINUTES} minutes."
                    raise RunFailed(f"{late} Try again, or ask about less.", events.usage, is_lasting=False)
            events.end(status)
            if events.error or events.text is None:
                raise self._failure(events, status, child.errors().replace(str(child.folder / "home"), "~"))
        return Reply(events.text, events.usage, events.reads, events.failed_reads, events.first_failure)

    @cached_property
    def _found(self) -> Path | None:
        foreign = self._folders_of(self.finder.project)
        found = find_program(self.finder.agent, without_programs_from(foreign, self.env.variables))
        return None if found is None or any(is_below(real(found), folder) for folder in foreign) else found

    def _child(self) -> Child:
        with self._starting():
            return Child(self.env.temporary_folder)

    def _folders_of(self, project: Path) -> list[Path]:
        """Those that a repository may have filled. The home folder is the user's, even if it is a repository."""
        folders = {project, top_of(project), main_checkout(project)}
        return [folder for folder in map(real, folders) if not is_below(real(self.env.home), folder)]

    def _confined(self, variables: Mapping[str, str], own: Path, folder: Path) -> dict[str, str]:
        """The agent finds no program in the repository, and its temporary files go with the private folder."""
        (own / "tmp").mkdir()
        foreign = [*self._folders_of(self.finder.project), *self._folders_of(folder)]
        return without_programs_from(foreign, variables) | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(own / "tmp"))

    @contextmanager
    def _starting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            why = in_words(error) if isinstance(error, OSError) else f"{error}."
            raise RunFailed(f"{self.title} could not be started. {why}") from None

    def _failure(self, events: Events, status: int, errors: str) -> RunFailed:
        unknown = re.search(_UNKNOWN_OPTION, errors) if status and not events.error else None
        last_lines = " ".join([line for line in errors.splitlines() if not re.match(r"\s+at |\s*$", line)][-3:])
        said = one_line(events.error or (unknown[0] if unknown else last_lines), 300)
        http, is_lasting = events.http_status, True
        if events.is_out_of_turns:
            cause, is_lasting = f"reached the turn limit of {MOST_TURNS} without an answer. Ask about less.", False
        elif http == 401 or re.search(_SIGNED_OUT, said):
            cause = f"is not signed in. {self.sign_in}"
        elif http == 429 or re.search(_LIMITED, said):
            cause = "has reached a rate limit. Try again later, or with another model."
        elif http >= 500:
            cause, is_lasting = f"got a server error ({http}) from its provider. Try again later.", False
        elif http:
            cause = f"was refused by its provider ({http}). Check the model's name and your account."
        elif unknown:
            cause = "was not run: this version lacks an option that keeps it read-only. Update it."
        else:
            cause = f"ended with status {status} and no answer. See whether `{self.finder.agent}` works by itself."
            is_lasting = bool(status) and not events.reads
        return RunFailed(f"{self.title} {cause}" + (f" It said: {said}" if said else ""), events.usage, is_lasting)


def as_glob(name: str) -> str:
    """For a withheld file or folder. Each agent escapes in its own way, so an odd character stands as `?`."""
    return re.sub(r"[][*(){}\\!,:~\x00-\x1f\udc80-\udcff]", "?", name) + ("**" if name.endswith("/") else "")


def number(value: Any) -> int:
    """A count from an event; 0 if it is none."""
    return value if isinstance(value, int) else 0


def read_or_fail(path: Path, read: Callable[[Path], dict[str, Any]]) -> dict[str, Any]:
    """One of the user's settings files. `read` raises ValueError with the cause."""
    try:
        return read(path)
    except ValueError as error:
        raise RunFailed(f"{path}: {error}. Mend it first, or your provider and deny rules would not hold.") from None
