"""Download the model, and remove it again."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from ..._system.environment import Environment, is_below, real
from ..._text.errors import Refusal
from . import cache
from .known import NotDownloaded, Unavailable
from .model import TOKENIZER, WEIGHTS, Model, chosen_model, ready_model
from .running import WorkerFailed, embed, worker_results


def to_download(env: Environment) -> Model | None:
    """None if the model is there, and works. Raises Refusal if a download would not help."""
    try:
        model = ready_model(env)
    except NotDownloaded:
        return chosen_model(env)
    problem = _why_unusable(env, model)
    if problem and not model.revision:
        raise Refusal(problem)
    return model if problem else None


def _why_unusable(env: Environment, model: Model) -> str:
    """Empty if it has given a text its vector."""
    try:
        list(embed(env, model, ["a trial"]))
    except Unavailable as error:
        return str(error)
    return ""


def download(env: Environment, model: Model, report: Callable[[float], None]) -> None:
    """The only use that memdeck makes of the network. `report` is told the share done of each file. Raises Refusal."""
    results = worker_results(
        env,
        "download",
        name=model.name,
        revision=model.revision,
        cache=str(model.home.parent),
        wanted=[WEIGHTS, [TOKENIZER]],
        digests=model.digests,
        again=bool(model.files),
    )
    try:
        with contextlib.closing(results):
            for result in results:
                report(result["done"] / max(result["total"], result["done"], 1))
    except WorkerFailed as error:
        raise Refusal(f"Cannot download {model.name}: {error}. `memdeck setup model` tries again.") from None
    if problem := _why_unusable(env, model):
        raise Refusal(problem)


def to_remove(env: Environment, model: Model) -> list[Path]:
    """The vectors, and the files that a download brings, with what they link to. Never from the user's own folder."""
    files = model.files if model.revision else []
    linked = [real(path) for path in files if path.is_symlink() and is_below(real(path), real(model.home))]
    return [*files, *linked, *cache.every(env.state_folder)]


def remove(paths: Sequence[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
