"""Start the worker, and have it give texts their vectors."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Generator, Sequence
from typing import Any

from ..._compare.vectors import Vector
from ..._system.environment import Environment
from ..._text.errors import cause
from .known import Unavailable
from .model import Model

_CHARACTERS_READ = 2000
# ONNX Runtime reports to its maker, on every system, unless this is set before it is imported.
_QUIET = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


class WorkerFailed(Exception):
    pass


def worker_results(env: Environment, task: str, **request: object) -> Generator[dict[str, Any], None, None]:
    """Closing it ends the worker."""
    command = [sys.executable, "-P", "-m", f"{__package__}.worker", task]
    variables = {**env.variables, **_QUIET, **_ONE_THREAD}
    try:
        with subprocess.Popen(
            command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as worker:
            assert worker.stdin and worker.stdout
            try:
                with worker.stdin:
                    worker.stdin.write(json.dumps(request).encode())
                for result in (json.loads(line) for line in worker.stdout if line.startswith(b'{"')):
                    if "error" in result:
                        raise WorkerFailed(result["error"].rstrip("."))
                    yield result
                if status := worker.wait():
                    raise WorkerFailed(f"its process ended with status {status}")
            finally:
                worker.kill()
    except OSError as error:
        raise WorkerFailed(cause(error)) from None


def embed(env: Environment, model: Model, texts: Sequence[str]) -> Generator[Vector, None, None]:
    """Raises Unavailable."""
    files, texts = list(map(str, model.files)), [text[:_CHARACTERS_READ] for text in texts]
    texts = [text.encode("utf-8", "replace").decode() for text in texts]
    results = worker_results(env, "embed", files=files, digests=model.digests, texts=texts)
    try:
        with contextlib.closing(results):
            yield from (bytes.fromhex(result["vector"]) for result in results)
    except WorkerFailed as error:
        advice = " `memdeck setup model` downloads it again." if model.revision else ""
        raise Unavailable(f"The model {model.name} cannot be used: {error}.{advice}") from None
